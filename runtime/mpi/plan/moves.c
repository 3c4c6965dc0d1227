/* Letting homes follow the nests.

   A rank that writes another's bytes fetches them and sends them back.  If
   they are many, the writer becomes their home instead, and then they travel
   only when some other rank needs them.  In

       b[j][i] += a[i][j];  a[i][j] += 1;

   the rank that has row j of b takes over column j of a in the first step, and
   later steps send nothing.  Solves along each axis in turn become transposes.

   Every rank works out what each will write (writes.c), so all know the new
   homes without a message.  Bytes that two ranks may write stay where they
   are.  The result is a table of exceptions to the array's grid (grid.h),
   which is empty again once the array has been written as the grid has it.  */

#include "mpi/plan/moves.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "map/mapping.h"
#include "mpi/exchange.h"
#include "mpi/pages.h"
#include "mpi/pending.h"
#include "mpi/plan/requests.h"
#include "mpi/plan/writes.h"
#include "mpi/rescue.h"
#include "mpi/world/message.h"

/* Nests on an array without exceptions can share exchanges (overlap.c), so a
   face or a misaligned rim is sent home.  An array gets its first exceptions
   from a nest that writes these bytes or this fraction of it, and that
   fraction of them away from home.  */
enum
{
  WRITTEN_BYTES = 256 << 10,
  WRITTEN_FRACTION = 64,
  FOREIGN_FRACTION = 32,
  /* A field's distribution is the user's, so this fraction must move.  */
  FIELD_FRACTION = 4,
  /* When the homes go back to the grid's, exceptions of up to this fraction of
     those bytes go with them, such as a border that the nest leaves out.  */
  REST_FRACTION = 4
};

struct mover
{
  const struct ncx_plan *plan;
  struct ncx_binding *binding;
  const struct ncx_role *role;
  struct ncx_plan *moving; /* Gets the new homes.  */
  struct ncx_writes writes;

  struct ncx_move *runs; /* The new exceptions, in no order.  */
  int64_t count, capacity;
  struct ncx_requests transfers;
};

typedef void stray_visitor (struct mover *mover, struct ncx_move move,
                            int old_home);

/* VISIT the runs that are taken by another rank than their home in GRID, if
   VISIT is not NULL.  Return their size.  */

static int64_t
visit_strays (struct mover *mover, const struct ncx_grid *grid,
              stray_visitor *visit)
{
  int64_t bytes = 0;

  for (int rank = 0; rank < mover->plan->size; rank++)
    {
      const struct ncx_set *taken = &mover->writes.by_rank[rank].taken;
      int64_t end = -NCX_FAR;
      int home = rank;
      for (int64_t i = 0; i < taken->count; i++)
        for (struct ncx_segment run = taken->runs[i]; run.low < run.high;
             run.low = end)
          {
            if (run.low >= end)
              home = ncx_grid_owner (grid, run.low, &end);
            struct ncx_move move
                = { { run.low, ncx_least (end, run.high) }, rank };
            if (home != rank)
              bytes += ncx_segment_length (move.offsets);
            if (home != rank && visit)
              visit (mover, move, home);
          }
    }
  return bytes;
}

static void
add_exception (struct mover *mover, struct ncx_move move, int old_home)
{
  (void)old_home;
  if (mover->count == mover->capacity)
    {
      mover->capacity = 2 * mover->capacity + 64;
      mover->runs
          = ncx_reallocate (mover->runs, mover->capacity, sizeof *mover->runs);
    }
  mover->runs[mover->count++] = move;
}

/* Keep what the nest leaves of the exceptions OLD.  */

static void
keep_exceptions (struct mover *mover, const struct ncx_moves *old)
{
  static struct ncx_set rest;

  for (int64_t i = 0; old && i < old->count; i++)
    {
      rest.count = 0;
      ncx_set_append_outside (&rest, old->runs[i].offsets,
                              &mover->writes.taken);
      for (int64_t k = 0; k < rest.count; k++)
        add_exception (mover,
                       (struct ncx_move){ rest.runs[k], old->runs[i].home },
                       NCX_NONE);
    }
}

static int
compare_moves (const void *a, const void *b)
{
  const struct ncx_move *x = a, *y = b;

  return (x->offsets.low > y->offsets.low) - (x->offsets.low < y->offsets.low);
}

/* The exceptions after the move; NULL if there are none.  Runs that touch are
   joined, so that equal homes have equal hashes.  */

