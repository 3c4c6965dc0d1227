/* ncx_sort within one process: checking its arguments, choosing the method by
   NCX_SORT, and letting threads act as the sorters of sorters.h.  The default
   method needs no sorters here, since threads can merge runs where they lie
   (runs.c).  */

#include "sort/local.h"

#include <errno.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "sort/runs.h"
#include "threads/pool.h"
#include "threads/stack.h"

enum
{
  /* Larger elements are moved once, after their offsets have been sorted.  */
  LARGEST_MOVED = 128
};

static const struct
{
  ncx_sort_method *run;
  const char *line; /* In the profile.  */
} methods[] = { { ncx_sort_by_merge, "(ncx_sort by merge)" },
                { ncx_sort_by_split, "(ncx_sort by split)" },
                { ncx_sort_by_replicate, "(ncx_sort by replicate)" },
                { ncx_sort_by_sample, "(ncx_sort by sample)" } };

static ncx_sort_method *wanted;

__attribute__ ((constructor (101))) static void
read_method (void)
{
  static const char *const names[]
      = { "merge", "split", "replicate", "sample", NULL };
  int k = ncx_environment_choice ("NCX_SORT", names, -1);

  wanted = k < 0 ? NULL : methods[k].run;
}

static struct ncx_line *
line_of (ncx_sort_method *method)
{
  int k = 0;

  while (methods[k].run != method)
    k++;
  return ncx_profile_line (methods[k].line, 0);
}

bool
ncx_sort_begin (struct ncx_sort_call *call, void *base, size_t count,
                size_t size, int (*compare) (const void *, const void *),
                ncx_sort_method *usual)
{
  if (count < 2 || size == 0)
    return false;
  if (!base || !compare)
    ncx_fatal (NULL, 0, "ncx_sort was given a null %s",
               base ? "comparator" : "array");
  if (count > (PTRDIFF_MAX >> 4) / size)
    ncx_fatal (NULL, 0,
               "ncx_sort was given %zu elements of %zu bytes, which is more "
               "than any memory holds",
               count, size);

  *call = (struct ncx_sort_call){ .base = base,
                                  .count = count,
                                  .order = { size, compare, NULL, false },
                                  .method = wanted ? wanted : usual,
                                  .users_errno = errno };
  call->line = line_of (call->method);
  call->start = call->line ? ncx_clock () : 0;
  return true;
}

void
ncx_sort_end (const struct ncx_sort_call *call)
{
  if (call->line)
    {
      ncx_profile_count (call->line, NCX_COUNT_CALLS, 1);
      ncx_profile_count (call->line, NCX_COUNT_TIME,
                         ncx_clock () - call->start);
      ncx_trace_event (call->line, "sort", call->start);
    }
  errno = call->users_errno;
}

/* Threads as sorters.  They see each other's tables and parts.  */

static void
each_thread (struct ncx_sorters *sorters,
             void (*fn) (void *data, int64_t part), void *data)
{
  ncx_pool_for (sorters->part_count, fn, data);
}

static void
gather_nothing (struct ncx_sorters *sorters, void *table, size_t row_size)
{
  (void)sorters, (void)table, (void)row_size;
}

struct exchange
{
  const struct ncx_sorters *sorters;
  char **rooms;
};

static void
collect_slices (void *data, int64_t to)
{
  const struct exchange *exchange = data;
  const struct ncx_sorters *sorters = exchange->sorters;
  struct ncx_part *parts = sorters->parts;
  int64_t *starts = parts[to].starts;
  size_t size = sorters->order.size;

  for (int from = 0; from < sorters->count; from++)
    starts[from + 1] = starts[from] + parts[from].slices[to].high
                       - parts[from].slices[to].low;
  exchange->rooms[to] = ncx_part_make_room (sorters, &parts[to]);
  for (int from = 0; from < sorters->count; from++)
    memcpy (exchange->rooms[to] + starts[from] * size,
            parts[from].data + parts[from].slices[to].low * size,
            (starts[from + 1] - starts[from]) * size);
}

