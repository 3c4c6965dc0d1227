/* A bundle is begun for the first costly call that has none.  An attempt picks
   a place for it, and goes through the code after that place to give each node
   the role that it could have.  The bundle then takes either all the
   arithmetic that can be done there or only what the calls need, whichever
   is estimated to be faster.  In a trip over wide structures, the arithmetic
   that is left may get bundles without a call.  */

#include "describe/bundles.h"

#include "describe/forward.h"

#include <limits.h>

struct attempt
{
  struct ncx_trip *trip;
  const struct ncx_bundler *bundler;
  int number;
  struct ncx_listed_block
      *home; /* The bundle goes before HOME's node START.  */
  int start;
  NCX_VECTOR (struct ncx_trip_op *) movable; /* In order.  */
  NCX_VECTOR (struct ncx_trip_op *) writers, accesses;
  bool has_call; /* In some bundle so far.  */
};

static struct ncx_trip_op *
source_of (const struct ncx_trip *trip, struct ncx_value *value)
{
  return ncx_trip_node (trip, ncx_trip_resolve (trip, value));
}

bool
ncx_trip_is_uniform (const struct ncx_trip *trip,
                     const struct ncx_value *value)
{
  const struct ncx_trip_op *node = ncx_trip_node (trip, value);
  return node ? node->role == NCX_BUNDLE_UNIFORM
              : !value->object || !ncx_body_owns (trip->body, value->object);
}

/* In a plain build GCC computes a call itself if it finds the arguments
   constant, and a power if it finds the exponent so, with other bits than
   libm's.  folded-math.cc sees to invariants; for anything else that may turn
   out constant the call must stay where GCC can see it.  */

static bool
may_be_folded (const struct ncx_trip *trip, const struct ncx_trip_op *call)
{
  struct ncx_value *last = ncx_trip_resolve (
      trip, call->op->operands.at[call->op->operands.count - 1]);
  return !call->varies
         || (!ncx_trip_varies (trip, last)
             && (last != call->op->operands.at[call->op->operands.count - 1]
                 || ncx_trip_node (trip, last)));
}

static enum ncx_vector_form
form_of (const struct attempt *attempt, const struct ncx_trip_op *node)
{
  enum ncx_vector_form form
      = node->op ? attempt->bundler->form_of (node->op) : NCX_VECTOR_NONE;
  return form > NCX_VECTOR_ROOT && attempt->bundler->is_exact
                 && may_be_folded (attempt->trip, node)
             ? NCX_VECTOR_NONE
             : form;
}

static bool
is_call (const struct attempt *attempt, const struct ncx_trip_op *node)
{
  return form_of (attempt, node) >= NCX_VECTOR_LIGHT_CALL;
}

static bool
is_costly (const struct attempt *attempt, const struct ncx_trip_op *node)
{
  return form_of (attempt, node) >= NCX_VECTOR_ROOT;
}

/* Where OPERAND can be had, as the role of a node that would give it.  What is
   computed before the bundle's place counts as early.  */

static enum ncx_bundle_role
role_of_operand (const struct attempt *attempt, struct ncx_value *operand)
{
  const struct ncx_trip_op *source = source_of (attempt->trip, operand);
  if (ncx_trip_is_uniform (attempt->trip,
                           ncx_trip_resolve (attempt->trip, operand)))
    return NCX_BUNDLE_UNIFORM;
  if (source && source->is_carried)
    return NCX_BUNDLE_NONE;
  return source && source->attempt == attempt->number ? source->role
                                                      : NCX_BUNDLE_EARLY;
}

static bool
is_clobbered (const struct attempt *attempt, const struct ncx_trip_op *load)
{
  NCX_FOR_EACH (writer, attempt->writers)
    if (ncx_trip_op_may_change (writer, load))
      return true;
  return false;
}

/* A uniform node is computed after the early ones, so they cannot use it.  */

static bool
uses_bundle (const struct attempt *attempt, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    {
      const struct ncx_trip_op *source = source_of (attempt->trip, operand);
      if (source && source->attempt == attempt->number
          && source->role != NCX_BUNDLE_EARLY)
        return true;
    }
  return false;
}

/* Can STORE, of a member, go before the accesses that precede it?  A load that
   it would overwrite must then go first.  */

static bool
clear_way (const struct attempt *attempt, const struct ncx_trip_op *store)
{
  const struct ncx_location *own = store->locations.at[0];
  NCX_FOR_EACH (earlier, attempt->accesses)
    {
      const struct ncx_location *other = earlier->locations.at[0];
      if (!ncx_trip_op_may_change (store, earlier))
        continue;
      if (earlier->role == NCX_BUNDLE_EARLY)
        earlier->is_overwritten = true;
      else if (earlier->role != NCX_BUNDLE_VECTOR || other->base != own->base
               || other->size != own->size)
        return false;
    }
  return true;
}

