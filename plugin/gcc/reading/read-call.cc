/* Read a call into the model.  A builtin that the analysis understands becomes
   an operation with exact effects, such as memcpy's.  Any other call is pure
   if its summary allows that, and otherwise unseen code.  */

#include "gcc/reading/reader.h"

#include "gcc/reading/address-copies.h"
#include "gcc/reading/summaries.h"
#include "gcc/regions.h"
#include "gcc/runtime-decls.h"
#include "libc/effects.h"

/* To GCC, a variable that holds a structure is a value too.  */

bool
ncx_argument_is_value (tree argument)
{
  return is_gimple_reg_type (TREE_TYPE (argument)) && is_gimple_val (argument);
}

static const char *
callee_name (const gcall *stmt)
{
  static const char prefix[] = "__builtin_";
  tree callee = gimple_call_fndecl (stmt);
  if (gimple_call_internal_p (stmt))
    return internal_fn_name (gimple_call_internal_fn (stmt));
  if (!callee)
    return nullptr;
  const char *name = fndecl_name (callee);
  return ncx_arena_format (
      "%s", startswith (name, prefix) ? name + strlen (prefix) : name);
}

/* A structure passed or returned by value appears as its address.  */

ncx_op *
ncx_reader::emit_call (ncx_opcode code, gcall *stmt)
{
  ncx_op *op = ncx_op_new (code, nullptr, nullptr, nullptr);
  tree result = gimple_call_lhs (stmt), callee = gimple_call_fndecl (stmt);
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    if (ncx_argument_is_value (gimple_call_arg (stmt, i)))
      NCX_PUSH (op->operands, value (gimple_call_arg (stmt, i)));
    else
      access (op, gimple_call_arg (stmt, i), false);
  if (!callee && !gimple_call_internal_p (stmt))
    NCX_PUSH (op->operands, value (gimple_call_fn (stmt)));
  if (result && TREE_CODE (result) == SSA_NAME)
    define (op, result);
  else if (result)
    access (op, result, true);

  op->name = callee_name (stmt);
  op->text = op->name ? ncx_arena_format ("'%s'", op->name)
                      : "a function through a pointer";
  op->is_call = true;
  op->summary = ncx_call_summary (stmt);
  op->native = stmt;
  op->place = m_place;
  if (op->effects.count && code == NCX_OP_PURE)
    op->code = NCX_OP_BULK;
  ncx_op_append (m_block, op);
  return op;
}

/* Does the builtin that STMT calls compute with floating-point values and
   touch nothing else but errno?  */

static bool
is_mathematical (const gcall *stmt)
{
  bool has_real = false;
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    {
      tree type = TREE_TYPE (gimple_call_arg (stmt, i));
      if (!FLOAT_TYPE_P (type) && !INTEGRAL_TYPE_P (type))
        return false;
      has_real |= FLOAT_TYPE_P (type);
    }
  return has_real;
}

bool
ncx_reader::read_math_builtin (gcall *stmt, built_in_function builtin)
{
  /* clang-format off */
  switch (builtin)
    {
    CASE_FLT_FN (BUILT_IN_FMIN):
      emit_call (NCX_OP_FMIN, stmt);
      return true;
    CASE_FLT_FN (BUILT_IN_FMAX):
      emit_call (NCX_OP_FMAX, stmt);
      return true;
    CASE_FLT_FN (BUILT_IN_LGAMMA):
    CASE_FLT_FN (BUILT_IN_GAMMA):
      return false; /* These set signgam.  */
    default:
      if (!is_mathematical (stmt))
        return false;
      emit_call (NCX_OP_PURE, stmt)->sets_errno
          = !(gimple_call_flags (stmt) & (ECF_CONST | ECF_PURE));
      return true;
    }
  /* clang-format on */
}

/* Does EFFECT's function write just the elements that it is pointed at, as
   frexp does?  */

static bool
writes_elements (const ncx_libc_effect *effect)
{
  return effect->uses && strchr (effect->uses, NCX_USE_ELEMENT)
         && !strchr (effect->roles, NCX_ROLE_SEED);
}

/* Read a builtin that only reads what it is given, or whose writes the table
   of libc gives exactly.  */

