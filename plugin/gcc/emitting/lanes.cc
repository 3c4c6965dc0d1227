/* Write each stage as a loop over the lanes that have reached it.

       for (i = 0; i < n; i++)           for (l = 0; l < lanes; l++)
         if (c[i].on)                      if (c[i + l].on)
           c[i].y = exp (c[i].x);   =>       list[k] = l, x[k++] = c[i + l].x;
                                         x[0 .. k] = vector_exp (x[0 .. k]);
                                         for (j = 0; j < k; j++)
                                           c[i + list[j]].y = x[j];

   Within a stage values are scalars as in any kernel.  Between stages they
   wait in arrays.  Tests: testsuite/ncx.dg/graph/vector-*.  */

#include "gcc/emitting/lanes.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"
#include "gcc/notes.h"
#include "gcc/reading/reader.h"
#include "ncx-abi-libm.h"
#include "options.h"

static tree
element (tree array, tree index)
{
  return build4 (ARRAY_REF, TREE_TYPE (TREE_TYPE (array)), array, index,
                 NULL_TREE, NULL_TREE);
}

/* The read is volatile to keep the vectoriser from a loop whose gathers and
   scatters would be slower than scalar code.  */

static tree
listed_lane (tree list, tree index)
{
  tree lane = element (list, index);
  TREE_THIS_VOLATILE (lane) = TREE_SIDE_EFFECTS (lane) = 1;
  return lane;
}

/* That also holds of a loop over large structures.  */

static bool
has_wide_stream (const ncx_stages *stages)
{
  static const int64_t wide_stride = 512;
  NCX_FOR_EACH (stream, stages->streams)
    if (stream->stride >= wide_stride)
      return true;
  return false;
}

static tree
successor (tree number)
{
  return ncx_long_tree (PLUS_EXPR, number, integer_one_node);
}

bool
ncx_stages_announce (const ncx_stages *stages)
{
  if (!stages)
    return false;
  const char *who = ncx_options.vector_math ? "libmvec" : "libm";
  NCX_FOR_EACH (stage, stages->all)
    if (!stages->calls_libm && stage->bundle && stage->bundle->cloned)
      who = stage->bundle->cloned->op->text;
  ncx_note (stages->trip->loop->place.native,
            stages->obstacle
                ? ncx_arena_format ("%s gets one iteration at a time: %s", who,
                                    stages->obstacle)
                : ncx_arena_format (
                    "%s gets several iterations at a time%s", who,
                    stages->calls_libm ? "" : ", if it has a vector clone"));
  return !stages->obstacle;
}

bool
ncx_stages_may_fail (const ncx_stages *stages)
{
  return stages->further_bytes || !stages->calls_libm;
}

/* Is OP a failed assertion, with the same text in every trip?  */

static bool
can_be_deferred (const ncx_trip *trip, const ncx_op *op)
{
  if (op->code != NCX_OP_ABORT)
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (ncx_trip_node (trip, operand))
      return false;
  return true;
}

ncx_lane_writer::ncx_lane_writer (ncx_emitter &emitter,
                                  const ncx_stages *stages, int width)
    : m_stages (stages), m_strip (emitter.m_out, stages->lanes, width),
      m_emitter (emitter), m_code (emitter.m_out), m_course (stages->trip),
      m_count (m_code.variable (long_integer_type_node)),
      m_index (m_code.variable (long_integer_type_node)),
      m_lane (m_code.variable (long_integer_type_node))
{
  NCX_FOR_EACH (block, m_course->blocks)
    NCX_FOR_EACH (node, block->nodes)
      if (node->op && can_be_deferred (m_course, node->op))
        m_assertions.push_back (node->op);
  if (m_assertions.size () > 1)
    {
      m_failed_lane = m_code.variable (long_integer_type_node);
      m_failure = m_code.variable (long_integer_type_node);
      m_code.assign_first (m_failure, integer_zero_node);
    }
  NCX_FOR_EACH (stage, stages->all)
    {
      queue &own = m_queues[stage] = { m_code.label (), {}, m_count, {}, {} };
      if (stage->bundle && stage->bundle->cloned)
        own.clone_rows = m_strip.array (
            char_type_node, stage->bundle->rows * NCX_CLONE_ROW_BYTES);
      else if (stage->bundle)
        own.bundle = std::make_unique<ncx_bundle_writer> (m_strip, m_course,
                                                          stage->bundle);
      for (int i = 0; stage->bundle && i < stage->bundle->borrowed.count; i++)
        {
          const ncx_value *value = stage->bundle->borrowed.at[i];
          own.bundle->borrow (
              value, *m_queues[ncx_trip_node (m_course, value)->stage].bundle);
        }
      if (stage->is_dense)
        continue;
      own.list = m_strip.array (integer_type_node, stages->lanes);
      own.count = m_code.variable (long_integer_type_node);
      m_code.assign_first (own.count, integer_zero_node);
    }
}

