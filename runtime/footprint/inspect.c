/* The last resort of the safety test, which settles what arithmetic cannot:
   row pointers, index tables, and loops with awkward bounds.

   For each of two accesses it lists the hull of bytes that each iteration
   touches, and sorts the list by address.  One merging pass through both lists
   then finds any two hulls that overlap and belong to different iterations.
   So y[perm[i]] = x[i] passes if no entry of perm repeats.

   A rough listing has one hull for all trips of a gather (gather.h), such as a
   whole plane of a `double ***'.  Rows that were allocated in order pass with
   that, at the price of one sweep through their pointers.  */

#include <stdlib.h>

#include "footprint/conflict.h"
#include "core/fatal.h"
#include "footprint/gather.h"
#include "footprint/reach.h"

/* The trips of a gather that cost as much as one step of a walk.  */
enum
{
  LISTED_PER_STEP = 4,
  SWEPT_PER_STEP = 64
};

/* A pilot has this fraction of the trips, if that is at least so many.  */
enum
{
  PILOT_SHARE = 64,
  PILOT_TRIPS = 64
};

struct entry
{
  /* A hash of the outer counters.  A collision can only add a conflict.  */
  uint64_t outer;
  struct ncx_extent bytes;
  int64_t iteration;
};

/* What ACCESS touches in each iteration of LEVEL, sorted.  */
struct ncx_listing
{
  int access, level;
  bool is_rough;
  enum ncx_fallback failure;
  struct entry *entries;
  size_t count, capacity;
  bool unsorted;
  struct ncx_listing *next;
};

struct lister
{
  struct ncx_listing *listing;
  struct ncx_walk walk;
  struct ncx_gather gather; /* Unless IS_GATHER, only its access and object. */
  bool is_gather;
  uint64_t outer_loops;
  struct entry entry; /* For the present point, without its bytes.  */
};

static int
compare_entries (const void *left, const void *right)
{
  const struct entry *a = left, *b = right;
  if (a->outer != b->outer)
    return a->outer < b->outer ? -1 : 1;
  return a->bytes.low < b->bytes.low ? -1 : a->bytes.low > b->bytes.low;
}

static bool
grow (struct ncx_listing *listing)
{
  size_t capacity = listing->capacity ? 2 * listing->capacity : 256;
  struct entry *entries
      = reallocarray (listing->entries, capacity, sizeof *entries);
  if (!entries)
    return false;
  listing->entries = entries;
  listing->capacity = capacity;
  return true;
}

/* Add ENTRY to LISTING, or extend the last entry if they adjoin in one
   iteration.  False if memory runs out.  */

static inline bool
append (struct ncx_listing *listing, struct entry entry)
{
  if (listing->count > 0)
    {
      struct entry *last = &listing->entries[listing->count - 1];
      if (last->outer == entry.outer && last->iteration == entry.iteration
          && last->bytes.low <= entry.bytes.low
          && entry.bytes.low <= last->bytes.high)
        {
          last->bytes = ncx_extent_join (last->bytes, entry.bytes);
          return true;
        }
      listing->unsorted |= compare_entries (last, &entry) > 0;
    }
  if (listing->count == listing->capacity && !grow (listing))
    return false;
  listing->entries[listing->count++] = entry;
  return true;
}

static void
list_extent (void *data, struct ncx_extent bytes)
{
  const struct lister *lister = data;
  struct ncx_listing *listing = lister->listing;
  struct entry entry = { lister->entry.outer, bytes, lister->entry.iteration };
  if (lister->is_gather && lister->gather.loop == listing->level)
    entry.iteration = lister->gather.trip;
  if (ncx_extent_is_everything (bytes))
    listing->failure = NCX_FALLBACK_UNBOUNDED;
  else if (bytes.low < bytes.high && !append (listing, entry))
    listing->failure = NCX_FALLBACK_MEMORY;
}

/* List the trips of a gather, if the walk can pay for them.  */

static void
list_gather (struct lister *lister, const struct ncx_interval *values)
{
  struct ncx_listing *listing = lister->listing;
  struct ncx_interval trips = values[lister->gather.loop];
  int64_t steps = ncx_saturate ((ncx_wide)trips.high - trips.low)
                  / (listing->is_rough ? SWEPT_PER_STEP : LISTED_PER_STEP);
  if (steps >= lister->walk.budget)
    {
      listing->failure = NCX_FALLBACK_COSTLY;
      return;
    }
  lister->walk.budget -= steps + 1;
  if (listing->is_rough)
    list_extent (lister, ncx_gather_hull (&lister->gather, values));
  else if (!ncx_gather_visit (&lister->gather, values, list_extent, lister))
    listing->failure = NCX_FALLBACK_UNBOUNDED;
}