static void
exchange_by_copying (struct ncx_sorters *sorters)
{
  char **rooms = ncx_allocate (sorters->count, sizeof *rooms);

  ncx_pool_for (sorters->count, collect_slices,
                &(struct exchange){ sorters, rooms });
  for (int k = 0; k < sorters->count; k++)
    ncx_part_accept (sorters, &sorters->parts[k], rooms[k]);
  free (rooms);
}

struct copying
{
  const struct ncx_sorters *sorters;
  char *array;
  bool into_parts;
};

static void
copy_part (void *data, int64_t k)
{
  const struct copying *copying = data;
  const struct ncx_part *parts = copying->sorters->parts;
  size_t size = copying->sorters->order.size;
  char *place = copying->array;

  for (int before = 0; before < k; before++)
    place += parts[before].count * size;
  memcpy (copying->into_parts ? parts[k].data : place,
          copying->into_parts ? place : parts[k].data, parts[k].count * size);
}

static void
sort_in_parts (const struct ncx_sort_call *call, struct ncx_order order,
               char *array)
{
  static const struct ncx_medium threads
      = { each_thread, gather_nothing, exchange_by_copying };
  struct ncx_sorters sorters = { .medium = &threads,
                                 .order = order,
                                 .total = call->count,
                                 .count = ncx_pool_size () };

  ncx_sorters_start (&sorters, 0, sorters.count);
  ncx_pool_for (sorters.count, copy_part,
                &(struct copying){ &sorters, array, true });
  call->method (&sorters);
  ncx_pool_for (sorters.count, copy_part,
                &(struct copying){ &sorters, array, false });
  ncx_sorters_finish (&sorters);
}

static bool
is_pool_free (void)
{
  if (!ncx_pool_acquire ())
    return false;
  ncx_pool_release ();
  return true;
}

/* Threads can merge where the runs lie, with no parts to copy.  */

static void
sort_array (const struct ncx_sort_call *call, struct ncx_order order,
            char *array)
{
  bool shared = ncx_runs_are_worth_sharing (call->count, ncx_pool_size ())
                && is_pool_free ();

  ncx_profile_count (call->line,
                     shared ? NCX_COUNT_PARALLEL : NCX_COUNT_IN_PLACE, 1);
  if (shared && call->method != ncx_sort_by_merge)
    sort_in_parts (call, order, array);
  else
    {
      char *spare = ncx_runs_allocate (call->count, order.size);
      ncx_runs_sort (&order, array, spare, call->count);
      free (spare);
    }
}

struct ncx_order
ncx_sort_offset_order (const struct ncx_sort_call *call)
{
  struct ncx_order order = call->order;

  order.size = sizeof (int64_t);
  order.table = call->base;
  return order;
}

struct permuting
{
  const struct ncx_sort_call *call;
  const int64_t *offsets;
  char *spare;
};

static void
fetch_element (void *data, int64_t k)
{
  const struct permuting *permuting = data;
  size_t size = permuting->call->order.size;

  memcpy (permuting->spare + k * size,
          permuting->call->base + permuting->offsets[k], size);
}

void
ncx_sort_permute (const struct ncx_sort_call *call, const int64_t *offsets)
{
  char *spare = ncx_runs_allocate (call->count, call->order.size);

  ncx_pool_for (call->count, fetch_element,
                &(struct permuting){ call, offsets, spare });
  memcpy (call->base, spare, call->count * call->order.size);
  free (spare);
}

void
ncx_sort_locally (const struct ncx_sort_call *call)
{
  if (ncx_stack_is_tight ())
    {
      NCX_STACK_CALL (ncx_sort_locally, call);
      return;
    }
  if (call->order.size <= LARGEST_MOVED)
    {
      sort_array (call, call->order, call->base);
      return;
    }

  int64_t *offsets = ncx_runs_allocate (call->count, sizeof *offsets);
  for (int64_t k = 0; k < call->count; k++)
    offsets[k] = k * call->order.size;
  sort_array (call, ncx_sort_offset_order (call), (char *)offsets);
  ncx_sort_permute (call, offsets);
  free (offsets);
}