void
ncx_lane_writer::defer_to (tree plain, tree reason)
{
  tree deferred = m_code.label (), onward = m_code.label ();
  if (reason)
    m_code.jump_if (reason, deferred);
  if (m_stages->further_bytes)
    m_code.jump_if (
        ncx_test_tree (
            GT_EXPR, m_emitter.value (m_stages->further_bytes),
            ncx_long_tree (NCX_MAX_LANE_BYTES - m_stages->lane_bytes)),
        deferred);
  if (m_stages->calls_libm)
    m_code.jump (onward);
  NCX_FOR_EACH (stage, m_stages->all)
    if (!m_stages->calls_libm && stage->bundle && stage->bundle->cloned)
      m_code.jump_if (ncx_test_tree (NE_EXPR,
                                     m_emitter.value (stage->bundle->summary),
                                     null_pointer_node),
                      onward);
  m_code.land (deferred);
  m_code.add (
      build_call_expr (plain, 2, m_code.parameter (0), m_code.parameter (1)));
  m_code.add (build1 (RETURN_EXPR, void_type_node, NULL_TREE));
  m_code.land (onward);
}

/* Unless SIZE is constant, the room is made here and now.  */

tree
ncx_lane_writer::lane_copy (tree size)
{
  size = ncx_long_tree (
      BIT_AND_EXPR,
      ncx_long_tree (PLUS_EXPR, size, ncx_long_tree (NCX_ROW_ALIGNMENT - 1)),
      ncx_long_tree (-NCX_ROW_ALIGNMENT));
  tree all = fold_convert (
      sizetype,
      ncx_long_tree (MULT_EXPR, size, ncx_long_tree (m_stages->lanes)));
  tree copies;
  if (TREE_CODE (all) == INTEGER_CST)
    copies = ncx_take_address (
        m_strip.array (char_type_node, tree_to_shwi (all)));
  else
    {
      copies = m_emitter.keep (build_call_expr (
          builtin_decl_explicit (BUILT_IN_ALLOCA_WITH_ALIGN), 2, all,
          size_int (NCX_ROW_ALIGNMENT * BITS_PER_UNIT)));
      size = m_emitter.keep (unshare_expr (size));
    }
  return fold_build_pointer_plus (copies,
                                  ncx_long_tree (MULT_EXPR, m_lane, size));
}

tree
ncx_lane_writer::declare_in_lane (const ncx_value *value)
{
  return value->object && ncx_body_owns (m_course->body, value->object)
             ? lane_copy (ncx_long_tree (value->object->size))
             : NULL_TREE;
}

/* The copies of an array that is redirected as a whole begin with its
   contents, as the worker's does.  If the last trip's scratch is wanted, the
   last lane has the worker's own copy.  */

