/* A copy of bytes or integers is suspect if the file ever views addresses as
   such, or if it is generic code: bytes behind a `void *' from elsewhere.
   Values that are computed, and not just moved, are never suspect.  */

#include "gcc/reading/address-copies.h"

#include "gcc/reading/reader.h"
#include "gcc/traversal.h"

/* The sizes of the integers that may hold addresses or parts of them.  */
static std::set<HOST_WIDE_INT> views;

static tree
target_of (tree type)
{
  return POINTER_TYPE_P (type) ? strip_array_types (TREE_TYPE (type))
                               : void_type_node;
}

static bool
points_to_addresses (tree pointer)
{
  return ncx_type_holds_address (target_of (TREE_TYPE (pointer)));
}

static void
note_view (tree pointer, tree type)
{
  if (INTEGRAL_TYPE_P (type) && points_to_addresses (pointer))
    views.insert (int_size_in_bytes (type));
}

static void
survey_assignment (const gassign *stmt)
{
  tree target = gimple_assign_lhs (stmt), source = gimple_assign_rhs1 (stmt);
  note_view (source, target_of (TREE_TYPE (target)));
  for (tree side : { target, source })
    if (TREE_CODE (side) == MEM_REF)
      note_view (TREE_OPERAND (side, 0), TREE_TYPE (side));

  if (!gimple_store_p (stmt) || TREE_CODE (source) != SSA_NAME
      || !INTEGRAL_TYPE_P (TREE_TYPE (source)))
    return;
  const gimple *cast = SSA_NAME_DEF_STMT (source);
  if (gimple_assign_cast_p (cast)
      && POINTER_TYPE_P (TREE_TYPE (gimple_assign_rhs1 (cast))))
    views.insert (int_size_in_bytes (TREE_TYPE (source)));
}

static void
survey_call (gcall *stmt)
{
  if (gimple_call_builtin_p (stmt, BUILT_IN_MEMCPY)
      || gimple_call_builtin_p (stmt, BUILT_IN_MEMMOVE))
    note_view (gimple_call_arg (stmt, 1),
               target_of (TREE_TYPE (gimple_call_arg (stmt, 0))));
  else if (tree type = gimple_call_fntype (stmt))
    for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
      if (tree formal
          = prototype_p (type) ? type_argument_type (type, i + 1) : NULL_TREE)
        note_view (gimple_call_arg (stmt, i), target_of (formal));
}

void
ncx_address_views_find ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (gimple *statement : ncx_function_statements (node->get_fun ()))
      if (gassign *assignment = dyn_cast<gassign *> (statement))
        survey_assignment (assignment);
      else if (gcall *call = dyn_cast<gcall *> (statement))
        survey_call (call);
}

/* The parameters and loads that VALUE is a copy of or, if it is a pointer,
   is an offset from.  */

static std::vector<tree>
origins_of (tree value)
{
  std::vector<tree> origins, open = { value };
  std::set<tree> seen;
  while (!open.empty ())
    {
      tree name = open.back ();
      open.pop_back ();
      if (TREE_CODE (name) == ADDR_EXPR)
        name = get_base_address (TREE_OPERAND (name, 0));
      if (TREE_CODE (name) == MEM_REF)
        name = TREE_OPERAND (name, 0);
      if (TREE_CODE (name) != SSA_NAME || !seen.insert (name).second)
        continue;
      const gimple *stmt = SSA_NAME_DEF_STMT (name);
      if (SSA_NAME_IS_DEFAULT_DEF (name))
        origins.push_back (name);
      else if (gimple_assign_load_p (stmt))
        origins.push_back (gimple_assign_rhs1 (stmt));
      else if (const gphi *phi = dyn_cast<const gphi *> (stmt))
        for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
          open.push_back (gimple_phi_arg_def (phi, i));
      else if (gimple_assign_single_p (stmt) || gimple_assign_cast_p (stmt)
               || (is_gimple_assign (stmt)
                   && gimple_assign_rhs_code (stmt) == POINTER_PLUS_EXPR))
        open.push_back (gimple_assign_rhs1 (stmt));
    }
  return origins;
}

/* May what POINTER leads to, which is accessed as TYPE, hold addresses?  */

static bool
may_lead_to_addresses (tree pointer, tree type)
{
  if (!INTEGRAL_TYPE_P (type))
    return ncx_type_holds_address (type);
  if (views.count (int_size_in_bytes (type)))
    return true;
  if (int_size_in_bytes (type) == 1)
    for (tree origin : origins_of (pointer))
      if (POINTER_TYPE_P (TREE_TYPE (origin))
          && VOID_TYPE_P (target_of (TREE_TYPE (origin))))
        return true;
  return false;
}

static bool
may_read_address (tree load)
{
  for (tree part = load; handled_component_p (part);)
    {
      part = TREE_OPERAND (part, 0);
      if (TREE_CODE (TREE_TYPE (part)) == UNION_TYPE
          && ncx_type_holds_address (TREE_TYPE (part)))
        return true;
    }
  return TREE_CODE (load) != SSA_NAME
         && may_lead_to_addresses (get_base_address (load), TREE_TYPE (load));
}

static bool
is_untyped (tree type)
{
  return VOID_TYPE_P (type) || TYPE_MAIN_VARIANT (type) == char_type_node;
}

static bool
call_may_copy_address (const gimple *call)
{
  tree to = gimple_call_arg (call, 0), from = gimple_call_arg (call, 1);
  tree to_type = target_of (TREE_TYPE (to));
  tree from_type = target_of (TREE_TYPE (from));
  return (is_untyped (to_type) && is_untyped (from_type))
         || may_lead_to_addresses (to, to_type)
         || may_lead_to_addresses (from, from_type);
}

bool
ncx_may_copy_address (const gimple *stmt)
{
  if (is_gimple_call (stmt))
    return call_may_copy_address (stmt);
  tree stored = gimple_assign_rhs1 (stmt);
  if (!INTEGRAL_TYPE_P (TREE_TYPE (stored)))
    return false;
  for (tree origin : origins_of (stored))
    if (int_size_in_bytes (TREE_TYPE (origin))
            == int_size_in_bytes (TREE_TYPE (stored))
        && may_read_address (origin))
      return true;
  return false;
}
