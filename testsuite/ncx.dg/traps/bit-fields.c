/* Neighbouring bit-fields share a byte, so nests that write different members still conflict; a 5-bit sum wraps. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 200000 };
static struct { unsigned lo : 3, mid : 7, hi : 6; signed sg : 4; } a[N], total;
static struct { unsigned sum : 5, keep : 3; } acc = { 1, 5 };
int main(void) {
    #pragma ncx parallel
    {
        for (int i = 0; i < N; i++) a[i].lo = i * 5; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        for (int i = 0; i < N; i++) a[N - 1 - i].hi = i / 3; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        for (int i = 1; i < N; i++) a[i].mid = a[i - 1].lo + a[i - 1].hi; /* { dg-warning "stays sequential: one iteration depends" } */
        for (int i = 1; i < N; i++) a[i - 1].sg = a[i].mid % 16 - 8; /* { dg-warning "stays sequential: one iteration depends" } */
        for (int i = 0; i < N; i++) { acc.sum += a[i].mid; total.hi ^= a[i].hi; } /* { dg-optimized "runs in parallel.*is a sum" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
    }
    for (int i = 0; i < N; i++) {
        int v[] = { a[i].lo, a[i].mid, a[i].hi, a[i].sg };
        mix(v, sizeof v);
    }
    printf("%d %d %d\n", acc.sum, acc.keep, total.hi);
    printf("%016llx\n", hash);
    return 0;
}
