/* A directive takes the next statement, all of it, and no more.  Here `once'
   skips what it takes, so each WRONG must be skipped and each RIGHT run.  */
/* { dg-options "-Wall -Wextra -fchecking=2" } */
/* { dg-additional-sources "support/once-skipped.c" } */
/* { dg-runs "ranks=1 -O0" "ranks=1 -O2 -g" "ranks=1 -O2 -std=gnu89" "ranks=1 -g -O1 -std=gnu89" "ranks=1 -save-temps" } */
/* { dg-output "^0 wrong, 31 right\n$" } */

#include <stdio.h>

static int wrong, right;

#define WRONG (wrong++)
#define RIGHT (right++)
#define ONCE _Pragma ("ncx once")
#define NOTHING(text)
#define WHOLE(i) ONCE for (i = WRONG; i < 2; i++) WRONG; RIGHT;

static void
simple_statements (void)
{
#pragma ncx once
  WRONG;
  RIGHT;
#pragma ncx once
  NOTHING ("then an expression");
  RIGHT;
#pragma ncx once
  NOTHING ("then a block");
  {
    RIGHT;
  }
#pragma ncx once
  NOTHING ("then a directive");
#pragma ncx serial
  RIGHT;
#pragma ncx once
  ({ WRONG; WRONG; (void) 0; });
  RIGHT;
#pragma ncx once
  __asm__ ("" : "=r"(wrong) : "0"(1));
  RIGHT;
#pragma ncx once
  {
  }
  RIGHT;
#pragma ncx once
  {
    WRONG;
    WRONG;
  }
  {
    RIGHT;
  }
}

static void
control_statements (int yes)
{
  int i = 0;
#pragma ncx once
  for (i = WRONG; i < 2; i++)
    WRONG;
  for (RIGHT; i < 2; i++)
    RIGHT;
#pragma ncx once
  WRONG;
  for (; i < 3; i++)
    RIGHT;
#pragma ncx once
  while (WRONG < 3)
    WRONG;
  RIGHT;
#pragma ncx once
  do
    WRONG;
  while (!WRONG);
  RIGHT;
#pragma ncx once
  if (!yes)
    WRONG;
  else if (yes > 1)
    WRONG;
  else
    WRONG;
  RIGHT;
#pragma ncx once
  switch (yes)
    {
    case 1:
      WRONG;
      break;
    }
  RIGHT;
#pragma ncx once
#pragma GCC unroll 2
  for (i = WRONG; i < 2; i++)
    WRONG;
  RIGHT;
  WHOLE (i)
}

static void
unbraced_bodies (int yes)
{
  int i;
  if (yes)
#pragma ncx once
    WRONG;
  else
    WRONG;
  RIGHT;
  if (!yes)
    ONCE WRONG;
  else
    RIGHT;
  if (!yes)
    WRONG;
  else
#pragma ncx once
    for (i = 0; i < 2; i++)
      WRONG;
  RIGHT;
  for (i = 0; i < 2; i++, RIGHT)
#pragma ncx once
#pragma ncx serial
    {
      WRONG;
    }
}

static void
labels (int yes)
{
  if (yes)
    goto marked;
  WRONG;
#pragma ncx once
marked:
  WRONG;
  RIGHT;
  switch (yes)
    {
#pragma ncx once
    case 1:
      WRONG;
      RIGHT;
      __attribute__ ((fallthrough));
    case 2:
#pragma ncx once
      WRONG;
      RIGHT;
    }
}

static void
inner_scopes (void)
{
  void nested (void)
  {
#pragma ncx once
    WRONG;
    RIGHT;
  }
  int value = ({
#pragma ncx once
    WRONG;
    RIGHT;
    2;
  });
  nested ();
#pragma ncx serial
#pragma ncx once
  WRONG;
  while (value--)
    RIGHT;
}

int
main (void)
{
  simple_statements ();
  control_statements (1);
  unbraced_bodies (1);
  labels (1);
  inner_scopes ();
  RIGHT;
  printf ("%d wrong, %d right\n", wrong, right);
  return 0;
}
