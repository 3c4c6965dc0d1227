/* Calling a kernel on one thread.

   A kernel takes a box, so a range of points in row-major order is cut into a
   few boxes: the rest of a row, whole rows, and the start of another.  With
   each box it gets the thread's own copies of private and reduced arrays, as
   shifts to add to their addresses, and buffers for the terms of floating
   sums, which are emptied into exact accumulators (reduce/sum.h).  */

#include "threads/worker.h"

#include <errno.h>
#include <string.h>

#include "ncx-abi-scratch.h"
#include "reduce/merge.h"

enum
{
  CACHE_LINE = 64
};

/* A term buffer, and where its terms go.  */
struct buffer
{
  struct ncx_sum *sums;
  uintptr_t base;      /* For a group, its array.  */
  size_t element_size; /* Zero for a scalar.  */
  int64_t is_long;     /* For a scalar.  */
  /* This puts the terms at the start of a cache line.  */
  char padding[CACHE_LINE - 5 * sizeof (int64_t)];
  struct ncx_terms terms;
};

static struct buffer *
buffer_of (struct ncx_terms *terms)
{
  return (void *)((char *)terms - offsetof (struct buffer, terms));
}

void
ncx_terms_flush (struct ncx_terms *terms)
{
  const struct buffer *buffer = buffer_of (terms);
  if (buffer->element_size)
    ncx_sum_scatter (buffer->sums, buffer->base, buffer->element_size,
                     terms->term, terms->place, terms->count);
  else if (buffer->is_long)
    ncx_sum_add_long (buffer->sums, terms->term, terms->count);
  else
    ncx_sum_add (buffer->sums, terms->term, terms->count);
  terms->count = 0;
}

static size_t
whole_lines (size_t size)
{
  return (size + CACHE_LINE - 1) & -(size_t)CACHE_LINE;
}

static void *
carve (char **next, size_t size)
{
  void *memory = *next;
  *next += whole_lines (size);
  return memory;
}

static size_t
shift_count (const struct ncx_nest *nest)
{
  return nest->groups.count
         + (nest->flags & NCX_NEST_MOVABLE ? nest->accesses.count : 0);
}

size_t
ncx_worker_size (const struct ncx_layout *layout)
{
  const struct ncx_nest *nest = layout->nest;
  size_t groups = nest->groups.count, buffers = nest->term_buffer_count;
  return whole_lines (sizeof (struct ncx_worker)) + whole_lines (layout->size)
         + whole_lines (nest->results.count * sizeof (struct ncx_result))
         + whole_lines (shift_count (nest) * sizeof (int64_t))
         + whole_lines (buffers * sizeof (struct ncx_terms *))
         + buffers * whole_lines (sizeof (struct buffer))
         + whole_lines (layout->scratch_size) + groups * 2 * CACHE_LINE;
}

static void
make_buffers (struct ncx_worker *worker, char **next)
{
  const struct ncx_layout *layout = worker->layout;
  int count = layout->nest->term_buffer_count;
  struct ncx_sum *sums = ncx_partial_at (worker->partial, layout->sums);
  struct ncx_terms **terms = carve (next, count * sizeof *terms);
  for (int k = 0; k < count; k++)
    {
      struct buffer *buffer = carve (next, sizeof *buffer);
      buffer->sums = &sums[k];
      buffer->element_size = buffer->is_long = 0;
      buffer->terms.count = 0;
      terms[k] = &buffer->terms;
    }
  const struct ncx_result_rule *rules
      = NCX_TABLE (layout->nest, struct ncx_result_rule, results);
  for (int k = 0; k < layout->nest->results.count; k++)
    if (rules[k].merge == NCX_MERGE_SUM)
      buffer_of (terms[rules[k].terms])->is_long
          = rules[k].take & NCX_LONG_DOUBLE;
  worker->piece.terms = terms;
}

/* Give group G its copy or its sums, and return the shift.  */

static int64_t
redirect (struct ncx_worker *worker, int g, char **next)
{
  const struct ncx_group *group
      = &NCX_TABLE (worker->layout->nest, struct ncx_group, groups)[g];
  struct ncx_extent extent = worker->layout->groups[g].extent;
  void *copy
      = ncx_partial_at (worker->partial, worker->layout->groups[g].offset);
  if (group->merge == NCX_MERGE_SUM)
    {
      struct buffer *buffer = buffer_of (worker->piece.terms[group->terms]);
      buffer->sums = copy;
      buffer->base = extent.low;
      buffer->element_size = group->element_size;
      return 0;
    }
  if (group->merge == NCX_MERGE_SCRATCH)
    {
      /* Keep the alignment of the original.  */
      size_t skew = extent.low % CACHE_LINE;
      copy = (char *)carve (next, skew + extent.high - extent.low) + skew;
      if (group->element_size == NCX_SCRATCH_FILLED && extent.low)
        memcpy (copy, (const void *)extent.low, extent.high - extent.low);
    }
  return (uintptr_t)copy - extent.low;
}

