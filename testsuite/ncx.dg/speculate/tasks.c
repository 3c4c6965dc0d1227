/* Independent tasks, and arms started before their branch is decided.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "-fchecking=2 threads=2" "ranks=2 threads=2" } */
/* { dg-additional-options "--ncx-report --ncx-dot=tasks.dot" } */
/* { dg-final { scan-file tasks.dot {t0_[23] \[style=dashed, label="true"\]} } } */
/* { dg-final { scan-file tasks.dot {t1_1 -> t1_2;} } } */

#include "support/work.h"

enum
{
  ROUNDS = 20000
};

static __attribute__ ((noipa)) u64
frame (u64 input, u64 divisor)
{
  u64 result;
#pragma ncx tasks
  { /* { dg-profile { here | .guesses_kept > 40 } .-1 } */
    u64 quality = stretch (input, ROUNDS); /* { dg-note "start: true; confirm: true; stop: false" } */
    if (quality % 4 && divisor)
      result = stretch (input / divisor, ROUNDS); /* { dg-note "start: true; confirm: the test .* is true.*stop: .* is false" } */
    else if (quality % 8 == 0)
      return 7;
    else
      {
        result = stretch (input + 2, ROUNDS);
        puts ("second");
      }
    result ^= quality;
  }
  return result;
}

static __attribute__ ((noipa)) u64
chain (u64 v)
{
#pragma ncx tasks /* { dg-warning "tasks run one after another" } */
  {
    v = stretch (v, ROUNDS); /* { dg-warning "stays sequential" 0 } */
    puts ("between");
    v = stretch (v + 1, ROUNDS); /* { dg-note "start: task 1 has ended" } */
  }
  return v;
}

int
main (void)
{
  u64 total = 1;
  for (int i = 0; i < 40; i++)
    total += frame (total, i % 5);
  total = chain (total);
  show (&total, 1);
}
