/* A comparator may read other fields, which are then gathered; one that it
   does not read stays spread.  Elements may hold addresses.  */
/* { dg-runs "threads=2" "ranks=2 threads=2" "-O0 ranks=3 threads=1" } */
/* { dg-runs "ranks=2 threads=1 NCX_SORT=split" } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=1000000" } */
/* { dg-same-as gcc } */
/* { dg-profile { sorts | .spread == 0 or .gathers == 4 } 0 { target mpi } } */

#include "support/records.h"

enum
{
  N = 3001
};

static int *detours, *divisors;
static char (*names)[8];
static struct record *records;

/* Unless both fields are current, this divides by zero.  */

static int
by_tables (const void *a, const void *b)
{
  const struct record *x = a, *y = b;

  return 1000 / divisors[detours[x->serial]]
         - 1000 / divisors[detours[y->serial]];
}

static int
by_name (const void *a, const void *b)
{
  return strcmp (*(char *const *)a, *(char *const *)b);
}

static int
by_copied_record (const void *a, const void *b)
{
  static volatile size_t size = sizeof (struct record);
  struct record x, y;

  memcpy (&x, &records[*(const int *)a], size);
  memcpy (&y, &records[*(const int *)b], size);
  return by_key (&x, &y);
}

static void
fill_tables (double *unread)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    {
      detours[i] = i * 37 % N;
      divisors[i] = 1 + i % 89;
      unread[i] = i;
      for (int k = 0; k < 8; k++)
        names[i][k] = k < 2 ? 'a' + (i * 7 >> k) % 26 : 0;
    }
}

int
main (void)
{
  static char *pointers[N];
  static int indices[N];
  double *unread = malloc (N * sizeof *unread);
  unsigned long hash = 0;

  records = malloc (N * sizeof *records);
  detours = malloc (N * sizeof *detours);
  divisors = malloc (N * sizeof *divisors);
  names = malloc (N * sizeof *names);
#pragma ncx field(records[:N], detours[:N], divisors[:N], names[:N], unread[:N])

  fill_tables (unread);
  fill (records, N, 40);
  for (int i = 0; i < N; i++)
    pointers[i] = names[i], indices[i] = i;

  stable_sort (records, N, sizeof *records, by_tables);
  stable_sort (pointers, N, sizeof *pointers, by_name);
  stable_sort (indices, N, sizeof *indices, by_copied_record);
  for (int i = 0; i < N; i++)
    hash = hash * 31 + (pointers[i] - names[0]) * 7 + indices[i];
  printf ("%016lx %016lx\n", digest (records, N), hash);
  return 0;
}