static enum ncx_bundle_role
find_role (const struct attempt *attempt, const struct ncx_trip_op *node)
{
  const struct ncx_op *op = node->op;
  bool is_uniform = ncx_op_is_pure (op) && op->result;
  bool is_vector = form_of (attempt, node) != NCX_VECTOR_NONE;
  NCX_FOR_EACH (operand, op->operands)
    {
      enum ncx_bundle_role role = role_of_operand (attempt, operand);
      if (role == NCX_BUNDLE_NONE)
        return NCX_BUNDLE_NONE;
      is_uniform &= role == NCX_BUNDLE_UNIFORM;
      is_vector
          &= role == NCX_BUNDLE_UNIFORM || operand->type.kind == NCX_TYPE_REAL;
    }
  if (is_uniform
      && (op->result->type.kind == NCX_TYPE_REAL
          || op->result->type.bits == 1))
    return NCX_BUNDLE_UNIFORM;
  if (is_vector
      || (node->is_member && !op->result && clear_way (attempt, node)))
    return NCX_BUNDLE_VECTOR;
  if (uses_bundle (attempt, op) || !op->result || op->is_volatile)
    return NCX_BUNDLE_NONE;
  return (op->code == NCX_OP_LOAD ? !is_clobbered (attempt, node)
                                  : ncx_op_is_pure (op))
             ? NCX_BUNDLE_EARLY
             : NCX_BUNDLE_NONE;
}

static void
pass_block (struct attempt *attempt, const struct ncx_listed_block *block,
            bool may_move)
{
  NCX_FOR_EACH (phi, block->phis)
    if (block != attempt->home)
      phi->attempt = attempt->number;
  for (int i = block == attempt->home ? attempt->start : 0;
       i < block->nodes.count; i++)
    {
      struct ncx_trip_op *node = block->nodes.at[i];
      node->role = may_move ? find_role (attempt, node) : NCX_BUNDLE_NONE;
      node->attempt = attempt->number;
      node->is_overwritten = false;
      if (node->role != NCX_BUNDLE_NONE)
        NCX_PUSH (attempt->movable, node);
      if (node->locations.count)
        NCX_PUSH (attempt->accesses, node);
      if (ncx_op_writes (node->op))
        NCX_PUSH (attempt->writers, node);
    }
}

/* Go through the blocks that only the home leads to.  A node can move there
   from a block that no edge jumps over.  */

static void
find_roles (struct attempt *attempt)
{
  const struct ncx_trip *trip = attempt->trip;
  int *arrivals
      = ncx_arena_allocate ((size_t)trip->blocks.count * sizeof *arrivals);
  int farthest = 0;
  attempt->number++;
  attempt->movable.count = attempt->writers.count = 0;
  attempt->accesses.count = 0;
  for (int at = attempt->home->position; at < trip->blocks.count; at++)
    {
      const struct ncx_listed_block *block = trip->blocks.at[at];
      if (block != attempt->home && !arrivals[at])
        continue;
      if (block != attempt->home
          && (arrivals[at] != block->arrivals || !block->edges.count
              || block->block->loop != attempt->home->block->loop))
        return;
      pass_block (attempt, block, farthest <= at);
      NCX_FOR_EACH (edge, block->edges)
        {
          int landing = edge->landing && edge->landing->position > at
                            ? edge->landing->position
                            : INT_MAX;
          farthest = landing > farthest ? landing : farthest;
          if (landing != INT_MAX)
            arrivals[landing]++;
        }
    }
}

static void
clear_roles (const struct attempt *attempt)
{
  NCX_FOR_EACH (node, attempt->movable)
    node->role = NCX_BUNDLE_NONE;
}

/* The node that gives OPERAND, if this attempt may move it.  */

static struct ncx_trip_op *
movable_source (const struct attempt *attempt, struct ncx_value *operand)
{
  struct ncx_trip_op *source = source_of (attempt->trip, operand);
  return source && source->attempt == attempt->number ? source : NULL;
}

/* Operand K of NODE as its role needs it.  A transposed member is found from
   its structure.  */

static struct ncx_value *
operand_of (const struct attempt *attempt, const struct ncx_trip_op *node,
            int k)
{
  return k == 0 && node->is_member && node->role == NCX_BUNDLE_VECTOR
             ? ncx_trip_structure (attempt->trip, node)
             : ncx_trip_resolve (attempt->trip, node->op->operands.at[k]);
}

static void
mark_sources (const struct attempt *attempt, const struct ncx_trip_op *node)
{
  for (int k = 0; k < node->op->operands.count; k++)
    {
      struct ncx_trip_op *source
          = movable_source (attempt, operand_of (attempt, node, k));
      if (!source)
        continue;
      source->is_needed = true;
      source->has_early_user |= node->role == NCX_BUNDLE_EARLY;
      source->vector_uses++;
    }
}

