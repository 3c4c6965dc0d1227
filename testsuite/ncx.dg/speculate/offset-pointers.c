/* A pointer that is offset for subscripts that do not start at 0 lies outside
   its block, or in another.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" } */
/* { dg-additional-options "-w" } */

#include "support/work.h"

#include <stdlib.h>

enum
{
  N = 256
};

#define SCAN(row)                                       \
  _Pragma ("ncx speculate") for (int i = 0; i < N; i++) \
  {                                                     \
    u64 v = i;                                          \
    for (int k = 0; k < N; k++)                         \
      v = stretch (v + (row)[from + k], 3);             \
    out[to + i] = total = total * 7 + v;                \
  }

static u64 total;

static __attribute__ ((noipa)) void
apart (u64 *in, int from, u64 *out, int to){
  SCAN (in) /* { dg-profile { here | .guesses_kept > 200 } } */
}

/* Each call is the first of its loop, which has met no overlap yet.  */
#define SAME(name, row, from_, to_)                                                      \
  static __attribute__ ((noipa)) void name##_loop (u64 **in, int from, u64 *out, int to) \
  {                                                                                      \
    u64 *first = in[0];                                                                  \
    SCAN (row)                                                                           \
  }                                                                                      \
  static void name (u64 *a)                                                              \
  {                                                                                      \
    name##_loop ((u64 *[]){ a - (from_), a - (from_) }, from_, a - (to_), to_);          \
    show (a, N);                                                                         \
  }

SAME (read_1, first, 1, 0) /* { dg-profile { here | .guesses_dropped > 0 } } */
    SAME (read_3, first, 3, 0)
        SAME (read_far, first, 100, 0)
            SAME (read_rows, in[i % 2], 100, 0)
                SAME (write_1, first, 0, 1)
                    SAME (write_far, first, 0, 100)
                        SAME (write_outside, first, 0, 100000)

                            static __attribute__ ((noipa)) void tasks (u64 *in, int from, u64 *out)
{
  u64 v = 0;
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 and .fallbacks == 3 } } */
  {
    for (int i = 1; i < N; i++)
      out[i] = stretch (out[i - 1], 9000);
    for (int i = 0; i < N; i++)
      v = v * 31 + in[from + i];
  }
  show (&v, 1);
}

int
main (void)
{
  u64 *before = calloc (N, sizeof (u64)), *a = calloc (N, sizeof (u64));
  u64 *after = calloc (N, sizeof (u64));
  apart (before - 1, 1, after, 0);
  read_1 (a);
  read_3 (a);
  read_far (a);
  read_rows (a);
  write_1 (a);
  write_far (a);
  write_outside (a);
  tasks (before, 0, a);
  for (int from = 1; from < 100; from *= 8)
    {
      a[0] = from;
      tasks (a - from, from, a);
    }
  show (&total, 1);
}
