/* Computes a field on all ranks, hands it to a library, and computes with
   what that gives back.  */

#include <stdio.h>

enum
{
  N = 20000
};

static double u[N], v[N];

/* Store U in some way, and then change it.  */
void use_library (double *u, int n);

int
main (void)
{
  int wrong = 0;

#pragma ncx field(u[:N])
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    u[i] = i % 100;
  use_library (u, N);
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    v[i] = 2 * u[i];
  for (int i = 0; i < N; i++)
    wrong += v[i] != 2 * u[i];
  printf ("%d wrong, %g\n", wrong, v[N - 1]);
  return 0;
}
