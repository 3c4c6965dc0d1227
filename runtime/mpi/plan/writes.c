/* Working out what every rank's points write to one array, for moves.c.  Each
   rank does this for all, from the footprints of their boxes, and so gets the
   same answer without a message.  */

#include "mpi/plan/writes.h"

#include <stdlib.h>

#include "core/fatal.h"

enum
{
  /* Gaps up to this size go with the runs around them, such as the other
     members of a struct, which keeps the table of moves short.  */
  SHORT_GAP = 256
};

/* The nest and the array in question.  */
struct subject
{
  const struct ncx_plan *plan;
  struct ncx_binding *binding;
  const struct ncx_role *role;
  bool needs_old_values;
};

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
ncx_writes_need_old_values (const struct ncx_plan *plan,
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

/* Add to TAKEN what BOX may write.  Is it sure to overwrite all of that?  */

static bool
add_box (const struct subject *subject, const struct ncx_box *box,
         struct ncx_set *taken)
{
  const struct ncx_plan *plan = subject->plan;
  const struct ncx_array *array = subject->role->array;
  struct ncx_comb open = { 0 };
  bool overwrites = true;

  for (int u = 0; u < plan->use_count; u++)
    {
      const struct ncx_reach *reach = &plan->uses[u].reach;
      struct ncx_target target
          = { subject->binding, reach->access, box, array->base,
              ncx_array_offsets (array, reach->addresses) };
      if (!ncx_use_writes (plan, subject->role, &plan->uses[u]))
        continue;
      overwrites = overwrites && ncx_comb_is_exact (&target);
      if (reach->indirect)
        ncx_comb_append_walked (&target, taken);
      else
        ncx_comb_append_written (&target, &open, taken);
    }
  ncx_comb_close (&open, taken);
  return overwrites;
}

static void
find_for_rank (const struct subject *subject, int rank,
               struct ncx_rank_writes *own)
{
  static struct ncx_portion portion;
  const struct ncx_plan *plan = subject->plan;
  struct ncx_subgrid subgrid = ncx_subgrid_of_rank (&plan->placement, rank);
  bool overwrites = !subject->needs_old_values;

  ncx_portion_find (&portion, &plan->placement, &subject->binding->box,
                    &subgrid);
  for (int64_t i = 0; i < ncx_portion_count (&portion); i++)
    {
      struct ncx_box box = ncx_portion_box (&portion, i);
      overwrites &= add_box (subject, &box, &own->taken);
    }
  ncx_set_sort (&own->taken);
  ncx_set_intersect (&own->taken, &subject->role->written);
  if (overwrites)
    ncx_set_copy (&own->overwritten, &own->taken);
}

static void
init (struct ncx_writes *writes, int size)
{
  *writes = (struct ncx_writes){
    .size = size, .by_rank = ncx_allocate (size, sizeof *writes->by_rank)
  };
}

void
ncx_writes_find (struct ncx_writes *writes, const struct ncx_plan *plan,
                 struct ncx_binding *binding, const struct ncx_role *role)
{
  struct subject subject
      = { plan, binding, role,
          ncx_writes_need_old_values (plan, binding, role->array) };
  struct ncx_set both = { 0 };

  init (writes, plan->size);
  for (int rank = 0; rank < writes->size; rank++)
    {
      struct ncx_rank_writes *own = &writes->by_rank[rank];
      find_for_rank (&subject, rank, own);
      ncx_set_copy (&both, &own->taken);
      ncx_set_intersect (&both, &writes->taken);
      ncx_set_unite (&writes->contested, &both);
      ncx_set_unite (&writes->taken, &own->taken);
    }
  for (int rank = 0; rank < writes->size; rank++)
    ncx_set_subtract (&writes->by_rank[rank].taken, &writes->contested);
  ncx_set_subtract (&writes->taken, &writes->contested);
  ncx_set_release (&both);
}

void
ncx_writes_assume (struct ncx_writes *writes, int size,
                   const struct ncx_set *held)
{
  init (writes, size);
  for (int rank = 0; rank < size; rank++)
    {
      ncx_set_copy (&writes->by_rank[rank].taken, &held[rank]);
      ncx_set_unite (&writes->taken, &held[rank]);
    }
}

void
ncx_writes_take_gaps (struct ncx_writes *writes)
{
  struct ncx_set gaps = { 0 };

  for (int rank = 0; rank < writes->size; rank++)
    {
      ncx_set_copy (&gaps, &writes->by_rank[rank].taken);
      ncx_set_close_gaps (&gaps, SHORT_GAP);
      ncx_set_subtract (&gaps, &writes->taken);
      ncx_set_subtract (&gaps, &writes->contested);
      ncx_set_unite (&writes->by_rank[rank].taken, &gaps);
      ncx_set_unite (&writes->taken, &gaps);
    }
  ncx_set_release (&gaps);
}

void
ncx_writes_release (struct ncx_writes *writes)
{
  for (int rank = 0; rank < writes->size; rank++)
    {
      ncx_set_release (&writes->by_rank[rank].taken);
      ncx_set_release (&writes->by_rank[rank].overwritten);
    }
  ncx_set_release (&writes->taken);
  ncx_set_release (&writes->contested);
  free (writes->by_rank);
}
