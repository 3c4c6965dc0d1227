/* Cut one unordered step into equations: each store to shared memory, with the
   slice that computes its condition and its value.  Two further slices list
   all instances, and make the step's output.  What would depend on the order
   of the equations is refused.  */

#include "graph/equations.h"

#include "analysis/promote.h"
#include "analysis/simplify.h"
#include "ncx-abi-graph.h"
#include "speculate/library.h"

static bool
refuse (struct ncx_system *system, const struct ncx_op *op, const char *why)
{
  system->obstacle = why;
  if (op)
    system->obstacle_place = op->place;
  return false;
}

/* Does OP only look at the step's values?  */

static bool
observes (const struct ncx_system *system, const struct ncx_op *op)
{
  return op->code == NCX_OP_ABORT
         || (op->code == NCX_OP_CALL
             && (system->is_exit (op)
                 || (ncx_op_is_stream_call (op) && !ncx_op_is_input (op))));
}

/* Why OP cannot be part of an equation, or NULL.  */

static const char *
objection (const struct ncx_body *body, const struct ncx_op *op)
{
  if (op->code == NCX_OP_UNSUPPORTED)
    return ncx_arena_format ("it contains %s", op->text);
  if (op->code == NCX_OP_CALL || op->code == NCX_OP_ALLOCATE
      || op->code == NCX_OP_RELEASE)
    return ncx_arena_format (
        "it calls %s, which is neither an equation nor output", op->text);
  if (!ncx_op_is_shared (body, op))
    return NULL;
  if (op->code == NCX_OP_BULK || op->effects.at[0]->is_bit_field
      || (op->result ? op->result : op->operands.at[1])->type.kind
             == NCX_TYPE_OTHER)
    return "it reads or assigns something other than one whole integer, real "
           "number or pointer";
  return NULL;
}

static bool
admits_control (struct ncx_system *system, const struct ncx_body *body)
{
  NCX_FOR_EACH (block, body->blocks)
    if (block->has_abnormal_edge || !body->is_reducible)
      return refuse (system, NULL, "a jump leads into the middle of a loop");
  NCX_FOR_EACH (phi, body->root->header->phis)
    return refuse (system, NULL,
                   ncx_arena_format ("the counter %s is used outside its loop",
                                     ncx_value_describe (phi->result)));
  return true;
}

static bool
admits_ops (struct ncx_system *system, const struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->block != body->root->header && !observes (system, op)
        && objection (body, op))
      return refuse (system, op, objection (body, op));
  const struct ncx_op *escape = ncx_body_find_escape (body);
  return !escape
         || refuse (system, escape, "it keeps the address of a temporary");
}

/* The load of STORE's own place that VALUE adds to, or NULL.  GCC regroups
   integer sums, so there it may lie deeper than one addition.  */

static const struct ncx_op *
find_sum (const struct ncx_body *body, const struct ncx_op *store,
          const struct ncx_value *value, bool has_added)
{
  const struct ncx_op *op = value->definition;
  if (!op || op->block->loop != store->block->loop || value->variable)
    return NULL;
  if (op->code == NCX_OP_LOAD)
    return has_added && op->effects.at[0]->size == store->effects.at[0]->size
                   && ncx_values_match (body, op->operands.at[0],
                                        store->operands.at[0])
               ? op
               : NULL;
  if (op->code == NCX_OP_CONVERT)
    return find_sum (body, store, op->operands.at[0], has_added);
  if ((op->code != NCX_OP_ADD && op->code != NCX_OP_SUBTRACT)
      || (has_added && value->type.kind == NCX_TYPE_REAL))
    return NULL;
  const struct ncx_op *sum = find_sum (body, store, op->operands.at[0], true);
  return sum || op->code == NCX_OP_SUBTRACT
             ? sum
             : find_sum (body, store, op->operands.at[1], true);
}

static struct ncx_equation *
make_equation (const struct ncx_body *body, const struct ncx_op *store)
{
  struct ncx_equation *equation = NCX_NEW (struct ncx_equation);
  equation->store = store;
  equation->sum = find_sum (body, store, store->operands.at[1], false);
  equation->slice = ncx_slice_new (body, store->block->loop, false);
  equation->slice->ignores_failures = true;
  ncx_slice_add_block (equation->slice, store->block);
  ncx_slice_add_value (equation->slice, store->operands.at[1]);
  ncx_slice_close (equation->slice);
  return equation;
}

/* The loop in whose trips the local behind ADDRESS lives, or NULL.  */

