/* A piece takes branches that the whole loop would not.  They must not fault,
   spin or set errno.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" } */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum
{
  N = 3000
};
static double x[N];

int
main (void)
{
  char *text = strdup ("1234x");
  int ok = 1;
#pragma ncx parallel
  for (long i = 0; i < 100000000; i++) /* { dg-warning "'ok'" } */
    ok = ok && text[i] != 'x';

  double least = 1e9, most = -1e9, root = 0;
  long steps = 0;
  for (int i = 0; i < N; i++)
    x[i] = i ? 2 * i + 1 : 2;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a lead-in has 'least'" } */
    if (x[i] < least)
      {
        least = x[i];
        long count = 0;
        for (double rest = x[i]; rest != 0; rest -= 2)
          count++;
        steps = count;
      }

  errno = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a lead-in has 'most'" } */
    if (2 - x[i] > most)
      {
        most = 2 - x[i];
        root = sqrt (2 - x[i]);
      }
  printf ("%d %ld %g %d\n", ok, steps, root, errno);
  return 0;
}