/* Mark the costly calls, with all else that has a vector form if IS_WIDE, and
   what they need.  The bundle itself loads a member that no early node uses.
 */

static void
mark_needed (const struct attempt *attempt, bool is_wide)
{
  NCX_FOR_EACH (node, attempt->movable)
    {
      if (node->is_member && node->op->result)
        node->role = NCX_BUNDLE_EARLY;
      node->vector_uses = 0;
      node->has_early_user = false;
      node->is_needed = node->role == NCX_BUNDLE_VECTOR
                            ? is_wide || is_costly (attempt, node)
                            : is_wide && node->is_overwritten;
    }
  for (int i = attempt->movable.count - 1; i >= 0; i--)
    {
      struct ncx_trip_op *node = attempt->movable.at[i];
      if (!node->is_needed)
        continue;
      if (node->is_member && !node->has_early_user)
        node->role = NCX_BUNDLE_VECTOR;
      mark_sources (attempt, node);
    }
}

/* The time that vectors save on an operation of the given FORM.  */

static int
gain_of (enum ncx_vector_form form, int width)
{
  static const int gains[]
      = { [NCX_VECTOR_ARITHMETIC] = 4, [NCX_VECTOR_DIVISION] = 40,
          [NCX_VECTOR_LIGHT_CALL] = 4, [NCX_VECTOR_ROOT] = 45,
          [NCX_VECTOR_CALL] = 80,      [NCX_VECTOR_POWER] = 220 };
  return form < NCX_VECTOR_ROOT ? gains[form] * (width - 1) / width
                                : gains[form];
}

static void
add_inputs (const struct attempt *attempt, struct ncx_bundle *bundle,
            const struct ncx_trip_op *node, int mark)
{
  for (int k = 0; k < node->op->operands.count; k++)
    {
      struct ncx_value *value = operand_of (attempt, node, k);
      const struct ncx_trip_op *source = ncx_trip_node (attempt->trip, value);
      if (role_of_operand (attempt, value) != NCX_BUNDLE_EARLY
          || value->mark == mark)
        continue;
      value->mark = mark;
      if (source && source->role == NCX_BUNDLE_VECTOR && bundle->is_dense
          && source->bundle->is_dense)
        NCX_PUSH (bundle->borrowed, value);
      else
        NCX_PUSH (bundle->inputs, value);
    }
}

/* The bundle of the nodes that mark_needed finds for IS_WIDE.  */

static struct ncx_bundle *
draft (const struct attempt *attempt, bool is_wide)
{
  struct ncx_bundle *bundle = NCX_NEW (struct ncx_bundle);
  int mark = ncx_mark_new (), outputs = 0;
  bundle->is_dense = attempt->home->is_passed_once;
  mark_needed (attempt, is_wide);
  NCX_FOR_EACH (node, attempt->movable)
    {
      if (!node->is_needed || node->role == NCX_BUNDLE_EARLY)
        continue;
      NCX_PUSH (bundle->nodes, node);
      if (node->role == NCX_BUNDLE_UNIFORM)
        continue;
      add_inputs (attempt, bundle, node, mark);
      bundle->gain
          += gain_of (form_of (attempt, node), attempt->bundler->width);
      bundle->rows += is_call (attempt, node);
      outputs += node->uses > node->vector_uses;
    }
  bundle->rows += bundle->inputs.count + outputs;
  bundle->gain -= (int64_t)NCX_PRICE_ROW * (bundle->inputs.count + outputs);
  return bundle;
}

/* Calls go as early as they can, so that many are made together.  Arithmetic
   goes as late as it can, so that few values wait in rows.  */

static void
find_levels (const struct attempt *attempt, struct ncx_bundle *bundle)
{
  NCX_FOR_EACH (node, bundle->nodes)
    {
      node->bundle = bundle;
      node->is_vector_call
          = node->role == NCX_BUNDLE_VECTOR && is_call (attempt, node);
      NCX_FOR_EACH (operand, node->op->operands)
        {
          const struct ncx_trip_op *source = movable_source (attempt, operand);
          int ready = source && source->role == NCX_BUNDLE_VECTOR
                          ? source->level + source->is_vector_call
                          : 0;
          node->level = ready > node->level ? ready : node->level;
        }
      if (node->level >= bundle->levels)
        bundle->levels = node->level + 1;
    }
  NCX_FOR_EACH (node, bundle->nodes)
    if (!node->is_vector_call)
      node->level = bundle->levels - 1;
  for (int i = bundle->nodes.count - 1; i >= 0; i--)
    NCX_FOR_EACH (operand, bundle->nodes.at[i]->op->operands)
      {
        struct ncx_trip_op *source = movable_source (attempt, operand);
        if (source && source->level > bundle->nodes.at[i]->level)
          source->level = bundle->nodes.at[i]->level;
      }
}

