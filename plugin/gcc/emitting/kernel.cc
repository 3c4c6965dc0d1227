/* Write a plan's body as a kernel, a function that runs any piece of the box.

       for (i = 0; i < n; i++)      f.ncx.0 (args, piece)
         s += a[i];           =>      for (k = first; k < end; k++)
                                        s += a[k];
                                      piece->results[0] = s;

   The loops of the box take their bounds from the piece, and all else is
   copied.  Invariants come from ARGS, which launch.cc fills in.  The same
   kernel serves threads and ranks.  */

#include "gcc/emitting/kernel.h"

#include "analysis/carried/sums.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/interleaved-kernel.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/strip-kernel.h"
#include "gcc/reading/reader.h"
#include "gcc/runtime-decls.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/update-kernel.h"

ncx_arguments::ncx_arguments (const ncx_description *description)
    : nest (description->nest)
{
  NCX_FOR_EACH (key, description->keys)
    offset_of (key);
}

size_t
ncx_arguments::offset_of (ncx_value *value)
{
  for (const auto &[known, offset] : values)
    if (known == value)
      return offset;
  values.emplace_back (value, size);
  size += ROUND_UP (value->type.size, 8);
  return values.back ().second;
}

namespace
{

tree
long_sum (tree a, tree b)
{
  return build2 (PLUS_EXPR, long_integer_type_node, a, b);
}

} // namespace

ncx_kernel_emitter::ncx_kernel_emitter (const ncx_plan *plan,
                                        ncx_arguments &arguments)
    : ncx_body_emitter (plan->body, arguments, { "ncx_args", "ncx_piece" }),
      m_plan (plan)
{
  tree piece = m_out.parameter (1), type = long_integer_type_node;
  for (int d = 0; d < plan->box.count; d++)
    m_box.push_back (
        { fetch (piece, offsetof (ncx_piece, box.first) + 8 * d, type),
          fetch (piece, offsetof (ncx_piece, box.end) + 8 * d, type),
          m_out.variable (type), ncx_long_tree (1) });
  if (plan->flags & NCX_NEST_STRIDED)
    m_box[0].step = fetch (piece, offsetof (ncx_piece, step), type);
  if (plan->wavefront)
    m_row_states
        = fetch (piece, offsetof (ncx_piece, row_states), ptr_type_node);
  for (int i = 0; i < plan->private_arrays.count; i++)
    m_shifts.push_back (
        piece_entry (offsetof (ncx_piece, shifts), i, sizetype));
  for (int i = 0; i < plan->buffer_count; i++)
    {
      tree terms = piece_entry (offsetof (ncx_piece, terms), i, ptr_type_node);
      m_buffers.push_back (
          { terms, fetch (terms, offsetof (ncx_terms, count), type) });
    }
}

tree
ncx_kernel_emitter::piece_entry (size_t member, int number, tree type)
{
  return fetch (fetch (m_out.parameter (1), member, ptr_type_node), 8 * number,
                type);
}

tree
ncx_kernel_emitter::declare (ncx_value *value)
{
  NCX_FOR_EACH (array, m_plan->private_arrays)
    if (array->shift == value)
      return fold_convert (long_integer_type_node, m_shifts[array->number]);
  return ncx_body_emitter::declare (value);
}

/* How far the runtime has moved what REFERENCE touches, or NULL_TREE.  */

tree
ncx_kernel_emitter::shift_of (const ncx_reference *reference)
{
  if (reference && reference->private_array)
    return m_shifts[reference->private_array->number];
  if (!reference || !reference->home || !(m_plan->flags & NCX_NEST_MOVABLE))
    return NULL_TREE;

  int first = 0;
  while (
      !ncx_polys_equal (m_plan->references.at[first]->home, reference->home))
    first++;
  tree &known = m_moves[first];
  if (!known)
    known = piece_entry (offsetof (ncx_piece, shifts),
                         m_plan->private_arrays.count + first, sizetype);
  return known;
}

