/* The start of every generated program.  */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __NCX__
#include <ncx.h>
#endif

#define OPAQUE static __attribute__ ((noipa, unused))
#define IS_REAL(x) _Generic((x), float : 1, double : 1, default : 0)
#define FILL(T, p, count, seed)                                               \
  fill (p, count, sizeof (T), IS_REAL ((T)0), seed)
#define DIGEST(T, p, count) digest (p, count, sizeof (T), IS_REAL ((T)0))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static unsigned long hash;
static unsigned g;

/* Round in another direction, and flush subnormal results, operands or both,
   until the next program.  Only with -frounding-math does GCC allow for it. */

OPAQUE void
change_modes (unsigned seed)
{
#ifdef __ROUNDING_MATH__
  static const int directions[]
      = { FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO };
  fesetenv (FE_DFL_ENV);
  fesetround (directions[seed % 4]);
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr (__builtin_ia32_stmxcsr () | (seed & 4 ? 0x8000 : 0)
                          | (seed & 8 ? 0x40 : 0));
#endif
#endif
  (void)seed;
}

static inline void
put (unsigned *place, unsigned value)
{
  *place = value ^ 5;
}

static inline unsigned
scramble (unsigned x)
{
  x = (x ^ x >> 15) * 2654435761u;
  return x ^ x >> 13;
}

OPAQUE void
shuffle (int *order, int count, unsigned seed)
{
  for (int k = 0; k < count; k++)
    {
      int other = scramble (seed + k) % (k + 1);
      order[k] = k;
      order[k] = order[other];
      order[other] = k;
    }
}

OPAQUE long
number (long value)
{
  return value;
}

OPAQUE void *
hide (void *pointer)
{
  return pointer;
}

/* The same file in every call.  gcc's build keeps it in memory.  */

OPAQUE void *
map_file (size_t size)
{
#ifdef __NCX__
  return ncx_map ("matrix", size);
#else
  static void *kept;
  return kept = realloc (kept, size);
#endif
}

static inline void
unmap_file (void *base)
{
#ifdef __NCX__
  ncx_unmap (base);
#endif
  (void)base;
}

OPAQUE void
see (unsigned long value)
{
  hash = (hash ^ hash >> 29 ^ value) * 0x100000001b3;
}

OPAQUE void
see_real (double value)
{
  unsigned long bits = 1;
  if (value == value)
    memcpy (&bits, &value, sizeof bits);
  see (bits);
}

/* Few distinct values, so that there are ties.  A quarter of the seeds give
   NaNs, and another quarter little but zeros of both signs.  */

OPAQUE void
fill (void *array, long count, int size, int is_real, unsigned seed)
{
  unsigned long state = seed;
  for (char *p = array; count--; p += size)
    {
      state = state * 6364136223846793005 + 1442695040888963407;
      long whole = (long)(state >> 40) % 41 - 12;
      double real = seed % 4 == 0 && whole % 7 == 0 ? NAN
                    : seed % 4 == 1                 ? whole * 0.0
                                                    : whole / 3.0;
      float single = real;
      memcpy (p,
              !is_real    ? (void *)&whole
              : size == 4 ? (void *)&single
                          : &real,
              size);
    }
}

OPAQUE void
digest (const void *array, long count, int size, int is_real)
{
  for (const char *p = array; count--; p += size)
    {
      unsigned long whole = 0;
      if (is_real)
        see_real (size == 4 ? *(const float *)p : *(const double *)p);
      else
        see (*(unsigned long *)memcpy (&whole, p, size));
    }
}
