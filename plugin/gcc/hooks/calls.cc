/* Announcing what a callee will reach.  Code that NCX built has hooks of its
   own.  A library function's effects come from a table, or else from its
   prototype.  Any other callee is foreign, and may reach anything.  */

#include "gcc/hooks/hooks.h"

#include "libc/formats.h"
#include "libc/effects.h"
#include "gcc/runtime-decls.h"

/* Copies up to this size get window tests and stay open to optimisation.  */
static const unsigned small_copy_bytes = 256;

struct effect
{
  std::string uses; /* As in struct ncx_libc_effect.  */
  bool collective = false;
};

static const char *
name_of (tree decl)
{
  return IDENTIFIER_POINTER (DECL_NAME (decl));
}

static bool
holds_pointers (tree type)
{
  if (TREE_CODE (type) == ARRAY_TYPE)
    return holds_pointers (TREE_TYPE (type));
  if (!RECORD_OR_UNION_TYPE_P (type))
    return POINTER_TYPE_P (type);

  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    if (holds_pointers (TREE_TYPE (field)))
      return true;
  return !COMPLETE_TYPE_P (type);
}

/* A leaf function calls nothing of the program's, so it reaches only what
   its arguments lead to.  */

static bool
read_prototype (tree decl, effect &found)
{
  tree type = TREE_TYPE (decl), parameter;
  function_args_iterator at;

  if (!fndecl_built_in_p (decl, BUILT_IN_MD)
      && !(flags_from_decl_or_type (decl) & ECF_LEAF))
    return false;
  if (stdarg_p (type) || !prototype_p (type))
    return false;

  FOREACH_FUNCTION_ARGS (type, parameter, at)
    {
      bool is_pointer = POINTER_TYPE_P (parameter);
      if (holds_pointers (is_pointer ? TREE_TYPE (parameter) : parameter))
        return false;
      found.uses += is_pointer ? NCX_USE_OBJECT : NCX_USE_NONE;
    }
  return true;
}

static bool
find_effect (tree decl, effect &found)
{
  if (!DECL_EXTERNAL (decl) || !DECL_NAME (decl))
    return false;

  const char *name = name_of (decl);
  bool is_builtin = fndecl_built_in_p (decl);
  bool is_system = is_builtin || DECL_IN_SYSTEM_HEADER (decl);
  ncx_libc_effect listed;

  if ((is_system || startswith (name, "ncx_") || startswith (name, "omp_"))
      && ncx_libc_effect_find (name, &listed))
    {
      found = { listed.uses, listed.collective };
      return true;
    }
  if (is_system && TREE_READONLY (decl))
    return true;
  if (is_builtin && startswith (name, "__builtin___ubsan_"))
    return true;
  return is_system && read_prototype (decl, found);
}

bool
ncx_hook_is_library (tree decl)
{
  effect found;

  return find_effect (decl, found);
}

bool
ncx_hook_is_inert (tree decl)
{
  effect found;

  if (!find_effect (decl, found) || found.collective)
    return false;
  return TREE_READONLY (decl)
         || (!found.uses.empty ()
             && found.uses.find_first_not_of (NCX_USE_NONE)
                    == std::string::npos);
}

gcall *
ncx_hook_located_call (gimple *at, ncx_runtime_symbol symbol,
                       std::initializer_list<tree> arguments)
{
  expanded_location place = expand_location (
      expansion_point_location_if_in_system_header (gimple_location (at)));
  auto_vec<tree> all;

  for (tree argument : arguments)
    all.safe_push (unshare_expr (argument));
  all.safe_push (
      place.file ? build_string_literal (strlen (place.file) + 1, place.file)
                 : null_pointer_node);
  all.safe_push (build_int_cst (integer_type_node, place.line));
  return gimple_build_call_vec (ncx_runtime_decl (symbol), all);
}

static void
call_before (gimple *at, ncx_runtime_symbol symbol,
             std::initializer_list<tree> arguments)
{
  ncx_hook_insert (at, ncx_hook_located_call (at, symbol, arguments));
}

