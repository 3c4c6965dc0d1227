/* A floating sum must keep its order, so each addition waits for the last.
   But while the sum stays between two powers of two, it is a multiple of one
   unit in the last place, and an addition just rounds its term to that unit.
   With three decimal digits:

       314 + 2.71 + 0.44 + 1.62    is    314 + (3 + 0 + 2)

   The rounded terms add up exactly, so in any order.  Only a term half way
   between two multiples depends on the sum, since ties go to even.  A batch
   with one of those, or that may leave the range, is added term by term.

   Tests: testsuite/unit/real-sums.c.  */

#include "ordered/real-sums.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

#include "core/range.h"
#include "core/vector-units.h"

enum
{
  BATCH = 256
};

/* A float's terms are doubles.  Adding two floats in double and rounding the
   result gives what adding them in float does.  */

static double
add_one_by_one (double sum, bool is_float, const double *terms, int64_t count)
{
  if (is_float)
    for (int64_t k = 0; k < count; k++)
      sum = (float)(sum + terms[k]);
  else
    for (int64_t k = 0; k < count; k++)
      sum += terms[k];
  return sum;
}

/* Add batches of COUNT TERMS to *SUM for as long as it surely stays between
   POWER and twice that, where its last place is UNIT, and no term is near a
   tie.  Near, since a float's sum is rounded twice.  Return how many terms
   were added.  */

NCX_FOR_EACH_VECTOR_UNIT static int64_t
add_rounded (double *sum, double power, double unit, const double *terms,
             int64_t count)
{
  double shift = 0x1.8p52 * unit, near_tie = (0.5 - 0x1p-28) * unit;
  for (int64_t first = 0; first < count; first += BATCH)
    {
      int64_t end = first + BATCH < count ? first + BATCH : count;
      double total = 0, magnitude = 0, worst = 0;
#pragma omp simd reduction(+ : total, magnitude) reduction(max : worst)
      for (int64_t k = first; k < end; k++)
        {
          double rounded = terms[k] + shift - shift;
          double error = fabs (terms[k] - rounded);
          total += rounded;
          magnitude += fabs (rounded);
          worst = error > worst ? error : worst;
        }
      double rise = (magnitude + (*sum > 0 ? total : -total)) / 2;
      if (!(magnitude < power / 2 && worst < near_tie
            && rise < 2 * power - fabs (*sum)
            && magnitude - rise < fabs (*sum) - power))
        return first;
      *sum += total;
    }
  return count;
}

/* Add some first of COUNT TERMS to *SUM in vectors, and return how many.  They
   can raise no exception but inexact rounding.  That must be flagged already,
   since a batch that fails may raise any.  */

static int64_t
add_batches (double *sum, bool is_float, const double *terms, int64_t count)
{
  double size = fabs (*sum), limit = is_float ? 0x1p100 : 0x1p900;
  int old_flags = fetestexcept (FE_ALL_EXCEPT);
  if (!(old_flags & FE_INEXACT) || !isless (size, limit) || size < 1 / limit)
    return 0;
  double power = scalbn (1, ilogb (size));
  int64_t added = add_rounded (sum, power,
                               power * (is_float ? FLT_EPSILON : DBL_EPSILON),
                               terms, count);
  int stray = fetestexcept (FE_ALL_EXCEPT & ~old_flags);
  if (stray)
    feclearexcept (stray);
  return added;
}

/* Terms that cancel make every batch fail, so each failure in a row adds to
   the terms that go one by one.  */

double
ncx_real_sum (double sum, bool is_float, const double *terms, int64_t count)
{
  if (count < BATCH || FLT_EVAL_METHOD != 0 || fegetround () != FE_TONEAREST
      || fegetexcept ())
    return add_one_by_one (sum, is_float, terms, count);
  for (int64_t done = 0, slow = 0; done < count;)
    {
      int64_t added = add_batches (&sum, is_float, terms + done, count - done);
      done += added;
      slow = ncx_least (count - done, added ? BATCH : slow + BATCH);
      sum = add_one_by_one (sum, is_float, terms + done, slow);
      done += slow;
    }
  return sum;
}
