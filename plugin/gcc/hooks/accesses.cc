/* Finding the operands of a statement that may lie in spread storage.  */

#include "gcc/hooks/hooks.h"

#include "options.h"
#include "gcc/runtime-decls.h"

/* Is DECL a local that carries a kernel's arguments or results, the state of a
   launch, or a thread's state of speculation?  */

static bool
is_own_temporary (tree decl)
{
  if (!DECL_ARTIFICIAL (decl) || !DECL_NAME (decl))
    return false;
  const char *name = IDENTIFIER_POINTER (DECL_NAME (decl));
  return is_global_var (decl)
             ? strstr (name, ".ncx_guesses.") || strstr (name, ".ncx_state.")
             : startswith (name, "ncx_");
}

/* A kernel reaches a variable by its address, which another file may have
   taken if the variable is public.  */

bool
ncx_hook_is_shared (tree base)
{
  if (TREE_CODE (base) == MEM_REF || TREE_CODE (base) == TARGET_MEM_REF)
    return ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base)));
  if (!VAR_P (base) && TREE_CODE (base) != PARM_DECL
      && TREE_CODE (base) != RESULT_DECL)
    return false;
  if ((is_global_var (base) && TREE_READONLY (base)) || is_own_temporary (base)
      || ncx_is_runtime_decl (base))
    return false;
  return TREE_ADDRESSABLE (base) || may_be_aliased (base);
}

/* A nest of one trip is never spread, but it may wait.  */

bool
ncx_hook_may_be_spread (tree base)
{
  return ncx_hook_is_shared (base)
         && (!ncx_options.target.is_distributed || !DECL_P (base)
             || TREE_ADDRESSABLE (base)
             || AGGREGATE_TYPE_P (TREE_TYPE (base)));
}

void
ncx_hook_bytes (ncx_hooks &hooks, gimple *statement, tree address, tree size,
                bool write)
{
  if (integer_zerop (size))
    return;

  address = ncx_hook_value (statement, fold_convert (ptr_type_node, address));
  size = ncx_hook_value (statement, fold_convert (size_type_node, size));
  if (hooks.are_for_layout)
    hooks.calls.push_back (
        { statement, ncx_hook_value (statement, ncx_hook_is_waiting ()),
          gimple_build_call (
              ncx_runtime_decl (NCX_RT_GRAPH_LOOP_TOUCH), 3, address, size,
              constant_boolean_node (write, boolean_type_node)) });
  else if (TREE_CODE (size) == INTEGER_CST)
    {
      tree window = !ncx_options.target.is_distributed
                        ? NULL_TREE
                        : ncx_hook_static ("ncx_window",
                                           build_array_type_nelts (
                                               pointer_sized_int_node, 2));
      /* A name of its own, which copying a loop around another use of the
         address leaves valid.  */
      if (TREE_CODE (address) == SSA_NAME)
        {
          tree copy = make_ssa_name (ptr_type_node);
          ncx_hook_insert (statement, gimple_build_assign (copy, address));
          address = copy;
        }
      hooks.accesses.push_back (
          { statement, address, size, window, write, NULL_TREE });
    }
  else
    ncx_hook_insert (
        statement,
        gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH), 4,
                           null_pointer_node, address, size,
                           constant_boolean_node (write, boolean_type_node)));
}

static tree
without_size (tree operand)
{
  return TREE_CODE (operand) == WITH_SIZE_EXPR ? TREE_OPERAND (operand, 0)
                                               : operand;
}

static bool
needs_hook (const ncx_hooks &hooks, tree operand)
{
  if (!operand)
    return false;

  tree base = get_base_address (without_size (operand));
  return base
         && (hooks.are_for_layout ? ncx_hook_is_shared (base)
                                  : ncx_hook_may_be_spread (base));
}

/* Of a bit-field, only the bytes that hold its bits matter: the store puts
   back whatever it found in the others.  */

