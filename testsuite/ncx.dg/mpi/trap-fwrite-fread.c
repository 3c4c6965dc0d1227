/* A whole field goes to fwrite and comes back through fread, where the kernel and not the program touches it. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
/* { dg-profile { [.lines[].gathers] | add == 0 } } */
#include <stdio.h>
#include <stdlib.h>
static unsigned long long hash = 14695981039346656037ULL;
static void
mix (const void *p, size_t n)
{
  for (const unsigned char *c = p; n--; c++)
    hash = (hash ^ *c) * 1099511628211ULL;
}
enum
{
  N = 200001
};
int
main (void)
{
  double *a = malloc (N * sizeof *a), *b = malloc (N * sizeof *b);
#pragma ncx field(a[:N], b[:N])
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
    {
      a[i] = i * 0.25;
      b[i] = -1;
    }
  FILE *f = fopen ("field-roundtrip.bin", "wb");
  if (!f)
    return 1;
  printf ("%zu\n", fwrite (a, sizeof *a, N, f));
  fclose (f);
  if (!(f = fopen ("field-roundtrip.bin", "rb")))
    return 1;
  printf ("%zu\n", fread (b + 1, sizeof *b, N - 1, f));
  fclose (f);
  printf ("%d\n", remove ("field-roundtrip.bin"));
#pragma ncx parallel
  for (int i = 0; i < N - 1; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
    a[i] += b[i] * b[i + 1];
  mix (a, N * sizeof *a);
  free (a);
  free (b);
  printf ("%016llx\n", hash);
  return 0;
}
