/* Running a tile with micro-kernels, as a tuned matrix product does.

   A micro-kernel holds a block of a few rows by a few vectors in registers,
   and updates it for many steps from operands that have been packed into
   contiguous copies.  In c[i][j] += a[i][k] * b[k][j], i gives the rows, j the
   lanes and k the steps; a is packed by row and b by lane.

   A tile is cut into such blocks.  In each, a micro-kernel takes the steps
   that fill the block, and the stage's ordinary kernel those before and after,
   as at the diagonal of a triangular nest.

   An operand is packed when a micro-kernel first wants it, for by then it is
   ready.  A copy by row serves one row of blocks, and one by lane the whole
   tile.  A block at an edge is filled up with copies of its last row and lane,
   which raise no exception that those do not.  */

#include "affine/micro-kernels.h"

#include <assert.h>
#include <string.h>

#include "affine/sizes.h"
#include "core/range.h"

enum
{
  CACHE_LINE = 64,
  MOST_ROWS = 8,
  MOST_ROW_BYTES = 128
};

struct tile_run
{
  const struct ncx_bands_call *call;
  const struct ncx_tile_stage *stage;
  const struct ncx_tile *tile;
  int row, lane, step; /* Dimensions.  */
  char *copies[NCX_MAX_MICRO_KERNELS][NCX_MAX_OPERANDS];
  /* What has been packed by row, and by lane for each column.  */
  struct ncx_segment by_row[NCX_MAX_MICRO_KERNELS],
      by_lane[NCX_MAX_MICRO_KERNELS][NCX_MAX_GRAINS];
};

static size_t
copy_bytes (const struct ncx_tile_stage *stage,
            const struct ncx_micro_kernel_operand *operand)
{
  int across = ncx_band_find (stage, operand->is_by_lane ? NCX_TILE_LANES
                                                         : NCX_TILE_ROWS);
  size_t bytes = (operand->is_by_lane ? ncx_tile_size (stage, across)
                                      : stage->dimensions[across].grain)
                 * ncx_tile_size (stage, ncx_band_find (stage, NCX_TILE_STEPS))
                 * stage->element_size;
  return (bytes / CACHE_LINE + 1) * CACHE_LINE;
}

size_t
ncx_micro_kernels_bytes (const struct ncx_tile_stage *stage)
{
  size_t bytes = 0;
  for (int k = 0; k < stage->micro_kernel_count; k++)
    for (int i = 0; i < stage->micro_kernels[k].operand_count; i++)
      bytes += copy_bytes (stage, &stage->micro_kernels[k].operands[i]);
  return bytes;
}

static int64_t
slope (const struct tile_run *run, const struct ncx_tile_form *form, int d)
{
  return run->call->values[form->slope[d]];
}

static int64_t
grain (const struct tile_run *run, int d)
{
  return run->stage->dimensions[d].grain;
}

static int64_t
extent (const struct ncx_tile *block, int d)
{
  return block->end[d] - block->first[d];
}

static bool
is_whole (const struct tile_run *run, const struct ncx_tile *block)
{
  return extent (block, run->row) == grain (run, run->row)
         && extent (block, run->lane) == grain (run, run->lane);
}

/* The steps of BLOCK that MICRO_KERNEL fills.  */

static struct ncx_segment
filled_steps (const struct tile_run *run,
              const struct ncx_tile_micro_kernel *micro_kernel,
              const struct ncx_tile *block)
{
  int64_t start = block->first[run->step];
  struct ncx_segment steps = { start, block->end[run->step] };
  for (int k = 0; k < micro_kernel->limit_count && steps.low < steps.high; k++)
    {
      const struct ncx_tile_form *limit = &micro_kernel->limits[k];
      int64_t least = ncx_tile_form_at (run->call, limit, block->first);
      for (int d = 0; d < run->stage->rank; d++)
        if (d != run->step && slope (run, limit, d) < 0)
          least += slope (run, limit, d) * (extent (block, d) - 1);

      int64_t rise = slope (run, limit, run->step);
      int64_t first = start, end = steps.high;
      if (least < 0)
        first = rise > 0 ? start + (rise - 1 - least) / rise : end;
      else if (rise < 0)
        end = start + least / -rise + 1;
      steps.low = first > steps.low ? first : steps.low;
      steps.high = end < steps.high ? end : steps.high;
    }
  return steps;
}

/* COUNT groups of WIDTH elements, those from PRESENT on being repeats.  SIZE
   is a constant where this is inlined.  */

