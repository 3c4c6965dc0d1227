/* Fields reached through row pointers, reduced into, reallocated, declared
   anew and handed to the C library.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks } */

#include <stdlib.h>
#include "support/hash.h"

static int
compare (const void *a, const void *b)
{
  return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

int
main (void)
{
  int n = 120, *a = malloc (n * n * sizeof *a), *b = calloc (n * n, sizeof *b);
  int **from = malloc (n * sizeof *from), **to = malloc (n * sizeof *to);
  int *bins = calloc (1024, sizeof *bins);
#pragma ncx field(a[:n][:n], b[:n][:n])
#pragma ncx field(bins[:1024])

  for (int i = 0; i < n; i++)
    from[i] = a + i * n, to[i] = b + i * n;
#pragma ncx parallel
  for (int k = 0; k < n * n; k++) /* { dg-profile { here | .spread == 1 } } */
    a[k] = k * 7919 % 10007;
#pragma ncx parallel
  for (int i = 1; i < n - 1; i++) /* { dg-profile { here | .spread == 1 and .bytes < 2000 * $ranks } } */
    for (int j = 0; j < n; j++)
      to[i][j] = from[i - 1][j] + from[i + 1][j];
#pragma ncx parallel
  for (int k = 0; k < n * n; k++) /* { dg-profile { here | .spread == 1 } } */
    bins[b[k] & 1023]++;
  print_hash ("bins", bins, 1024 * sizeof *bins);

#pragma ncx field(b[:n][:n]) distribute(*, cyclic(7))
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 1 and .messages == 0 } } */
    for (int j = 0; j < n; j++)
      b[i * n + j] ^= i + j;
  b = realloc (b, 2 * n * n * sizeof *b);
  print_hash ("b", b, n * n * sizeof *b);

  qsort (a, n * n, sizeof *a, compare); /* { dg-profile { here | .gathers == 1 } } */
  print_hash ("a", a, n * n * sizeof *a);
  return 0;
}
