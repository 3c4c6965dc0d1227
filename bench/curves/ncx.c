/* Ping-pong, reduction and broadcast on two ranks, as plain loops.  */

#include <stdlib.h>

#include "curves.h"

static long total;

static void
ping_pong (int n, long *rows, int count)
{
#pragma ncx parallel
  for (int t = 0; t < count; t++)
    {
      for (int j = 0; j < n; j++)
        rows[n + j] = rows[j] + 1;
      for (int j = 0; j < n; j++)
        rows[j] = rows[n + j] + 1;
    }
}

static void
reduction (int n, long *rows, int count)
{
  for (int t = 0; t < count; t++)
    {
      long sum = 0;
#pragma ncx parallel
      for (int j = 0; j < 2 * n; j++)
        sum += rows[j];
      total ^= sum;
    }
}

/* Row 0 changes, and then each rank adds it to its own second row.  */

static void
broadcast (int n, long *rows, int count)
{
#pragma ncx parallel
  for (int t = 0; t < count; t++)
    {
      for (int j = 0; j < n; j++)
        rows[j]++;
      for (int i = 2; i < 4; i++)
        for (int j = 0; j < n; j++)
          rows[i * n + j] += rows[j];
    }
}

static void
measure (const char *name, pattern *run)
{
  for (int n = FEWEST; n <= MOST; n *= GROWTH)
    {
      long *rows = calloc (4 * (size_t)n, sizeof *rows);
      if (!rows)
        abort ();
        /* clang-format off */
#pragma ncx field(rows[:4][:n]) distribute(cyclic, *)
      /* clang-format on */
      print_point (name, n, best_microseconds (run, n, rows));
      free (rows);
    }
}

int
main (void)
{
  measure ("ping-pong", ping_pong);
  measure ("reduction", reduction);
  measure ("broadcast", broadcast);
  return 0;
}
