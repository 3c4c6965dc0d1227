/* Running a series of rank-1 updates (update.h) together.  Every element gets
   its updates in the program's order, so no bit changes.

   Most columns, the bulk, get all updates and are touched by no head.  They
   run last, in tiles of a few rows and a strip of columns, which stay in
   registers from the first update to the last.  The other columns are special:
   a head may swap a pivot there, or only some of the updates have them.  Each
   is brought up to date when a head needs it, and at the end, with the block's
   rows as the lanes of vectors.

       columns:  s s s . . . . . s . . . . . .      s: special
                 + + + . . . . . s . . . . . .      .: the bulk
                   + + . . . . . s . . . . . .      +: the wedge
                     + . . . . . s . . . . . .

   In a triangle, some columns lie in only some rows of a block.  That wedge
   runs row by row, after each update's heads.  */

#include "queue/register-tiles.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

enum
{
  VECTOR_ALIGNMENT = 64
};

struct ncx_register_tiles
{
  const struct ncx_slice *slices;
  int count;
  const struct ncx_update *first;
  uintptr_t sources[NCX_MOST_UPDATES];
  /* The columns that each update's heads have yet to touch.  */
  struct ncx_set touched[NCX_MOST_UPDATES];

  struct ncx_segment hull; /* Of all columns.  */
  struct ncx_set specials, bulk;
  uint64_t *updates; /* Of each column in HULL that is special; else 0.  */

  int64_t strip_count;
  char *memory, *packed; /* Each strip as in update-units.h.  */
};

/* One block of rows, while it runs.  */
struct block
{
  const struct ncx_register_tiles *tiles;
  int64_t number;
  struct ncx_series series;
  struct ncx_segment shared; /* The columns that are not in the wedge.  */
  struct ncx_segment strips; /* Those within them.  */
  uint8_t *done; /* The updates that each column in HULL has had. */
};

bool
ncx_updates_are_alike (const struct ncx_update *first,
                       const struct ncx_update *later)
{
  return later->unit == first->unit && later->adds == first->adds
         && later->base == first->base
         && later->target.slope == first->target.slope;
}

static const struct ncx_update *
update_at (const struct ncx_register_tiles *tiles, int number)
{
  return tiles->slices[number].entry->update;
}

/* Add to TOUCHED the columns in which ENTRY's heads reach into the bytes
   TARGETS.  */

static void
find_touched (const struct ncx_backlog_entry *entry,
              struct ncx_rectangle targets, struct ncx_set *touched)
{
  for (int k = 0; k < entry->trail_count; k++)
    {
      struct ncx_rectangle rectangle
          = ncx_trail_over (&entry->trails[k], ncx_set_hull (&entry->trips));
      if (ncx_rectangles_meet (&rectangle, &targets))
        ncx_set_add (touched, ncx_update_columns (entry->update, &rectangle));
    }
}

/* Sort the columns into the bulk and the special ones.  */

static void
sort_columns (struct ncx_register_tiles *tiles)
{
  struct ncx_rectangle targets = { 0 };
  ncx_set_copy (&tiles->bulk, &tiles->slices[0].columns);
  for (int u = 0; u < tiles->count; u++)
    {
      const struct ncx_slice *slice = &tiles->slices[u];
      const struct ncx_trail *target = &slice->entry->update->target;
      struct ncx_rectangle own
          = ncx_trail_over (target, ncx_set_hull (&slice->trips));
      targets = u ? ncx_rectangles_join (&targets, &own) : own;
      ncx_set_unite (&tiles->specials, &slice->columns);
      ncx_set_intersect (&tiles->bulk, &slice->columns);
    }
  for (int u = 0; u < tiles->count; u++)
    {
      find_touched (tiles->slices[u].entry, targets, &tiles->touched[u]);
      ncx_set_subtract (&tiles->bulk, &tiles->touched[u]);
    }
  tiles->hull = ncx_set_hull (&tiles->specials);
  if (ncx_set_size (&tiles->bulk) < tiles->first->unit->width)
    tiles->bulk.count = 0;
  ncx_set_subtract (&tiles->specials, &tiles->bulk);
}

