/* Follow paths through a function, and note each access with the facts of its
   path.  Blocks are taken in reverse postorder, so that paths which agree can
   be joined.  A call is followed into its callee, except that one of the
   outermost function is only noted, for ranges.c to prove by induction.  */

#include "speculate/ranges/walk.h"

#include <string.h>

enum
{
  MOST_STEPS = 200000, /* Operations on all paths.  */
  MOST_QUESTIONS = 8000,
  MOST_DEPTH = 8
};

bool
ncx_walker_proves (struct ncx_walker *walker, const struct ncx_fact *facts,
                   const struct ncx_poly *poly)
{
  walker->has_failed |= walker->questions > MOST_QUESTIONS;
  return !walker->has_failed
         && ncx_facts_imply (facts, poly, &walker->questions);
}

static void
add_visit (struct ncx_walker *walker, struct ncx_visit visit)
{
  struct ncx_visit *added = NCX_NEW (struct ncx_visit);
  *added = visit;
  NCX_PUSH (walker->visits, added);
}

static void
note_effects (struct ncx_walker *walker, const struct ncx_path *path,
              const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    {
      struct ncx_visit visit
          = { path->facts,
              ncx_symbolic_of (walker, path, op->operands.at[effect->operand]),
              .is_write = effect->is_write };
      visit.address.poly = ncx_poly_shift (visit.address.poly, effect->offset);
      if (effect->size_operand)
        visit.size = ncx_symbolic_of (walker, path,
                                      op->operands.at[effect->size_operand])
                         .poly;
      else if (effect->size)
        visit.size = ncx_poly_constant (effect->size);
      if (visit.address.base != NCX_BASE_OWN)
        add_visit (walker, visit);
    }
}

/* A pointer in a global variable is an input.  The runtime sees to it that no
   task changes what its claims rest on.  */

static void
load (struct ncx_walker *walker, struct ncx_path *path,
      const struct ncx_op *op)
{
  const struct ncx_object *object = op->operands.at[0]->object;
  if (object && !object->is_automatic
      && op->result->type.kind == NCX_TYPE_POINTER)
    {
      ncx_path_define (path, op->result,
                       ncx_symbolic_of_variable (walker, object, true));
      return;
    }
  struct ncx_symbolic form = ncx_symbolic_unknown (walker, op->result->type);
  note_effects (walker, path, op);
  ncx_scans_load (walker, path, op, &form);
  ncx_path_define (path, op->result, form);
}

static void
define_unknown (struct ncx_walker *walker, struct ncx_path *path,
                const struct ncx_op *op, int base)
{
  if (!op->result)
    return;
  struct ncx_symbolic form = ncx_symbolic_unknown (walker, op->result->type);
  form.base = base;
  ncx_path_define (path, op->result, form);
}

struct ncx_arrivals
ncx_walk_call (struct ncx_walker *walker, struct ncx_path path,
               const struct ncx_callee_model *callee,
               const struct ncx_symbolic *arguments)
{
  struct ncx_arrivals ends = { 0 };
  int scan_count = walker->scan_count;
  path.values = NULL;
  NCX_FOR_EACH (parameter, callee->parameters)
    ncx_path_define (&path, parameter, arguments[parameter_index]);
  NCX_PUSH (walker->stack, callee);
  ncx_scans_find (walker, callee->function);
  NCX_FOR_EACH (parameter, callee->parameters)
    ncx_scans_define (walker, &path, parameter);
  ncx_walk_from (walker, path, callee->function->blocks.at[0], &ends);
  walker->stack.count--;
  walker->scan_count = scan_count;
  return ends;
}

/* Add to OUT how PATH goes on once the call OP has come to END in CALLEE.  */

static void
come_back (struct ncx_walker *walker, struct ncx_path path,
           const struct ncx_op *op, const struct ncx_callee_model *callee,
           const struct ncx_arrival *end, struct ncx_paths *out)
{
  const struct ncx_value *result
      = ncx_callee_return (callee, end->from)->value;
  path.facts = end->path.facts;
  path.lacks_memory = end->path.lacks_memory;
  if (path.version != end->path.version)
    ncx_path_blur (&path);
  memcpy (path.sentinels, end->path.sentinels,
          walker->scan_count * sizeof *path.sentinels);
  if (op->result && result)
    {
      struct ncx_symbolic form = ncx_symbolic_of (walker, &end->path, result);
      form.stops = 0;
      ncx_path_define (&path, op->result, form);
    }
  NCX_PUSH (out->all, path);
}

