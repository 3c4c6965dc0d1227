/* Updates that look like integer reductions but truncate, saturate, mix operators or are read on the way. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 200000 };
static int a[N], run[N];
int main(void) {
    for (int i = 0; i < N; i++) a[i] = (i * 73) % 201 - 100;
    int trunc = 0, prefix = 0, alt = 0;
    unsigned mixed = 1;
    _Bool flag = 0;
    #pragma ncx parallel
    {
        for (int i = 0; i < N; i++) trunc += a[i] * 0.37; /* { dg-warning "stays sequential: each iteration needs the value of 'trunc'" } */
        for (int i = 0; i < N; i++) { prefix += a[i]; run[i] = prefix; } /* { dg-warning "stays sequential: each iteration needs the value of 'prefix'" } */
        for (int i = 0; i < N; i++) alt = a[i] - alt; /* { dg-warning "stays sequential: each iteration needs the value of 'alt'" } */
        for (int i = 0; i < N; i++) { if (i % 3) mixed += a[i]; else mixed ^= i; } /* { dg-warning "stays sequential: each iteration needs the value of 'mixed'" } */
        for (int i = 0; i < N; i++) flag += a[i] % 2; /* { dg-warning "stays sequential: each iteration needs the value of 'flag'" } */
    }
    printf("%d %d %d %u %d\n", trunc, prefix, alt, mixed, flag);
    mix(run, sizeof run);
    printf("%016llx\n", hash);
    return 0;
}
