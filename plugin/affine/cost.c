/* A rough count of cycles, which only has to tell good orders from bad.  A
   point costs the more of issuing its operations and of waiting for the point
   before it, and then what its accesses lose in the caches.  */

#include "affine/steps.h"

#include "model/cost.h"

#include <inttypes.h>

enum
{
  LONG_LOOP = 1000,   /* Trips, if they are not known.  */
  FEW_THREADS = 2,    /* A schedule has to suit all from here...  */
  MANY_THREADS = 128, /* ...to here.  */
  REAL_LATENCY = 4    /* A division waits about this many times its issue.  */
};

/* Cycles lost by an access.  */
static const double across_rows = 4, across_rows_in_tile = 0.4,
                    from_memory = 0.5;

static double
points_of (const struct ncx_tiling *tiling,
           const struct ncx_statement *statement)
{
  double points = 1;
  for (int level = 0; level < statement->depth; level++)
    {
      int64_t trips;
      if (!ncx_poly_is_constant (
              ncx_statement_span (
                  tiling, statement,
                  ncx_poly_index (ncx_counter_at (statement, level))),
              &trips))
        trips = LONG_LOOP;
      points *= (double)(trips > 1 ? trips : 1);
    }
  return points;
}

/* Simple operations go four to a cycle.  Those that the model has no code for
   are mostly floating divisions.  */

static double
issue_of (const struct ncx_op *op)
{
  if (ncx_op_work (op) > 1)
    return (double)ncx_op_work (op);
  if (op->code == NCX_OP_PURE)
    return NCX_COST_DIVISION;
  return op->effects.count || op->code == NCX_OP_PHI ? 0 : 0.25;
}

static double
latency_of (const struct ncx_op *op)
{
  if (issue_of (op) >= NCX_COST_DIVISION)
    return issue_of (op) * (op->is_call ? 1 : REAL_LATENCY);
  if (!op->result || issue_of (op) == 0)
    return 0;
  return op->result->type.kind == NCX_TYPE_REAL ? REAL_LATENCY : 1;
}

/* Is READ of what STATEMENT wrote one MOVE ago?  */

static bool
is_fresh (const struct ncx_statement *statement, const struct ncx_move *move,
          const struct ncx_element *read)
{
  NCX_FOR_EACH (write, statement->elements)
    if (write->is_write && !read->is_write && write->array == read->array
        && ncx_polys_equal (
            write->address,
            ncx_poly_add (read->address,
                          ncx_move_apply (statement, move, write->address))))
      return true;
  return false;
}

/* The longest path from a fresh read to the end of STATEMENT.  */

static double
chain_of (const struct ncx_statement *statement, const struct ncx_move *move)
{
  double *ready = ncx_arena_allocate ((size_t)(statement->ops.count + 1)
                                      * sizeof *ready);
  double longest = 0;
  NCX_FOR_EACH (op, statement->ops)
    {
      double start = -1;
      NCX_FOR_EACH (element, statement->elements)
        NCX_FOR_EACH (operand, op->operands)
          if ((element->op == op || element->value == operand)
              && is_fresh (statement, move, element))
            start = 0;
      for (int i = 0; i < op_index; i++)
        NCX_FOR_EACH (operand, op->operands)
          if (operand == statement->ops.at[i]->result && ready[i] > start)
            start = ready[i];
      ready[op_index] = start < 0 ? -1 : start + latency_of (op);
      longest = ready[op_index] > longest ? ready[op_index] : longest;
    }
  return longest;
}

static bool
stays_in_row (const struct ncx_statement *statement,
              const struct ncx_move *move, const struct ncx_element *element)
{
  int64_t stride;
  return ncx_poly_is_constant (
             ncx_move_apply (statement, move, element->address), &stride)
         && imaxabs (stride) <= 4 * (int64_t)element->size;
}

static bool
is_contiguous (const struct ncx_statement *statement,
               const struct ncx_move *move)
{
  NCX_FOR_EACH (element, statement->elements)
    if (!stays_in_row (statement, move, element))
      return false;
  return true;
}

bool
ncx_placed_is_contiguous (const struct ncx_placed *member)
{
  struct ncx_move move;
  ncx_move_innermost (member->statement, &member->order, &move);
  return is_contiguous (member->statement, &move);
}

static bool
moves_with (const struct ncx_statement *statement,
            const struct ncx_element *element, int level)
{
  return ncx_poly_slope (element->address, ncx_counter_at (statement, level))
             ->count
         > 0;
}

/* Is ELEMENT close to an earlier one, with which it shares its cache lines? */

static bool
has_neighbour (const struct ncx_statement *statement,
               const struct ncx_element *element)
{
  NCX_FOR_EACH (other, statement->elements)
    {
      if (other == element)
        break;
      if (other->array == element->array
          && ncx_poly_is_invariant (
              ncx_poly_subtract (other->address, element->address)))
        return true;
    }
  return false;
}

/* Without tiles, a plane is gone from the cache before it is used again.  */

static double
loss_of (const struct ncx_statement *statement, const struct ncx_move *move,
         const struct ncx_element *element, bool is_tiled)
{
  int moving = 0, since_reuse = 0;
  for (int level = 0; level < statement->depth; level++)
    {
      bool moves = moves_with (statement, element, level);
      moving += moves;
      since_reuse = moves ? since_reuse + 1 : 0;
    }
  if (has_neighbour (statement, element))
    return 0;
  double loss = moving == statement->depth || (!is_tiled && since_reuse >= 2)
                    ? from_memory
                    : 0;
  if (stays_in_row (statement, move, element))
    return loss;
  return loss + (is_tiled ? across_rows_in_tile : across_rows);
}

