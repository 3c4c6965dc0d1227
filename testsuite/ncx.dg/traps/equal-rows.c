/* Two row pointers of a double ** are equal, then two rows partly overlap. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 400 };
static double store[N * N];
static void scale(double **m, int n) {
    #pragma ncx parallel
    for (int i = 0; i < n; i++) /* { dg-optimized "may run in parallel: overlap is tested" } */ /* { dg-profile { here | .parallel == 1 and .fallbacks == 2 } { target threads } } */
        for (int j = 0; j < n; j++) m[i][j] = m[i][j] * 0.5 + i + j;
}
int main(void) {
    double *row[N];
    for (int i = 0; i < N; i++) row[i] = store + i * N;
    scale(row, N); mix(store, sizeof store);
    row[N / 2] = row[N / 2 - 1];
    scale(row, N); mix(store, sizeof store);
    row[N / 2] = store + N / 2 * N + 1;
    scale(row, N); mix(store, sizeof store);
    printf("%016llx\n", hash);
    return 0;
}
