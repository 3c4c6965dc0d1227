/* Cutting a trip into stages, finding the values that pass between them, and
   deciding whether that pays.  */

#include "describe/stages.h"

#include "describe/forward.h"
#include "describe/lane-memory.h"
#include "ncx-abi-libm.h"

enum
{
  /* What a strip's own data should take: half of a first-level cache.  */
  STRIP_BYTES = 24576,
  CACHE_LINE = 64,
  INNER_TRIPS = 8, /* Assumed, in weighing an inner loop's gain.  */
  MAX_WEIGHT = 4096
};

struct cutter
{
  struct ncx_stages *stages;
  /* By position: the one stage that leads to a block, and whether there are
     more.  */
  struct ncx_stage **before;
  bool *is_join;
  NCX_VECTOR (struct ncx_op *) carried;
  int64_t gain; /* As in struct ncx_bundle.  */
};

static bool
has_bundle (const struct ncx_trip *trip, const struct ncx_loop *loop)
{
  NCX_FOR_EACH (block, trip->blocks)
    if (ncx_loop_contains (loop, block->block->loop))
      NCX_FOR_EACH (node, block->nodes)
        if (!node->op)
          return true;
  return false;
}

/* How often a trip is taken to run STAGE.  */

static int64_t
weight_of (const struct ncx_stages *stages, const struct ncx_stage *stage)
{
  int64_t weight = 1;
  for (const struct ncx_loop *loop = stage->segments.at[0]->block->block->loop;
       loop != stages->trip->loop && weight < MAX_WEIGHT; loop = loop->parent)
    weight *= INNER_TRIPS;
  return weight;
}

static struct ncx_stage_segment *
add_segment (struct ncx_stage *stage, const struct ncx_listed_block *block,
             int first)
{
  struct ncx_stage_segment *segment = NCX_NEW (struct ncx_stage_segment);
  *segment = (struct ncx_stage_segment){ block, first, block->nodes.count,
                                         stage, NULL };
  NCX_PUSH (stage->segments, segment);
  return segment;
}

/* Begin a stage at BLOCK's node number FIRST, after BUNDLE if any.  */

static struct ncx_stage_segment *
add_stage (struct cutter *cutter, const struct ncx_listed_block *block,
           int first, const struct ncx_bundle *bundle)
{
  struct ncx_stage *stage = NCX_NEW (struct ncx_stage);
  stage->bundle = bundle;
  stage->is_dense = stage->keeps_order = block->is_passed_once;
  NCX_PUSH (cutter->stages->all, stage);
  struct ncx_stage_segment *segment = add_segment (stage, block, first);
  int64_t gain = -(stage->is_dense ? NCX_PRICE_DENSE : NCX_PRICE_LISTED);
  if (bundle)
    {
      NCX_FOR_EACH (node, bundle->nodes)
        {
          node->stage = stage;
          cutter->stages->transposes |= node->is_member;
        }
      gain += bundle->gain;
      cutter->stages->lane_bytes
          += (int64_t)bundle->rows * NCX_ROW_BYTES_PER_LANE;
    }
  cutter->gain += gain * weight_of (cutter->stages, stage);
  return segment;
}

/* The stage that BLOCK can join, being reached from no other; or NULL.  */

static struct ncx_stage *
find_sole_stage (const struct cutter *cutter,
                 const struct ncx_listed_block *block)
{
  struct ncx_stage *stage = cutter->before[block->position];
  const struct ncx_loop *loop = block->block->loop;
  if (!stage || cutter->is_join[block->position]
      || (block->block == loop->header
          && has_bundle (cutter->stages->trip, loop)))
    return NULL;
  return stage->is_dense || !block->is_passed_once ? stage : NULL;
}

static void
cut_block (struct cutter *cutter, const struct ncx_listed_block *block)
{
  struct ncx_stage *stage = find_sole_stage (cutter, block);
  struct ncx_stage_segment *segment = stage
                                          ? add_segment (stage, block, 0)
                                          : add_stage (cutter, block, 0, NULL);
  cutter->stages->entries[block->position] = segment;
  NCX_FOR_EACH (phi, block->phis)
    phi->stage = segment->stage;
  NCX_FOR_EACH (node, block->nodes)
    if (node->op)
      node->stage = segment->stage;
    else
      {
        segment->end = node_index;
        segment->next
            = add_stage (cutter, block, node_index + 1, node->bundle);
        segment->next->stage->keeps_order |= segment->stage->keeps_order;
        segment = segment->next;
      }
  NCX_FOR_EACH (edge, block->edges)
    if (edge->landing)
      {
        struct ncx_stage **before = &cutter->before[edge->landing->position];
        cutter->is_join[edge->landing->position]
            |= *before && *before != segment->stage;
        *before = segment->stage;
      }
}

