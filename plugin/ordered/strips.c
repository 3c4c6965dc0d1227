/* Cut the work of ordered stages up for strips, to vectorise its libm calls.

   The work goes in strips as a nest does.  Its trip has the operations that
   it runs, and one more for each entry that it reads from a log or writes to
   one:

       u = drand48 ();               u = read the lead-in's log;
       y = exp (u);          =>      y = exp (u);
       printf ("%g", y);             write y to the tail's log;

   A log has its entries in the order of the trips, so all that concern one log
   must fall into one stage, which takes its lanes in order.  An exit is
   an operation too, since the first lane to take one voids the whole chunk.

   Tests: testsuite/ncx.dg/ordered/strips.c.  */

#include "ordered/strips.h"

/* An operation for BRANCH, which leaves the loop unless it goes to ONWARD. Its
   target is the number of the successor that leaves.  */

static struct ncx_op *
exit_op (const struct ncx_op *branch, const struct ncx_block *onward)
{
  struct ncx_op *op
      = ncx_opaque_op (branch->block, branch->operands.at[0], NULL);
  NCX_PUSH (op->targets, branch->block->successors.at[0] == onward);
  return op;
}

/* What the work does in BLOCK.  A branch that it has no use for becomes a jump
   to where the arms meet again.  */

static struct ncx_block
excerpt_of (const struct ncx_body *body, const struct ncx_trip_block *block)
{
  struct ncx_block excerpt = { .order = block->block->order };
  const struct ncx_node *branch = NULL;
  struct ncx_block *onward = block->successors.count
                                 ? block->successors.at[0]->block
                                 : body->root->header;
  NCX_FOR_EACH (phi, block->phis)
    if (phi->runs_in[NCX_WORK])
      NCX_PUSH (excerpt.phis, phi->op);
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->to == NCX_WORK)
      NCX_PUSH (excerpt.ops,
                ncx_opaque_op (block->block, NULL, transfer->value));
  NCX_FOR_EACH (node, block->ops)
    if (node->runs_in[NCX_WORK] && node->op->code >= NCX_OP_BRANCH)
      branch = node;
    else if (node->runs_in[NCX_WORK])
      NCX_PUSH (excerpt.ops, node->op);
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->from == NCX_WORK)
      NCX_PUSH (excerpt.ops,
                ncx_opaque_op (block->block, transfer->value, NULL));

  if (branch && branch->is_exit)
    NCX_PUSH (excerpt.ops, exit_op (branch->op, onward));
  if (branch && !branch->is_exit)
    {
      NCX_PUSH (excerpt.ops, branch->op);
      excerpt.successors = block->block->successors;
    }
  else
    NCX_PUSH (excerpt.successors, block->successors.count > 1
                                      ? block->postdominator->block
                                      : onward);
  return excerpt;
}

int
ncx_log_of (const struct ncx_op *op)
{
  if (op->code == NCX_OP_TERM)
    return NCX_FIRST_TERM_LOG + op->buffer;
  if (!ncx_op_is_opaque (op) || ncx_op_is_exit (op))
    return NCX_NONE;
  return op->result ? ncx_log_between (NCX_LEAD_IN, NCX_WORK)
                    : ncx_log_between (NCX_WORK, NCX_TAIL);
}

static bool
keeps_logs_in_order (const struct ncx_ordered_plan *ordered,
                     const struct ncx_trip *trip)
{
  const struct ncx_stage **users = ncx_arena_allocate (
      (size_t)(NCX_FIRST_TERM_LOG + ordered->term_logs.count)
      * sizeof (void *));
  NCX_FOR_EACH (block, trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      {
        int log = node->op ? ncx_log_of (node->op) : NCX_NONE;
        if (log == NCX_NONE)
          continue;
        if (!node->stage->keeps_order
            || (users[log] && users[log] != node->stage))
          return false;
        users[log] = node->stage;
      }
  return true;
}

/* A trip has one node for a value, so none may be read in two places.  */

static bool
reads_values_once (const struct ncx_ordered_plan *ordered)
{
  int mark = ncx_mark_new ();
  NCX_FOR_EACH (block, ordered->blocks)
    NCX_FOR_EACH (transfer, block->transfers)
      if (transfer->to == NCX_WORK)
        {
          if (transfer->value->mark == mark)
            return false;
          transfer->value->mark = mark;
        }
  return true;
}

struct ncx_stages *
ncx_stages_of_work (const struct ncx_ordered_plan *ordered,
                    const struct ncx_bundler *bundler)
{
  const struct ncx_body *body = ordered->plan->body;
  if (!reads_values_once (ordered))
    return NULL;
  struct ncx_block *excerpts
      = ncx_arena_allocate ((size_t)body->blocks.count * sizeof *excerpts);
  NCX_FOR_EACH (block, ordered->blocks)
    excerpts[block_index] = excerpt_of (body, block);
  struct ncx_trip *trip = ncx_trip_of_excerpts (body, body->root, excerpts);
  trip->keeps_scratch = ordered->flags & NCX_ORDERED_KEEPS_SCRATCH;
  trip->may_be_undone = ordered->flags & NCX_ORDERED_UNDOES;
  struct ncx_stages *stages
      = ncx_stages_of_trip (ordered->plan, trip, bundler);
  if (stages && !stages->obstacle
      && !keeps_logs_in_order (ordered, stages->trip))
    stages->obstacle = "values pass between its ordered stages on both sides "
                       "of a call";
  return stages;
}
