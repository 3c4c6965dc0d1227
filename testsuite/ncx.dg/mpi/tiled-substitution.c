/* Tiles that every rank would have to repeat give way to the inner loops, which
   leave the field where it is.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" "ranks=3 threads=1" } */

#include "../affine/support/matrices.h"

enum
{
  N = 67
};

static void
substitute (int n, double a[n][n], double b[n])
{
#pragma ncx parallel
  for (int k = n - 1; k >= 0; k--)
    {
      b[k] /= a[k][k];
      for (int i = 0; i < k; i++) /* { dg-profile { here | .calls == 66 } } */
        b[i] -= b[k] * a[k][i];
    }
}

int
main (int argc, char **argv)
{
  int n = N + argc - 1;
  double *a = matrix (n, (long)n * n), b[n];
#pragma ncx field(a[:n][:n]) distribute(cyclic, *)

  (void)argv;
  for (int i = 0; i < n; i++)
    b[i] = i;
  substitute (n, (void *)a, b);
  show ("b", b, sizeof b);
  free (a);
}
