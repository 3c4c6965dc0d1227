/* Each stage is a copy of the loop with only its own operations.  A branch
   that it has no use for becomes a jump to where the arms meet again.

       for (i = 0; i < n; i++)      work:  for (i = first; i < end; i++)
         sum += f (x[i]);       =>           *log++ = f (x[i]);
                                    tail:  for (i = first; i < end; i++)
                                             sum += *log++;

   Tests: testsuite/ncx.dg/ordered.  */

#include "gcc/emitting/ordered-stages.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/body-emitter.h"
#include "gcc/emitting/translate.h"
#include "gcc/runtime-decls.h"

extern "C" {
#include "analysis/simplify.h"
}

namespace
{

int
log_between (int from, int to)
{
  return from + to - 1;
}

size_t
entry_size (const ncx_transfer *transfer)
{
  return ROUND_UP (transfer->value->type.size, 8);
}

size_t
term_size (const ncx_op *term)
{
  return term->operands.count > 1 ? sizeof (ncx_scatter_term)
                                  : sizeof (ncx_term_value);
}

/* How often a block of LOOP can run each time that LOOP is entered, if it is a
   short inner loop with few levels inside; otherwise 0.  */

size_t
most_runs (const ncx_loop *loop)
{
  static const int64_t most_trips = 8;
  const ncx_index *counter = loop->trips->counter;
  int64_t last, step;
  NCX_FOR_EACH (child, loop->children)
    NCX_FOR_EACH (grandchild, child->children)
      if (grandchild->children.count)
        return 0;
  return loop->parent && counter && ncx_poly_is_constant (counter->b, &last)
                 && ncx_poly_is_constant (counter->c, &step) && step > 0
                 && last >= 0 && last / step < most_trips
             ? last / step + 2
             : 0;
}

/* A stage never reads a log that it writes, so an entry may pass for any type.
   With a rare one, GCC keeps the user's data in registers across it.  */

tree
log_slot (tree cursor, size_t offset, tree type)
{
  tree slot = ncx_slot_tree (cursor, offset, type);
  TREE_OPERAND (slot, 1) = build_int_cst (
      build_pointer_type (complex_long_double_type_node), offset);
  return slot;
}

tree
volatile_slot (tree address, tree type)
{
  tree slot = ncx_slot_tree (address, 0, type);
  TREE_THIS_VOLATILE (slot) = TREE_SIDE_EFFECTS (slot) = true;
  return slot;
}

class stage_writer : ncx_body_emitter
{
public:
  stage_writer (const ncx_ordered_plan *ordered, ncx_ordered_stage stage,
                ncx_arguments &arguments);
  tree build ();

private:
  tree declare (ncx_value *value) override;
  tree shift (const ncx_private_array *array);
  tree member (size_t offset, tree type) const;
  tree log_member (int log, size_t offset) const;
  tree result_slot (const ncx_carried *carried) const;
  bool runs (const ncx_op *op) const;
  bool writes (int log) const;
  tree cursor (int log);
  void advance (int log, tree size);
  void reserve (int log, tree size);
  void read_logs (const ncx_trip_block *block);
  size_t bytes_logged (const ncx_trip_block *block, int log) const;
  void place_tests_for_room (int log);
  void write_logs (const ncx_trip_block *block);
  void log_store (const ncx_op *op, const ncx_effect *effect);
  void log_term (const ncx_op *op);
  void give_up_if (tree condition);
  void check_address (const ncx_op *op, const ncx_effect *effect);
  void check (const ncx_op *op);
  void track_heap (const ncx_op *op);
  void visit (const ncx_node *node);
  void go (const ncx_block *from, const ncx_block *to) override;
  void give_up_if_void ();
  void add_ending (const ncx_trip_block *block);
  void add_block (const ncx_trip_block *block);
  void add_trip_start ();
  void add_trip_end ();
  void set_outcome (ncx_chunk_outcome outcome);
  void add_epilogue ();