void
ncx_hook_operand (ncx_hooks &hooks, gimple *statement, tree operand,
                  bool write)
{
  if (!needs_hook (hooks, operand))
    return;

  poly_int64 bits, position;
  tree offset;
  machine_mode mode;
  int is_unsigned, is_reversed, is_volatile = 0;
  tree base
      = get_inner_reference (without_size (operand), &bits, &position, &offset,
                             &mode, &is_unsigned, &is_reversed, &is_volatile);
  poly_int64 first = bits_to_bytes_round_down (position);
  tree size = size_int (bits_to_bytes_round_up (position + bits) - first);

  mark_addressable (base);
  tree address = fold_convert (ptr_type_node, build_fold_addr_expr (base));
  if (offset)
    address = fold_build_pointer_plus (address, offset);
  address = fold_build_pointer_plus (address, size_int (first));

  if (TREE_CODE (operand) == WITH_SIZE_EXPR)
    ncx_hook_bytes (hooks, statement, address, TREE_OPERAND (operand, 1),
                    write);
  else if (known_size_p (bits))
    ncx_hook_bytes (hooks, statement, address, size, write);
  else
    ncx_hook_insert (statement,
                     gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH_OBJECT),
                                        3, ncx_hook_value (statement, address),
                                        null_pointer_node, integer_zero_node));
}

static void
hook_assignment (ncx_hooks &hooks, gimple *statement)
{
  if (!gimple_assign_single_p (statement) || gimple_clobber_p (statement))
    return;

  ncx_hook_operand (hooks, statement, gimple_assign_rhs1 (statement), false);
  ncx_hook_operand (hooks, statement, gimple_assign_lhs (statement), true);
}

/* The callee may spread the place that its result goes to, so the result is
   stored, and announced, by a statement of its own.  */

static void
hook_result (ncx_hooks &hooks, gcall *call)
{
  tree place = gimple_call_lhs (call);
  if (!needs_hook (hooks, place))
    return;

  gimple *after = NULL;
  if (!gimple_call_internal_p (call) && TREE_CODE (place) != WITH_SIZE_EXPR
      && tree_fits_uhwi_p (TYPE_SIZE_UNIT (TREE_TYPE (place))))
    after = ncx_hook_point_after (call);
  if (!after)
    return ncx_hook_operand (hooks, call, place, true);

  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (place));
  tree result = is_gimple_reg_type (type) ? make_ssa_name (type)
                                          : create_tmp_var (type);
  gimple *store = gimple_build_assign (place, result);
  gimple_call_set_lhs (call, result);
  update_stmt (call);
  ncx_hook_insert (after, store);
  hook_assignment (hooks, store);
}

/* An asm that clobbers memory may reach anything through its pointers.  */

static void
hook_asm (ncx_hooks &hooks, gasm *statement)
{
  bool has_pointer = false;

  for (unsigned i = 0; i < gimple_asm_ninputs (statement); i++)
    {
      tree input = TREE_VALUE (gimple_asm_input_op (statement, i));
      has_pointer |= POINTER_TYPE_P (TREE_TYPE (input));
      ncx_hook_operand (hooks, statement, input, false);
    }
  for (unsigned i = 0; i < gimple_asm_noutputs (statement); i++)
    ncx_hook_operand (hooks, statement,
                      TREE_VALUE (gimple_asm_output_op (statement, i)), true);
  if (has_pointer && gimple_asm_clobbers_memory_p (statement))
    ncx_hook_insert (statement,
                     gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH_ALL), 2,
                                        null_pointer_node, integer_zero_node));
}

void
ncx_hook_operands (ncx_hooks &hooks, gimple *statement)
{
  if (is_gimple_assign (statement))
    hook_assignment (hooks, statement);
  else if (gcall *call = dyn_cast<gcall *> (statement))
    {
      for (unsigned i = 0; i < gimple_call_num_args (call); i++)
        ncx_hook_operand (hooks, call, gimple_call_arg (call, i), false);
      hook_result (hooks, call);
    }
  else if (gasm *assembly = dyn_cast<gasm *> (statement))
    hook_asm (hooks, assembly);
  else if (greturn *exit = dyn_cast<greturn *> (statement))
    ncx_hook_operand (hooks, exit, gimple_return_retval (exit), false);
}
