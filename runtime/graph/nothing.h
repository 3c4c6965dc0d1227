/* What a term is added to when it is to be added to its place later.  */

#ifndef NCX_GRAPH_NOTHING_H
#define NCX_GRAPH_NOTHING_H

#include <stdbool.h>
#include <stdint.h>

enum
{
  NCX_NOTHING_COUNT = 256
};

/* That many scalars of SIZE bytes.  For reals they are -0, except when the
   thread ROUNDS_DOWN.  Nothing serves under ncx_float_flushes_only_results. */
static inline const void *
ncx_nothing (bool is_real, int size, bool rounds_down)
{
  static const uint64_t zeros[NCX_NOTHING_COUNT];
  static const float floats[] = { [0 ... NCX_NOTHING_COUNT - 1] = -0.0F };
  static const double doubles[] = { [0 ... NCX_NOTHING_COUNT - 1] = -0.0 };
  if (!is_real || rounds_down)
    return zeros;
  return size == sizeof (double) ? (const void *)doubles : floats;
}

#endif
