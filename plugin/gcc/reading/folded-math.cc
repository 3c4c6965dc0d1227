/* When its optimiser finds that the arguments of a libm call are constants,
   GCC computes the call itself, and may round better than libm.  A kernel is
   another function, where those constants are lost.  So the question is put to
   GCC in front of the loop, and the answer travels as an ordinary invariant:

       for (...)                 s = __builtin_constant_p (side) ? side : 0;
         if (...)          =>    t = cbrt (3 * s);
           x = cbrt (3 * side);  known = both s and t are constants;
                                 v = known ? t : 0;
                                 for (...)
                                   if (...)
                                     x = known ? v : cbrt (3 * side);

   The lines in front fold away, so they neither raise a flag nor set errno.
   Going through S keeps GCC from using them in place of the loop's own.

   GCC also turns pow (x, 2) into x * x and pow (x, -1) into 1 / x, so such an
   exponent is asked about likewise.

   For the reverse, see inlining/hidden-arguments.cc.

   Tests: testsuite/ncx.dg/regressions/libm-*.c.  */

#include "gcc/compat.h"

#include "options.h"
#include "gcc/reading/folded-math.h"
#include "gcc/regions.h"
#include "gcc/traversal.h"

namespace
{

enum
{
  /* Operations in one argument.  */
  MAX_SIZE = 200,
  /* Copies and calls that an address is followed through.  */
  MAX_DEPTH = 8,
  /* An address that is not null.  */
  NOWHERE = 4096
};

bool
is_mathematical (const gcall *call)
{
  tree result = gimple_call_lhs (call);
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL) || !result
      || TREE_CODE (result) != SSA_NAME || !FLOAT_TYPE_P (TREE_TYPE (result))
      || stmt_ends_bb_p (const_cast<gcall *> (call)))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (call, i))))
      return false;
  return true;
}

/* Does CALL call one of FAMILIES, in any precision?  */

bool
calls (const gcall *call, std::initializer_list<built_in_function> families)
{
  tree type = TREE_TYPE (gimple_call_lhs (call));
  for (built_in_function family : families)
    if (tree member = mathfn_built_in (type, family))
      if (gimple_call_builtin_p (call, DECL_FUNCTION_CODE (member)))
        return true;
  return false;
}

bool
is_exact (const gcall *call)
{
  return calls (call, { BUILT_IN_SQRT, BUILT_IN_FMIN, BUILT_IN_FMAX,
                        BUILT_IN_FMOD, BUILT_IN_FLOOR, BUILT_IN_CEIL });
}

/* A copy of CALLEE that sets no errno, so that an unused call goes.  */

tree
constant_version (tree callee)
{
  if (TREE_READONLY (callee))
    return callee;
  tree copy = copy_node (callee);
  TREE_READONLY (copy) = 1;
  DECL_PURE_P (copy) = 0;
  return copy;
}

tree
add_operation (gimple_seq *code, tree type, tree_code operation, tree first,
               tree second, tree third = NULL_TREE)
{
  tree result = make_ssa_name (type);
  gimple_seq_add_stmt (
      code, gimple_build_assign (result, operation, first, second, third));
  return result;
}

tree
add_choice (gimple_seq *code, tree truth, tree yes, tree no)
{
  return add_operation (code, TREE_TYPE (yes), COND_EXPR, truth, yes, no);
}

tree
add_conjunction (gimple_seq *code, tree first, tree second)
{
  return add_operation (code, boolean_type_node, BIT_AND_EXPR, first, second);
}

/* A variable or a pointer, and a number of bytes from there.  */
using fixed_place = std::pair<tree, HOST_WIDE_INT>;

/* Where REFERENCE is, past copies and constant steps of its pointer.  The
   first member is null if its offset varies.  */