const ncx_kernel_emitter::box_loop *
ncx_kernel_emitter::box_of (const ncx_loop *loop) const
{
  NCX_FOR_EACH (member, m_plan->box)
    if (member == loop)
      return &m_box[member_index];
  return nullptr;
}

tree
ncx_kernel_emitter::entry_value (const ncx_op *phi, const box_loop &box)
{
  NCX_FOR_EACH (carried, m_plan->carried)
    if (carried->phi == phi)
      return value (carried->start);
  tree start = value (phi->operands.at[0]);
  const ncx_induction *induction = ncx_induction_of (phi);
  return induction
             ? ncx_advance_tree (start, box.first, value (induction->stride))
             : start;
}

tree
ncx_kernel_emitter::next_value (const ncx_op *phi, const box_loop &box)
{
  tree next = value (phi->operands.at[1]);
  const ncx_induction *induction = ncx_induction_of (phi);
  if (!induction || integer_onep (box.step))
    return next;
  return ncx_advance_tree (next, long_sum (box.step, ncx_long_tree (-1)),
                           value (induction->stride));
}

/* Go on if it is as BEGINS says that the piece has the first column.  */

tree
ncx_kernel_emitter::skip_unless_row_begins (bool begins)
{
  return m_out.skip_unless (build2 (begins ? EQ_EXPR : NE_EXPR,
                                    boolean_type_node, m_box[1].first,
                                    ncx_long_tree (0)));
}

/* Where the present row of a wavefront keeps its state of that NUMBER.  */

tree
ncx_kernel_emitter::row_state (int number)
{
  const auto &states = m_plan->wavefront->row_states;
  tree offset
      = build2 (MULT_EXPR, sizetype, fold_convert (sizetype, m_box[0].counter),
                size_int (NCX_ROW_STATE_SIZE * states.count));
  return ncx_slot_tree (fold_build_pointer_plus (m_row_states, offset),
                        NCX_ROW_STATE_SIZE * number,
                        ncx_type_tree (states.at[number]->result->type));
}

void
ncx_kernel_emitter::resume_row ()
{
  tree resumed = skip_unless_row_begins (false);
  NCX_FOR_EACH (phi, m_plan->wavefront->row_states)
    m_out.assign (incoming (phi), row_state (phi_index));
  m_out.land (resumed);
}

void
ncx_kernel_emitter::suspend_row ()
{
  NCX_FOR_EACH (phi, m_plan->wavefront->row_states)
    m_out.assign (row_state (phi_index), value (phi->result));
}

void
ncx_kernel_emitter::go (const ncx_block *from, const ncx_block *to)
{
  if (to == m_body->exit)
    return m_out.jump (label (to));

  int way = ncx_block_predecessor_index (to, from);
  const box_loop *box = to == to->loop->header ? box_of (to->loop) : nullptr;
  NCX_FOR_EACH (phi, to->phis)
    m_out.assign (incoming (phi), !box  ? value (phi->operands.at[way])
                                  : way ? next_value (phi, *box)
                                        : entry_value (phi, *box));
  if (box)
    m_out.assign (box->counter,
                  way ? long_sum (box->counter, box->step) : box->first);
  if (!way && m_plan->wavefront && to == m_plan->wavefront->columns->header)
    resume_row ();
  m_out.jump (label (to));
}

tree
ncx_kernel_emitter::position ()
{
  tree place = m_box[0].counter;
  for (size_t d = 1; d < m_box.size (); d++)
    place = long_sum (build2 (MULT_EXPR, long_integer_type_node, place,
                              value (m_plan->box.at[d]->trips->count)),
                      m_box[d].counter);
  return long_sum (place, ncx_long_tree (1));
}

