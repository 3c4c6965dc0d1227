/* Each stage is a copy of the loop with only its own operations.  A branch
   that it has no use for becomes a jump to where the arms meet again.

       for (i = 0; i < n; i++)      work:  for (i = first; i < end; i++)
         sum += f (x[i]);       =>           *log++ = f (x[i]);
                                    tail:  for (i = first; i < end; i++)
                                             sum += *log++;

   Work that calls libm goes in strips, whose stages come from
   ordered/strips.c.

   Tests: testsuite/ncx.dg/ordered.  */

#include "gcc/emitting/ordered-stages.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/lanes.h"
#include "gcc/emitting/ordered-logs.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"
#include "gcc/runtime-decls.h"
#include "ncx-abi-libm.h"
#include "ordered/strips.h"

extern "C" {
#include "analysis/simplify.h"
}

namespace
{

tree
volatile_slot (tree address, tree type)
{
  tree slot = ncx_slot_tree (address, 0, type);
  TREE_THIS_VOLATILE (slot) = TREE_SIDE_EFFECTS (slot) = true;
  return slot;
}

class stage_writer : protected ncx_log_writer
{
public:
  stage_writer (const ncx_ordered_plan *ordered, ncx_ordered_stage stage,
                ncx_arguments &arguments);
  tree build ();

protected:
  tree member (size_t offset, tree type) const;
  tree result_slot (const ncx_carried *carried) const;
  bool runs (const ncx_op *op) const;
  void check_address (const ncx_op *op, const ncx_effect *effect);
  void check (const ncx_op *op);
  void track_heap (const ncx_op *op);
  void visit (const ncx_op *op);
  void go (const ncx_block *from, const ncx_block *to) override;
  void give_up_if_void (const ncx_block *block);
  void add_ending (const ncx_block *source);
  void add_block (const ncx_trip_block *block);
  void add_trip_start ();
  void add_trip_end ();
  void set_outcome (ncx_chunk_outcome outcome);
  void add_epilogue ();