  const ncx_ordered_plan *m_ordered;
  ncx_ordered_stage m_stage;
  tree m_trip, m_first, m_end, m_results, m_logs;
  /* Labels: before a trip and after it, after the last one, where the loop is
     left, and where the chunk is given up.  */
  tree m_top, m_bottom, m_done, m_left, m_void;
  std::map<int, tree> m_cursors, m_shifts;
  /* The logs in which a block makes room, and for how many bytes.  */
  std::map<const ncx_block *, std::vector<std::pair<int, size_t>>>
      m_room_needed;
  /* The heap blocks of the present trip, or null once they are freed.  */
  std::vector<std::pair<const ncx_value *, tree>> m_heap;
  bool m_sets_errno = false;
};

stage_writer::stage_writer (const ncx_ordered_plan *ordered,
                            ncx_ordered_stage stage, ncx_arguments &arguments)
    : ncx_body_emitter (ordered->plan->body, arguments,
                        { "ncx_args", "ncx_chunk" }),
      m_ordered (ordered), m_stage (stage),
      m_trip (m_out.variable (long_integer_type_node)),
      m_first (fetch (m_out.parameter (1), offsetof (ncx_chunk, first),
                      long_integer_type_node)),
      m_end (fetch (m_out.parameter (1), offsetof (ncx_chunk, end),
                    long_integer_type_node)),
      m_results (fetch (m_out.parameter (1), offsetof (ncx_chunk, results),
                        ptr_type_node)),
      m_logs (fetch (m_out.parameter (1), offsetof (ncx_chunk, logs),
                     ptr_type_node)),
      m_top (m_out.label ()), m_bottom (m_out.label ()),
      m_done (m_out.label ()), m_left (m_out.label ()), m_void (m_out.label ())
{
}

/* How far the chunk's copy of the scratch ARRAY is from it.  */

tree
stage_writer::shift (const ncx_private_array *array)
{
  tree &known = m_shifts[array->number];
  if (!known)
    known = fetch (fetch (m_out.parameter (1), offsetof (ncx_chunk, shifts),
                          ptr_type_node),
                   8 * array->number, long_integer_type_node);
  return known;
}

tree
stage_writer::declare (ncx_value *value)
{
  NCX_FOR_EACH (array, m_ordered->plan->private_arrays)
    if (array->shift == value)
      return shift (array);
  return ncx_body_emitter::declare (value);
}

tree
stage_writer::member (size_t offset, tree type) const
{
  return ncx_slot_tree (m_out.parameter (1), offset, type);
}

tree
stage_writer::log_member (int log, size_t offset) const
{
  return ncx_slot_tree (m_logs, log * sizeof (ncx_log) + offset,
                        ptr_type_node);
}

tree
stage_writer::result_slot (const ncx_carried *carried) const
{
  return ncx_slot_tree (m_results, carried->number * sizeof (ncx_result),
                        ncx_result_type (carried));
}

bool
stage_writer::runs (const ncx_op *op) const
{
  return ncx_node_of (m_ordered, op)->runs_in[m_stage];
}

bool
stage_writer::writes (int log) const
{
  return log >= NCX_UNDO_LOG || m_stage == NCX_LEAD_IN
         || (m_stage == NCX_WORK && log == log_between (NCX_WORK, NCX_TAIL));
}

/* Where the next entry of LOG is written, or read.  */

tree
stage_writer::cursor (int log)
{
  tree &known = m_cursors[log];
  if (known)
    return known;
  known = m_out.variable (ptr_type_node);
  m_out.assign_first (
      known, log_member (log, writes (log) ? offsetof (ncx_log, next)
                                           : offsetof (ncx_log, start)));
  return known;
}

void
stage_writer::advance (int log, tree size)
{
  m_out.assign (cursor (log), fold_build_pointer_plus (cursor (log), size));
}

void
stage_writer::give_up_if (tree condition)
{
  tree goes_on = m_out.skip_unless (condition);
  m_out.jump (m_void);
  m_out.land (goes_on);
}

/* Make room for SIZE more bytes in LOG, or give the chunk up.  */

void
stage_writer::reserve (int log, tree size)
{
  tree room = build2 (
      MINUS_EXPR, sizetype,
      fold_convert (sizetype, log_member (log, offsetof (ncx_log, limit))),
      fold_convert (sizetype, cursor (log)));
  tree has_room = m_out.skip_unless (ncx_test_tree (LT_EXPR, room, size));
  tree moved = keep (build_call_expr (
      ncx_runtime_decl (NCX_RT_CHUNK_GROW), 4, m_out.parameter (1),
      build_int_cst (integer_type_node, log), cursor (log),
      fold_convert (size_type_node, size)));
  give_up_if (ncx_test_tree (EQ_EXPR, moved, null_pointer_node));
  m_out.assign (cursor (log), moved);
  m_out.land (has_room);
}

void
stage_writer::read_logs (const ncx_trip_block *block)
{
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->to == m_stage)
      {
        int log = log_between (transfer->from, m_stage);
        m_out.assign (
            value (transfer->value),
            log_slot (cursor (log), 0, ncx_type_tree (transfer->value->type)));
        advance (log, size_int (entry_size (transfer)));
      }
}

