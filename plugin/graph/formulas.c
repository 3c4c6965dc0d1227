/* Split a graph loop into formulas, one for each way through the branches that
   the wiring decides:

       if (kind[i] == SOURCE)       formula 0: v[i] = f (t)
         v[i] = f (t);              formula 1: v[i] += w[up[i]]
       else
         v[i] += w[up[i]];

   The inspector gives each trip its formula, and the kernels have no such
   branches.  */

#include "graph/formulas.h"

#include <string.h>

enum
{
  MAX_UNROLLED = 120, /* Operations of a body whose inner loop is unrolled.  */
  MAX_DEPTH = 8,      /* Of the expression that decides a branch.  */
  MAX_BRANCHES = 64,  /* That are examined.  */
  MAX_COPIES = 20000, /* Operations in all formulas together.  */
};

static bool
looks_like (const struct ncx_function *function, const struct ncx_effect *read,
            const struct ncx_effect *write)
{
  return write->is_write && write->size == read->size
         && function->alias_sets_conflict (read->alias_set, write->alias_set)
         && (!read->last_name || !write->last_name
             || !strcmp (read->last_name, write->last_name));
}

bool
ncx_graph_loop_seems_stored (const struct ncx_graph_loop_plan *graph_loop,
                             const struct ncx_op *load)
{
  const struct ncx_function *function
      = graph_loop->inspected->plan->body->function;
  NCX_FOR_EACH (block, function->blocks)
    if (ncx_loop_contains (graph_loop->time_loop, block->loop))
      NCX_FOR_EACH (op, block->ops)
        NCX_FOR_EACH (effect, op->effects)
          if (looks_like (function, load->effects.at[0], effect))
            return true;
  return false;
}

static bool
is_steady (const struct ncx_graph_loop_plan *graph_loop,
           const struct ncx_value *value, int depth)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  const struct ncx_op *op = value->definition;
  if (!op)
    return !value->object || !ncx_body_owns (body, value->object);
  bool is_inside = !ncx_body_is_invariant (body, value);
  if (is_inside
          ? ncx_slice_has (graph_loop->inspected->inspector, op)
          : op->block != body->prologue
                && !ncx_loop_contains (graph_loop->time_loop, op->block->loop))
    return true;
  if (depth == MAX_DEPTH || !ncx_type_is_discrete (value->type))
    return false;
  if (op->code == NCX_OP_LOAD ? ncx_graph_loop_seems_stored (graph_loop, op)
                              : !ncx_op_is_pure (op) || op->is_call)
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!is_steady (graph_loop, operand, depth + 1))
      return false;
  return true;
}

/* Does the inspector know already whether BLOCK runs?  */

static bool
is_decided (const struct ncx_slice *inspector, const struct ncx_block *block)
{
  const struct ncx_body *body = inspector->body;
  struct ncx_slice *control = ncx_slice_new (body, body->root, true);
  ncx_slice_add_block (control, block);
  ncx_slice_close (control);
  NCX_FOR_EACH (op, control->ops)
    if (!ncx_slice_has (inspector, op))
      return false;
  return true;
}

const struct ncx_block *
ncx_choice_way (const struct ncx_choice *choice, int64_t code)
{
  const struct ncx_block *block = choice->block;
  return block->successors.at[code / choice->weight % block->successors.count];
}

const struct ncx_choice *
ncx_graph_loop_choice_at (const struct ncx_graph_loop_plan *graph_loop,
                          const struct ncx_block *block)
{
  NCX_FOR_EACH (choice, graph_loop->choices)
    if (choice->block == block)
      return choice;
  return NULL;
}

static void
find_reached (const struct ncx_graph_loop_plan *graph_loop,
              struct ncx_formula *formula)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  formula->reaches = ncx_arena_allocate ((size_t)body->blocks.count);
  formula->reaches[0] = true;
  NCX_FOR_EACH (block, body->blocks)
    {
      const struct ncx_choice *choice
          = ncx_graph_loop_choice_at (graph_loop, block);
      NCX_FOR_EACH (to, block->successors)
        if (formula->reaches[block->order] && to != body->exit
            && (!choice || to == ncx_choice_way (choice, formula->code)))
          formula->reaches[to->order] = true;
    }
}

static void
add_formula (struct ncx_graph_loop_plan *graph_loop, int64_t code)
{
  struct ncx_formula *formula = NCX_NEW (struct ncx_formula);
  formula->code = code;
  find_reached (graph_loop, formula);
  NCX_PUSH (graph_loop->formulas, formula);
}

