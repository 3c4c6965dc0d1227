/* Bounding a loaded index by the least and greatest entries of its table.  If
   col holds only values from 0 to 99, then x[col[k]] stays within x[0] to
   x[99].  One pass through the table is far quicker than following the loops
   (walk.c), but does not tell which iteration reads what.  */

#include <stdlib.h>

#include "core/integer.h"
#include "footprint/offsets.h"
#include "footprint/reach.h"
#include "core/vector-units.h"

enum
{
  /* A long sweep is cut into pieces of at least so many entries.  */
  PIECE_ENTRIES = 1 << 16,
  MOST_PIECES = 512
};

/* A sweep whose PIECES can be made in any order.  */
struct long_sweep
{
  const struct ncx_bound_axis *load;
  uintptr_t start;
  int64_t count, stride, pieces;
  struct ncx_interval seen[MOST_PIECES];
};

void (*ncx_tables_for) (int64_t count, void (*fn) (void *data, int64_t index),
                        void *data);

void
ncx_tables_init (struct ncx_tables *tables, struct ncx_binding *binding,
                 int64_t budget)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  tables->scope = (struct ncx_scope){ .binding = binding,
                                      .box = &binding->box,
                                      .scanned = forms->bounded,
                                      .loaded = tables->loaded };
  tables->tried = forms->bounded;
  tables->tried_distinct = 0;
  tables->ascending = forms->ascending;
  tables->budget = budget;
  for (uint64_t rest = forms->bounded; rest; rest &= rest - 1)
    tables->loaded[ncx_axis_first (rest)]
        = forms->axes[ncx_axis_first (rest)].values;
}