/* What one run of BLOCK adds to LOG, unless that is the undo log.  */

size_t
stage_writer::bytes_logged (const ncx_trip_block *block, int log) const
{
  size_t size = 0;
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->from == m_stage
        && log_between (m_stage, transfer->to) == log)
      size += entry_size (transfer);
  NCX_FOR_EACH (node, block->ops)
    if (node->op->code == NCX_OP_TERM && node->runs_in[m_stage]
        && NCX_FIRST_TERM_LOG + node->op->buffer == log)
      size += term_size (node->op);
  return size;
}

/* Short loops have no test for room, so that GCC can unroll them.  Any other
   has one for each log, as far down as it still comes before all of the loop's
   entries.  It makes room for all that may be logged before the next test.  */

void
stage_writer::place_tests_for_room (int log)
{
  size_t size = 0;
  std::map<const ncx_loop *, const ncx_block *> places;
  NCX_FOR_EACH (block, m_ordered->blocks)
    {
      size_t bytes = bytes_logged (block, log);
      if (!bytes)
        continue;
      const ncx_loop *loop = block->block->loop;
      for (; most_runs (loop); loop = loop->parent)
        bytes *= most_runs (loop);
      size += bytes;
      const ncx_block *&place
          = places.emplace (loop, block->block).first->second;
      while (place != loop->header
             && !(place->loop == loop
                  && ncx_block_dominates (place, block->block)
                  && m_ordered->blocks.at[place->order]->is_reached[m_stage]))
        place = place->dominator;
    }
  for (const auto &[loop, place] : places)
    m_room_needed[place].emplace_back (log, size);
}

void
stage_writer::write_logs (const ncx_trip_block *block)
{
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->from == m_stage)
      {
        int log = log_between (m_stage, transfer->to);
        m_out.assign (
            log_slot (cursor (log), 0, ncx_type_tree (transfer->value->type)),
            value (transfer->value));
        advance (log, size_int (entry_size (transfer)));
      }
}

/* Put the bytes that EFFECT of OP is about to overwrite in the undo log.  */

