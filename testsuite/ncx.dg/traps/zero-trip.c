/* Empty, negative and one-trip ranges; an empty range must not touch its null pointers or divide by zero. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
static int a[400001];
static void fill(int *p, const int *scale, int lo, int hi, int d) {
    int i, t = -5;
    #pragma ncx parallel
    for (i = lo; i <= hi; i += 2) { /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .calls == 3 and .fallbacks == 0 } { target threads } } */
        t = *scale + 1000 / d + i / 3 + i % 5;
        p[i] += t;
    }
    printf("%d %d\n", i, t);
}
int main(void) {
    int s = 9;
    fill(NULL, NULL, 0, -1, 0);
    fill(NULL, NULL, 5, -100000, 0);
    fill(a + 200000, &s, -3, -3, 7);
    fill(a + 200000, &s, -199999, -2, 7);
    fill(a + 200000, &s, -200000, 200000, -7);
    mix(a, sizeof a);
    printf("%016llx\n", hash);
    return 0;
}
