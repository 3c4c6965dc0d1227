/* Storage that is reached in ways its name or type does not show.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "ranks=3 threads=1" } */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 3000
};
static double y[N];
static const char *names[N], *copies[N];
int counter;

__attribute__ ((weak)) double
source (void)
{
  return counter % 60;
}

static void
copy (void *to, const void *from, int n, size_t size)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    /* { dg-warning "not spread over ranks: .* addresses" .-1 { target mpi } } */
    memcpy ((char *)to + i * size, (const char *)from + i * size, size);
}

int
main (void)
{
#pragma ncx parallel independent
  for (counter = 0; counter < N; counter++) /* { dg-warning "'source' may use" } */
    y[counter] = source ();

  struct
  {
    int n, bin[4];
  } *longer = calloc (1, 400);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "is a sum" } */
    longer->bin[(int)y[i]]++;

  double scratch[3], *last = NULL;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "private scratch" } */
    /* { dg-warning "not spread over ranks: .* addresses" .-1 { target mpi } } */
    {
      for (int j = 0; j < 3; j++)
        scratch[j] = y[i] * j;
      y[i] = scratch[1] + scratch[2];
      last = scratch;
    }

  for (int i = 0; i < N; i++)
    names[i] = "He";
  copy (copies, names, N, sizeof *names);
  const int *bins = longer->bin;
  printf ("%d %g %s\n", bins[59], last[2], copies[N - 1]);
  return 0;
}