/* How many points of STATEMENT fit in one of the target's vectors.  */

static int
lanes_of (const struct ncx_tiling *tiling,
          const struct ncx_statement *statement)
{
  int64_t widest = 1;
  NCX_FOR_EACH (element, statement->elements)
    widest = element->size > widest ? element->size : widest;
  return tiling->options.vector_size > widest
             ? (int)(tiling->options.vector_size / widest)
             : 1;
}

static double
point_cost (const struct ncx_tiling *tiling,
            const struct ncx_statement *statement, const struct ncx_move *move,
            bool is_carried, bool is_tiled)
{
  double issue = 0, loss = 0;
  bool is_vector = !is_carried && !statement->blocks.count
                   && is_contiguous (statement, move);
  NCX_FOR_EACH (op, statement->borrowed)
    issue += issue_of (op);
  NCX_FOR_EACH (op, statement->ops)
    {
      issue += issue_of (op);
      is_vector &= !op->is_call;
    }
  NCX_FOR_EACH (element, statement->elements)
    {
      issue += element->is_write ? 0.5 : 0.3;
      loss += loss_of (statement, move, element, is_tiled);
    }

  double chain = is_carried ? chain_of (statement, move) : 0;
  if (is_vector)
    issue /= lanes_of (tiling, statement);
  return (issue > chain ? issue : chain) + loss;
}

static bool
is_carried_by (struct ncx_polyhedra *polyhedra,
               const struct ncx_statement *statement,
               const struct ncx_rows *rows, int innermost)
{
  return innermost == NCX_NONE
         || !ncx_map_is_empty (
             ncx_dependences_within (polyhedra, statement, rows->all.at,
                                     statement, rows->all.at, innermost));
}

/* The source keeps its temporaries in registers.  */

static double
source_point_cost (struct ncx_polyhedra *polyhedra,
                   const struct ncx_statement *statement)
{
  struct ncx_rows rows = { 0 };
  struct ncx_move move;
  ncx_rows_add_source (&rows, polyhedra->tiling, statement, 0);
  int innermost = ncx_move_innermost (statement, &rows, &move);
  return point_cost (polyhedra->tiling, statement, &move,
                     is_carried_by (polyhedra, statement, &rows, innermost),
                     false);
}

void
ncx_cycles_add (struct ncx_cycles *cycles, double more, bool is_shared)
{
  *(is_shared ? &cycles->shared : &cycles->serial) += more;
}

static double
time_on (struct ncx_cycles cycles, int threads)
{
  return cycles.serial + cycles.shared / threads;
}

bool
ncx_cycles_beat (struct ncx_cycles a, struct ncx_cycles b, double gain)
{
  return time_on (a, FEW_THREADS) * time_on (a, MANY_THREADS) * gain * gain
         < time_on (b, FEW_THREADS) * time_on (b, MANY_THREADS);
}

bool
ncx_cycles_ever_exceed (struct ncx_cycles a, struct ncx_cycles b)
{
  return time_on (a, FEW_THREADS) > time_on (b, FEW_THREADS)
         || time_on (a, MANY_THREADS) > time_on (b, MANY_THREADS);
}

/* The plain plan may be parallel where isl sees dependences, as under a
   condition that keeps trips apart.  */

struct ncx_cycles
ncx_cost_of_source (struct ncx_polyhedra *polyhedra)
{
  const struct ncx_plan *plain = polyhedra->tiling->options.plain;
  struct ncx_cycles cost = { 0, 0 };
  NCX_FOR_EACH (statement, polyhedra->tiling->statements)
    {
      bool is_shared = ncx_plan_is_surely_parallel (plain);
      for (int level = 0; level < statement->depth && !is_shared; level++)
        is_shared = (level == 0 || level < statement->depth - 1)
                    && ncx_source_is_parallel (polyhedra, statement, level);
      ncx_cycles_add (&cost,
                      points_of (polyhedra->tiling, statement)
                          * source_point_cost (polyhedra, statement),
                      is_shared);
    }
  return cost;
}

bool
ncx_cost_may_fall (struct ncx_polyhedra *polyhedra)
{
  if (!polyhedra->tiling->root_is_parallel)
    return true;
  NCX_FOR_EACH (statement, polyhedra->tiling->statements)
    if (statement->depth > 2
        || source_point_cost (polyhedra, statement)
               > point_cost (polyhedra->tiling, statement,
                             &(struct ncx_move){ 0 }, false, true))
      return true;
  return false;
}

static bool
is_innermost_tiled (const struct ncx_band *stage,
                    const struct ncx_placed *member)
{
  for (int d = 0; d < stage->rank && member->innermost != NCX_NONE; d++)
    if (member->order.all.at[member->innermost] == member->band[d])
      return true;
  return false;
}

double
ncx_cost_of_stage (struct ncx_polyhedra *polyhedra, struct ncx_band *stage)
{
  double cost = 0;
  NCX_FOR_EACH (member, stage->members)
    {
      const struct ncx_statement *statement = member->statement;
      struct ncx_move move;
      member->innermost
          = ncx_move_innermost (statement, &member->order, &move);
      member->is_carried = is_carried_by (polyhedra, statement, &member->order,
                                          member->innermost);
      double each = point_cost (polyhedra->tiling, statement, &move,
                                member->is_carried,
                                is_innermost_tiled (stage, member));
      if (member->has_micro_kernel)
        each = 0.25 * statement->ops.count / stage->lanes;
      cost += points_of (polyhedra->tiling, statement) * each;
    }
  return cost;
}

bool
ncx_band_is_shared (const struct ncx_band *stage)
{
  return stage->rank > 1 || (stage->rank == 1 && stage->is_parallel[0]);
}
