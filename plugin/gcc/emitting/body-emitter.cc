/* Declare a body's values in a new function: an invariant is read from the
   launch's arguments, and any other gets a variable.  */

#include "gcc/emitting/body-emitter.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/reading/reader.h"
#include "gcc/emitting/translate.h"

ncx_body_emitter::ncx_body_emitter (
    const ncx_body *body, ncx_arguments &arguments,
    std::initializer_list<const char *> parameters)
    : ncx_emitter (body->root->place.native, parameters), m_body (body),
      m_arguments (arguments)
{
}

tree
ncx_body_emitter::fetch (tree base, size_t offset, tree type)
{
  tree variable = m_out.variable (type);
  m_out.assign_first (variable, ncx_slot_tree (base, offset, type));
  return variable;
}

/* Of the values of one source variable, a debugger is shown the first.  */

tree
ncx_body_emitter::declare (ncx_value *value)
{
  if (value->object && ncx_body_owns (m_body, value->object))
    return ncx_take_address (own_copy (value->object));

  /* A model may have thousands of these, which GCC can fold into accesses.  */
  const ncx_op *step = ncx_value_defined_by (value, NCX_OP_ADD);
  if (step && value->type.kind == NCX_TYPE_POINTER
      && step->operands.at[1]->kind == NCX_VALUE_CONSTANT
      && ncx_body_is_invariant (m_body, value))
    return ncx_op_tree (step, operands (step));

  bool is_shown = value->variable && m_names.insert (value->name).second;
  tree variable = m_out.variable (ncx_type_tree (value->type),
                                  is_shown ? value->name : nullptr);
  if (ncx_body_is_invariant (m_body, value))
    m_out.assign_first (variable, ncx_slot_tree (m_out.parameter (0),
                                                 m_arguments.offset_of (value),
                                                 ncx_argument_type (value)));
  return variable;
}

tree
ncx_body_emitter::polynomial (const ncx_poly *poly,
                              const std::map<const ncx_index *, tree> &indices)
{
  tree sum = ncx_long_tree (0);
  for (int i = 0; i < poly->count; i++)
    {
      const ncx_product &term = poly->term[i];
      tree product = ncx_long_tree (term.constant);
      for (int k = 0; k < term.degree; k++)
        product = ncx_long_tree (MULT_EXPR, value (term.factor[k]), product);
      if (term.index)
        product = ncx_long_tree (MULT_EXPR, indices.at (term.index), product);
      sum = ncx_long_tree (PLUS_EXPR, sum, product);
    }
  return sum;
}
