/* Listing the blocks, edges and operations of one trip.  */

#include "describe/trip.h"

#include <limits.h>

struct lister
{
  struct ncx_trip *trip;
  const struct ncx_block *const *ways;
  const struct ncx_block *excerpts;
  struct ncx_listed_block **by_order; /* Those that have been reached.  */
  int rank;
};

static bool
has (const struct ncx_trip *trip, const struct ncx_op *op)
{
  return !trip->slice || ncx_slice_has (trip->slice, op);
}

static struct ncx_trip_op *
make_node (struct lister *lister, const struct ncx_op *op)
{
  struct ncx_trip *trip = lister->trip;
  struct ncx_trip_op *node = NCX_NEW (struct ncx_trip_op);
  node->op = op;
  node->rank = ++lister->rank;
  if (op->result)
    trip->by_id[op->result->id - trip->first_id] = node;
  return node;
}

static struct ncx_listed_block *
reach (struct lister *lister, const struct ncx_block *block)
{
  struct ncx_listed_block **known = &lister->by_order[block->order];
  if (!*known)
    *known = NCX_NEW (struct ncx_listed_block);
  (*known)->block = block;
  (*known)->arrivals++;
  return *known;
}

static void
add_edge (struct lister *lister, struct ncx_listed_block *from,
          const struct ncx_block *to)
{
  const struct ncx_trip *trip = lister->trip;
  const struct ncx_block *next = to == trip->loop->header ? NULL
                                 : trip->slice
                                     ? trip->slice->next_live[to->order]
                                     : to;
  struct ncx_trip_edge *edge = NCX_NEW (struct ncx_trip_edge);
  edge->to = to;
  if (next && next != trip->body->exit)
    edge->landing = reach (lister, next);
  NCX_PUSH (from->edges, edge);
}

/* Does TO only lead to a failed assertion that the slice leaves out?  */

static bool
is_ignored_failure (const struct ncx_trip *trip, const struct ncx_block *to)
{
  return trip->slice && to != trip->loop->header
         && !trip->slice->next_live[to->order];
}

/* All ways out of a branch that is left out lead to the same live block.  */

static void
add_edges (struct lister *lister, struct ncx_listed_block *from,
           const struct ncx_block *block)
{
  const struct ncx_trip *trip = lister->trip;
  const struct ncx_block *way
      = lister->ways ? lister->ways[block->order] : NULL;
  if (way && way != block)
    return add_edge (lister, from, way);
  const struct ncx_op *branch = block->successors.count > 1
                                    ? block->ops.at[block->ops.count - 1]
                                    : NULL;
  bool chooses = branch && (way || has (trip, branch));
  NCX_FOR_EACH (to, block->successors)
    if (ncx_loop_contains (trip->loop, to->loop)
        && (chooses || (!from->edges.count && !is_ignored_failure (trip, to))))
      add_edge (lister, from, to);
  if (from->edges.count > 1)
    from->branch = branch;
}

static void
add_block (struct lister *lister, struct ncx_listed_block *listed)
{
  struct ncx_trip *trip = lister->trip;
  const struct ncx_block *block = lister->excerpts
                                      ? &lister->excerpts[listed->block->order]
                                      : listed->block;
  listed->position = trip->blocks.count;
  NCX_PUSH (trip->blocks, listed);
  NCX_FOR_EACH (phi, block->phis)
    if (has (trip, phi))
      NCX_PUSH (listed->phis, make_node (lister, phi));
  NCX_FOR_EACH (op, block->ops)
    if (op->code != NCX_OP_END_OF_LIFE && op->code < NCX_OP_BRANCH
        && has (trip, op))
      NCX_PUSH (listed->nodes, make_node (lister, op));
  add_edges (lister, listed, block);
}

static void
add_loop (struct lister *lister, const struct ncx_loop *loop)
{
  NCX_FOR_EACH (block, lister->trip->body->blocks)
    if (block->loop == loop && lister->by_order[block->order])
      add_block (lister, lister->by_order[block->order]);
    else if (block->loop->parent == loop && block == block->loop->header)
      add_loop (lister, block->loop);
}

/* A block is on every path if no edge jumps over it.  */

static void
find_passed_once (struct ncx_trip *trip)
{
  int farthest = 0;
  NCX_FOR_EACH (block, trip->blocks)
    {
      block->is_passed_once = block->block->loop == trip->loop
                              && block->edges.count
                              && farthest <= block->position;
      NCX_FOR_EACH (edge, block->edges)
        if (!edge->landing)
          farthest = INT_MAX;
        else if (edge->landing->edges.count
                 && edge->landing->position > farthest)
          farthest = edge->landing->position;
    }
}

static struct ncx_trip *
list (const struct ncx_body *body, const struct ncx_loop *loop,
      const struct ncx_slice *slice, struct lister lister)
{
  struct ncx_trip *trip = NCX_NEW (struct ncx_trip);
  *trip = (struct ncx_trip){ .body = body, .loop = loop, .slice = slice };
  trip->id_count = ncx_body_count_ids (body, &trip->first_id);
  trip->by_id = ncx_arena_allocate ((size_t)trip->id_count * sizeof (void *));

  lister.trip = trip;
  lister.by_order
      = ncx_arena_allocate ((size_t)body->blocks.count * sizeof (void *));
  reach (&lister, loop->header);
  add_loop (&lister, loop);
  find_passed_once (trip);
  return trip;
}

struct ncx_trip *
ncx_trip_make (const struct ncx_body *body, const struct ncx_loop *loop,
               const struct ncx_slice *slice,
               const struct ncx_block *const *ways)
{
  struct ncx_trip *trip
      = list (body, loop, slice, (struct lister){ .ways = ways });
  trip->lacks_addresses = slice != NULL;
  return trip;
}

struct ncx_trip *
ncx_trip_of_excerpts (const struct ncx_body *body, const struct ncx_loop *loop,
                      const struct ncx_block *excerpts)
{
  return list (body, loop, NULL, (struct lister){ .excerpts = excerpts });
}

struct ncx_op *
ncx_opaque_op (struct ncx_block *block, struct ncx_value *operand,
               struct ncx_value *result)
{
  struct ncx_op *op = ncx_op_new (NCX_OP_BULK, operand, NULL, NULL);
  op->result = result;
  op->block = block;
  op->place = block->loop->place;
  op->is_volatile = true;
  return op;
}

struct ncx_trip_op *
ncx_trip_node (const struct ncx_trip *trip, const struct ncx_value *value)
{
  int number = value->id - trip->first_id;
  return number >= 0 && number < trip->id_count ? trip->by_id[number] : NULL;
}

struct ncx_value *
ncx_trip_resolve (const struct ncx_trip *trip, struct ncx_value *value)
{
  const struct ncx_trip_op *node = ncx_trip_node (trip, value);
  return node && node->same_as ? node->same_as : value;
}

struct ncx_value *
ncx_trip_structure (const struct ncx_trip *trip,
                    const struct ncx_trip_op *node)
{
  int64_t offset;
  return ncx_trip_resolve (
      trip, ncx_address_split (node->op->operands.at[0], &offset));
}

bool
ncx_trip_begins_with (const struct ncx_trip *trip,
                      const struct ncx_trip_op *node)
{
  return node->op->code == NCX_OP_PHI && node->op->block == trip->loop->header;
}

struct ncx_value *
ncx_phi_operand (const struct ncx_op *phi, const struct ncx_block *from)
{
  return phi->operands.at[ncx_block_predecessor_index (phi->block, from)];
}
