/* Finding which bytes this rank needs from each other rank, and each from it.

   A rank finds its own needs by splitting its footprints among their homes.
   To find who needs its bytes, it takes the footprints of whole subgrids of
   other ranks, and halves only those subgrids that meet its bytes.  Subgrids
   grow with their distance, so a stencil costs little whatever the number of
   ranks: rank 0 of 8 tries {1}, {2, 3} and {4, ..., 7}, and links to the
   first.

   The same search finds the interior: a box of this rank's points that needs
   nothing foreign, and so can run while messages travel.  */

#include "mpi/plan/plan.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/plan/comb.h"

enum
{
  CHUNK_POINTS = 1024,
  /* A use is taken to read all of its range if a sample, of at most this part
     of its points, shows that it reads each byte this often.  */
  SAMPLE_FRACTION = 4,
  READS_PER_BYTE = 8,
  BUCKETS = 64
};

/* A search for bytes that one use touches across ranks.  */
struct search
{
  struct ncx_plan *plan;
  const struct ncx_stage *stages;
  int stage_count;
  ncx_stager *stager;
  void *data;
  /* Look for this rank's bytes in another's points, and not the reverse.  */
  bool theirs;
  int peer;   /* That other rank.  */
  bool probe; /* Record nothing, and stop at the first.  */
  bool found;

  struct ncx_binding *binding;
  const struct ncx_use *use;
  const struct ncx_array *array;
  int self[NCX_MAX_FIELD_RANK]; /* This rank in the array's grid.  */
  struct ncx_segment range;     /* The use's offsets.  */
  struct ncx_segment dull;      /* Offsets known to be of no interest.  */
  int last_link;
};

static bool
link_is (const struct ncx_link *link, const struct ncx_link *key)
{
  return link->peer == key->peer && link->role == key->role
         && link->round == key->round;
}

/* Peers tend to come in turn, so the search starts at the last link used.  */

static struct ncx_link *
link_to (struct search *search, int peer)
{
  struct ncx_plan *plan = search->plan;
  bool defer = !(search->binding->nest->flags & NCX_NEST_NO_DEFER);
  struct ncx_link key = { .round = defer ? 0 : search->use->reach.access,
                          .peer = peer,
                          .role = search->use->role };

  for (int tried = 0; tried < plan->link_count; tried++)
    {
      if (link_is (&plan->links[search->last_link], &key))
        return &plan->links[search->last_link];
      search->last_link = (search->last_link + 1) % plan->link_count;
    }
  plan->links = ncx_reallocate (plan->links, plan->link_count + 1,
                                sizeof *plan->links);
  search->last_link = plan->link_count++;
  plan->links[search->last_link] = key;
  return &plan->links[search->last_link];
}

static void
record (struct search *search, int peer, struct ncx_segment run)
{
  search->found = true;
  if (search->probe)
    return;

  struct ncx_link *link = link_to (search, peer);
  struct ncx_demand *demand = search->theirs ? &link->theirs : &link->ours;
  ncx_set_append (search->use->reach.write ? &demand->written : &demand->read,
                  run);
}

static int64_t
pass_over (struct search *search, int64_t low, int64_t high)
{
  if (high == search->dull.high)
    low = ncx_least (low, search->dull.low);
  search->dull = (struct ncx_segment){ low, high };
  return high;
}

/* Record the start of RUN, which this rank's points touch, if its home is
   another rank.  Return the offset at which to go on.  */

static int64_t
step_ours (struct search *search, struct ncx_segment run)
{
  int64_t end;
  int home = ncx_grid_owner (&search->array->grid, run.low, &end);

  if (home == search->plan->rank)
    return pass_over (search, run.low, end);
  run.high = ncx_least (run.high, end);
  record (search, home, run);
  return run.high;
}

/* Likewise for a RUN that other ranks' points touch, if its home is this
   one.  */

static int64_t
step_theirs (struct search *search, struct ncx_segment run)
{
  struct ncx_segment own
      = ncx_grid_next (&search->array->grid, search->self,
                       (struct ncx_segment){ run.low, search->range.high });

  if (own.low > run.low)
    return pass_over (search, run.low, own.low);
  run.high = ncx_least (run.high, own.high);
  record (search, search->peer, run);
  return run.high;
}

static bool
is_over (const struct search *search)
{
  return search->probe && search->found;
}

