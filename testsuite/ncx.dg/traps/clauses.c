/* Independent on a permutation, a serial loop between parallel ones, and reductions other than +. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
enum { N = 100003 };
static unsigned a[N], b[N];
static int to[N];
int main(void) {
    unsigned product = 1, parity = 0, top = 0;
    int all = 1;
    for (int i = 0; i < N; i++) to[i] = (int)(i * 7919L % N);
    #pragma ncx parallel reduction(*: product) reduction(^: parity) reduction(max: top) reduction(&&: all)
    {
        for (int i = 0; i < N; i++) a[i] = i * 2654435761u | 1; /* { dg-optimized "runs in parallel" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        #pragma ncx parallel independent
        for (int i = 0; i < N; i++) b[to[i]] = a[i] >> 3; /* { dg-optimized "runs in parallel.*on trust" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
        #pragma ncx serial
        for (int i = 1; i < N; i++) b[i] += b[i - 1] >> 1; /* { dg-missed "stays in order: it is marked serial" } */
        for (int i = 0; i < N; i++) { /* { dg-optimized "runs in parallel.*is a product" } */ /* { dg-profile { here | .parallel == .calls } { target threads } } */
            product *= a[i];
            parity ^= b[i] * (unsigned)i;
            top = b[i] > top ? b[i] : top;
            all = all && a[i] % 2;
        }
    }
    printf("%u %u %u %d\n", product, parity, top, all);
    return 0;
}
