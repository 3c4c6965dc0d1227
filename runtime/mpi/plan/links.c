/* Finding which bytes this rank needs from each other rank, and each from it.

   A rank finds its own needs by splitting its footprints among their homes.
   To find who needs its bytes, it takes the footprints of whole subgrids of
   other ranks, and halves only those subgrids that meet its bytes.  Subgrids
   grow with their distance, so a stencil costs little whatever the number of
   ranks: rank 0 of 8 tries {1}, {2, 3} and {4, ..., 7}, and links to the
   first.

   That cannot be done for a use that goes through a table, whose links come
   from requests (requests.h).

   The same search finds the interior: a box of this rank's points that needs
   nothing foreign, and so can run while messages travel.  */

#include "mpi/plan/plan.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/plan/comb.h"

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
  int last_link;
};

static bool
link_is (const struct ncx_link *link, const struct ncx_link *key)
{
  return link->peer == key->peer && link->role == key->role
         && link->round == key->round;
}

/* PLAN's link like KEY, which is added if need be.  Peers tend to come in
   turn, so the search starts at *LAST, the last link used.  */

static struct ncx_link *
link_like (struct ncx_plan *plan, struct ncx_link key, int *last)
{
  for (int tried = 0; tried < plan->link_count; tried++)
    {
      if (link_is (&plan->links[*last], &key))
        return &plan->links[*last];
      *last = (*last + 1) % plan->link_count;
    }
  plan->links = ncx_reallocate (plan->links, plan->link_count + 1,
                                sizeof *plan->links);
  *last = plan->link_count++;
  plan->links[*last] = key;
  return &plan->links[*last];
}

struct ncx_request
ncx_plan_request (const struct ncx_plan *plan, const struct ncx_nest *nest,
                  const struct ncx_use *use)
{
  return (struct ncx_request){ .rank = plan->rank,
                               .round = nest->flags & NCX_NEST_NO_DEFER
                                            ? use->reach.access
                                            : 0,
                               .role = use->role,
                               .write = use->reach.write };
}

static void
enter (struct ncx_plan *plan, const struct ncx_request *request,
       int *last_link)
{
  bool is_ours = request->rank == plan->rank;
  struct ncx_link *link = link_like (
      plan,
      (struct ncx_link){ .round = request->round,
                         .peer = is_ours ? request->home : request->rank,
                         .role = request->role },
      last_link);
  struct ncx_demand *demand = is_ours ? &link->ours : &link->theirs;

  ncx_set_append (request->write ? &demand->written : &demand->read,
                  request->run);
}

/* Record that the points of RANK touch RUN, of HOME.  */

static void
record (struct search *search, int rank, int home, struct ncx_segment run)
{
  search->found = true;
  if (search->probe)
    return;

  struct ncx_request request
      = ncx_plan_request (search->plan, search->binding->nest, search->use);
  request.rank = rank;
  request.home = home;
  request.run = run;
  enter (search->plan, &request, &search->last_link);
}

/* Record the start of RUN, which this rank's points touch, if its home is
   another rank.  Return the offset at which to go on.  */

static int64_t
step_ours (struct search *search, struct ncx_segment run)
{
  int64_t end;
  int home = ncx_grid_owner (&search->array->grid, run.low, &end);

  if (home == search->plan->rank)
    return end;
  run.high = ncx_least (run.high, end);
  record (search, search->plan->rank, home, run);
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
    return own.low;
  run.high = ncx_least (run.high, own.high);
  record (search, search->peer, search->plan->rank, run);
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
search_box (struct search *search, const struct ncx_box *box)
{
  const struct ncx_reach *reach = &search->use->reach;
  struct ncx_footprint footprint;
  struct ncx_comb comb;

  search->plan->effort++;
  ncx_footprint_find (search->binding, reach->access, box, &footprint);
  for (int i = 0; i < footprint.count; i++)
    {
      (reach->write ? ncx_comb_init : ncx_comb_init_read) (
          &comb, &footprint.spans[i], search->array->base);
      search_comb (search, &comb);
    }
}

static void
turn_to (struct search *search, const struct ncx_use *use)
{
  search->use = use;
  search->array = search->plan->roles[use->role].array;
  search->range = ncx_array_offsets (search->array, use->reach.addresses);
  ncx_grid_locate (&search->array->grid, search->plan->rank, search->self);
}

static void
search_stage (struct search *search, const struct ncx_stage *stage)
{
  int64_t boxes = ncx_portion_count (stage->portion);

  search->binding = stage->binding;
  for (int u = 0; u < stage->use_count; u++)
    if (!stage->uses[u].reach.indirect)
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
search_stages (struct search *search)
{
  for (int i = 0; i < search->stage_count; i++)
    search_stage (search, &search->stages[i]);
}

/* Does SUBGRID touch this rank's bytes?  If it is the single rank PEER, record
   which.  */

static bool
search_subgrid (struct search *search, const struct ncx_subgrid *subgrid,
                int peer)
{
  search->peer = peer;
  search->probe = peer == NCX_NONE;
  search->found = false;
  search->stager (search->data, subgrid);
  search_stages (search);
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
    search_subgrid (search, subgrid, rank);
  else if (wide != NCX_NONE
           && (has_self || search_subgrid (search, subgrid, NCX_NONE)))
    {
      struct ncx_subgrid below = *subgrid, above = *subgrid;
      below.sides[wide].high = above.sides[wide].low
          = split_point (subgrid->sides[wide], self->sides[wide].low);
      find_peers (search, &below, self);
      find_peers (search, &above, self);
    }
}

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
  find_peers (&search, &all, &self);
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
  search_stages (&search);
  sort_links (plan);
}

void
ncx_plan_link_requests (struct ncx_plan *plan,
                        const struct ncx_request *requests, int64_t count)
{
  int last_link = 0;

  for (int64_t i = 0; i < count; i++)
    enter (plan, &requests[i], &last_link);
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

/* Bytes that will be sent home, or compared, must be copied before any point
 * runs.  */

static bool
may_overlap (const struct ncx_plan *plan, const struct ncx_nest *nest)
{
  for (int i = 0; i < plan->link_count; i++)
    if (plan->links[i].ours.written.count
        || plan->links[i].theirs.written.count)
      return false;
  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].twinned.count)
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
