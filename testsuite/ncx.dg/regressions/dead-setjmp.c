/* A call still counts as ending its block after GCC has removed the setjmp
   that it could return to.  */
/* { dg-runs "-fchecking ranks=2" } */

#include <setjmp.h>

static jmp_buf target;

static void
nothing (void)
{
}

void (*volatile step) (void) = nothing;

int
main (void)
{
  step ();
  return 0;
  if (!setjmp (target))
    step ();
}
