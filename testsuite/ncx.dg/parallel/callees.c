/* The launch checks a callee by the summary in its object.  */
/* { dg-additional-sources "support/callees.c support/further.c" } */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "-O0 -fPIC threads=2" "ranks=2 threads=1" } */

#include "support/digest.h"

struct pair
{
  unsigned low, high;
};

extern struct pair split (unsigned x);
extern void fill_two (unsigned *to, const unsigned *table, int i);
extern unsigned square (unsigned x), counted (unsigned x);
extern unsigned weighed (unsigned x), relayed (unsigned x);
extern unsigned relayed_count (unsigned x), weights[];

enum
{
  N = 29
};

static unsigned a[2 * N], table[3] = { 5, 70001, 900 };

__attribute__ ((noipa)) static void
fill (int stride)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 2 and .parallel == 1 } { target threads } } */
    fill_two (&a[stride * i], table, split (i * 777).high);
}

__attribute__ ((noipa)) static void
apply (unsigned (*f) (unsigned))
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 4 and .parallel == 2 } { target threads } } */
    a[i] = f (a[i]);
}

/* The second call writes what the callee reads, in the file after the next.  */

__attribute__ ((noipa)) static void
weigh (unsigned *to)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 2 and .parallel == 1 } { target threads } } */
    to[i] += weighed (i) + relayed (i);
}

int
main (void)
{
  fill (2);
  fill (1);
  apply (square);
  apply (counted);
  weigh (a);
  weigh (weights);
  apply (relayed);
  apply (relayed_count);
  SHOW (a);
}
