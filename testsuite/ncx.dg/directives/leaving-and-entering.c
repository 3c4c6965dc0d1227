/* Regions can be left in every way and jumped into, with no false warning.  */
/* { dg-options "--ncx-quiet -Wall -Wextra -fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs levels "-O2 -g -flto" "-O2 -fopenmp" "-O1 -std=gnu89" } */

#include <stdio.h>
#include <stdlib.h>

static int
always_returns (int n)
{
#pragma ncx parallel
  {
    if (n > 2)
      return 1;
    else
      return 2;
  }
}

static int
loops_until_it_returns (int n)
{
#pragma ncx parallel
  while (1)
    if (n++ > 5)
      return n;
}

static int
returns_or_exits (int n)
{
#pragma ncx serial
  switch (n)
    {
    case 0:
      return 7;
    default:
      exit (1);
    }
}

static int
leaves_a_case (int n)
{
  int total;
  switch (n)
    {
    case 0:
#pragma ncx parallel
      {
        total = 1;
        break;
      }
    case 1:
#pragma ncx serial
      return 5;
    default:
      total = 2;
    }
  return total;
}

static int
leaves_a_loop (int n)
{
  int i, found;
  for (i = 0;; i++)
#pragma ncx parallel
    {
      if (i % 2)
        continue;
      if (i > n)
        {
          found = i;
          break;
        }
      if (i == 100)
#pragma ncx serial
        goto far;
    }
  return found;
far:
  return -1;
}

static int
is_jumped_into (int n)
{
  int i = 3, total = 0;
  if (n)
    goto inside;
  switch (i)
    {
    case 0:
#pragma ncx parallel
      for (i = 0; i < 9; i++)
        {
          total += 100;
          __attribute__ ((fallthrough));
        case 3:
          total += 10;
        inside:
          total += i;
        }
    }
  return total;
}

static int
is_indented (int n)
{
    int total = 0;
    if (n)
    #pragma ncx serial
        total++;
    total++;
    if (n)
        #pragma ncx serial
        total++;
    total++;
    while (n--)
#pragma ncx serial
        total++;
    return total;
}

int
main (void)
{
  int n;
  for (n = 0; n < 4; n++)
    printf ("%d %d %d %d %d %d %d\n", always_returns (n),
            loops_until_it_returns (n), returns_or_exits (0),
            leaves_a_case (n), leaves_a_loop (n * 40), is_jumped_into (n),
            is_indented (n));
  return 0;
}