bool
ncx_reader::read_bulk_builtin (gcall *stmt)
{
  const char *name = callee_name (stmt);
  const ncx_libc_effect *effect = ncx_libc_find (name);
  ncx_libc_reach reach;
  if (!effect || effect->summary.traits || !ncx_libc_reach_find (name, &reach)
      || !(reach.is_exact || writes_elements (effect)
           || !(effect->summary.writes || reach.returns_operand)))
    return false;

  ncx_op *op = emit_call (NCX_OP_BULK, stmt);
  for (int i = 0; reach.roles[i]; i++)
    {
      if (reach.roles[i] == NCX_ROLE_NONE)
        continue;
      ncx_effect *added
          = add_effect (op, i, reach.roles[i] == NCX_ROLE_WRITTEN);
      added->size_operand = reach.size;
      if (writes_elements (effect))
        added->size = int_size_in_bytes (
            TREE_TYPE (type_argument_type (gimple_call_fntype (stmt), i + 1)));
    }
  op->sets_errno = flag_errno_math && writes_elements (effect);
  op->stores_address
      = startswith (reach.roles, "wr") && ncx_may_copy_address (stmt);
  if (reach.returns_operand && std::exchange (op->result, nullptr))
    define (emit (NCX_OP_COPY, op->operands.at[0]), gimple_call_lhs (stmt));
  return true;
}

/* False, with nothing read, if the model has no form for the builtin.  */

bool
ncx_reader::read_builtin (gcall *stmt)
{
  tree result = gimple_call_lhs (stmt);
  built_in_function builtin = DECL_FUNCTION_CODE (gimple_call_fndecl (stmt));
  ncx_op *op;
  switch (builtin)
    {
    case BUILT_IN_EXPECT:
    case BUILT_IN_EXPECT_WITH_PROBABILITY:
    case BUILT_IN_ASSUME_ALIGNED:
      if (result)
        define (emit (NCX_OP_COPY, value (gimple_call_arg (stmt, 0))), result);
      return true;
    case BUILT_IN_PREFETCH:
      return true;
    case BUILT_IN_ABORT:
    case BUILT_IN_TRAP:
    case BUILT_IN_UNREACHABLE:
      emit_call (NCX_OP_ABORT, stmt);
      return true;
    case BUILT_IN_MALLOC:
    case BUILT_IN_CALLOC:
    case BUILT_IN_ALIGNED_ALLOC:
    case BUILT_IN_STACK_SAVE:
    case BUILT_IN_ALLOCA_WITH_ALIGN:
    case BUILT_IN_ALLOCA_WITH_ALIGN_AND_MAX:
      op = emit_call (NCX_OP_ALLOCATE, stmt);
      if (op->result)
        op->result->is_sole_pointer = true;
      return true;
    case BUILT_IN_FREE:
    case BUILT_IN_STACK_RESTORE:
      emit_call (NCX_OP_RELEASE, stmt);
      return true;
    default:
      return read_bulk_builtin (stmt) || read_math_builtin (stmt, builtin);
    }
}

static bool
has_unusual_operand (const gcall *stmt)
{
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    if (!ncx_argument_is_value (gimple_call_arg (stmt, i))
        && !ncx_reference_is_supported (gimple_call_arg (stmt, i)))
      return true;
  tree result = gimple_call_lhs (stmt);
  return gimple_call_chain (stmt)
         || (result && TREE_CODE (result) != SSA_NAME
             && !ncx_reference_is_supported (result));
}

static bool
calls_runtime (const gcall *stmt, ncx_runtime_symbol symbol)
{
  tree callee = gimple_call_fndecl (stmt);
  return ncx_is_runtime_decl (callee) && callee == ncx_runtime_decl (symbol);
}

static bool
is_from_libc (const gcall *stmt)
{
  tree callee = gimple_call_fndecl (stmt);
  return callee
         && (fndecl_built_in_p (callee) || DECL_IN_SYSTEM_HEADER (callee));
}

/* Is ARGUMENT of STMT, unless that is 0, a function that only reads what it is
   given?  */