__attribute__ ((always_inline)) static inline void
gather (char *to, const char *from, int64_t count, int64_t along,
        int64_t width, int64_t present, int64_t across, int64_t size)
{
  enum
  {
    CHUNK = 16,
    AHEAD = 8
  };
  int64_t bytes = width * size;
  if (present < width)
    for (int64_t k = 0; k < count; k++, to += bytes, from += along)
      for (int64_t i = 0; i < width; i++)
        memcpy (to + i * size, from + (i < present ? i : present - 1) * across,
                size);
  else if (across == size && bytes % CHUNK == 0)
    for (int64_t k = 0; k < count; k++, to += bytes, from += along)
      {
        __builtin_prefetch (from + AHEAD * along);
        __builtin_prefetch (from + AHEAD * along + bytes - 1);
        for (int64_t i = 0; i < bytes; i += CHUNK)
          memcpy (to + i, from + i, CHUNK);
      }
  else
    for (int64_t k = 0; k < count; k++, to += bytes, from += along)
#pragma GCC unroll 4
      for (int64_t i = 0; i < width; i++)
        memcpy (to + i * size, from + i * across, size);
}

/* Copy COUNT groups that are ALONG bytes apart, each of BLOCK's elements in
   dimension D, which are ACROSS bytes apart.  */

static void
gather_groups (const struct tile_run *run, const struct ncx_tile *block, int d,
               char *to, const char *from, int64_t count, int64_t along,
               int64_t across)
{
  if (run->stage->element_size == 8)
    gather (to, from, count, along, grain (run, d), extent (block, d), across,
            8);
  else
    gather (to, from, count, along, grain (run, d), extent (block, d), across,
            4);
}

/* Where the copy of an operand has BLOCK's group for STEP.  */

static char *
group_at (const struct tile_run *run, int micro_kernel, int number,
          const struct ncx_tile *block, int64_t step)
{
  const struct ncx_tile *tile = run->tile;
  int64_t depth = tile->end[run->step] - tile->first[run->step];
  int64_t place = step - tile->first[run->step];
  if (run->stage->micro_kernels[micro_kernel].operands[number].is_by_lane)
    place = place * grain (run, run->lane)
            + (block->first[run->lane] - tile->first[run->lane]) * depth;
  else
    place *= grain (run, run->row);
  return run->copies[micro_kernel][number] + place * run->stage->element_size;
}

static void
pack_steps (const struct tile_run *run, int micro_kernel, bool by_lane,
            struct ncx_tile block, struct ncx_segment steps)
{
  const struct ncx_tile_micro_kernel *table
      = &run->stage->micro_kernels[micro_kernel];
  int d = by_lane ? run->lane : run->row;
  int64_t count = steps.high - steps.low;
  block.first[run->step] = steps.low;
  for (int i = 0; i < table->operand_count; i++)
    {
      const struct ncx_tile_form *address = &table->operands[i].address;
      if (table->operands[i].is_by_lane != by_lane)
        continue;
      char *to = group_at (run, micro_kernel, i, &block, steps.low);
      const char *from
          = (const char *)ncx_tile_form_at (run->call, address, block.first);
      gather_groups (run, &block, d, to, from, count,
                     slope (run, address, run->step), slope (run, address, d));
    }
}

/* Extend what is PACKED to hold the WANTED steps.  */

static void
pack (const struct tile_run *run, int micro_kernel, bool by_lane,
      const struct ncx_tile *block, struct ncx_segment *packed,
      struct ncx_segment wanted)
{
  if (wanted.high < packed->low || wanted.low > packed->high)
    *packed = (struct ncx_segment){ wanted.low, wanted.low };
  if (wanted.low < packed->low)
    {
      pack_steps (run, micro_kernel, by_lane, *block,
                  (struct ncx_segment){ wanted.low, packed->low });
      packed->low = wanted.low;
    }
  if (wanted.high > packed->high)
    {
      pack_steps (run, micro_kernel, by_lane, *block,
                  (struct ncx_segment){ packed->high, wanted.high });
      packed->high = wanted.high;
    }
}

/* Run KERNEL for a BLOCK that is smaller than its shape, on a full-size copy
   of the targets.  */

static void
call_at_edge (const struct tile_run *run, const struct ncx_tile *block,
              ncx_micro_kernel_function *kernel,
              struct ncx_micro_kernel_call call)
{
  _Alignas(CACHE_LINE) char sums[MOST_ROWS * MOST_ROW_BYTES];
  char *home = call.first_row;
  int64_t stride = call.row_stride, size = run->stage->element_size;
  int64_t rows = extent (block, run->row),
          width = grain (run, run->lane) * size;

