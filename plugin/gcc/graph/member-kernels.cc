/* A formula's kernel is a loop over plain arrays, which GCC can vectorise.

       for (e = 0; e < n; e++)              for (k = first; k < end; k++)
         if (kind[e] == ADD)          =>      out[k] = a[k] + b[k];
           v[o[e]] = v[a[e]] + v[b[e]];  */

#include "gcc/graph/member-kernels.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/runtime-decls.h"
#include "gcc/graph/sweep-writer.h"
#include "gcc/emitting/translate.h"

namespace
{

/* Inspector and kernels count the rounds of inner loops alike.  */
class member_writer : protected ncx_sweep_writer
{
protected:
  member_writer (const ncx_member_plan *member, const ncx_slice *slice,
                 ncx_arguments &arguments)
      : ncx_sweep_writer (member->sweep, slice, arguments), m_member (member)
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
  column_number (const ncx_member_operand *operand)
  {
    const ncx_loop *loop = operand->ops.at[0]->block->loop;
    tree round = loop == m_body->root ? integer_zero_node : round_of (loop);
    return ncx_long_tree (
        PLUS_EXPR,
        ncx_long_tree (MULT_EXPR, round,
                       ncx_long_tree (m_member->operands.count)),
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

  const ncx_member_plan *m_member;

private:
  std::map<const ncx_loop *, tree> m_rounds;
};

class inspector : member_writer
{
public:
  inspector (const ncx_member_plan *member, ncx_arguments &arguments)
      : member_writer (member, member->sweep->inspector, arguments),
        m_code (m_out.variable (long_integer_type_node))
  {
  }

  tree
  build ()
  {
    NCX_FOR_EACH (operand, m_member->operands)
      if (operand->uses & NCX_OPERAND_FIXED)
        note (NCX_RT_MEMBER_NOTE_FIXED, operand);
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
  note (ncx_runtime_symbol symbol, const ncx_member_operand *operand)
  {
    std::vector<tree> arguments
        = { m_out.parameter (1),
            build_int_cst (integer_type_node, operand->number) };
    if (symbol == NCX_RT_MEMBER_NOTE)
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
    if (m_member->unrolled)
      {
        tree rounds = round_of (m_member->unrolled);
        tree is_long = m_out.skip_unless (
            ncx_test_tree (LT_EXPR, rounds, ncx_long_tree (NCX_MAX_FORMULAS)));
        m_out.assign (m_code, rounds);
        m_out.land (is_long);
      }
    m_out.add (build_call_expr (ncx_runtime_decl (NCX_RT_MEMBER_END_TRIP), 2,
                                m_out.parameter (1), m_code));
  }

  void
  go (const ncx_block *from, const ncx_block *to) override
  {
    if (const ncx_choice *choice = ncx_member_choice_at (m_member, from))
      NCX_FOR_EACH (way, from->successors)
        if (way == to)
          m_out.assign (
              m_code,
              ncx_long_tree (PLUS_EXPR, m_code,
                             ncx_long_tree (way_index * choice->weight)));
    member_writer::go (from, to);
  }

  void
  visit (const ncx_op *op) override
  {
    if (op == m_sweep->trip_end)
      return end_trip ();
    const ncx_member_operand *operand = ncx_member_operand_of (m_member, op);
    int uses = operand && operand->ops.at[0] == op ? operand->uses : 0;
    if (uses & NCX_OPERAND_WIRING)
      note (NCX_RT_MEMBER_NOTE_WIRING, operand);
    if (uses & (NCX_OPERAND_READ | NCX_OPERAND_WRITE))
      note (NCX_RT_MEMBER_NOTE, operand);
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }

  tree m_code;
};

class formula_kernel : member_writer
{
public:
  formula_kernel (const ncx_member_plan *member, const ncx_formula *formula,
                  ncx_arguments &arguments)
      : member_writer (member, member->sweep->executor, arguments),
        m_formula (formula),
        m_at (fetch (offsetof (ncx_batch, first), long_integer_type_node)),
        m_table (fetch (offsetof (ncx_columns, columns), ptr_type_node))
  {
  }

  tree
  build ()
  {
    tree end = fetch (offsetof (ncx_batch, end), long_integer_type_node);
    tree again = m_out.label (), body = m_out.label ();
    m_out.land (again);
    m_out.add (build3 (COND_EXPR, void_type_node,
                       annotated (ncx_test_tree (LT_EXPR, m_at, end)),
                       build1 (GOTO_EXPR, void_type_node, body),
                       build1 (GOTO_EXPR, void_type_node, m_done)));
    m_out.land (body);
    add_element ();
    m_out.jump (again);
    m_out.land (m_done);
    m_out.assign (member (offsetof (ncx_batch, first), long_integer_type_node),
                  m_at);
    return m_out.finish ();
  }

private:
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
    return first_of_all (member (offset, type));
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

  void
  add_element ()
  {
    if (m_slice->given.count)
      {
        tree trips = fetch (offsetof (ncx_batch, trips), ptr_type_node);
        m_out.assign (m_trip, element (trips, m_at, uint32_type_node));
        set_counters ();
      }
    clear_rounds ();
    add_trip ();
    m_out.assign (m_at, ncx_long_tree (PLUS_EXPR, m_at, integer_one_node));
    if (!m_sets_errno)
      return;
    tree error = fetch (offsetof (ncx_batch, error), ptr_type_node);
    stop_if (ncx_test_tree (
        NE_EXPR, element (error, integer_zero_node, integer_type_node),
        integer_zero_node));
  }

  tree
  column (const ncx_member_operand *operand)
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
    const ncx_member_operand *operand = ncx_member_operand_of (m_member, op);
    if (!operand)
      return add_op (op);
    tree bytes = ncx_long_tree (MULT_EXPR, m_at,
                                ncx_long_tree (op->effects.at[0]->size));
    add_op (op, keep (fold_build_pointer_plus (column (operand), bytes)));
  }

  void
  add_ending (const ncx_block *block) override
  {
    if (const ncx_choice *choice = ncx_member_choice_at (m_member, block))
      return go (block, ncx_choice_way (choice, m_formula->code));
    if (m_member->unrolled && m_formula->code
        && block == m_member->unrolled->header)
      return add_round_test (block);
    member_writer::add_ending (block);
  }

  const ncx_formula *m_formula;
  tree m_at, m_table;
  std::map<const ncx_member_operand *, tree> m_columns;
  bool m_sets_errno = false;
};

} // namespace

std::vector<tree>
ncx_member_kernels_build (const ncx_member_plan *member,
                          ncx_arguments &arguments)
{
  std::vector<tree> kernels = { inspector (member, arguments).build () };
  member->description->key_count = arguments.size / 8;
  NCX_FOR_EACH (formula, member->formulas)
    kernels.push_back (formula_kernel (member, formula, arguments).build ());
  return kernels;
}