static void
search_comb (struct search *search, const struct ncx_comb *comb)
{
  struct ncx_segment range = search->range;

  while (!is_over (search))
    {
      struct ncx_segment run = ncx_comb_next (comb, range);
      if (ncx_segment_is_empty (run))
        return;
      search->plan->effort++;
      range.low = search->theirs ? step_theirs (search, run)
                                 : step_ours (search, run);
    }
}

static void
search_extent (void *data, struct ncx_extent extent)
{
  struct search *search = data;
  struct ncx_segment run = { (int64_t)(extent.low - search->array->base),
                             (int64_t)(extent.high - search->array->base) };

  if (!ncx_segment_covers (search->dull, run))
    search_comb (search,
                 &(struct ncx_comb){ .start = run.low,
                                     .width = { run.high - run.low } });
}

/* Scan the tables behind BOX entry by entry, unless a quick estimate shows
   that there is nothing to find.  */

static void
search_tables (struct search *search, const struct ncx_box *box)
{
  int access = search->use->reach.access;
  struct ncx_extent hull
      = { search->array->base, search->array->base + search->array->size };
  struct ncx_extent estimate;

  if (ncx_footprint_estimate (search->binding, access, box, &estimate))
    {
      struct search pilot = *search;
      pilot.probe = true;
      pilot.found = false;
      hull = estimate;
      search_extent (&pilot, hull);
      if (!pilot.found)
        return;
    }
  if (!ncx_footprint_walk (search->binding, access, box, search_extent,
                           search))
    search_extent (search, hull);
}

/* What some points read of a use's range.  */
struct sample
{
  const struct search *search;
  int64_t bytes;
  uint64_t buckets; /* A bit for each equal part of the range.  */
};

static void
add_to_sample (void *data, struct ncx_extent extent)
{
  struct sample *sample = data;
  struct ncx_segment range = sample->search->range;
  int64_t offset = (int64_t)(extent.low - sample->search->array->base);

  if (offset < range.low || offset >= range.high)
    return;
  sample->bytes += (int64_t)(extent.high - extent.low);
  sample->buckets |= UINT64_C (1) << (offset - range.low) * BUCKETS
                                         / (range.high - range.low);
}

/* Does BOX read nearly all of the use's range, as the rows of a random sparse
   matrix do of its vector?  Finding the few other bytes would take as long as
   dozens of calls.  Both ends of a link walk the same STEP rows, and so agree.
   The middle ones are taken, since the first may wrap around.  */

static bool
reads_everywhere (const struct search *search, const struct ncx_box *box,
                  int64_t step)
{
  int64_t chunks = (box->end[0] - box->first[0]) / step;
  struct sample sample = { .search = search };
  struct ncx_box middle = *box;

  middle.first[0] += chunks / 2 * step;
  middle.end[0] = middle.first[0] + step;
  return !search->use->reach.write && chunks >= SAMPLE_FRACTION
         && ncx_footprint_walk (search->binding, search->use->reach.access,
                                &middle, add_to_sample, &sample)
         && sample.buckets == UINT64_MAX
         && sample.bytes / READS_PER_BYTE
                >= (search->range.high - search->range.low) / chunks;
}

static void
search_in_chunks (struct search *search, const struct ncx_box *box)
{
  int64_t count = box->end[0] - box->first[0];
  int64_t step = ncx_most (1, CHUNK_POINTS / (ncx_box_points (box) / count));
  struct ncx_box chunk = *box;

  if (reads_everywhere (search, box, step))
    return search_comb (
        search, &(struct ncx_comb){
                    .start = search->range.low,
                    .width = { search->range.high - search->range.low } });
  for (; chunk.first[0] < box->end[0]; chunk.first[0] += step)
    {
      chunk.end[0] = ncx_least (chunk.first[0] + step, box->end[0]);
      search_tables (search, &chunk);
    }
}

static void
search_box (struct search *search, const struct ncx_box *box)
{
  const struct ncx_reach *reach = &search->use->reach;
  struct ncx_footprint footprint;
  struct ncx_comb comb;

  search->plan->effort++;
  if (reach->indirect)
    {
      search_in_chunks (search, box);
      return;
    }
  ncx_footprint_find (search->binding, reach->access, box, &footprint);
  for (int i = 0; i < footprint.count; i++)
    {
      ncx_comb_init (&comb, &footprint.spans[i], search->array->base);
      search_comb (search, &comb);
    }
}