void
ncx_lane_writer::adopt_array (const ncx_lane_scratch *scratch, tree shift)
{
  tree low = m_emitter.value (scratch->low);
  tree size = m_emitter.value (scratch->size);
  tree own = ncx_long_tree (
      MINUS_EXPR,
      lane_copy (
          ncx_long_tree (PLUS_EXPR, size, ncx_long_tree (NCX_ROW_ALIGNMENT))),
      ncx_long_tree (BIT_AND_EXPR, low, ncx_long_tree (-NCX_ROW_ALIGNMENT)));
  auto shifted = [low] (tree by) {
    return fold_convert (ptr_type_node,
                         unshare_expr (ncx_long_tree (PLUS_EXPR, low, by)));
  };
  if (scratch->array->shift)
    m_strip.repeat (m_lane, ncx_long_tree (m_stages->lanes), 1, false, [&] {
      m_code.add (build_call_expr (builtin_decl_explicit (BUILT_IN_MEMCPY), 3,
                                   shifted (own), shifted (shift),
                                   fold_convert (sizetype, size)));
    });
  if (m_course->keeps_scratch)
    own = build3 (COND_EXPR, long_integer_type_node,
                  ncx_test_tree (LT_EXPR, successor (m_lane), m_count), own,
                  m_emitter.keep (fold_convert (TREE_TYPE (own), shift)));
  m_lane_shifts.emplace_back (shift, own);
}

void
ncx_lane_writer::adopt_scratch (
    const std::function<tree (const ncx_private_array *)> &shift_of)
{
  NCX_FOR_EACH (scratch, m_stages->scratch)
    if (scratch->array)
      adopt_array (scratch, shift_of (scratch->array));
    else if (ncx_op_allocates_stack (scratch->allocation))
      m_allocations[scratch->allocation]
          = lane_copy (m_emitter.value (scratch->size));
}

/* A copy of NUMBER that GCC knows nothing about.  If it knew that a bundle has
   only two vectors, it would write the bundle twice.  */

tree
ncx_lane_writer::hide (tree number)
{
  tree hidden = m_strip.array (long_integer_type_node, 1);
  m_code.assign (element (hidden, integer_zero_node), number);
  return m_emitter.keep (listed_lane (hidden, integer_zero_node));
}

tree
ncx_lane_writer::list_address (const ncx_stage *stage)
{
  tree list = m_queues[stage].list;
  return list ? ncx_take_address (list) : NULL_TREE;
}

/* Where the present lane keeps NODE's value for other stages.  */

tree
ncx_lane_writer::waiting (const ncx_trip_op *node)
{
  if (node->role == NCX_BUNDLE_VECTOR && node->stage->is_dense)
    return m_queues[node->stage].bundle->element (node->op->result, m_lane);
  tree &known = m_waiting[node];
  if (!known)
    known = m_strip.array (ncx_type_tree (node->op->result->type),
                           m_stages->lanes);
  return element (known, m_lane);
}

/* Bring VALUE into its variable, and return that.  This is done at each use,
   since loading all at the top of a large stage would only spill them.  */

tree
ncx_lane_writer::fetch_value (ncx_value *value)
{
  const ncx_trip_op *node = ncx_trip_node (m_course, value);
  tree variable = m_emitter.value (value);
  if (!node || node->role == NCX_BUNDLE_UNIFORM
      || ncx_trip_begins_with (m_course, node))
    return variable;
  if (node->same_as)
    m_code.assign (variable, fetch_value (node->same_as));
  else if (node->stage == m_stage && node->role == NCX_BUNDLE_VECTOR)
    m_code.assign (variable,
                   m_queues[m_stage].bundle->element (value, m_index));
  else if (node->stage != m_stage && ncx_stages_recompute (m_stages, node))
    add_node (node);
  else if (node->stage != m_stage)
    m_code.assign (variable, waiting (node));
  return variable;
}

/* NODE's variable has its value: pass that on.  */

void
ncx_lane_writer::defined (const ncx_trip_op *node)
{
  ncx_value *result = node->op->result;
  if (!result || node->stage != m_stage)
    return;
  if (node->is_passed)
    m_code.assign (waiting (node), m_emitter.value (result));
  NCX_FOR_EACH (phi, m_stage->carried)
    if (ncx_trip_resolve (m_course, phi->operands.at[1]) == result)
      m_code.assign (m_emitter.incoming (phi), m_emitter.value (result));
}

