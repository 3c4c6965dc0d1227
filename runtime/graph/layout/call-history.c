/* Recording a time loop's calls in a hash table, by loop, trip count and keys.
   A step is recognised as all that has come between two calls of one record,
   its leader: from A B C A B C A, the step is A B C.  */

#include "graph/layout/call-history.h"

#include <stdlib.h>
#include <string.h>

enum
{
  TIMED_CALLS = 64
};

static size_t
bucket_of (const struct ncx_graph_loop_call *call)
{
  uint64_t hash = (uintptr_t)call->graph_loop + call->count;
  for (int i = 0; i < call->graph_loop->key_count; i++)
    hash = hash * 31 + (uint64_t)call->keys[i];
  return (hash * 0x9e3779b97f4a7c15U >> 32) % NCX_CALL_HISTORY_BUCKETS;
}

static void
forget_unplanned (struct ncx_call_history *all)
{
  for (int i = 0; i < NCX_CALL_HISTORY_BUCKETS; i++)
    for (struct ncx_call_record **link = &all->buckets[i], *old;
         (old = *link);)
      if (old->schedule)
        link = &old->next;
      else
        {
          *link = old->next;
          free (old);
          all->count--;
        }
}

static void
make_room (struct ncx_call_history *all)
{
  if (all->tick - all->last_full < (int64_t)2 * NCX_MAX_CALL_RECORDS)
    all->is_overrun = true;
  all->last_full = all->tick;
  forget_unplanned (all);
}

static struct ncx_call_record *
add_new (struct ncx_call_history *all, const struct ncx_graph_loop_call *call,
         struct ncx_call_record **bucket)
{
  size_t key_size = call->graph_loop->key_count * sizeof (int64_t);
  if (all->count == NCX_MAX_CALL_RECORDS)
    make_room (all);
  struct ncx_call_record *new = all->count < NCX_MAX_CALL_RECORDS
                                    ? calloc (1, sizeof *new + key_size)
                                    : NULL;
  if (!new)
    return NULL;
  new->call = *call;
  new->call.keys = memcpy (new->keys, call->keys, key_size);
  new->call.kernels
      = memcpy (new->kernels, call->kernels,
                (call->graph_loop->formula_count + 1) * sizeof *call->kernels);
  new->next = *bucket;
  all->count++;
  return *bucket = new;
}

static void
time_call (const struct ncx_call_history *all, struct ncx_call_record *record)
{
  int64_t now = ncx_clock () - all->untimed;
  if (record->count == 1)
    {
      record->first_time = now;
      record->first_work = all->work;
      record->fastest = INT64_MAX;
    }
  else if (now - record->last_time < record->fastest)
    record->fastest = now - record->last_time;
  record->last_time = now;
}

struct ncx_call_record *
ncx_call_history_add (struct ncx_call_history *all,
                      const struct ncx_graph_loop_call *call)
{
  struct ncx_call_record **bucket = &all->buckets[bucket_of (call)];
  struct ncx_call_record *found = *bucket;
  while (found
         && (found->call.graph_loop != call->graph_loop
             || found->call.count != call->count
             || memcmp (found->keys, call->keys,
                        call->graph_loop->key_count * sizeof (int64_t))
                    != 0))
    found = found->next;
  if (!found && !(found = add_new (all, call, bucket)))
    return NULL;
  if (found->count++ < TIMED_CALLS)
    time_call (all, found);
  all->work += (int64_t)call->count * call->graph_loop->cost;
  found->tick_before = found->tick;
  found->tick = ++all->tick;
  return found;
}

static int
compare_ticks (const void *left, const void *right)
{
  int64_t a = (*(struct ncx_call_record *const *)left)->tick;
  int64_t b = (*(struct ncx_call_record *const *)right)->tick;
  return (a > b) - (a < b);
}

/* A call that has come only once in many steps will hardly come again.  */

int
ncx_call_history_list (const struct ncx_call_history *all,
                       const struct ncx_call_record *leader,
                       struct ncx_call_record **step)
{
  int count = 1;
  step[0] = (struct ncx_call_record *)leader;
  for (int i = 0; i < NCX_CALL_HISTORY_BUCKETS; i++)
    for (struct ncx_call_record *each = all->buckets[i]; each;
         each = each->next)
      if (each != leader && each->tick > leader->tick_before
          && (each->tick_before || leader->count <= 2))
        step[count++] = each;
  qsort (step + 1, count - 1, sizeof (struct ncx_call_record *),
         compare_ticks);
  return count;
}

void
ncx_call_history_restart (struct ncx_call_history *all)
{
  all->untimed = 0;
  for (int i = 0; i < NCX_CALL_HISTORY_BUCKETS; i++)
    for (struct ncx_call_record *each = all->buckets[i]; each;
         each = each->next)
      {
        each->count = 0;
        each->schedule = NULL;
        each->agreed = 0;
      }
}

void
ncx_call_history_clear (struct ncx_call_history *all)
{
  forget_unplanned (all);
  all->tick = all->last_full = all->work = 0;
  all->is_overrun = false;
}