struct ncx_worker *
ncx_worker_init (void *memory, const struct ncx_layout *layout)
{
  const struct ncx_nest *nest = layout->nest;
  char *next = memory;
  struct ncx_worker *worker = carve (&next, sizeof *worker);
  *worker = (struct ncx_worker){ .layout = layout,
                                 .piece.step = 1,
                                 .piece.row_states = layout->row_states };
  worker->partial = carve (&next, layout->size);
  ncx_partial_clear (layout, worker->partial);
  worker->piece.results
      = carve (&next, nest->results.count * sizeof (struct ncx_result));
  make_buffers (worker, &next);

  int64_t *shifts = carve (&next, shift_count (nest) * sizeof *shifts);
  memset (shifts, 0, shift_count (nest) * sizeof *shifts);
  for (int g = 0; g < nest->groups.count; g++)
    shifts[g] = redirect (worker, g, &next);
  worker->piece.shifts = shifts;
  return worker;
}

/* The largest box of at most LIMIT points that starts at POSITION in BOX and
   is contiguous in it.  */

static struct ncx_box
next_piece (const struct ncx_box *box, int64_t position, int64_t limit)
{
  struct ncx_box piece;
  bool whole = true; /* So far, in the inner dimensions.  */
  for (int d = NCX_MAX_BOX_RANK - 1; d >= 0; d--)
    {
      int64_t extent = box->end[d] - box->first[d], skipped = 0, count = 1;
      if (extent > 1)
        {
          skipped = position % extent;
          position /= extent;
          if (whole)
            count = extent - skipped < limit ? extent - skipped : limit;
          whole = count == extent;
          limit /= extent;
        }
      piece.first[d] = box->first[d] + skipped;
      piece.end[d] = piece.first[d] + count;
    }
  return piece;
}

/* Where WORKER's piece starts in the nest's box WHOLE, counted from 1.  */

static int64_t
stamp_of (const struct ncx_worker *worker, const struct ncx_box *whole)
{
  int64_t position = 0;
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    position = position * whole->end[d] + worker->piece.box.first[d];
  return position + 1;
}

/* How many points of BOX follow each other in WHOLE too, if its outermost loop
   goes by STEP.  Only pieces within such runs are ordered by their stamps.  */

static int64_t
contiguous_points (const struct ncx_box *box, const struct ncx_box *whole,
                   int64_t step)
{
  int64_t points = 1;
  for (int d = NCX_MAX_BOX_RANK - 1; d >= (step > 1); d--)
    {
      points *= box->end[d] - box->first[d];
      if (box->end[d] - box->first[d] < whole->end[d])
        break;
    }
  return points;
}

/* The piece that has just run set errno.  Keep the value if no later piece of
   the nest's box WHOLE has.  */

static void
note_errno (struct ncx_worker *worker, const struct ncx_box *whole)
{
  int64_t stamp = stamp_of (worker, whole);
  if (stamp > worker->partial->errno_stamp)
    {
      worker->partial->errno_stamp = stamp;
      worker->partial->errno_value = errno;
    }
}

/* Make room in every buffer for COUNT terms.  */

static void
reserve_terms (struct ncx_worker *worker, int64_t count)
{
  for (int k = 0; k < worker->layout->nest->term_buffer_count; k++)
    if (worker->piece.terms[k]->count + count > NCX_TERM_CAPACITY)
      ncx_terms_flush (worker->piece.terms[k]);
}

void
ncx_worker_flush (struct ncx_worker *worker)
{
  reserve_terms (worker, NCX_TERM_CAPACITY);
}

void
ncx_worker_run (struct ncx_worker *worker, const struct ncx_binding *binding,
                ncx_kernel *kernel, const struct ncx_box *box, int64_t first,
                int64_t end, struct ncx_result *results)
{
  const struct ncx_nest *nest = binding->nest;
  struct ncx_piece *piece = &worker->piece;
  int64_t per_point = nest->terms_per_point;
  int64_t most = per_point > 0 ? NCX_TERM_CAPACITY / per_point : INT64_MAX;
  /* Strips need longer pieces than cyclic points would give.  */
  if (worker->failure
      || (nest->flags & NCX_NEST_SETS_ERRNO
          && !(nest->flags & NCX_NEST_IN_STRIPS && piece->step > 1)))
    most = ncx_min (most, contiguous_points (box, &binding->box, piece->step));
  /* A thread may have a locale of its own, which printf and strtod heed.  */
  locale_t own_locale = uselocale (worker->layout->locale);
  while (first < end)
    {
      piece->box
          = next_piece (box, first, end - first < most ? end - first : most);
      int64_t points = ncx_box_points (&piece->box);
      if (per_point > 0)
        reserve_terms (worker, points * per_point);

      piece->box.first[0] = worker->origin + piece->step * piece->box.first[0];
      piece->box.end[0]
          = worker->origin + piece->step * (piece->box.end[0] - 1) + 1;
      ncx_results_clear (nest, piece->results);
      errno = 0;
      if (worker->failure)
        ncx_failure_catch (worker->failure, stamp_of (worker, &binding->box),
                           kernel, binding->args, piece);
      else
        kernel (binding->args, piece);
      if (errno)
        note_errno (worker, &binding->box);
      ncx_results_merge (nest, results, piece->results);
      first += points;
    }
  if (worker->layout->locale)
    uselocale (own_locale);
}