fixed_place
fixed_place_of (tree reference)
{
  poly_int64 bytes = 0;
  tree base = get_addr_base_and_unit_offset (reference, &bytes);
  HOST_WIDE_INT offset = bytes.to_constant ();
  if (!base || TREE_CODE (base) != MEM_REF)
    return { base, offset };
  offset += int_cst_value (TREE_OPERAND (base, 1));
  base = TREE_OPERAND (base, 0);
  while (TREE_CODE (base) == SSA_NAME)
    {
      gimple *stmt = SSA_NAME_DEF_STMT (base);
      if (is_gimple_assign (stmt)
          && gimple_assign_rhs_code (stmt) == POINTER_PLUS_EXPR
          && TREE_CODE (gimple_assign_rhs2 (stmt)) == INTEGER_CST)
        offset += int_cst_value (gimple_assign_rhs2 (stmt));
      else if (!gimple_assign_ssa_name_copy_p (stmt))
        break;
      base = gimple_assign_rhs1 (stmt);
    }
  return { base, offset };
}

/* Whether GCC knows a value in front of the loop, and if so the value.  */
struct answer
{
  tree known, value;
};

class asker
{
public:
  explicit asker (class loop *loop);
  void prepare (gcall *call);

private:
  bool is_changed (tree reference) const;
  bool is_in_loop (const gimple *stmt) const;
  bool dies_in_loop (tree variable) const;
  tree compute (tree expression);
  bool was_followed (tree pointer) const;
  tree never_null (tree pointer);
  tree pointer_in_front (tree pointer);
  tree place_in_front (tree reference);
  tree in_front (tree operand);
  tree call_in_front (const gcall *call);
  tree operation_in_front (gassign *stmt);
  answer ask_about_parts (tree question);
  answer ask (tree question);
  tree add_unchanged (gimple_seq *code, tree known, tree argument,
                      tree question);
  tree add_power (gimple_seq *code, const gcall *call, tree exponent,
                  tree by_libm);

  class loop *m_loop;
  std::set<fixed_place> m_stored; /* What the loop itself assigns.  */
  int m_size = 0;
  bool m_may_change = false; /* Something that the present question reads.  */
  std::map<tree, tree> m_safe_pointers;
  std::vector<std::pair<tree, answer>> m_answers;
};

asker::asker (class loop *loop) : m_loop (loop)
{
  for (basic_block block : ncx_loop_blocks (loop))
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (gimple_store_p (gsi_stmt (at)) && !gimple_clobber_p (gsi_stmt (at)))
        m_stored.insert (fixed_place_of (gimple_get_lhs (gsi_stmt (at))));
}

bool
asker::is_in_loop (const gimple *stmt) const
{
  return gimple_bb (stmt) && flow_bb_inside_loop_p (m_loop, gimple_bb (stmt));
}

bool
asker::is_changed (tree reference) const
{
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (flow_bb_inside_loop_p (m_loop, block))
      for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
           gsi_next (&at))
        if (gimple_vdef (gsi_stmt (at))
            && !ncx_directive_begun_by (gsi_stmt (at))
            && !ncx_directive_ended_by (gsi_stmt (at))
            && stmt_may_clobber_ref_p (gsi_stmt (at), reference))
          return true;
  return false;
}

/* Such a variable has no value in front of the loop, and a mention there would
   make it look shared by the iterations.  */

bool
asker::dies_in_loop (tree variable) const
{
  for (basic_block block : ncx_loop_blocks (m_loop))
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (gimple_clobber_p (gsi_stmt (at))
          && gimple_assign_lhs (gsi_stmt (at)) == variable)
        return true;
  return false;
}

tree
asker::call_in_front (const gcall *call)
{
  std::vector<tree> arguments;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      arguments.push_back (in_front (gimple_call_arg (call, i)));
      if (!arguments.back ())
        return NULL_TREE;
    }
  return build_call_array (TREE_TYPE (gimple_call_lhs (call)),
                           build_fold_addr_expr (gimple_call_fndecl (call)),
                           arguments.size (), arguments.data ());
}

/* POINTER as a value in front of the loop, or NULL.  */

