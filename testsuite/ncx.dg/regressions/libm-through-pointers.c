/* pow has gcc's bits when its exponent is read through pointers, and when it
   is passed to a function that gcc compiles without looking at its callers.  */
/* { dg-do run } */
/* { dg-runs "-O2 -fchecking threads=2" } */
/* { dg-additional-options "-lm" } */

#include <math.h>
#include <stddef.h>

enum
{
  N = 20000
};
struct gas
{
  double gamma;
};
struct model
{
  const struct gas *gas;
};
static double x[N], y[N];
static volatile double two = 2;

static inline __attribute__ ((always_inline)) void
state (int n, const struct model *model, double *out)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    out[i] = pow (x[i], model->gas->gamma);
}

__attribute__ ((noipa)) static int
is_null_after (int n, const struct model *model)
{
  state (n, model, y);
  return model == NULL;
}

__attribute__ ((noipa)) static double
power (double base, double exponent)
{
  return pow (base, exponent);
}

static struct gas air = { 2 };

static void
in_air (const struct gas *gas)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    y[i] = pow (x[i], gas->gamma);
}

int
main (void)
{
  int wrong = !is_null_after (0, NULL), rounded_apart = 0;
  for (int i = 0; i < N; i++)
    x[i] = 1 + i / (N + 0.37);
  struct gas gas = { 2 };
  struct model model = { &gas };
  state (N, &model, y);
  for (int i = 0; i < N; i++)
    wrong += y[i] != x[i] * x[i];
  in_air (&air);
  for (int i = 0; i < N; i++)
    wrong += y[i] != x[i] * x[i];

#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    y[i] = power (x[i], 2);
  for (int i = 0; i < N; i++)
    {
      wrong += y[i] != pow (x[i], two);
      rounded_apart += y[i] != x[i] * x[i];
    }
  return wrong || !rounded_apart;
}
