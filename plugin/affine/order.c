/* The order of the points within a tile.  No dependence goes backwards in any
   coordinate, so each of them can be innermost, and so can the difference of
   two: a wavefront.  The cost model chooses.  */

#include "affine/steps.h"

enum
{
  STRIP_WIDTH = 8,
  WIDE_STRIP = 32, /* Along memory, through whole loops.  */
  VECTOR_GRAIN = 16
};

/* A sum of columns is as fast with both of its loops tiled, and ranks can then
   leave its rows at home.  So that order should win the tie.  */
static const double rigid_columns = 1.05;

struct choice
{
  int inner;
  int along;  /* If not NCX_NONE, INNER is added to this coordinate.  */
  bool sinks; /* INNER goes inside the loops that are not tiled, too.  */
};

static bool
must_precede (struct ncx_polyhedra *polyhedra, const struct ncx_placed *from,
              const struct ncx_placed *to)
{
  return from != to
         && !ncx_map_is_empty (ncx_dependences_within (
             polyhedra, from->statement, from->order.all.at, to->statement,
             to->order.all.at, from->order.all.count));
}

/* Give each member a loop of its own after the rows so far, unless their
   dependences have a cycle.  */

static bool
distribute (struct ncx_polyhedra *polyhedra, struct ncx_band *stage)
{
  int count = stage->members.count;
  uint64_t *waits_for = ncx_arena_allocate ((size_t)count * sizeof (uint64_t));
  int *places = ncx_arena_allocate ((size_t)count * sizeof (int));
  NCX_FOR_EACH (from, stage->members)
    NCX_FOR_EACH (to, stage->members)
      waits_for[to_index] |= (uint64_t)must_precede (polyhedra, from, to)
                             << from_index;

  uint64_t placed = 0;
  for (int place = 0; place < count; place++)
    {
      int next = 0;
      while (next < count && (placed >> next & 1 || waits_for[next] & ~placed))
        next++;
      if (next == count)
        return false;
      placed |= UINT64_C (1) << next;
      places[next] = place;
    }
  NCX_FOR_EACH (member, stage->members)
    NCX_PUSH (member->order.all, ncx_poly_constant (places[member_index]));
  return true;
}

/* Do two points of MEMBER ever have the same coordinates?  */

static bool
has_inner_loops (const struct ncx_band *stage, const struct ncx_placed *member)
{
  struct ncx_move move;
  int independent = 0;
  for (int d = 0; d < stage->rank; d++)
    independent
        += ncx_move_find (member->statement, member->band, d + 1, d, &move)
           > 0;
  return independent < member->statement->depth;
}

/* The counters of MEMBER that the coordinates of STAGE leave open.  */

static void
add_open_loops (const struct ncx_band *stage, struct ncx_placed *member)
{
  const struct ncx_statement *statement = member->statement;
  struct ncx_rows known = { 0 };
  struct ncx_move move;
  for (int d = 0; d < stage->rank; d++)
    NCX_PUSH (known.all, member->band[d]);
  for (int level = 0; level < statement->depth; level++)
    {
      const struct ncx_poly *counter
          = ncx_poly_index (ncx_counter_at (statement, level));
      NCX_PUSH (known.all, counter);
      if (ncx_move_find (statement, known.all.at, known.all.count,
                         known.all.count - 1, &move))
        NCX_PUSH (member->order.all, counter);
    }
}

static bool
keeps_own_order (struct ncx_polyhedra *polyhedra,
                 const struct ncx_placed *member)
{
  const struct ncx_rows *order = &member->order;
  return ncx_rows_follow_dependences (polyhedra, member->statement,
                                      order->all.at, member->statement,
                                      order->all.at, order->all.count);
}

/* MEMBER is alone from here on.  Put the loops that are not tiled outside the
   coordinate INNER, if that is allowed.  */

static void
sink (struct ncx_polyhedra *polyhedra, const struct ncx_band *stage,
      struct ncx_placed *member, int inner)
{
  int count = member->order.all.count;
  add_open_loops (stage, member);
  NCX_PUSH (member->order.all, member->band[inner]);
  bool is_allowed = keeps_own_order (polyhedra, member);
  member->order.all.count = is_allowed ? member->order.all.count - 1 : count;
}

static void
pad_orders (struct ncx_band *stage)
{
  int longest = 0;
  NCX_FOR_EACH (member, stage->members)
    if (member->order.all.count > longest)
      longest = member->order.all.count;
  NCX_FOR_EACH (member, stage->members)
    while (member->order.all.count < longest)
      NCX_PUSH (member->order.all, ncx_poly_constant (0));
}

