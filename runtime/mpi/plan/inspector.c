/* Planning a nest with index tables, of which a rank reads only its own part.
   For y[i] += val[k] * x[col[k]], with k from start[i] to start[i + 1]:

     1. The ranks find the bounds of start and of col (bounds.c).  Those prove
        the nest safe, and tell which arrays it reaches (plan.c).
     2. Each fetches the entries of start that its rows load.
     3. From those it finds its entries of col and val (requests.c), tells
        their homes, and fetches what it lacks of col.
     4. From those it finds its elements of x, and tells their homes.

   The plan and the verdict then stand until a table is written, and the
   tables travel like any other array.  Since a plan is made together, each
   call starts with a vote on whether all ranks still have theirs.

   Bounds do not settle everything: y[perm[i]] is safe only if no entry
   repeats.  A table that such a test asks for is brought to every rank.  */

#include "mpi/plan/inspector.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/exchange.h"
#include "mpi/plan/bounds.h"
#include "mpi/plan/requests.h"
#include "mpi/rescue.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "storage/twins.h"

struct ncx_cached_plan *
ncx_inspector_find (struct ncx_site *site, struct ncx_binding *binding,
                    int64_t work)
{
  struct ncx_cached_plan *entry = ncx_plan_cache_find (site, binding, work);
  bool all_have = false;

  if (!ncx_reach_has_tables (binding->nest))
    return entry;
  NCX_RESCUABLE (all_have = ncx_collective_all (entry->made));
  if (ncx_world.size == 1)
    return NULL;
  if (all_have || !entry->made)
    return entry;
  entry->epoch = 0;
  return ncx_plan_cache_find (site, binding, work);
}

static int
table_of (const struct ncx_binding *binding, uint64_t loads)
{
  return binding->forms->axes[ncx_axis_first (loads)].access;
}

/* The loads that go into finding the addresses of ACCESS.  */

static uint64_t
loads_behind (const struct ncx_binding *binding, int access)
{
  return binding->forms->accesses[access].needs & binding->forms->loads;
}

/* Make the absent tables among LOADS current everywhere, and those that lead
   to them.  */

static void
bring (struct ncx_binding *binding, uint64_t loads)
{
  loads = ncx_forms_closure (binding->forms, loads) & binding->absent;
  for (; loads; loads &= loads - 1)
    {
      ncx_reach_share (binding, table_of (binding, loads));
      binding->absent &= ~ncx_axis_bit (ncx_axis_first (loads));
    }
  binding->has_current_tables = false;
  ncx_binding_trust_tables (binding);
}

static void
bring_all (struct ncx_binding *binding)
{
  ncx_reach_share_tables (binding);
  binding->absent = 0;
}

static void
join_masks (const void *context, void *into, const void *later)
{
  (void)context;
  *(uint64_t *)into |= *(const uint64_t *)later;
}

/* Bring the tables that any rank has missed.  Were there some?  Finding the
   object of an access may miss one too.  */

static bool
bring_missed (struct ncx_binding *binding)
{
  if (!binding->absent)
    return false;
  for (int access = 0; access < binding->nest->accesses.count; access++)
    ncx_access_home (binding, access);

  uint64_t missed = binding->missed & binding->absent;
  ncx_collective_reduce (&missed, sizeof missed, join_masks, NULL);
  if (missed)
    bring (binding, missed);
  return missed != 0;
}

static bool
meets_stale (struct ncx_binding *binding, int access)
{
  struct ncx_reach reach = ncx_reach_find (binding, access);

  for (const struct ncx_array *array = NULL;
       (array = ncx_reach_next (&reach, array));)
    if (ncx_set_meets (&array->stale,
                       ncx_array_offsets (array, reach.addresses)))
      return true;
  return false;
}

/* The loads that lead to writes outside fields.  Every rank must be able to
   tell where those bytes will have their homes.  */

static uint64_t
loads_behind_homeless_writes (struct ncx_binding *binding)
{
  uint64_t loads = 0;

  for (int access = 0; access < binding->nest->accesses.count; access++)
    if (ncx_reach_matters (binding->nest, access)
        && loads_behind (binding, access))
      {
        struct ncx_reach reach = ncx_reach_find (binding, access);
        if (reach.write && !ncx_reach_lies_in_field (&reach))
          loads |= loads_behind (binding, access);
      }
  return loads;
}

/* Make current everywhere what the first and the last point load of the absent
   tables.  That shows which objects the accesses stay in, where the bounds are
   too loose, as when lists are padded with -1.  */

static void
bring_ends (struct ncx_binding *binding)
{
  for (int last = 0; last < 2; last++)
    {
      struct ncx_binding point = *binding;
      point.box = ncx_box_end (&binding->box, last);
      point.absent = 0;
      for (uint64_t loads = binding->absent; loads; loads &= loads - 1)
        ncx_reach_share (&point, table_of (binding, loads));
    }
  binding->forms->has_current_ends = true;
}

/* Bound the tables, and leave the stale ones where they are if that works.  */

static void
survey_tables (struct ncx_binding *binding, int64_t work)
{
  ncx_bounds_find (binding, work);
  if (binding->forms->bounded != binding->forms->loads)
    return bring_all (binding);
  for (uint64_t loads = binding->forms->loads; loads; loads &= loads - 1)
    if (meets_stale (binding, table_of (binding, loads)))
      binding->absent |= ncx_axis_bit (ncx_axis_first (loads));

  uint64_t needed = loads_behind_homeless_writes (binding);
  ncx_bounds_find_ascending (binding, binding->absent & ~needed);
  bring_ends (binding);
  bring (binding, needed);
}

