/* Three user threads are inside the same region at once, with different bounds and reductions. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
#include <pthread.h>
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void mix(const void *p, size_t n) {
    for (const unsigned char *c = p; n--; c++) hash = (hash ^ *c) * 1099511628211ULL;
}
enum { N = 200000 };
static struct job { long n, sum, data[N]; } job[3];
static void *work(void *arg) {
    struct job *w = arg;
    for (int round = 0; round < 10; round++) {
        long s = 0, n = w->n, *d = w->data;
        #pragma ncx parallel
        for (long i = 0; i < n; i++) { /* { dg-optimized "runs in parallel.*is a sum" } */ /* { dg-profile { here | .calls == 30 and .fallbacks == 0 } { target threads } } */
            d[i] += i * round + n;
            s += d[i] % 7;
        }
        w->sum += s;
    }
    return NULL;
}
int main(void) {
    pthread_t t[3];
    for (int k = 0; k < 3; k++) {
        job[k].n = N - 12345 * k;
        if (pthread_create(&t[k], NULL, work, &job[k])) return 1;
    }
    for (int k = 0; k < 3; k++) pthread_join(t[k], NULL);
    mix(job, sizeof job);
    printf("%016llx\n", hash);
    return 0;
}
