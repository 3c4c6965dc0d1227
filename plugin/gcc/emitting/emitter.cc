/* Write the model's blocks into a new function as GENERIC.  A value becomes a
   variable, and a block a label.  A phi becomes two assignments: to a waiting
   variable on each edge, and from that at the top of its block.  */

#include "gcc/emitting/emitter.h"

#include "gcc/reading/reader.h"
#include "gcc/emitting/translate.h"

ncx_emitter::ncx_emitter (location_t location,
                          std::initializer_list<const char *> parameters)
    : ncx_flow_emitter (ncx_outline (location, parameters))
{
}

tree
ncx_global_declaration (const ncx_object *object)
{
  if (!object || object->is_automatic || object->is_thread_local)
    return NULL_TREE;
  tree decl = static_cast<tree> (object->native);
  return TREE_CODE (decl) == LABEL_DECL ? NULL_TREE : decl;
}

tree
ncx_emitter::value (ncx_value *value)
{
  if (tree constant = ncx_constant_tree (value))
    return constant;
  if (tree decl = ncx_global_declaration (value->object))
    return ncx_take_address (decl);
  tree &known = m_values[value];
  if (!known)
    known = declare (value);
  return unshare_expr (known);
}

tree
ncx_emitter::incoming (const ncx_op *phi)
{
  tree &known = m_incoming[phi->result];
  if (!known)
    known = m_out.variable (ncx_type_tree (phi->result->type));
  return known;
}

tree
ncx_emitter::label (const ncx_block *block)
{
  tree &known = m_labels[block];
  if (!known)
    known = m_out.label ();
  return known;
}

void
ncx_emitter::forget_labels ()
{
  m_labels.clear ();
}

tree
ncx_emitter::keep (tree expression)
{
  tree variable = m_out.variable (TREE_TYPE (expression));
  m_out.assign (variable, expression);
  return variable;
}

void
ncx_emitter::add_op (const ncx_op *op, const std::vector<tree> &operands)
{
  tree expression = ncx_op_tree (op, operands);
  if (op->result)
    m_out.assign (value (op->result), expression);
  else
    m_out.add (expression);
}

tree
ncx_emitter::own_copy (const ncx_object *object)
{
  tree original = static_cast<tree> (object->native);
  tree copy = m_out.variable (TREE_TYPE (original),
                              object->is_temporary ? nullptr : object->name);
  SET_DECL_ALIGN (copy, DECL_ALIGN (original));
  TREE_ADDRESSABLE (copy) = 1;
  return copy;
}

void
ncx_emitter::pass_to_phis (const ncx_block *from, const ncx_block *to)
{
  int way = ncx_block_predecessor_index (to, from);
  NCX_FOR_EACH (phi, to->phis)
    m_out.assign (incoming (phi), value (phi->operands.at[way]));
}

void
ncx_emitter::take_phis (const ncx_block *block)
{
  NCX_FOR_EACH (phi, block->phis)
    m_out.assign (value (phi->result), incoming (phi));
}

void
ncx_emitter::add_ending (const ncx_block *block, tree end)
{
  add_edges (block);
  if (!block->successors.count)
    m_out.jump (end);
}
