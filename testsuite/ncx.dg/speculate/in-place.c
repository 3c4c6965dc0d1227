/* Independent tasks of any size run at once, on the real memory.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "-g -fchecking=2 threads=2" "ranks=2 threads=2" } */
/* { dg-additional-options "--ncx-report -lm" } */

#include "support/work.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 100000
};
static u64 a[N], b[N], c[N], results[2];
static struct series
{
  long n;
  double *x;
} first, second;

static void
named_arrays (u64 seed)
{
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 4 * $ranks and .parallel == 1 } } */
  {
    a[0] = seed;
    for (int i = 1; i < N; i++) /* { dg-note "task 1: start: true;.* runs in place" } */
      a[i] = a[i - 1] * 69069 + 1;
    b[0] = seed + 1;
    for (int i = 1; i < N; i++) /* { dg-note "task 2: start: true;" } */
      b[i] = b[i - 1] * 31 + i;
    u64 h = 0, g = 0;
    for (int i = 0; i < N; i++) /* { dg-note "start: .task 1 has ended or uses other memory.;" } */
      h = h * 3 + a[i];
    results[0] = h;
    for (int i = 0; i < N; i++)
      g = (g ^ a[i]) * 5 + b[i];
    results[1] = g > h ? g : h;
  }
  show (results, 2);
}

static u64
churn (u64 *p, int n, u64 k)
{
  for (int i = 1; i < n; i++)
    p[i] += p[i - 1] * k + i;
  return p[n - 1];
}

/* Called with halves of one array, and then with parts that share a word.  */

static __attribute__ ((noipa)) void
pointers (u64 *p, u64 *q, int n)
{
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 * $ranks and .fallbacks == 1 } } */
  {
    u64 r = churn (p, n, 3);
    printf ("%d\n", (int)(r % 1000));
    r = churn (q, n, 5);
    printf ("%d\n", (int)(r % 1000));
  }
}

static void
smooth (struct series *s, double start)
{
  double *x = s->x;
  x[0] = start;
  for (long i = 1; i < s->n; i++)
    {
      double window[2] = { x[i - 1], i };
      x[i] = sqrt (window[i % 2] + window[0]);
    }
}

/* The second sets errno.  */

static void
structures (void)
{
  errno = 0;
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 * $ranks } } */
  {
    smooth (&first, 2);
    second.n = N / 2;
    smooth (&second, -9);
  }
  printf ("%d %a %d\n", errno == EDOM, first.x[N - 1],
          isnan (second.x[N / 2 - 1]) != 0);
}

/* The first task moves the second's array onto its own.  */

static __attribute__ ((noipa)) void
redirected (u64 **table)
{
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 0 } } */
  {
    int at = 0;
    for (int i = 1; i < N; i++)
      at = (c[i] = c[i - 1] * 7 + i) % 1;
    table[at] = c;
    for (int i = 1; i < N; i++)
      table[0][i] += table[0][i - 1];
  }
}

/* The parallel loop has the pool afterwards, and the inner block's tasks are
   the outer one's.  */

static void
mixed (int mode)
{
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 * $ranks } } */
  {
    if (mode)
      churn (a, N, 9);
    for (int i = 0; i < N; i++) /* { dg-note "runs in turn, since its own loops run in parallel" } */
      c[i] += a[i] * 3; /* { dg-profile { here | .parallel == 1 } .-1 } */
#pragma ncx tasks
    {
      churn (b, N, 11); /* { dg-note "task 3: start: true" } */
    }
  }
}

int
main (void)
{
  first = (struct series){ N, calloc (N, sizeof (double)) };
  second = (struct series){ 3, calloc (N, sizeof (double)) };
  named_arrays (7);
  pointers (a, a + N / 2, N / 2);
  pointers (a, a + N / 2 - 1, N / 2);
  structures ();
  redirected ((u64 *[]){ b });
  mixed (1);
  show (a, N);
  show (b, N);
  show (c, N);
}
