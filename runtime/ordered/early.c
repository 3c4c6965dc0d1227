/* An element's terms must be added in order, but the first run of trips that
   has any can add them at once.  Which run that is, is guessed from earlier
   calls, for each granule of the targets:

       granule:      0  1  2  3  4  5
       run 1 adds:   x  x  x  x
       run 2 adds:         x  x  x  x       logged only in granules 2 and 3
       first:        1  1  1  1  2  2

   A run logs all its other terms, so the logs show if the guess was wrong: one
   is for a granule of a later run.  The targets are then restored, and the
   work is done again with logs.  The margins of the runs double each time.

   Tests: testsuite/ncx.dg/ordered/early.c.  */

#include "ordered/early.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "footprint/reach.h"
#include "ordered/terms.h"

enum
{
  NOBODY = UINT16_MAX,
  GRANULES_PER_RUN = 512,
  MOST_GRANULES = 1 << 16,
  LEAST_SHIFT = 6,
  LEAST_BYTES_PER_RUN = 16 << LEAST_SHIFT,
  OVERHANG = 7, /* Of an element, beyond the granule in which it starts.  */
  /* Granules only ever go to earlier runs, so they are dealt out afresh after
     so many calls.  */
  LIFETIME = 256
};

static struct ncx_segment
addresses_of (struct ncx_binding *binding, int access, bool *is_inside)
{
  struct ncx_footprint footprint;
  ncx_footprint_find (binding, access, &binding->box, &footprint);
  *is_inside = !footprint.unbounded && (footprint.exact || footprint.clipped);
  return (struct ncx_segment){ (int64_t)footprint.hull.low,
                               (int64_t)footprint.hull.high };
}

static bool
is_shared (const struct ncx_binding *binding, int access, int kind)
{
  const struct ncx_access *it = ncx_binding_access (binding, access);
  return it->group == NCX_NONE
         && (it->flags & (NCX_ACCESS_WRITE | NCX_ACCESS_HOISTED)) == kind;
}

/* May the loop read anything that it stores?  */

static bool
reads_its_stores (struct ncx_binding *binding)
{
  int count = binding->nest->accesses.count;
  bool is_inside;
  for (int write = 0; write < count; write++)
    for (int read = 0;
         read < count && is_shared (binding, write, NCX_ACCESS_WRITE); read++)
      if (is_shared (binding, read, 0)
          && !ncx_segment_is_empty (
              ncx_segment_meet (addresses_of (binding, write, &is_inside),
                                addresses_of (binding, read, &is_inside))))
        return true;
  return false;
}

static bool
can_be_repeated (struct ncx_ordered_call *call)
{
  return !(call->binding.nest->flags & (NCX_NEST_OPAQUE | NCX_NEST_TRUSTED))
         && (call->flags & NCX_ORDERED_UNDOES
             || !reads_its_stores (&call->binding));
}

static bool
is_scatter (const struct ncx_binding *binding, int access)
{
  const struct ncx_access *it = ncx_binding_access (binding, access);
  return it->flags & NCX_ACCESS_WRITE
         && ncx_group_is_scatter (binding->nest, it->group);
}

/* Set SPANS to the targets.  False if one is not known to lie in an object. */

static bool
find_spans (struct ncx_binding *binding, struct ncx_set *spans)
{
  bool is_inside = true;
  spans->count = 0;
  for (int k = 0; k < binding->nest->accesses.count && is_inside; k++)
    if (is_scatter (binding, k))
      ncx_set_add (spans, addresses_of (binding, k, &is_inside));
  return is_inside && spans->count > 0;
}

/* The most granules that SPAN may have, wherever it lies.  */

static int64_t
granules_in (const struct ncx_early *early, struct ncx_segment span)
{
  return (ncx_segment_length (span) >> early->shift) + 2;
}

/* The number of the granule that has ADDRESS, or NCX_NONE.  */