void
ncx_kernel_emitter::add_term (const ncx_op *op)
{
  const buffer &to = m_buffers[op->buffer];
  auto entry = [&to] (size_t array, tree type) {
    tree bytes = build2 (MULT_EXPR, sizetype,
                         fold_convert (sizetype, to.count), size_int (8));
    return ncx_slot_tree (fold_build_pointer_plus (to.terms, bytes), array,
                          type);
  };
  int entries = ncx_term_entries (m_plan, op);
  m_out.assign (entry (offsetof (ncx_terms, term),
                       entries > 1 ? long_double_type_node : double_type_node),
                value (op->operands.at[0]));
  if (op->operands.count > 1)
    m_out.assign (entry (offsetof (ncx_terms, place), ptr_type_node),
                  value (op->operands.at[1]));
  m_out.assign (to.count, long_sum (to.count, ncx_long_tree (entries)));
  if (m_plan->terms_per_point)
    return;

  tree has_room
      = m_out.skip_unless (build2 (EQ_EXPR, boolean_type_node, to.count,
                                   ncx_long_tree (NCX_TERM_CAPACITY)));
  m_out.assign (ncx_slot_tree (to.terms, offsetof (ncx_terms, count),
                               long_integer_type_node),
                to.count);
  m_out.add (
      build_call_expr (ncx_runtime_decl (NCX_RT_TERMS_FLUSH), 1, to.terms));
  m_out.assign (to.count, ncx_long_tree (0));
  m_out.land (has_room);
}

void
ncx_kernel_emitter::visit (const ncx_op *op)
{
  if (op->code == NCX_OP_END_OF_LIFE || op->code >= NCX_OP_BRANCH)
    return;
  m_out.move_to (op->place.native);
  if (op->code == NCX_OP_TERM)
    return add_term (op);
  if (op->code == NCX_OP_POSITION)
    return m_out.assign (value (op->result), position ());

  tree opened = NULL_TREE;
  if (m_plan->wavefront)
    NCX_FOR_EACH (opener, m_plan->wavefront->openers)
      if (opener == op)
        opened = skip_unless_row_begins (true);
  add_shifted (op);
  if (opened)
    m_out.land (opened);
}

void
ncx_kernel_emitter::add_shifted (const ncx_op *op)
{
  std::vector<tree> trees = operands (op);
  NCX_FOR_EACH (effect, op->effects)
    if (tree shift = effect->shift ? NULL_TREE : shift_of (effect->reference))
      trees[effect->operand] = fold_build_pointer_plus (
          value (op->operands.at[effect->operand]), shift);
  add_op (op, trees);
}

tree
ncx_independent_test (tree condition)
{
  return build3 (ANNOTATE_EXPR, boolean_type_node, condition,
                 build_int_cst (integer_type_node, annot_expr_ivdep_kind),
                 integer_zero_node);
}

/* CONDITION, as the test in the header of LOOP.  The plan's run-time tests
   stand in for those that the vectoriser would add.  */

static tree
loop_test (const ncx_loop *loop, tree condition)
{
  if (!loop->trips->is_independent || loop->children.count)
    return condition;
  return ncx_independent_test (condition);
}

static const ncx_block *
successor (const ncx_block *block, bool in_loop)
{
  NCX_FOR_EACH (to, block->successors)
    if (ncx_loop_contains (block->loop, to->loop) == in_loop)
      return to;
  gcc_unreachable ();
}

/* A box loop ends by its counter, in place of the user's test.  */

void
ncx_kernel_emitter::add_box_test (const ncx_block *header)
{
  const ncx_loop *loop = header->loop;
  const box_loop *box = box_of (loop);
  tree body = m_out.label ();
  m_out.move_to (loop->place.native);
  tree done = m_out.skip_unless (loop_test (
      loop, build2 (LT_EXPR, boolean_type_node, box->counter, box->end)));
  m_out.jump (body);
  m_out.land (done);
  if (m_plan->wavefront && loop == m_plan->wavefront->columns)
    suspend_row ();
  go (header, loop->parent ? successor (header, false) : m_body->exit);
  m_out.land (body);
}

