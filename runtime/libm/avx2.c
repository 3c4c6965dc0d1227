/* functions.h for AVX2 with fused multiply-add.  */

#include "libm/units.h"

#ifdef __x86_64__

#include <immintrin.h>

#define UNIT ncx_libm_avx2
#define TARGET __attribute__ ((target ("avx2,fma")))
#define WIDTH 4
#define FUSED _mm256_fmadd_pd
#define ROOT _mm256_sqrt_pd
#define SIGNS(mask) _mm256_movemask_pd ((__m256d)(mask))
/* Many processors gather more slowly than they load.  */
#define LOOK_UP(table, index)                                                 \
  _mm256_setr_pd ((table)[(index)[0]], (table)[(index)[1]],                   \
                  (table)[(index)[2]], (table)[(index)[3]])

#include "libm/functions.h"

#endif
