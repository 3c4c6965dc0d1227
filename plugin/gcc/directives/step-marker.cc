/* In the front end, wrap the body of a `graph unordered' time loop in a loop
   of its own, and keep the variables that it assigns in memory, so that their
   assignments reach GIMPLE as stores.  */

#include "gcc/directives/step-marker.h"

static const char marker_name[] = "ncx_marker_step";
static const char keeper_name[] = "ncx_marker_keep";
static const char place_attribute[] = "ncx place";

namespace
{

void
walk (tree root, std::function<bool (tree)> enter)
{
  auto visit = [] (tree *node, int *descend, void *data) {
    *descend = (*static_cast<decltype (enter) *> (data)) (*node);
    return NULL_TREE;
  };
  walk_tree_without_duplicates (&root, visit, &enter);
}

struct loop_parts
{
  tree *body, condition, increment;
};

/* BODY is null if NODE is not a loop.  */

loop_parts
parts_of (tree node)
{
  switch (TREE_CODE (node))
    {
    case FOR_STMT:
      return { &FOR_BODY (node), FOR_COND (node), FOR_EXPR (node) };
    case WHILE_STMT:
      return { &WHILE_BODY (node), WHILE_COND (node), NULL_TREE };
    case DO_STMT:
      return { &DO_BODY (node), DO_COND (node), NULL_TREE };
    default:
      return {};
    }
}

std::set<tree>
assigned_in (tree root)
{
  std::set<tree> variables;
  walk (root, [&] (tree node) {
    tree_code code = TREE_CODE (node);
    if ((code == MODIFY_EXPR || code == PREINCREMENT_EXPR
         || code == PREDECREMENT_EXPR || code == POSTINCREMENT_EXPR
         || code == POSTDECREMENT_EXPR)
        && DECL_P (TREE_OPERAND (node, 0)))
      variables.insert (TREE_OPERAND (node, 0));
    return true;
  });
  return variables;
}

void
add_declared (tree node, std::set<tree> &variables)
{
  if (TREE_CODE (node) == BIND_EXPR)
    for (tree decl = BIND_EXPR_VARS (node); decl; decl = DECL_CHAIN (decl))
      variables.insert (decl);
}

/* Add what LOOP declares, and its counters: what its increment assigns, and
   what both it assigns and its condition mentions.  */

void
add_temporaries (tree loop, std::set<tree> &variables)
{
  loop_parts parts = parts_of (loop);
  std::set<tree> assigned = assigned_in (loop);
  variables.merge (assigned_in (parts.increment));
  walk (parts.condition, [&] (tree node) {
    if (assigned.count (node))
      variables.insert (node);
    return true;
  });
  walk (*parts.body, [&] (tree node) {
    add_declared (node, variables);
    return true;
  });
}

tree
declare_marker (const char *name, tree result, tree parameter)
{
  tree decl = build_fn_decl (
      name, build_function_type_list (result, parameter, NULL_TREE));
  set_call_expr_flags (decl, ECF_NOTHROW | ECF_LEAF);
  return decl;
}

bool
calls_marker (const gcall *call, const char *name)
{
  tree callee = gimple_call_fndecl (call);
  return callee && DECL_ARTIFICIAL (callee)
         && id_equal (DECL_NAME (callee), name);
}

tree
call_keeper (tree address)
{
  return build_call_expr (
      declare_marker (keeper_name, void_type_node, ptr_type_node), 1, address);
}

/* GCC puts a variable in a register unless its address is really used.  */

void
keep_in_memory (tree decl, tree *scope)
{
  tree code = NULL_TREE;
  TREE_ADDRESSABLE (decl) = 1;
  append_to_statement_list_force (
      call_keeper (build_fold_addr_expr_with_type (decl, ptr_type_node)),
      &code);
  append_to_statement_list_force (*scope, &code);
  *scope = code;
}

void
keep_places_in_memory (tree *step)
{
  std::set<tree> temporaries;
  std::map<tree, tree *> scopes;
  walk (*step, [&] (tree node) {
    if (TREE_CODE (node) == BIND_EXPR)
      for (tree decl = BIND_EXPR_VARS (node); decl; decl = DECL_CHAIN (decl))
        scopes[decl] = &BIND_EXPR_BODY (node);
    if (parts_of (node).body)
      add_temporaries (node, temporaries);
    return true;
  });
  for (tree decl : assigned_in (*step))
    if (!temporaries.count (decl) && !DECL_ARTIFICIAL (decl))
      keep_in_memory (decl, scopes.count (decl) ? scopes[decl] : step);
  for (const auto &[decl, scope] : scopes)
    if (VAR_P (decl) && !temporaries.count (decl))
      DECL_ATTRIBUTES (decl) = tree_cons (get_identifier (place_attribute),
                                          NULL_TREE, DECL_ATTRIBUTES (decl));
}

/* A `break' in BODY would leave only the step's own loop.  Returns code for
   after that loop, to which such statements now jump; null if there are none.
 */

tree
redirect_breaks (tree *body, location_t where)
{
  auto visit = [] (tree *node, int *descend, void *data) {
    tree &label = *static_cast<tree *> (data);
    *descend = !parts_of (*node).body && TREE_CODE (*node) != SWITCH_STMT;
    if (TREE_CODE (*node) != BREAK_STMT)
      return NULL_TREE;
    if (!label)
      label = create_artificial_label (EXPR_LOCATION (*node));
    *node
        = build1_loc (EXPR_LOCATION (*node), GOTO_EXPR, void_type_node, label);
    return NULL_TREE;
  };
  tree label = NULL_TREE, code = NULL_TREE;
  walk_tree (body, visit, &label, nullptr);
  if (!label)
    return NULL_TREE;
  tree past = create_artificial_label (where), leave = make_node (BREAK_STMT);
  TREE_TYPE (leave) = void_type_node;
  for (tree statement : { build1 (GOTO_EXPR, void_type_node, past),
                          build1 (LABEL_EXPR, void_type_node, label), leave,
                          build1 (LABEL_EXPR, void_type_node, past) })
    append_to_statement_list_force (statement, &code);
  return code;
}

} // namespace

