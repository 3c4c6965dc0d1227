/* Break in a switch is not a loop exit, and one fall-through path skips the assignment that would make t private. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 200000 };
static unsigned a[N];
int main(void) {
    unsigned t = 1;
    #pragma ncx parallel
    for (int i = 0; i < N; i++) { /* { dg-warning "stays sequential: each iteration needs the value of 't'" } */
        switch (i % 7) {
        case 0: t = i; /* fall through */
        case 1: t += 3; break;
        case 2: continue;
        case 3: case 5: t = i * 2; break;
        default: t = i ^ 21; a[i] = 9;
        }
        a[i] += t;
    }
    mix(a, sizeof a); mix(&t, sizeof t);
    printf("%016llx\n", hash);
    return 0;
}