void
stage_writer::log_store (const ncx_op *op, const ncx_effect *effect)
{
  tree address = keep (fold_build_pointer_plus_hwi (
      fold_convert (ptr_type_node, value (op->operands.at[effect->operand])),
      effect->offset));
  tree size = effect->size_operand ? keep (fold_convert (
                  sizetype, value (op->operands.at[effect->size_operand])))
                                   : size_int (effect->size);
  /* A callee may test for a null pointer.  */
  if (effect->is_partial)
    size = keep (build3 (COND_EXPR, sizetype,
                         ncx_test_tree (EQ_EXPR, address, null_pointer_node),
                         size_zero_node, size));
  tree padded = size_binop (
      BIT_AND_EXPR, size_binop (PLUS_EXPR, size, size_int (7)), size_int (-8));
  tree whole
      = keep (size_binop (PLUS_EXPR, padded, size_int (sizeof (ncx_undo))));
  reserve (NCX_UNDO_LOG, whole);
  tree next = cursor (NCX_UNDO_LOG);
  m_out.add (build_call_expr (builtin_decl_explicit (BUILT_IN_MEMCPY), 3, next,
                              address, fold_convert (size_type_node, size)));
  advance (NCX_UNDO_LOG, unshare_expr (padded));
  m_out.assign (
      ncx_slot_tree (next, offsetof (ncx_undo, address), ptr_type_node),
      address);
  m_out.assign (ncx_slot_tree (next, offsetof (ncx_undo, size), sizetype),
                size);
  advance (NCX_UNDO_LOG, size_int (sizeof (ncx_undo)));
}

void
stage_writer::log_term (const ncx_op *op)
{
  int log = NCX_FIRST_TERM_LOG + op->buffer;
  ncx_value *term = op->operands.at[0];
  if (op->operands.count > 1)
    m_out.assign (log_slot (cursor (log), offsetof (ncx_scatter_term, place),
                            ptr_type_node),
                  value (op->operands.at[1]));
  m_out.assign (
      log_slot (cursor (log), term_size (op) - sizeof (ncx_term_value),
                term->type.kind == NCX_TYPE_REAL ? double_type_node
                                                 : long_integer_type_node),
      value (term));
  advance (log, size_int (term_size (op)));
}

/* Give the chunk up unless EFFECT, of OP, stays in its array.  */

void
stage_writer::check_address (const ncx_op *op, const ncx_effect *effect)
{
  ncx_value *address = op->operands.at[effect->operand];
  tree low, size;
  if (ncx_effect_is_shared (effect))
    {
      tree all = fetch (m_out.parameter (1), offsetof (ncx_chunk, valid),
                        ptr_type_node);
      size_t own
          = sizeof (ncx_valid_addresses)
            * ncx_plan_access_number (m_ordered->plan, effect->reference);
      low = fetch (all, own + offsetof (ncx_valid_addresses, low), sizetype);
      size = fetch (all, own + offsetof (ncx_valid_addresses, size), sizetype);
    }
  else
    {
      const ncx_private_array *copy
          = effect->reference ? effect->reference->private_array : nullptr;
      ncx_value *start = copy ? copy->low : ncx_address_anchor (address);
      size = copy ? value (copy->size) : ncx_long_tree (start->object->size);
      low = value (start);
    }
  tree count = ncx_long_tree (
      MAX_EXPR,
      ncx_long_tree (MINUS_EXPR, size, ncx_long_tree (effect->size - 1)),
      ncx_long_tree (0));
  tree offset = size_binop (
      MINUS_EXPR,
      fold_convert (
          sizetype,
          fold_build_pointer_plus_hwi (
              fold_convert (ptr_type_node, value (address)), effect->offset)),
      fold_convert (sizetype, low));
  give_up_if (ncx_test_tree (GE_EXPR, offset, fold_convert (sizetype, count)));
}

/* Past an exit, OP may get a subscript or a divisor that would make it fault.
 */

void
stage_writer::check (const ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (ncx_effect_needs_check (m_body, op, effect))
      check_address (op, effect);
  if (op->effects.count)
    return;
  ncx_value *divisor = op->operands.at[1];
  tree type = ncx_type_tree (divisor->type);
  give_up_if (ncx_test_tree (EQ_EXPR, value (divisor), build_zero_cst (type)));
  if (!divisor->type.is_signed)
    return;
  tree fits = m_out.skip_unless (ncx_test_tree (
      EQ_EXPR, value (op->operands.at[0]), TYPE_MIN_VALUE (type)));
  give_up_if (
      ncx_test_tree (EQ_EXPR, value (divisor), build_minus_one_cst (type)));
  m_out.land (fits);
}

