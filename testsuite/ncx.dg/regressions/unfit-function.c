/* Where nothing may run ahead, the warning must not blame the loop.  */
/* { dg-options "-O0" } */
/* { dg-prune-output "note: |needs the value of" } */

#include <setjmp.h>

#define X8(text) text text text text text text text text
#define HALVE \
  if (x & 1)  \
    x /= 2;

static unsigned
work (unsigned x)
{
  for (int k = 0; k < 999; k++)
    x = x * x + k;
  return x;
}

unsigned
large (unsigned x, int n)
{
  X8 (X8 (X8 (HALVE HALVE HALVE HALVE)))
#pragma ncx speculate
  for (int i = 0; i < n; i++) /* { dg-warning "more than 4000 basic blocks" } */
    x = x * 3 + work (x + i);
  return x;
}

unsigned
jumps (jmp_buf back, unsigned x)
{
  if (setjmp (back))
    return 0;
#pragma ncx tasks /* { dg-warning "its function uses setjmp" } */
  {
    return work (x) + work (x + 1);
  }
}