static bool
may_point_to_spread (tree pointer)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)) || integer_zerop (pointer))
    return false;
  return TREE_CODE (pointer) != ADDR_EXPR
         || ncx_hook_may_be_spread (
             get_base_address (TREE_OPERAND (pointer, 0)));
}

/* Announce REACH, as in formats.h, from POINTER.  */

static void
announce (ncx_hooks &hooks, gcall *call, tree pointer, HOST_WIDE_INT reach,
          bool write = true)
{
  if (!may_point_to_spread (pointer))
    return;
  if (reach == NCX_REACH_OBJECT)
    call_before (call, NCX_RT_TOUCH_OBJECT, { pointer });
  else
    ncx_hook_bytes (hooks, call, pointer, size_int (reach), write);
}

/* The size of what parameter INDEX is declared to point at.  Casts between
   pointers are gone by now, so the argument's own type says nothing.  */

static HOST_WIDE_INT
element_reach (gcall *call, unsigned index)
{
  tree type = type_argument_type (gimple_call_fntype (call), index + 1);

  if (!type || !POINTER_TYPE_P (type))
    return NCX_REACH_OBJECT;

  HOST_WIDE_INT size = int_size_in_bytes (TREE_TYPE (type));
  return size > 0 ? size : HOST_WIDE_INT (NCX_REACH_OBJECT);
}

static void
announce_handle (ncx_hooks &hooks, gcall *call, tree handle)
{
  tree any_pointer = build_pointer_type (char_type_node);

  announce (hooks, call, handle, NCX_REACH_OBJECT);
  if (may_point_to_spread (handle))
    announce (hooks, call,
              ncx_hook_value (call, build2 (MEM_REF, ptr_type_node, handle,
                                            build_zero_cst (any_pointer))),
              NCX_REACH_OBJECT);
}

static void
announce_formatted (ncx_hooks &hooks, gcall *call, unsigned index, bool scans)
{
  tree format = gimple_call_arg (call, index);
  std::vector<int> reach (gimple_call_num_args (call) - index - 1,
                          NCX_REACH_OBJECT);

  if (const char *text = c_getstr (format))
    (scans ? ncx_format_reach_scan
           : ncx_format_reach_print) (text, reach.data (), reach.size ());
  announce (hooks, call, format, NCX_REACH_OBJECT);
  for (unsigned i = 0; i < reach.size (); i++)
    announce (hooks, call, gimple_call_arg (call, index + 1 + i), reach[i]);
}

/* Keep the result of mempcpy, which depends on the size, from the change
   that stream makes to that.  */

static void
detach_end_result (gcall *call)
{
  tree result = gimple_call_lhs (call);

  if (!result || !strstr (name_of (gimple_call_fndecl (call)), "mempcpy"))
    return;

  tree end = ncx_hook_value (
      call, fold_build_pointer_plus (gimple_call_arg (call, 0),
                                     gimple_call_arg (call, 2)));
  gimple_call_set_lhs (call, NULL_TREE);
  ncx_hook_insert (call, gimple_build_assign (result, end));
}

/* The runtime does the work if anything is spread, and returns the size that
   is left for the original call, which GCC may still expand or check.  */

static void
stream (gcall *call, ncx_runtime_symbol symbol)
{
  tree left = make_ssa_name (size_type_node);
  gcall *first = ncx_hook_located_call (call, symbol,
                                        { gimple_call_arg (call, 0),
                                          gimple_call_arg (call, 1),
                                          gimple_call_arg (call, 2) });

  detach_end_result (call);
  gimple_call_set_lhs (first, left);
  ncx_hook_insert (call, first);
  gimple_call_set_arg (call, 2, left);
  update_stmt (call);
}

