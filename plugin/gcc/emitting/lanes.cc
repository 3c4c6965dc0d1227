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
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/notes.h"
#include "gcc/reading/reader.h"
#include "describe/stages.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"

namespace
{

/* Two of the widest vectors of floats.  */
const int lanes = 16;
const int vector_alignment = 64;
const int cache_line = 64, into_second_level = 2;

const gcall *
statement_of (const ncx_op *call)
{
  return static_cast<const gcall *> (call->native);
}

bool
is_vector_call (const ncx_op *op)
{
  return op->code == NCX_OP_PURE && op->is_call && op->result
         && ncx_vector_math_calls (statement_of (op));
}

tree
plus (tree a, tree b)
{
  return ncx_long_tree (PLUS_EXPR, a, b);
}

tree
times (tree a, tree b)
{
  return ncx_long_tree (MULT_EXPR, a, b);
}

tree
element (tree array, tree index)
{
  return build4 (ARRAY_REF, TREE_TYPE (TREE_TYPE (array)), array, index,
                 NULL_TREE, NULL_TREE);
}

/* The read is volatile to keep the vectoriser from a loop whose gathers and
   scatters would be slower than scalar code.  */

tree
listed_lane (tree list, tree index)
{
  tree lane = element (list, index);
  TREE_THIS_VOLATILE (lane) = TREE_SIDE_EFFECTS (lane) = 1;
  return lane;
}

class lane_emitter : public ncx_kernel_emitter
{
public:
  lane_emitter (const ncx_plan *plan, ncx_arguments &arguments,
                const ncx_stages *stages);

private:
  /* The lanes that wait for a stage.  A dense one has no list.  */
  struct queue
  {
    tree start, list, count;
    std::vector<tree> arguments; /* Of its call; the first gets the result.  */
  };

  tree array (tree type);
  tree lane_copy (int64_t size);
  tree declare (ncx_value *value) override;
  tree waiting (const ncx_value *value);
  bool is_header_phi (const ncx_value *value) const;
  void repeat (tree index, tree first, tree end, tree step, bool is_free,
               const std::function<void ()> &body);

  void defined (ncx_value *value);
  void leave_for (const ncx_stage *stage);
  void go (const ncx_block *from, const ncx_block *to) override;
  void add_stretch (const ncx_stretch *stretch);
  void add_call (const ncx_stage *stage, tree count);
  void enter_lane (const ncx_stage *stage);
  void add_stage (const ncx_stage *stage);
  void prefetch (int part, int parts);
  void add_strip ();
  void add_block (const ncx_block *block) override;
  bool stays_whole (const ncx_loop *loop) const override;

