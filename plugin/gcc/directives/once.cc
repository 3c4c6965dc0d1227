/* Under MPI, one rank runs the statement and all leave it the same way:

       if (ncx_once_begin (file, line))
         { ... way = 1; goto done; ... }       where it had a break
     done:
       ncx_once_end ();
       ncx_once_share (&variable, sizeof variable);
       ncx_once_share (&way, sizeof way);
       if (way == 1)
         break;  */

#include "gcc/directives/once.h"

#include "options.h"
#include "gcc/generic.h"
#include "gcc/runtime-decls.h"
#include "gcc/directives/statement-shape.h"

typedef std::map<tree, int> label_counts;

/* How often the function mentions each label.  */
static label_counts function_labels;

struct lowering
{
  location_t where;
  std::set<tree> labels; /* Defined in the statement.  */
  tree done, way, returned;
  std::vector<tree> exits; /* What each way out but the first does.  */
};

/* Which of break, continue and case belong to the statement at this point? */
struct nesting
{
  lowering *once;
  bool in_loop, in_switch;
};

static tree
count_label (tree *node, int *, void *counts)
{
  if (TREE_CODE (*node) == LABEL_DECL)
    ++(*static_cast<label_counts *> (counts))[*node];
  return NULL_TREE;
}

static label_counts
count_labels (tree body)
{
  label_counts counts;
  walk_tree (&body, count_label, &counts, NULL);
  return counts;
}

void
ncx_once_survey (tree function)
{
  if (ncx_options.target.is_distributed)
    function_labels = count_labels (DECL_SAVED_TREE (function));
}

static void
refuse (const lowering &once, const char *what, location_t cause)
{
  auto_diagnostic_group group;
  error_at (once.where, "the statement of %<#pragma ncx once%> cannot be %s",
            what);
  inform (cause, "the other ranks could not follow this jump");
}

static tree
note_label (tree *node, int *, void *once)
{
  if (TREE_CODE (*node) == LABEL_EXPR)
    static_cast<lowering *> (once)->labels.insert (LABEL_EXPR_LABEL (*node));
  return NULL_TREE;
}

static void
check_entries (const lowering &once, tree statement)
{
  label_counts inside = count_labels (statement);
  for (tree label : once.labels)
    if (function_labels[label] > inside[label])
      return refuse (once, "jumped into", DECL_SOURCE_LOCATION (label));
}

static tree
sequence (std::initializer_list<tree> statements)
{
  tree list = alloc_stmt_list ();
  for (tree statement : statements)
    append_to_statement_list_force (statement, &list);
  return list;
}

static tree
assign (tree variable, tree value)
{
  return build2 (MODIFY_EXPR, TREE_TYPE (variable), variable, value);
}

static tree
share (location_t where, tree address, tree size)
{
  return build_call_expr_loc (where, ncx_runtime_decl (NCX_RT_ONCE_SHARE), 2,
                              fold_convert (ptr_type_node, address),
                              fold_convert (size_type_node, size));
}

static tree
share_variable (location_t where, tree variable)
{
  return share (where, build_fold_addr_expr (variable),
                DECL_SIZE_UNIT (variable));
}

/* What the one rank does in place of EXIT, which all will do afterwards.  */

static tree
postpone (lowering *once, tree exit)
{
  once->exits.push_back (exit);
  tree number = build_int_cst (integer_type_node, once->exits.size ());
  return sequence ({ assign (once->way, number),
                     build1 (GOTO_EXPR, void_type_node, once->done) });
}

/* The one rank computes the value, unless it is a constant, which may be an
   address and so differ between ranks.  */

static tree
postpone_return (lowering *once, tree exit)
{
  tree &operand = TREE_OPERAND (exit, 0);
  if (!operand || TREE_CODE (operand) != MODIFY_EXPR
      || TREE_CODE (TREE_OPERAND (operand, 0)) != RESULT_DECL)
    {
      tree effect = std::exchange (operand, NULL_TREE);
      return sequence ({ effect, postpone (once, exit) });
    }
  tree &value = TREE_OPERAND (operand, 1);
  if (TREE_CONSTANT (value))
    return postpone (once, exit);

  if (!once->returned)
    once->returned = ncx_generic_temporary (
        TYPE_MAIN_VARIANT (TREE_TYPE (operand)), "returned");
  tree compute
      = assign (once->returned, std::exchange (value, once->returned));
  tree fetch = share_variable (once->where, once->returned);
  return sequence ({ compute, postpone (once, sequence ({ fetch, exit })) });
}

static tree redirect (tree *node, int *walk_subtrees, void *data);

static void
redirect_operands (tree node, nesting around)
{
  for (int index = 0; index < TREE_OPERAND_LENGTH (node); index++)
    walk_tree (&TREE_OPERAND (node, index), redirect, &around, NULL);
}