/* Element INDEX of a ROW for the clone before STAGE, which holds VALUE.  */

tree
ncx_lane_writer::clone_slot (const ncx_stage *stage, int row, tree index,
                             const ncx_value *value)
{
  return ncx_slot_tree (
      fold_build_pointer_plus (
          ncx_take_address (m_queues[stage].clone_rows),
          ncx_long_tree (MULT_EXPR, index,
                         ncx_long_tree (NCX_ROW_BYTES_PER_LANE))),
      row * NCX_CLONE_ROW_BYTES, ncx_type_tree (value->type));
}

void
ncx_lane_writer::pass_arguments (const ncx_stage *stage, tree index)
{
  NCX_FOR_EACH (input, stage->bundle->inputs)
    {
      tree argument = fetch_value (input), shift = NULL_TREE;
      NCX_FOR_EACH (effect, stage->bundle->cloned->op->effects)
        if (effect->operand == input_index)
          shift = shift_for (effect);
      m_code.assign (clone_slot (stage, 1 + input_index, index, input),
                     shift ? fold_build_pointer_plus (argument, shift)
                           : argument);
    }
}

/* Where no clone makes the calls before STAGE, the function itself does.  */

void
ncx_lane_writer::add_clone_call (const ncx_stage *stage, tree count)
{
  const ncx_trip_op *node = stage->bundle->cloned;
  const ncx_op *op = node->op;
  tree list = list_address (stage);
  m_code.move_to (op->place.native);
  tree is_made = ncx_library_call (
      "ncx_strip_call_clone", boolean_type_node,
      { m_strip.address (), m_emitter.value (stage->bundle->summary),
        ncx_take_address (m_queues[stage].clone_rows), count,
        list ? list : null_pointer_node, ncx_long_tree (node->rank) });
  tree done = m_code.skip_unless (
      ncx_test_tree (EQ_EXPR, is_made, integer_zero_node));
  m_strip.repeat (m_index, count, 1, false, [&] {
    std::vector<tree> operands;
    NCX_FOR_EACH (input, stage->bundle->inputs)
      operands.push_back (clone_slot (stage, 1 + input_index, m_index, input));
    if (!op->callee)
      operands.push_back (
          m_emitter.value (op->operands.at[op->argument_count]));
    m_emitter.add_op (op, operands);
    if (op->result)
      m_code.assign (clone_slot (stage, 0, m_index, op->result),
                     m_emitter.value (op->result));
    m_strip.note_errno (node, list_address (stage), m_index,
                        successor (m_index));
  });
  m_code.land (done);
}

void
ncx_lane_writer::leave_for (const ncx_stage *stage)
{
  const queue &to = m_queues[stage];
  if (to.clone_rows)
    pass_arguments (stage, to.list ? to.count : m_lane);
  else if (stage->bundle)
    NCX_FOR_EACH (input, stage->bundle->inputs)
      {
        tree value = fetch_value (input);
        m_code.assign (to.bundle->element (input, to.list ? to.count : m_lane),
                       value);
      }
  if (to.list)
    {
      m_code.assign (element (to.list, to.count), m_lane);
      m_code.assign (to.count, successor (to.count));
    }
  m_code.jump (m_next);
}

bool
ncx_lane_writer::is_cut (const ncx_loop *loop) const
{
  return m_stage && m_stage->segments.at[0]->block->block == loop->header;
}

/* Phis take their values together, so all are fetched before any is set.  */