static bool
is_harmless_callback (const gcall *stmt, unsigned argument)
{
  if (!argument || argument >= gimple_call_num_args (stmt))
    return !argument;
  tree pointer = gimple_call_arg (stmt, argument);
  const ncx_summary *summary
      = TREE_CODE (pointer) == ADDR_EXPR
            ? ncx_function_summary (TREE_OPERAND (pointer, 0))
            : nullptr;
  return summary && ncx_summary_is_confined (summary) && !summary->writes;
}

static void
describe_unseen (ncx_op *op, const gcall *stmt)
{
  if (op->summary->obstacle && !op->summary->is_library
      && !ncx_expansion_of (gimple_call_fndecl (stmt)).is_recursive)
    op->text
        = ncx_arena_format ("%s and so %s", op->text, op->summary->obstacle);

  ncx_libc_reach reach;
  if (op->summary->is_library && op->name
      && ncx_libc_reach_find (op->name, &reach) && is_from_libc (stmt))
    op->is_confined = is_harmless_callback (stmt, reach.callback);
  else
    op->is_confined = ncx_summary_is_confined (op->summary);
  /* An old-style call may pass an integer for a pointer.  */
  tree callee = gimple_call_fndecl (stmt);
  op->is_confined
      &= callee
         && types_compatible_p (gimple_call_fntype (stmt), TREE_TYPE (callee));

  tree parameter = TYPE_ARG_TYPES (gimple_call_fntype (stmt));
  for (int i = 0; parameter && i < 64; parameter = TREE_CHAIN (parameter), i++)
    if (POINTER_TYPE_P (TREE_VALUE (parameter))
        && TYPE_READONLY (TREE_TYPE (TREE_VALUE (parameter))))
      op->const_operands |= UINT64_C (1) << i;
}

void
ncx_reader::read_call (gcall *stmt)
{
  tree callee = gimple_call_fndecl (stmt);
  int flags = gimple_call_flags (stmt);
  const ncx_summary *summary = ncx_call_summary (stmt);
  if (has_unusual_operand (stmt) || flags & ECF_RETURNS_TWICE)
    unsupported (stmt, "a call of an unusual form");
  else if (ncx_is_probe (stmt))
    define (emit (NCX_OP_COPY, value (gimple_call_arg (stmt, 0))),
            gimple_call_lhs (stmt));
  else if (calls_runtime (stmt, NCX_RT_VECTOR_TAKE))
    emit_call (NCX_OP_ALLOCATE, stmt)->result->is_sole_pointer = true;
  else if (calls_runtime (stmt, NCX_RT_VECTOR_GIVE))
    emit_call (NCX_OP_RELEASE, stmt);
  else if (calls_runtime (stmt, NCX_RT_BLOCKS_DIFFER))
    emit_call (NCX_OP_PURE, stmt);
  else if (gimple_call_builtin_p (stmt, BUILT_IN_NORMAL)
           && read_builtin (stmt))
    return;
  else if (gimple_call_internal_p (stmt))
    {
      if (flags & ECF_CONST && gimple_call_lhs (stmt)
          && !startswith (internal_fn_name (gimple_call_internal_fn (stmt)),
                          "UBSAN"))
        emit_call (NCX_OP_PURE, stmt);
      else
        unsupported (stmt, "a sanitizer's check or another special operation");
    }
  else if (callee && id_equal (DECL_NAME (callee), "__assert_fail"))
    emit_call (NCX_OP_ABORT, stmt);
  else if (callee && flags & ECF_CONST && !ncx_is_per_thread (callee))
    emit_call (NCX_OP_PURE, stmt);
  else if (ncx_summary_is_self_contained (summary))
    emit_call (NCX_OP_PURE, stmt)->name = nullptr;
  else
    {
      ncx_op *op = emit_call (NCX_OP_CALL, stmt);
      describe_unseen (op, stmt);
      op->is_foreign
          = !callee
            || (DECL_EXTERNAL (callee) && !DECL_WEAK (callee)
                && !is_from_libc (stmt) && !ncx_is_runtime_decl (callee)
                && !DECL_ARTIFICIAL (callee) && !ncx_visible_body (callee));
      op->argument_count = gimple_call_num_args (stmt);
      if (op->is_foreign && callee)
        op->callee = object (callee)->address;
    }
}
