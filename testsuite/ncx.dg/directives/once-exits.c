/* One rank runs the statement, and all ranks leave it by the same way.  The
   raw write shows how often it ran; ranks that differed would end the job.  */
/* { dg-options "-O2 -Wall -Wextra -fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2" "ranks=2" "ranks=3 -O0 -g" } */

#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

struct pair { long first, second; };

static long
mark (void)
{
  return syscall (SYS_write, STDERR_FILENO, "mark\n", 5);
}

static struct pair
returns_a_value (int n)
{
#pragma ncx once
  {
    if (n)
      return (struct pair){ mark (), n };
    return (struct pair){ 0, mark () };
  }
}

static const char *
returns_a_constant (int n)
{
#pragma ncx once
  if (mark () > n)
    return "early";
  return "late";
}

static long
loops_until_it_returns (long n)
{
#pragma ncx once
  for (;; n++)
    if (n > mark ())
      return n;
}

static void
returns_nothing (long *values, int *count)
{
#pragma ncx once out(*count, values[:*count])
  {
    for (*count = 0; ; ++*count)
      if (*count == 3)
        break;
      else
        values[*count] = mark () + *count;
    return;
  }
  abort ();
}

static long
jumps (void)
{
  long total = 0;
  for (int i = 0;; i++)
    {
#pragma ncx once out(total)
      switch (i)
        {
        case 0:
          total += mark ();
          continue;
        case 1:
          goto inner;
        case 2:
        inner:
          break;
        default:
          goto out;
        }
      total *= 2;
    }
out:
  for (;; total++)
#pragma ncx once
#pragma ncx once
    if (total % 7 == mark ())
      break;
  return total;
}

int
main (void)
{
  long values[3];
  int count;
  struct pair a = returns_a_value (0), b = returns_a_value (2);
  returns_nothing (values, &count);
  long total = jumps () + loops_until_it_returns (4);
  if (a.second != 5 || b.first != 5 || values[2] != 7 || total != 32)
    abort ();
  printf ("%s", returns_a_constant (1));
  printf (" %s %d\n", returns_a_constant (9), count);
  return 0;
}