static void
list_updates_of_specials (struct ncx_register_tiles *tiles)
{
  tiles->updates = ncx_allocate (ncx_segment_length (tiles->hull) + 1,
                                 sizeof *tiles->updates);
  for (int u = 0; u < tiles->count; u++)
    NCX_FOR_EACH_RUN (own, &tiles->slices[u].columns, tiles->hull)
      NCX_FOR_EACH_RUN (run, &tiles->specials, own)
        for (int64_t c = run.low; c < run.high; c++)
          tiles->updates[c - tiles->hull.low] |= UINT64_C (1) << u;
}

/* The columns that STRIP changes.  */

static struct ncx_segment
columns_of (const struct ncx_register_tiles *tiles, int64_t strip)
{
  struct ncx_segment all = ncx_set_hull (&tiles->bulk);
  int64_t low = all.low + strip * tiles->first->unit->width;
  return (struct ncx_segment){ low, ncx_least (low + tiles->first->unit->width,
                                               all.high) };
}

/* The last strip reaches back over the one before, to stay inside.  */

static int64_t
start_of (const struct ncx_register_tiles *tiles, int64_t strip)
{
  return columns_of (tiles, strip).high - tiles->first->unit->width;
}

static size_t
packed_size (const struct ncx_register_tiles *tiles)
{
  const struct ncx_update_unit *unit = tiles->first->unit;
  return (size_t)(tiles->count + 1) * unit->width * unit->size;
}

static void
pack_strip (const struct ncx_register_tiles *tiles, int64_t strip)
{
  int size = tiles->first->unit->size;
  int64_t line = (int64_t)tiles->first->unit->width * size;
  char *packed = tiles->packed + strip * packed_size (tiles);
  memset (packed, 0, packed_size (tiles));
  NCX_FOR_EACH_RUN (run, &tiles->bulk, columns_of (tiles, strip))
    {
      char *to = packed + (run.low - start_of (tiles, strip)) * size;
      size_t bytes = ncx_segment_length (run) * size;
      for (int u = 0; u < tiles->count; u++)
        memcpy (to + u * line,
                ncx_update_source (update_at (tiles, u), run.low), bytes);
      memset (to + tiles->count * line, -1, bytes);
    }
}

static void
pack (struct ncx_register_tiles *tiles)
{
  tiles->strip_count
      = (int64_t)ncx_ceiling (ncx_segment_length (ncx_set_hull (&tiles->bulk)),
                              tiles->first->unit->width);
  tiles->memory = ncx_reallocate (
      NULL, 1, tiles->strip_count * packed_size (tiles) + VECTOR_ALIGNMENT);
  tiles->packed = tiles->memory + -(uintptr_t)tiles->memory % VECTOR_ALIGNMENT;
  for (int64_t strip = 0; strip < tiles->strip_count; strip++)
    pack_strip (tiles, strip);
}

struct ncx_register_tiles *
ncx_register_tiles_begin (const struct ncx_slice *slices, int count)
{
  struct ncx_register_tiles *tiles = ncx_allocate (1, sizeof *tiles);
  tiles->slices = slices;
  tiles->count = count;
  tiles->first = update_at (tiles, 0);
  for (int u = 0; u < count; u++)
    tiles->sources[u]
        = (uintptr_t)update_at (tiles, u)->source
          - update_at (tiles, u)->first_column * tiles->first->unit->size;
  sort_columns (tiles);
  list_updates_of_specials (tiles);
  pack (tiles);
  return tiles;
}

void
ncx_register_tiles_end (struct ncx_register_tiles *tiles)
{
  for (int u = 0; u < tiles->count; u++)
    ncx_set_release (&tiles->touched[u]);
  ncx_set_release (&tiles->specials);
  ncx_set_release (&tiles->bulk);
  free (tiles->updates);
  free (tiles->memory);
  free (tiles);
}

/* The rows of BLOCK that update NUMBER has, or had at first.  */

