/* What the two programs that time communication share.  Each prints lines of
   a pattern's name, the bytes that each rank holds, and microseconds.  */

#ifndef CURVES_H
#define CURVES_H

#include <stdio.h>
#include <time.h>

enum
{
  FEWEST = 128, /* Longs per rank.  */
  MOST = 1 << 19,
  GROWTH = 8,
  TRIES = 5
};

/* Do a pattern COUNT times on two rows of N longs, one on each rank.  */
typedef void pattern (int n, long *rows, int count);

static double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static double
best_microseconds (pattern *run, int n, long *rows)
{
  int count = 10 + 4000000 / (n + 2000);
  double best = 0;
  for (int try = 0; try < TRIES; try++)
    {
      double start = now ();
      run (n, rows, count);
      double each = (now () - start) / count;
      best = try == 0 || each < best ? each : best;
    }
  return best;
}

static void
print_point (const char *name, int n, double microseconds)
{
  printf ("%-10s %8zu %9.2f\n", name, n * sizeof (long), microseconds);
}

#endif
