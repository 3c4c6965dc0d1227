/* Letting homes follow the nests.

   A rank that writes another's bytes fetches them and sends them back.  If
   they are many, the writer becomes their home instead, and then they travel
   only when some other rank needs them.  In

       b[j][i] += a[i][j];  a[i][j] += 1;

   the rank that has row j of b takes over column j of a in the first step, and
   later steps send nothing.  Solves along each axis in turn become transposes.

   Every rank works out what each will write, so all know the new homes without
   a message.  Bytes that two ranks may write stay where they are.  The result
   is a table of exceptions to the array's grid (grid.h), which is empty again
   once the array has been written as the grid has it.  */

#include "mpi/plan/moves.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "map/mapping.h"
#include "mpi/exchange.h"
#include "mpi/pages.h"
#include "mpi/pending.h"
#include "mpi/plan/requests.h"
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
  REST_FRACTION = 4,
  /* Gaps up to this size go with the runs around them, such as the other
     members of a struct, which keeps the table short.  */
  SHORT_GAP = 256
};

/* What one rank's points do to an array.  */
struct writer
{
  struct ncx_set taken;       /* To have their home there.  */
  struct ncx_set overwritten; /* Their old values are of no use.  */
};

struct mover
{
  const struct ncx_plan *plan;
  struct ncx_binding *binding;
  const struct ncx_role *role;
  struct ncx_plan *moving; /* Gets the new homes.  */
  bool needs_old_values;
  struct writer *writers;   /* By rank.  */
  struct ncx_set taken;     /* By any.  */
  struct ncx_set contested; /* Two may write them, so they stay.  */

  struct ncx_move *runs; /* The new exceptions, in no order.  */
  int64_t count, capacity;
  struct ncx_requests transfers;
};

static bool
is_write_of (const struct mover *mover, const struct ncx_use *use)
{
  return use->reach.write && &mover->plan->roles[use->role] == mover->role;
}

static bool
meets (const struct ncx_reach *reach, const struct ncx_array *array)
{
  return !ncx_segment_is_empty (ncx_array_offsets (array, reach->addresses));
}

/* Does READ see only new values of what writes up to that ORDER overwrite?
   Another point does not read those bytes at all, unless it is a wavefront's
   or reads a pivot.  So it is enough that each point writes first, as in

       for (i ...) flux[i][j] = ...;
       for (i ...) ... flux[i + 1][j] - flux[i - 1][j];  */

static bool
comes_after (struct ncx_binding *binding, int read, int64_t order)
{
  struct ncx_target target
      = { .binding = binding, .access = read, .box = &binding->box };
  int64_t slope;

  return ncx_nest_access (binding->nest, read)->order > order
         && !(binding->nest->flags & NCX_NEST_WAVEFRONT)
         && ncx_placement_slides (binding, read, 0, &slope) && slope != 0
         && ncx_comb_is_exact (&target);
}

bool
ncx_moves_need_old_values (const struct ncx_plan *plan,
                           struct ncx_binding *binding,
                           const struct ncx_array *array)
{
  const struct ncx_reach *end = plan->reaches + plan->reach_count;
  int64_t last = 0;

  for (const struct ncx_reach *reach = plan->reaches; reach < end; reach++)
    if (reach->anywhere)
      return true;
    else if (reach->write && meets (reach, array))
      {
        const struct ncx_access *it
            = ncx_nest_access (binding->nest, reach->access);
        if (!(it->flags & NCX_ACCESS_OVERWRITES))
          return true;
        last = ncx_most (last, it->order > 0 ? it->order : NCX_FAR);
      }
  for (const struct ncx_reach *reach = plan->reaches; reach < end; reach++)
    if (!reach->write && meets (reach, array)
        && !(last > 0 && comes_after (binding, reach->access, last)))
      return true;
  return false;
}

/* Add to WRITER what BOX may write.  Is it sure to overwrite all of that?  */

static bool
add_writes (const struct mover *mover, const struct ncx_box *box,
            struct writer *writer)
{
  const struct ncx_array *array = mover->role->array;
  struct ncx_comb open = { 0 };
  bool overwrites = true;

  for (int u = 0; u < mover->plan->use_count; u++)
    {
      const struct ncx_reach *reach = &mover->plan->uses[u].reach;
      struct ncx_target target
          = { mover->binding, reach->access, box, array->base,
              ncx_array_offsets (array, reach->addresses) };
      if (!is_write_of (mover, &mover->plan->uses[u]))
        continue;
      overwrites = overwrites && ncx_comb_is_exact (&target);
      if (reach->indirect)
        ncx_comb_append_walked (&target, &writer->taken);
      else
        ncx_comb_append_written (&target, &open, &writer->taken);
    }
  ncx_comb_close (&open, &writer->taken);
  return overwrites;
}