static bool
can_enter (const struct ncx_walker *walker,
           const struct ncx_callee_model *callee)
{
  NCX_FOR_EACH (open, walker->stack)
    if (open == callee)
      return false;
  return callee && walker->stack.count < MOST_DEPTH;
}

static struct ncx_symbolic *
arguments_of (struct ncx_walker *walker, const struct ncx_path *path,
              const struct ncx_op *call)
{
  struct ncx_symbolic *forms
      = ncx_arena_allocate ((call->operands.count + 1) * sizeof *forms);
  NCX_FOR_EACH (operand, call->operands)
    forms[operand_index] = ncx_symbolic_make_exact (walker, path, operand);
  return forms;
}

/* A program may report that it is out of memory, and end, from any thread.  */

static void
call (struct ncx_walker *walker, struct ncx_path path, const struct ncx_op *op,
      struct ncx_paths *out)
{
  const struct ncx_callee_model *callee = walker->find_callee (op);
  if (can_enter (walker, callee))
    {
      struct ncx_arrivals ends = ncx_walk_call (
          walker, path, callee, arguments_of (walker, &path, op));
      NCX_FOR_EACH (end, ends.all)
        come_back (walker, path, op, callee, end, out);
      return;
    }
  if (callee == walker->stack.at[0])
    add_visit (walker,
               (struct ncx_visit){ path.facts, .arguments = arguments_of (
                                                   walker, &path, op) });
  else if (ncx_op_is_pure (op))
    walker->has_failed |= (op->summary->traits & NCX_MAY_USE_THREAD) != 0;
  else
    walker->has_failed |= !path.lacks_memory || !op->summary->is_library
                          || op->block->successors.count;
  if (!ncx_op_is_pure (op))
    ncx_scans_forget (walker, &path);
  define_unknown (walker, &path, op, NCX_BASE_UNKNOWN);
  NCX_PUSH (out->all, path);
}

/* Do OP, of which PATH has only one way past.  */

static void
step (struct ncx_walker *walker, struct ncx_path *path,
      const struct ncx_op *op)
{
  switch (op->code)
    {
    case NCX_OP_LOAD:
      load (walker, path, op);
      break;
    case NCX_OP_BULK:
      note_effects (walker, path, op);
      if (ncx_op_writes (op))
        ncx_scans_forget (walker, path);
      define_unknown (walker, path, op, NCX_BASE_UNKNOWN);
      walker->has_failed |= op->is_call && !op->summary->is_library
                            && !ncx_summary_is_self_contained (op->summary);
      break;
    case NCX_OP_ALLOCATE:
      define_unknown (walker, path, op, NCX_BASE_OWN);
      break;
    case NCX_OP_RELEASE:
      walker->has_failed
          |= ncx_symbolic_of (walker, path, op->operands.at[0]).base
             != NCX_BASE_OWN;
      break;
    case NCX_OP_ABORT:
      walker->has_failed |= !path->lacks_memory;
      break;
    case NCX_OP_UNSUPPORTED:
      walker->has_failed |= !ncx_callee_returns_at (
          walker->stack.at[walker->stack.count - 1], op);
      break;
    default:
      break;
    }
}

/* Add to OUT how PATH goes on past OP.  */

static void
pass (struct ncx_walker *walker, struct ncx_path path, const struct ncx_op *op,
      struct ncx_paths *out)
{
  walker->has_failed |= ++walker->steps > MOST_STEPS;
  if (walker->has_failed)
    return;
  if (op->code == NCX_OP_CALL || (op->is_call && ncx_op_is_pure (op)))
    call (walker, path, op, out);
  else if (ncx_op_is_pure (op))
    ncx_path_compute (walker, path, op, out);
  else if (op->code == NCX_OP_STORE
           || (op->code == NCX_OP_BULK && !op->is_call))
    {
      note_effects (walker, &path, op);
      ncx_scans_store (walker, path, op, out);
    }
  else
    {
      step (walker, &path, op);
      NCX_PUSH (out->all, path);
    }
}

static void
arrive (struct ncx_arrivals *arrivals, struct ncx_arrival arrival)
{
  struct ncx_arrival *added = NCX_NEW (struct ncx_arrival);
  *added = arrival;
  NCX_PUSH (arrivals->all, added);
}

