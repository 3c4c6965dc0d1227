/* +0.0 and -0.0 compare equal, so which one a min or max keeps depends on order and on < versus <=. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 300000 };
static double a[N];
int main(void) {
    for (int i = 0; i < N; i++) a[i] = 1 + i % 17;
    a[1000] = -0.0; a[N / 2 + 5] = 0.0; a[N - 3] = 0.0;
    double first = 99, last = 99, top = -99, flip = 99;
    #pragma ncx parallel
    for (int i = 0; i < N; i++) { /* { dg-optimized "runs in parallel.*is a minimum" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        if (a[i] < first) first = a[i];
        if (a[i] <= last) last = a[i];
        top = -a[i] > top ? -a[i] : top;
        flip = flip < a[i] ? flip : a[i];
    }
    printf("%g %g %g %g\n", first, last, top, flip);
    mix(&first, sizeof first); mix(&last, sizeof last); mix(&top, sizeof top); mix(&flip, sizeof flip);
    printf("%016llx\n", hash);
    return 0;
}
