/* Floating sums and products without a clause keep their order, also across a nest that invites interchange. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 500 };
static float a[N][N], col[N];
int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) a[i][j] = ((i * 131 + j * 71) % 1999 - 999) * (j % 9 ? 1e-3f : 1e4f);
    float sum = 0;
    double prod = 1;
    #pragma ncx parallel
    for (int j = 0; j < N; j++) /* { dg-warning "stays sequential: .* value of 'prod'" } */
        for (int i = 0; i < N; i++) {
            sum += a[i][j];
            prod *= 1 + a[i][j] * 1e-10;
            col[i] += a[i][j];
        }
    printf("%a %a\n", sum, prod);
    mix(col, sizeof col);
    printf("%016llx\n", hash);
    return 0;
}
