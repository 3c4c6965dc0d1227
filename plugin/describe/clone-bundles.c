/* Bundles for calls into other files.  Only the launch can find out whether a
   callee has a vector clone, so the kernel gets its summary as an invariant:

       y = f (x, &c[i]);     =>     in front:  s = the summary of f, or null
                                    bundle:    the clone of s, or else f,
                                               on rows of x and &c[i]
                                    in place:  y = its result  */

#include "describe/bundles.h"

#include "ncx-abi-libm.h"

enum
{
  CLONE_GAIN = 1000 /* At a guess.  The kernel knows if there is none.  */
};

static struct ncx_value *
callee_of (const struct ncx_op *call)
{
  return call->callee ? call->callee : call->operands.at[call->argument_count];
}

static struct ncx_value *
ask_for_summary (struct ncx_body *body, const struct ncx_op *call)
{
  struct ncx_value *nothing = ncx_constant_new (ncx_type_long, 0);
  struct ncx_op *question = ncx_op_new (
      NCX_OP_PURE, callee_of (call),
      ncx_constant_new (ncx_type_long, NCX_SUMMARY_CLONE), nothing);
  NCX_PUSH (question->operands, nothing);
  question->name = "ncx_callee_extent";
  question->asks_callee = true;
  question->place = call->place;
  ncx_op_give_result (question, callee_of (call)->type);
  return ncx_body_hoist (body, question);
}

/* The node at whose place the bundle of CALL runs.  */

static struct ncx_trip_op *
place_for (const struct ncx_trip *trip, struct ncx_trip_op *call)
{
  struct ncx_bundle *bundle = NCX_NEW (struct ncx_bundle);
  call->is_cloned = true;
  bundle->cloned = call;
  bundle->summary = ask_for_summary ((struct ncx_body *)trip->body, call->op);
  bundle->rows = 1 + call->op->argument_count;
  bundle->gain = CLONE_GAIN;
  for (int k = 0; k < call->op->argument_count; k++)
    NCX_PUSH (bundle->inputs,
              ncx_trip_resolve (trip, call->op->operands.at[k]));
  struct ncx_trip_op *place = NCX_NEW (struct ncx_trip_op);
  place->bundle = bundle;
  return place;
}

bool
ncx_trip_bundle_clones (struct ncx_trip *trip,
                        const struct ncx_bundler *bundler)
{
  bool has_bundle = false;
  if (trip->lacks_addresses || trip->may_be_undone)
    return false;
  NCX_FOR_EACH (block, trip->blocks)
    {
      __typeof__ (block->nodes) old = block->nodes;
      block->nodes = (__typeof__ (old)){ 0 };
      NCX_FOR_EACH (node, old)
        {
          if (node->op && bundler->may_have_clone (node->op)
              && ncx_body_is_invariant (trip->body, callee_of (node->op)))
            {
              struct ncx_trip_op *place = place_for (trip, node);
              NCX_PUSH (block->nodes, place);
              has_bundle = true;
            }
          NCX_PUSH (block->nodes, node);
        }
    }
  return has_bundle;
}
