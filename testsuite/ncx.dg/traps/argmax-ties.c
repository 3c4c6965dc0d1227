/* Many equal maxima; > keeps the first, >= the last, a downward loop the highest, and a high start keeps none. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 300000 };
static int a[N];
int main(void) {
    for (int i = 0; i < N; i++) a[i] = (i * 37 + 11) % 1009;
    int m[4] = { -1, -1, -1, 1008 }, at[4] = { -1, -1, -1, -1 }, best = 0;
    #pragma ncx parallel
    for (int i = 0; i < N; i++) { /* { dg-optimized "runs in parallel.*maximum" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        if (a[i] > m[0]) { m[0] = a[i]; at[0] = i; }
        if (a[i] >= m[1]) { m[1] = a[i]; at[1] = i; }
        if (a[i] > m[3]) { m[3] = a[i]; at[3] = i; }
    }
    #pragma ncx parallel
    for (int i = N - 1; i >= 0; i--) /* { dg-optimized "runs in parallel.*maximum" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        if (a[i] > m[2]) { m[2] = a[i]; at[2] = i; }
    #pragma ncx parallel
    for (int i = 1; i < N; i++) /* { dg-optimized "runs in parallel.*kept with an extremum" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        if (a[i] > a[best]) best = i;
    printf("%d %d %d %d %d\n", at[0], at[1], at[2], at[3], best);
    mix(m, sizeof m); mix(at, sizeof at);
    printf("%016llx\n", hash);
    return 0;
}