static inline int64_t
granule_at (const struct ncx_early *early, int64_t address)
{
  int64_t before = 0;
  for (int64_t k = 0; k < early->spans.count; k++)
    {
      struct ncx_segment span = early->spans.runs[k];
      if (span.low <= address && address < span.high)
        return before + (address >> early->shift) - (span.low >> early->shift);
      before += granules_in (early, span);
    }
  return NCX_NONE;
}

void
ncx_early_forget (struct ncx_early *early)
{
  for (int64_t g = 0; g < early->count; g++)
    early->next[g] = early->first[g] = early->told[g] = NOBODY;
  early->margin = early->margin / 2 + 1;
  early->is_known = false;
}

/* Cut new spans into granules, for so many RUNS.  */

static void
make_granules (struct ncx_early *early, int runs, int64_t trips)
{
  int64_t most = ncx_least ((int64_t)GRANULES_PER_RUN * runs, MOST_GRANULES);
  early->runs = runs;
  early->trips = trips;
  early->bytes = ncx_set_size (&early->spans);
  for (early->shift = LEAST_SHIFT; early->bytes >> early->shift > most;)
    early->shift++;
  early->count = most + 2 * early->spans.count;
  early->first
      = ncx_reallocate (early->first, early->count, 3 * sizeof *early->first);
  early->told = early->first + early->count;
  early->next = (_Atomic uint16_t *)early->told + early->count;
  early->margin = early->calls = 0;
  ncx_early_forget (early);
}

/* Do the granules still suit the spans?  Those change a little with the bounds
   of index tables.  */

static bool
granules_fit (const struct ncx_early *early, int runs, int64_t trips)
{
  int64_t count = 0;
  for (int64_t k = 0; k < early->spans.count; k++)
    count += granules_in (early, early->spans.runs[k]);
  return runs == early->runs && count <= early->count
         && llabs (trips - early->trips) <= early->trips / GRANULES_PER_RUN
         && llabs (ncx_set_size (&early->spans) - early->bytes)
                <= early->bytes / GRANULES_PER_RUN;
}

static void
find_tables (struct ncx_early *early, struct ncx_binding *binding)
{
  for (int k = 0; k < binding->nest->accesses.count; k++)
    if (is_scatter (binding, k))
      {
        bool is_inside;
        int64_t low = addresses_of (binding, k, &is_inside).low;
        int64_t bias = granule_at (early, low) - (low >> early->shift);
        early->tables[k] = (uintptr_t)early->told + bias * sizeof *early->told;
      }
}

struct ncx_early *
ncx_early_find (struct ncx_ordered_call *call, int runs)
{
  struct ncx_binding *binding = &call->binding;
  if (runs >= NOBODY || !(call->flags & NCX_ORDERED_ADDS_EARLY)
      || !can_be_repeated (call))
    return NULL;
  struct ncx_early *early = call->site->early;
  if (!early)
    {
      early = call->site->early = ncx_allocate (1, sizeof *early);
      early->tables = ncx_allocate (binding->nest->accesses.count,
                                    sizeof *early->tables);
    }
  if (!find_spans (binding, &early->spans)
      || ncx_set_size (&early->spans) / runs < LEAST_BYTES_PER_RUN)
    return NULL;
  if (!granules_fit (early, runs, binding->points))
    make_granules (early, runs, binding->points);
  if (early->calls++ == 0)
    return NULL;
  if (early->calls % LIFETIME == 0)
    ncx_early_forget (early);
  memcpy (early->told, early->first, early->count * sizeof *early->told);
  find_tables (early, binding);
  return early;
}

/* Going through the granules of one run.  */

struct cursor
{
  int64_t span, before;         /* The granules in earlier spans.  */
  int64_t next;                 /* The granule to go on from.  */
  struct ncx_segment addresses; /* Of the one before, with the overhang.  */
};

/* Move CURSOR, which starts as zeros, past the next granule in which RUN may
   add early.  False if there is none.  */

