/* One kernel is called with disjoint, equal, shifted and one-element-overlapping pointers. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 200000 };
static unsigned a[3 * N];
static void step(unsigned *dst, const unsigned *src, int n) {
    #pragma ncx parallel
    for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel.*overlap is tested" } */ /* { dg-profile { here | .parallel == 3 and .fallbacks == 5 } { target threads } } */
        dst[i] = src[i] * 3 + i;
}
int main(void) {
    const int shift[] = { N, 0, 1, -1, N / 2, N - 1, 1 - N, -N };
    for (int k = 0; k < 8; k++) {
        for (int i = 0; i < 3 * N; i++) a[i] = i * 7 + k;
        step(a + N + shift[k], a + N, N);
        mix(a, sizeof a);
    }
    printf("%016llx\n", hash);
    return 0;
}
