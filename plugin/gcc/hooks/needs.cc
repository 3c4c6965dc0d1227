/* Classify a statement by what it must announce while nests wait or a layout
   is active, and insert that hook.  */

#include "gcc/hooks/needs.h"

#include "gcc/regions.h"
#include "gcc/runtime-decls.h"

namespace
{

bool
is_shared (tree operand)
{
  tree base = operand ? get_base_address (operand) : NULL_TREE;
  return base && ncx_hook_is_shared (base);
}

ncx_need
need_of_assignment (gimple *statement)
{
  tree place = gimple_assign_lhs (statement);
  if (gimple_clobber_p (statement))
    return !is_shared (place)                            ? NCX_NEED_NOTHING
           : TREE_CODE (TREE_TYPE (place)) == ARRAY_TYPE ? NCX_NEED_EMPTY
                                                         : NCX_NEED_CLOBBER;
  if (gimple_has_volatile_ops (statement)
      || int_size_in_bytes (TREE_TYPE (place)) < 0)
    return NCX_NEED_EMPTY;
  return gimple_assign_single_p (statement)
                 && (is_shared (place)
                     || is_shared (gimple_assign_rhs1 (statement)))
             ? NCX_NEED_OPERANDS
             : NCX_NEED_NOTHING;
}

/* The queue keeps errno in order, which is all that libm's functions of
   numbers can touch.  */

bool
is_arithmetic (gcall *call)
{
  if (gimple_call_flags (call) & ECF_CONST)
    return !(gimple_call_flags (call) & ECF_LOOPING_CONST_OR_PURE);
  return gimple_call_builtin_p (call, BUILT_IN_NORMAL)
         && FLOAT_TYPE_P (gimple_call_return_type (call))
         && ncx_hook_is_inert (gimple_call_fndecl (call));
}

bool
moves_block (gcall *call)
{
  return gimple_call_builtin_p (call, BUILT_IN_MEMCPY)
         || gimple_call_builtin_p (call, BUILT_IN_MEMMOVE)
         || gimple_call_builtin_p (call, BUILT_IN_MEMSET);
}

/* The dry run of a nest announces its own loads, and stores nothing.  */

bool
is_dry_run (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return ncx_is_runtime_decl (callee)
         && callee == ncx_runtime_decl (NCX_RT_DRY_RUN)
         && !integer_zerop (gimple_call_arg (call, 2));
}

ncx_need
need_of_call (gcall *call)
{
  if (ncx_directive_begun_by (call) || ncx_is_probe (call)
      || ncx_directive_ended_by (call) || is_dry_run (call)
      || gimple_call_builtin_p (call, BUILT_IN_STACK_SAVE))
    return NCX_NEED_NOTHING;
  if (stmt_ends_bb_p (call) || gimple_has_volatile_ops (call))
    return NCX_NEED_EMPTY;
  if (moves_block (call))
    return NCX_NEED_BLOCK;
  if (!is_arithmetic (call))
    return NCX_NEED_EMPTY;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (is_shared (gimple_call_arg (call, i)))
      return NCX_NEED_OPERANDS;
  return is_shared (gimple_call_lhs (call)) ? NCX_NEED_OPERANDS
                                            : NCX_NEED_NOTHING;
}

} // namespace

ncx_need
ncx_hook_need (gimple *statement)
{
  switch (gimple_code (statement))
    {
    case GIMPLE_ASSIGN:
      return need_of_assignment (statement);
    case GIMPLE_CALL:
      return need_of_call (as_a<gcall *> (statement));
    case GIMPLE_COND:
    case GIMPLE_SWITCH:
    case GIMPLE_LABEL:
    case GIMPLE_DEBUG:
    case GIMPLE_PREDICT:
    case GIMPLE_NOP:
      return NCX_NEED_NOTHING;
    default:
      return NCX_NEED_EMPTY;
    }
}

void
ncx_hook_call_if_waiting (ncx_hooks &hooks, gimple *statement, gcall *call)
{
  hooks.calls.push_back (
      { statement, ncx_hook_value (statement, ncx_hook_is_waiting ()), call });
}

static void
empty_before (ncx_hooks &hooks, gimple *statement)
{
  for (const auto &[address, size] : ncx_hook_find_dead (statement))
    ncx_hook_call_if_waiting (
        hooks, statement,
        gimple_build_call (ncx_runtime_decl (NCX_RT_QUEUE_FORGET), 2,
                           unshare_expr (address), unshare_expr (size)));
  ncx_hook_call_if_waiting (
      hooks, statement,
      gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH_ALL), 2,
                         null_pointer_node, integer_zero_node));
}

void
ncx_hook_meet (ncx_hooks &hooks, gimple *statement, ncx_need need)
{
  switch (need)
    {
    case NCX_NEED_NOTHING:
      return;
    case NCX_NEED_EMPTY:
      return empty_before (hooks, statement);
    case NCX_NEED_CLOBBER:
      return ncx_hook_operand (hooks, statement, gimple_assign_lhs (statement),
                               true);
    case NCX_NEED_BLOCK:
      ncx_hook_call (hooks, as_a<gcall *> (statement));
      gcc_fallthrough ();
    default:
      return ncx_hook_operands (hooks, statement);
    }
}

/* A variable that only seems to be in memory must not be kept there.  */

void
ncx_hook_prepare ()
{
  free_dominance_info (CDI_DOMINATORS);
  ncx_hook_repair_ssa ();
  if (optimize)
    execute_update_addresses_taken ();
}
