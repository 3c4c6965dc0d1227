/* Write the clone of a function that a slice calls:

       long complete (int row)         long clone (struct ncx_clone *, int row)
       {                               {
         board[row] = ...;      =>       <mirrored store>;
         complete (row + 1);             clone (ncx_clone, row + 1);

   Even its own arrays are only written in the mirror, so no subscript needs a
   check: a wrong guess cannot change memory.  */

#include "gcc/speculate/callee-clones.h"

#include "gcc/emitting/translate.h"
#include "gcc/reading/reader.h"
#include "gcc/speculate/logging-emitter.h"
#include "speculate/calls.h"

namespace
{

ncx_outline
begin_clone (const ncx_callee_model *callee)
{
  tree original = static_cast<tree> (callee->native);
  tree result = TREE_TYPE (TREE_TYPE (original));
  std::vector<tree> types;
  NCX_FOR_EACH (parameter, callee->parameters)
    types.push_back (ncx_type_tree (parameter->type));
  ncx_outline begun (DECL_SOURCE_LOCATION (original), { "ncx_clone" },
                     VOID_TYPE_P (result)
                         ? void_type_node
                         : ncx_type_tree (ncx_type_read (result)),
                     types);
  /* The mirror makes it look larger than it is.  */
  DECL_UNINLINABLE (begun.decl ()) = false;
  DECL_DECLARED_INLINE_P (begun.decl ()) = true;
  DECL_NO_INLINE_WARNING_P (begun.decl ()) = true;
  /* It comes too late for the debug information that inlining would need.  */
  DECL_IGNORED_P (begun.decl ()) = true;
  return begun;
}

class callee_emitter : ncx_logging_emitter
{
public:
  callee_emitter (const ncx_outline &begun, const ncx_guesses *guesses,
                  const ncx_callee_model *callee, ncx_callee_clones &clones)
      : ncx_logging_emitter (begun, 0), m_guesses (guesses), m_callee (callee),
        m_clones (clones)
  {
  }
  void build ();

private:
  tree declare (ncx_value *value) override;
  void go (const ncx_block *from, const ncx_block *to) override;
  void give (const ncx_op *op, tree expression);
  void access (const ncx_op *op);
  void visit (const ncx_op *op);
  void add_return (ncx_value *result);

  const ncx_guesses *m_guesses;
  const ncx_callee_model *m_callee;
  ncx_callee_clones &m_clones;
};

tree
callee_emitter::declare (ncx_value *value)
{
  NCX_FOR_EACH (parameter, m_callee->parameters)
    if (parameter == value)
      return m_out.parameter (1 + parameter_index);
  return value->object ? ncx_take_address (own_copy (value->object))
                       : m_out.variable (ncx_type_tree (value->type));
}

void
callee_emitter::go (const ncx_block *from, const ncx_block *to)
{
  pass_to_phis (from, to);
  m_out.jump (label (to));
}

/* Evaluate EXPRESSION, as the result of OP if it has one.  */

void
callee_emitter::give (const ncx_op *op, tree expression)
{
  if (op->result)
    m_out.assign (value (op->result), expression);
  else
    m_out.add (expression);
}

void
callee_emitter::access (const ncx_op *op)
{
  if (op->code == NCX_OP_STORE)
    logged_store (op, true, ncx_access_pin (m_guesses, op));
  else if (ncx_cloned_load_is_stable (m_guesses, op))
    add_op (op, operands (op));
  else
    give (op, logged_load (op, true, ncx_access_pin (m_guesses, op)));
}

void
callee_emitter::visit (const ncx_op *op)
{
  m_out.move_to (op->place.native);
  switch (ncx_op_cloning (m_guesses, m_callee, op))
    {
    case NCX_CLONING_KEEPS:
      return add_op (op, operands (op));
    case NCX_CLONING_MIRRORS:
      return access (op);
    case NCX_CLONING_IMITATES:
      return give (
          op, imitate (ncx_op_imitation (op), imitated (op, operands (op))));
    case NCX_CLONING_CALLS:
      return give (op, m_clones.call (op, m_clone, operands (op)));
    case NCX_CLONING_ENDS:
      return m_out.add (imitate (NCX_IMITATE_NOTHING, {}));
    default:
      return;
    }
}

/* RESULT may be null.  */

void
callee_emitter::add_return (ncx_value *result)
{
  tree place = DECL_RESULT (m_out.decl ()), type = TREE_TYPE (place);
  tree assignment = NULL_TREE;
  if (!VOID_TYPE_P (type))
    assignment = build2 (MODIFY_EXPR, type, place,
                         result ? fold_convert (type, value (result))
                                : build_zero_cst (type));
  m_out.add (build1 (RETURN_EXPR, void_type_node, assignment));
}

void
callee_emitter::build ()
{
  tree end = m_out.label ();
  NCX_FOR_EACH (block, m_callee->function->blocks)
    {
      m_out.land (label (block));
      take_phis (block);
      NCX_FOR_EACH (op, block->ops)
        visit (op);
      if (const ncx_way_out *way_out = ncx_callee_return (m_callee, block))
        add_return (way_out->value);
      else
        add_ending (block, end);
    }
  m_out.land (end);
  add_return (nullptr);
  finish ();
}

} // namespace

tree
ncx_callee_clones::call (const ncx_op *op, tree clone,
                         const std::vector<tree> &operands)
{
  const ncx_callee_model *callee = m_guesses->find_callee (op);
  if (!m_decls.count (callee))
    {
      ncx_outline begun = begin_clone (callee);
      m_decls[callee] = begun.decl ();
      callee_emitter (begun, m_guesses, callee, *this).build ();
    }
  std::vector<tree> arguments = { clone };
  NCX_FOR_EACH (parameter, callee->parameters)
    arguments.push_back (fold_convert (ncx_type_tree (parameter->type),
                                       operands[parameter_index]));
  return build_call_expr_loc_array (UNKNOWN_LOCATION, m_decls[callee],
                                    arguments.size (), arguments.data ());
}
