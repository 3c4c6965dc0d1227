/* The loop variables and conditionally assigned scalars are read after the loop. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 600 };
static int a[N][N];
int main(void) {
    int i, j = -1, t = -1, last = -1, never = 77;
    #pragma ncx parallel
    for (i = 0; i < N; i += 7) /* { dg-optimized "runs in parallel.*last value kept" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        for (j = i; j < N - 50; j += 3) {
            t = i * 31 + j;
            for (int k = 0; k < 40; k++) a[i][j] += t % (k + 1);
            if (i < 200 && t % 97 == 0) last = t;
            if (a[i][j] < 0) never = t;
        }
    printf("%d %d %d %d %d\n", i, j, t, last, never);
    mix(a, sizeof a);
    printf("%016llx\n", hash);
    return 0;
}
