/* Workers see the thread-local variables of the thread that entered, and a
   region reached from a body stays correct.  */
/* { dg-same-as gcc } */
/* { dg-runs threads "ranks=2 threads=2" } */
/* { dg-additional-sources "support/inner-region.c" } */

#include "support/digest.h"

enum
{
  N = 211
};
static _Thread_local int scale, table[N], total;
static int rows[N][N];

void fill (int *row, int n, int value);

int
main (void)
{
  scale = 3;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    {
      table[i] = i * scale;
      total += table[i];
    }
#pragma ncx parallel independent
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } { target threads } } */ /* { dg-warning "not spread over ranks" { target mpi } } */
    fill (rows[i], N, table[i]);
  SHOW (total);
  SHOW (rows);
  return 0;
}
