/* In a[i*n+j] the column runs past the row, or starts before it, so rows are not independent. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
static unsigned a[402 * 402];
static void sweep(unsigned *p, int rows, int n, int lo, int hi) {
    #pragma ncx parallel
    for (int i = 1; i < rows; i++) /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == 1 and .fallbacks == 4 } { target threads } } */
        for (int j = lo; j < hi; j++)
            p[i * n + j] = p[i * n + j] * 3 + i;
}
int main(void) {
    sweep(a, 400, 400, 0, 400); mix(a, sizeof a);
    sweep(a, 400, 400, 0, 401); mix(a, sizeof a);
    sweep(a, 400, 400, -1, 400); mix(a, sizeof a);
    sweep(a, 400, 0, 0, 400); mix(a, sizeof a);
    sweep(a + 400 * 400, 400, -399, 0, 400); mix(a, sizeof a);
    printf("%016llx\n", hash);
    return 0;
}
