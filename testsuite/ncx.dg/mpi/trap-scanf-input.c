/* The extent and the edits come from standard input, read before and inside the region until end of file. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
/* { dg-stdin support/scanf-input.in } */
#include <stdio.h>
#include <stdlib.h>
static unsigned long long hash = 14695981039346656037ULL;
static void
mix (const void *p, size_t n)
{
  for (const unsigned char *c = p; n--; c++)
    hash = (hash ^ *c) * 1099511628211ULL;
}
int
main (void)
{
  int n, at, value;
  if (scanf ("%d", &n) != 1)
    return 1;
  int *a = calloc (n, sizeof *a);
#pragma ncx field(a[:n])
  if (scanf ("%d", &a[n - 1]) != 1)
    return 1;
#pragma ncx parallel
  while (scanf ("%d %d", &at, &value) == 2)
    {
      a[at] = value;
      for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 4 and .messages == 0 } { target mpi } } */
        a[i] = (a[i] * 3 + i + value) % 10007;
    }
  printf ("end of file: %d\n", feof (stdin) != 0);
  mix (a, n * sizeof *a);
  free (a);
  printf ("%016llx\n", hash);
  return 0;
}