/* A loop that stays whole makes its calls in order, so one rank will do.  */

static void
share_rank (const struct ncx_trip *trip, int first, int end)
{
  int rank = 0;
  for (int at = first; at < end; at++)
    NCX_FOR_EACH (node, trip->blocks.at[at]->nodes)
      node->rank = rank = rank ? rank : node->rank;
}

/* Cut the blocks of LOOP, which begin at position FIRST, and return where they
   end.  No lane is still in an inner loop when the stages after it run.  */

static int
cut_loop (struct cutter *cutter, const struct ncx_loop *loop, int first)
{
  struct ncx_stages *stages = cutter->stages;
  const struct ncx_trip *trip = stages->trip;
  int at = first;
  while (at < trip->blocks.count)
    {
      const struct ncx_loop *own = trip->blocks.at[at]->block->loop;
      if (own == loop)
        cut_block (cutter, trip->blocks.at[at++]);
      else if (ncx_loop_contains (loop, own))
        at = cut_loop (cutter, own, at);
      else
        break;
    }
  if (!has_bundle (trip, loop))
    share_rank (trip, first, at);
  else if (loop != trip->loop)
    NCX_PUSH (stages->all.at[stages->all.count - 1]->repeats,
              stages->entries[first]->stage);
  return at;
}

/* Most of these are addresses, which GCC folds into the accesses.  */

bool
ncx_stages_recompute (const struct ncx_stages *stages,
                      const struct ncx_trip_op *node)
{
  const struct ncx_op *op = node->op;
  if (op->code < NCX_OP_COPY
      || (op->code > NCX_OP_MULTIPLY && op->code != NCX_OP_SUBSCRIPT))
    return false;
  int varying = 0;
  NCX_FOR_EACH (operand, op->operands)
    {
      const struct ncx_trip_op *source = ncx_trip_node (
          stages->trip, ncx_trip_resolve (stages->trip, operand));
      if (!ncx_type_is_discrete (operand->type)
          || (source && source->is_carried))
        return false;
      varying += source != NULL;
    }
  return varying <= 1 && ncx_type_is_discrete (op->result->type);
}

/* Note that STAGE reads VALUE.  */

static void
use (struct cutter *cutter, struct ncx_stage *stage, struct ncx_value *value)
{
  struct ncx_stages *stages = cutter->stages;
  struct ncx_trip_op *node
      = ncx_trip_node (stages->trip, ncx_trip_resolve (stages->trip, value));
  if (!node || node->role == NCX_BUNDLE_UNIFORM)
    return;
  if (ncx_trip_begins_with (stages->trip, node))
    {
      /* The stage of a carried phi is its one reader so far.  */
      node->is_passed |= node->stage && node->stage != stage;
      node->stage = stage;
    }
  else if (node->stage != stage && ncx_stages_recompute (stages, node))
    NCX_FOR_EACH (operand, node->op->operands)
      use (cutter, stage, operand);
  else if (node->stage != stage && !node->is_passed)
    {
      node->is_passed = true;
      if (node->role == NCX_BUNDLE_VECTOR && node->stage->is_dense)
        return; /* Its row serves.  */
      stages->lane_bytes += node->op->result->type.size;
      cutter->gain -= NCX_PRICE_ROW * weight_of (stages, node->stage);
    }
}

static void
find_uses (struct cutter *cutter, const struct ncx_stage_segment *segment)
{
  const struct ncx_listed_block *block = segment->block;
  struct ncx_stage *stage = segment->stage;
  for (int i = segment->first; i < segment->end; i++)
    NCX_FOR_EACH (operand, block->nodes.at[i]->op->operands)
      if (!block->nodes.at[i]->is_cloned)
        use (cutter, stage, operand);
  if (segment->next)
    {
      NCX_FOR_EACH (input, segment->next->stage->bundle->inputs)
        use (cutter, stage, input);
      return;
    }
  if (block->branch)
    use (cutter, stage, block->branch->operands.at[0]);
  NCX_FOR_EACH (edge, block->edges)
    if (edge->landing && edge->landing->block == edge->to)
      NCX_FOR_EACH (phi, edge->landing->phis)
        {
          use (cutter, stage, ncx_phi_operand (phi->op, block->block));
          if (phi->stage != stage)
            cutter->gain -= NCX_PRICE_ROW * weight_of (cutter->stages, stage);
        }
}

