/* The home rank of each byte of an array, under block and cyclic distributions
   over a process grid.

   Ten indices on three ranks are dealt as 0 0 0 0 1 1 1 2 2 2 in blocks, and
   as 0 0 1 1 2 2 0 0 1 1 by cyclic(2).  With several distributed dimensions
   the ranks form a grid that is as square as their number allows.  */

#include "mpi/plan/grid.h"

#include <stdlib.h>

static const struct ncx_segment nowhere = { NCX_FAR, NCX_FAR };

/* The first index of block PART.  The outer blocks take in all indices beyond
   the extent, and blocks that are left with nothing start at infinity.  */

static int64_t
block_start (const struct ncx_cut *cut, int64_t part)
{
  int64_t start = part * (cut->extent / cut->parts)
                  + ncx_least (part, cut->extent % cut->parts);

  return part == 0 ? -NCX_FAR : start >= cut->extent ? NCX_FAR : start;
}

static int
block_of (const struct ncx_cut *cut, int64_t index)
{
  int64_t width = cut->extent / cut->parts, wider = cut->extent % cut->parts;

  index = ncx_most (0, ncx_least (index, cut->extent - 1));
  if (index < wider * (width + 1))
    return index / (width + 1);
  return (index - wider) / width;
}

int64_t
ncx_cut_index (const struct ncx_cut *cut, int64_t offset)
{
  if (cut->period)
    offset = ncx_floor_modulo (offset, cut->period);
  return ncx_floor_divide (offset, cut->stride) + cut->shift;
}

int
ncx_cut_coordinate (const struct ncx_cut *cut, int64_t offset)
{
  int64_t index = ncx_cut_index (cut, offset);

  if (!cut->cycle)
    return block_of (cut, index);
  return ncx_floor_modulo (ncx_floor_divide (index, cut->cycle), cut->parts);
}

/* The first run of indices dealt to PARTS that ends after INDEX.  */

static struct ncx_segment
next_indices (const struct ncx_cut *cut, struct ncx_segment parts,
              int64_t index)
{
  if (!cut->cycle)
    {
      struct ncx_segment run
          = { block_start (cut, parts.low), block_start (cut, parts.high) };
      return run.high > index ? run : nowhere;
    }
  if (parts.high - parts.low == cut->parts)
    return (struct ncx_segment){ -NCX_FAR, NCX_FAR };

  int64_t round = cut->cycle * cut->parts;
  int64_t start = index - ncx_floor_modulo (index, round);
  if (start + parts.high * cut->cycle <= index)
    start += round;
  return (struct ncx_segment){ start + parts.low * cut->cycle,
                               start + parts.high * cut->cycle };
}

static int64_t
offset_of (const struct ncx_cut *cut, int64_t index)
{
  int64_t offset;

  if (index == NCX_FAR || index == -NCX_FAR)
    return index;
  if (__builtin_mul_overflow (index - cut->shift, cut->stride, &offset))
    return index > cut->shift ? NCX_FAR : -NCX_FAR;
  return ncx_most (-NCX_FAR, ncx_least (offset, NCX_FAR));
}

/* ncx_cut_next as if there were no period.  */

static struct ncx_segment
next_offsets (const struct ncx_cut *cut, struct ncx_segment parts,
              int64_t offset)
{
  struct ncx_segment run = next_indices (
      cut, parts, ncx_floor_divide (offset, cut->stride) + cut->shift);

  return (struct ncx_segment){ ncx_most (offset, offset_of (cut, run.low)),
                               offset_of (cut, run.high) };
}

struct ncx_segment
ncx_cut_next (const struct ncx_cut *cut, struct ncx_segment parts,
              int64_t offset)
{
  if (!cut->period)
    return next_offsets (cut, parts, offset);

  int64_t start = offset - ncx_floor_modulo (offset, cut->period);
  struct ncx_segment run = next_offsets (cut, parts, offset - start);
  if (run.low >= cut->period)
    {
      start += cut->period;
      run = next_offsets (cut, parts, 0);
    }
  if (run.low >= cut->period)
    return nowhere;
  return (struct ncx_segment){ start + run.low,
                               start + ncx_least (run.high, cut->period) };
}

static int
largest_prime_factor (int n)
{
  for (int factor = 2; factor <= n / factor;)
    if (n % factor == 0)
      n /= factor;
    else
      factor++;
  return n;
}

/* Make the grid as square as SIZE allows, and drop its sides of length 1.  */

static void
shape_grid (struct ncx_grid *grid, int size)
{
  int kept = 0;

  while (size > 1 && grid->count > 0)
    {
      int factor = largest_prime_factor (size), shortest = 0;
      for (int k = 1; k < grid->count; k++)
        if (grid->cuts[k].parts < grid->cuts[shortest].parts)
          shortest = k;
      grid->cuts[shortest].parts *= factor;
      size /= factor;
    }
  for (int k = 0; k < grid->count; k++)
    if (grid->cuts[k].parts > 1)
      grid->cuts[kept++] = grid->cuts[k];
  grid->count = kept;
}