static void
turn_to (struct search *search, const struct ncx_use *use)
{
  search->use = use;
  search->array = search->plan->roles[use->role].array;
  search->range = ncx_array_offsets (search->array, use->reach.addresses);
  search->dull = (struct ncx_segment){ 0, 0 };
  ncx_grid_locate (&search->array->grid, search->plan->rank, search->self);
}

/* Search STAGE with the uses that are INDIRECT, or with the others.  */

static void
search_stage (struct search *search, const struct ncx_stage *stage,
              bool indirect)
{
  int64_t boxes = ncx_portion_count (stage->portion);

  search->binding = stage->binding;
  for (int u = 0; u < stage->use_count; u++)
    if (stage->uses[u].reach.indirect == indirect)
      {
        turn_to (search, &stage->uses[u]);
        for (int64_t i = 0; i < boxes && !is_over (search); i++)
          {
            struct ncx_box box = ncx_portion_box (stage->portion, i);
            search_box (search, &box);
          }
      }
}

static void
search_stages (struct search *search, bool indirect)
{
  for (int i = 0; i < search->stage_count; i++)
    search_stage (search, &search->stages[i], indirect);
}

/* Does SUBGRID touch this rank's bytes?  If it is the single rank PEER, record
   which.  */

static bool
search_subgrid (struct search *search, const struct ncx_subgrid *subgrid,
                int peer, bool indirect)
{
  search->peer = peer;
  search->probe = peer == NCX_NONE;
  search->found = false;
  search->stager (search->data, subgrid);
  search_stages (search, indirect);
  return search->found;
}

/* Where to split SIDE: around the coordinate SELF if it is inside, and else so
   that the nearer part is no wider than it is far away.  */

static int64_t
split_point (struct ncx_segment side, int64_t self)
{
  int64_t half = (side.high - side.low) / 2;

  if (self < side.low)
    return side.low + ncx_least (side.low - self, half);
  if (self >= side.high)
    return side.high - ncx_least (self - side.high + 1, half);
  return self > side.low ? self : self + 1;
}

/* Record what each rank in SUBGRID needs of this one, SELF, by halving.  */

static void
find_peers (struct search *search, const struct ncx_subgrid *subgrid,
            const struct ncx_subgrid *self)
{
  const struct ncx_placement *placement = &search->plan->placement;
  int wide = NCX_NONE, rank = 0;
  bool has_self = true;

  for (int k = placement->count - 1; k >= 0; k--)
    {
      has_self &= ncx_segment_covers (subgrid->sides[k], self->sides[k]);
      if (subgrid->sides[k].high - subgrid->sides[k].low > 1)
        wide = k;
    }
  for (int k = 0; k < placement->count; k++)
    rank = rank * placement->sides[k].cut.parts + subgrid->sides[k].low;

  if (wide == NCX_NONE && !has_self)
    search_subgrid (search, subgrid, rank, false);
  else if (wide != NCX_NONE
           && (has_self || search_subgrid (search, subgrid, NCX_NONE, false)))
    {
      struct ncx_subgrid below = *subgrid, above = *subgrid;
      below.sides[wide].high = above.sides[wide].low
          = split_point (subgrid->sides[wide], self->sides[wide].low);
      find_peers (search, &below, self);
      find_peers (search, &above, self);
    }
}

static bool
has_uses (const struct search *search, bool indirect)
{
  for (int i = 0; i < search->stage_count; i++)
    for (int u = 0; u < search->stages[i].use_count; u++)
      if (search->stages[i].uses[u].reach.indirect == indirect)
        return true;
  return false;
}

/* Scanning a subgrid's tables costs as much as scanning its members', so for
   indirect uses every rank is tried once.  */

static void
find_theirs (struct search search)
{
  const struct ncx_plan *plan = search.plan;
  struct ncx_subgrid self = ncx_subgrid_of_rank (&plan->placement, plan->rank);
  struct ncx_subgrid all = self;

  search.theirs = true;
  for (int k = 0; k < plan->placement.count; k++)
    all.sides[k]
        = (struct ncx_segment){ 0, plan->placement.sides[k].cut.parts };
  if (has_uses (&search, false))
    find_peers (&search, &all, &self);
  for (int peer = 0; has_uses (&search, true) && peer < plan->size; peer++)
    if (peer != plan->rank)
      {
        struct ncx_subgrid subgrid
            = ncx_subgrid_of_rank (&plan->placement, peer);
        search_subgrid (&search, &subgrid, peer, true);
      }
}

