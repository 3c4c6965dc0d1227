/* Sending a scatter's terms to their owners, and adding them there.

   A large scatter stays with its owners, the homes of its targets.  In a round
   each rank has one run of trips.  It sends the terms for other ranks'
   elements to those, and adds what it has and gets in the order of the runs:

       rank 0, trips 0-99:     keeps f[0..99] += ..., sends f[100..103] += ...
       rank 1, trips 100-199:  adds those, and then its own

   So only the terms that cross a border travel, and no rank waits for another
   to add.  A place travels as its offset in all the homed arrays together.  */

#include "ordered/ranks-owners.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "footprint/reach.h"
#include "mpi/gains.h"
#include "mpi/plan/adopt.h"
#include "mpi/plan/watch.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "ordered/terms.h"

enum
{
  SINKS = 8 /* With one, its additions would wait for each other.  */
};

struct ncx_owners
{
  struct ncx_binding *binding;
  const struct ncx_targets *targets;
  struct ncx_array **arrays;
  int count;
};

struct sent_term
{
  int64_t offset : 56;
  uint64_t group : 8;
  union ncx_term_value value;
};

struct foreign_term
{
  int home;
  struct sent_term term;
};

/* Rank FROM has COUNT terms for rank HOME, from its trips that begin at FIRST.
 */
struct notice
{
  int home, from;
  int64_t first, count;
};

/* Homes.  */

static int
element_size (const struct ncx_binding *binding, const struct ncx_reach *reach)
{
  const struct ncx_nest *nest = binding->nest;
  return NCX_TABLE (nest, struct ncx_group,
                    groups)[ncx_nest_access (nest, reach->access)->group]
      .element_size;
}

/* The addresses of REACH differ by multiples of this.  */

static int64_t
stride_of (struct ncx_binding *binding, const struct ncx_reach *reach)
{
  const struct ncx_affine *address
      = &ncx_binding_forms (binding)->accesses[reach->access].address;
  int64_t stride = 0;
  for (int k = 0; k < address->count; k++)
    stride = ncx_gcd (stride, llabs (address->slopes[k].coefficient));
  return stride ? stride : element_size (binding, reach);
}

/* Does no aligned element of SIZE bytes lie across a border of ARRAY's homes?
 */

static bool
keeps_elements_whole (const struct ncx_array *array, int size)
{
  const struct ncx_grid *grid = &array->grid;
  int64_t borders = (int64_t)array->base | array->size;
  for (int k = 0; k < grid->count; k++)
    borders |= grid->cuts[k].stride | grid->cuts[k].period;
  for (int64_t k = 0; grid->moves && k < grid->moves->count; k++)
    borders |= grid->moves->runs[k].offsets.low
               | grid->moves->runs[k].offsets.high;
  return borders % size == 0;
}

/* Bytes between the elements may be pointers, which must not turn stale.  So
   the stride must be known, except in a field.  */

static bool
can_have_owners (struct ncx_binding *binding, const struct ncx_reach *reach)
{
  int size = element_size (binding, reach);
  if (!ncx_reach_lies_in_field (reach)
      && (ncx_reach_is_wild (binding, reach) || reach->scattered
          || !ncx_adopt_can_track (reach)
          || !ncx_access_is_aligned (binding, reach->access, size)))
    return false;
  ncx_targets_give_homes (reach->addresses);
  for (const struct ncx_array *array = NULL;
       (array = ncx_reach_next (reach, array));)
    if (!keeps_elements_whole (array, size))
      return false;
  return true;
}

static void
add_array (struct ncx_owners *owners, struct ncx_array *array)
{
  for (int k = 0; k < owners->count; k++)
    if (owners->arrays[k] == array)
      return;
  owners->arrays = ncx_reallocate (owners->arrays, owners->count + 1,
                                   sizeof (struct ncx_array *));
  owners->arrays[owners->count++] = array;
}

struct ncx_owners *
ncx_owners_new (struct ncx_binding *binding, const struct ncx_targets *targets)
{
  for (int k = 0; k < targets->reach_count; k++)
    if (!can_have_owners (binding, &targets->reaches[k]))
      return NULL;
  struct ncx_owners *owners = ncx_allocate (1, sizeof *owners);
  *owners = (struct ncx_owners){ .binding = binding, .targets = targets };
  for (int k = 0; k < targets->reach_count; k++)
    for (struct ncx_array *array = NULL;
         (array = ncx_reach_next (&targets->reaches[k], array));)
      add_array (owners, array);
  return owners;
}

/* Add to WRITTEN the offsets in ARRAY that REACH may have added to.  What is
   stale already needs no care.  */

