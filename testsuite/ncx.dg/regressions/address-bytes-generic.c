/* Bytes behind a `void *' may be addresses; those of an image are not.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 2000
};
static int cells[N], *from[N], *to[N];

static __attribute__ ((noipa)) void
copy (void *target, const void *source, int n)
{
  unsigned char *d = target;
  const unsigned char *s = source;
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .unspread_addresses == 1 } } */ /* { dg-warning "not spread over ranks" { target mpi } } */
    d[i] = s[i];
}

int
main (void)
{
  unsigned char *image = malloc (N), *mirror = malloc (N);
  for (int i = 0; i < N; i++)
    image[i] = cells[i] = i, from[i] = &cells[i];
  copy (to, from, sizeof from);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
    mirror[i] = image[N - 1 - i];
  long total = 0;
  for (int i = 0; i < N; i++)
    total += *to[i] * mirror[i];
  printf ("%ld\n", total);
  return 0;
}