static inline __attribute__ ((always_inline)) void
sweep_as (uintptr_t start, int64_t count, int64_t stride, int size,
          bool is_signed, struct ncx_interval *seen)
{
  int64_t low = seen->low, high = seen->high;
  for (int64_t k = 0; k < count; k++)
    {
      int64_t value
          = ncx_integer_load ((void *)(start + k * stride), size, is_signed);
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
  *seen = (struct ncx_interval){ low, high };
}

static NCX_FOR_EACH_VECTOR_UNIT void
sweep_ints (const int32_t *table, int64_t count, struct ncx_interval *seen)
{
  int32_t low = table[0], high = table[0];
  for (int64_t k = 0; k < count; k++)
    {
      low = table[k] < low ? table[k] : low;
      high = table[k] > high ? table[k] : high;
    }
  seen->low = low < seen->low ? low : seen->low;
  seen->high = high > seen->high ? high : seen->high;
}

static void
sweep (const struct ncx_bound_axis *load, uintptr_t start, int64_t count,
       int64_t stride, struct ncx_interval *seen)
{
  bool is_signed = load->kind == NCX_AXIS_LOAD_SIGNED;
  if (load->size == sizeof (int32_t) && stride == load->size && is_signed)
    sweep_ints ((const int32_t *)start, count, seen);
  else if (load->size == sizeof (int64_t))
    sweep_as (start, count, stride, sizeof (int64_t), true, seen);
  else
    sweep_as (start, count, stride, load->size, is_signed, seen);
}

static void
sweep_piece (void *data, int64_t piece)
{
  struct long_sweep *all = data;
  int64_t first = all->count * piece / all->pieces;
  int64_t end = all->count * (piece + 1) / all->pieces;
  all->seen[piece] = (struct ncx_interval){ INT64_MAX, INT64_MIN };
  sweep (all->load, all->start + first * all->stride, end - first, all->stride,
         &all->seen[piece]);
}

void
ncx_load_sweep (const struct ncx_bound_axis *load, uintptr_t start,
                int64_t count, int64_t stride, struct ncx_interval *seen)
{
  if (count < 2 * PIECE_ENTRIES || !ncx_tables_for)
    return sweep (load, start, count, stride, seen);

  struct long_sweep all
      = { .load = load,
          .start = start,
          .count = count,
          .stride = stride,
          .pieces = ncx_least (count / PIECE_ENTRIES, MOST_PIECES) };
  ncx_tables_for (all.pieces, sweep_piece, &all);
  for (int64_t k = 0; k < all.pieces; k++)
    *seen = (struct ncx_interval){ ncx_least (seen->low, all.seen[k].low),
                                   ncx_most (seen->high, all.seen[k].high) };
}

/* Sweep the first RANK repeats of SPAN from START.  */

static void
sweep_span (const struct ncx_bound_axis *load, const struct ncx_span *span,
            int rank, uintptr_t start, struct ncx_interval *seen)
{
  if (rank == 0)
    {
      /* Clipping may have cut an entry.  */
      int64_t skip = -start % load->size;
      if (span->size - skip >= load->size)
        ncx_load_sweep (load, start + skip, (span->size - skip) / load->size,
                        load->size, seen);
      return;
    }
  struct ncx_repeat repeat = span->repeat[rank - 1];
  if (rank == 1 && span->size == load->size)
    ncx_load_sweep (load, start, repeat.count, repeat.stride, seen);
  else
    for (int64_t k = 0; k < repeat.count; k++)
      sweep_span (load, span, rank - 1, start + k * repeat.stride, seen);
}

/* In entries.  Asking whether a page is readable costs as much as many.  */

static ncx_wide
sweep_cost (const struct ncx_span *span, int size)
{
  struct ncx_extent hull = ncx_span_hull (span);
  ncx_wide entries = span->size / size;
  for (int d = 0; d < span->rank; d++)
    entries = ncx_min (entries * span->repeat[d].count, INT64_MAX);
  return entries + (hull.high - hull.low) / 32;
}

/* Is the table in FOOTPRINT readable, and within the budget?  If so, charge
   for it.  */

static bool
may_sweep (struct ncx_tables *tables, const struct ncx_bound_axis *load,
           const struct ncx_footprint *footprint)
{
  ncx_wide cost = 0;
  for (int k = 0; k < footprint->count; k++)
    cost += sweep_cost (&footprint->spans[k], load->size);
  if (footprint->unbounded || cost > tables->budget)
    return false;
  tables->budget -= (int64_t)cost;

  bool is_trusted
      = ncx_access_is_readable (tables->scope.binding, load->access);
  for (int k = 0; k < footprint->count && !is_trusted; k++)
    {
      struct ncx_extent hull = ncx_span_hull (&footprint->spans[k]);
      if (!ncx_storage_is_accessible (hull.low, hull.high - hull.low, false))
        return false;
    }
  return true;
}

/* Are all addresses of LOAD in one table?  If they go through several loaded
   pointers, the memory between those belongs to other objects, and must not be
   read.  */

static bool
lies_in_one_table (const struct ncx_tables *tables,
                   const struct ncx_forms *forms,
                   const struct ncx_bound_axis *load)
{
  uint64_t pointers
      = ncx_forms_closure (forms, load->a.axes) & forms->pointers;
  if (pointers & ~tables->scope.scanned)
    return false;
  for (; pointers; pointers &= pointers - 1)
    {
      struct ncx_interval values = tables->loaded[ncx_axis_first (pointers)];
      if (values.low != values.high || values.low % load->size != 0)
        return false;
    }
  return true;
}

bool
ncx_tables_sweep (struct ncx_tables *tables, int index, struct ncx_extent part,
                  struct ncx_interval *seen)
{
  struct ncx_binding *binding = tables->scope.binding;
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  const struct ncx_bound_axis *load = &forms->axes[index];
  if (!lies_in_one_table (tables, forms, load)
      || !ncx_access_is_aligned (binding, load->access, load->size))
    return false;

  struct ncx_footprint footprint;
  ncx_footprint_within (&tables->scope, load->access, part, &footprint);
  if (!may_sweep (tables, load, &footprint))
    return false;
  for (int k = 0; k < footprint.count; k++)
    sweep_span (load, &footprint.spans[k], footprint.spans[k].rank,
                footprint.spans[k].start, seen);
  return true;
}

/* Find the least and greatest values of the load INDEX, if its table can be
   read.  */

static void
scan_load (struct ncx_tables *tables, int index)
{
  struct ncx_binding *binding = tables->scope.binding;
  int access = binding->forms->axes[index].access;
  struct ncx_interval seen = { INT64_MAX, INT64_MIN };
  if (!ncx_binding_may_read (binding, ncx_axis_bit (index))
      || !ncx_tables_sweep (tables, index,
                            ncx_access_object (binding, access, true), &seen))
    return;
  /* If the load never happens, any value will do.  */
  tables->loaded[index]
      = seen.low > seen.high ? (struct ncx_interval){ 0 } : seen;
  tables->scope.scanned |= ncx_axis_bit (index);
}

void
ncx_tables_scan (struct ncx_tables *tables, uint64_t axes)
{
  const struct ncx_forms *forms = ncx_binding_forms (tables->scope.binding);
  uint64_t loads = axes & forms->loads & ~tables->tried;
  tables->tried |= loads;
  for (; loads; loads &= loads - 1)
    scan_load (tables, ncx_axis_first (loads));
}

/* Mark the entries of the scanned load INDEX in a bitmap.  Entries that are
   much sparser than bytes are not worth one.  */

static bool
is_distinct (const struct ncx_tables *tables, int index)
{
  struct ncx_binding *binding = tables->scope.binding;
  const struct ncx_bound_axis *load = &binding->forms->axes[index];
  const struct ncx_access *access = ncx_binding_access (binding, load->access);
  struct ncx_interval values = tables->loaded[index];
  int64_t trips = binding->box.end[0];
  ncx_wide words = ((ncx_wide)values.high - values.low) / 64 + 1;
  if (load->a.axes != ncx_axis_bit (0) || access->loop != 0
      || access->flags & NCX_ACCESS_CONDITIONAL || words > 4 * (ncx_wide)trips
      || !ncx_binding_may_read (binding, ncx_axis_bit (index)))
    return false;

  uint64_t *seen = calloc (words, sizeof *seen);
  int64_t trip = 0;
  for (; seen && trip < trips; trip++)
    {
      uintptr_t entry
          = load->a.constant + trip * load->a.slopes[0].coefficient;
      uint64_t at
          = (uint64_t)ncx_integer_load ((void *)entry, load->size,
                                        load->kind == NCX_AXIS_LOAD_SIGNED)
            - values.low;
      if (at / 64 >= (uint64_t)words || seen[at / 64] >> at % 64 & 1)
        break;
      seen[at / 64] |= UINT64_C (1) << at % 64;
    }
  free (seen);
  return trip == trips;
}

bool
ncx_tables_find_distinct (struct ncx_tables *tables, uint64_t axes)
{
  uint64_t loads = axes & tables->scope.scanned & ~tables->tried_distinct;
  uint64_t known = tables->scope.distinct;
  tables->tried_distinct |= loads;
  for (; loads; loads &= loads - 1)
    if (is_distinct (tables, ncx_axis_first (loads)))
      tables->scope.distinct |= ncx_axis_bit (ncx_axis_first (loads));
  return tables->scope.distinct != known;
}

bool
ncx_tables_ascend (struct ncx_tables *tables, int index)
{
  struct ncx_binding *binding = tables->scope.binding;
  const struct ncx_bound_axis *load = &binding->forms->axes[index];
  struct ncx_extent entries = ncx_extent_at ((const void *)load->a.constant,
                                             binding->box.end[0] * load->size);
  uint64_t self = ncx_axis_bit (index);
  if (!(tables->ascending & self) && tables->scope.scanned & self
      && ncx_binding_may_read (binding, self)
      && ncx_offsets_ascend (load, entries, &(int64_t){ INT64_MIN }))
    tables->ascending |= self;
  return tables->ascending & self;
}
