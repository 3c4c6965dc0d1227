/* The rounding mode changes between calls of a region, after worker threads already exist. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <fenv.h>
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
#pragma STDC FENV_ACCESS ON
enum { N = 200000 };
static double x[N], y[N];
static void __attribute__((noinline)) divide(void) {
    #pragma ncx parallel
    for (int i = 0; i < N; i++) y[i] = 1 / x[i] + x[i] / 3; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
}
int main(void) {
    const int mode[] = { FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TONEAREST };
    for (int i = 0; i < N; i++) x[i] = i + 3;
    for (int k = 0; k < 4; k++) {
        fesetround(mode[k]);
        divide();
        mix(y, sizeof y);
    }
    printf("%016llx\n", hash);
    return 0;
}