/* A variable that passes from trip to trip must be read and renewed by one
   stage, which takes the lanes in order.  */

static void
place_carried (struct cutter *cutter, struct ncx_op *phi)
{
  struct ncx_stages *stages = cutter->stages;
  struct ncx_trip_op *node = ncx_trip_node (stages->trip, phi->result);
  const struct ncx_trip_op *next = ncx_trip_node (
      stages->trip, ncx_trip_resolve (stages->trip, phi->operands.at[1]));
  struct ncx_stage *home = next ? next->stage : NULL;
  if (!home || !home->is_dense || (node->stage && node->stage != home))
    NCX_FOR_EACH (stage, stages->all)
      if (stage->is_dense)
        home = stage;
  use (cutter, home, phi->result);
  use (cutter, home, phi->operands.at[1]);
  NCX_PUSH (home->carried, phi);
}

static const char *
find_obstacle (const struct cutter *cutter)
{
  const struct ncx_trip *trip = cutter->stages->trip;
  NCX_FOR_EACH (block, trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      if (node->op
          && ((node->op->code == NCX_OP_CALL && !node->is_cloned)
              || (node->op->code == NCX_OP_ALLOCATE
                  && !ncx_lanes_may_allocate (trip, node->op))))
        return ncx_arena_format ("it calls %s", node->op->text);
  NCX_FOR_EACH (phi, cutter->carried)
    if (ncx_trip_node (trip, phi->result)->is_passed)
      return ncx_arena_format ("%s is carried past a call",
                               ncx_value_describe (phi->result));
  return NULL;
}

/* Bundle and cut TRIP.  False if it has no bundle.  */

static bool
cut (struct cutter *cutter, struct ncx_trip *trip,
     const struct ncx_bundler *bundler)
{
  NCX_FOR_EACH (phi, cutter->carried)
    ncx_trip_node (trip, phi->result)->is_carried = true;
  ncx_trip_forward (trip);
  cutter->stages->calls_libm = ncx_trip_bundle (trip, bundler);
  if (!ncx_trip_bundle_clones (trip, bundler) && !cutter->stages->calls_libm)
    return false;

  size_t blocks = (size_t)trip->blocks.count;
  struct ncx_stages *stages = cutter->stages;
  stages->trip = trip;
  stages->entries = ncx_arena_allocate (blocks * sizeof (void *));
  cutter->before = ncx_arena_allocate (blocks * sizeof (void *));
  cutter->is_join = ncx_arena_allocate (blocks);
  cut_loop (cutter, trip->loop, 0);
  NCX_FOR_EACH (phi, trip->blocks.at[0]->phis)
    phi->stage = NULL;
  NCX_FOR_EACH (stage, stages->all)
    NCX_FOR_EACH (segment, stage->segments)
      find_uses (cutter, segment);
  NCX_FOR_EACH (phi, cutter->carried)
    place_carried (cutter, phi);
  stages->obstacle = find_obstacle (cutter);
  return true;
}

/* Choose the number of lanes, or find that strips are no good.  */

static struct ncx_stages *
finish (const struct cutter *cutter, const struct ncx_bundler *bundler)
{
  struct ncx_stages *stages = cutter->stages;
  ncx_stages_copy_locals (stages);
  if (!stages->obstacle && stages->lane_bytes > NCX_MAX_LANE_BYTES)
    stages->obstacle = "its scratch arrays are too large";
  if (!stages->obstacle && bundler->is_exact && cutter->gain <= 0)
    stages->obstacle = "taking several together would cost more than it saves";

  int64_t bytes = stages->further_bytes ? STRIP_BYTES : stages->lane_bytes;
  NCX_FOR_EACH (stream, stages->streams)
    bytes += stream->stride;
  stages->lanes = NCX_MAX_LANES;
  while (stages->lanes > NCX_MIN_LANES && stages->lanes * bytes > STRIP_BYTES)
    stages->lanes /= 2;
  return stages;
}

/* Does BODY have a call of the form LEAST, or of a costlier one; or one
   for a vector clone?  */

static bool
has_call (const struct ncx_body *body, const struct ncx_bundler *bundler,
          enum ncx_vector_form least)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->is_call
        && (bundler->form_of (op) >= least || bundler->may_have_clone (op)))
      return true;
  return false;
}

