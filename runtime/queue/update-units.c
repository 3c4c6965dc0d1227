/* The units of update-unit.h, and choosing one for this processor.  A tile
   takes half of the vector registers.  */

#include "queue/update-units.h"

#include <math.h>
#include <string.h>

#define TARGET
#define BYTES 16
#define VECTORS 2

#define NAME(x) plain_float_##x
#define REAL float
#define BITS int32_t
#include "queue/update-unit.h"

#define NAME(x) plain_double_##x
#define REAL double
#define BITS int64_t
#include "queue/update-unit.h"

#ifdef __x86_64__

#undef TARGET
#undef BYTES
#define TARGET __attribute__ ((target ("avx2")))
#define BYTES 32

#define NAME(x) avx2_float_##x
#define REAL float
#define BITS int32_t
#include "queue/update-unit.h"

#define NAME(x) avx2_double_##x
#define REAL double
#define BITS int64_t
#include "queue/update-unit.h"

#undef TARGET
#undef BYTES
#undef VECTORS
#define TARGET __attribute__ ((target ("avx512f,avx512dq")))
#define BYTES 64
#define VECTORS 4

#define NAME(x) avx512_float_##x
#define REAL float
#define BITS int32_t
#include "queue/update-unit.h"

#define NAME(x) avx512_double_##x
#define REAL double
#define BITS int64_t
#include "queue/update-unit.h"

#endif

const struct ncx_update_unit *
ncx_update_unit_for (int size)
{
  bool is_float = size == sizeof (float);
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx512dq"))
    return is_float ? &avx512_float_unit : &avx512_double_unit;
  if (__builtin_cpu_supports ("avx2"))
    return is_float ? &avx2_float_unit : &avx2_double_unit;
#endif
  return is_float ? &plain_float_unit : &plain_double_unit;
}