bool
ncx_lane_writer::go_in_lane (const ncx_block *from, const ncx_block *to)
{
  if (!m_stage)
    return false;
  const ncx_listed_block *landing = nullptr;
  NCX_FOR_EACH (edge, m_block->edges)
    if (edge->to == to)
      landing = edge->landing;
  if (!landing)
    return m_code.jump (m_next), true;

  const ncx_stage_segment *entry = m_stages->entries[landing->position];
  bool begins_stage = entry == entry->stage->segments.at[0];
  NCX_FOR_EACH (phi, landing->phis)
    m_code.assign (m_emitter.incoming (phi->op),
                   fetch_value (ncx_phi_operand (phi->op, from)));
  if (!begins_stage)
    return m_code.jump (m_emitter.label (landing->block)), true;
  NCX_FOR_EACH (phi, landing->phis)
    m_code.assign (waiting (phi), m_emitter.incoming (phi->op));
  leave_for (entry->stage);
  return true;
}

/* An earlier lane may yet fail in a later stage.  So a failure only stops the
   lanes from its own on, and is reported at the end of the strip.  False
   unless OP is one.  */

bool
ncx_lane_writer::defer_failure (const ncx_op *op)
{
  auto found = std::find (m_assertions.begin (), m_assertions.end (), op);
  if (!m_failed_lane || found == m_assertions.end ())
    return false;
  m_code.jump_if (ncx_test_tree (GT_EXPR, m_lane, m_failed_lane), m_next);
  m_code.assign (m_failed_lane, m_lane);
  m_code.assign (m_failure, ncx_long_tree (found - m_assertions.begin () + 1));
  return true;
}

void
ncx_lane_writer::report_failure ()
{
  for (size_t k = 0; k < m_assertions.size (); k++)
    {
      tree other = m_code.skip_unless (
          ncx_test_tree (EQ_EXPR, m_failure, ncx_long_tree (k + 1)));
      write_op (m_assertions[k]);
      m_code.land (other);
    }
}

void
ncx_lane_writer::add_node (const ncx_trip_op *node)
{
  if (ncx_op_marks_stack (node->op) || defer_failure (node->op))
    return;
  m_code.move_to (node->op->place.native);
  if (node->is_cloned)
    {
      if (ncx_value *result = node->op->result)
        m_code.assign (m_emitter.value (result),
                       clone_slot (m_stage, 0, m_index, result));
      return defined (node);
    }
  /* A slice that does not compute a shared address finds it by itself.  */
  bool has_address
      = !m_course->slice || !ncx_op_is_shared (m_course->body, node->op);
  NCX_FOR_EACH (operand, node->op->operands)
    if (operand_index || has_address || ncx_trip_node (m_course, operand))
      fetch_value (operand);
  if (m_allocations.count (node->op))
    m_code.assign (m_emitter.value (node->op->result),
                   unshare_expr (m_allocations[node->op]));
  else
    write_op (node->op);
  m_strip.note_errno (node, NULL_TREE, m_lane, successor (m_lane));
  defined (node);
}

void
ncx_lane_writer::add_segment (const ncx_stage_segment *segment)
{
  const ncx_listed_block *block = m_block = segment->block;
  bool is_entry = segment == m_stage->segments.at[0];
  if (!is_entry)
    m_code.land (m_emitter.label (block->block));
  if (!segment->first)
    enter_block (block->block);
  NCX_FOR_EACH (phi, block->phis)
    if (!segment->first && block->position > 0)
      {
        m_code.assign (m_emitter.value (phi->op->result),
                       is_entry ? waiting (phi)
                                : m_emitter.incoming (phi->op));
        defined (phi);
      }
  for (int i = segment->first; i < segment->end; i++)
    add_node (block->nodes.at[i]);
  if (segment->next)
    leave_for (segment->next->stage);
  else if (block->branch)
    {
      fetch_value (block->branch->operands.at[0]);
      write_branch (block->block);
    }
  else if (block->edges.count)
    go_in_lane (block->block, block->edges.at[0]->to);
  else
    m_code.jump (m_next);
}

