/* A formula's kernel is a loop over plain arrays, which GCC can vectorise.

       for (e = 0; e < n; e++)              for (k = first; k < end; k++)
         if (kind[e] == ADD)          =>      out[k] = a[k] + b[k];
           v[o[e]] = v[a[e]] + v[b[e]];  */

#include "gcc/graph/loop-kernels.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/lanes.h"
#include "gcc/emitting/vector-math.h"
#include "gcc/runtime-decls.h"
#include "ncx-abi-libm.h"
#include "gcc/graph/inspected-writer.h"
#include "gcc/emitting/translate.h"

namespace
{

/* Inspector and kernels count the rounds of inner loops alike.  */
class graph_loop_writer : protected ncx_inspected_writer
{
protected:
  graph_loop_writer (const ncx_graph_loop_plan *graph_loop,
                     const ncx_slice *slice, ncx_arguments &arguments)
      : ncx_inspected_writer (graph_loop->inspected, slice, arguments),
        m_graph_loop (graph_loop)
  {
    NCX_FOR_EACH (loop, m_body->loops)
      m_rounds[loop] = m_out.variable (long_integer_type_node);
  }

  tree
  round_of (const ncx_loop *loop)
  {
    return m_rounds[loop];
  }

  tree
  column_number (const ncx_graph_loop_operand *operand)
  {
    const ncx_loop *loop = operand->ops.at[0]->block->loop;
    tree round = loop == m_body->root ? integer_zero_node : round_of (loop);
    return ncx_long_tree (
        PLUS_EXPR,
        ncx_long_tree (MULT_EXPR, round,
                       ncx_long_tree (m_graph_loop->operands.count)),
        ncx_long_tree (operand->number));
  }

  void
  enter (const ncx_block *block) override
  {
    const ncx_loop *loop = block->loop;
    if (block == loop->header && loop != m_body->root)
      m_out.assign (m_rounds[loop], ncx_long_tree (PLUS_EXPR, m_rounds[loop],
                                                   integer_one_node));
  }

  void
  clear_rounds ()
  {
    NCX_FOR_EACH (loop, m_body->loops)
      m_out.assign (m_rounds[loop], integer_zero_node);
  }

  const ncx_graph_loop_plan *m_graph_loop;

private:
  std::map<const ncx_loop *, tree> m_rounds;
};

class inspector : graph_loop_writer
{
public:
  inspector (const ncx_graph_loop_plan *graph_loop, ncx_arguments &arguments)
      : graph_loop_writer (graph_loop, graph_loop->inspected->inspector,
                           arguments),
        m_code (m_out.variable (long_integer_type_node))
  {
  }

  tree
  build ()
  {
    NCX_FOR_EACH (operand, m_graph_loop->operands)
      if (operand->uses & NCX_OPERAND_FIXED)
        note (NCX_RT_GRAPH_LOOP_NOTE_FIXED, operand);
    begin_trip ();
    return add_batch ([this] { begin_trip (); });
  }

private:
  void
  begin_trip ()
  {
    clear_rounds ();
    m_out.assign (m_code, integer_zero_node);
  }

  void
  note (ncx_runtime_symbol symbol, const ncx_graph_loop_operand *operand)
  {
    std::vector<tree> arguments
        = { m_out.parameter (1),
            build_int_cst (integer_type_node, operand->number) };
    if (symbol == NCX_RT_GRAPH_LOOP_NOTE)
      arguments.push_back (column_number (operand));
    arguments.push_back (fold_convert (
        ptr_type_node, value (operand->ops.at[0]->operands.at[0])));
    m_out.add (
        build_call_expr_loc_array (UNKNOWN_LOCATION, ncx_runtime_decl (symbol),
                                   arguments.size (), arguments.data ()));
  }

  void
  end_trip ()
  {
    confirm_count ();
    if (m_graph_loop->unrolled)
      {
        tree rounds = round_of (m_graph_loop->unrolled);
        tree is_long = m_out.skip_unless (
            ncx_test_tree (LT_EXPR, rounds, ncx_long_tree (NCX_MAX_FORMULAS)));
        m_out.assign (m_code, rounds);
        m_out.land (is_long);
      }
    m_out.add (build_call_expr (ncx_runtime_decl (NCX_RT_GRAPH_LOOP_END_TRIP),
                                2, m_out.parameter (1), m_code));
  }

  void
  go (const ncx_block *from, const ncx_block *to) override
  {
    if (const ncx_choice *choice
        = ncx_graph_loop_choice_at (m_graph_loop, from))
      NCX_FOR_EACH (way, from->successors)
        if (way == to)
          m_out.assign (
              m_code,
              ncx_long_tree (PLUS_EXPR, m_code,
                             ncx_long_tree (way_index * choice->weight)));
    graph_loop_writer::go (from, to);
  }