static void
append_written (struct ncx_binding *binding, const struct ncx_reach *reach,
                const struct ncx_array *array, struct ncx_set *written)
{
  struct ncx_segment all = ncx_array_offsets (array, reach->addresses);
  int64_t stride = stride_of (binding, reach),
          size = element_size (binding, reach);
  if (array->is_field || stride <= size || ncx_set_covers (&array->stale, all))
    return ncx_set_append (written, all);
  int64_t some
      = ncx_binding_forms (binding)->accesses[reach->access].address.constant
        - (int64_t)array->base;
  for (int64_t at = all.low + ncx_floor_modulo (some - all.low, stride);
       at < all.high; at += stride)
    ncx_set_append (written, (struct ncx_segment){ at, at + size });
}

void
ncx_owners_end (struct ncx_owners *owners)
{
  static struct ncx_set written;
  for (int a = 0; a < owners->count; a++)
    {
      struct ncx_array *array = owners->arrays[a];
      written.count = 0;
      for (int k = 0; k < owners->targets->reach_count; k++)
        append_written (owners->binding, &owners->targets->reaches[k], array,
                        &written);
      ncx_set_sort (&written);
      ncx_watch_spread_write (array->base, &written);
      ncx_array_invalidate (array, &written);
    }
  free (owners->arrays);
  free (owners);
}

/* Terms.  */

/* SIZE bytes from LOW that have one HOME.  An address plus BIAS is its offset.
 */
struct homed_run
{
  uintptr_t low, size;
  int home;
  int64_t bias;
};

static bool
has (const struct homed_run *run, const char *place)
{
  return (uintptr_t)place - run->low < run->size;
}

/* The run from PLACE on.  A place in no array comes from a trip past an exit.
 */

static struct homed_run
run_from (const struct ncx_owners *owners, const char *place)
{
  int64_t before = 0, end;
  for (int k = 0; k < owners->count; before += owners->arrays[k++]->size)
    {
      const struct ncx_array *array = owners->arrays[k];
      int64_t offset = (int64_t)((uintptr_t)place - array->base);
      if (offset < 0 || offset >= array->size)
        continue;
      int home = ncx_grid_owner (&array->grid, offset, &end);
      return (struct homed_run){ (uintptr_t)place,
                                 ncx_least (end, array->size) - offset, home,
                                 before - (int64_t)array->base };
    }
  return (struct homed_run){ (uintptr_t)place, 1, ncx_world.rank, 0 };
}

bool
ncx_owners_are_here (const void *owners, struct ncx_segment addresses)
{
  struct homed_run run = run_from (owners, (const char *)addresses.low);
  return run.home == ncx_world.rank
         && has (&run, (const char *)addresses.high - 1);
}

static char *
place_at (const struct ncx_owners *owners, int64_t offset)
{
  int k = 0;
  for (; offset >= owners->arrays[k]->size; k++)
    offset -= owners->arrays[k]->size;
  return (char *)owners->arrays[k]->base + offset;
}

static void
keep_for_home (struct ncx_log *log, struct foreign_term term)
{
  size_t used = (uintptr_t)log->next - (uintptr_t)log->start;
  struct foreign_term *start = ncx_log_reserve (log, used + sizeof term);
  start[used / sizeof term] = term;
  log->next = log->start + used + sizeof term;
}

/* The first of the terms from TERM up to END whose place is not in RUN.  */

static struct ncx_scatter_term *
skip_run (struct homed_run run, struct ncx_scatter_term *term,
          const struct ncx_scatter_term *end)
{
  while (end - term >= 4
         && (has (&run, term[0].place) & has (&run, term[1].place)
             & has (&run, term[2].place) & has (&run, term[3].place)))
    term += 4;
  while (term != end && has (&run, term->place))
    term++;
  return term;
}

/* Most terms go near the last own one, or the last foreign one.  A foreign
   term is left in the log, as a zero that is added to a zero.  */

static void
sift_group (const struct ncx_owners *owners, struct ncx_chunk_record *record,
            int group)
{
  static union ncx_term_value zeros[SINKS];
  struct ncx_scatter_terms terms = ncx_scatter_terms_of (record, group);
  struct homed_run own = { 0 }, other = { 0 };
  for (struct ncx_scatter_term *term = terms.first;
       (term = skip_run (own, term, terms.end)) != terms.end;)
    {
      struct homed_run run
          = has (&other, term->place) ? other : run_from (owners, term->place);
      if (run.home == ncx_world.rank)
        {
          own = run;
          continue;
        }
      other = run;
      keep_for_home (&record->sorted,
                     (struct foreign_term){ run.home,
                                            { (int64_t)term->place + run.bias,
                                              group, term->value } });
      *term = (struct ncx_scatter_term){
        .place = (char *)&zeros[(term - terms.first) % SINKS]
      };
      term++;
    }
}

