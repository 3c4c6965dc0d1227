/* Choosing a vector unit, and computing the tables that all units share.  */

#include "libm/units.h"

#ifdef __x86_64__

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <xmmintrin.h>

struct ncx_libm_tables ncx_libm_tables;

enum
{
  TERMS = 40 /* Enough for 113 bits of either series.  */
};

/* e^X, for X from 0 to ln 2.  */

static __float128
precise_exp (__float128 x)
{
  __float128 sum = 1;
  for (int n = TERMS; n > 0; n--)
    sum = 1 + sum * x / n;
  return sum;
}

/* ln X, for X from 1/2 to 2, as twice the inverse hyperbolic tangent.  */

static __float128
precise_log (__float128 x)
{
  __float128 ratio = (x - 1) / (x + 1), sum = 0;
  for (int n = TERMS; n >= 0; n--)
    sum = sum * ratio * ratio + (__float128)2 / (2 * n + 1);
  return sum * ratio;
}

static void
split (__float128 value, double *high, double *low)
{
  *high = (double)value;
  *low = (double)(value - *high);
}

static void
split_coarsely (__float128 value, double *high, double *low)
{
  *high = (double)(int64_t)(value * 0x1p42) * 0x1p-42;
  *low = (double)(value - *high);
}

static void
fill_tables (struct ncx_libm_tables *tables)
{
  __float128 ln2 = precise_log (2), step = ln2 / NCX_LIBM_TABLE_SIZE;
  split_coarsely (ln2, &tables->ln2_high, &tables->ln2_low);
  split (step, &tables->step_high, &tables->step_low);
  for (int j = 0; j < NCX_LIBM_TABLE_SIZE; j++)
    {
      split (precise_exp (j * step), &tables->power_high[j],
             &tables->power_low[j]);
      uint64_t bits = NCX_LIBM_LOG_START
                      + ((uint64_t)(2 * j + 1) << (51 - NCX_LIBM_TABLE_BITS));
      double middle;
      memcpy (&middle, &bits, sizeof middle);
      tables->inverse[j] = 1 / middle;
      split_coarsely (precise_log (1 / (__float128)tables->inverse[j]),
                      &tables->log_high[j], &tables->log_low[j]);
    }
}

/* The error bounds in functions.h are those of glibc since 2.28.  They say
   nothing of a library that is linked or loaded in front of it.  */

static bool
is_libm_known (void)
{
  void *const functions[] = { exp, log, pow, expf, logf, powf };
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    {
      Dl_info found;
      if (!dladdr (functions[i], &found)
          || strcmp (basename (found.dli_fname), "libm.so.6") != 0)
        return false;
    }
  return strverscmp (gnu_get_libc_version (), "2.28") >= 0;
}

static ncx_libm_unit *widest_unit;

static void
choose_unit (void)
{
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("fma")
      || !is_libm_known ())
    return;
  unsigned users_flags = _mm_getcsr ();
  fill_tables (&ncx_libm_tables);
  __asm__ volatile("" ::: "memory");
  _mm_setcsr (users_flags);
  widest_unit
      = __builtin_cpu_supports ("avx512dq") ? ncx_libm_avx512 : ncx_libm_avx2;
}

/* Flushing subnormals does no harm: a unit leaves them all to libm.  */

ncx_libm_unit *
ncx_libm_unit_find (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if ((_mm_getcsr () & (_MM_ROUND_MASK | _MM_MASK_MASK))
      != (_MM_ROUND_NEAREST | _MM_MASK_MASK))
    return NULL;
  pthread_once (&once, choose_unit);
  return widest_unit;
}

bool
ncx_libm_is_inexact (void)
{
  return _mm_getcsr () & _MM_EXCEPT_INEXACT;
}

#else

ncx_libm_unit *
ncx_libm_unit_find (void)
{
  return NULL;
}

bool
ncx_libm_is_inexact (void)
{
  return false;
}

#endif