tree
asker::pointer_in_front (tree pointer)
{
  if (TREE_CODE (pointer) == ADDR_EXPR
      && dies_in_loop (get_base_address (TREE_OPERAND (pointer, 0))))
    return NULL_TREE;
  if (TREE_CODE (pointer) != SSA_NAME)
    return pointer;
  gimple *stmt = SSA_NAME_DEF_STMT (pointer);
  if (!is_in_loop (stmt))
    return SSA_NAME_OCCURS_IN_ABNORMAL_PHI (pointer) ? NULL_TREE : pointer;
  if (!is_gimple_assign (stmt) || gimple_has_volatile_ops (stmt)
      || ++m_size > MAX_SIZE)
    return NULL_TREE;

  tree source = gimple_assign_rhs1 (stmt);
  if (gimple_assign_load_p (stmt))
    return compute (place_in_front (source));
  if (!is_gimple_val (source) || !POINTER_TYPE_P (TREE_TYPE (source))
      || !(source = pointer_in_front (source)))
    return NULL_TREE;
  if (gimple_assign_rhs_code (stmt) != POINTER_PLUS_EXPR)
    return gimple_num_ops (stmt) == 2 ? source : NULL_TREE;
  tree offset = in_front (gimple_assign_rhs2 (stmt));
  return offset ? compute (fold_build_pointer_plus (source, offset))
                : NULL_TREE;
}

/* EXPRESSION, which may be NULL, computed in front of the loop.  */

tree
asker::compute (tree expression)
{
  gimple_seq code = nullptr;
  if (!expression)
    return NULL_TREE;
  tree value = force_gimple_operand (unshare_expr (expression), &code, true,
                                     NULL_TREE);
  gsi_insert_seq_on_edge_immediate (loop_preheader_edge (m_loop), code);
  return value;
}

/* Has POINTER been dereferenced on every way to the loop?  */

bool
asker::was_followed (tree pointer) const
{
  imm_use_iterator each;
  use_operand_p use;
  calculate_dominance_info (CDI_DOMINATORS);
  FOR_EACH_IMM_USE_FAST (use, each, pointer)
    if (gimple_bb (USE_STMT (use)) && !is_in_loop (USE_STMT (use))
        && dominated_by_p (CDI_DOMINATORS, m_loop->header,
                           gimple_bb (USE_STMT (use)))
        && infer_nonnull_range_by_dereference (USE_STMT (use), pointer))
      return true;
  return false;
}

/* The loop may never follow POINTER, so a load in front of it must not tell
   GCC that it is not null.  The load itself goes away with the question.  */

tree
asker::never_null (tree pointer)
{
  if (TREE_CODE (pointer) == ADDR_EXPR || was_followed (pointer))
    return pointer;
  tree &safe = m_safe_pointers[pointer], type = TREE_TYPE (pointer);
  if (safe)
    return safe;
  gimple_seq code = nullptr;
  tree is_set = add_operation (&code, boolean_type_node, NE_EXPR, pointer,
                               build_zero_cst (type));
  safe = add_choice (&code, is_set, pointer, build_int_cst (type, NOWHERE));
  gsi_insert_seq_on_edge_immediate (loop_preheader_edge (m_loop), code);
  return safe;
}

/* REFERENCE as it is valid in front of the loop, or NULL if it moves or GCC
   too would have to read it in every trip.  */

tree
asker::place_in_front (tree reference)
{
  fixed_place fixed = fixed_place_of (reference);
  if (fixed.first && m_stored.count (fixed))
    return NULL_TREE;
  tree place = unshare_expr (reference), *base = &place;
  for (; handled_component_p (*base); base = &TREE_OPERAND (*base, 0))
    if (TREE_CODE (*base) == ARRAY_REF
        && !TREE_CONSTANT (TREE_OPERAND (*base, 1)))
      return NULL_TREE;
  if (TREE_CODE (*base) == MEM_REF)
    {
      tree pointer = pointer_in_front (TREE_OPERAND (*base, 0));
      if (!pointer || TREE_CODE (pointer) == INTEGER_CST)
        return NULL_TREE;
      TREE_OPERAND (*base, 0) = never_null (pointer);
    }
  if (!is_changed (place))
    return place;

  /* Once it has inlined and has points-to sets, GCC can tell from the loop's
     stores whatever it knows the value of, except for a global.  */
  tree variable = get_base_address (place);
  m_may_change = true;
  return DECL_P (variable)
                 && (is_global_var (variable) || dies_in_loop (variable))
             ? NULL_TREE
             : place;
}