/* Square roots gain too little to pay for stages in an inner loop.  */

static bool
may_gain (const struct ncx_body *body, const struct ncx_loop *loop,
          const struct ncx_bundler *bundler)
{
  return has_call (body, bundler,
                   loop->children.count ? NCX_VECTOR_CALL : NCX_VECTOR_ROOT);
}

static bool
is_induction (const struct ncx_plan *plan, const struct ncx_op *phi)
{
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->phi == phi)
      return false;
  const struct ncx_induction *induction = ncx_induction_of (phi);
  return induction && !ncx_value_is_constant (induction->stride, 0);
}

/* Lanes that each go through a row of their own in an inner loop compete for
   the same sets of the cache.  */

static void
charge_inner_accesses (struct cutter *cutter)
{
  const struct ncx_trip *trip = cutter->stages->trip;
  NCX_FOR_EACH (block, trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      if (node->locations.count && !node->locations.at[0]->region)
        cutter->gain
            -= weight_of (cutter->stages, node->stage) > 1
                   ? NCX_PRICE_ROW * weight_of (cutter->stages, node->stage)
                   : 0;
}

/* The stages of TRIP, which is one of PLAN.  */

static struct ncx_stages *
cut_plan (struct cutter *cutter, const struct ncx_plan *plan,
          struct ncx_trip *trip, const struct ncx_bundler *bundler)
{
  struct ncx_stages *stages = cutter->stages;
  if (!cut (cutter, trip, bundler))
    return NULL;
  if (!stages->obstacle)
    stages->obstacle = ncx_stages_copy_arrays (plan, stages);
  ncx_stages_find_streams (plan, stages);
  /* Each of their lines costs a request, which a plain kernel does without. */
  NCX_FOR_EACH (stream, stages->streams)
    if (!stages->transposes)
      cutter->gain -= NCX_PRICE_ROW * (stream->stride / CACHE_LINE);
  charge_inner_accesses (cutter);
  return finish (cutter, bundler);
}

struct ncx_stages *
ncx_stages_of_nest (const struct ncx_plan *plan,
                    const struct ncx_bundler *bundler)
{
  const struct ncx_loop *loop = plan->box.at[plan->box.count - 1];
  if (!may_gain (plan->body, loop, bundler))
    return NULL;
  struct ncx_stages *stages = NCX_NEW (struct ncx_stages);
  struct cutter cutter = { .stages = stages };
  NCX_FOR_EACH (phi, loop->header->phis)
    if (is_induction (plan, phi))
      NCX_PUSH (stages->inductions, phi);
    else
      NCX_PUSH (cutter.carried, phi);
  return cut_plan (&cutter, plan, ncx_trip_make (plan->body, loop, NULL, NULL),
                   bundler);
}

struct ncx_stages *
ncx_stages_of_trip (const struct ncx_plan *plan, struct ncx_trip *trip,
                    const struct ncx_bundler *bundler)
{
  if (!may_gain (plan->body, trip->loop, bundler))
    return NULL;
  struct cutter cutter = { .stages = NCX_NEW (struct ncx_stages) };
  NCX_FOR_EACH (phi, trip->blocks.at[0]->phis)
    NCX_PUSH (cutter.stages->inductions, (struct ncx_op *)phi->op);
  return cut_plan (&cutter, plan, trip, bundler);
}

struct ncx_stages *
ncx_stages_of_slice (const struct ncx_slice *slice,
                     const struct ncx_block *const *ways,
                     const struct ncx_bundler *bundler)
{
  const struct ncx_body *body = slice->body;
  struct cutter cutter = { .stages = NCX_NEW (struct ncx_stages) };
  return may_gain (body, body->root, bundler)
                 && cut (&cutter,
                         ncx_trip_make (body, body->root, slice, ways),
                         bundler)
             ? finish (&cutter, bundler)
             : NULL;
}