static bool
step (const struct ncx_early *early, int run, struct cursor *cursor)
{
  for (; cursor->span < early->spans.count;
       cursor->span++, cursor->before = cursor->next)
    {
      struct ncx_segment span = early->spans.runs[cursor->span];
      while (cursor->next < cursor->before + granules_in (early, span))
        {
          int64_t low
              = ((span.low >> early->shift) + cursor->next - cursor->before)
                << early->shift;
          cursor->addresses = ncx_segment_meet (
              span, (struct ncx_segment){
                        low, low + (INT64_C (1) << early->shift) + OVERHANG });
          if (early->told[cursor->next++] == run
              && !ncx_segment_is_empty (cursor->addresses))
            return true;
        }
    }
  return false;
}

void
ncx_early_restrict (struct ncx_early *early, int run,
                    bool (*may_add) (const void *data,
                                     struct ncx_segment addresses),
                    const void *data)
{
  memcpy (early->told, early->first, early->count * sizeof *early->told);
  for (struct cursor at = { 0 }; step (early, run, &at);)
    if (!may_add (data, at.addresses))
      early->told[at.next - 1] = 0;
}

void
ncx_early_save (const struct ncx_early *early, int run, struct ncx_log *saved)
{
  int64_t used = 0;
  for (struct cursor at = { 0 }; step (early, run, &at);)
    {
      int64_t size = ncx_segment_length (at.addresses);
      memcpy ((char *)ncx_log_reserve (saved, used + size) + used,
              (const void *)at.addresses.low, size);
      used += size;
    }
}

void
ncx_early_restore (const struct ncx_early *early, int run,
                   const struct ncx_log *saved)
{
  const char *from = saved->start;
  for (struct cursor at = { 0 }; step (early, run, &at);
       from += ncx_segment_length (at.addresses))
    memcpy ((void *)at.addresses.low, from, ncx_segment_length (at.addresses));
}

void
ncx_early_allow (const struct ncx_early *early, int run,
                 struct ncx_chunk *chunk)
{
  chunk->early = (struct ncx_early_terms){ .tables = early->tables,
                                           .shift = early->shift,
                                           .run = run };
}

/* Lower *NEXT to RUN, and return whether it is lower still.  */

static bool
lower (_Atomic uint16_t *next, int run)
{
  uint16_t known = atomic_load_explicit (next, memory_order_relaxed);
  while (known > run && !atomic_compare_exchange_weak (next, &known, run))
    continue;
  return known < run;
}

int64_t
ncx_early_note (struct ncx_early *early, int run,
                const struct ncx_chunk_record *record)
{
  int64_t late = 0;
  for (int g = 0; g < record->call->binding.nest->groups.count; g++)
    {
      struct ncx_scatter_terms terms = ncx_scatter_terms_of (record, g);
      for (; terms.first != terms.end; terms.first++)
        {
          int64_t granule = granule_at (early, (int64_t)terms.first->place);
          if (granule != NCX_NONE)
            late += lower (&early->next[granule], run);
        }
    }
  return late;
}

bool
ncx_early_has_news (const struct ncx_early *early)
{
  return memcmp (early->first, (const void *)early->next,
                 early->count * sizeof *early->first)
         != 0;
}

bool
ncx_early_was_sound (const struct ncx_early *early)
{
  for (int64_t g = 0; g < early->count; g++)
    if (early->next[g] != early->first[g] && early->first[g] != NOBODY)
      return false;
  return true;
}

void
ncx_early_learn (struct ncx_early *early)
{
  if (!ncx_early_was_sound (early))
    early->margin = ncx_least (2 * early->margin, GRANULES_PER_RUN);
  memcpy (early->told, early->first, early->count * sizeof *early->told);
  for (int64_t g = 0; g < early->count; g++)
    if (early->next[g] != early->told[g])
      for (int64_t near = ncx_most (g - early->margin, 0);
           near < ncx_least (g + early->margin + 1, early->count); near++)
        early->first[near] = ncx_least (early->first[near], early->next[g]);
  for (int64_t g = 0; g < early->count; g++)
    early->next[g] = early->told[g] = early->first[g];
  early->is_known = true;
}
