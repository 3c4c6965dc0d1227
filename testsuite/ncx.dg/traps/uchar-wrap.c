/* An unsigned char subscript looks like an induction variable but wraps onto earlier rows. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
static unsigned a[256][300], b[256][600];
int main(void) {
    unsigned char c = 200;
    #pragma ncx parallel
    for (int i = 0; i < 1000; i++) { /* { dg-missed "stays in order: iterations may conflict" } */
        for (int j = 0; j < 300; j++) a[(unsigned char)(3 * i)][j] = a[(unsigned char)(3 * i)][j] * 5 + i + j; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
    }
    #pragma ncx parallel
    for (c = 200; c != 199; c++) /* { dg-missed "stays in order: iterations may conflict" } */
        for (int j = 0; j < 600; j++) b[c][j] = b[(unsigned char)(c - 1)][j] + c * j; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
    mix(a, sizeof a); mix(b, sizeof b); mix(&c, sizeof c);
    printf("%016llx\n", hash);
    return 0;
}
