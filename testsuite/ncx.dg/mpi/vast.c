/* A field may be larger than the node's memory, which malloc would refuse.
   Only a few pages of it are ever touched.  */
/* { dg-runs "ranks=3 threads=1" } */
/* { dg-output "^2016" } */

#include <stdio.h>
#include <stdlib.h>
#include <sys/sysinfo.h>

int
main (void)
{
  struct sysinfo node;

  sysinfo (&node);
  long row = (node.totalram + node.totalswap) * node.mem_unit / 32, sum = 0;
  char *a = malloc (64 * row);
  if (!a)
    return 1;
#pragma ncx field(a[:64][:row])

#pragma ncx parallel
  for (long i = 0; i < 64; i++) /* { dg-profile { here | .spread == 1 } } */
    a[i * row + row - 1] = i;
  for (long i = 0; i < 64; i++)
    sum += a[i * row + row - 1];
  printf ("%ld\n", sum);
  free (a);
  return 0;
}