  tree m_results;
  /* Labels: before a trip and after it, after the last one, and where the loop
     is left.  */
  tree m_top, m_bottom, m_done, m_left;
  /* The heap blocks of the present trip, or null once they are freed.  */
  std::vector<std::pair<const ncx_value *, tree>> m_heap;
  bool m_sets_errno = false;
};

stage_writer::stage_writer (const ncx_ordered_plan *ordered,
                            ncx_ordered_stage stage, ncx_arguments &arguments)
    : ncx_log_writer (ordered, stage, arguments),
      m_results (fetch (m_out.parameter (1), offsetof (ncx_chunk, results),
                        ptr_type_node)),
      m_top (m_out.label ()), m_bottom (m_out.label ()),
      m_done (m_out.label ()), m_left (m_out.label ())
{
}

tree
stage_writer::member (size_t offset, tree type) const
{
  return ncx_slot_tree (m_out.parameter (1), offset, type);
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
stage_writer::visit (const ncx_op *op)
{
  m_out.move_to (op->place.native);
  if (op->code == NCX_OP_TERM)
    return log_term (op);
  if (ncx_node_of (m_ordered, op)->is_checked)
    check (op);

  NCX_FOR_EACH (effect, op->effects)
    if (ncx_effect_is_shared (effect) && effect->is_write
        && m_ordered->logs_stores[m_stage])
      log_store (op, effect);
  add_op (op, shifted_operands (op));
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

/* At the top of BLOCK.  Past an exit, a loop that runs on data might never
   end.  */

void
stage_writer::give_up_if_void (const ncx_block *block)
{
  const ncx_loop *loop = block->loop;
  if (!m_ordered->speculates || m_stage == NCX_TAIL || block != loop->header
      || !loop->parent || ncx_loop_has_plain_count (loop))
    return;
  tree from = keep (
      volatile_slot (member (offsetof (ncx_chunk, void_from), ptr_type_node),
                     long_integer_type_node));
  give_up_if (ncx_test_tree (LT_EXPR, from, m_first));
}

void
stage_writer::add_ending (const ncx_block *source)
{
  const ncx_trip_block *block = m_ordered->blocks.at[source->order];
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
  m_out.land (label (source));
  NCX_FOR_EACH (phi, block->phis)
    if (phi->runs_in[m_stage] && source != m_body->root->header)
      m_out.assign (value (phi->op->result), incoming (phi->op));
  give_up_if_void (source);
  make_room (source);
  read_logs (block);
  NCX_FOR_EACH (node, block->ops)
    if (node->runs_in[m_stage] && node->op->code < NCX_OP_BRANCH)
      visit (node->op);
  write_logs (block);
  add_ending (source);
}

void
stage_writer::add_trip_start ()
{
  m_out.land (m_top);
  NCX_FOR_EACH (carried, m_ordered->plan->carried)
    if (runs (carried->phi))
      m_out.assign (value (carried->phi->result), incoming (carried->phi));
  m_out.jump_if (ncx_test_tree (GE_EXPR, m_trip, m_end), m_done);
  set_inductions (m_trip);
}

void
stage_writer::add_trip_end ()
{
  m_out.move_to (m_body->root->place.native);
  m_out.land (m_bottom);
  if (m_sets_errno)
    note_errno (m_trip);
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
  store_cursors ();
}

tree
stage_writer::build ()
{
  m_out.assign (m_trip, m_first);
  NCX_FOR_EACH (carried, m_ordered->plan->carried)
    if (runs (carried->phi))
      m_out.assign (incoming (carried->phi), result_slot (carried));
  make_room (nullptr);
  add_trip_start ();
  NCX_FOR_EACH (block, m_ordered->blocks)
    if (!ncx_block_ending (block->block, NCX_OP_ABORT))
      add_block (block);
  add_trip_end ();
  add_epilogue ();
  return m_out.finish ();
}

class strip_writer : ncx_in_strips<stage_writer>
{
public:
  strip_writer (const ncx_ordered_plan *ordered, ncx_arguments &arguments,
                const ncx_stages *stages, int width)
      : ncx_in_strips (stages, width, ordered, NCX_WORK, arguments)
  {
  }

  /* PLAIN, unless it is null, is the work for when strips cannot run.  */
  tree build (tree plain);

private:
  void
  enter_lane (tree lane) override
  {
    set_inductions (keep (ncx_long_tree (PLUS_EXPR, m_trip, lane)));
  }

  void
  enter_block (const ncx_block *block) override
  {
    give_up_if_void (block);
  }

  tree
  shift_for (const ncx_effect *effect) override
  {
    return effect->reference && !ncx_effect_is_shared (effect)
                   && !effect->shift
               ? shift (effect->reference->private_array)
               : NULL_TREE;
  }

  void write_op (const ncx_op *op) override;
  void make_room_for_strip ();

  /* The logs that an inner loop writes, whose entries make their own room.  */
  std::set<int> m_unbounded;
};

/* The most that OP adds to a log.  */

size_t
bytes_logged_by (const ncx_op *op)
{
  return !op || op->result || ncx_log_of (op) == NCX_NONE ? 0
         : op->code == NCX_OP_TERM
             ? sizeof (ncx_scatter_term)
             : ROUND_UP (op->operands.at[0]->type.size, 8);
}

void
strip_writer::make_room_for_strip ()
{
  std::map<int, size_t> sizes;
  NCX_FOR_EACH (block, m_stages->trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      if (size_t size = bytes_logged_by (node->op))
        {
          sizes[ncx_log_of (node->op)] += size;
          if (block->block->loop != m_body->root)
            m_unbounded.insert (ncx_log_of (node->op));
        }
  for (const auto &[log, size] : sizes)
    if (!m_unbounded.count (log))
      reserve (log, size_int (size * m_stages->lanes));
}

void
strip_writer::write_op (const ncx_op *op)
{
  if (m_unbounded.count (ncx_log_of (op)))
    reserve (ncx_log_of (op), size_int (bytes_logged_by (op)));
  if (!ncx_op_is_opaque (op))
    visit (op);
  else if (ncx_op_is_exit (op))
    give_up_if (ncx_test_tree (op->targets.at[0] ? EQ_EXPR : NE_EXPR,
                               value (op->operands.at[0]), integer_zero_node));
  else if (op->result)
    read_log (ncx_log_of (op), op->result);
  else
    write_log (ncx_log_of (op), op->operands.at[0]);
}

tree
strip_writer::build (tree plain)
{
  if (plain)
    defer_to (plain, NULL_TREE);
  adopt_scratch (
      [this] (const ncx_private_array *array) { return shift (array); });
  m_out.assign (m_trip, m_first);
  m_out.land (m_top);
  m_out.jump_if (ncx_test_tree (GE_EXPR, m_trip, m_end), m_done);
  make_room_for_strip ();
  tree count = add_strip (ncx_long_tree (MINUS_EXPR, m_end, m_trip), NULL_TREE,
                          false);
  note_errno (ncx_long_tree (
      PLUS_EXPR, m_trip,
      m_strip.member (offsetof (ncx_libm_strip, failure.lane))));
  m_out.assign (m_trip, ncx_long_tree (PLUS_EXPR, m_trip, count));
  m_out.jump (m_top);
  m_heap.clear (); /* Work that may be undone has none.  */
  add_epilogue ();
  return m_out.finish ();
}

} // namespace

tree
ncx_ordered_stage_build (const ncx_ordered_plan *ordered,
                         ncx_ordered_stage stage, ncx_arguments &arguments)
{
  ncx_bundler bundler;
  const ncx_stages *stages = stage == NCX_WORK && ncx_vector_bundler (&bundler)
                                 ? ncx_stages_of_work (ordered, &bundler)
                                 : nullptr;
  bool has_strips = ncx_stages_announce (stages);
  tree plain = !has_strips || ncx_stages_may_fail (stages)
                   ? stage_writer (ordered, stage, arguments).build ()
                   : NULL_TREE;
  if (!has_strips)
    return plain;
  if (stages->calls_libm)
    arguments.nest_flags |= NCX_NEST_IN_STRIPS;
  tree work
      = strip_writer (ordered, arguments, stages, bundler.width).build (plain);
  ncx_prefer_wide_vectors (work);
  return work;
}
