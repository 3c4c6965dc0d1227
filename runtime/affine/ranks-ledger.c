/* Simulating a tiled nest on all ranks, to find its messages and its time.

   For each rank the ledger keeps a clock, the places of which it lacks a
   current copy, and those that others would fetch from it.  Adding a task
   fetches what it touches and lacks, advances the clocks, and makes what it
   writes lacking everywhere else.  Every rank keeps the whole ledger, and so
   knows what to send without being asked.  */

#include "affine/ranks-ledger.h"

#include <stdlib.h>
#include <string.h>

#include "affine/ranks-points.h"
#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/plan/moves.h"
#include "mpi/world/world.h"

/* In operations.  */
enum
{
  MESSAGE_TIME = 1 << 14,
  RUN_TIME = 64,       /* To copy a run of bytes.  */
  PLANNING_TIME = 256, /* To enter one in the sets.  */
  TASK_TIME = 1 << 14
};

/* Under NCX_MIN_WORK=0 messages take no time, so that small nests are spread.
   Their bytes still count as traffic.  */

static int64_t
sending_time (const struct ncx_set *places)
{
  return ncx_settings.min_work > 0 && places->count > 0
             ? MESSAGE_TIME + RUN_TIME * places->count
                   + NCX_WORK_PER_BYTE * ncx_set_size (places)
             : 0;
}

static struct ncx_account *
new_accounts (void)
{
  struct ncx_account *all = ncx_allocate (ncx_world.size, sizeof *all);

  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      all[rank].last_sent = ncx_allocate (ncx_world.size, sizeof (int));
      for (int to = 0; to < ncx_world.size; to++)
        all[rank].last_sent[to] = NCX_NONE;
    }
  return all;
}

void
ncx_ledger_open (struct ncx_ledger *ledger, const struct ncx_bands_call *call,
                 const struct ncx_plan *plan)
{
  static struct ncx_set tracked;

  *ledger = (struct ncx_ledger){ .homes = ncx_allocate (ncx_world.size,
                                                        sizeof *ledger->homes),
                                 .now.accounts = new_accounts (),
                                 .saved.accounts = new_accounts () };
  ncx_atlas_init (&ledger->atlas, call, plan);
  ncx_atlas_find_stale (&ledger->atlas, &ledger->stale);
  ncx_set_copy (&tracked, &ledger->stale);
  ncx_set_unite (&tracked, &ledger->atlas.written);
  ncx_atlas_sort_by_home (&ledger->atlas, &tracked, ledger->homes);
  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      struct ncx_account *account = &ledger->now.accounts[rank];
      ncx_set_copy (&account->lacks, &ledger->stale);
      ncx_set_subtract (&account->lacks, &ledger->homes[rank]);
      ncx_set_copy (&account->owns, &ledger->homes[rank]);
    }
}

static void
drop_tasks (struct ncx_ledger *ledger, int kept)
{
  while (ledger->now.task_count > kept)
    {
      struct ncx_tile_task *task = &ledger->tasks[--ledger->now.task_count];
      for (int k = 0; k < task->fetch_count; k++)
        ncx_set_release (&task->fetches[k].places);
      free (task->fetches);
      ncx_set_release (&task->written);
    }
}

static void
free_accounts (struct ncx_account *all)
{
  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      ncx_set_release (&all[rank].lacks);
      ncx_set_release (&all[rank].owns);
      free (all[rank].last_sent);
    }
  free (all);
}

void
ncx_ledger_release (struct ncx_ledger *ledger)
{
  drop_tasks (ledger, 0);
  free (ledger->tasks);
  free_accounts (ledger->now.accounts);
  free_accounts (ledger->saved.accounts);
  for (int rank = 0; rank < ncx_world.size; rank++)
    ncx_set_release (&ledger->homes[rank]);
  free (ledger->homes);
  ncx_plan_release (&ledger->moving);
  ncx_set_release (&ledger->stale);
  ncx_atlas_release (&ledger->atlas);
}

static bool
sets_meet (const struct ncx_set *a, const struct ncx_set *b)
{
  if (ncx_set_meets (b, ncx_set_hull (a)))
    for (int64_t i = 0; i < a->count; i++)
      if (ncx_set_meets (b, a->runs[i]))
        return true;
  return false;
}

/* The last task of the rank FROM that wrote any of PLACES, unless LEAST is
   later.  */

static int
last_writer (const struct ncx_ledger *ledger, int from,
             const struct ncx_set *places, int least)
{
  for (int k = ledger->now.task_count - 1; k > least; k--)
    if (ledger->tasks[k].rank == from
        && sets_meet (&ledger->tasks[k].written, places))
      return k;
  return least;
}

/* Have TASK fetch PLACES from the rank FROM, and charge both for the time.  */

static void
add_fetch (struct ncx_ledger *ledger, struct ncx_tile_task *task, int from,
           const struct ncx_set *places)
{
  struct ncx_account *sender = &ledger->now.accounts[from];
  int after
      = last_writer (ledger, from, places, sender->last_sent[task->rank]);
  int64_t time = sending_time (places);

  sender->last_sent[task->rank] = after;
  sender->clock += time / 2;
  task->end = ncx_most (task->end, after < 0 ? 0 : ledger->tasks[after].end)
              + time / 2;
  ledger->now.traffic
      += ncx_most (time, NCX_WORK_PER_BYTE * ncx_set_size (places));
  if (from != ncx_world.rank && task->rank != ncx_world.rank)
    return;

  task->fetches = ncx_reallocate (task->fetches, task->fetch_count + 1,
                                  sizeof *task->fetches);
  struct ncx_fetch *fetch = &task->fetches[task->fetch_count++];
  *fetch = (struct ncx_fetch){ .from = from, .after = after };
  ncx_set_copy (&fetch->places, places);
}

