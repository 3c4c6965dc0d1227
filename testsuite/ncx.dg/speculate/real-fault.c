/* A real fault reaches the user's handler in the right iteration, with what
   came before it done and nothing after it.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" } */

#include "support/work.h"

#include <setjmp.h>
#include <signal.h>

enum
{
  N = 2000
};
static u64 out[N], one = 1;
u64 *source[N];
static sigjmp_buf back;
static volatile int reached, faults;

static void
handle (int number)
{
  faults += number == SIGSEGV;
  siglongjmp (back, 1);
}

static __attribute__ ((noipa)) void
run (void)
{
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 1000 } } */
    {
      reached = i;
      u64 v = i;
      for (int k = 0; k < 100; k++)
        v = (v ^ v >> 7) * 31 + *source[i];
      out[i] = v;
    }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    source[i] = i == 1500 ? NULL : &one;
  signal (SIGSEGV, handle);
  if (!sigsetjmp (back, 1))
    run ();
  printf ("%d %d %d\n", reached, faults, signal (SIGSEGV, SIG_DFL) == handle);
  show (out, 1400);
  show (out + 1500, 500);
}
