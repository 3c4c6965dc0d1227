/* Find out whether a file may move a pointer out of its array and then hand it
   on.  Arrays with other lower bounds than 0 are made by subtracting:

       return v - low + 1;      u -= 1 + ld;      t = b + (a - b);

   A difference that is only followed, as in a[n - i], does not count.

   Test: testsuite/ncx.dg/process/offset-pointers.c.  */

#include "gcc/reading/offset-pointers.h"

#include "ncx-abi-witness.h"

namespace
{

enum
{
  MAX_DEPTH = 12,
  /* The starts of two blocks are at least so many bytes apart.  */
  LEAST_DISTANCE = 32
};

bool
is_at_most (tree constant, HOST_WIDE_INT limit)
{
  return TREE_CODE (constant) == INTEGER_CST
         && wi::les_p (wi::to_wide (constant), limit);
}

/* Does the sum VALUE have a negative term?  A constant counts only if it is no
   more than LIMIT, and beside another term not at all, as in a[i - 1].  */

bool
subtracts (tree value, HOST_WIDE_INT limit, int depth = 0)
{
  if (TREE_CODE (value) != SSA_NAME)
    return is_at_most (value, limit);
  gassign *stmt = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
  if (!stmt || depth > MAX_DEPTH)
    return false;

  tree first = gimple_assign_rhs1 (stmt), second = gimple_assign_rhs2 (stmt);
  switch (gimple_assign_rhs_code (stmt))
    {
    case NEGATE_EXPR:
    case BIT_NOT_EXPR:
    case POINTER_DIFF_EXPR:
      return true;
    case MINUS_EXPR:
      if (TREE_CODE (second) != INTEGER_CST)
        return true;
      /* Fall through.  */
    case PLUS_EXPR:
      return subtracts (first, HOST_WIDE_INT_MIN, depth + 1)
             || subtracts (second, HOST_WIDE_INT_MIN, depth + 1);
    case MULT_EXPR:
      return is_at_most (second, -1)
             || subtracts (first, limit == HOST_WIDE_INT_MIN ? limit : -1,
                           depth + 1)
             || subtracts (second, limit, depth + 1);
    case INTEGER_CST:
    case SSA_NAME:
    case EXACT_DIV_EXPR:
    CASE_CONVERT:
      return subtracts (first, limit, depth + 1);
    default:
      return false;
    }
}

bool
subtracts_in_reference (tree reference)
{
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (TREE_CODE (reference) == ARRAY_REF
        && subtracts (TREE_OPERAND (reference, 1), -1))
      return true;
  return TREE_CODE (reference) == MEM_REF
         && is_at_most (TREE_OPERAND (reference, 1), -LEAST_DISTANCE);
}

bool
moves_pointer_back (const gassign *stmt)
{
  tree first = gimple_assign_rhs1 (stmt);
  if (!POINTER_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt))))
    return false;
  if (gimple_assign_rhs_code (stmt) == POINTER_PLUS_EXPR)
    return subtracts (gimple_assign_rhs2 (stmt), -LEAST_DISTANCE);
  if (TREE_CODE (first) == ADDR_EXPR)
    return subtracts_in_reference (TREE_OPERAND (first, 0));
  return gimple_assign_cast_p (stmt) && TREE_CODE (first) == SSA_NAME
         && INTEGRAL_TYPE_P (TREE_TYPE (first))
         && subtracts (first, HOST_WIDE_INT_MIN);
}

/* The pointer that USE derives from its operand, or NULL.  */

tree
derived_pointer (const gimple *use)
{
  tree result = is_a<const gphi *> (use) ? gimple_phi_result (use)
                : is_gimple_assign (use) && !gimple_assign_load_p (use)
                    ? gimple_assign_lhs (use)
                    : NULL_TREE;
  return result && TREE_CODE (result) == SSA_NAME
                 && POINTER_TYPE_P (TREE_TYPE (result))
             ? result
             : NULL_TREE;
}

/* Does USE store POINTER, return it, or pass it to a function that is not the
   C library's?  */

bool
hands_on (const gimple *use, tree pointer)
{
  if (is_gimple_call (use))
    return !gimple_call_builtin_p (use);
  return is_a<const greturn *> (use) || is_a<const gasm *> (use)
         || (gimple_store_p (use) && gimple_assign_rhs1 (use) == pointer);
}

/* May the result of ORIGIN be what a launch finds an array by?  */

bool
may_reach_launch (const gassign *origin, bool has_regions)
{
  std::vector<tree> pointers = { gimple_assign_lhs (origin) };
  std::set<tree> seen;
  if (TREE_CODE (pointers[0]) != SSA_NAME)
    return true;
  for (size_t k = 0; k < pointers.size (); k++)
    {
      imm_use_iterator each;
      use_operand_p operand;
      FOR_EACH_IMM_USE_FAST (operand, each, pointers[k])
        {
          const gimple *use = USE_STMT (operand);
          if (is_gimple_debug (use))
            continue;
          if (hands_on (use, pointers[k])
              || (has_regions
                  && flow_loop_nested_p (gimple_bb (origin)->loop_father,
                                         gimple_bb (use)->loop_father)))
            return true;
          if (tree next = derived_pointer (use);
              next && seen.insert (next).second)
            pointers.push_back (next);
        }
    }
  return false;
}

bool
offsets_pointers (function *body, bool has_regions)
{
  basic_block block;
  FOR_EACH_BB_FN (block, body)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (const gassign *stmt = dyn_cast<gassign *> (gsi_stmt (at)))
        if (moves_pointer_back (stmt) && may_reach_launch (stmt, has_regions))
          return true;
  return false;
}

/* As a statement of assembly, it survives -flto.  */

void
write_note ()
{
  char *text = xasprintf (".pushsection\t" NCX_NOTE_SECTION ",\"a\",%%note\n"
                          "\t.balign\t4\n"
                          "\t.long\t%d, 0, %d\n"
                          "\t.string\t\"" NCX_NOTE_NAME "\"\n"
                          "\t.popsection",
                          int (sizeof NCX_NOTE_NAME), NCX_NOTE_OFFSETS);
  symtab->finalize_toplevel_asm (build_string (strlen (text), text));
  free (text);
}

} // namespace

void
ncx_offset_pointers_note (bool has_regions)
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (gimple_in_ssa_p (node->get_fun ())
        && offsets_pointers (node->get_fun (), has_regions))
      return write_note ();
}
