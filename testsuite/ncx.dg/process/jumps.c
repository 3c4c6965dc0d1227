/* Handlers that jump out of a loop and out of tasks, from a time-out and from
   a fault on any thread.  The iterations that have run are the first ones, also
   if the loop reorders a sum, and its private arrays lose nothing.  Nothing is written afterwards, and later loops
   have the workers again.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "-D_FORTIFY_SOURCE=2 threads=2" } */
/* { dg-timeout 20 } */

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum
{
  N = 64,
  LONG = 1 << 20
};
static sigjmp_buf top;
static long a[N], b[N], divisors[N], marks[LONG];

static void
leave (int number)
{
  siglongjmp (top, number);
}

static __attribute__ ((noipa)) double
nest (long *to, long trips)
{
  double sum = 0;
#pragma ncx parallel reduction(+ : sum)
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } } */
    {
      for (long k = 0; k < trips; k++)
        to[i] = to[i] * 3 / divisors[i] + k;
      sum += i;
    }
  return sum;
}

static __attribute__ ((noipa)) void
mark (long count, long trips, long faulty)
{
#pragma ncx parallel
  for (long i = 0; i < count; i++)
    /* { dg-profile { here | .parallel == 1 and .causes[0].reason == "handler" } .-1 } */
    {
      unsigned long x = 1000 / (i - faulty);
      for (long k = 0; k < trips; k++)
        x = x * x + k;
      marks[i] = x | 1;
    }
}

static __attribute__ ((noipa)) double
mark_and_add (long count, long trips)
{
  double sum = 0;
#pragma ncx parallel
  for (long i = 0; i < count; i++) /* { dg-profile { here | .parallel == 1 } } */
    {
      unsigned long x = i;
      for (long k = 0; k < trips; k++)
        x = x * x + k;
      sum += marks[i] = x | 1;
    }
  return sum;
}

static __attribute__ ((noipa)) double
mark_and_reduce (long count, long faulty)
{
  double sum = 0;
#pragma ncx parallel reduction(+ : sum)
  for (long i = 0; i < count; i++) /* { dg-profile { here | .parallel == 1 } } */
    sum += marks[i] = 1000 / (i - faulty) | 1;
  return sum;
}

static double bins[4];

static __attribute__ ((noipa)) void
mark_and_bin (long count, long trips, long faulty)
{
#pragma ncx parallel reduction(+ : bins[:4])
  for (long i = 0; i < count; i++)
    /* { dg-profile { here | .parallel == 1 and .causes[0].reason == "handler" } .-1 } */
    {
      unsigned long x = 1000 / (i - faulty);
      for (long k = 0; k < trips; k++)
        x = x * x + k;
      marks[i] = x | 1;
      bins[x % 4] += 1;
    }
}

/* A time-out may come between the two stores of an iteration.  */

static void
check_bins (void)
{
  double lost = -(bins[0] + bins[1] + bins[2] + bins[3]);
  for (int i = 0; i < LONG; i++)
    lost += marks[i] != 0;
  printf ("%d\n", -1 <= lost && lost <= 1);
  memset (bins, 0, sizeof bins);
}

static void
check_first (void)
{
  int gaps = 0;
  for (int i = 1; i < LONG; i++)
    gaps += marks[i] && !marks[i - 1];
  printf ("%d gaps\n", gaps);
  memset (marks, 0, sizeof marks);
}

static __attribute__ ((noipa)) void
tasks (long trips)
{
#pragma ncx tasks
  {
    for (long k = 0; k < trips; k++)
      a[k % N] = a[k % N] * 3 + 1;
    for (long k = 0; k < trips; k++)
      b[k % N] = b[k % N] * 5 + 1;
  }
}

static void
check_quiet (void)
{
  static const long zeros[N];
  memset (a, 0, sizeof a);
  memset (b, 0, sizeof b);
  usleep (20000);
  printf ("%d\n", !memcmp (a, zeros, sizeof a) && !memcmp (b, zeros, sizeof b));
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    divisors[i] = 2;
  printf ("%a\n", mark_and_add (1000, 100));
  check_first ();
  signal (SIGALRM, leave);
  for (volatile int way = 0; way < 2; way++)
    {
      if (!sigsetjmp (top, 1))
        {
          ualarm (30000, 0);
          way ? tasks (1L << 50) : (void)nest (a, 1L << 40);
        }
      check_quiet ();
    }

  if (!sigsetjmp (top, 1))
    {
      ualarm (30000, 0);
      mark (LONG, 50000, -1);
    }
  check_first ();
  printf ("%a\n", mark_and_add (1000, 100));
  mark (10000, 100, -1);
  check_first ();

  if (!sigsetjmp (top, 1))
    {
      ualarm (30000, 0);
      mark_and_bin (LONG, 50000, -1);
    }
  check_bins ();
  check_first ();
  mark_and_bin (10000, 100, -1);
  check_bins ();
  check_first ();

  signal (SIGFPE, leave);
  if (!sigsetjmp (top, 1))
    mark_and_bin (10000, 100, 7000);
  check_bins ();
  check_first ();
  if (!sigsetjmp (top, 1))
    mark (10000, 100, 7000);
  check_first ();
  for (volatile int round = 0; round < 2; round++)
    {
      if (!sigsetjmp (top, 1))
        mark_and_reduce (LONG, LONG / 2 - 9);
      check_first ();
    }
  divisors[0] = 0;
  if (!sigsetjmp (top, 1))
    nest (a, 1L << 40);
  check_quiet ();

  signal (SIGALRM, SIG_DFL);
  signal (SIGFPE, SIG_DFL);
  printf ("%a\n", mark_and_reduce (LONG, -1));
  divisors[0] = 2;
  nest (a, 1000);
  tasks (1000);
  printf ("%ld %ld\n", a[9], b[9]);
}