static void
announce_block (ncx_hooks &hooks, gcall *call, bool copies)
{
  if (gimple_call_num_args (call) != 3)
    return;

  tree size = gimple_call_arg (call, 2);
  if (!tree_fits_uhwi_p (size) || tree_to_uhwi (size) > small_copy_bytes)
    return stream (call, copies ? NCX_RT_STREAM_COPY : NCX_RT_STREAM_FILL);

  if (copies)
    announce (hooks, call, gimple_call_arg (call, 1), tree_to_uhwi (size),
              false);
  announce (hooks, call, gimple_call_arg (call, 0), tree_to_uhwi (size));
}

static void
announce_use (ncx_hooks &hooks, gcall *call, unsigned index, char use)
{
  tree argument = gimple_call_arg (call, index);

  switch (use)
    {
    case NCX_USE_OBJECT:
      return announce (hooks, call, argument, NCX_REACH_OBJECT);
    case NCX_USE_ELEMENT:
      return announce (hooks, call, argument, element_reach (call, index));
    case NCX_USE_HANDLE:
      return announce_handle (hooks, call, argument);
    case NCX_USE_PRINT:
    case NCX_USE_SCAN:
      return announce_formatted (hooks, call, index, use == NCX_USE_SCAN);
    case NCX_USE_VPRINT:
      if (index + 1 < gimple_call_num_args (call))
        call_before (call, NCX_RT_TOUCH_FORMAT,
                     { argument, gimple_call_arg (call, index + 1) });
      return;
    case NCX_USE_COPY:
    case NCX_USE_FILL:
      return announce_block (hooks, call, use == NCX_USE_COPY);
    default:
      return;
    }
}

/* The size that ends the name of an atomic built-in function, or zero.  */

static int
atomic_size (tree callee)
{
  const char *name = name_of (callee);

  if (!startswith (name, "__atomic_") && !startswith (name, "__sync_"))
    return 0;
  return atoi (strrchr (name, '_') + 1);
}

static void
hook_library_call (ncx_hooks &hooks, gcall *call, const effect &found)
{
  unsigned count = MIN (found.uses.size (), gimple_call_num_args (call));
  int size = atomic_size (gimple_call_fndecl (call));

  for (unsigned i = 0; i < count; i++)
    if (size > 0 && found.uses[i] == NCX_USE_OBJECT)
      announce (hooks, call, gimple_call_arg (call, i), size);
    else
      announce_use (hooks, call, i, found.uses[i]);
}

void
ncx_hook_note_call (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  effect found;

  if (callee && !ncx_is_runtime_decl (callee) && find_effect (callee, found)
      && found.collective)
    call_before (call, NCX_RT_CALL_NOTE, {});
}

/* If CONDITION holds, let the runtime decide whether CALLEE is foreign.  */

static void
check_callee (ncx_hooks &hooks, gcall *call, tree condition, tree known,
              tree callee)
{
  condition = ncx_hook_value (call, condition);
  hooks.calls.push_back ({ call, condition,
                           ncx_hook_located_call (call, NCX_RT_FOREIGN_CALL,
                                                  { known, callee }) });
}

static void
hook_indirect_call (ncx_hooks &hooks, gcall *call)
{
  tree known = ncx_hook_static ("ncx_known", ptr_type_node);
  tree callee = make_ssa_name (ptr_type_node);

  ncx_hook_insert (
      call, gimple_build_assign (callee, NOP_EXPR, gimple_call_fn (call)));
  check_callee (hooks, call,
                build2 (NE_EXPR, boolean_type_node, callee, known),
                build_fold_addr_expr (known), callee);
}

void
ncx_hook_call (ncx_hooks &hooks, gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  effect found;

  if (gimple_call_internal_p (call) || ncx_is_runtime_decl (callee)
      || (gimple_call_flags (call) & (ECF_CONST | ECF_RETURNS_TWICE)))
    return;

  if (!callee)
    hook_indirect_call (hooks, call);
  else if (find_effect (callee, found))
    hook_library_call (hooks, call, found);
  else if (!ncx_hook_is_local (callee))
    check_callee (hooks, call,
                  build2 (EQ_EXPR, boolean_type_node, ncx_hook_mark (callee),
                          null_pointer_node),
                  null_pointer_node, null_pointer_node);
}