static bool
list_point (void *data, const struct ncx_interval *values)
{
  struct lister *lister = data;
  const struct ncx_gather *gather = &lister->gather;
  int level = lister->listing->level;
  uint64_t outer = 0;
  for (uint64_t loops = lister->outer_loops; loops; loops &= loops - 1)
    outer = outer * UINT64_C (4294967311) + values[ncx_axis_first (loops)].low;
  lister->entry.outer = outer;
  lister->entry.iteration = level == NCX_NONE ? 0 : values[level].low;
  if (lister->is_gather)
    list_gather (lister, values);
  else
    list_extent (lister,
                 ncx_walk_extent (gather->access, values, gather->object));
  return !lister->listing->failure;
}

static bool
find_gather (const struct ncx_inspector *inspector, int access,
             struct ncx_gather *gather)
{
  struct ncx_binding *binding = inspector->binding;
  return ncx_gather_find (
      gather, binding, access,
      ncx_access_object (binding, access, inspector->registry));
}

/* Walk the nest to list what LISTING's access touches, and sort that.  */

static void
fill (struct ncx_inspector *inspector, struct ncx_listing *listing)
{
  struct ncx_binding *binding = inspector->binding;
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  const struct ncx_bound_access *access = &forms->accesses[listing->access];
  uint64_t pins = ncx_forms_nesting (forms, listing->level);
  struct lister lister = { .listing = listing };

  /* Between any two points, the outermost loop still separates the hulls.  */
  if (listing->level == NCX_NONE)
    pins = access->needs & ncx_axis_bit (0);
  else
    lister.outer_loops = pins & ~ncx_axis_bit (listing->level);
  uint64_t bounds = ncx_forms_closure (forms, pins);
  int64_t budget = ncx_min (inspector->budget, inspector->most_for_one);
  lister.walk = (struct ncx_walk){ .binding = binding,
                                   .box = inspector->box ? inspector->box
                                                         : &binding->box,
                                   .axes = access->domain | bounds,
                                   .reads = access->needs | bounds,
                                   .pins = pins,
                                   .budget = budget,
                                   .visit = list_point,
                                   .data = &lister };
  lister.is_gather
      = find_gather (inspector, listing->access, &lister.gather)
        && !(bounds & ~access->domain)
        && !(lister.outer_loops & ncx_axis_bit (lister.gather.loop));
  if (lister.is_gather)
    ncx_gather_adapt (&lister.gather, &lister.walk);

  if (ncx_walk_run (&lister.walk) != NCX_WALK_DONE && !listing->failure)
    listing->failure = NCX_FALLBACK_COSTLY;
  inspector->budget -= budget - lister.walk.budget;
  if (!listing->failure && listing->unsorted)
    qsort (listing->entries, listing->count, sizeof *listing->entries,
           compare_entries);
}

/* The listing of ACCESS at LEVEL, which is made on first use.  */

static const struct ncx_listing *
listing_of (struct ncx_inspector *inspector, int access, int level,
            bool is_rough)
{
  struct ncx_listing *listing = inspector->listings;
  while (listing
         && (listing->access != access || listing->level != level
             || listing->is_rough != is_rough))
    listing = listing->next;
  if (listing)
    return listing;

  listing = ncx_allocate (1, sizeof *listing);
  *listing = (struct ncx_listing){ .access = access,
                                   .level = level,
                                   .is_rough = is_rough,
                                   .next = inspector->listings };
  fill (inspector, listing);
  return inspector->listings = listing;
}

/* How far the entries of one list have reached so far.  */
struct frontier
{
  uint64_t outer;
  uintptr_t farthest;
  int64_t iteration;   /* Of the entry that reached farthest.  */
  uintptr_t of_others; /* The farthest of any other iteration.  */
};

static void
advance (struct frontier *frontier, const struct entry *entry)
{
  uintptr_t high = entry->bytes.high;
  if (frontier->outer != entry->outer)
    *frontier = (struct frontier){ .outer = entry->outer };
  if (entry->iteration != frontier->iteration)
    frontier->of_others
        = ncx_max (frontier->of_others, ncx_min (high, frontier->farthest));
  if (high > frontier->farthest)
    {
      frontier->farthest = high;
      frontier->iteration = entry->iteration;
    }
}

/* Does ENTRY overlap an earlier one of the other list, which has reached
   FRONTIER?  Overlaps within one iteration of LEVEL are harmless.  */

static bool
collides (const struct frontier *frontier, const struct entry *entry,
          int level)
{
  bool own = level != NCX_NONE && entry->iteration == frontier->iteration;
  return frontier->outer == entry->outer
         && entry->bytes.low
                < (own ? frontier->of_others : frontier->farthest);
}

static bool
lists_collide (const struct ncx_listing *a, const struct ncx_listing *b)
{
  struct frontier frontiers[2] = { 0 };
  for (size_t i = 0, j = 0; i < a->count || j < b->count;)
    {
      bool from_b
          = i == a->count
            || (j < b->count
                && compare_entries (&a->entries[i], &b->entries[j]) > 0);
      const struct entry *entry = from_b ? &b->entries[j++] : &a->entries[i++];
      if (collides (&frontiers[!from_b], entry, a->level))
        return true;
      advance (&frontiers[from_b], entry);
    }
  return false;
}

