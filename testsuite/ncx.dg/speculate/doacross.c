/* Recurrences that pass through the costly work, where guessing always fails. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-fchecking=2 threads=4" } */
/* { dg-additional-options "--ncx-report" } */

#include "support/work.h"

enum
{
  N = 3000,
  ROUNDS = 2000
};
static u64 a[N] = { 1, 2, 3, 4, 5, 6 };

int
main (void)
{
  /* Six chains that never meet.  */
#pragma ncx speculate
  for (int i = 6; i < N; i++) /* { dg-note {\(L1,B2\).*strategy: DOACROSS} } */
    a[i] = stretch (a[i - 6] + i, ROUNDS); /* { dg-profile { here | .guesses_kept > 2000 } .-1 } */
  show (a, N);

  /* Any 40 trips in a row are independent.  */
#pragma ncx speculate
  for (int i = 41; i < N; i++) /* { dg-note "strategy: DOACROSS" } */
    a[i] = stretch (a[i - 40] ^ a[i - 41], ROUNDS); /* { dg-profile { here | .guesses_kept > 2000 } .-1 } */
  show (a, N);

  /* A trip can start when the first quarter of the last is over.  */
  u64 state = 1;
#pragma ncx speculate
  for (int i = 0; i < N / 10; i++) /* { dg-note "strategy: DOACROSS" } */
    { /* { dg-profile { here | .guesses_kept > 400 } .-1 } */
      for (int k = 0; k < ROUNDS; k++)
        state = (state ^ state >> 7) * 31 + i;
      u64 v = state;
      for (int k = 0; k < 3 * ROUNDS; k++)
        v = (v ^ v >> 9) * 33;
      a[i] = v;
    }
  show (a, N);
}
