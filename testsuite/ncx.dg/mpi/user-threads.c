/* While the program has a thread of its own nothing is spread, and afterwards
   fields are spread again.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-pthread" } */
/* { dg-runs ranks } */

#include <pthread.h>
#include "support/hash.h"

enum
{
  N = 1500000
};
static int a[N], b[N];
#pragma ncx field(a[:N], b[:N])

static void
step (void)
{
#pragma ncx parallel
  for (int i = 1; i < N; i++) /* { dg-profile { here | .spread == 2 and .unspread_threads == 1 } } */
    b[i] = b[i] * 3 + a[i - 1];
}

static void *
add_up (void *sum)
{
  for (int i = 0; i < N; i++)
    *(long *)sum += a[i];
  return NULL;
}

int
main (void)
{
  pthread_t thread;
  long sum = 0;

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i] = i % 1001;
  step ();
  if (pthread_create (&thread, NULL, add_up, &sum) != 0)
    return 1;
  step ();
  pthread_join (thread, NULL);
  step ();
  printf ("%ld\n", sum);
  print_hash ("b", b, sizeof b);
  return 0;
}
