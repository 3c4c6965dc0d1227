/* The launch checks a callee by the summary in its object.  */
/* { dg-additional-sources "support/callees.c" } */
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
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 2 and .parallel == 1 } { target threads } } */
    a[i] = f (a[i]);
}

int
main (void)
{
  fill (2);
  fill (1);
  apply (square);
  apply (counted);
  SHOW (a);
}