/* Add to ARRIVALS the edges by which PATH may leave BLOCK.  */

static void
leave (struct ncx_walker *walker, struct ncx_path path,
       const struct ncx_block *block, struct ncx_arrivals *arrivals)
{
  const struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
  if (ncx_callee_return (walker->stack.at[walker->stack.count - 1], block))
    arrive (arrivals, (struct ncx_arrival){ path, block, NULL });
  NCX_FOR_EACH (to, block->successors)
    {
      struct ncx_paths ways = { 0 };
      if (branch)
        ncx_path_take_test (walker, path, branch->operands.at[0],
                            to_index == 0, &ways);
      else
        NCX_PUSH (ways.all, path);
      for (int i = 0; i < ways.all.count; i++)
        arrive (arrivals, (struct ncx_arrival){ ways.all.at[i], block, to });
    }
}

/* Follow PATHS through BLOCK.  */

static void
walk_block (struct ncx_walker *walker, struct ncx_paths paths,
            const struct ncx_block *block, struct ncx_arrivals *arrivals)
{
  walker->has_failed
      |= block->has_abnormal_edge || ++walker->steps > MOST_STEPS;
  NCX_FOR_EACH (op, block->ops)
    {
      struct ncx_paths next = { 0 };
      for (int i = 0; i < paths.all.count; i++)
        pass (walker, paths.all.at[i], op, &next);
      for (int i = 0; i < next.all.count; i++)
        ncx_scans_define (walker, &next.all.at[i], op->result);
      paths = next;
    }
  for (int i = 0; i < paths.all.count; i++)
    leave (walker, paths.all.at[i], block, arrivals);
}

/* Add ARRIVAL's path, past the phis, to PATHS unless one there agrees.  */

static void
join (struct ncx_walker *walker, const struct ncx_arrival *arrival,
      struct ncx_paths *paths)
{
  struct ncx_path path = arrival->path;
  int way = ncx_block_predecessor_index (arrival->to, arrival->from);
  NCX_FOR_EACH (phi, arrival->to->phis)
    ncx_path_define (
        &path, phi->result,
        ncx_symbolic_of (walker, &arrival->path, phi->operands.at[way]));
  NCX_FOR_EACH (phi, arrival->to->phis)
    ncx_scans_define (walker, &path, phi->result);
  for (int i = 0; i < paths->all.count; i++)
    if (ncx_paths_agree (&paths->all.at[i], &path))
      {
        if (paths->all.at[i].version != path.version)
          ncx_path_blur (&paths->all.at[i]);
        return;
      }
  NCX_PUSH (paths->all, path);
}

/* Move to ENDS those of OPEN that leave LOOP or come to its header.  Returns
   the first block that another one comes to, or NULL.  */

static const struct ncx_block *
sort_out (struct ncx_arrivals *open, const struct ncx_loop *loop,
          struct ncx_arrivals *ends)
{
  const struct ncx_block *first = NULL;
  struct ncx_arrivals rest = { 0 };
  NCX_FOR_EACH (each, open->all)
    if (!each->to || each->to == loop->header
        || !ncx_loop_contains (loop, each->to->loop))
      NCX_PUSH (ends->all, each);
    else
      {
        NCX_PUSH (rest.all, each);
        first = first && first->order < each->to->order ? first : each->to;
      }
  *open = rest;
  return first;
}

void
ncx_walk_from (struct ncx_walker *walker, struct ncx_path path,
               const struct ncx_block *block, struct ncx_arrivals *ends)
{
  const struct ncx_loop *loop = block->loop;
  struct ncx_arrivals open = { 0 };
  struct ncx_paths start = { 0 };
  NCX_PUSH (start.all, path);
  walk_block (walker, start, block, &open);
  while (!walker->has_failed && (block = sort_out (&open, loop, ends)))
    {
      struct ncx_arrivals next = { 0 };
      struct ncx_paths paths = { 0 };
      NCX_FOR_EACH (each, open.all)
        if (each->to != block)
          NCX_PUSH (next.all, each);
        else if (each->from->order >= block->order)
          walker->has_failed = true; /* A cycle that is not a loop.  */
        else if (block->loop != loop)
          ncx_walk_loop (walker, each, &next);
        else
          join (walker, each, &paths);
      walk_block (walker, paths, block, &next);
      open = next;
    }
}