/* Have TASK fetch what its rank lacks of TOUCHED, from whoever owns it.  */

static void
fetch_all (struct ncx_ledger *ledger, struct ncx_tile_task *task,
           const struct ncx_set *touched)
{
  static struct ncx_set due, part;
  struct ncx_account *accounts = ledger->now.accounts;

  ncx_set_copy (&due, touched);
  ncx_set_intersect (&due, &accounts[task->rank].lacks);
  ncx_set_subtract (&accounts[task->rank].lacks, &due);
  if (task->stage != NCX_NONE)
    accounts[task->rank].borrowed
        += ncx_atlas_field_weight (&ledger->atlas, &due);
  for (int from = 0; from < ncx_world.size; from++)
    if (ncx_set_meets (&accounts[from].owns, ncx_set_hull (&due)))
      {
        ncx_set_copy (&part, &due);
        ncx_set_intersect (&part, &accounts[from].owns);
        if (part.count > 0)
          add_fetch (ledger, task, from, &part);
      }
}

/* Append TASK, which touches TOUCHED and takes WORK, and update every rank's
   account.  */

static void
enter (struct ncx_ledger *ledger, struct ncx_tile_task task,
       const struct ncx_set *touched, int64_t work)
{
  struct ncx_account *accounts = ledger->now.accounts;

  task.end = accounts[task.rank].clock;
  fetch_all (ledger, &task, touched);
  accounts[task.rank].clock = task.end
      += work + (ncx_settings.min_work > 0 ? TASK_TIME : 0);
  for (int rank = 0; rank < ncx_world.size; rank++)
    if (rank == task.rank)
      ncx_set_unite (&accounts[rank].owns, &task.written);
    else
      {
        ncx_set_unite (&accounts[rank].lacks, &task.written);
        ncx_set_subtract (&accounts[rank].owns, &task.written);
      }
  ledger->effort
      += TASK_TIME
         + PLANNING_TIME
               * (2 * touched->count + ncx_world.size * task.written.count);
  ledger->tasks = ncx_reallocate (ledger->tasks, ledger->now.task_count + 1,
                                  sizeof *ledger->tasks);
  ledger->tasks[ledger->now.task_count++] = task;
}

void
ncx_ledger_add (struct ncx_ledger *ledger, int rank, int stage,
                const struct ncx_tile *tile, int64_t work)
{
  static struct ncx_set touched;
  struct ncx_tile_task task = { .rank = rank, .stage = stage, .tile = *tile };

  if (ncx_points_touch (&ledger->atlas, stage, tile, &touched, &task.written))
    enter (ledger, task, &touched, work);
  else
    ncx_set_release (&task.written);
}

/* Leave what has been written of ROLE's array with its last writers, if that
   is worth moving its homes.  */

static void
leave_results (struct ncx_ledger *ledger, int role)
{
  const struct ncx_plan *plan = ledger->atlas.plan;
  struct ncx_set *held = ncx_allocate (ncx_world.size, sizeof *held);

  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      ncx_atlas_offsets (&ledger->atlas, &ledger->now.accounts[rank].owns,
                         role, &held[rank]);
      ncx_set_intersect (&held[rank], &plan->roles[role].written);
    }

  bool stay = ncx_moves_plan_staying (&ledger->moving, plan, role, held);
  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      if (stay)
        ncx_set_remove (&ledger->homes[rank],
                        ncx_atlas_places (&ledger->atlas, role));
      ncx_set_release (&held[rank]);
    }
  free (held);
}

void
ncx_ledger_close (struct ncx_ledger *ledger)
{
  for (int role = 0; role < ledger->atlas.plan->role_count; role++)
    if (ledger->atlas.plan->roles[role].written.count > 0)
      leave_results (ledger, role);
  for (int rank = 0; rank < ncx_world.size; rank++)
    enter (ledger, (struct ncx_tile_task){ .rank = rank, .stage = NCX_NONE },
           &ledger->homes[rank], 0);
}

int64_t
ncx_ledger_estimate (const struct ncx_ledger *ledger)
{
  static struct ncx_set away;
  int64_t end = 0;

  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      const struct ncx_account *account = &ledger->now.accounts[rank];
      ncx_set_copy (&away, &ledger->homes[rank]);
      ncx_set_intersect (&away, &account->lacks);
      end = ncx_most (end, account->clock + sending_time (&away));
    }
  return end;
}

int64_t
ncx_ledger_gather_time (const struct ncx_ledger *ledger)
{
  return sending_time (&ledger->stale);
}

static void
copy_balance (struct ncx_balance *to, const struct ncx_balance *from)
{
  to->task_count = from->task_count;
  to->traffic = from->traffic;
  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      struct ncx_account *copy = &to->accounts[rank];
      const struct ncx_account *account = &from->accounts[rank];
      ncx_set_copy (&copy->lacks, &account->lacks);
      ncx_set_copy (&copy->owns, &account->owns);
      copy->clock = account->clock;
      copy->borrowed = account->borrowed;
      memcpy (copy->last_sent, account->last_sent,
              ncx_world.size * sizeof *copy->last_sent);
    }
}

void
ncx_ledger_save (struct ncx_ledger *ledger)
{
  copy_balance (&ledger->saved, &ledger->now);
}

void
ncx_ledger_restore (struct ncx_ledger *ledger)
{
  drop_tasks (ledger, ledger->saved.task_count);
  copy_balance (&ledger->now, &ledger->saved);
}
