/* A 12 MB scratch array is privatisable but does not fit on a thread's stack; its last value is read. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { M = 1500000, N = 6 };
static double scratch[M], out[N];
int main(void) {
    #pragma ncx parallel
    for (int i = 0; i < N; i++) { /* { dg-optimized "runs in parallel.*private scratch" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        for (int j = 0; j < M; j++) scratch[j] = (i + 1) * 0.5 + j;
        double s = 0;
        for (int j = 0; j < M; j += 16) s = s * 0.5 + scratch[M - 1 - j];
        out[i] = s;
    }
    mix(out, sizeof out);
    for (int j = 0; j < M; j += 101) mix(&scratch[j], sizeof *scratch);
    printf("%016llx\n", hash);
    return 0;
}