void
ncx_step_mark (tree statement, int id, location_t where)
{
  tree *body = nullptr;
  walk (statement, [&] (tree node) {
    if (!body)
      body = parts_of (node).body;
    return !body;
  });
  if (!body)
    return;
  keep_places_in_memory (body);
  tree breaking = redirect_breaks (body, where);

  tree marker
      = declare_marker (marker_name, boolean_type_node, integer_type_node);
  tree step = make_node (FOR_STMT);
  TREE_TYPE (step) = void_type_node;
  SET_EXPR_LOCATION (step, where);
  FOR_COND (step) = build_call_expr_loc (
      where, marker, 1, build_int_cst (integer_type_node, id));
  FOR_EXPR (step) = call_keeper (null_pointer_node);
  FOR_BODY (step) = *body;
  /* The two calls give the loop a header and a latch of its own.  */
  *body = NULL_TREE;
  append_to_statement_list_force (call_keeper (null_pointer_node), body);
  append_to_statement_list_force (step, body);
  append_to_statement_list_force (breaking, body);
}

bool
ncx_step_is_marked_by (const gcall *call, const gcall *begin)
{
  return calls_marker (call, marker_name)
         && tree_int_cst_equal (gimple_call_arg (call, 0),
                                gimple_call_arg (begin, 0));
}

void
ncx_step_remove_keepers (const std::vector<gcall *> &calls)
{
  for (gcall *call : calls)
    if (calls_marker (call, keeper_name))
      {
        gimple_stmt_iterator at = gsi_for_stmt (call);
        unlink_stmt_vdef (call);
        gsi_remove (&at, true);
        release_defs (call);
      }
}

bool
ncx_step_declares (tree decl)
{
  return DECL_P (decl)
         && lookup_attribute (place_attribute, DECL_ATTRIBUTES (decl));
}
