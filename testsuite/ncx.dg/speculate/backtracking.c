/* Recursive functions that write run on guesses: directly if they only report
   through a pointer, and otherwise as clones, each on a mirror of the board.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=2" "ranks=2 threads=2" } */
/* { dg-prune-output "stays sequential|one after another" } */

#include "support/work.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 8
};
static int board[N], shortest = 1000, distances[N][N];

static int
is_safe (int row, int column)
{
  for (int r = 0; r < row; r++)
    if (board[r] == column || abs (board[r] - column) == row - r)
      return 0;
  return 1;
}

/* Rows below ROW hold what earlier searches left, which is never read.  */

static long
queens (int row)
{
  long ways = row == N;
  for (int column = 0; row < N && column < N; column++)
    if (is_safe (row, column))
      {
        board[row] = column;
        ways += queens (row + 1);
      }
  return ways;
}

static long
queens_from_within (int row)
{
  long ways = 0;
  if (row == N)
    return 1;
#pragma ncx speculate
  for (int column = 0; column < N; column++) /* { dg-profile { here | .guesses_kept >= 6 and .calls <= 3 } { target threads } } */
    if (is_safe (row, column))
      {
        board[row] = column;
        ways += queens_from_within (row + 1);
      }
  return ways;
}

struct tour
{
  char is_visited[N];
  short order[N];
};

/* The board is behind a pointer, or a copy in a caller's frame, and the bound
   seldom changes.  */

static void
extend (struct tour *tour, int count, int length)
{
  if (count == N && length < shortest)
    shortest = length;
  for (int city = 0; count < N && length < shortest && city < N; city++)
    if (!tour->is_visited[city])
      {
        struct tour copy = *tour, *next = count % 2 ? &copy : tour;
        next->is_visited[city] = 1;
        next->order[count] = (short)city;
        extend (next, count + 1,
                length + distances[next->order[count - 1]][city]);
        next->is_visited[city] = 0;
        next->order[count] = 0;
      }
}

static int
match (const char *pattern, const char *text, int *literals)
{
  if (*pattern == '*')
    return match (pattern + 1, text, literals)
           || (*text && match (pattern, text + 1, literals));
  if (*pattern && (tolower (*pattern) != *text || !match (pattern + 1, text + 1, literals)))
    return 0;
  *literals += isalpha (*pattern) != 0;
  return 1;
}

static __attribute__ ((noipa)) u64
count_matches (const char *pattern)
{
  u64 total = 0;
  char line[64];
  FILE *in = tmpfile ();
  for (int i = 0; i < 200; i++)
    fprintf (in, "%lx%lx\n", stretch (i, 2), stretch (i, 3) >> i % 50);
  rewind (in);
#pragma ncx speculate
  while (fgets (line, sizeof line, in)) /* { dg-profile { here | .guesses_kept > 190 and .logged_accesses <= 20 * .guesses_kept } { target threads } } */
    {
      int literals = 0;
      if (match (pattern, line, &literals))
        total = total * 31 + literals;
    }
  return total;
}

static u64
weigh (const int *weights, int count)
{
  return count ? weigh (weights + 1, count - 1) * 3 + *weights : 1;
}

/* WEIGHTS is too large to copy, and only the argument leads to it.  */

static u64
weigh_all (void)
{
  int weights[70000] = { 0 };
  u64 total = 0;
#pragma ncx speculate
  for (int i = 0; i < 100; i++) /* { dg-profile { here | .guesses_kept >= 99 } } */
    {
      weights[i % 30] = i;
      total = total * 31 + weigh (weights, 30);
    }
  return total;
}

/* A clone ends where its function would print.  */

static void
list_subsets (int count, int sum)
{
  if (count == N && sum == 777)
    printf ("%d %d\n", board[1], board[N - 1]);
  for (int taken = 0; count < N && taken < 2; taken++)
    list_subsets (count + 1, sum + (board[count] = taken) * (count * 37 % 11));
}

int
main (void)
{
  u64 total = count_matches ("*A*1*f") + queens_from_within (0) + weigh_all ();
#pragma ncx speculate
  for (int start = 0; start < N * N; start++) /* { dg-profile { here | .guesses_kept >= 63 and .logged_accesses < 5 * 63 } } */
    {
      board[0] = start / N;
      board[1] = start % N;
      total = total * 31 + (is_safe (1, start % N) ? queens (2) : 0);
    }
  show ((u64 *)board, N / 2);

  long first, second;
  board[0] = 1;
#pragma ncx tasks /* { dg-profile { here | .guesses_kept == 2 } { target threads } } */
  {
    first = queens (1);
    second = queens (0);
  }

  struct tour *tour = calloc (1, sizeof *tour);
  for (int i = 0; i < N * N; i++)
    distances[i / N][i % N] = (int)(stretch (i, 3) % 90);
#pragma ncx speculate
  for (int start = 0; start < N * N; start++) /* { dg-profile { here | .guesses_kept > 20 } } */
    {
      tour->order[0] = (short)(start % N);
      tour->is_visited[start % N] = 1;
      extend (tour, 1, N * N - start);
      tour->is_visited[start % N] = 0;
    }
  free (tour);

#pragma ncx speculate
  for (int start = 0; start < 100; start++) /* { dg-profile { here | .guesses_kept > 80 } } */
    list_subsets (0, start * 8);
  show ((u64[]){ total, first, second, shortest }, 4);
  show ((u64 *)board, N / 2);
}