  void
  visit (const ncx_op *op) override
  {
    if (op == m_inspected->trip_end)
      return end_trip ();
    const ncx_graph_loop_operand *operand
        = ncx_graph_loop_operand_of (m_graph_loop, op);
    int uses = operand && operand->ops.at[0] == op ? operand->uses : 0;
    if (uses & NCX_OPERAND_WIRING)
      note (NCX_RT_GRAPH_LOOP_NOTE_WIRING, operand);
    if (uses & (NCX_OPERAND_READ | NCX_OPERAND_WRITE))
      note (NCX_RT_GRAPH_LOOP_NOTE, operand);
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }

  tree m_code;
};

class formula_kernel : protected graph_loop_writer
{
public:
  formula_kernel (const ncx_graph_loop_plan *graph_loop,
                  const ncx_formula *formula, ncx_arguments &arguments)
      : graph_loop_writer (graph_loop, graph_loop->inspected->executor,
                           arguments),
        m_formula (formula),
        m_at (fetch (offsetof (ncx_batch, first), long_integer_type_node)),
        m_last (fetch (offsetof (ncx_batch, end), long_integer_type_node)),
        m_table (fetch (offsetof (ncx_columns, columns), ptr_type_node))
  {
  }

  tree
  build ()
  {
    tree again = m_out.label (), body = m_out.label ();
    m_out.land (again);
    m_out.add (build3 (COND_EXPR, void_type_node,
                       annotated (ncx_test_tree (LT_EXPR, m_at, m_last)),
                       build1 (GOTO_EXPR, void_type_node, body),
                       build1 (GOTO_EXPR, void_type_node, m_done)));
    m_out.land (body);
    add_elements ();
    if (m_sets_errno)
      stop_if (has_error ());
    m_out.jump (again);
    m_out.land (m_done);
    m_out.assign (
        batch_member (offsetof (ncx_batch, first), long_integer_type_node),
        m_at);
    return m_out.finish ();
  }

protected:
  tree
  first_of_all (tree expression)
  {
    tree variable = m_out.variable (TREE_TYPE (expression));
    m_out.assign_first (variable, expression);
    return variable;
  }

  tree
  fetch (size_t offset, tree type)
  {
    return first_of_all (batch_member (offset, type));
  }

  /* The trips of a block share no memory, but for the kernel's own arrays.  */
  tree
  annotated (tree condition) const
  {
    NCX_FOR_EACH_OP (op, m_body)
      if (op->effects.count && op->code != NCX_OP_END_OF_LIFE
          && !ncx_op_is_shared (m_body, op))
        return condition;
    return ncx_independent_test (condition);
  }

  tree
  has_error ()
  {
    tree error = fetch (offsetof (ncx_batch, error), ptr_type_node);
    return ncx_test_tree (
        NE_EXPR, element (error, integer_zero_node, integer_type_node),
        integer_zero_node);
  }

  /* Prepare the trip of the element M_AT.  */
  void
  begin_element ()
  {
    if (m_slice->given.count)
      {
        tree trips = fetch (offsetof (ncx_batch, trips), ptr_type_node);
        m_out.assign (m_trip, element (trips, m_at, uint32_type_node));
        set_counters ();
      }
    clear_rounds ();
  }

  /* Run one or more elements from M_AT, and advance that.  */
  virtual void
  add_elements ()
  {
    begin_element ();
    add_trip ();
    m_out.assign (m_at, ncx_long_tree (PLUS_EXPR, m_at, integer_one_node));
  }

  tree
  column (const ncx_graph_loop_operand *operand)
  {
    tree entry = element (m_table, column_number (operand), ptr_type_node);
    if (operand->ops.at[0]->block->loop != m_body->root)
      return keep (entry);
    tree &known = m_columns[operand];
    if (!known)
      known = first_of_all (entry);
    return known;
  }

  void
  add_round_test (const ncx_block *header)
  {
    bool stays = header->successors.at[0]->loop == header->loop;
    tree test
        = ncx_test_tree (stays ? LT_EXPR : GE_EXPR, round_of (header->loop),
                         ncx_long_tree (m_formula->code));
    add_branch (
        header->ops.at[header->ops.count - 1],
        build3 (ANNOTATE_EXPR, boolean_type_node, test,
                build_int_cst (integer_type_node, annot_expr_unroll_kind),
                build_int_cst (integer_type_node, NCX_MAX_FORMULAS)));
  }

  void
  visit (const ncx_op *op) override
  {
    if (!ncx_slice_has (m_slice, op) || !m_formula->reaches[op->block->order])
      return;
    m_sets_errno |= op->sets_errno;
    const ncx_graph_loop_operand *operand
        = ncx_graph_loop_operand_of (m_graph_loop, op);
    if (!operand)
      return add_op (op);
    tree bytes = ncx_long_tree (MULT_EXPR, m_at,
                                ncx_long_tree (op->effects.at[0]->size));
    add_op (op, keep (fold_build_pointer_plus (column (operand), bytes)));
  }