static void
find_writer (const struct mover *mover, int rank, struct writer *writer)
{
  static struct ncx_portion portion;
  const struct ncx_plan *plan = mover->plan;
  struct ncx_subgrid subgrid = ncx_subgrid_of_rank (&plan->placement, rank);
  bool overwrites = !mover->needs_old_values;

  ncx_portion_find (&portion, &plan->placement, &mover->binding->box,
                    &subgrid);
  for (int64_t i = 0; i < ncx_portion_count (&portion); i++)
    {
      struct ncx_box box = ncx_portion_box (&portion, i);
      overwrites &= add_writes (mover, &box, writer);
    }
  ncx_set_sort (&writer->taken);
  ncx_set_intersect (&writer->taken, &mover->role->written);
  if (overwrites)
    ncx_set_copy (&writer->overwritten, &writer->taken);
}

/* Give each writer those of its short gaps that nobody may write.  */

static void
take_gaps (struct mover *mover)
{
  struct ncx_set gaps = { 0 };

  for (int rank = 0; rank < mover->plan->size; rank++)
    {
      ncx_set_copy (&gaps, &mover->writers[rank].taken);
      ncx_set_close_gaps (&gaps, SHORT_GAP);
      ncx_set_subtract (&gaps, &mover->taken);
      ncx_set_subtract (&gaps, &mover->contested);
      ncx_set_unite (&mover->writers[rank].taken, &gaps);
      ncx_set_unite (&mover->taken, &gaps);
    }
  ncx_set_release (&gaps);
}

static void
find_writers (struct mover *mover)
{
  struct ncx_set both = { 0 };

  for (int rank = 0; rank < mover->plan->size; rank++)
    {
      struct writer *writer = &mover->writers[rank];
      find_writer (mover, rank, writer);
      ncx_set_copy (&both, &writer->taken);
      ncx_set_intersect (&both, &mover->taken);
      ncx_set_unite (&mover->contested, &both);
      ncx_set_unite (&mover->taken, &writer->taken);
    }
  for (int rank = 0; rank < mover->plan->size; rank++)
    ncx_set_subtract (&mover->writers[rank].taken, &mover->contested);
  ncx_set_subtract (&mover->taken, &mover->contested);
  ncx_set_release (&both);
}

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
      const struct ncx_set *taken = &mover->writers[rank].taken;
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
      ncx_set_append_outside (&rest, old->runs[i].offsets, &mover->taken);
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
                          &mover->writers[move.home].overwritten);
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
    ncx_set_append_outside (&rest, old->runs[i].offsets, &mover->taken);
  if (ncx_set_size (&rest) <= moved / REST_FRACTION)
    {
      for (int64_t i = 0, end; i < rest.count; i++)
        for (int64_t at = rest.runs[i].low; at < rest.runs[i].high; at = end)
          {
            int home = ncx_grid_owner (&plain, at, &end);
            end = ncx_least (end, rest.runs[i].high);
            ncx_set_append (&mover->writers[home].taken,
                            (struct ncx_segment){ at, end });
          }
      for (int rank = 0; rank < mover->plan->size; rank++)
        ncx_set_sort (&mover->writers[rank].taken);
      ncx_set_unite (&mover->taken, &rest);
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
  int64_t taken = ncx_set_size (&mover->taken);
  int64_t moved = visit_strays (mover, &array->grid, NULL);
  bool is_large = ncx_moves_follow (array, (struct ncx_segment){ 0, 0 },
                                    array->is_field ? moved : taken);

  return is_eager || (is_large && moved > taken / FOREIGN_FRACTION) ? moved
                                                                    : 0;
}

static void
release_mover (struct mover *mover)
{
  for (int rank = 0; rank < mover->plan->size; rank++)
    {
      ncx_set_release (&mover->writers[rank].taken);
      ncx_set_release (&mover->writers[rank].overwritten);
    }
  ncx_set_release (&mover->taken);
  ncx_set_release (&mover->contested);
  free (mover->writers);
  free (mover->runs);
}

/* Is any of the writes that may leave their rank made through a table; or, if
   not INDIRECT, is there any at all?  */

static bool
writes_away (const struct mover *mover, bool indirect)
{
  for (int u = 0; u < mover->plan->use_count; u++)
    if (is_write_of (mover, &mover->plan->uses[u])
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
    if (is_write_of (mover, use) && use->reach.indirect && !use->reach.blurred)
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
  mover->writers = ncx_allocate (plan->size, sizeof *mover->writers);
  mover->needs_old_values
      = ncx_moves_need_old_values (plan, mover->binding, mover->role->array);
  find_writers (mover);

  int64_t moved
      = count_moved (mover, has_moves (mover) || writes_away (mover, true));
  if (moved > 0)
    {
      if (!plan->moving)
        plan->moving = ncx_allocate (1, sizeof *plan->moving);
      mover->moving = plan->moving;
      mover->moving->rank = plan->rank;
      take_gaps (mover);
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
  mover.writers = ncx_allocate (plan->size, sizeof *mover.writers);
  for (int rank = 0; rank < plan->size; rank++)
    {
      ncx_set_copy (&mover.writers[rank].taken, &held[rank]);
      ncx_set_unite (&mover.taken, &held[rank]);
    }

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