  assert (grain (run, run->row) * width <= (int64_t)sizeof sums);
  gather_groups (run, block, run->lane, sums, home, rows, stride, size);
  for (int64_t row = rows; row < grain (run, run->row); row++)
    memcpy (sums + row * width, sums + (rows - 1) * width, width);
  call.first_row = sums;
  call.row_stride = width;
  kernel (run->call->args, &call);
  for (int64_t row = 0; row < rows; row++)
    memcpy (home + row * stride, sums + row * width,
            extent (block, run->lane) * size);
}

static void
run_micro_kernel (struct tile_run *run, int micro_kernel,
                  struct ncx_tile block, struct ncx_segment steps)
{
  const struct ncx_tile_micro_kernel *table
      = &run->stage->micro_kernels[micro_kernel];
  int64_t column = (block.first[run->lane] - run->tile->first[run->lane])
                   / grain (run, run->lane);
  pack (run, micro_kernel, false, &block, &run->by_row[micro_kernel], steps);
  pack (run, micro_kernel, true, &block, &run->by_lane[micro_kernel][column],
        steps);

  struct ncx_micro_kernel_call call
      = { .first_row
          = (char *)ncx_tile_form_at (run->call, &table->target, block.first),
          .row_stride = slope (run, &table->target, run->row),
          .count = steps.high - steps.low };
  int64_t width = grain (run, run->lane) * run->stage->element_size;
  for (int64_t row = 0; row < grain (run, run->row); row++)
    for (int64_t next = width; next <= 2 * width; next += CACHE_LINE)
      __builtin_prefetch (call.first_row + row * call.row_stride + next, 1, 2);
  for (int i = 0; i < table->operand_count; i++)
    call.operands[i] = group_at (run, micro_kernel, i, &block, steps.low);

  ncx_micro_kernel_function *kernel
      = (ncx_micro_kernel_function *)run->call->kernels[table->kernel];
  if (is_whole (run, &block))
    kernel (run->call->args, &call);
  else
    call_at_edge (run, &block, kernel, call);
}

static void
run_plainly (const struct tile_run *run, struct ncx_tile block, int64_t first,
             int64_t end)
{
  block.first[run->step] = first;
  block.end[run->step] = end;
  if (first < end)
    ((ncx_tile_kernel *)run->call->kernels[run->stage->kernel]) (
        run->call->args, &block);
}

/* Run all steps of BLOCK in order, each by a micro-kernel if one fills it.  */

static void
run_block (struct tile_run *run, const struct ncx_tile *block)
{
  int64_t done = block->first[run->step];
  bool may_fill
      = is_whole (run, block) || run->stage->micro_kernels[0].takes_edges;
  for (int k = 0; may_fill && k < run->stage->micro_kernel_count; k++)
    {
      struct ncx_segment steps
          = filled_steps (run, &run->stage->micro_kernels[k], block);
      if (steps.low >= steps.high || steps.low < done)
        continue;
      run_plainly (run, *block, done, steps.low);
      run_micro_kernel (run, k, *block, steps);
      done = steps.high;
    }
  run_plainly (run, *block, done, block->end[run->step]);
}

/* Move BLOCK on in dimension D, or return false at the tile's end.  */

static bool
advance (const struct tile_run *run, struct ncx_tile *block, int d)
{
  int64_t left = run->tile->end[d] - block->end[d];
  block->first[d] = block->end[d];
  block->end[d] += left < grain (run, d) ? left : grain (run, d);
  return left > 0;
}

void
ncx_micro_kernels_run (const struct ncx_bands_call *call,
                       const struct ncx_tile_stage *stage,
                       const struct ncx_tile *tile, char *room)
{
  struct tile_run run = { .call = call,
                          .stage = stage,
                          .tile = tile,
                          .row = ncx_band_find (stage, NCX_TILE_ROWS),
                          .lane = ncx_band_find (stage, NCX_TILE_LANES),
                          .step = ncx_band_find (stage, NCX_TILE_STEPS) };
  for (int k = 0; k < stage->micro_kernel_count; k++)
    for (int i = 0; i < stage->micro_kernels[k].operand_count; i++)
      {
        run.copies[k][i] = room;
        room += copy_bytes (stage, &stage->micro_kernels[k].operands[i]);
      }

  struct ncx_tile block = *tile;
  for (block.end[run.row] = tile->first[run.row];
       advance (&run, &block, run.row);)
    {
      memset (run.by_row, 0, sizeof run.by_row);
      for (block.end[run.lane] = tile->first[run.lane];
           advance (&run, &block, run.lane);)
        run_block (&run, &block);
    }
}