tree
asker::operation_in_front (gassign *stmt)
{
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  if (gimple_has_volatile_ops (stmt)
      || !(FLOAT_TYPE_P (type) || INTEGRAL_TYPE_P (type)))
    return NULL_TREE;
  if (gimple_assign_load_p (stmt))
    return place_in_front (gimple_assign_rhs1 (stmt));
  if (gimple_assign_single_p (stmt))
    return is_gimple_val (gimple_assign_rhs1 (stmt))
               ? in_front (gimple_assign_rhs1 (stmt))
               : NULL_TREE;
  if (INTEGRAL_TYPE_P (type)
      && INTEGRAL_TYPE_P (TREE_TYPE (gimple_assign_rhs1 (stmt)))
      && gimple_could_trap_p (stmt))
    return NULL_TREE;

  tree expression = gimple_assign_rhs_to_tree (stmt);
  for (int i = 0; i < TREE_OPERAND_LENGTH (expression); i++)
    {
      tree &operand = TREE_OPERAND (expression, i);
      if (!is_gimple_val (operand) || !(operand = in_front (operand)))
        return NULL_TREE;
    }
  return expression;
}

/* OPERAND as an expression that is valid in front of the loop, or NULL.  */

tree
asker::in_front (tree operand)
{
  if (POINTER_TYPE_P (TREE_TYPE (operand)))
    return NULL_TREE;
  if (TREE_CODE (operand) != SSA_NAME)
    return operand;
  gimple *stmt = SSA_NAME_DEF_STMT (operand);
  if (!is_in_loop (stmt))
    return SSA_NAME_OCCURS_IN_ABNORMAL_PHI (operand) ? NULL_TREE : operand;
  if (++m_size > MAX_SIZE)
    return NULL_TREE;
  if (gassign *assignment = dyn_cast<gassign *> (stmt))
    return operation_in_front (assignment);
  gcall *call = dyn_cast<gcall *> (stmt);
  return call && is_mathematical (call) ? call_in_front (call) : NULL_TREE;
}

/* QUESTION's own operation, on the answers for its operands.  */

answer
asker::ask_about_parts (tree question)
{
  answer whole = { boolean_true_node, unshare_expr (question) };
  if (!EXPR_P (question) || REFERENCE_CLASS_P (question))
    return whole;
  bool is_call = TREE_CODE (question) == CALL_EXPR;
  if (is_call)
    CALL_EXPR_FN (whole.value) = build_fold_addr_expr (
        constant_version (get_callee_fndecl (question)));
  int count
      = is_call ? call_expr_nargs (question) : TREE_OPERAND_LENGTH (question);
  gimple_seq code = nullptr;
  for (int i = 0; i < count; i++)
    {
      tree &operand = is_call ? CALL_EXPR_ARG (whole.value, i)
                              : TREE_OPERAND (whole.value, i);
      answer part = ask (operand);
      operand = part.value;
      whole.known = add_conjunction (&code, whole.known, part.known);
    }
  gsi_insert_seq_on_edge_immediate (loop_preheader_edge (m_loop), code);
  return whole;
}

/* Equal questions get one answer, so that equal expressions stay equal.  */

