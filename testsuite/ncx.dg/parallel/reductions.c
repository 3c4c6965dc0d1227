/* Reductions that need no clause, with NaNs in awkward places.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
/* { dg-env NCX_STRICT=1 } */

#include "support/digest.h"
#include <math.h>
#include <stdbool.h>

enum
{
  N = 3001
};
#define MAX(x, y) ((x) > (y) ? (x) : (y))
static double x[N];
static int key[N];
struct tally
{
  long total;
  int bins[32];
};

static void
extrema (double start)
{
  double macro = start, plain = start, library = start;
  int where = -1;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "'macro' is a maximum" } */
    macro = MAX (macro, x[i]);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "'where' is kept with an extremum" } */
    {
      if (key[i] % 3 && x[i] > plain)
        {
          plain = x[i];
          where = i;
        }
      library = fmax (library, x[i]);
    }
  printf ("%g %g %d %g\n", macro, plain, where, library);

  double largest = start, widest = start;
  float narrow = (float)start;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "'largest' is a maximum" } */
    {
      if (fabs (x[i] - 2000) > largest)
        largest = fabs (x[i] - 2000);
      widest = fmax (widest, fabs (x[i]));
      narrow = fmaxf (fabsf ((float)x[i] / 3), narrow);
    }
  printf ("%g %g %g\n", largest, widest, narrow);
}

static void
count (struct tally *tally)
{
  bool any = false;
  int all = 7, never = 0;
  short least = 999;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "'tally->bins' is a sum" } */
    {
      tally->bins[key[i] % 32]++;
      tally->total -= key[i];
    }
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      short small = (short)key[i];
      any = any || key[i] == 1000;
      all = all && key[i] >= 0;
      never |= key[i] < 0;
      least = small < least ? small : least;
    }
  printf ("%d %d %d %d\n", any, all, never, least);
}

int
main (void)
{
  struct tally tally = { 5, { 1 } };
  for (int i = 0; i < N; i++)
    {
      key[i] = i * 7 % 1001;
      x[i] = N - i + key[i] % 50;
    }
  count (&tally);
  SHOW (tally);
  extrema (0);
  extrema (1e9);
  extrema (NAN);
  x[N / 2] = NAN;
  extrema (1e9);
  x[N - 1] = NAN;
  extrema (0);
  return 0;
}
