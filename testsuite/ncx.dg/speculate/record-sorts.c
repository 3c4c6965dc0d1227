/* Sorts of structures, with a median of three, or with unsigned bounds run in
   place.  Those whose scans nothing is sure to stop do not.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=4" } */

#include "support/work.h"

#include <string.h>

enum
{
  N = 3000
};

static struct record
{
  long id, key, spare;
} records[N], others[N];

static void
by_member (struct record *a, long n)
{
  if (n < 2)
    return;
  long pivot = a[n / 2].key, i = 0;
  for (long j = n - 1;; i++, j--)
    {
      while (a[i].key < pivot)
        i++;
      while (a[j].key > pivot)
        j--;
      if (i >= j)
        break;
      struct record t = a[i];
      a[i] = a[j];
      a[j] = t;
    }
#pragma ncx tasks /* { dg-profile { here | .parallel > 32 * $threads } } */
  {
    by_member (a, i);
    by_member (a + i, n - i);
  }
}

static long
median (long x, long y, long z)
{
  if (x < y)
    return y < z ? y : x < z ? z
                             : x;
  return x < z ? x : y < z ? z
                           : y;
}

/* Hoare's partition, which leaves the halves' ends in I and J.  A swapped key
   is lowered by CHANGE.  */
#define PARTITION(pivot, change)  \
  int i = low, j = high;          \
  while (i <= j)                  \
    {                             \
      while (a[i].key < (pivot))  \
        i++;                      \
      while (a[j].key > (pivot))  \
        j--;                      \
      if (i <= j)                 \
        {                         \
          struct record t = a[i]; \
          a[i++] = a[j];          \
          t.key -= (change);      \
          a[j--] = t;             \
        }                         \
    }

static void
of_three (struct record *a, int low, int high)
{
  if (low >= high)
    return;
  long pivot = median (a[low].key, a[(low + high) / 2].key, a[high].key);
  PARTITION (pivot, 0)
#pragma ncx tasks /* { dg-profile { here | .parallel > 32 * $threads } } */
  {
    of_three (a, low, j);
    of_three (a, i, high);
  }
}

static void
pivot_from_outside (struct record *a, int low, int high)
{
  if (low >= high)
    return;
  long pivot = median (a[low].key, a[high].key, 700);
  PARTITION (pivot, 0)
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 0 } } */
  {
    pivot_from_outside (a, low, j);
    pivot_from_outside (a, i, high);
  }
}

static void
changes_keys (struct record *a, int low, int high)
{
  if (low >= high)
    return;
  long pivot = a[(low + high) / 2].key;
  PARTITION (pivot, t.spare)
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 0 } } */
  {
    changes_keys (a, low, j);
    changes_keys (a, i, high);
  }
}

static void
merges (struct record *a, struct record *t, size_t low, size_t high)
{
  if (high - low < 2)
    return;
  size_t middle = (low + high) / 2, i = low, j = middle, k = low;
#pragma ncx tasks /* { dg-profile { here | .parallel > 32 * $threads } } */
  {
    merges (a, t, low, middle);
    merges (a, t, middle, high);
  }
  while (i < middle && j < high)
    t[k++] = a[j].key < a[i].key ? a[j++] : a[i++];
  while (i < middle)
    t[k++] = a[i++];
  while (j < high)
    t[k++] = a[j++];
  memcpy (a + low, t + low, (high - low) * sizeof *a);
}

static struct record *
shuffled (void)
{
  show ((u64 *)records, 3 * N);
  for (int i = 0; i < N; i++)
    records[i] = (struct record){ i, (long)(stretch (i + 1, 3) % 2000), 0 };
  return records;
}

int
main (void)
{
  by_member (shuffled (), N);
  of_three (shuffled (), 0, N - 1);
  pivot_from_outside (shuffled (), 0, N - 1);
  changes_keys (shuffled (), 0, N - 1);
  merges (shuffled (), others, 0, N);
  shuffled ();
}