void
ncx_lane_writer::add_bundle (const ncx_stage *stage, tree count)
{
  auto scalar = [this] (ncx_value *value) {
    return m_emitter.value (ncx_trip_resolve (m_course, value));
  };
  NCX_FOR_EACH (node, stage->bundle->nodes)
    if (node->role == NCX_BUNDLE_UNIFORM)
      {
        m_code.move_to (node->op->place.native);
        m_emitter.add_op (node->op, ncx_operand_trees (node->op, scalar));
        m_strip.note_errno (node, list_address (stage), integer_zero_node,
                            count);
      }
  m_queues[stage].bundle->write (
      count, list_address (stage), scalar,
      [this] (const ncx_effect *effect) { return shift_for (effect); });
}

void
ncx_lane_writer::add_lane (const ncx_stage *stage)
{
  const queue &own = m_queues[stage];
  m_code.assign (m_lane, own.list ? listed_lane (own.list, m_index) : m_index);
  if (!own.list && has_wide_stream (m_stages))
    m_code.assign (m_lane, hide (m_lane));
  if (own.list && m_failed_lane)
    m_code.jump_if (ncx_test_tree (GE_EXPR, m_lane, m_failed_lane), m_next);
  enter_lane (m_lane);
  for (const auto &[shift, own] : m_lane_shifts)
    m_code.assign (shift, unshare_expr (own));
  for (int i = 0; own.list && own.bundle && i < stage->bundle->nodes.count;
       i++)
    if (const ncx_trip_op *node = stage->bundle->nodes.at[i]; node->is_passed)
      m_code.assign (waiting (node), fetch_value (node->op->result));
  NCX_FOR_EACH (phi, stage->carried)
    m_code.assign (m_emitter.value (phi->result), m_emitter.incoming (phi));
  NCX_FOR_EACH (phi, stage->carried)
    {
      ncx_value *next = ncx_trip_resolve (m_course, phi->operands.at[1]);
      const ncx_trip_op *node = ncx_trip_node (m_course, next);
      if (!node || node->stage != stage || node->bundle
          || ncx_trip_begins_with (m_course, node))
        m_code.assign (m_emitter.incoming (phi), fetch_value (next));
    }
  NCX_FOR_EACH (segment, stage->segments)
    add_segment (segment);
  m_code.land (m_next);
}

void
ncx_lane_writer::add_stage (const ncx_stage *stage, bool is_free)
{
  const queue &own = m_queues[stage];
  m_stage = stage;
  m_next = m_code.label ();
  m_code.land (own.start);
  tree count = m_emitter.keep (m_failed_lane && !own.list ? m_failed_lane
                                                          : own.count);
  tree is_empty
      = m_code.skip_unless (ncx_test_tree (GT_EXPR, count, integer_zero_node));
  if (own.list)
    m_code.assign (own.count, integer_zero_node);
  if (own.clone_rows)
    add_clone_call (stage, count);
  else if (stage->bundle)
    add_bundle (stage, hide (count));
  m_strip.repeat (m_index, count, 1, is_free && stage->is_dense,
                  [&] { add_lane (stage); });
  m_code.land (is_empty);
  NCX_FOR_EACH (header, stage->repeats)
    {
      tree done = m_code.skip_unless (
          ncx_test_tree (GT_EXPR, m_queues[header].count, integer_zero_node));
      m_code.assign (
          m_strip.member (offsetof (ncx_libm_strip, round)),
          successor (m_strip.member (offsetof (ncx_libm_strip, round))));
      m_code.jump (m_queues[header].start);
      m_code.land (done);
    }
  m_stage = nullptr;
}

tree
ncx_lane_writer::add_strip (tree left, tree order, bool is_free)
{
  m_code.assign (m_count, ncx_long_tree (MIN_EXPR, left,
                                         ncx_long_tree (m_stages->lanes)));
  if (m_failed_lane)
    m_code.assign (m_failed_lane, m_count);
  m_strip.begin (order);
  NCX_FOR_EACH (stage, m_stages->all)
    {
      add_stage (stage, is_free && !m_course->loop->children.count);
      leave_stage (stage_index);
    }
  if (m_failed_lane)
    report_failure ();
  m_strip.end ();
  return m_count;
}
