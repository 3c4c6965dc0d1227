/* State hides in a static local two calls down, and in a static declared in the body. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 200000 };
static unsigned a[N], b[N];
static unsigned next(void) {
    static unsigned seed = 1;
    return seed = seed * 1664525u + 1013904223u;
}
static unsigned noise(int i) { return i % 64 ? (unsigned)i : next() >> 8; }
int main(void) {
    #pragma ncx parallel
    for (int i = 0; i < N; i++) a[i] = noise(i); /* { dg-warning "stays sequential: each iteration needs the value of 'seed'" } */
    #pragma ncx parallel
    for (int i = 0; i < N; i++) { /* { dg-warning "stays sequential: each iteration needs the value of 'carry'" } */
        static unsigned carry = 3;
        b[i] = a[i] ^ carry;
        carry = a[i];
    }
    mix(a, sizeof a); mix(b, sizeof b);
    printf("%016llx\n", hash);
    return 0;
}