void
ncx_owners_sift (const struct ncx_owners *owners,
                 struct ncx_chunk_record *record)
{
  record->sorted.next = record->sorted.start;
  for (int g = 0; g < owners->binding->nest->groups.count; g++)
    if (ncx_group_is_scatter (owners->binding->nest, g))
      sift_group (owners, record, g);
}

#define FOR_EACH_FOREIGN(term, records, count)                                \
  for (int piece = 0; piece < (count); piece++)                               \
    for (const struct foreign_term *(term)                                    \
         = (const void *)(records)[piece].sorted.start;                       \
         (const char *)(term) != (records)[piece].sorted.next; (term)++)

/* Return the foreign terms of COUNT RECORDS, sorted by home.  Set ENDS, which
   are zeros, to where those for each home end.  */

static struct sent_term *
sort_by_home (const struct ncx_chunk_record *records, int count, int64_t *ends)
{
  int64_t total = 0;
  FOR_EACH_FOREIGN (term, records, count)
  ends[term->home]++;
  for (int home = 0; home < ncx_world.size; home++)
    {
      int64_t own = ends[home];
      ends[home] = total;
      total += own;
    }
  struct sent_term *sorted = ncx_reallocate (NULL, total + 1, sizeof *sorted);
  FOR_EACH_FOREIGN (term, records, count)
  sorted[ends[term->home]++] = term->term;
  return sorted;
}

static int
compare_notices (const void *left, const void *right)
{
  const struct notice *a = left, *b = right;
  return (a->first > b->first) - (a->first < b->first);
}

/* Tell the homes how many terms are coming, by the ENDS of those of this
   rank's trips from FIRST.  Return the *COUNT notices for this rank, in order.
 */

static struct notice *
exchange_notices (const int64_t *ends, int64_t first, int64_t *count)
{
  struct notice *notices = ncx_allocate (ncx_world.size, sizeof *notices);
  *count = 0;
  for (int home = 0; home < ncx_world.size; home++)
    {
      int64_t terms = ends[home] - (home ? ends[home - 1] : 0);
      if (terms)
        notices[(*count)++]
            = (struct notice){ home, ncx_world.rank, first, terms };
    }
  notices = ncx_collective_route (notices, count, sizeof *notices);
  qsort (notices, *count, sizeof *notices, compare_notices);
  return notices;
}

/* Send the SORTED terms, which have these ENDS, and return those that the
   COUNT NOTICES announce.  */

static struct sent_term *
exchange_terms (const struct sent_term *sorted, const int64_t *ends,
                const struct notice *notices, int64_t count)
{
  struct ncx_message message = { 0 };
  for (int64_t home = 0, start = 0; home < ncx_world.size;
       start = ends[home++])
    if (ends[home] > start)
      {
        ncx_message_clear (&message);
        ncx_message_add (&message, (uintptr_t)(sorted + start),
                         (ends[home] - start) * (int64_t)sizeof *sorted);
        ncx_message_send (&message, (int)home);
      }

  int64_t total = 0;
  for (int64_t k = 0; k < count; k++)
    total += notices[k].count;
  struct sent_term *got = ncx_reallocate (NULL, total + 1, sizeof *got),
                   *next = got;
  for (int64_t k = 0; k < count; next += notices[k++].count)
    ncx_message_receive_bytes (next, notices[k].count * (int64_t)sizeof *got,
                               notices[k].from);
  ncx_message_wait ();
  free (message.iovecs);
  return got;
}

static void
add_received (const struct ncx_owners *owners, const struct sent_term *sent,
              const struct sent_term *end)
{
  for (; sent != end; sent++)
    {
      struct ncx_scatter_term term
          = { place_at (owners, sent->offset), sent->value };
      ncx_scatter_add (owners->binding->nest, (int)sent->group,
                       (struct ncx_scatter_terms){ &term, &term + 1 });
    }
}

void
ncx_owners_add (const struct ncx_owners *owners,
                const struct ncx_chunk_record *records, int count,
                int64_t first)
{
  int64_t *ends = ncx_allocate (ncx_world.size, sizeof *ends), senders;
  struct sent_term *sorted = sort_by_home (records, count, ends);
  struct notice *notices = exchange_notices (ends, first, &senders);
  struct sent_term *got = exchange_terms (sorted, ends, notices, senders);

  int64_t earlier = 0, total = 0;
  for (int64_t k = 0; k < senders; total += notices[k++].count)
    earlier += notices[k].first < first ? notices[k].count : 0;
  enum ncx_time_use interrupted = ncx_gains_switch (NCX_TIME_SPREAD);
  add_received (owners, got, got + earlier);
  for (int k = 0; k < count; k++)
    ncx_scatters_add (&records[k], 0, 1);
  add_received (owners, got + earlier, got + total);
  ncx_gains_switch (interrupted);
  free (ends);
  free (sorted);
  free (notices);
  free (got);
}