static struct ncx_segment
rows_of (const struct block *block, int number)
{
  const struct ncx_update *update = update_at (block->tiles, number);
  int64_t first = block->number * NCX_BLOCK_ROWS;
  return ncx_segment_meet (
      (struct ncx_segment){ first, first + NCX_BLOCK_ROWS },
      (struct ncx_segment){ update->target.trips.low + update->row_shift,
                            update->target.trips.high + update->row_shift });
}

/* The columns that no slanted limit of an inner loop cuts off from BLOCK.  */

static struct ncx_segment
within_limits (const struct block *block)
{
  struct ncx_segment columns = block->tiles->hull;
  for (int u = 0; u < block->tiles->count; u++)
    {
      const struct ncx_update *update = update_at (block->tiles, u);
      if (!update->low.slope && !update->high.slope)
        continue;
      struct ncx_segment rows = rows_of (block, u);
      if (ncx_segment_is_empty (rows))
        continue;
      struct ncx_segment span
          = ncx_segment_meet (ncx_update_span (update, rows.low),
                              ncx_update_span (update, rows.high - 1));
      if (update->low.slope)
        columns.low = ncx_most (columns.low, span.low);
      if (update->high.slope)
        columns.high = ncx_least (columns.high, span.high);
    }
  return columns;
}

/* Find BLOCK's strips, and give the wedge any that stick out into it.  */

static void
find_wedge (struct block *block)
{
  const struct ncx_register_tiles *tiles = block->tiles;
  struct ncx_segment shared = within_limits (block);
  struct ncx_segment strips = { 0, tiles->strip_count };
  int64_t low = shared.low, high = shared.high;
  while (strips.low < strips.high && start_of (tiles, strips.low) < low)
    shared.low = ncx_most (low, columns_of (tiles, strips.low++).high);
  while (strips.low < strips.high
         && columns_of (tiles, strips.high - 1).high > high)
    shared.high = ncx_least (high, columns_of (tiles, --strips.high).low);
  shared.high = ncx_most (shared.low, shared.high);
  block->shared = shared;
  block->strips = strips;
}

/* Give the special ones among COLUMNS the updates before number END.  */

static void
catch_up (struct block *block, const struct ncx_set *columns, int end)
{
  const struct ncx_register_tiles *tiles = block->tiles;
  uint64_t before = end ? UINT64_MAX >> (NCX_MOST_UPDATES - end) : 0;
  NCX_FOR_EACH_RUN (run, columns,
                    ncx_segment_meet (block->shared, tiles->hull))
    for (int64_t c = run.low - tiles->hull.low; c < run.high - tiles->hull.low;
         c++)
      {
        uint64_t due
            = tiles->updates[c] & before & UINT64_MAX << block->done[c];
        if (due)
          tiles->first->unit->column (&block->series, due,
                                      c + tiles->hull.low);
        block->done[c] = end < tiles->count ? (uint8_t)end : 0;
      }
}

/* Run update NUMBER in the columns WITHIN of some ROWS of BLOCK.  */

static void
run_rows (const struct block *block, int number, uint32_t rows,
          const struct ncx_set *columns, struct ncx_segment within)
{
  if (ncx_segment_is_empty (within))
    return;
  for (rows &= block->series.reached[number]; rows; rows &= rows - 1)
    ncx_update_run_row (update_at (block->tiles, number),
                        block->number * NCX_BLOCK_ROWS + __builtin_ctz (rows),
                        columns, within);
}

/* Run the heads and the wedge of update NUMBER, and enter it in the series.
   Return the rows with wild factors.  */

