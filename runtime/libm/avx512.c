/* functions.h for AVX-512.  */

#include "libm/units.h"

#ifdef __x86_64__

#include <immintrin.h>

#define UNIT ncx_libm_avx512
#define TARGET __attribute__ ((target ("avx512f,avx512dq,fma")))
#define WIDTH 8
#define FUSED _mm512_fmadd_pd
#define ROOT _mm512_sqrt_pd
#define SIGNS(mask) _mm512_movepi64_mask ((__m512i)(mask))
#define LOOK_UP(table, index)                                                 \
  _mm512_permutex2var_pd (_mm512_load_pd (table), (__m512i)(index),           \
                          _mm512_load_pd ((table) + WIDTH))

#include "libm/functions.h"

#endif
