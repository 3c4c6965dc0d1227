/* Planning a wavefront as a pipeline of ranks.

   Each rank has a block of rows, and runs it in slabs of columns:

       rank 0:   1  2  3  4
       rank 1:      2  3  4  5      (the time at which each slab runs)

   The usual exchange of halos comes first, and brings the values from before
   the nest.  After each slab, a rank sends on those of its results that later
   rows may read.  For d[i][j] = f (d[i - 1][j], d[i][j - 1]) that is a piece
   of its last row, to one neighbour.

   A footprint may be too large.  That only sends current bytes again, provided
   that no two ranks seem to write the same ones.  */

#include "mpi/plan/relays.h"

#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/plan/plan.h"
#include "threads/wavefront.h"

enum
{
  SLABS_PER_DELAY = 24, /* For each slab that the last rank starts late.  */
  SLAB_WORK = 1 << 17   /* Enough to hide a message.  */
};

struct finder
{
  struct ncx_plan *plan;
  struct ncx_binding *binding;
  struct ncx_box *boxes; /* By rank; zeros if it has no points.  */
};

/* The offsets within which the points of BOX write the array of ROLE.  */

static struct ncx_segment
written_hull (const struct finder *finder, int role, const struct ncx_box *box)
{
  const struct ncx_role *own = &finder->plan->roles[role];
  struct ncx_extent hull = { 0, 0 };
  struct ncx_footprint footprint;

  for (int k = 0; k < ncx_plan_all_uses (finder->plan) && ncx_box_points (box);
       k++)
    {
      const struct ncx_use *use = ncx_plan_use (finder->plan, k);
      if (use->role != role || !use->reach.write)
        continue;
      ncx_footprint_find (finder->binding, use->reach.access, box, &footprint);
      hull = ncx_extent_join (hull, footprint.hull);
    }
  return ncx_segment_meet (
      ncx_array_offsets (own->array, ncx_addresses (hull.low, hull.high)),
      ncx_set_hull (&own->written));
}

/* Append to FOUND, as ncx_set_append does, those of the offsets WITHIN that
   the points of BOX may WRITE, or else read, in the array of ROLE.  */

static void
append_touched (const struct finder *finder, int role, bool write,
                const struct ncx_box *box, const struct ncx_set *within,
                struct ncx_set *found)
{
  const struct ncx_array *array = finder->plan->roles[role].array;
  struct ncx_footprint footprint;
  struct ncx_comb comb;

  for (int k = 0; k < ncx_plan_all_uses (finder->plan); k++)
    {
      const struct ncx_use *use = ncx_plan_use (finder->plan, k);
      if (use->role != role || use->reach.write != write)
        continue;
      struct ncx_segment range
          = ncx_array_offsets (array, use->reach.addresses);
      ncx_footprint_find (finder->binding, use->reach.access, box, &footprint);
      for (int i = 0; i < footprint.count; i++)
        {
          ncx_comb_init (&comb, &footprint.spans[i], array->base);
          for (int64_t r = 0; r < within->count; r++)
            ncx_comb_append (&comb, ncx_segment_meet (range, within->runs[r]),
                             found);
        }
    }
}

/* Is every rank's portion some whole rows?  */

static bool
find_boxes (struct finder *finder)
{
  const struct ncx_plan *plan = finder->plan;
  const struct ncx_box *whole = &finder->binding->box;
  struct ncx_portion portion = { 0 };
  bool has_rows = true;

  for (int rank = 0; rank < plan->size && has_rows; rank++)
    {
      struct ncx_subgrid subgrid
          = ncx_subgrid_of_rank (&plan->placement, rank);
      ncx_portion_find (&portion, &plan->placement, whole, &subgrid);
      int64_t count = ncx_portion_count (&portion);
      struct ncx_box *box = &finder->boxes[rank];
      if (count > 0)
        *box = ncx_portion_box (&portion, 0);
      has_rows
          = count == 0
            || (count == 1 && box->end[1] - box->first[1] == whole->end[1]);
    }
  ncx_portion_release (&portion);
  return has_rows;
}

/* Has each byte of ROLE's array one rank at most that seems to write it?  That
   is so if all writes are at home, or if ranks write different ranges.  */

static bool
has_sole_writers (const struct finder *finder, int role)
{
  const struct ncx_plan *plan = finder->plan;
  struct ncx_set taken = { 0 };
  bool is_at_home = true, are_apart = true;

  for (int k = 0; k < plan->use_count; k++)
    is_at_home &= plan->uses[k].role != role || !plan->uses[k].reach.write;
  for (int rank = 0; rank < plan->size && are_apart && !is_at_home; rank++)
    {
      struct ncx_segment hull
          = written_hull (finder, role, &finder->boxes[rank]);
      if (ncx_segment_is_empty (hull))
        continue;
      are_apart = !ncx_set_meets (&taken, hull);
      ncx_set_add (&taken, hull);
    }
  ncx_set_release (&taken);
  return are_apart;
}

/* Are the reads and writes of all that changes known without any table?  The
   reads of a transient array are listed only if it is on the stack.  */

