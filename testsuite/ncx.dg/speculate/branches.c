/* Tasks behind a branch: stopped early, duplicated, and fused.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=4" "-g -fchecking=2 threads=3" } */
/* { dg-additional-options "--ncx-report" } */
/* { dg-timeout 20 } */

#include "support/work.h"

enum
{
  ROUNDS = 2000000
};

/* The arm that is not taken would never end.  */

static __attribute__ ((noipa)) u64
endless (u64 input, u64 step)
{
  u64 result = input;
#pragma ncx tasks /* { dg-profile { here | .tasks_stopped > 0 } } */
  {
    if (stretch (input, ROUNDS) == 1)
      for (u64 k = 0; k < 100; k += step) /* { dg-note "start: true; confirm: the test at .* is true; stop: the test at .* is false; earliest: the test .* is true; runs ahead" } */
        result = result * 33 + k;
    else
      result = stretch (input + 1, ROUNDS);
  }
  return result;
}

static __attribute__ ((noipa)) u64
duplicated (u64 input)
{
  u64 result;
#pragma ncx tasks /* { dg-profile { here | .guesses_kept == 8 } } */
  {
    u64 seed = input + 1;
    if (stretch (input, ROUNDS / 10) % 3)
      seed = input * 7;
    result = stretch (seed, ROUNDS / 10); /* { dg-note "task 2, copy 1: start: true; confirm: the test" } */
    /* { dg-note "task 2, copy 2: start: true; confirm: the test" .-1 } */
  }
  return result;
}

static __attribute__ ((noipa)) u64
fused (u64 a, u64 b)
{
#pragma ncx tasks /* { dg-profile { here | .guesses_kept == 2 } } */
  {
    a = stretch (a, ROUNDS / 10); /* { dg-note "task 1: .*fused from 2" } */
    a = stretch (a + 1, ROUNDS / 10);
    if (a % 64 || b == 5)
      b = stretch (b, ROUNDS / 10); /* { dg-note "task 2: start: true; confirm: the test .* is true or the test .* is false and the test .* is true; stop" } */
  }
  return a + b;
}

static __attribute__ ((noipa)) u64
cases (u64 v)
{
  for (int i = 0; i < 12; i++)
#pragma ncx tasks /* { dg-profile { here | .guesses_kept > 12 } } */
    {
      switch (stretch (v + i, ROUNDS / 100) % 64)
        {
        case 0:
        case 20 ... 40:
          v = stretch (v, ROUNDS / 100); /* { dg-note "start: true; confirm: the test [^;]* is true; .*runs ahead" } */
          break;
        case 1 ... 19:
          v = stretch (v + 5, ROUNDS / 100); /* { dg-note "start: true; confirm: the test .* is false and the test .* is true; .*runs ahead" } */
          break;
        case 41 ... 62:
          continue;
        default:
          return v;
        }
    }
  return v;
}

int
main (void)
{
  u64 total = fused (3, 5) + cases (1);
  for (int i = 0; i < 4; i++)
    total += endless (total, 0) + duplicated (total);
  show (&total, 1);
}