  void
  add_ending (const ncx_block *block) override
  {
    if (const ncx_choice *choice
        = ncx_graph_loop_choice_at (m_graph_loop, block))
      return go (block, ncx_choice_way (choice, m_formula->code));
    if (m_graph_loop->unrolled && m_formula->code
        && block == m_graph_loop->unrolled->header)
      return add_round_test (block);
    graph_loop_writer::add_ending (block);
  }

  const ncx_formula *m_formula;
  tree m_at, m_last, m_table;
  std::map<const ncx_graph_loop_operand *, tree> m_columns;
  bool m_sets_errno = false;
};

/* A formula that calls libm takes its elements in strips.  Its inner loops
   stay whole, so that their rounds need not be kept for each lane.  */
class formula_strips : public formula_kernel, ncx_lane_writer
{
public:
  formula_strips (const ncx_graph_loop_plan *graph_loop,
                  const ncx_formula *formula, ncx_arguments &arguments,
                  const ncx_stages *stages, int width)
      : formula_kernel (graph_loop, formula, arguments),
        ncx_lane_writer (*this, stages, width),
        m_first (m_out.variable (long_integer_type_node))
  {
  }

private:
  void
  add_elements () override
  {
    bool has_trips
        = m_graph_loop->description->flags & NCX_GRAPH_LOOP_SETS_ERRNO;
    tree trips = fetch (offsetof (ncx_batch, trips), ptr_type_node);
    m_out.assign (m_first, m_at);
    tree count = add_strip (ncx_long_tree (MINUS_EXPR, m_last, m_first),
                            has_trips ? build_fold_addr_expr (
                                element (trips, m_first, uint32_type_node))
                                      : NULL_TREE,
                            true);
    m_out.assign (m_at, ncx_long_tree (PLUS_EXPR, m_first, count));
    m_sets_errno = has_trips;
    tree failed = m_strip.member (offsetof (ncx_libm_strip, failure.lane));
    m_out.assign (
        batch_member (offsetof (ncx_batch, trips_after_error),
                      long_integer_type_node),
        ncx_long_tree (MINUS_EXPR, count,
                       ncx_long_tree (PLUS_EXPR, failed, integer_one_node)));
  }

  tree
  declare (ncx_value *value) override
  {
    tree copy = declare_in_lane (value);
    return copy ? copy : formula_kernel::declare (value);
  }

  void
  go (const ncx_block *from, const ncx_block *to) override
  {
    go_in_lane (from, to);
  }

  void
  enter_lane (tree lane) override
  {
    m_out.assign (m_at, ncx_long_tree (PLUS_EXPR, m_first, lane));
    begin_element ();
  }

  void
  enter_block (const ncx_block *block) override
  {
    enter (block);
  }

  void
  write_op (const ncx_op *op) override
  {
    visit (op);
  }

  void
  write_branch (const ncx_block *block) override
  {
    add_ending (block);
  }

  tree m_first; /* The element of the strip's first lane.  */
};

/* What FORMULA knows of its branches, as ncx_trip_make takes it.  */

std::vector<const ncx_block *>
ways_of (const ncx_graph_loop_plan *graph_loop, const ncx_formula *formula)
{
  std::vector<const ncx_block *> ways (
      graph_loop->inspected->plan->body->blocks.count);
  if (graph_loop->unrolled && formula->code)
    ways[graph_loop->unrolled->header->order] = graph_loop->unrolled->header;
  NCX_FOR_EACH (choice, graph_loop->choices)
    ways[choice->block->order] = ncx_choice_way (choice, formula->code);
  return ways;
}

tree
build_formula (const ncx_graph_loop_plan *graph_loop,
               const ncx_formula *formula, ncx_arguments &arguments)
{
  ncx_bundler bundler;
  const ncx_stages *stages = nullptr;
  if (ncx_vector_bundler (&bundler))
    {
      bundler.spares_inner_loops = true;
      stages = ncx_stages_of_slice (graph_loop->inspected->executor,
                                    ways_of (graph_loop, formula).data (),
                                    &bundler);
    }
  if (!ncx_stages_announce (stages))
    return formula_kernel (graph_loop, formula, arguments).build ();
  tree kernel
      = formula_strips (graph_loop, formula, arguments, stages, bundler.width)
            .build ();
  ncx_prefer_wide_vectors (kernel);
  return kernel;
}

} // namespace

std::vector<tree>
ncx_graph_loop_kernels_build (const ncx_graph_loop_plan *graph_loop,
                              ncx_arguments &arguments)
{
  std::vector<tree> kernels = { inspector (graph_loop, arguments).build () };
  graph_loop->description->key_count = arguments.size / 8;
  NCX_FOR_EACH (formula, graph_loop->formulas)
    kernels.push_back (build_formula (graph_loop, formula, arguments));
  return kernels;
}
