/* The body changes the loop's bound, and another body changes the loop variable. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 300000 };
static int a[N], b[N];
int main(void) {
    int n = N, i;
    #pragma ncx parallel
    for (i = 0; i < n; i++) { /* { dg-warning "stays sequential: its number of iterations" } */
        a[i] = i * 3 + 1;
        if (i % 1000 == 999) n -= 100;
    }
    printf("%d %d\n", i, n);
    #pragma ncx parallel
    for (i = 0; i < N; i++) { /* { dg-warning "stays sequential: its number of iterations" } */
        b[i] = a[i] + 1;
        if (a[i] % 11 == 0) i += 2;
    }
    mix(a, sizeof a); mix(b, sizeof b); mix(&i, sizeof i);
    printf("%016llx\n", hash);
    return 0;
}
