/* Goto leaves the region from an inner loop; later elements must stay unwritten. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 600 };
static int a[N][N], b[N][N];
int main(void) {
    int i, j = 0;
    for (int k = 0; k < N * N; k++) a[k / N][k % N] = k % 1000;
    a[250][17] = a[400][3] = -1;
    #pragma ncx parallel
    for (i = 0; i < N; i++) /* { dg-optimized "ordered stages" } */
        for (j = 0; j < N; j++) { /* { dg-profile { here | .parallel == 1 } .-1 { target threads } } */
            if (a[i][j] < 0) goto bad;
            b[i][j] = a[i][j] * 2 + 1;
        }
    puts("all good");
bad:
    printf("stopped at %d %d\n", i, j);
    mix(b, sizeof b);
    printf("%016llx\n", hash);
    return 0;
}
