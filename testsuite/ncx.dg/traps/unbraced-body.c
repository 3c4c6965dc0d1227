/* The pragma is the unbraced body of a for, an if and an else, and must not count as the statement. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 150000 };
static unsigned a[N];
int main(void) {
    for (int t = 0; t < 3; t++)
        #pragma ncx parallel
        for (int i = 0; i < N; i++) a[i] = a[i] * 3 + i + t; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
    for (int t = 0; t < 3; t++)
        if (t == 1)
            #pragma ncx parallel
            for (int i = 0; i < N; i++) a[i] ^= 0x55u + i; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        else
            #pragma ncx parallel
            for (int i = 0; i < N; i++) a[i] = a[i] * 7 + t; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
    if (a[0] == 12345)
        #pragma ncx parallel
        for (int i = 0; i < N; i++) a[i] = 0;
    mix(a, sizeof a);
    printf("%016llx\n", hash);
    return 0;
}