static struct ncx_moves *
make_table (struct mover *mover)
{
  struct ncx_grid plain = mover->role->array->grid;

  keep_exceptions (mover, plain.moves);
  plain.moves = NULL;
  visit_strays (mover, &plain, add_exception);
  if (mover->count == 0)
    return NULL;
  qsort (mover->runs, mover->count, sizeof *mover->runs, compare_moves);

  struct ncx_moves *table
      = ncx_allocate (1, sizeof *table + mover->count * sizeof *table->runs);
  for (int64_t i = 0; i < mover->count; i++)
    {
      struct ncx_move move = mover->runs[i];
      while (i + 1 < mover->count && mover->runs[i + 1].home == move.home
             && mover->runs[i + 1].offsets.low == move.offsets.high)
        move.offsets.high = mover->runs[++i].offsets.high;
      table->runs[table->count++] = move;
      table->hash = ncx_scramble (ncx_scramble (table->hash + move.offsets.low)
                                  + move.offsets.high)
                    + move.home;
    }
  table->holds = 1;
  return table;
}

/* Have the values of MOVE go from OLD_HOME to the new one, if this rank is
   either.  The array is the last that the moving plan has been given.  */

static void
add_transfer (struct mover *mover, struct ncx_move move, int old_home)
{
  static struct ncx_set needed;
  const struct ncx_plan *moving = mover->moving;

  if (move.home != moving->rank && old_home != moving->rank)
    return;
  needed.count = 0;
  ncx_set_append_outside (&needed, move.offsets,
                          &mover->writes.by_rank[move.home].overwritten);
  for (int64_t i = 0; i < needed.count; i++)
    ncx_requests_add (&mover->transfers,
                      (struct ncx_request){ .home = old_home,
                                            .rank = move.home,
                                            .role = moving->role_count - 1,
                                            .run = needed.runs[i] });
}

/* Give the rest of the exceptions to the homes that the grid names, if the
   writers are those homes and leave little.  Later nests can then share
   exchanges again.  */

static void
restore_rest (struct mover *mover, int64_t moved)
{
  struct ncx_grid plain = mover->role->array->grid;
  const struct ncx_moves *old = plain.moves;
  struct ncx_set rest = { 0 };

  plain.moves = NULL;
  if (!old || visit_strays (mover, &plain, NULL) > 0)
    return;
  for (int64_t i = 0; i < old->count; i++)
    ncx_set_append_outside (&rest, old->runs[i].offsets, &mover->writes.taken);
  if (ncx_set_size (&rest) <= moved / REST_FRACTION)
    {
      for (int64_t i = 0, end; i < rest.count; i++)
        for (int64_t at = rest.runs[i].low; at < rest.runs[i].high; at = end)
          {
            int home = ncx_grid_owner (&plain, at, &end);
            end = ncx_least (end, rest.runs[i].high);
            ncx_set_append (&mover->writes.by_rank[home].taken,
                            (struct ncx_segment){ at, end });
          }
      for (int rank = 0; rank < mover->plan->size; rank++)
        ncx_set_sort (&mover->writes.by_rank[rank].taken);
      ncx_set_unite (&mover->writes.taken, &rest);
    }
  ncx_set_release (&rest);
}

/* Enter the array with its new homes in the moving plan.  */

static void
record_homes (struct mover *mover)
{
  int role = ncx_plan_role (mover->moving, mover->role->array);

  mover->moving->roles[role].is_moving = true;
  mover->moving->roles[role].new_homes = make_table (mover);
}

static void
record_transfers (struct mover *mover)
{
  visit_strays (mover, &mover->role->array->grid, add_transfer);
  ncx_plan_link_requests (mover->moving, mover->transfers.list,
                          mover->transfers.count);
  free (mover->transfers.list);
}

/* If the job died in the nest, a new home would save old bytes to a mapped
   file.  The rows of a cyclic field are dealt for the balance of an
   elimination.  */

static bool
is_fixed (const struct ncx_array *array)
{
  for (int k = 0; array->is_field && k < array->grid.count; k++)
    if (array->grid.cuts[k].cycle)
      return true;
  return ncx_mapping_at (array->base);
}

bool
ncx_moves_follow (const struct ncx_array *array, struct ncx_segment hull,
                  int64_t bytes)
{
  int64_t least = array->is_field ? array->size / FIELD_FRACTION
                                  : ncx_least (WRITTEN_BYTES,
                                               array->size / WRITTEN_FRACTION);

  return !is_fixed (array)
         && (bytes >= least || ncx_grid_has_moves (&array->grid, hull));
}

