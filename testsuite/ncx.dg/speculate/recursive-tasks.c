/* Blocks that tasks reach share the one pool, and a fault handler keeps tasks
   in order.  */
/* { dg-same-as gcc } */
/* { dg-runs "-fchecking=2 threads=4" } */

#include "support/work.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 50000
};

struct tree
{
  struct tree *left, *right;
  u64 key;
};

static u64
fold (const struct tree *t)
{
  u64 left, right;
  if (!t)
    return 1;
#pragma ncx tasks /* { dg-profile { here | .parallel > 7 and .parallel <= 2047 } } */
  {
    left = fold (t->left);
    right = fold (t->right);
  }
  return stretch (left * 3 + right + t->key, 20);
}

struct range
{
  int low, high;
};

/* Deep calls go to a plain copy, with every kind of argument and result.  */

static struct range
cover (struct range r, short bias)
{
  struct range left, right;
  const short *place = &bias;
  if (r.high - r.low < 2)
    return (struct range){ r.low ^ *place, r.high };
#pragma ncx tasks /* { dg-profile { here | .parallel > 7 and .calls <= 2047 } } */
  {
    int middle = (r.low + r.high) / 2;
    left = cover ((struct range){ r.low, middle }, 1);
    right = cover ((struct range){ middle, r.high }, 2);
  }
  return (struct range){ left.low ^ right.high, (left.high + right.low) / 2 };
}

static void
sort (u64 *a, int n)
{
  if (n < 2)
    return;
  int half = n / 2, i = 0, j = half, k = 0;
  sort (a, half);
  sort (a + half, n - half);
  u64 *copy = malloc (n * sizeof *a);
  while (k < n)
    copy[k++] = j == n || (i < half && a[i] <= a[j]) ? a[i++] : a[j++];
  memcpy (a, copy, n * sizeof *a);
  free (copy);
}

static __attribute__ ((noipa)) void
sort_both (u64 *a, u64 *b)
{
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 } } */
  {
    sort (a, N);
    sort (b, N);
  }
}

static sigjmp_buf back;

static void
handle (int number)
{
  siglongjmp (back, number);
}

static __attribute__ ((noipa)) void
divide (u64 *a, u64 *b)
{
#pragma ncx tasks /* { dg-profile { [here | .tasks_in_place] | add // 0 | . == 0 } } */
  {
    for (int i = 1; i < N; i++)
      a[i] = a[i - 1] + 77777 / (N / 2 - i);
    for (int i = 1; i < N; i++)
      b[i] = b[i - 1] + 1;
  }
}

int
main (void)
{
  static struct tree nodes[16384];
  for (int i = 1; i < 8192; i++)
    nodes[i] = (struct tree){ &nodes[2 * i], &nodes[2 * i + 1], i };
  u64 total = fold (&nodes[1]);
  struct range r = cover ((struct range){ 0, N }, 0);
  show ((u64[]){ total, r.low, r.high }, 3);

  u64 *a = malloc (N * sizeof *a), *b = malloc (N * sizeof *b);
  for (int i = 0; i < N; i++)
    a[i] = b[N - 1 - i] = stretch (i, 3);
  sort_both (a, b);
  signal (SIGFPE, handle);
  if (!sigsetjmp (back, 1))
    divide (a, b);
  show (a, N / 4);
  show (b, N);
}