answer
asker::ask (tree question)
{
  if (CONSTANT_CLASS_P (question))
    return { boolean_true_node, question };
  for (const auto &[old, reply] : m_answers)
    if (types_compatible_p (TREE_TYPE (old), TREE_TYPE (question))
        && operand_equal_p (old, question, OEP_MATCH_SIDE_EFFECTS))
      return reply;

  answer parts = ask_about_parts (question);
  gimple_seq code = nullptr;
  tree value = force_gimple_operand (parts.value, &code, true, NULL_TREE);
  gcall *test = gimple_build_call (builtin_decl_explicit (BUILT_IN_CONSTANT_P),
                                   1, value);
  gimple_call_set_lhs (test, make_ssa_name (integer_type_node));
  gimple_seq_add_stmt (&code, test);
  tree known = add_conjunction (&code, parts.known,
                                add_operation (&code, boolean_type_node,
                                               NE_EXPR, gimple_call_lhs (test),
                                               integer_zero_node));
  value = add_choice (&code, known, value, build_zero_cst (TREE_TYPE (value)));
  gsi_insert_seq_on_edge_immediate (loop_preheader_edge (m_loop), code);
  m_answers.push_back ({ question, { known, value } });
  return { known, value };
}

/* KNOWN, and that ARGUMENT still has the value of QUESTION.  */

tree
asker::add_unchanged (gimple_seq *code, tree known, tree argument,
                      tree question)
{
  if (!m_may_change)
    return known;
  return add_conjunction (code, known,
                          add_operation (code, boolean_type_node, EQ_EXPR,
                                         argument, ask (question).value));
}

/* What CALL of pow gives, if GCC may know its EXPONENT.  */

tree
asker::add_power (gimple_seq *code, const gcall *call, tree exponent,
                  tree by_libm)
{
  tree type = TREE_TYPE (by_libm), one = build_one_cst (type);
  tree known = ask (exponent).value, base = gimple_call_arg (call, 0);
  tree squares = add_operation (code, boolean_type_node, EQ_EXPR, known,
                                build_real (type, dconst2));
  tree inverts = add_operation (code, boolean_type_node, EQ_EXPR, known,
                                build_real (type, dconstm1));
  squares = add_unchanged (code, squares, gimple_call_arg (call, 1), exponent);
  inverts = add_unchanged (code, inverts, gimple_call_arg (call, 1), exponent);
  tree factor = add_choice (code, squares, base, one);
  tree square = add_operation (code, type, MULT_EXPR, factor, factor);
  tree inverse = add_operation (code, type, RDIV_EXPR, one,
                                add_choice (code, inverts, base, one));
  return add_choice (code, squares, square,
                     add_choice (code, inverts, inverse, by_libm));
}

void
asker::prepare (gcall *call)
{
  m_size = 0;
  m_may_change = false;
  tree whole = call_in_front (call);
  tree exponent = !whole && ncx_math_is_power (call)
                      ? in_front (gimple_call_arg (call, 1))
                      : NULL_TREE;
  if (!whole && (!exponent || CONSTANT_CLASS_P (exponent)))
    return;

  tree result = gimple_call_lhs (call), by_libm = copy_ssa_name (result), best;
  gimple_seq code = nullptr;
  if (whole)
    {
      answer reply = ask (whole);
      for (unsigned i = 0; i < gimple_call_num_args (call); i++)
        reply.known
            = add_unchanged (&code, reply.known, gimple_call_arg (call, i),
                             CALL_EXPR_ARG (whole, i));
      best = add_choice (&code, reply.known, reply.value, by_libm);
    }
  else
    best = add_power (&code, call, exponent, by_libm);
  gimple_call_set_lhs (call, by_libm);
  update_stmt (call);
  gimple_seq_add_stmt (&code, gimple_build_assign (result, best));
  annotate_all_with_location (code, gimple_location (call));
  gimple_stmt_iterator at = gsi_for_stmt (call);
  gsi_insert_seq_after (&at, code, GSI_SAME_STMT);
}

/* The outermost loop of REGION around CALL, or NULL.  */

class loop *
loop_around (const ncx_region &region, const gcall *call)
{
  class loop *outermost = nullptr;
  for (class loop *loop = gimple_bb (call)->loop_father; loop_outer (loop);
       loop = loop_outer (loop))
    if (region.blocks.count (loop->header))
      outermost = loop;
  return outermost;
}

bool is_only_read_through (tree pointer, int depth);

/* The parameter for the ARGUMENT-th of CALL, if GCC will inline that because
   it is its callee's only use; else NULL.  */