static bool
leaves (tree node, const nesting &around)
{
  switch (TREE_CODE (node))
    {
    case BREAK_STMT:
      return !around.in_loop && !around.in_switch;
    case CONTINUE_STMT:
      return !around.in_loop;
    case GOTO_EXPR:
      return !around.once->labels.count (GOTO_DESTINATION (node));
    default:
      return false;
    }
}

static void
check_jump (tree node, const nesting &around)
{
  if (TREE_CODE (node) == CASE_LABEL_EXPR && !around.in_switch)
    refuse (*around.once, "jumped into", EXPR_LOCATION (node));
  else if ((TREE_CODE (node) == GOTO_EXPR
            && TREE_CODE (GOTO_DESTINATION (node)) != LABEL_DECL)
           || (TREE_CODE (node) == ASM_EXPR && ASM_LABELS (node)))
    refuse (*around.once, "left by a computed jump", EXPR_LOCATION (node));
}

static bool
is_openmp_loop (tree node)
{
  return TREE_CODE (node) >= OMP_FOR && TREE_CODE (node) <= OACC_LOOP;
}

/* A walk_tree callback that postpones the exits.  */

static tree
redirect (tree *node, int *walk_subtrees, void *data)
{
  nesting around = *static_cast<nesting *> (data);
  bool is_loop = ncx_statement_is_loop (*node) || is_openmp_loop (*node);
  check_jump (*node, around);
  *walk_subtrees = false;
  if (is_loop || TREE_CODE (*node) == SWITCH_STMT)
    {
      (is_loop ? around.in_loop : around.in_switch) = true;
      redirect_operands (*node, around);
    }
  else if (TREE_CODE (*node) == RETURN_EXPR)
    {
      /* The loop may have no other end, which GCC could no longer see.  */
      if (around.in_loop)
        suppress_warning (current_function_decl, OPT_Wreturn_type);
      redirect_operands (*node, around);
      *node = postpone_return (around.once, *node);
    }
  else if (leaves (*node, around))
    *node = postpone (around.once, *node);
  else
    *walk_subtrees = true;
  return NULL_TREE;
}

static tree
when (location_t where, tree test, tree statement)
{
  return build3_loc (where, COND_EXPR, void_type_node, test, statement,
                     NULL_TREE);
}

/* Take the exit that the one rank took.  If the statement never FALLS_THROUGH
   then neither does this, for the sake of -Wreturn-type.  */

static tree
take_exit (const lowering &once, bool falls_through)
{
  tree list = alloc_stmt_list ();
  if (!once.exits.empty ())
    append_to_statement_list (share_variable (once.where, once.way), &list);
  for (size_t index = 0; index < once.exits.size (); index++)
    {
      tree taken = build2 (EQ_EXPR, boolean_type_node, once.way,
                           build_int_cst (integer_type_node, index + 1));
      append_to_statement_list_force (
          when (once.where, taken, once.exits[index]), &list);
    }
  if (!falls_through)
    append_to_statement_list (
        build_call_expr_loc (once.where, builtin_decl_explicit (BUILT_IN_TRAP),
                             0),
        &list);
  return list;
}

static tree
share_operands (const ncx_request &request)
{
  tree list = alloc_stmt_list ();
  for (size_t index = 0; index < request.operands.size (); index += 2)
    append_to_statement_list (share (request.directive->location,
                                     request.operands[index],
                                     request.operands[index + 1]),
                              &list);
  return list;
}

static tree
assemble (const lowering &once, const ncx_request &request, tree statement)
{
  location_t where = once.where;
  bool falls_through = block_may_fallthru (statement);
  tree is_chosen = build_call_expr_loc (
      where, ncx_runtime_decl (NCX_RT_ONCE_BEGIN), 2, ncx_generic_file (where),
      ncx_generic_line (where));
  tree body = sequence (
      { assign (once.way, integer_zero_node),
        when (where, is_chosen, statement),
        build1 (LABEL_EXPR, void_type_node, once.done),
        build_call_expr_loc (where, ncx_runtime_decl (NCX_RT_ONCE_END), 0),
        share_operands (request), take_exit (once, falls_through) });

  DECL_CHAIN (once.way) = once.returned;
  tree scope = build3 (BIND_EXPR, void_type_node, once.way, body, NULL_TREE);
  TREE_SIDE_EFFECTS (scope) = true;
  for (tree variable = once.way; variable; variable = DECL_CHAIN (variable))
    DECL_CONTEXT (variable) = current_function_decl;
  return scope;
}

tree
ncx_once_lower (const ncx_request &request, tree statement)
{
  if (!ncx_options.target.is_distributed)
    return statement;

  lowering once = {};
  once.where = request.directive->location;
  once.done = create_artificial_label (once.where);
  once.way = ncx_generic_temporary (integer_type_node, "way");
  walk_tree (&statement, note_label, &once, NULL);
  check_entries (once, statement);

  nesting outermost = { &once, false, false };
  walk_tree (&statement, redirect, &outermost, NULL);
  return assemble (once, request, statement);
}