static bool
is_moved (const struct attempt *attempt, const struct ncx_trip_op *node)
{
  return node->attempt == attempt->number && node->role != NCX_BUNDLE_NONE
         && node->is_needed;
}

/* Put the early nodes and BUNDLE in their place, and take the nodes that moved
   out of theirs.  Returns the position after the bundle.  */

static int
move_nodes (const struct attempt *attempt, struct ncx_bundle *bundle)
{
  struct ncx_listed_block *home = attempt->home;
  NCX_FOR_EACH (block, attempt->trip->blocks)
    {
      int kept = 0;
      NCX_FOR_EACH (node, block->nodes)
        if (!is_moved (attempt, node))
          block->nodes.at[kept++] = node;
      block->nodes.count = kept;
    }

  __typeof__ (home->nodes) old = home->nodes;
  home->nodes = (__typeof__ (old)){ 0 };
  for (int i = 0; i < attempt->start; i++)
    NCX_PUSH (home->nodes, old.at[i]);
  NCX_FOR_EACH (node, attempt->movable)
    if (!node->is_needed)
      node->role = NCX_BUNDLE_NONE;
    else if (node->role == NCX_BUNDLE_EARLY)
      NCX_PUSH (home->nodes, node);
  struct ncx_trip_op *place = NCX_NEW (struct ncx_trip_op);
  place->bundle = bundle;
  NCX_PUSH (home->nodes, place);
  int after = home->nodes.count;
  for (int i = attempt->start; i < old.count; i++)
    NCX_PUSH (home->nodes, old.at[i]);
  return after;
}

/* Make the bundle for which the roles have been found, if it pays.  Returns
   the position after it, or 0.  */

static int
make_bundle (struct attempt *attempt)
{
  int64_t narrow_gain = draft (attempt, false)->gain;
  struct ncx_bundle *bundle = draft (attempt, true);
  if (bundle->gain < narrow_gain)
    bundle = draft (attempt, false);
  bool has_call = false;
  NCX_FOR_EACH (node, bundle->nodes)
    has_call |= node->role == NCX_BUNDLE_VECTOR && is_costly (attempt, node);
  if ((attempt->bundler->is_exact || !has_call)
      && bundle->gain <= (bundle->is_dense ? NCX_PRICE_DENSE + NCX_PRICE_ROW
                                           : NCX_PRICE_LISTED))
    {
      clear_roles (attempt);
      return 0;
    }
  attempt->has_call |= has_call;
  find_levels (attempt, bundle);
  return move_nodes (attempt, bundle);
}

/* Try to make a bundle with the home's node number AT, at the place START or
   else just before that node.  Returns the position after it, or 0.  */

static int
try_bundle (struct attempt *attempt, int start, int at)
{
  const struct ncx_trip_op *seed = attempt->home->nodes.at[at];
  attempt->start = start;
  find_roles (attempt);
  if (seed->role == NCX_BUNDLE_VECTOR)
    return make_bundle (attempt);
  bool may_fit = start < at && seed->role != NCX_BUNDLE_UNIFORM;
  clear_roles (attempt);
  return may_fit ? try_bundle (attempt, at, at) : 0;
}

/* Bundle the calls of the home, and then what is left of its work on members.
 */

static void
bundle_block (struct attempt *attempt)
{
  const struct ncx_listed_block *home = attempt->home;
  int start = 0, after;
  for (int at = 0; at < home->nodes.count; at++)
    if (is_costly (attempt, home->nodes.at[at])
        && (after = try_bundle (attempt, start, at)))
      {
        start = after;
        at = after - 1;
      }
  for (int at = start; home->is_passed_once && at < home->nodes.count; at++)
    if (home->nodes.at[at]->is_member && !home->nodes.at[at]->op->result)
      {
        try_bundle (attempt, start, at);
        break;
      }
}

static void
count_uses_by (const struct ncx_trip *trip, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (source_of (trip, operand))
      source_of (trip, operand)->uses++;
}

static void
count_uses (const struct ncx_trip *trip)
{
  NCX_FOR_EACH (block, trip->blocks)
    {
      NCX_FOR_EACH (phi, block->phis)
        count_uses_by (trip, phi->op);
      NCX_FOR_EACH (node, block->nodes)
        count_uses_by (trip, node->op);
      if (block->branch)
        count_uses_by (trip, block->branch);
    }
}

bool
ncx_trip_bundle (struct ncx_trip *trip, const struct ncx_bundler *bundler)
{
  struct attempt attempt = { .trip = trip, .bundler = bundler };
  count_uses (trip);
  NCX_FOR_EACH (block, trip->blocks)
    {
      if (bundler->spares_inner_loops && block->block->loop != trip->loop)
        continue;
      attempt.home = block;
      bundle_block (&attempt);
    }
  return attempt.has_call;
}