static int64_t
next_weight (const struct ncx_graph_loop_plan *graph_loop)
{
  if (!graph_loop->choices.count)
    return 1;
  const struct ncx_choice *last
      = graph_loop->choices.at[graph_loop->choices.count - 1];
  return last->weight * last->block->successors.count;
}

/* Split the formulas that reach BLOCK, unless they would be more than MOST.
   Blocks come in order, so no earlier choice is affected.  */

static void
try_choice (struct ncx_graph_loop_plan *graph_loop,
            const struct ncx_block *block, int most)
{
  int known = graph_loop->formulas.count, total = known;
  NCX_FOR_EACH (formula, graph_loop->formulas)
    total += formula->reaches[block->order] * (block->successors.count - 1);
  if (total > most)
    return;

  struct ncx_choice *choice = NCX_NEW (struct ncx_choice);
  *choice = (struct ncx_choice){ block, next_weight (graph_loop) };
  NCX_PUSH (graph_loop->choices, choice);
  for (int i = 0; i < known; i++)
    {
      struct ncx_formula *formula = graph_loop->formulas.at[i];
      if (!formula->reaches[block->order])
        continue;
      find_reached (graph_loop, formula);
      for (int way = 1; way < block->successors.count; way++)
        add_formula (graph_loop, formula->code + way * choice->weight);
    }
}

static int
count_operations (const struct ncx_body *body)
{
  int operations = 1;
  NCX_FOR_EACH (block, body->blocks)
    operations += block->ops.count;
  return operations;
}

static int
most_formulas (const struct ncx_body *body)
{
  int most = MAX_COPIES / count_operations (body);
  return most < NCX_MAX_FORMULAS ? most : NCX_MAX_FORMULAS;
}

static bool
ends_in_fork (const struct ncx_body *body, const struct ncx_block *block)
{
  NCX_FOR_EACH (to, block->successors)
    if (to == body->exit)
      return false;
  return block->successors.count > 1;
}

/* GCC unrolls a loop with a constant bound by itself.  */

static bool
has_wired_count (const struct ncx_slice *inspector,
                 const struct ncx_loop *loop)
{
  NCX_FOR_EACH (block, inspector->body->blocks)
    if (block->loop == loop
        && ncx_block_leaves (block, loop) != (block == loop->header))
      return false;
  const struct ncx_op *branch = ncx_block_ending (loop->header, NCX_OP_BRANCH);
  const struct ncx_op *test
      = branch ? branch->operands.at[0]->definition : NULL;
  return test && ncx_slice_has (inspector, branch)
         && ncx_op_is_comparison (test)
         && test->operands.at[1]->kind != NCX_VALUE_CONSTANT;
}

/* With its one inner loop unrolled, as over the row of a sparse matrix, a
   kernel can be vectorised across trips.  */

static void
try_unrolling (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  if (graph_loop->choices.count || body->loops.count != 2
      || count_operations (body) > MAX_UNROLLED
      || !has_wired_count (graph_loop->inspected->inspector,
                           body->loops.at[1]))
    return;
  NCX_FOR_EACH_OP (op, body)
    if (op->is_call
        || (op->code == NCX_OP_SELECT
            && op->block == body->loops.at[1]->header))
      return;
  graph_loop->unrolled = body->loops.at[1];
  for (int code = 1; code < NCX_MAX_FORMULAS; code++)
    add_formula (graph_loop, code);
}

void
ncx_graph_loop_find_formulas (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  struct ncx_slice *inspector = graph_loop->inspected->inspector;
  int examined = 0, most = most_formulas (body);
  add_formula (graph_loop, 0);
  NCX_FOR_EACH (block, body->blocks)
    {
      if (!ends_in_fork (body, block))
        continue;
      const struct ncx_op *branch = block->ops.at[block->ops.count - 1];
      if (!ncx_slice_has (inspector, branch)
          && (!is_steady (graph_loop, branch->operands.at[0], 0)
              || ++examined > MAX_BRANCHES || !is_decided (inspector, block)))
        continue;
      ncx_slice_add_op (inspector, branch);
      ncx_slice_close (inspector);
      if (block->loop == body->root)
        try_choice (graph_loop, block, most);
    }
  try_unrolling (graph_loop);
}