/* Does ACCESS of a wavefront only slide along its row, by *SLOPE bytes for
   each column?  Its entries then tell what each column touches.  */

static bool
slides (struct ncx_binding *binding, int access, int64_t *slope)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  const struct ncx_access *described = ncx_binding_access (binding, access);
  for (uint64_t rest = forms->accesses[access].domain & ~ncx_axis_bit (1);
       rest; rest &= rest - 1)
    {
      const struct ncx_bound_axis *axis = &forms->axes[ncx_axis_first (rest)];
      if ((axis->a.axes | axis->b.axes | axis->c.axes) & ncx_axis_bit (1))
        return false;
    }
  *slope = ncx_binding_slope (binding, described->address, 1);
  return !(described->flags & NCX_ACCESS_ANCHORED)
         && !(forms->accesses[access].size.axes & ncx_axis_bit (1));
}

/* Can a row of EARLIER, further ahead than the skew, meet a later row of
   LATER? An opener, which has no slope, is in the first column.  */

static bool
may_be_overtaken (struct ncx_inspector *inspector,
                  const struct ncx_listing *earlier,
                  const struct ncx_listing *later)
{
  struct ncx_binding *binding = inspector->binding;
  const struct ncx_bound_access *accesses = binding->forms->accesses;
  int64_t slope, its_slope;
  if (!(accesses[earlier->access].domain & ncx_axis_bit (1)))
    return false;
  if (!slides (binding, earlier->access, &slope)
      || !slides (binding, later->access, &its_slope)
      || (its_slope != slope
          && accesses[later->access].domain & ncx_axis_bit (1)))
    return true;

  uintptr_t lead = llabs (slope) * (binding->nest->skew + 1);
  uintptr_t length = llabs (its_slope) * (binding->box.end[1] - 1);
  const struct entry *first = later->entries, *end = first + later->count;
  for (size_t k = 0; k < earlier->count; k++)
    {
      const struct entry *a = &earlier->entries[k];
      while (first < end && first->bytes.high <= a->bytes.low)
        first++;
      for (const struct entry *b = first;
           b < end && b->bytes.low < a->bytes.high; b++)
        if (--inspector->budget < 0
            || (a->iteration < b->iteration && a->bytes.low < b->bytes.high
                && (slope >= 0
                        ? a->bytes.low + lead < b->bytes.high - length
                        : a->bytes.high - lead > b->bytes.low + length)))
          return true;
    }
  return false;
}

/* Compare the listings of two ACCESSES, each of which may be ROUGH.  */

static enum ncx_fallback
compare (struct ncx_inspector *inspector, const int accesses[2],
         const bool rough[2], int level)
{
  const struct ncx_listing *a
      = listing_of (inspector, accesses[0], level, rough[0]);
  if (a->failure)
    return a->failure;
  const struct ncx_listing *b
      = listing_of (inspector, accesses[1], level, rough[1]);
  if (b->failure)
    return b->failure;
  bool conflicts = lists_collide (a, b)
                   && (!ncx_is_between_rows (inspector->binding, level)
                       || may_be_overtaken (inspector, a, b)
                       || may_be_overtaken (inspector, b, a));
  return conflicts ? NCX_FALLBACK_OVERLAP : NCX_FALLBACK_NONE;
}

enum ncx_fallback
ncx_conflict_inspect (struct ncx_inspector *inspector, const int accesses[2],
                      int level)
{
  return compare (inspector, accesses, (bool[]){ false, false }, level);
}

/* The trips of the outermost loop are always listed one by one.  */

bool
ncx_conflict_rule_out (struct ncx_inspector *inspector, const int accesses[2],
                       int level)
{
  bool rough[2];
  struct ncx_gather gather;
  for (int k = 0; k < 2; k++)
    rough[k]
        = find_gather (inspector, accesses[k], &gather) && gather.loop > 0;
  return (rough[0] || rough[1])
         && !compare (inspector, accesses, rough, level);
}

bool
ncx_conflict_shows_early (const struct ncx_inspector *inspector,
                          const int accesses[2])
{
  const struct ncx_binding *binding = inspector->binding;
  struct ncx_box box = binding->box;
  int64_t trips = binding->nest->box_rank
                      ? (box.end[0] - box.first[0]) / PILOT_SHARE
                      : 0;
  if (trips < PILOT_TRIPS || ncx_is_between_rows (inspector->binding, 0))
    return false;
  box.end[0] = box.first[0] + trips;
  struct ncx_inspector pilot = *inspector;
  pilot.listings = NULL;
  pilot.box = &box;
  pilot.most_for_one = inspector->most_for_one / (PILOT_SHARE / 4);
  bool conflicts
      = ncx_conflict_inspect (&pilot, accesses, 0) == NCX_FALLBACK_OVERLAP;
  ncx_inspector_release (&pilot);
  return conflicts;
}

void
ncx_inspector_release (struct ncx_inspector *inspector)
{
  while (inspector->listings)
    {
      struct ncx_listing *listing = inspector->listings;
      inspector->listings = listing->next;
      free (listing->entries);
      free (listing);
    }
}
