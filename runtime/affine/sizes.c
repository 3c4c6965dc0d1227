/* Choosing tile sizes from this machine's caches, by the role that the
   compiler has given each dimension.  For a matrix product, the packed rows of
   a micro-kernel fill half of the first-level cache, and a tile's packed
   columns half of the second.  */

#include "affine/sizes.h"

#include <pthread.h>
#include <unistd.h>

#include "core/environment.h"

enum
{
  ELEMENT = 8, /* Bytes, where the stage does not say.  */
  OUTER_TRIPS = 16,
  MICRO_KERNEL_ROWS = 384,
  TINY = 5
};

static int64_t level_1 = 32 << 10, level_2 = 256 << 10;

/* Asking is slow under a hypervisor, and few programs need to.  */

static void
measure_caches (void)
{
  long first = sysconf (_SC_LEVEL1_DCACHE_SIZE);
  long second = sysconf (_SC_LEVEL2_CACHE_SIZE);
  level_1 = first > 0 ? first : level_1;
  level_2 = second > 0 ? second : level_2;
}

int
ncx_band_find (const struct ncx_tile_stage *stage, enum ncx_tile_role role)
{
  for (int d = 0; d < stage->rank; d++)
    if (stage->dimensions[d].role == (int32_t)role)
      return d;
  return NCX_NONE;
}

/* The most operands that any micro-kernel has by lane, or by row; at least 1.
 */

static int
operands (const struct ncx_tile_stage *stage, bool by_lane)
{
  int most = 1;
  for (int k = 0; k < stage->micro_kernel_count; k++)
    {
      int count = 0;
      for (int i = 0; i < stage->micro_kernels[k].operand_count; i++)
        count += stage->micro_kernels[k].operands[i].is_by_lane == by_lane;
      most = count > most ? count : most;
    }
  return most;
}

/* A micro-kernel's rows take half of the first cache, and the packed lanes of
   a tile half of the second.  */

static int64_t
micro_kernel_steps (const struct ncx_tile_stage *stage)
{
  int rows = stage->dimensions[ncx_band_find (stage, NCX_TILE_ROWS)].grain;
  return level_1 / 2 / rows / stage->element_size / operands (stage, false);
}

static int64_t
wanted (const struct ncx_tile_stage *stage, int d)
{
  switch (stage->dimensions[d].role)
    {
    case NCX_TILE_OUTER:
      return OUTER_TRIPS;
    case NCX_TILE_VECTOR:
      return level_1 / ELEMENT / (stage->rank > 2 ? OUTER_TRIPS : 4);
    case NCX_TILE_ALONG:
      return level_1 / ELEMENT / (stage->rank > 2 ? OUTER_TRIPS : 2);
    case NCX_TILE_ROWS:
      return MICRO_KERNEL_ROWS;
    case NCX_TILE_LANES:
      return level_2 / 2 / micro_kernel_steps (stage) / stage->element_size
             / operands (stage, true);
    case NCX_TILE_STEPS:
      return micro_kernel_steps (stage);
    default:
      return 1;
    }
}

/* Under NCX_MIN_WORK=0, small nests should have many tiles too.  */

int64_t
ncx_tile_size (const struct ncx_tile_stage *stage, int d)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, measure_caches);
  int64_t grain = stage->dimensions[d].grain, size = wanted (stage, d);
  int64_t tiny = grain > 1 ? 2 * grain : TINY;
  if (!ncx_settings.min_work && size > tiny)
    size = tiny;
  if (stage->dimensions[d].role == NCX_TILE_LANES
      && size > NCX_MAX_GRAINS * grain)
    size = NCX_MAX_GRAINS * grain;
  return size > grain ? size - size % grain : grain;
}
