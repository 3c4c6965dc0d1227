/* Each way of reading is foreseen, and leaves the position and errno alone.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" } */
/* { dg-additional-options "-lm" } */

#include "support/work.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum
{
  N = 2000,
  ROUNDS = 200
};
static u64 total;

static void
finish (FILE *in)
{
  printf ("%ld %ld ", ftell (in), (long)lseek (fileno (in), 0, SEEK_CUR));
  show (&total, 1);
  rewind (in);
}

static void
formatted (FILE *in)
{
  int number;
  double weight;
  char word[16];
#pragma ncx speculate
  while (fscanf (in, "%d,%lf %15s", &number, &weight, word) == 3) /* { dg-profile { here | .guesses_kept > 1200 } } */
    {
      total = total * 31 + stretch (number + (u64)(weight * 8) + word[1], ROUNDS);
      if (number == N - 300)
        break;
    }
  finish (in);
}

static void
lines (FILE *in)
{
  char *line = NULL;
  size_t size = 0;
#pragma ncx speculate
  while (getline (&line, &size, in) > 0) /* { dg-profile { here | .guesses_kept > 1500 } } */
    {
      char *comma = strchr (line, ','), *rest;
      double weight = strtod (comma + 1, &rest);
      if (strcmp (rest, " w5\n") != 0)
        total = total * 31 + stretch (atoi (line) + (u64)weight, ROUNDS);
    }
  free (line);
  finish (in);

  char text[64];
#pragma ncx speculate
  while (fgets (text, sizeof text, in)) /* { dg-profile { here | .guesses_kept > 1500 } } */
    {
      long number;
      if (sscanf (text, "%*d,%ld.", &number) == 1)
        total = total * 31 + stretch (number, ROUNDS);
    }
  finish (in);
}

static void
blocks (FILE *in)
{
  u64 record[2];
#pragma ncx speculate
  while (fread (record, sizeof record, 1, in) == 1) /* { dg-profile { here | .guesses_kept > 1000 } } */
    total = total * 31 + stretch (record[0] ^ record[1], ROUNDS);
  finish (in);

  int descriptor = fileno (in), count = 0;
  lseek (descriptor, 0, SEEK_SET);
#pragma ncx speculate
  while (read (descriptor, record, sizeof record) > 0) /* { dg-profile { here | .guesses_kept > 600 } } */
    {
      total = total * 31 + stretch (record[0] + record[1], ROUNDS);
      if (++count == 1000)
        break;
    }
  printf ("%ld\n", (long)lseek (descriptor, 0, SEEK_CUR));
  show (&total, 1);
}

/* Trips past the exit would set errno, and only one before it does.  */

static void
errors (double limit)
{
  int seen = 0;
  errno = 0;
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 600 } } */
    {
      double x = i == 500 ? -1 : limit - i, sum = 0;
      for (int k = 0; k < 50; k++)
        sum += log (x + k);
      if (errno)
        seen = seen * 1000 + i, errno = 0;
      if (sum < 150)
        break;
    }
  printf ("%d %d\n", seen, errno);
}

int
main (void)
{
  FILE *in = tmpfile ();
  for (int i = 0; i < N; i++)
    fprintf (in, "%d,%d.25 w%d\n", i, i * 7, i % 97);
  rewind (in);
  formatted (in);
  lines (in);
  blocks (in);
  errors (1000);
}
