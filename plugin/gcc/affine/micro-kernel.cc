/* A micro-kernel as a function in explicit vectors: GCC would not keep that
   many sums in registers by itself.

       for each row and vector:  sum = <target>;
       for each step:
         for each row and vector:  sum = <the statement>;
       for each row and vector:  <target> = sum;  */

#include "gcc/affine/tile-kernels.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/body-emitter.h"
#include "gcc/emitting/translate.h"

namespace
{

class micro_kernel_emitter : ncx_body_emitter
{
public:
  micro_kernel_emitter (const ncx_tiling *tiling, const ncx_band *stage,
                        const ncx_micro_kernel *micro_kernel,
                        ncx_arguments &arguments);
  tree build ();

private:
  void go (const ncx_block *, const ncx_block *) override;

  tree target (int row, int vector);
  tree operand (int number, int row, int vector);
  tree in_lanes (ncx_value *value);
  void add_vector_op (const ncx_op *op);
  void add_update (tree sum, int row, int vector);
  void add_step ();

  const ncx_band *m_stage;
  const ncx_micro_kernel *m_micro_kernel;
  int m_size;
  tree m_scalar, m_vector, m_first_row, m_row_stride;
  std::vector<tree> m_sums, m_operands;
  std::map<const ncx_value *, tree> m_lanes;
};

/* What ELEMENT reads or writes.  */

ncx_value *
datum (const ncx_element *element)
{
  if (!element->op)
    return element->value;
  return element->is_write ? element->op->operands.at[1] : element->op->result;
}

micro_kernel_emitter::micro_kernel_emitter (
    const ncx_tiling *tiling, const ncx_band *stage,
    const ncx_micro_kernel *micro_kernel, ncx_arguments &arguments)
    : ncx_body_emitter (tiling->plan->body, arguments,
                        { "ncx_args", "ncx_call" }),
      m_stage (stage), m_micro_kernel (micro_kernel),
      m_size (micro_kernel->target.element->size)
{
  ncx_type type = datum (micro_kernel->target.element)->type;
  m_scalar = type.kind == NCX_TYPE_REAL
                 ? TYPE_MAIN_VARIANT (ncx_type_tree (type))
                 : build_nonstandard_integer_type (type.bits, !type.is_signed);
  m_vector = build_vector_type (m_scalar, stage->lanes);

  tree call = m_out.parameter (1);
  m_first_row = fetch (call, offsetof (ncx_micro_kernel_call, first_row),
                       ptr_type_node);
  m_row_stride = fetch (call, offsetof (ncx_micro_kernel_call, row_stride),
                        long_integer_type_node);
  for (int i = 0; i < micro_kernel->operands.count; i++)
    m_operands.push_back (
        fetch (call, offsetof (ncx_micro_kernel_call, operands) + 8 * i,
               ptr_type_node));
}

/* A micro-kernel has no branches.  */

void
micro_kernel_emitter::go (const ncx_block *, const ncx_block *)
{
  gcc_unreachable ();
}

tree
micro_kernel_emitter::target (int row, int vector)
{
  tree start = fold_build_pointer_plus (
      m_first_row,
      ncx_long_tree (MULT_EXPR, m_row_stride, ncx_long_tree (row)));
  return ncx_slot_tree (start, (size_t)vector * m_stage->lanes * m_size,
                        build_aligned_type (m_vector, BITS_PER_UNIT));
}

tree
micro_kernel_emitter::operand (int number, int row, int vector)
{
  tree group = m_operands[number];
  if (m_micro_kernel->operands.at[number]->is_by_lane)
    return keep (ncx_slot_tree (
        group, (size_t)vector * m_stage->lanes * m_size, m_vector));
  return keep (build_vector_from_val (
      m_vector, keep (ncx_slot_tree (group, (size_t)row * m_size, m_scalar))));
}

tree
micro_kernel_emitter::in_lanes (ncx_value *value)
{
  auto known = m_lanes.find (value);
  if (known != m_lanes.end ())
    return known->second;
  tree invariant = fold_convert (m_scalar, this->value (value));
  return keep (build_vector_from_val (m_vector, keep (invariant)));
}

void
micro_kernel_emitter::add_vector_op (const ncx_op *op)
{
  if (op->effects.count)
    return;
  tree_code code = ncx_tree_code_of (op->code);
  tree left = in_lanes (op->operands.at[0]);
  m_out.move_to (op->place.native);
  m_lanes[op->result] = keep (
      op->operands.count == 1
          ? build1 (code, m_vector, left)
          : build2 (code, m_vector, left, in_lanes (op->operands.at[1])));
}

/* GCC merges what neighbouring updates have in common.  */

void
micro_kernel_emitter::add_update (tree sum, int row, int vector)
{
  const ncx_statement *statement = m_micro_kernel->member->statement;
  NCX_FOR_EACH (read, m_micro_kernel->previous)
    m_lanes[datum (read)] = sum;
  NCX_FOR_EACH (each, m_micro_kernel->operands)
    m_lanes[datum (each->element)] = operand (each_index, row, vector);
  NCX_FOR_EACH (op, statement->borrowed)
    add_vector_op (op);
  NCX_FOR_EACH (op, statement->ops)
    add_vector_op (op);
  m_out.assign (sum, in_lanes (datum (m_micro_kernel->target.element)));
}

void
micro_kernel_emitter::add_step ()
{
  int vectors = m_stage->vectors;
  for (int i = 0; i < (int)m_sums.size (); i++)
    add_update (m_sums[i], i / vectors, i % vectors);
  NCX_FOR_EACH (each, m_micro_kernel->operands)
    {
      long group = each->is_by_lane ? vectors * m_stage->lanes : m_stage->rows;
      m_out.assign (m_operands[each_index],
                    fold_build_pointer_plus_hwi (m_operands[each_index],
                                                 group * m_size));
    }
}

tree
micro_kernel_emitter::build ()
{
  int vectors = m_stage->vectors, count = m_stage->rows * vectors;
  for (int i = 0; i < count; i++)
    {
      m_sums.push_back (m_out.variable (m_vector));
      m_out.assign (m_sums[i], target (i / vectors, i % vectors));
    }

  tree left
      = fetch (m_out.parameter (1), offsetof (ncx_micro_kernel_call, count),
               long_integer_type_node);
  tree again = m_out.label ();
  m_out.land (again);
  add_step ();
  m_out.assign (left, ncx_long_tree (MINUS_EXPR, left, integer_one_node));
  tree done
      = m_out.skip_unless (ncx_test_tree (GT_EXPR, left, integer_zero_node));
  m_out.jump (again);
  m_out.land (done);

  for (int i = 0; i < count; i++)
    m_out.assign (target (i / vectors, i % vectors), m_sums[i]);
  return m_out.finish ();
}

} // namespace

tree
ncx_micro_kernel_build (const ncx_tiling *tiling, const ncx_band *stage,
                        const ncx_micro_kernel *micro_kernel,
                        ncx_arguments &arguments)
{
  return micro_kernel_emitter (tiling, stage, micro_kernel, arguments)
      .build ();
}

int
ncx_vector_size ()
{
  int size = 64;
  machine_mode mode;
  while (size > 16
         && !(mode_for_vector (SCALAR_TYPE_MODE (double_type_node), size / 8)
                  .exists (&mode)
              && VECTOR_MODE_P (mode)
              && targetm.vector_mode_supported_p (mode)))
    size /= 2;
  return size;
}
