/* Sets of integers as sorted, disjoint runs: {0..9, 20..29} is two runs.
   Small changes are found by binary search and spliced in, and large ones are
   merged through a scratch set.  */

#include "core/set.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

/* So few runs are spliced in one by one, sparing a pass over a long set.  */
enum
{
  FEW_RUNS = 4
};

static _Thread_local struct ncx_set scratch;

static void
reserve (struct ncx_set *set, int64_t count)
{
  if (count <= set->capacity)
    return;
  set->capacity = ncx_most (count, 2 * set->capacity + FEW_RUNS);
  set->runs = ncx_reallocate (set->runs, set->capacity, sizeof *set->runs);
}

void
ncx_set_release (struct ncx_set *set)
{
  free (set->runs);
  *set = (struct ncx_set){ 0 };
}

/* The first run that ends after POINT, or the count.  */

static int64_t
first_after (const struct ncx_set *set, int64_t point)
{
  int64_t low = 0, high = set->count;

  while (low < high)
    {
      int64_t middle = low + (high - low) / 2;
      if (set->runs[middle].high > point)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}

/* Append RUN, which starts no earlier than the last run.  */

static inline void
push (struct ncx_set *set, struct ncx_segment run)
{
  if (ncx_segment_is_empty (run))
    return;
  if (set->count > 0 && run.low <= set->runs[set->count - 1].high)
    {
      struct ncx_segment *last = &set->runs[set->count - 1];
      last->high = ncx_most (last->high, run.high);
      return;
    }
  reserve (set, set->count + 1);
  set->runs[set->count++] = run;
}

/* Where the runs that are in order from START end.  */

static int64_t
sorted_until (const struct ncx_set *set, int64_t start)
{
  int64_t end = ncx_least (start + 1, set->count);

  while (end < set->count && set->runs[end].low > set->runs[end - 1].high)
    end++;
  return end;
}

/* Make OUT the union of the sorted runs I of A and J of B.  */

static void
merge (struct ncx_set *out, const struct ncx_set *a, struct ncx_segment i,
       const struct ncx_set *b, struct ncx_segment j)
{
  const struct ncx_segment *left = a->runs, *right = b->runs;
  int64_t count = 0, end = INT64_MIN;

  reserve (out, ncx_segment_length (i) + ncx_segment_length (j));
  for (struct ncx_segment *runs = out->runs; i.low < i.high || j.low < j.high;)
    {
      struct ncx_segment run
          = j.low == j.high
                    || (i.low < i.high && left[i.low].low < right[j.low].low)
                ? left[i.low++]
                : right[j.low++];
      if (count == 0 || run.low > end)
        runs[count++].low = run.low;
      runs[count - 1].high = end = ncx_most (end, run.high);
    }
  out->count = count;
}

/* Each access appends its runs in order, so there are few sorted sequences,
   and each pass halves their number.  */

void
ncx_set_sort (struct ncx_set *set)
{
  while (sorted_until (set, 0) < set->count)
    {
      int64_t kept = 0;
      for (int64_t start = 0, end; start < set->count; start = end)
        {
          int64_t middle = sorted_until (set, start);
          end = sorted_until (set, middle);
          merge (&scratch, set, (struct ncx_segment){ start, middle }, set,
                 (struct ncx_segment){ middle, end });
          memcpy (set->runs + kept, scratch.runs,
                  scratch.count * sizeof *set->runs);
          kept += scratch.count;
        }
      set->count = kept;
    }
}

void
ncx_set_append (struct ncx_set *set, struct ncx_segment run)
{
  if (set->count == 0 || run.low >= set->runs[set->count - 1].low)
    {
      push (set, run);
      return;
    }
  if (ncx_segment_is_empty (run))
    return;

  /* Sorting before growing keeps repeats from piling up.  */
  if (set->count == set->capacity)
    {
      ncx_set_sort (set);
      reserve (set, 2 * set->count);
    }
  set->runs[set->count++] = run;
}

void
ncx_set_append_strided (struct ncx_set *set, struct ncx_segment run,
                        int64_t stride, int64_t count)
{
  ncx_set_append (set, run);
  reserve (set, set->count + count);

  bool is_last = set->runs[set->count - 1].high == run.high;
  for (int64_t k = 1; k < count; k++)
    {
      run = (struct ncx_segment){ run.low + stride, run.high + stride };
      if (is_last)
        set->runs[set->count++] = run;
      else
        ncx_set_append (set, run);
    }
}

/* Put the COUNT runs at WITH in place of those from FIRST up to END.  */

static void
splice (struct ncx_set *set, int64_t first, int64_t end,
        const struct ncx_segment *with, int64_t count)
{
  reserve (set, set->count + count);
  memmove (set->runs + first + count, set->runs + end,
           (set->count - end) * sizeof *with);
  memcpy (set->runs + first, with, count * sizeof *with);
  set->count += count - (end - first);
}

void
ncx_set_add (struct ncx_set *set, struct ncx_segment run)
{
  if (ncx_segment_is_empty (run))
    return;

  int64_t first = first_after (set, run.low - 1), end = first;
  for (; end < set->count && set->runs[end].low <= run.high; end++)
    {
      run.low = ncx_least (run.low, set->runs[end].low);
      run.high = ncx_most (run.high, set->runs[end].high);
    }
  splice (set, first, end, &run, 1);
}

void
ncx_set_remove (struct ncx_set *set, struct ncx_segment run)
{
  int64_t first = first_after (set, run.low), end = first, count = 0;
  struct ncx_segment rest[2];

  if (ncx_segment_is_empty (run))
    return;
  while (end < set->count && set->runs[end].low < run.high)
    end++;
  if (end == first)
    return;
  if (set->runs[first].low < run.low)
    rest[count++] = (struct ncx_segment){ set->runs[first].low, run.low };
  if (set->runs[end - 1].high > run.high)
    rest[count++] = (struct ncx_segment){ run.high, set->runs[end - 1].high };
  splice (set, first, end, rest, count);
}

void
ncx_set_copy (struct ncx_set *set, const struct ncx_set *other)
{
  reserve (set, other->count);
  set->count = other->count;
  if (other->count > 0)
    memcpy (set->runs, other->runs, other->count * sizeof *set->runs);
}

/* The runs of SET that touch the hull of OTHER.  Only they can change.  */

static struct ncx_segment
window (const struct ncx_set *set, const struct ncx_set *other)
{
  struct ncx_segment hull = ncx_set_hull (other);

  return (struct ncx_segment){ first_after (set, hull.low - 1),
                               ncx_least (first_after (set, hull.high) + 1,
                                          set->count) };
}

void
ncx_set_unite (struct ncx_set *set, const struct ncx_set *other)
{
  if (other->count <= FEW_RUNS)
    {
      for (int64_t j = 0; j < other->count; j++)
        ncx_set_add (set, other->runs[j]);
      return;
    }

  struct ncx_segment runs = window (set, other);
  merge (&scratch, set, runs, other, (struct ncx_segment){ 0, other->count });
  splice (set, runs.low, runs.high, scratch.runs, scratch.count);
}

/* As first_after, given that it is the run FROM or a later one, and mostly a
   near one.  */

static int64_t
skip_to (const struct ncx_set *set, int64_t from, int64_t point)
{
  for (int64_t j = from; j < from + FEW_RUNS; j++)
    if (j == set->count || set->runs[j].high > point)
      return j;
  return first_after (set, point);
}

void
ncx_set_intersect (struct ncx_set *set, const struct ncx_set *other)
{
  scratch.count = 0;
  for (int64_t i = 0, from = 0; i < set->count; i++)
    {
      from = skip_to (other, from, set->runs[i].low);
      for (int64_t j = from;
           j < other->count && other->runs[j].low < set->runs[i].high; j++)
        push (&scratch, ncx_segment_meet (set->runs[i], other->runs[j]));
    }
  ncx_set_copy (set, &scratch);
}

/* Append to OUT what OTHER leaves of RUN.  Its run FROM is the first that ends
   after RUN starts.  */

static void
append_rest (struct ncx_set *out, struct ncx_segment run,
             const struct ncx_set *other, int64_t from)
{
  for (; from < other->count && other->runs[from].low < run.high; from++)
    {
      ncx_set_append (out,
                      (struct ncx_segment){ run.low, other->runs[from].low });
      run.low = other->runs[from].high;
    }
  ncx_set_append (out, run);
}

void
ncx_set_append_outside (struct ncx_set *out, struct ncx_segment run,
                        const struct ncx_set *other)
{
  append_rest (out, run, other, first_after (other, run.low));
}

void
ncx_set_subtract (struct ncx_set *set, const struct ncx_set *other)
{
  if (other->count <= FEW_RUNS)
    {
      for (int64_t j = 0; j < other->count; j++)
        ncx_set_remove (set, other->runs[j]);
      return;
    }

  struct ncx_segment runs = window (set, other);
  if (ncx_segment_is_empty (runs))
    return;
  scratch.count = 0;
  reserve (&scratch, 1);
  for (int64_t i = runs.low, from = 0; i < runs.high; i++)
    {
      from = skip_to (other, from, set->runs[i].low);
      append_rest (&scratch, set->runs[i], other, from);
    }
  splice (set, runs.low, runs.high, scratch.runs, scratch.count);
}

void
ncx_set_shift (struct ncx_set *set, int64_t distance)
{
  for (int64_t i = 0; i < set->count; i++)
    {
      set->runs[i].low += distance;
      set->runs[i].high += distance;
    }
}

void
ncx_set_close_gaps (struct ncx_set *set, int64_t widest)
{
  int64_t last = 0;

  for (int64_t i = 1; i < set->count; i++)
    if (set->runs[i].low - set->runs[last].high <= widest)
      set->runs[last].high = set->runs[i].high;
    else
      set->runs[++last] = set->runs[i];
  set->count = ncx_least (set->count, last + 1);
}

struct ncx_segment
ncx_set_gap (const struct ncx_set *set, struct ncx_segment run)
{
  int64_t next = first_after (set, run.low);
  struct ncx_segment gap
      = { next > 0 ? set->runs[next - 1].high : -NCX_FAR,
          next < set->count ? set->runs[next].low : NCX_FAR };

  return gap.high >= run.high ? gap : (struct ncx_segment){ 0, 0 };
}

struct ncx_segment
ncx_set_first (const struct ncx_set *set, struct ncx_segment within)
{
  int64_t next = first_after (set, within.low);

  return next < set->count ? ncx_segment_meet (set->runs[next], within)
                           : (struct ncx_segment){ 0, 0 };
}

bool
ncx_set_covers (const struct ncx_set *set, struct ncx_segment run)
{
  int64_t next = first_after (set, run.low);

  return next < set->count && ncx_segment_covers (set->runs[next], run);
}

bool
ncx_set_meets (const struct ncx_set *set, struct ncx_segment run)
{
  int64_t next = first_after (set, run.low);

  return !ncx_segment_is_empty (run) && next < set->count
         && set->runs[next].low < run.high;
}

int64_t
ncx_set_size (const struct ncx_set *set)
{
  int64_t size = 0;

  for (int64_t i = 0; i < set->count; i++)
    size += set->runs[i].high - set->runs[i].low;
  return size;
}
