/* The arithmetic of rank-1 updates (update.h), for float and double and for
   each width of vectors.  An element gets X - F * S, or X + F * S if ADDS,
   from each update in turn, with both operations rounded as in C.  */

#ifndef NCX_QUEUE_UPDATE_UNITS_H
#define NCX_QUEUE_UPDATE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

enum
{
  NCX_BLOCK_ROWS = 32,
  NCX_MOST_UPDATES = 64, /* In a series.  Sets of them are bits.  */
  NCX_TILE_ROWS = 4
};

/* COUNT updates, as one block of rows sees them.  A row that an update has not
   REACHED has the factor zero.  */
struct ncx_series
{
  int count;
  bool adds;
  char *first_row;
  int64_t row_stride;
  const char *factors[NCX_MOST_UPDATES];
  uint32_t reached[NCX_MOST_UPDATES];
  const uintptr_t *sources; /* Where each has, or would have, column 0.  */
};

struct ncx_update_unit
{
  int size;  /* Of an element.  */
  int width; /* The columns of a strip.  */

  /* Pack COUNT elements that are STEP bytes apart.  Are all finite?  */
  bool (*copy) (char *to, const char *from, int64_t step, int64_t count);

  /* One update of COUNT elements of a row.  */
  void (*row) (char *target, const char *source, const char *factor,
               int64_t count, bool adds);

  /* The set of UPDATES, for one COLUMN of the block.  */
  void (*column) (const struct ncx_series *series, uint64_t updates,
                  int64_t column);

  /* Register tiles, for the strip that begins at COLUMN.  PACKED has its
     sources, update after update, and then an element of all ones for each
     column that is to change.  The others have the source zero.  The first
     gives NCX_TILE_ROWS ROWS all updates, and the second one ROW a set.  */
  void (*tile) (const struct ncx_series *series, const uint8_t *rows,
                int64_t column, const char *packed);
  void (*thin_tile) (const struct ncx_series *series, uint8_t row,
                     uint64_t updates, int64_t column, const char *packed);
};

/* The fastest unit of this processor for elements of SIZE bytes.  */
const struct ncx_update_unit *ncx_update_unit_for (int size);

#endif