static bool
is_plain (const struct finder *finder)
{
  const struct ncx_plan *plan = finder->plan;

  for (int k = 0; k < plan->use_count; k++)
    if (plan->uses[k].reach.indirect
        && plan->roles[plan->uses[k].role].written.count)
      return false;
  for (int role = 0; role < plan->role_count; role++)
    if ((plan->roles[role].transient
         && !ncx_address_is_on_stack (plan->roles[role].array->base))
        || !has_sole_writers (finder, role))
      return false;
  return plan->loose_count == 0;
}

/* The last rows of BOX, as few as write all that it does of WANTED.  */

static struct ncx_box
last_rows (const struct finder *finder, int role, struct ncx_box box,
           const struct ncx_set *wanted)
{
  struct ncx_box before = box;

  for (int64_t rows = 1; rows < box.end[0] - box.first[0]; rows *= 2)
    {
      before.end[0] = box.end[0] - rows;
      if (ncx_segment_is_empty (ncx_segment_meet (
              written_hull (finder, role, &before), ncx_set_hull (wanted))))
        box.first[0] = before.end[0];
    }
  return box;
}

static struct ncx_relay *
relay_with (struct ncx_relays *relays, int peer, bool is_sent)
{
  if (relays->count > 0 && relays->all[relays->count - 1].peer == peer)
    return &relays->all[relays->count - 1];
  relays->all
      = ncx_reallocate (relays->all, relays->count + 1, sizeof *relays->all);
  relays->all[relays->count]
      = (struct ncx_relay){ peer, is_sent,
                            ncx_allocate (relays->slab_count,
                                          sizeof (struct ncx_message)) };
  return &relays->all[relays->count++];
}

/* Set WANTED to what the points of READER may read of ROLE's array, as far as
   the points of WRITER may write it.  */

static void
find_wanted (const struct finder *finder, int role,
             const struct ncx_box *writer, const struct ncx_box *reader,
             struct ncx_set *wanted)
{
  const struct ncx_role *own = &finder->plan->roles[role];
  struct ncx_segment hull = written_hull (finder, role, writer);
  struct ncx_set within = ncx_set_view (&hull);

  wanted->count = 0;
  append_touched (finder, role, false, reader, &within, wanted);
  ncx_set_sort (wanted);
  ncx_set_unite (wanted, &own->common);
  ncx_set_intersect (wanted, &within);
  ncx_set_intersect (wanted, &own->written);
}

/* Add to the relay with PEER what it carries of ROLE's array.  */

static void
add_role (const struct finder *finder, int peer, int role)
{
  static struct ncx_set wanted, due;
  struct ncx_plan *plan = finder->plan;
  struct ncx_relays *relays = &plan->relays;
  const struct ncx_box *ours = &finder->boxes[plan->rank];
  const struct ncx_box *theirs = &finder->boxes[peer];
  bool is_sent = ours->first[0] < theirs->first[0];

  find_wanted (finder, role, is_sent ? ours : theirs, is_sent ? theirs : ours,
               &wanted);
  if (wanted.count == 0)
    return;

  struct ncx_relay *relay = relay_with (relays, peer, is_sent);
  struct ncx_box rows
      = last_rows (finder, role, is_sent ? *ours : *theirs, &wanted);
  for (int64_t k = 0; k < relays->slab_count; k++)
    {
      struct ncx_box slab = rows;
      due.count = 0;
      if (ncx_wavefront_narrow (
              finder->binding->nest, &slab,
              ncx_segment_share (relays->phases, k, relays->slab_count)))
        append_touched (finder, role, true, &slab, &wanted, &due);
      ncx_set_sort (&due);
      ncx_message_add_set (&relay->messages[k], plan->roles[role].array->base,
                           &due);
    }
}

static void
add_relays (const struct finder *finder, int64_t work)
{
  struct ncx_plan *plan = finder->plan;
  struct ncx_relays *relays = &plan->relays;
  int64_t slabs = (int64_t)SLABS_PER_DELAY * (plan->size - 1);

  relays->phases
      = ncx_wavefront_phases (finder->binding->nest, &finder->binding->box);
  if (ncx_settings.min_work > 0)
    slabs = ncx_least (slabs, 2 * plan->size + work / plan->size / SLAB_WORK);
  relays->slab_count
      = ncx_most (1, ncx_least (slabs, ncx_segment_length (relays->phases)));
  if (!ncx_box_points (&finder->boxes[plan->rank]))
    return;
  for (int peer = 0; peer < plan->size; peer++)
    for (int role = 0; role < plan->role_count; role++)
      if (peer != plan->rank && ncx_box_points (&finder->boxes[peer])
          && plan->roles[role].written.count)
        add_role (finder, peer, role);
}

bool
ncx_relays_find (struct ncx_plan *plan, struct ncx_binding *binding,
                 int64_t work)
{
  struct finder finder
      = { plan, binding, ncx_allocate (plan->size, sizeof (struct ncx_box)) };
  bool is_pipeline = find_boxes (&finder) && is_plain (&finder);

  if (is_pipeline)
    add_relays (&finder, work);
  free (finder.boxes);
  return is_pipeline;
}

void
ncx_relays_release (struct ncx_relays *relays)
{
  for (int i = 0; i < relays->count; i++)
    {
      for (int64_t k = 0; k < relays->slab_count; k++)
        free (relays->all[i].messages[k].iovecs);
      free (relays->all[i].messages);
    }
  free (relays->all);
}
