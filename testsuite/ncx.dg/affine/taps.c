/* A convolution runs in tiles although each of its loops over taps is short.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK=8192" } */

#include "support/matrices.h"

enum
{
  N = 83
};

__attribute__ ((noipa)) static void
convolve (int n, int width, double *out, const double *in, const double *taps)
{
#pragma ncx parallel
  for (int i = 0; i < n - width; i++) /* { dg-profile { here | .stages == 3 and .calls == 2 } } */
    for (int j = 0; j < n - width; j++)
      {
        double sum = 0;
        for (int p = 0; p < width; p++)
          for (int q = 0; q < width; q++)
            sum += taps[p * width + q] * in[(i + p) * n + j + q];
        out[i * n + j] = sum;
      }
}

int
main (void)
{
  double *a = matrix (N, N * N), *b = matrix (N, N * N), *taps = matrix (N, N);
  convolve (N, 7, b, a, taps);
  convolve (N, 2, a, b, taps);
  show ("a", a, N * N * sizeof *a);
  return 0;
}