static const struct ncx_loop *
scope_of (const struct ncx_body *body, struct ncx_value *address)
{
  const struct ncx_value *anchor = ncx_address_anchor (address);
  struct ncx_loop *scope = NULL;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_END_OF_LIFE && op->operands.at[0] == anchor)
      scope
          = scope ? ncx_loop_common (scope, op->block->loop) : op->block->loop;
  return scope;
}

/* An instance computes its temporaries afresh, and so would miss what earlier
   trips of a loop around it left in a temporary array.  */

static bool
admits_temporaries (struct ncx_system *system, const struct ncx_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    NCX_FOR_EACH (effect, op->effects)
      {
        const struct ncx_loop *scope
            = scope_of (slice->body, op->operands.at[effect->operand]);
        for (const struct ncx_loop *loop = op->block->loop;
             scope && loop && loop != scope; loop = loop->parent)
          if (effect->is_write && ncx_slice_pins (slice, loop))
            return refuse (system, op,
                           "a temporary array carries values between the "
                           "trips of a loop of equations");
      }
  return true;
}

static void
add_to_listing (struct ncx_slice *listing, const struct ncx_equation *equation)
{
  ncx_slice_add_value (listing, equation->store->operands.at[0]);
  NCX_FOR_EACH (given, equation->slice->given)
    ncx_slice_add_value (listing, given);
  for (const struct ncx_loop *loop = equation->store->block->loop; loop;
       loop = loop->parent)
    ncx_slice_add_block (listing, loop->header);
}

bool
ncx_equation_reads (const struct ncx_equation *equation,
                    const struct ncx_op *op)
{
  return op->code == NCX_OP_LOAD && op != equation->sum
         && ncx_slice_has (equation->slice, op)
         && ncx_op_is_shared (equation->slice->body, op);
}

/* Slice out the addresses that EQUATION reads.  Returns whether that needs no
   more than an instance is given.  */

static bool
make_trace (const struct ncx_body *body, struct ncx_equation *equation)
{
  struct ncx_slice *trace = equation->trace
      = ncx_slice_new (body, equation->store->block->loop, true);
  trace->ignores_failures = true;
  NCX_FOR_EACH_OP (op, body)
    if (ncx_equation_reads (equation, op))
      {
        ncx_slice_add_value (trace, op->operands.at[0]);
        for (const struct ncx_loop *loop = op->block->loop;
             !ncx_slice_pins (trace, loop); loop = loop->parent)
          ncx_slice_add_block (trace, loop->header);
      }
  ncx_slice_close (trace);
  NCX_FOR_EACH (given, trace->given)
    if (!ncx_slice_has (equation->slice, given->definition))
      return false;
  return true;
}

static bool
make_traces (const struct ncx_system *system, const struct ncx_body *body)
{
  if (system->equations.count > NCX_MAX_PASS_EQUATIONS)
    return false;
  NCX_FOR_EACH (equation, system->equations)
    if (!make_trace (body, equation))
      return false;
  return true;
}

static void
make_observer (struct ncx_system *system, const struct ncx_body *body)
{
  struct ncx_slice *slice = ncx_slice_new (body, body->root, false);
  NCX_FOR_EACH_OP (op, body)
    if (observes (system, op))
      {
        system->observer = slice;
        ncx_slice_add_op (slice, op);
        if (system->is_exit (op))
          ncx_slice_add_op (slice,
                            op->block->ops.at[op->block->ops.count - 1]);
      }
  ncx_slice_close (slice);
}

/* Output comes after all equations.  */

static bool
needs_no_output (struct ncx_system *system, const struct ncx_slice *slice)
{
  NCX_FOR_EACH_OP (op, slice->body)
    if (observes (system, op) && ncx_slice_has (slice, op))
      return refuse (
          system, op,
          ncx_arena_format ("an equation uses the result of %s", op->text));
  return true;
}

struct ncx_system *
ncx_system_make (struct ncx_body *body,
                 bool (*is_exit) (const struct ncx_op *))
{
  struct ncx_system *system = NCX_NEW (struct ncx_system);
  system->is_exit = is_exit;
  if (!admits_control (system, body))
    return system;
  do
    ncx_body_simplify (body);
  while (ncx_promote_locals (body));
  if (!admits_ops (system, body))
    return system;

  system->listing = ncx_slice_new (body, body->root, true);
  system->listing->ignores_failures = true;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_STORE && ncx_op_is_shared (body, op))
      NCX_PUSH (system->equations, make_equation (body, op));
  NCX_FOR_EACH (equation, system->equations)
    if (admits_temporaries (system, equation->slice)
        && needs_no_output (system, equation->slice))
      add_to_listing (system->listing, equation);
  ncx_slice_close (system->listing);
  if (needs_no_output (system, system->listing))
    make_observer (system, body);
  system->has_passes = !system->obstacle && make_traces (system, body);
  return system;
}