void
ncx_grid_of_field (struct ncx_grid *grid, const struct ncx_field *field,
                   int size)
{
  int64_t period = field->extent.high - field->extent.low;

  *grid = (struct ncx_grid){ 0 };
  for (int d = 0; d < field->rank; d++)
    {
      const struct ncx_dimension *dimension = &field->dimensions[d];
      if (dimension->distribution != NCX_WHOLE)
        grid->cuts[grid->count++]
            = (struct ncx_cut){ .stride = period / dimension->extent,
                                .period = d > 0 ? period : 0,
                                .extent = dimension->extent,
                                .cycle = dimension->distribution == NCX_CYCLIC
                                             ? ncx_least (dimension->cycle,
                                                          dimension->extent)
                                             : 0,
                                .parts = 1 };
      period /= dimension->extent;
    }
  shape_grid (grid, size);
}

bool
ncx_cut_equal (const struct ncx_cut *a, const struct ncx_cut *b)
{
  return a->stride == b->stride && a->period == b->period
         && a->shift == b->shift && a->extent == b->extent
         && a->cycle == b->cycle && a->parts == b->parts;
}

bool
ncx_grid_equal (const struct ncx_grid *a, const struct ncx_grid *b)
{
  for (int k = 0; k < a->count && k < b->count; k++)
    if (!ncx_cut_equal (&a->cuts[k], &b->cuts[k]))
      return false;
  return a->count == b->count;
}

void
ncx_grid_locate (const struct ncx_grid *grid, int rank, int *coordinates)
{
  for (int k = grid->count - 1; k >= 0; k--)
    {
      coordinates[k] = rank % grid->cuts[k].parts;
      rank /= grid->cuts[k].parts;
    }
}

static struct ncx_segment
next_at (const struct ncx_cut *cut, int coordinate, int64_t offset)
{
  return ncx_cut_next (cut, (struct ncx_segment){ coordinate, coordinate + 1 },
                       offset);
}

void
ncx_moves_let_go (struct ncx_moves *moves)
{
  if (moves && --moves->holds == 0)
    free (moves);
}

void
ncx_grid_set_moves (struct ncx_grid *grid, struct ncx_moves *moves)
{
  if (moves)
    moves->holds++;
  ncx_moves_let_go (grid->moves);
  grid->moves = moves;
}

/* The first of GRID's moves that ends after OFFSET.  Planning goes upwards, so
   that is mostly the last answer or the next.  */

static struct ncx_move
move_after (const struct ncx_grid *grid, int64_t offset)
{
  static _Thread_local int64_t last;

  if (!grid->moves)
    return (struct ncx_move){ nowhere, NCX_NONE };

  const struct ncx_move *runs = grid->moves->runs;
  int64_t count = grid->moves->count, low = 0, high = count;
  if (last > 0 && last < count && runs[last - 1].offsets.high <= offset)
    low = last;
  if (low + 1 < count && runs[low + 1].offsets.high > offset)
    high = low + 1;
  while (low < high)
    if (runs[(low + high) / 2].offsets.high > offset)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  last = low;
  return low < count ? runs[low] : (struct ncx_move){ nowhere, NCX_NONE };
}

bool
ncx_grid_has_moves (const struct ncx_grid *grid, struct ncx_segment offsets)
{
  return move_after (grid, offsets.low).offsets.low < offsets.high;
}

int
ncx_grid_owner (const struct ncx_grid *grid, int64_t offset, int64_t *end)
{
  struct ncx_move move = move_after (grid, offset);
  int rank = 0;

  *end = move.offsets.low > offset ? move.offsets.low : move.offsets.high;
  if (move.offsets.low <= offset)
    return move.home;
  for (int k = 0; k < grid->count; k++)
    {
      const struct ncx_cut *cut = &grid->cuts[k];
      int coordinate = ncx_cut_coordinate (cut, offset);
      *end = ncx_least (*end, next_at (cut, coordinate, offset).high);
      rank = rank * cut->parts + coordinate;
    }
  return rank;
}

/* ncx_grid_next by going from one home to the next.  */

static struct ncx_segment
next_with_moves (const struct ncx_grid *grid, const int *coordinates,
                 struct ncx_segment range)
{
  int rank = 0;

  for (int k = 0; k < grid->count; k++)
    rank = rank * grid->cuts[k].parts + coordinates[k];
  for (int64_t end; range.low < range.high; range.low = end)
    if (ncx_grid_owner (grid, range.low, &end) == rank)
      return (struct ncx_segment){ range.low, ncx_least (end, range.high) };
  return range;
}

struct ncx_segment
ncx_grid_next (const struct ncx_grid *grid, const int *coordinates,
               struct ncx_segment range)
{
  struct ncx_segment run = range;

  if (ncx_grid_has_moves (grid, range))
    return next_with_moves (grid, coordinates, range);

  /* Whenever a cut moves the start, the others must agree again.  */
  for (int k = 0; k < grid->count && run.low < range.high;)
    {
      struct ncx_segment next
          = next_at (&grid->cuts[k], coordinates[k], run.low);
      if (next.low > run.low)
        {
          run = (struct ncx_segment){ next.low, range.high };
          k = 0;
        }
      else
        {
          run.high = ncx_least (run.high, next.high);
          k++;
        }
    }
  return run;
}
