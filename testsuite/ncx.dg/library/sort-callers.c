/* ncx_sort with a comparator that has no hooks, from within a region, and from
   the program's own threads.  */
/* { dg-runs "threads=2" "ranks=3 threads=2" } */
/* { dg-same-as gcc } */
/* { dg-profile { .lines[] | select(.file == "(ncx_sort by sample)") | .spread == 4 } 0 { target mpi } } */

#include <pthread.h>

#include "support/records.h"

enum
{
  N = 2003
};

static struct record plain[2][N];

static void
sort_names (void)
{
  char (*names)[4] = malloc (N * sizeof *names);
#pragma ncx field(names[:N])

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 4; k++)
      names[i][k] = k < 3 ? 'a' + (i * 11 >> k) % 26 : 0;
  stable_sort (names, N, sizeof *names,
               (int (*) (const void *, const void *))strcmp);
  printf ("%s %s %s\n", names[0], names[N / 2], names[N - 1]);
}

static void
sort_between_nests (struct record *r)
{
#pragma ncx parallel
  for (int round = 0; round < 3; round++)
    {
      for (int i = 0; i < N; i++)
        r[i].key = (r[i].payload * 7 + i * round) % 101;
      stable_sort (r, N, sizeof *r, by_key);
    }
}

static void *
sort_alone (void *records)
{
  stable_sort (records, N, sizeof (struct record), by_key);
  return NULL;
}

int
main (void)
{
  pthread_t thread;

  sort_names ();
  fill (plain[0], N, 50);
  sort_between_nests (plain[0]);
  printf ("%016lx\n", digest (plain[0], N));

  fill (plain[0], N, 9);
  fill (plain[1], N, 500);
  pthread_create (&thread, NULL, sort_alone, plain[1]);
  sort_alone (plain[0]);
  pthread_join (thread, NULL);
  printf ("%016lx %016lx\n", digest (plain[0], N), digest (plain[1], N));
  return 0;
}
