/* Remove the checks of -fsanitize=undefined from lockstep and unordered
   regions, and put plain arithmetic in place of checked arithmetic.  */

#include "gcc/compat.h"

#include "gcc/regions.h"
#include "gcc/reading/sanitizer-checks.h"

static bool
reports_undefined_behaviour (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return callee && fndecl_built_in_p (callee, BUILT_IN_NORMAL)
         && strstr (IDENTIFIER_POINTER (DECL_NAME (callee)),
                    "__ubsan_handle_");
}

/* Make the tests that lead to BLOCK go the other way.  */

static void
avoid (basic_block block)
{
  for (edge way : block->preds)
    if (gcond *test = safe_dyn_cast<gcond *> (last_nondebug_stmt (way->src)))
      {
        if (way->flags & EDGE_TRUE_VALUE)
          gimple_cond_make_false (test);
        else
          gimple_cond_make_true (test);
        update_stmt (test);
      }
}

static void
compute_unchecked (gcall *call, tree_code code)
{
  gimple_stmt_iterator at = gsi_for_stmt (call);
  tree result = gimple_call_lhs (call);
  gsi_replace (&at,
               result ? gimple_build_assign (result, code,
                                             gimple_call_arg (call, 0),
                                             gimple_call_arg (call, 1))
                      : gimple_build_nop (),
               false);
}

static void
drop (gcall *call)
{
  if (reports_undefined_behaviour (call))
    return avoid (gimple_bb (call));
  switch (gimple_call_combined_fn (call))
    {
    case CFN_UBSAN_CHECK_ADD:
      return compute_unchecked (call, PLUS_EXPR);
    case CFN_UBSAN_CHECK_SUB:
      return compute_unchecked (call, MINUS_EXPR);
    case CFN_UBSAN_CHECK_MUL:
      return compute_unchecked (call, MULT_EXPR);
    case CFN_UBSAN_NULL:
    case CFN_UBSAN_BOUNDS:
    case CFN_UBSAN_PTR:
    case CFN_UBSAN_OBJECT_SIZE:
      return ncx_remove_with_operands (call);
    default:
      return;
    }
}

void
ncx_sanitizer_checks_drop ()
{
  if (!(flag_sanitize & (SANITIZE_UNDEFINED | SANITIZE_UNDEFINED_NONDEFAULT)))
    return;
  std::set<gcall *> seen;
  for (const ncx_region &region : ncx_regions_find ())
    if (region.directive
        && (region.directive->kind == NCX_DIRECTIVE_LOCKSTEP
            || region.directive->unordered))
      for (gcall *call : region.calls)
        if (seen.insert (call).second && gimple_bb (call))
          drop (call);
  cleanup_tree_cfg (TODO_update_ssa);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
}
