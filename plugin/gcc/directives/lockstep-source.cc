/* What a lockstep nest means depends on where its variables are declared and
   where its loops end, and GIMPLE shows neither.  */

#include "gcc/directives/lockstep-source.h"

#include "lockstep/lockstep.h"
#include "gcc/directives/statement-shape.h"

namespace
{

struct nest_notes
{
  int depth;
  std::set<int> outer, indices;
};

std::map<const ncx_directive *, nest_notes> notes;

void
for_each_node (tree root, std::function<void (tree)> visit)
{
  auto step = [] (tree *node, int *, void *data) {
    (*static_cast<std::function<void (tree)> *> (data)) (*node);
    return NULL_TREE;
  };
  walk_tree_without_duplicates_1 (&root, step, &visit, nullptr);
}

bool
is_variable (tree node)
{
  return VAR_P (node) || TREE_CODE (node) == PARM_DECL;
}

/* The user's variable that NODE assigns, or NULL_TREE.  */

tree
assigned_by (tree node)
{
  switch (TREE_CODE (node))
    {
    case MODIFY_EXPR:
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case POSTDECREMENT_EXPR:
      node = TREE_OPERAND (node, 0);
      return is_variable (node) && !DECL_ARTIFICIAL (node) ? node : NULL_TREE;
    default:
      return NULL_TREE;
    }
}

tree
first_loop (tree body)
{
  tree found = NULL_TREE;
  for_each_node (body, [&found] (tree node) {
    if (!found && TREE_CODE (node) == FOR_STMT)
      found = node;
  });
  return found;
}

/* Record the indices of the nest at LOOP, and return its body.  */

tree
note_indices (nest_notes &nest, tree loop)
{
  auto note = [&nest] (tree node) {
    if (tree index = assigned_by (node))
      nest.indices.insert (DECL_UID (index));
  };
  for (int level = 1;; level++, loop = first_loop (FOR_BODY (loop)))
    {
      for_each_node (FOR_COND (loop), note);
      for_each_node (FOR_EXPR (loop), note);
      if (level == nest.depth)
        return FOR_BODY (loop);
    }
}

void
note_variables (nest_notes &nest, tree loop, tree body)
{
  for_each_node (loop, [&nest] (tree node) {
    if (is_variable (node))
      nest.outer.insert (DECL_UID (node));
  });
  for_each_node (body, [&nest] (tree node) {
    if (TREE_CODE (node) == BIND_EXPR)
      for (tree decl = BIND_EXPR_VARS (node); decl; decl = DECL_CHAIN (decl))
        nest.outer.erase (DECL_UID (decl));
  });
}

bool
leaves_indices_alone (const nest_notes &nest, const ncx_directive *directive,
                      tree body)
{
  tree culprit = NULL_TREE;
  for_each_node (body, [&] (tree node) {
    tree variable = assigned_by (node);
    if (variable && nest.indices.count (DECL_UID (variable)))
      culprit = node;
  });
  if (!culprit)
    return true;
  auto_diagnostic_group group;
  error_at (directive->location,
            "cannot compile this %<lockstep%> region: its body assigns the "
            "index %qD",
            assigned_by (culprit));
  inform (EXPR_LOC_OR_LOC (culprit, directive->location), "here");
  return false;
}

tree
find_break (tree *node, int *descends, void *)
{
  if (ncx_statement_is_loop (*node) || TREE_CODE (*node) == SWITCH_STMT)
    *descends = 0;
  return TREE_CODE (*node) == BREAK_STMT ? *node : NULL_TREE;
}

/* In GIMPLE, a `break' can look like a part of the loop's condition.  */

bool
never_breaks (const ncx_directive *directive, tree body)
{
  tree culprit = walk_tree_1 (&body, find_break, nullptr, nullptr, nullptr);
  if (!culprit)
    return true;
  auto_diagnostic_group group;
  error_at (directive->location,
            "cannot compile this %<lockstep%> region: a processor may leave "
            "it by %<break%>");
  inform (EXPR_LOC_OR_LOC (culprit, directive->location),
          "to skip the rest of the body, use %<continue%>");
  return false;
}

/* The place of the condition, if NODE is a loop whose own never fails.  */

tree *
idle_condition (tree node)
{
  tree *condition = TREE_CODE (node) == FOR_STMT     ? &FOR_COND (node)
                    : TREE_CODE (node) == WHILE_STMT ? &WHILE_COND (node)
                    : TREE_CODE (node) == DO_STMT    ? &DO_COND (node)
                                                     : nullptr;
  return condition && (!*condition || integer_nonzerop (*condition))
             ? condition
             : nullptr;
}

/* By DECL_UID, the functions that have such a loop.  */
std::set<unsigned> open_ended;

/* In `while (1) { ... if (c) { x; break; } }', GCC would join x to what comes
   after the loop.  A condition that it cannot see through keeps them apart. */

void
keep_loop_end (tree node)
{
  tree *condition = idle_condition (node);
  if (!condition)
    return;
  tree one = build4 (TARGET_EXPR, integer_type_node,
                     create_tmp_var_raw (integer_type_node), integer_one_node,
                     NULL_TREE, NULL_TREE);
  TREE_SIDE_EFFECTS (one) = 1;
  *condition = build2_loc (EXPR_LOCATION (node), NE_EXPR, integer_type_node,
                           one, integer_zero_node);
}

} // namespace

bool
ncx_lockstep_note (const ncx_directive *directive, tree loop)
{
  nest_notes &nest = notes[directive] = {};
  tree innermost;
  nest.depth = directive->lockstep_depth
                   ? directive->lockstep_depth
                   : ncx_statement_nest_depth (loop, &innermost);
  tree body = note_indices (nest, loop);
  note_variables (nest, loop, body);
  for_each_node (body, keep_loop_end);
  return leaves_indices_alone (nest, directive, body)
         && never_breaks (directive, body);
}

void
ncx_lockstep_recall (const ncx_directive *directive,
                     ncx_lockstep_source *source)
{
  const nest_notes &nest = notes.at (directive);
  source->depth = nest.depth;
  for (int variable : nest.outer)
    NCX_PUSH (source->outer, variable);
  for (int variable : nest.indices)
    NCX_PUSH (source->indices, variable);
}

void
ncx_lockstep_note_function (tree function)
{
  for_each_node (DECL_SAVED_TREE (function), [function] (tree node) {
    if (idle_condition (node))
      open_ended.insert (DECL_UID (function));
  });
}

bool
ncx_lockstep_is_open_ended (const gimple *stmt)
{
  for (tree scope = gimple_block (stmt); scope && TREE_CODE (scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT (scope))
    if (inlined_function_outer_scope_p (scope) && DECL_P (BLOCK_ORIGIN (scope))
        && open_ended.count (DECL_UID (BLOCK_ORIGIN (scope))))
      return true;
  return false;
}
