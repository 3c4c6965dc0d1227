/* A formula's kernel is a loop over plain arrays, which GCC can vectorise.

       for (e = 0; e < n; e++)              for (k = first; k < end; k++)
         if (kind[e] == ADD)          =>      out[k] = a[k] + b[k];
           v[o[e]] = v[a[e]] + v[b[e]];  */

#include "gcc/graph/loop-kernels.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/vector-math.h"
#include "gcc/emitting/dry-run.h"
#include "gcc/reading/reader.h"
#include "gcc/runtime-decls.h"
#include "gcc/graph/batch-strips.h"
#include "gcc/emitting/translate.h"

namespace
{

/* Inspector and kernels count the rounds of inner loops alike.  */
class graph_loop_writer : public ncx_inspected_writer
{
protected:
  graph_loop_writer (const ncx_graph_loop_plan *graph_loop,
                     const ncx_slice *slice, ncx_arguments &arguments)
      : ncx_inspected_writer (graph_loop->inspected, slice, arguments),
        m_graph_loop (graph_loop)
  {
    NCX_FOR_EACH (loop, m_body->loops)
      m_rounds[loop] = m_out.variable (long_integer_type_node);
    NCX_FOR_EACH (operand, graph_loop->operands)
      if (operand->ops.at[0]->block->loop != m_body->root)
        m_inner.emplace (operand, m_inner.size ());
  }

  tree
  round_of (const ncx_loop *loop)
  {
    return m_rounds[loop];
  }

  /* Each round has a row of columns, for the operands of inner loops, after
     one for all operands.  */
  tree
  column_number (const ncx_graph_loop_operand *operand)
  {
    const ncx_loop *loop = operand->ops.at[0]->block->loop;
    if (loop == m_body->root)
      return ncx_long_tree (operand->number);
    return ncx_long_tree (
        PLUS_EXPR,
        ncx_long_tree (MULT_EXPR, round_of (loop),
                       ncx_long_tree (m_inner.size ())),
        ncx_long_tree (m_graph_loop->operands.count + m_inner.at (operand)));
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
  std::map<const ncx_graph_loop_operand *, size_t> m_inner;
};

class inspector : graph_loop_writer
{
public:
  inspector (const ncx_graph_loop_plan *graph_loop, ncx_arguments &arguments)
      : graph_loop_writer (graph_loop, graph_loop->inspected->inspector,
                           arguments),
        m_keys (arguments), m_code (m_out.variable (long_integer_type_node))
  {
  }

  tree
  build ()
  {
    NCX_FOR_EACH (operand, m_graph_loop->operands)
      if (operand->uses & (NCX_OPERAND_FIXED | NCX_OPERAND_TABLE))
        note (NCX_RT_GRAPH_LOOP_NOTE_FIXED, operand);
    return graph_loop_writer::build ();
  }

private:
  void
  begin_element () override
  {
    set_counters ();
    clear_rounds ();
    m_out.assign (m_code, integer_zero_node);
  }

  /* The pointer to a lookup table may be an offset one.  */
  tree
  start_of_table (const ncx_graph_loop_operand *operand)
  {
    tree pointer = value (operand->table); /* It is a key in any case.  */
    if (operand->table->object || operand->table->is_unmoved)
      return pointer;
    const ncx_dry_run_plan *dry = ncx_dry_run_for_load (
        m_graph_loop->inspected->plan, operand->ops.at[0]);
    if (!dry)
      return null_pointer_node;
    tree start = m_out.variable (long_integer_type_node);
    m_out.add (
        build_call_expr (ncx_runtime_decl (NCX_RT_DRY_RUN), 5,
                         ncx_take_address (ncx_dry_run_build (dry, m_keys)),
                         m_out.parameter (0), null_pointer_node,
                         ncx_take_address (start), ncx_long_tree (0)));
    return start;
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
        ptr_type_node, operand->result ? null_pointer_node
                       : operand->table
                           ? start_of_table (operand)
                           : value (operand->ops.at[0]->operands.at[0])));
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
    if (uses & (NCX_OPERAND_READ | NCX_OPERAND_WRITE | NCX_OPERAND_OUTPUT))
      note (NCX_RT_GRAPH_LOOP_NOTE, operand);
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }

  ncx_arguments &m_keys;
  tree m_code;
};

class formula_kernel : public graph_loop_writer
{
public:
  formula_kernel (const ncx_graph_loop_plan *graph_loop,
                  const ncx_formula *formula, ncx_arguments &arguments)
      : graph_loop_writer (graph_loop, graph_loop->inspected->executor,
                           arguments),
        m_formula (formula),
        m_table (first_of_all (
            batch_member (offsetof (ncx_columns, columns), ptr_type_node)))
  {
  }

protected:
  /* The trips of a block share no memory, but for the kernel's own arrays.  */
  tree
  annotated (tree condition) const override
  {
    NCX_FOR_EACH_OP (op, m_body)
      if (op->effects.count && op->code != NCX_OP_END_OF_LIFE
          && !ncx_op_is_shared (m_body, op))
        return condition;
    return ncx_independent_test (condition);
  }

  bool
  may_lack_trips () const override
  {
    return false;
  }

  void
  begin_element () override
  {
    if (m_slice->given.count)
      set_counters ();
    clear_rounds ();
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

  /* A float that is only passed on keeps its type, in the first bytes.  */
  void
  add_output (const ncx_graph_loop_operand *output, ncx_value *given)
  {
    tree type = output->uses & NCX_OPERAND_VALUE
                    ? ncx_result_type (output->result)
                    : long_integer_type_node;
    tree index = ncx_long_tree (MULT_EXPR, m_at,
                                ncx_long_tree (8 / int_size_in_bytes (type)));
    m_out.assign (element (column (output), index, type), value (given));
  }

  void
  visit (const ncx_op *op) override
  {
    if (!ncx_slice_has (m_slice, op) || !m_formula->reaches[op->block->order])
      return;
    m_sets_errno |= op->sets_errno;
    const ncx_graph_loop_operand *operand
        = ncx_graph_loop_operand_of (m_graph_loop, op);
    if (!operand || operand->table)
      return add_op (op);
    if (operand->result)
      return add_output (operand, op->operands.at[0]);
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
  tree m_table;
  std::map<const ncx_graph_loop_operand *, tree> m_columns;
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

/* Inner loops stay whole, so that their rounds need not be kept for each lane
   of a strip.  */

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
  tree kernel = ncx_batch_strips<formula_kernel> (
                    stages, bundler.width, graph_loop, formula, arguments)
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