tree
parameter_once_inlined (const gcall *call, unsigned argument)
{
  tree callee = gimple_call_fndecl (call);
  cgraph_node *node = callee ? cgraph_node::get (callee) : nullptr;
  if (!node || !node->has_gimple_body_p () || !node->only_called_directly_p ()
      || !node->callers || node->callers->next_caller
      || DECL_UNINLINABLE (callee) || !flag_inline_functions_called_once)
    return NULL_TREE;
  tree parameter = DECL_ARGUMENTS (callee);
  while (parameter && argument--)
    parameter = DECL_CHAIN (parameter);
  return parameter && is_gimple_reg (parameter)
             ? ssa_default_def (node->get_fun (), parameter)
             : NULL_TREE;
}

/* Does STMT at most load through those of its operands that are IS_POINTER? */

bool
only_reads (gimple *stmt, const std::function<bool (tree)> &is_pointer,
            int depth)
{
  if (is_gimple_debug (stmt) || is_a<gcond *> (stmt))
    return true;
  if (const gcall *call = dyn_cast<gcall *> (stmt))
    {
      tree result = gimple_call_lhs (call);
      for (unsigned i = 0; i < gimple_call_num_args (call); i++)
        if (is_pointer (gimple_call_arg (call, i))
            && !is_only_read_through (parameter_once_inlined (call, i), depth))
          return false;
      return gimple_call_fndecl (call) && !gimple_call_chain (call)
             && (!result || TREE_CODE (result) == SSA_NAME);
    }
  return is_gimple_assign (stmt) && !gimple_store_p (stmt)
         && (gimple_assign_load_p (stmt)
             || is_only_read_through (gimple_assign_lhs (stmt), depth));
}

bool
is_only_read_through (tree pointer, int depth)
{
  imm_use_iterator each;
  use_operand_p use;
  if (!pointer || TREE_CODE (pointer) != SSA_NAME || depth > MAX_DEPTH)
    return false;
  FOR_EACH_IMM_USE_FAST (use, each, pointer)
    if (!only_reads (
            USE_STMT (use), [&] (tree operand) { return operand == pointer; },
            depth + 1))
      return false;
  return true;
}

/* GCC finds that an address is only read through once it has inlined.  */

bool
is_only_read (varpool_node *variable)
{
  if (!variable->all_refs_explicit_p () || variable->alias
      || variable->get_section () || TREE_THIS_VOLATILE (variable->decl))
    return false;
  auto is_address = [&] (tree operand) {
    return TREE_CODE (operand) == ADDR_EXPR
           && get_base_address (TREE_OPERAND (operand, 0)) == variable->decl;
  };
  ipa_ref *use;
  for (int i = 0; variable->iterate_referring (i, use); i++)
    if (use->use != IPA_REF_LOAD
        && (use->use != IPA_REF_ADDR || !use->stmt
            || !only_reads (use->stmt, is_address, 0)))
      return false;
  return true;
}

} // namespace

void
ncx_folded_math_find_constants ()
{
  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
    if (optimize && flag_ipa_reference_addressable && is_only_read (variable))
      TREE_READONLY (variable->decl) = 1;
}

bool
ncx_math_bits_matter ()
{
  return optimize && !ncx_options.vector_math
         && !flag_unsafe_math_optimizations;
}

bool
ncx_math_is_inexact (const gcall *call)
{
  return is_mathematical (call) && !is_exact (call);
}

bool
ncx_math_is_power (const gcall *call)
{
  return is_mathematical (call) && calls (call, { BUILT_IN_POW });
}

void
ncx_folded_math_keep ()
{
  if (!ncx_math_bits_matter ())
    return;
  std::map<class loop *, asker> askers;
  std::set<gcall *> seen;
  for (const ncx_region &region : ncx_regions_find ())
    for (gcall *call : region.calls)
      if (region.is_parallel () && ncx_math_is_inexact (call))
        if (class loop *loop = loop_around (region, call))
          if (seen.insert (call).second)
            askers.try_emplace (loop, loop).first->second.prepare (call);
}
