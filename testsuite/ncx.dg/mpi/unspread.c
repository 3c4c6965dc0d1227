/* Nests that every rank must run in full say why, and pointers that lie
   between the members that a nest writes stay each rank's own.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3 threads=1 NCX_MIN_WORK=" } */

#include <stdlib.h>
#include "support/hash.h"

struct item
{
  long value;
  long *source;
};

int
main (void)
{
  int n = 200000, *order = malloc (n * sizeof *order);
  long *a = malloc (n * sizeof *a), *b = calloc (n, sizeof *b), sum = 0;
  struct item *items = calloc (n, sizeof *items);
  __typeof__ (*a) local = 0;

#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 1 } } */
    a[i] = 3 * i, order[i] = i * 7L % n;
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .unspread_addresses == 1 } } */
    items[i].source = i % 2 ? &local : &a[i];
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .unspread_addresses == 1 } } */ /* { dg-warning "not spread over ranks" { target mpi } } */
    items[i].source = i % 2 ? a : items[i].source;
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 1 } } */
    items[i].source = &a[n - 1 - i];
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 1 } } */
    items[i].value = a[i] + i;
#pragma ncx parallel independent
  for (int i = 0; i < n; i++) /* { dg-profile { here | .unspread_unbounded == 1 } } */
    b[order[i]] = a[i];
#pragma ncx parallel
  for (int i = 0; i < 100; i++) /* { dg-profile { here | .unspread_small == 1 } } */
    b[i]++;
  for (int i = 0; i < n; i++)
    sum += items[i].value * *items[i].source % 1009;
  printf ("%ld\n", sum);
  print_hash ("b", b, n * sizeof *b);
  return 0;
}