/* GCC looks for an annotation only in the header's basic block.  */

static bool
is_one_basic_block (const ncx_block *block)
{
  NCX_FOR_EACH (op, block->ops)
    if (op->code == NCX_OP_SELECT)
      return false;
  return true;
}

void
ncx_kernel_emitter::add_ending (const ncx_block *block)
{
  const ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
  const ncx_loop *loop = block->loop;
  if (const ncx_op *choice = ncx_block_ending (block, NCX_OP_SWITCH))
    return add_switch (choice);
  if (block->successors.count == 0)
    return;
  if (!branch)
    return go (block, block->successors.at[0]);
  if (box_of (loop) && ncx_block_leaves (block, loop))
    return go (block, successor (block, true));

  tree test = condition (branch);
  if (block == loop->header && !box_of (loop) && is_one_basic_block (block)
      && stays_whole (loop))
    test = loop_test (loop, test);
  add_branch (branch, test);
}

void
ncx_kernel_emitter::add_block (const ncx_block *block)
{
  m_out.land (label (block));
  NCX_FOR_EACH (phi, block->phis)
    m_out.assign (value (phi->result), incoming (phi));
  if (block == block->loop->header && box_of (block->loop))
    add_box_test (block);
  NCX_FOR_EACH (op, block->ops)
    visit (op);
  add_ending (block);
}

tree
ncx_kernel_emitter::partial_result (const ncx_carried *carried)
{
  ncx_value *variable = carried->phi->result;
  if (!carried->magnitude)
    return value (variable);
  return build1 (VIEW_CONVERT_EXPR, ncx_type_tree (variable->type),
                 value (carried->magnitude));
}

tree
ncx_kernel_emitter::stamp_of (const ncx_carried *carried)
{
  if (!carried->magnitude)
    return carried->stamp ? value (carried->stamp) : ncx_long_tree (0);
  tree bits = value (carried->magnitude);
  return build2 (BIT_AND_EXPR, boolean_type_node, value (carried->can_change),
                 build2 (GE_EXPR, boolean_type_node, bits,
                         build_zero_cst (TREE_TYPE (bits))));
}

void
ncx_kernel_emitter::add_results ()
{
  tree type = long_integer_type_node;
  for (const buffer &each : m_buffers)
    m_out.assign (
        ncx_slot_tree (each.terms, offsetof (ncx_terms, count), type),
        each.count);
  tree results = fetch (m_out.parameter (1), offsetof (ncx_piece, results),
                        ptr_type_node);
  NCX_FOR_EACH (carried, m_plan->carried)
    {
      size_t start = carried->number * sizeof (ncx_result);
      auto put = [&] (size_t member, tree as, tree what) {
        m_out.assign (ncx_slot_tree (results, start + member, as), what);
      };
      put (0, ncx_result_type (carried), partial_result (carried));
      put (offsetof (ncx_result, stamp), type, stamp_of (carried));
      put (offsetof (ncx_result, restarted), type,
           carried->restarted ? value (carried->restarted)
                              : ncx_long_tree (0));
    }
}

tree
ncx_kernel_emitter::build ()
{
  go (m_body->prologue, m_body->root->header);
  NCX_FOR_EACH (block, m_body->blocks)
    add_block (block);
  m_out.move_to (m_body->root->place.native);
  m_out.land (label (m_body->exit));
  add_results ();
  return m_out.finish ();
}

tree
ncx_kernel_build (const ncx_plan *plan, ncx_arguments &arguments)
{
  tree special = ncx_update_kernel_build (plan, arguments);
  if (!special)
    special = ncx_interleaved_kernel_build (plan, arguments);
  /* The points of a wavefront's row depend on each other.  */
  if (!special && !plan->wavefront)
    special = ncx_strip_kernel_build (plan, arguments);
  return special ? special : ncx_kernel_emitter (plan, arguments).build ();
}