/* Can PLAN be carried out with no rank reading another's entries?  */

static bool
spares_tables (const struct ncx_plan *plan, const struct ncx_binding *binding)
{
  return plan->unspread == NCX_UNSPREAD_NONE && plan->loose_count == 0
         && binding->forms->bounded == binding->forms->loads;
}

static void
recall_tables (const struct ncx_cached_plan *entry,
               struct ncx_binding *binding)
{
  ncx_binding_forms (binding);
  for (uint64_t loads = entry->bounded; loads; loads &= loads - 1)
    ncx_binding_bound (binding, ncx_axis_first (loads),
                       entry->bounds[ncx_axis_first (loads)]);
  if (spares_tables (&entry->plan, binding) && !ncx_twins_exist ())
    binding->absent = binding->forms->loads;
  else
    bring_all (binding);
}

struct ncx_verdict
ncx_inspector_test (struct ncx_cached_plan *entry, struct ncx_site *site,
                    struct ncx_binding *binding)
{
  struct ncx_verdict verdict = { .fallback = NCX_FALLBACK_NONE };

  if (!ncx_reach_has_tables (binding->nest))
    return ncx_safety_test (site, binding, entry->work);
  if (entry->made)
    recall_tables (entry, binding);
  else
    survey_tables (binding, entry->work);
  entry->doubtful |= !entry->made;
  if (entry->rests_on_tables && !ncx_twins_exist ())
    ncx_binding_trust_tables (binding);
  else
    do
      verdict = ncx_safety_test (site, binding, entry->work);
    while (bring_missed (binding));
  return verdict;
}

/* Fetch what PLAN's links read, so far, of the tables of LOADS.  */

static void
fetch_own_entries (const struct ncx_plan *plan, struct ncx_binding *binding,
                   uint64_t loads)
{
  struct ncx_plan reads = *plan;
  bool *has_table = ncx_allocate (plan->role_count + 1, sizeof *has_table);

  for (; loads; loads &= loads - 1)
    for (int u = 0; u < plan->use_count; u++)
      if (plan->uses[u].reach.access == table_of (binding, loads))
        has_table[plan->uses[u].role] = true;
  reads.links = ncx_allocate (plan->link_count + 1, sizeof *reads.links);
  reads.link_count = 0;
  for (int i = 0; i < plan->link_count; i++)
    if (has_table[plan->links[i].role])
      {
        struct ncx_link *link = &reads.links[reads.link_count++];
        *link = plan->links[i];
        link->ours.written.count = link->theirs.written.count = 0;
      }
  ncx_exchange_begin (&reads);
  ncx_message_wait ();
  free (reads.links);
  free (has_table);
}

/* Link the uses that need the tables of READY, and not only those of
   LINKED.  */

static void
link_uses (struct ncx_plan *plan, struct ncx_binding *binding, uint64_t linked,
           uint64_t ready)
{
  struct ncx_requests requests = { 0 };
  bool has_any = false;

  for (int u = 0; u < plan->use_count; u++)
    {
      uint64_t loads = loads_behind (binding, plan->uses[u].reach.access);
      if (plan->uses[u].reach.indirect && loads & ~linked && !(loads & ~ready))
        {
          ncx_requests_find (&requests, plan, binding, &plan->uses[u]);
          has_any = true;
        }
    }
  if (!has_any)
    return;
  ncx_plan_link_requests (plan, requests.list, requests.count);
  requests.list = ncx_collective_route (requests.list, &requests.count,
                                        sizeof *requests.list);
  ncx_plan_link_requests (plan, requests.list, requests.count);
  free (requests.list);
}

/* Link PLAN's indirect uses, each as soon as its tables can be fetched.  */

static void
link_indirect_uses (struct ncx_plan *plan, struct ncx_binding *binding)
{
  uint64_t all = binding->forms->loads, absent = binding->absent;

  for (uint64_t linked = 0, ready; linked != all; linked = ready)
    {
      ready = all & ~absent;
      for (uint64_t loads = absent; loads; loads &= loads - 1)
        if (!(loads_behind (binding, table_of (binding, loads)) & ~linked))
          ready |= ncx_axis_bit (ncx_axis_first (loads));
      if (ready & ~linked & absent)
        fetch_own_entries (plan, binding, ready & ~linked & absent);
      binding->absent = 0;
      link_uses (plan, binding, linked, ready);
      binding->absent = absent;
    }
}

static void
make_plan (struct ncx_plan *plan, struct ncx_binding *binding, int64_t work,
           int rank, int size)
{
  ncx_plan_make (plan, binding, work, rank, size);
  if (bring_missed (binding))
    {
      ncx_plan_release (plan);
      return make_plan (plan, binding, work, rank, size);
    }
  if (binding->absent && !spares_tables (plan, binding))
    bring_all (binding);
  if (plan->unspread != NCX_UNSPREAD_NONE)
    return;
  link_indirect_uses (plan, binding);
  plan->scanned = true;
}

const struct ncx_plan *
ncx_inspector_plan (struct ncx_cached_plan *entry, struct ncx_binding *binding)
{
  if (entry->made || !ncx_reach_has_tables (binding->nest))
    return ncx_plan_cache_get (entry, binding, ncx_plan_make);
  if (ncx_plan_cache_get (entry, binding, make_plan)->unspread
          == NCX_UNSPREAD_NONE
      && entry->epoch != 0)
    ncx_plan_cache_rest_on_tables (entry, binding);
  return &entry->plan;
}
