/* Libm sets errno in a late iteration, and the program reads errno after the region. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <errno.h>
#include <math.h>
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 200000 };
static double x[N], y[N];
int main(void) {
    for (int i = 0; i < N; i++) x[i] = 1 + i % 100;
    x[N - 10] = -1;
    errno = 0;
    #pragma ncx parallel
    for (int i = 0; i < N; i++) y[i] = sqrt(x[i]); /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
    int e = errno;
    printf("domain error: %d\n", e == EDOM);
    y[N - 10] = 0; x[N - 10] = 1;
    errno = 0;
    #pragma ncx parallel
    for (int i = 0; i < N; i++) y[i] += log(x[i]); /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
    e = errno;
    printf("errno after a clean loop: %d\n", e);
    mix(y, sizeof y);
    printf("%016llx\n", hash);
    return 0;
}