static bool
has_moves (const struct mover *mover)
{
  return ncx_grid_has_moves (&mover->role->array->grid,
                             ncx_set_hull (&mover->role->written));
}

/* The bytes that the writers take from other homes; or zero if the homes had
   better stay.  They do for a few bytes, unless the nest IS_EAGER.  */

static int64_t
count_moved (struct mover *mover, bool is_eager)
{
  const struct ncx_array *array = mover->role->array;
  int64_t taken = ncx_set_size (&mover->writes.taken);
  int64_t moved = visit_strays (mover, &array->grid, NULL);
  bool is_large = ncx_moves_follow (array, (struct ncx_segment){ 0, 0 },
                                    array->is_field ? moved : taken);

  return is_eager || (is_large && moved > taken / FOREIGN_FRACTION) ? moved
                                                                    : 0;
}

static void
release_mover (struct mover *mover)
{
  ncx_writes_release (&mover->writes);
  free (mover->runs);
}

/* Is any of the writes that may leave their rank made through a table; or, if
   not INDIRECT, is there any at all?  */

static bool
writes_away (const struct mover *mover, bool indirect)
{
  for (int u = 0; u < mover->plan->use_count; u++)
    if (ncx_use_writes (mover->plan, mover->role, &mover->plan->uses[u])
        && (mover->plan->uses[u].reach.indirect || !indirect))
      return true;
  return false;
}

/* Is there a write through a table that is known to keep near its homes?  */

static bool
writes_nearby (const struct mover *mover)
{
  for (const struct ncx_use *use = mover->plan->uses;
       use < mover->plan->uses + mover->plan->use_count; use++)
    if (ncx_use_writes (mover->plan, mover->role, use) && use->reach.indirect
        && !use->reach.blurred)
      return true;
  return false;
}

/* Is it worth finding out what each rank writes?  The tables behind a write
   to a field are not at hand.  */

static bool
may_move (const struct mover *mover)
{
  const struct ncx_role *role = mover->role;

  if (role->transient || is_fixed (role->array) || !writes_away (mover, false))
    return false;
  if (writes_away (mover, true))
    return !role->array->is_field && !writes_nearby (mover);
  return ncx_moves_follow (role->array, ncx_set_hull (&role->written),
                           ncx_set_size (&role->written))
         && (has_moves (mover)
             || ncx_placement_sole_rank (&mover->plan->placement) == NCX_NONE);
}

static void
plan_role (struct mover *mover, struct ncx_plan *plan)
{
  ncx_writes_find (&mover->writes, plan, mover->binding, mover->role);

  int64_t moved
      = count_moved (mover, has_moves (mover) || writes_away (mover, true));
  if (moved > 0)
    {
      if (!plan->moving)
        plan->moving = ncx_allocate (1, sizeof *plan->moving);
      mover->moving = plan->moving;
      mover->moving->rank = plan->rank;
      ncx_writes_take_gaps (&mover->writes);
      restore_rest (mover, moved);
      record_homes (mover);
      record_transfers (mover);
    }
  release_mover (mover);
}

void
ncx_moves_plan (struct ncx_plan *plan, struct ncx_binding *binding)
{
  for (int i = 0; i < plan->role_count; i++)
    {
      struct mover mover
          = { .plan = plan, .binding = binding, .role = &plan->roles[i] };
      if (may_move (&mover))
        plan_role (&mover, plan);
    }
}

bool
ncx_moves_plan_staying (struct ncx_plan *moving, const struct ncx_plan *plan,
                        int role, const struct ncx_set *held)
{
  struct mover mover
      = { .plan = plan, .role = &plan->roles[role], .moving = moving };

  if (mover.role->transient)
    return false;
  ncx_writes_assume (&mover.writes, plan->size, held);

  bool moves = count_moved (&mover, has_moves (&mover)) > 0;
  if (moves)
    record_homes (&mover);
  release_mover (&mover);
  return moves;
}

void
ncx_moves_make (const struct ncx_plan *moving)
{
  if (!moving || moving->role_count == 0)
    return;
  ncx_pending_flush ();
  ncx_rescue_note_change ();
  ncx_exchange_begin (moving);
  ncx_message_wait ();
  for (int i = 0; i < moving->role_count; i++)
    {
      struct ncx_array *array = moving->roles[i].array;
      uint64_t old_homes = ncx_grid_moves_hash (&array->grid);
      ncx_grid_set_moves (&array->grid, moving->roles[i].new_homes);
      if (array->is_field)
        ncx_pages_follow_homes (array, old_homes);
    }
}
