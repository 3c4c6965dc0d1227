/* Recursive calls on disjoint ranges of one array run at once, and those whose
   ranges overlap, however slightly, do not.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=16" } */

#include "support/work.h"

#include <stdlib.h>
#include <string.h>

enum
{
  N = 3000
};
static long keys[N], *spare;

static void
swap (long *x, long *y)
{
  long t = *x;
  *x = *y;
  *y = t;
}

static void
halves (long *a, long *other, size_t n)
{
  if (n < 2)
    return;
  size_t h = n / 2, i = 0, j = h, k = 0;
#pragma ncx tasks /* { dg-profile { here | .parallel > 32 * $threads } } */
  {
    halves (a, other, h);
    halves (a + h, other + h, n - h);
  }
  while (k < n)
    other[k++] = j == n || (i < h && a[i] <= a[j]) ? a[i++] : a[j++];
  memcpy (a, other, n * sizeof *a);
}

static void
merge (long *a, int low, int middle, int high)
{
  int m = middle - low + 1, n = high - middle, i, j, k = low;
  long left[m], *right = malloc (n * sizeof *a);
  if (!right)
    abort ();
  for (i = 0; i < m; i++)
    left[i] = a[low + i];
  for (j = 0; j < n; j++)
    right[j] = a[middle + 1 + j];
  for (i = j = 0; i < m && j < n;)
    a[k++] = left[i] <= right[j] ? left[i++] : right[j++];
  while (i < m)
    a[k++] = left[i++];
  while (j < n)
    a[k++] = right[j++];
  free (right);
}

static void
textbook (long *a, int low, int high)
{
  if (low >= high)
    return;
  int middle = (low + high) / 2;
#pragma ncx tasks /* { dg-profile { here | .parallel > 32 * $threads } } */
  {
    textbook (a, low, middle);
    textbook (a, middle + 1, high);
  }
  merge (a, low, middle, high);
}

static void
in_globals (int low, int end)
{
  if (end - low < 8)
    {
      for (int i = low + 1; i < end; i++)
        for (int j = i; j > low && keys[j - 1] > keys[j]; j--)
          swap (&keys[j - 1], &keys[j]);
      return;
    }
  int middle = low + (end - low) / 2, i = low, j = middle;
#pragma ncx tasks /* { dg-profile { here | .parallel > 200 } } */
  {
    in_globals (low, middle);
    in_globals (middle, end);
  }
  for (int k = low; k < end; k++)
    spare[k] = i < middle && (j >= end || keys[i] <= keys[j]) ? keys[i++]
                                                              : keys[j++];
  for (long *p = keys + low, *q = spare + low; p < keys + end;)
    *p++ = *q++;
}

static int
partition (long *a, int low, int high)
{
  long pivot = a[high];
  int i = low - 1;
  for (int j = low; j < high; j++)
    if (a[j] < pivot)
      swap (&a[++i], &a[j]);
  swap (&a[i + 1], &a[high]);
  return i + 1;
}

static void
lomuto (long *a, int low, int high)
{
  if (low < high)
    {
      int p = partition (a, low, high);
#pragma ncx tasks /* { dg-profile { here | .parallel > 100 and .causes == [] } } */
      {
        lomuto (a, low, p - 1);
        lomuto (a, p + 1, high);
      }
    }
}

static void
hoare (long *a, int low, int high)
{
  if (low >= high)
    return;
  long pivot = a[(low + high) / 2];
  int i = low, j = high;
  while (i <= j)
    {
      while (a[i] < pivot)
        i++;
      while (a[j] > pivot)
        j--;
      if (i <= j)
        swap (&a[i++], &a[j--]);
    }
#pragma ncx tasks /* { dg-profile { here | .parallel > 100 and .causes == [] } } */
  {
    hoare (a, low, j);
    hoare (a, i, high);
  }
}

static void
hoare_by_count (long *a, int n)
{
  if (n < 2)
    return;
  long pivot = a[n / 2];
  int i = -1, j = n;
  for (;;)
    {
      do
        i++;
      while (a[i] < pivot);
      do
        j--;
      while (pivot < a[j]);
      if (i >= j)
        break;
      swap (&a[i], &a[j]);
    }
#pragma ncx tasks /* { dg-profile { here | .parallel > 100 and .causes == [] } } */
  {
    hoare_by_count (a, i);
    hoare_by_count (a + i, n - i);
  }
}

/* Each leaf reads one element past its range.  */

static void
reads_next (long *a, int n)
{
  if (n < 2)
    {
      for (int i = 0; i < n; i++)
        a[i] ^= a[i + 1] / 3;
      return;
    }
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 0 } } */
  {
    reads_next (a, n / 2);
    reads_next (a + n / 2, n - n / 2);
  }
}

/* No element need stop the scan, which may go on into the next range.  */

static void
scans_on (long *a, int n)
{
  if (n < 2)
    return;
  long limit = a[0];
  int i = 0;
  a[0] = 0;
  while (a[i] < limit)
    i++;
  a[0] = a[i] - 1;
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 0 } } */
  {
    scans_on (a, n / 2);
    scans_on (a + n / 2, n - n / 2);
  }
}

static long *
shuffled (void)
{
  show ((u64 *)keys, N);
  for (int i = 0; i < N; i++)
    keys[i] = (long)(stretch (i + 1, 3) % 2000);
  keys[N - 1] = 2000;
  return keys;
}

int
main (void)
{
  spare = malloc (sizeof keys);
  halves (shuffled (), spare, N);
  textbook (shuffled (), 0, N - 1);
  shuffled ();
  in_globals (0, N);
  lomuto (shuffled (), 0, N - 1);
  hoare (shuffled (), 0, N - 1);
  hoare_by_count (shuffled (), N);
  reads_next (shuffled (), N - 1);
  scans_on (shuffled (), N - 1);
  shuffled ();
  free (spare);
}