  const ncx_stages *m_stages;
  const ncx_stage *m_stage = nullptr; /* That is being written.  */
  std::map<const ncx_stage *, queue> m_queues;
  std::set<const ncx_value *> m_passed;
  std::map<const ncx_value *, tree> m_waiting;
  std::vector<tree> m_scratch;
  tree m_first, m_count;   /* The strip's first counter, and its lanes.  */
  tree m_index, m_lane;    /* In the stage's list, and in the strip.  */
  tree m_next = NULL_TREE; /* The label after this lane's stage.  */
};

lane_emitter::lane_emitter (const ncx_plan *plan, ncx_arguments &arguments,
                            const ncx_stages *stages)
    : ncx_kernel_emitter (plan, arguments), m_stages (stages),
      m_first (m_out.variable (long_integer_type_node)),
      m_count (m_out.variable (long_integer_type_node)),
      m_index (m_out.variable (long_integer_type_node)),
      m_lane (m_out.variable (long_integer_type_node))
{
  NCX_FOR_EACH (stage, stages->all)
    {
      queue &waiting = m_queues[stage] = { m_out.label (), {}, m_count, {} };
      if (!stage->is_dense)
        {
          waiting.list = array (integer_type_node);
          waiting.count = m_out.variable (long_integer_type_node);
          m_out.assign_first (waiting.count, integer_zero_node);
        }
      for (int i = 0; stage->call && i < stage->call->operands.count; i++)
        waiting.arguments.push_back (array (
            TREE_TYPE (ncx_vector_math_type (statement_of (stage->call)))));
      NCX_FOR_EACH (input, stage->inputs)
        if (!is_header_phi (input))
          m_passed.insert (input);
    }
  NCX_FOR_EACH (scratch, stages->scratch)
    m_scratch.push_back (lane_copy (scratch->size + vector_alignment));
}

tree
lane_emitter::array (tree type)
{
  tree decl = m_out.variable (build_array_type_nelts (type, lanes));
  SET_DECL_ALIGN (decl, vector_alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN (decl) = 1;
  return decl;
}

/* The address of SIZE bytes that the present lane has to itself.  */

tree
lane_emitter::lane_copy (int64_t size)
{
  size = ROUND_UP (size, vector_alignment);
  tree copies = array (build_array_type_nelts (char_type_node, size));
  return fold_build_pointer_plus (ncx_take_address (copies),
                                  times (m_lane, ncx_long_tree (size)));
}

tree
lane_emitter::declare (ncx_value *value)
{
  return value->object && ncx_body_owns (m_body, value->object)
             ? lane_copy (value->object->size)
             : ncx_kernel_emitter::declare (value);
}

/* Where the present lane keeps VALUE for other stages.  */

tree
lane_emitter::waiting (const ncx_value *value)
{
  tree &known = m_waiting[value];
  if (!known)
    known = array (ncx_type_tree (value->type));
  return element (known, m_lane);
}

bool
lane_emitter::is_header_phi (const ncx_value *value) const
{
  return value->definition->code == NCX_OP_PHI
         && value->definition->block == m_stages->loop->header;
}

/* If IS_FREE, the rounds share no memory.  Unrolled, the stages of a large
   model would not fit in the instruction cache.  */

void
lane_emitter::repeat (tree index, tree first, tree end, tree step,
                      bool is_free, const std::function<void ()> &body)
{
  tree again = m_out.label ();
  tree test
      = build3 (ANNOTATE_EXPR, boolean_type_node,
                build2 (LT_EXPR, boolean_type_node, index, end),
                build_int_cst (integer_type_node, annot_expr_unroll_kind),
                integer_one_node);
  m_out.assign (index, first);
  m_out.land (again);
  tree done = m_out.skip_unless (is_free ? ncx_independent_test (test) : test);
  body ();
  m_out.assign (index, plus (index, step));
  m_out.jump (again);
  m_out.land (done);
}

void
lane_emitter::defined (ncx_value *result)
{
  if (m_passed.count (result))
    m_out.assign (waiting (result), value (result));
  NCX_FOR_EACH (phi, m_stage->carried)
    if (phi->operands.at[1] == result)
      m_out.assign (incoming (phi), value (result));
}

void
lane_emitter::leave_for (const ncx_stage *stage)
{
  const queue &to = m_queues[stage];
  for (size_t i = 0; i < to.arguments.size (); i++)
    m_out.assign (element (to.arguments[i], to.list ? to.count : m_lane),
                  value (stage->call->operands.at[i]));
  if (to.list)
    {
      m_out.assign (element (to.list, to.count), m_lane);
      m_out.assign (to.count, plus (to.count, integer_one_node));
    }
  m_out.jump (m_next);
}

void
lane_emitter::go (const ncx_block *from, const ncx_block *to)
{
  if (!m_stage)
    return ncx_kernel_emitter::go (from, to);
  if (to == m_stages->loop->header)
    return m_out.jump (m_next);
  const ncx_stretch *entry = m_stages->entries[to->order];
  if (entry != entry->stage->stretches.at[0])
    return ncx_kernel_emitter::go (from, to);
  int way = ncx_block_predecessor_index (to, from);
  NCX_FOR_EACH (phi, to->phis)
    m_out.assign (waiting (phi->result), value (phi->operands.at[way]));
  leave_for (entry->stage);
}

void
lane_emitter::add_stretch (const ncx_stretch *stretch)
{
  const ncx_block *block = stretch->block;
  bool is_entry = stretch == m_stage->stretches.at[0];
  if (!is_entry)
    m_out.land (label (block));
  NCX_FOR_EACH (phi, block->phis)
    if (!stretch->first && !is_header_phi (phi->result))
      {
        m_out.assign (value (phi->result),
                      is_entry ? waiting (phi->result) : incoming (phi));
        defined (phi->result);
      }
  for (int i = stretch->first; i < stretch->end; i++)
    {
      visit (block->ops.at[i]);
      if (block->ops.at[i]->result)
        defined (block->ops.at[i]->result);
    }
  if (stretch->next)
    leave_for (stretch->next->stage);
  else
    add_ending (block);
}

/* Spare lanes repeat the last argument, so that they raise nothing new.  */

void
lane_emitter::add_call (const ncx_stage *stage, tree count)
{
  const gcall *stmt = statement_of (stage->call);
  const std::vector<tree> &arguments = m_queues[stage].arguments;
  tree type = ncx_vector_math_type (stmt);
  tree width = ncx_long_tree (TYPE_VECTOR_SUBPARTS (type).to_constant ());
  auto vector_in = [&] (tree array) {
    return build2 (MEM_REF, type,
                   fold_build_pointer_plus (
                       ncx_take_address (array),
                       times (m_index, TYPE_SIZE_UNIT (TREE_TYPE (type)))),
                   build_zero_cst (build_pointer_type (TREE_TYPE (type))));
  };
  m_out.move_to (stage->call->place.native);
  tree end = keep (ncx_long_tree (
      BIT_AND_EXPR, plus (count, plus (width, integer_minus_one_node)),
      fold_build1 (NEGATE_EXPR, TREE_TYPE (width), width)));
  repeat (m_index, count, end, integer_one_node, false, [&] {
    for (tree array : arguments)
      m_out.assign (element (array, m_index),
                    element (array, plus (m_index, integer_minus_one_node)));
  });
  repeat (m_index, integer_zero_node, count, width, false, [&] {
    std::vector<tree> vectors;
    for (tree array : arguments)
      vectors.push_back (vector_in (array));
    m_out.assign (vector_in (arguments[0]),
                  ncx_vector_math_call (stmt, vectors));
  });
}

/* Give the lane's values to the variables that the stage reads.  */

void
lane_emitter::enter_lane (const ncx_stage *stage)
{
  const queue &own = m_queues[stage];
  const box_loop &box = m_box.back ();
  m_out.assign (m_lane, own.list ? listed_lane (own.list, m_index) : m_index);
  tree trips = keep (times (m_lane, box.step));
  m_out.assign (box.counter, plus (m_first, trips));
  NCX_FOR_EACH (phi, m_stages->inductions)
    m_out.assign (value (phi->result),
                  ncx_advance_tree (incoming (phi), trips,
                                    value (ncx_induction_of (phi)->stride)));
  NCX_FOR_EACH (scratch, m_stages->scratch)
    m_out.assign (
        m_shifts[scratch->array->number],
        ncx_long_tree (MINUS_EXPR, unshare_expr (m_scratch[scratch_index]),
                       ncx_long_tree (BIT_AND_EXPR, value (scratch->low),
                                      ncx_long_tree (-vector_alignment))));
  NCX_FOR_EACH (phi, stage->carried)
    m_out.assign (value (phi->result), incoming (phi));
  NCX_FOR_EACH (input, stage->inputs)
    if (!is_header_phi (input))
      m_out.assign (value (input), waiting (input));
  NCX_FOR_EACH (phi, stage->carried)
    if (!ncx_stage_defines (m_stages, stage, phi->operands.at[1]))
      m_out.assign (incoming (phi), value (phi->operands.at[1]));
  if (!stage->call)
    return;
  m_out.assign (value (stage->call->result),
                element (own.arguments[0], m_index));
  defined (stage->call->result);
}

void
lane_emitter::add_stage (const ncx_stage *stage)
{
  const queue &own = m_queues[stage];
  m_stage = stage;
  m_next = m_out.label ();
  m_out.land (own.start);
  tree count = keep (own.count);
  if (own.list)
    m_out.assign (own.count, integer_zero_node);
  if (stage->call)
    add_call (stage, count);
  bool is_free = stage->is_dense && !m_stages->loop->children.count
                 && m_stages->loop->trips->is_independent;
  repeat (m_index, integer_zero_node, count, integer_one_node, is_free, [&] {
    enter_lane (stage);
    NCX_FOR_EACH (stretch, stage->stretches)
      add_stretch (stretch);
    m_out.land (m_next);
  });
  NCX_FOR_EACH (header, stage->repeats)
    {
      tree done = m_out.skip_unless (
          ncx_test_tree (GT_EXPR, m_queues[header].count, integer_zero_node));
      m_out.jump (m_queues[header].start);
      m_out.land (done);
    }
  m_stage = nullptr;
}

/* Ask for one PART of what the next strip touches.  */

void
lane_emitter::prefetch (int part, int parts)
{
  NCX_FOR_EACH (stream, m_stages->streams)
    {
      int64_t size = lanes * stream->stride, lines = CEIL (size, cache_line);
      tree next
          = keep (plus (plus (value (stream->first), ncx_long_tree (size)),
                        times (m_first, ncx_long_tree (stream->stride))));
      for (int64_t line = lines * part / parts;
           line < lines * (part + 1) / parts; line++)
        m_out.add (build_call_expr (
            builtin_decl_explicit (BUILT_IN_PREFETCH), 3,
            fold_convert (ptr_type_node,
                          plus (next, ncx_long_tree (line * cache_line))),
            integer_zero_node,
            build_int_cst (integer_type_node, into_second_level)));
    }
}

void
lane_emitter::add_strip ()
{
  const box_loop &box = m_box.back ();
  m_out.assign (m_first, box.counter);
  tree left = ncx_long_tree (
      CEIL_DIV_EXPR, ncx_long_tree (MINUS_EXPR, box.end, m_first), box.step);
  m_out.assign (m_count,
                ncx_long_tree (MIN_EXPR, left, ncx_long_tree (lanes)));
  NCX_FOR_EACH (stage, m_stages->all)
    {
      add_stage (stage);
      prefetch (stage_index, m_stages->all.count);
    }
  tree trips = keep (times (m_count, box.step));
  m_out.assign (box.counter, plus (m_first, trips));
  NCX_FOR_EACH (phi, m_stages->inductions)
    m_out.assign (incoming (phi),
                  ncx_advance_tree (incoming (phi), trips,
                                    value (ncx_induction_of (phi)->stride)));
}

void
lane_emitter::add_block (const ncx_block *block)
{
  if (!ncx_loop_contains (m_stages->loop, block->loop))
    return ncx_kernel_emitter::add_block (block);
  if (block != m_stages->loop->header)
    return;
  m_out.land (label (block));
  NCX_FOR_EACH (phi, block->phis)
    m_out.assign (value (phi->result), incoming (phi));
  add_box_test (block);
  add_strip ();
  m_out.jump (label (block));
}

bool
lane_emitter::stays_whole (const ncx_loop *loop) const
{
  return !m_stage || m_stage->stretches.at[0]->block != loop->header;
}

} // namespace

tree
ncx_lanes_build (const ncx_plan *plan, ncx_arguments &arguments)
{
  const ncx_stages *stages = ncx_stages_make (plan, is_vector_call);
  if (!stages)
    return NULL_TREE;
  ncx_note (stages->loop->place.native,
            stages->obstacle ? ncx_arena_format (
                "libmvec gets one iteration at a time: %s", stages->obstacle)
                             : "libmvec gets several iterations at a time");
  if (stages->obstacle)
    return NULL_TREE;
  tree kernel = lane_emitter (plan, arguments, stages).build ();
  /* libmvec would stall on loading one vector from two stores.  */
  ncx_prefer_wide_vectors (kernel);
  return kernel;
}