/* A trip that is given up must not leak what it has allocated.  */

void
stage_writer::track_heap (const ncx_op *op)
{
  if (op->code == NCX_OP_ALLOCATE && op->result
      && !startswith (op->name, "alloca") && !startswith (op->name, "stack"))
    {
      m_heap.emplace_back (op->result, m_out.variable (ptr_type_node));
      m_out.assign_first (m_heap.back ().second, null_pointer_node);
      m_out.assign (m_heap.back ().second, value (op->result));
    }
  for (const auto &[block, held] : m_heap)
    if (op->code == NCX_OP_RELEASE
        && ncx_address_anchor (op->operands.at[0]) == block)
      m_out.assign (held, null_pointer_node);
}

void
stage_writer::visit (const ncx_node *node)
{
  const ncx_op *op = node->op;
  m_out.move_to (op->place.native);
  if (op->code == NCX_OP_TERM)
    return log_term (op);
  if (node->is_checked)
    check (op);

  std::vector<tree> trees = operands (op);
  NCX_FOR_EACH (effect, op->effects)
    if (ncx_effect_is_shared (effect))
      {
        if (m_ordered->logs_stores[m_stage] && effect->is_write)
          log_store (op, effect);
      }
    else if (effect->reference && !effect->shift)
      trees[effect->operand]
          = fold_build_pointer_plus (value (op->operands.at[effect->operand]),
                                     shift (effect->reference->private_array));
  add_op (op, trees);
  track_heap (op);
  m_sets_errno |= op->sets_errno || op->code == NCX_OP_CALL;
}

void
stage_writer::go (const ncx_block *from, const ncx_block *to)
{
  if (to == m_body->exit || ncx_block_ending (to, NCX_OP_ABORT))
    return m_out.jump (m_left);
  bool ends_trip = to == m_body->root->header;
  int way = ncx_block_predecessor_index (to, from);
  NCX_FOR_EACH (phi, to->phis)
    if (runs (phi) && !(ends_trip && ncx_induction_of (phi)))
      m_out.assign (incoming (phi), value (phi->operands.at[way]));
  m_out.jump (ends_trip ? m_bottom : label (to));
}

/* Past an exit, a loop that runs on data might never end.  */

void
stage_writer::give_up_if_void ()
{
  tree from = keep (
      volatile_slot (member (offsetof (ncx_chunk, void_from), ptr_type_node),
                     long_integer_type_node));
  give_up_if (ncx_test_tree (LT_EXPR, from, m_first));
}

void
stage_writer::add_ending (const ncx_trip_block *block)
{
  const ncx_block *source = block->block;
  const ncx_op *last
      = source->ops.count ? source->ops.at[source->ops.count - 1] : nullptr;
  if (last && last->code >= NCX_OP_BRANCH && runs (last))
    ncx_emitter::add_ending (source, m_bottom);
  else if (block->successors.count > 1)
    m_out.jump (label (block->postdominator->block));
  else
    go (source, block->successors.count ? block->successors.at[0]->block
                                        : m_body->root->header);
}

void
stage_writer::add_block (const ncx_trip_block *block)
{
  const ncx_block *source = block->block;
  const ncx_loop *loop = source->loop;
  m_out.land (label (source));
  NCX_FOR_EACH (phi, block->phis)
    if (phi->runs_in[m_stage] && source != m_body->root->header)
      m_out.assign (value (phi->op->result), incoming (phi->op));
  if (m_ordered->speculates && m_stage != NCX_TAIL && source == loop->header
      && loop->parent && !ncx_loop_has_plain_count (loop))
    give_up_if_void ();
  for (const auto &[log, size] : m_room_needed[source])
    reserve (log, size_int (size));
  read_logs (block);
  NCX_FOR_EACH (node, block->ops)
    if (node->runs_in[m_stage] && node->op->code < NCX_OP_BRANCH)
      visit (node);
  write_logs (block);
  add_ending (block);
}

