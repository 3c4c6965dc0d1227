/* Keeping each nest's recent plans, under its key arguments, so that a time
   loop plans only in its first steps.  watch.c voids them all, by raising an
   epoch, when memory that they rest on changes.  Where homes move from nest to
   nest, a plan is kept for each way in which it has found them.

   An entry keeps the epoch from before its plan was made.  Planning that
   changes the table of arrays therefore voids its own entry, and a hit stands
   for planning that would have changed nothing.  Ranks that vote on their hits
   have no need of that.  */

#include "mpi/plan/cache.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "footprint/forms.h"
#include "mpi/gains.h"
#include "mpi/world/message.h"
#include "mpi/plan/moves.h"
#include "mpi/plan/watch.h"
#include "mpi/world/world.h"

enum
{
  /* Enough for the levels of a multigrid cycle, each with two arrays.  */
  FIRST_ENTRIES = 24,
  /* A cache grows while calls come back that it has forgotten, as when each
     step solves plane by plane.  */
  MOST_ENTRIES = 1024
};

struct plan_cache
{
  int64_t clock;
  int count;
  struct ncx_cached_plan **entries;
  uint64_t forgotten; /* The hash of the key of one such call.  */
  int64_t losses;     /* Of entries that still stood.  */
};

/* The last epoch in which a plan rested on a small block.  */
static int64_t small_block_epoch;

static size_t
key_size (const struct ncx_binding *binding)
{
  return binding->nest->key_count * sizeof *binding->args;
}

/* A footprint that sticks out of an unknown object may meet a neighbour on
   one rank and not on another.  The stack and statics are laid out alike.  */

static bool
may_meet_neighbour (const struct ncx_reach *reach)
{
  return !reach->inside
         && (reach->anywhere
             || !(ncx_address_is_on_stack (reach->anchor)
                  || ncx_address_is_static (reach->anchor)));
}

/* Watch the storage that ENTRY's call touches, and note whether its safety
   test could come out differently on another rank.  */

static void
watch (struct ncx_segment addresses)
{
  struct ncx_extent block;

  ncx_watch_storage (addresses);
  if (ncx_storage_is_supplied ((const void *)addresses.low)
      && !ncx_storage_find_holder (addresses.low, &block))
    small_block_epoch = ncx_watch_epoch;
}

bool
ncx_plan_cache_has_small_blocks (void)
{
  return small_block_epoch == ncx_watch_epoch;
}

static void
survey (struct ncx_cached_plan *entry, struct ncx_binding *binding)
{
  const struct ncx_nest *nest = binding->nest;

  entry->doubtful = ncx_reach_has_pointers (nest) || nest->groups.count > 0;
  for (int access = 0; access < nest->accesses.count; access++)
    {
      struct ncx_reach reach = ncx_reach_find (binding, access);
      entry->doubtful |= nest->pairs.count > 0 && may_meet_neighbour (&reach);
      if (reach.inside)
        watch (reach.addresses);
      else if (!reach.anywhere)
        watch (ncx_addresses (reach.anchor, reach.anchor + 1));
    }
}

static bool
stands (const struct ncx_cached_plan *entry)
{
  return entry->epoch == ncx_watch_epoch
         || (entry->rests_on_tables
             && ncx_watch_has_spared (&entry->addresses, entry->epoch));
}

static int64_t
worth (const struct ncx_cached_plan *entry)
{
  return !entry ? 0 : stands (entry) ? entry->last_use : -1;
}

void
ncx_plan_cache_hold (struct ncx_cached_plan *entry)
{
  entry->holds++;
}

void
ncx_plan_cache_let_go (struct ncx_cached_plan *entry)
{
  if (--entry->holds > 0)
    return;
  if (entry->extra)
    entry->release_extra (entry->extra);
  ncx_plan_release (&entry->plan);
  ncx_set_release (&entry->addresses);
  ncx_snapshot_free (entry->snapshot);
  free (entry->bounds);
  free (entry);
}

static uint64_t
hash_key (const int64_t *key, int count)
{
  uint64_t hash = 1;

  for (int k = 0; k < count; k++)
    hash = ncx_scramble (hash) + key[k];
  return hash;
}

static void
grow (struct plan_cache *cache, int count)
{
  cache->entries = ncx_reallocate (cache->entries, count,
                                   sizeof (struct ncx_cached_plan *));
  while (cache->count < count)
    cache->entries[cache->count++] = NULL;
  cache->forgotten = cache->losses = 0;
}

/* The place for a new entry.  The forgotten call is chosen anew after ever
   more losses, so that a cycle of any length comes round to it.  */

static struct ncx_cached_plan **
find_room (struct plan_cache *cache, const struct ncx_binding *binding)
{
  int length = binding->nest->key_count;

  if (cache->count < MOST_ENTRIES
      && cache->forgotten == hash_key (binding->args, length))
    grow (cache, (int)ncx_least (4 * cache->count, MOST_ENTRIES));

  struct ncx_cached_plan **slot = &cache->entries[0];
  for (int i = 1; i < cache->count && *slot; i++)
    if (worth (cache->entries[i]) < worth (*slot))
      slot = &cache->entries[i];
  if (worth (*slot) > 0 && __builtin_popcountll (++cache->losses) == 1)
    cache->forgotten = hash_key ((*slot)->key, length);
  return slot;
}

