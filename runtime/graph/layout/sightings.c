#include "graph/layout/sightings.h"

#include <stdlib.h>
#include <string.h>

enum
{
  REST = 1 << 22, /* Calls.  */
  TIMED_CALLS = 64
};

static size_t
bucket_of (const struct ncx_member_call *call)
{
  uint64_t hash = (uintptr_t)call->member + call->count;
  for (int i = 0; i < call->member->key_count; i++)
    hash = hash * 31 + (uint64_t)call->keys[i];
  return (hash * 0x9e3779b97f4a7c15U >> 32) % NCX_SIGHTING_BUCKETS;
}

static void
forget_unplanned (struct ncx_sightings *all)
{
  for (int i = 0; i < NCX_SIGHTING_BUCKETS; i++)
    for (struct ncx_sighting **link = &all->buckets[i], *old; (old = *link);)
      if (old->routine)
        link = &old->next;
      else
        {
          *link = old->next;
          free (old);
          all->count--;
        }
}

static void
make_room (struct ncx_sightings *all)
{
  if (all->tick - all->last_full < (int64_t)2 * NCX_MAX_SIGHTINGS)
    atomic_store_explicit (&all->rest, REST, memory_order_relaxed);
  all->last_full = all->tick;
  forget_unplanned (all);
}

static struct ncx_sighting *
add_new (struct ncx_sightings *all, const struct ncx_member_call *call,
         struct ncx_sighting **bucket)
{
  size_t key_size = call->member->key_count * sizeof (int64_t);
  if (all->count == NCX_MAX_SIGHTINGS)
    make_room (all);
  struct ncx_sighting *new = all->count < NCX_MAX_SIGHTINGS
                                 ? calloc (1, sizeof *new + key_size)
                                 : NULL;
  if (!new)
    return NULL;
  new->call = *call;
  new->call.keys = memcpy (new->keys, call->keys, key_size);
  new->call.kernels
      = memcpy (new->kernels, call->kernels,
                (call->member->formula_count + 1) * sizeof *call->kernels);
  new->next = *bucket;
  all->count++;
  return *bucket = new;
}

static void
time_call (const struct ncx_sightings *all, struct ncx_sighting *sighting)
{
  int64_t now = ncx_clock ();
  if (sighting->count == 1)
    {
      sighting->first_time = now;
      sighting->first_work = all->work;
      sighting->fastest = INT64_MAX;
    }
  else if (now - sighting->last_time < sighting->fastest)
    sighting->fastest = now - sighting->last_time;
  sighting->last_time = now;
}

struct ncx_sighting *
ncx_sightings_add (struct ncx_sightings *all,
                   const struct ncx_member_call *call)
{
  struct ncx_sighting **bucket = &all->buckets[bucket_of (call)];
  struct ncx_sighting *found = *bucket;
  while (found
         && (found->call.member != call->member
             || found->call.count != call->count
             || memcmp (found->keys, call->keys,
                        call->member->key_count * sizeof (int64_t))
                    != 0))
    found = found->next;
  if (!found && !(found = add_new (all, call, bucket)))
    return NULL;
  if (found->count++ < TIMED_CALLS)
    time_call (all, found);
  all->work += (int64_t)call->count * call->member->cost;
  found->tick_before = found->tick;
  found->tick = ++all->tick;
  return found;
}

static int
compare_ticks (const void *left, const void *right)
{
  int64_t a = (*(struct ncx_sighting *const *)left)->tick;
  int64_t b = (*(struct ncx_sighting *const *)right)->tick;
  return (a > b) - (a < b);
}

/* A call that has come only once in many steps will hardly come again.  */

int
ncx_sightings_list (const struct ncx_sightings *all,
                    const struct ncx_sighting *leader,
                    struct ncx_sighting **step)
{
  int count = 1;
  step[0] = (struct ncx_sighting *)leader;
  for (int i = 0; i < NCX_SIGHTING_BUCKETS; i++)
    for (struct ncx_sighting *each = all->buckets[i]; each; each = each->next)
      if (each != leader && each->tick > leader->tick_before
          && (each->tick_before || leader->count <= 2))
        step[count++] = each;
  qsort (step + 1, count - 1, sizeof (struct ncx_sighting *), compare_ticks);
  return count;
}

void
ncx_sightings_restart (struct ncx_sightings *all)
{
  for (int i = 0; i < NCX_SIGHTING_BUCKETS; i++)
    for (struct ncx_sighting *each = all->buckets[i]; each; each = each->next)
      {
        each->count = 0;
        each->routine = NULL;
        each->agreed = 0;
      }
}

void
ncx_sightings_clear (struct ncx_sightings *all)
{
  forget_unplanned (all);
  all->tick = all->last_full = all->work = 0;
  all->rest = 0;
}
