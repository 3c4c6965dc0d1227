/* Another thread draws from rand while a loop guesses its numbers.  Between
   them they get each number of the sequence once.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2" } */

#include "support/work.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

static atomic_bool is_over;
static u64 their_sum, their_count;

static void *
draw (void *unused)
{
  for (; !is_over; their_count++)
    their_sum += rand ();
  return unused;
}

static __attribute__ ((noipa)) u64
guess (int count, u64 *result)
{
  u64 sum = 0, total = 0;
#pragma ncx speculate
  for (int i = 0; i < count; i++) /* { dg-profile { here | .guesses_kept > 0 } } */
    {
      int number = rand ();
      sum += number;
      total = total * 7 + stretch (number, 500);
    }
  *result = total;
  return sum;
}

int
main (void)
{
  enum
  {
    ROUNDS = 1500,
    N = 12
  };
  u64 total, sum = guess (N, &total);
  show (&total, 1);
  pthread_t other;
  pthread_create (&other, NULL, draw, NULL);
  for (int round = 1; round < ROUNDS; round++)
    sum += guess (N, &total);
  is_over = true;
  pthread_join (other, NULL);

  srand (1);
  for (u64 k = 0; k < ROUNDS * N + their_count; k++)
    sum -= rand ();
  return sum + their_sum != 0;
}
