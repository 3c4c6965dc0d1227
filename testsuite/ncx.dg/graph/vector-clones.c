/* A model in another file, or behind a pointer, gets its calls in strips by
   way of its vector clone.  */
/* { dg-additional-sources "support/far-models.c" } */
/* { dg-additional-options "-fchecking=2 -Wl,--wrap=ncx_strip_call_clone" } */
/* { dg-runs "-O2 -g threads=3" "-O3 -march=native ranks=2 threads=1" } */

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum
{
  N = 20003
};

void far_rates (double time, const double *state, double *rates);
float far_decay (float x, short sign);
typedef void model (double, const double *, double *);

bool ncx_strips_pay (int64_t trips);
typedef bool call_clone (void *, void *, void *, int64_t, void *, int64_t);
call_clone __real_ncx_strip_call_clone, __wrap_ncx_strip_call_clone;

static atomic_bool has_cloned;
static double state[N][3], rates[N][3], expected[N][3];

bool
__wrap_ncx_strip_call_clone (void *strip, void *summary, void *rows,
                             int64_t count, void *list, int64_t rank)
{
  bool is_made
      = __real_ncx_strip_call_clone (strip, summary, rows, count, list, rank);
  if (is_made)
    has_cloned = true;
  return is_made;
}

static void
near_rates (double time, const double *in, double *out)
{
  for (int k = 0; k < 3; k++)
    out[k] = exp (in[k] - time);
}

static void
check (bool should_clone)
{
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 3; k++)
      assert (rates[i][k] == expected[i][k]
              || (isnan (rates[i][k]) && isnan (expected[i][k])));
  assert (atomic_exchange (&has_cloned, false)
          == (should_clone && ncx_strips_pay (N)));
}

static __attribute__ ((noipa)) void
step (model *derive)
{
  for (int i = 0; i < N; i++)
    derive (0.1, state[i], expected[i]);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "if it has a vector clone" } */
    derive (0.1, state[i], rates[i]);
  check (true);
}

/* The clone would read the state as it was before the call.  */

static void
in_place (void)
{
  for (int i = 0; i < N; i++)
    far_rates (0.2, expected[i], expected[i]);
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    far_rates (0.2, rates[i], rates[i]);
  check (false);
}

static __attribute__ ((noipa)) void
with_scratch_and_sum (model *derive)
{
  double slopes[3], sum = 0, own = 0;
  for (int i = 0; i < N; i++)
    {
      derive (i % 5, state[i], slopes);
      own += expected[i][1] = exp (slopes[1]) + slopes[2];
    }
#pragma ncx parallel private(slopes)
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      derive (i % 5, state[i], slopes);
      sum += rates[i][1] = exp (slopes[1]) + slopes[2];
    }
  assert (sum == own);
  check (true);
}

static void
failing (int last_sign)
{
  for (int i = 0; i < N; i++)
    if (i % 3)
      expected[i][0] = far_decay (1 + state[i][0], i == 100   ? -1 - last_sign
                                                   : i == 103 ? last_sign
                                                              : 1);
  errno = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "'far_decay' gets several" } */
    if (i % 3)
      rates[i][0] = far_decay (1 + state[i][0], i == 100   ? -1 - last_sign
                                                : i == 103 ? last_sign
                                                           : 1);
  assert (errno == (last_sign ? EDOM : ERANGE));
  check (true);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 3; k++)
      state[i][k] = (i * 37 + k * 11) % 101 * 0.01;
  step (far_rates);
  step (near_rates);
  in_place ();
  with_scratch_and_sum (near_rates);
  failing (0);
  failing (-1);
  return 0;
}