static struct ncx_cached_plan *
replace (struct plan_cache *cache, struct ncx_binding *binding, int64_t work)
{
  static int64_t last_serial;
  struct ncx_cached_plan **slot = find_room (cache, binding);

  if (*slot)
    ncx_plan_cache_let_go (*slot);

  struct ncx_cached_plan *entry = *slot
      = ncx_allocate (1, sizeof *entry + key_size (binding));
  entry->holds = 1;
  entry->serial = ++last_serial;
  entry->epoch = ncx_watch_epoch;
  entry->work = work;
  entry->variant = binding->variant;
  if (key_size (binding) > 0)
    memcpy (entry->key, binding->args, key_size (binding));
  survey (entry, binding);
  return entry;
}

static bool
matches (const struct ncx_cached_plan *entry,
         const struct ncx_binding *binding, int64_t work)
{
  return stands (entry) && entry->work == work
         && entry->variant == binding->variant
         && (key_size (binding) == 0
             || memcmp (entry->key, binding->args, key_size (binding)) == 0)
         && ncx_plan_fits (&entry->plan);
}

struct ncx_cached_plan *
ncx_plan_cache_find (struct ncx_site *site, struct ncx_binding *binding,
                     int64_t work)
{
  if (!site->target)
    grow (site->target = ncx_allocate (1, sizeof (struct plan_cache)),
          FIRST_ENTRIES);

  struct plan_cache *cache = site->target;
  struct ncx_cached_plan *entry = NULL;
  for (int i = 0; i < cache->count && cache->entries[i] && !entry; i++)
    if (matches (cache->entries[i], binding, work))
      entry = cache->entries[i];
  if (entry && entry->snapshot && !ncx_snapshot_is_current (entry->snapshot))
    entry->epoch = 0;
  if (!entry || entry->epoch == 0)
    entry = replace (cache, binding, work);
  entry->epoch = ncx_watch_epoch;
  entry->last_use = ++cache->clock;
  return entry;
}

static void
collect (void *set, struct ncx_extent extent)
{
  ncx_set_append (set, ncx_addresses (extent.low, extent.high));
}

/* Append to TABLES the addresses of the read ACCESS.  Where its object has no
   known size, the tables that index it, which are watched too, tell.  */

static bool
find_table (struct ncx_binding *binding, int access, struct ncx_set *tables)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  struct ncx_reach reach = ncx_reach_find (binding, access);

  if (reach.anywhere || !(reach.inside || forms->bounded == forms->loads))
    return ncx_footprint_walk (binding, access, &binding->box, collect,
                               tables);
  ncx_set_append (tables, reach.addresses);
  return true;
}

/* Watch the tables of ENTRY's call.  Writes to the stack may have no hooks, so
   a table there is compared with a copy.  False if a change might go
   unnoticed.  */

static bool
watch_tables (struct ncx_cached_plan *entry, struct ncx_binding *binding)
{
  static struct ncx_set tables;

  tables.count = 0;
  for (int axis = 0; axis < binding->nest->axes.count; axis++)
    {
      int table = ncx_reach_table (binding->nest, axis);
      if (table != NCX_NONE && !find_table (binding, table, &tables))
        return false;
    }
  ncx_set_sort (&tables);
  for (int64_t i = 0; i < tables.count; i++)
    {
      if (ncx_address_is_on_stack (tables.runs[i].low))
        return (entry->snapshot = ncx_snapshot_take (binding)) != NULL;
      ncx_watch_table (tables.runs[i]);
    }
  return true;
}

const struct ncx_plan *
ncx_plan_cache_get (struct ncx_cached_plan *entry, struct ncx_binding *binding,
                    ncx_planner *make)
{
  if (entry->made)
    {
      ncx_moves_make (entry->plan.moving);
      return &entry->plan;
    }

  enum ncx_time_use interrupted = ncx_gains_begin_plan ();
  make (&entry->plan, binding, entry->work, ncx_world.rank, ncx_world.size);
  ncx_gains_switch (interrupted);
  ncx_message_charge (NCX_COUNT_PLANS, 1);
  entry->made = true;
  if (entry->plan.scanned && !watch_tables (entry, binding))
    entry->epoch = 0;
  return &entry->plan;
}

/* Only the room for a reduction's copies can still fail on one rank alone.  */

void
ncx_plan_cache_rest_on_tables (struct ncx_cached_plan *entry,
                               struct ncx_binding *binding)
{
  const struct ncx_nest *nest = binding->nest;

  survey (entry, binding);
  for (int access = 0; access < nest->accesses.count; access++)
    {
      struct ncx_reach reach = ncx_reach_find (binding, access);
      ncx_set_add (&entry->addresses, reach.anywhere
                                          ? ncx_addresses (0, NCX_FAR)
                                          : reach.addresses);
    }
  entry->bounded = binding->forms->bounded;
  entry->bounds = ncx_allocate (nest->axes.count, sizeof *entry->bounds);
  for (int axis = 0; axis < nest->axes.count; axis++)
    entry->bounds[axis] = binding->forms->axes[axis].values;
  entry->doubtful = nest->groups.count > 0;
  entry->rests_on_tables = true;
  entry->epoch = ncx_watch_epoch;
}
