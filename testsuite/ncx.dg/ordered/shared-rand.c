/* A late exit sets the state of rand back, so such a loop runs in order while
   another thread may draw: no number is then lost or drawn twice.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "ranks=1 threads=3" } */
/* { dg-additional-options "-pthread" } */

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 20000
};

static long drawn[N], others_sum, others_count;
static atomic_bool is_over;

static void *
draw (void *unused)
{
  for (; !is_over; others_count++)
    others_sum += random ();
  return unused;
}

static __attribute__ ((noipa)) int
search (int last)
{
  int i;
#pragma ncx parallel
  for (i = 0; i < N; i++)
    /* { dg-profile { here | .parallel == 2 and .in_place == 1 } .-1 } */
    {
      long number = random ();
      double t = number;
      for (int k = 0; k < 8; k++)
        t = sin (t) + cos (2 * t);
      drawn[i] = number;
      if (t + 10.0 * (i == last) > 5)
        break;
    }
  return i;
}

int
main (void)
{
  printf ("%d\n", search (100));
  printf ("%d\n", search (200));

  pthread_t other;
  srandom (7);
  pthread_create (&other, NULL, draw, NULL);
  int count = search (N / 2) + 1;
  is_over = 1;
  pthread_join (other, NULL);

  long sum = others_sum;
  for (int i = 0; i < count; i++)
    sum += drawn[i];
  srandom (7);
  for (long i = 0; i < count + others_count; i++)
    sum -= random ();
  printf ("%d %ld\n", count, sum);
}