static uint32_t
admit (struct block *block, int number)
{
  static const double no_factors[NCX_BLOCK_ROWS];
  const struct ncx_register_tiles *tiles = block->tiles;
  const struct ncx_slice *slice = &tiles->slices[number];
  const struct ncx_update *update = slice->entry->update;
  block->series.factors[number] = (const char *)no_factors;
  block->series.reached[number] = 0;
  if (ncx_segment_is_empty (rows_of (block, number)))
    return 0;

  if (!update->has_factors)
    {
      catch_up (block, &tiles->touched[number], number);
      ncx_update_run_heads (slice->entry, block->number);
    }
  struct ncx_block_state state = *ncx_update_block (update, block->number);
  block->series.factors[number]
      = ncx_update_factor (update, block->number * NCX_BLOCK_ROWS);
  block->series.reached[number] = state.reached;
  run_rows (block, number, UINT32_MAX, &slice->columns,
            (struct ncx_segment){ tiles->hull.low, block->shared.low });
  run_rows (block, number, UINT32_MAX, &slice->columns,
            (struct ncx_segment){ block->shared.high, tiles->hull.high });
  return state.wild;
}

/* The rows of a block in the order of its tiles: first those that share full
   tiles, and then those that run alone, with their updates.  */
struct tile_rows
{
  uint8_t rows[NCX_BLOCK_ROWS];
  uint64_t updates[NCX_BLOCK_ROWS];
  int in_full_tiles, count;
};

static void
list_rows (const struct ncx_series *series, uint32_t wild,
           struct tile_rows *list)
{
  uint32_t in_all = ~wild, in_some = 0;
  for (int u = 0; u < series->count; u++)
    {
      in_all &= series->reached[u];
      in_some |= series->reached[u] & ~wild;
    }
  list->count = 0;
  for (uint32_t rows = in_all; rows; rows &= rows - 1)
    list->rows[list->count++] = (uint8_t)__builtin_ctz (rows);
  list->in_full_tiles = list->count - list->count % NCX_TILE_ROWS;
  for (uint32_t rows = in_some & ~in_all; rows; rows &= rows - 1)
    list->rows[list->count++] = (uint8_t)__builtin_ctz (rows);
  for (int k = list->in_full_tiles; k < list->count; k++)
    {
      list->updates[k] = 0;
      for (int u = 0; u < series->count; u++)
        list->updates[k] |= (uint64_t)(series->reached[u] >> list->rows[k] & 1)
                            << u;
    }
}

/* A WILD row would raise an exception where a strip's sources are zero.  */

static void
run_bulk (const struct block *block, uint32_t wild)
{
  const struct ncx_register_tiles *tiles = block->tiles;
  const struct ncx_update_unit *unit = tiles->first->unit;
  struct tile_rows list;
  list_rows (&block->series, wild, &list);
  for (int64_t strip = block->strips.low; strip < block->strips.high; strip++)
    {
      const char *packed = tiles->packed + strip * packed_size (tiles);
      int64_t column = start_of (tiles, strip);
      for (int k = 0; k < list.in_full_tiles; k += NCX_TILE_ROWS)
        unit->tile (&block->series, &list.rows[k], column, packed);
      for (int k = list.in_full_tiles; k < list.count; k++)
        unit->thin_tile (&block->series, list.rows[k], list.updates[k], column,
                         packed);
    }
  for (int u = 0; wild && u < tiles->count; u++)
    run_rows (block, u, wild, &tiles->bulk, block->shared);
}

static void
run_block (struct block *block)
{
  const struct ncx_register_tiles *tiles = block->tiles;
  uint32_t wild = 0;
  block->series.first_row
      = ncx_update_element (tiles->first, block->number * NCX_BLOCK_ROWS, 0);
  find_wedge (block);
  for (int u = 0; u < tiles->count; u++)
    wild |= admit (block, u);
  if (!ncx_segment_is_empty (block->strips))
    run_bulk (block, wild);
  catch_up (block, &tiles->specials, tiles->count);
}

void
ncx_register_tiles_run (const struct ncx_register_tiles *tiles,
                        struct ncx_segment blocks)
{
  struct block block
      = { .tiles = tiles,
          .series = { .count = tiles->count,
                      .adds = tiles->first->adds,
                      .row_stride = tiles->first->target.slope,
                      .sources = tiles->sources },
          .done = ncx_allocate (ncx_segment_length (tiles->hull) + 1, 1) };
  for (block.number = blocks.low; block.number < blocks.high; block.number++)
    run_block (&block);
  free (block.done);
}