void
stage_writer::add_trip_start ()
{
  m_out.land (m_top);
  NCX_FOR_EACH (carried, m_ordered->plan->carried)
    if (runs (carried->phi))
      m_out.assign (value (carried->phi->result), incoming (carried->phi));
  tree goes_on = m_out.skip_unless (ncx_test_tree (GE_EXPR, m_trip, m_end));
  m_out.jump (m_done);
  m_out.land (goes_on);
  NCX_FOR_EACH (induction, m_body->root->trips->inductions)
    if (runs (induction->phi))
      m_out.assign (value (induction->phi->result),
                    ncx_advance_tree (value (induction->phi->operands.at[0]),
                                      m_trip, value (induction->stride)));
}

void
stage_writer::add_trip_end ()
{
  m_out.move_to (m_body->root->place.native);
  m_out.land (m_bottom);
  if (m_sets_errno)
    {
      tree place = fetch (m_out.parameter (1),
                          offsetof (ncx_chunk, errno_place), ptr_type_node);
      tree slot = build2 (MEM_REF, integer_type_node, place,
                          build_int_cst (integer_ptr_type_node, 0));
      TREE_THIS_VOLATILE (slot) = TREE_SIDE_EFFECTS (slot) = true;
      tree is_clear = m_out.skip_unless (
          ncx_test_tree (NE_EXPR, keep (slot), integer_zero_node));
      m_out.add (build_call_expr (ncx_runtime_decl (NCX_RT_CHUNK_NOTE_ERRNO),
                                  2, m_out.parameter (1), m_trip));
      m_out.land (is_clear);
    }
  m_out.assign (m_trip, ncx_long_tree (PLUS_EXPR, m_trip, ncx_long_tree (1)));
  m_out.jump (m_top);
}

/* End the chunk in the middle of a trip.  */

void
stage_writer::set_outcome (ncx_chunk_outcome outcome)
{
  for (const auto &[block, held] : m_heap)
    m_out.add (
        build_call_expr (builtin_decl_explicit (BUILT_IN_FREE), 1, held));
  m_out.assign (member (offsetof (ncx_chunk, outcome), long_integer_type_node),
                ncx_long_tree (outcome));
}

void
stage_writer::add_epilogue ()
{
  tree end = m_out.label ();
  m_out.land (m_left);
  if (m_stage == NCX_LEAD_IN && m_ordered->ends_in_lead_in)
    {
      set_outcome (NCX_CHUNK_LAST);
      m_out.assign (member (offsetof (ncx_chunk, end), long_integer_type_node),
                    m_trip);
      m_out.jump (m_done);
    }
  m_out.land (m_void);
  set_outcome (NCX_CHUNK_VOID);
  m_out.jump (end);

  m_out.land (m_done);
  NCX_FOR_EACH (carried, m_ordered->plan->carried)
    if (runs (carried->phi))
      m_out.assign (result_slot (carried), value (carried->phi->result));
  m_out.land (end);
  for (const auto &[log, next] : m_cursors)
    if (writes (log))
      m_out.assign (log_member (log, offsetof (ncx_log, next)), next);
}

tree
stage_writer::build ()
{
  for (int log = 0; log < NCX_FIRST_TERM_LOG + m_ordered->term_logs.count;
       log++)
    place_tests_for_room (log);
  m_out.assign (m_trip, m_first);
  NCX_FOR_EACH (carried, m_ordered->plan->carried)
    if (runs (carried->phi))
      m_out.assign (incoming (carried->phi), result_slot (carried));
  add_trip_start ();
  NCX_FOR_EACH (block, m_ordered->blocks)
    if (!ncx_block_ending (block->block, NCX_OP_ABORT))
      add_block (block);
  add_trip_end ();
  add_epilogue ();
  return m_out.finish ();
}

} // namespace

tree
ncx_ordered_stage_build (const ncx_ordered_plan *ordered,
                         ncx_ordered_stage stage, ncx_arguments &arguments)
{
  return stage_writer (ordered, stage, arguments).build ();
}