static int
compare_links (const void *a, const void *b)
{
  const struct ncx_link *x = a, *y = b;

  return x->round != y->round ? x->round - y->round
         : x->peer != y->peer ? x->peer - y->peer
                              : x->role - y->role;
}

/* The role knows better than a box's footprint which gaps are not written.  */

static void
finish_demand (struct ncx_demand *demand, const struct ncx_role *role)
{
  ncx_set_sort (&demand->read);
  ncx_set_sort (&demand->written);
  ncx_set_intersect (&demand->written, &role->written);
}

static void
sort_links (struct ncx_plan *plan)
{
  for (int i = 0; i < plan->link_count; i++)
    {
      struct ncx_link *link = &plan->links[i];
      finish_demand (&link->ours, &plan->roles[link->role]);
      finish_demand (&link->theirs, &plan->roles[link->role]);
    }
  if (plan->link_count > 1)
    qsort (plan->links, plan->link_count, sizeof *plan->links, compare_links);
}

void
ncx_plan_link_stages (struct ncx_plan *plan, const struct ncx_stage *stages,
                      int count, ncx_stager *stager, void *data)
{
  struct search search = { .plan = plan,
                           .stages = stages,
                           .stage_count = count,
                           .stager = stager,
                           .data = data };
  struct ncx_subgrid self = ncx_subgrid_of_rank (&plan->placement, plan->rank);

  find_theirs (search);
  stager (data, &self);
  search_stages (&search, false);
  search_stages (&search, true);
  sort_links (plan);
}

static bool
has_indirect_use (const struct ncx_plan *plan)
{
  for (int u = 0; u < plan->use_count; u++)
    if (plan->uses[u].reach.indirect)
      return true;
  return false;
}

/* Bytes that will be sent home must be copied before any point runs.  */

static bool
may_overlap (const struct ncx_plan *plan, const struct ncx_nest *nest)
{
  for (int i = 0; i < plan->link_count; i++)
    if (plan->links[i].ours.written.count
        || plan->links[i].theirs.written.count)
      return false;
  return plan->link_count > 0 && ncx_portion_count (&plan->portion) == 1
         && !has_indirect_use (plan)
         && !(nest->flags
              & (NCX_NEST_ORDERED | NCX_NEST_NO_OVERLAP | NCX_NEST_NO_DEFER));
}

/* Set the interior to the portion without a rim of MARGIN points, unless that
   would leave less than half of a side.  */

static bool
shrink (struct ncx_plan *plan, int64_t margin)
{
  struct ncx_box whole = ncx_portion_box (&plan->portion, 0);

  plan->interior = whole;
  for (int k = 0; k < plan->placement.count; k++)
    {
      int axis = plan->placement.sides[k].axis;
      if (axis == NCX_NONE)
        continue;
      if (4 * margin > whole.end[axis] - whole.first[axis])
        return false;
      plan->interior.first[axis] = whole.first[axis] + margin;
      plan->interior.end[axis] = whole.end[axis] - margin;
    }
  return ncx_placement_sole_rank (&plan->placement) == NCX_NONE;
}

static void
find_interior (struct ncx_plan *plan, struct ncx_binding *binding)
{
  for (int64_t margin = 1; !plan->has_interior && shrink (plan, margin);
       margin *= 2)
    {
      struct search search
          = { .plan = plan, .binding = binding, .probe = true };
      for (int u = 0; u < plan->use_count && !search.found; u++)
        {
          turn_to (&search, &plan->uses[u]);
          search_box (&search, &plan->interior);
        }
      plan->has_interior = !search.found;
    }
}

/* A nest by itself runs the points that its placement gives.  */
struct lone_nest
{
  struct ncx_plan *plan;
  const struct ncx_box *box;
};

static void
stage_alone (void *data, const struct ncx_subgrid *subgrid)
{
  const struct lone_nest *nest = data;

  ncx_portion_find (&nest->plan->portion, &nest->plan->placement, nest->box,
                    subgrid);
}

void
ncx_plan_link (struct ncx_plan *plan, struct ncx_binding *binding)
{
  struct ncx_stage stage
      = { binding, plan->uses, plan->use_count, &plan->portion };

  ncx_plan_link_stages (plan, &stage, 1, stage_alone,
                        &(struct lone_nest){ plan, &binding->box });
  if (may_overlap (plan, binding->nest))
    find_interior (plan, binding);
}