static void
apply (struct ncx_polyhedra *polyhedra, struct ncx_band *stage,
       struct choice choice)
{
  NCX_FOR_EACH (member, stage->members)
    {
      member->order = (struct ncx_rows){ 0 };
      for (int d = 0; d < stage->rank; d++)
        if (d != choice.inner)
          NCX_PUSH (member->order.all,
                    d == choice.along ? ncx_poly_add (
                        member->band[d], member->band[choice.inner])
                                      : member->band[d]);
    }
  bool is_distributed = distribute (polyhedra, stage);
  bool is_open = !is_distributed;
  NCX_FOR_EACH (member, stage->members)
    if (has_inner_loops (stage, member))
      {
        is_open = true;
        if (is_distributed && choice.sinks)
          sink (polyhedra, stage, member, choice.inner);
      }
  pad_orders (stage);
  NCX_FOR_EACH (member, stage->members)
    {
      if (choice.inner != NCX_NONE)
        NCX_PUSH (member->order.all, member->band[choice.inner]);
      if (is_open)
        ncx_rows_add_source (&member->order, polyhedra->tiling,
                             member->statement, 0);
    }
  stage->is_wavefront = choice.along != NCX_NONE;
}

static void
give_role (struct ncx_band *stage, int d, enum ncx_tile_role role, int grain)
{
  stage->roles[d] = role;
  stage->grains[d] = grain;
}

static void
give_roles (struct ncx_band *stage, struct choice choice)
{
  bool is_vector = !stage->is_wavefront;
  NCX_FOR_EACH (member, stage->members)
    is_vector &= member->statement->depth < stage->rank
                 || ncx_placed_is_contiguous (member);
  for (int d = 0; d < stage->rank; d++)
    give_role (stage, d, NCX_TILE_OUTER, 1);
  if ((is_vector || stage->rank == 1) && !choice.sinks)
    give_role (stage, choice.inner, NCX_TILE_VECTOR, VECTOR_GRAIN);
  else
    {
      int along = stage->rank - 1 - (choice.inner == stage->rank - 1);
      give_role (stage, choice.inner, NCX_TILE_STRIP,
                 is_vector ? WIDE_STRIP : STRIP_WIDTH);
      if (along >= 0)
        give_role (stage, along, NCX_TILE_ALONG, 1);
    }
}

static struct choice
choose (struct ncx_polyhedra *polyhedra, struct ncx_band *stage)
{
  NCX_VECTOR (struct choice) choices = { 0 };
  for (int d = stage->rank - 1; d >= 0; d--)
    NCX_PUSH (choices, (struct choice){ d, NCX_NONE, false });
  if (stage->rank >= 2 && !stage->is_parallel[stage->rank - 1]
      && !stage->is_parallel[stage->rank - 2])
    NCX_PUSH (choices,
              (struct choice){ stage->rank - 2, stage->rank - 1, false });

  bool is_open = false;
  NCX_FOR_EACH (member, stage->members)
    is_open |= has_inner_loops (stage, member);
  for (int i = 0, count = choices.count; is_open && i < count; i++)
    {
      struct choice sunk = choices.at[i];
      sunk.sinks = true;
      NCX_PUSH (choices, sunk);
    }

  struct choice best = { NCX_NONE, NCX_NONE, false };
  double least = 0;
  for (int i = 0; i < choices.count; i++)
    {
      apply (polyhedra, stage, choices.at[i]);
      double cost = ncx_cost_of_stage (polyhedra, stage);
      if (i == 0 || cost < least)
        {
          best = choices.at[i];
          least = cost;
        }
    }
  return best;
}

double
ncx_band_order (struct ncx_polyhedra *polyhedra, struct ncx_band *stage)
{
  struct choice choice = choose (polyhedra, stage);
  apply (polyhedra, stage, choice);
  if (stage->rank)
    give_roles (stage, choice);
  ncx_band_find_micro_kernels (polyhedra, stage);
  return ncx_cost_of_stage (polyhedra, stage);
}

struct ncx_schedule
ncx_schedule_jam (struct ncx_polyhedra *polyhedra)
{
  const struct ncx_tiling *tiling = polyhedra->tiling;
  struct ncx_schedule schedule = { 0 };
  if (!tiling->root_is_parallel)
    return schedule;

  struct ncx_band *stage = NCX_NEW (struct ncx_band);
  *stage = (struct ncx_band){ .rank = 1, .is_parallel = { true } };
  bool is_vector = true;
  NCX_FOR_EACH (statement, tiling->statements)
    {
      struct ncx_placed *member = NCX_NEW (struct ncx_placed);
      member->statement = statement;
      member->band[0] = ncx_poly_index (ncx_counter_at (statement, 0));
      ncx_rows_add_source (&member->order, tiling, statement, 1);
      NCX_PUSH (member->order.all, member->band[0]);
      NCX_PUSH (stage->members, member);
      is_vector &= statement->depth == 1 || ncx_placed_is_contiguous (member);
    }
  give_role (stage, 0, is_vector ? NCX_TILE_VECTOR : NCX_TILE_STRIP,
             is_vector ? VECTOR_GRAIN : STRIP_WIDTH);
  NCX_PUSH (schedule.stages, stage);
  ncx_cycles_add (
      &schedule.cost,
      ncx_cost_of_stage (polyhedra, stage)
          * (is_vector && stage->members.count == 1 ? rigid_columns : 1),
      true);
  return schedule;
}
