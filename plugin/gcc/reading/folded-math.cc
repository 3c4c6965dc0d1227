/* Make each call of libm give what it does in plain gcc's build, as
   plain-build.cc has found.  Kernels, launches and NCX's inlining would lead
   GCC to other decisions, so none is left to it:

       gcc computes every copy      x = 3.0;
       it computes some copies      x = v == 27 ? 3.0 : cbrt (v);
       it calls libm                x = cbrt (27 * one);

   ONE is read from memory, and is there only where an argument might turn out
   constant.  The arguments of fmin and fmax get gcc's order, and the callee is
   later replaced with one that GCC does not take to commute.

   Tests: testsuite/ncx.dg/regressions/libm-*.c.  */

#include "gcc/reading/folded-math.h"

#include "gcc/reading/plain-build.h"
#include "gcc/traversal.h"

namespace
{

enum
{
  MAX_SIZE = 200,   /* Operations in one argument.  */
  MAX_UNROLLED = 64 /* Trips of a loop whose counter may become constant.  */
};

std::set<unsigned> matched; /* The DECL_UIDs of rewritten functions.  */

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
past_copies (tree value)
{
  while (TREE_CODE (value) == SSA_NAME
         && (gimple_assign_ssa_name_copy_p (SSA_NAME_DEF_STMT (value))
             || (gimple_assign_single_p (SSA_NAME_DEF_STMT (value))
                 && is_gimple_min_invariant (
                     gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value))))))
    value = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  return value;
}

/* Might the loop with this HEADER be unrolled completely?  */

bool
is_short (basic_block header)
{
  gcond *test = safe_dyn_cast<gcond *> (last_nondebug_stmt (header));
  tree bound = test ? past_copies (gimple_cond_rhs (test)) : NULL_TREE;
  return bound && tree_fits_shwi_p (bound)
         && abs_hwi (tree_to_shwi (bound)) <= MAX_UNROLLED;
}

/* Is REFERENCE in a constant or in a local variable?  */

bool
is_transparent (tree reference)
{
  tree base = get_base_address (reference);
  if (TREE_CODE (base) == MEM_REF)
    {
      tree pointer = past_copies (TREE_OPERAND (base, 0));
      if (TREE_CODE (pointer) != ADDR_EXPR)
        return false;
      base = get_base_address (TREE_OPERAND (pointer, 0));
    }
  return VAR_P (base) && (TREE_READONLY (base) || !is_global_var (base));
}

/* Might GCC find VALUE constant in a kernel?  SEEN has the names passed.  */

bool
may_be_constant (tree value, std::set<tree> &seen)
{
  if (TREE_CODE (value) != SSA_NAME || !seen.insert (value).second)
    return true;
  gimple *source = SSA_NAME_DEF_STMT (value);
  basic_block block = gimple_bb (source);
  if (SSA_NAME_IS_DEFAULT_DEF (value) || seen.size () > MAX_SIZE
      || (gimple_assign_load_p (source)
          && !is_transparent (gimple_assign_rhs1 (source)))
      || (is_gimple_call (source) && !gimple_call_builtin_p (source))
      || (is_a<gphi *> (source) && block == block->loop_father->header
          && !is_short (block)))
    return false;
  ssa_op_iter each;
  use_operand_p use;
  FOR_EACH_PHI_OR_STMT_USE (use, source, each, SSA_OP_USE)
  if (!may_be_constant (USE_FROM_PTR (use), seen))
    return false;
  return true;
}

bool
may_be_constant (tree value)
{
  std::set<tree> seen;
  return may_be_constant (value, seen);
}

/* A variable that holds 1 of TYPE, though GCC cannot count on that.  */

tree
hidden_one (tree type)
{
  tree variable
      = build_decl (UNKNOWN_LOCATION, VAR_DECL,
                    create_tmp_var_name ("ncx_one"), TYPE_MAIN_VARIANT (type));
  TREE_STATIC (variable) = DECL_ARTIFICIAL (variable) = 1;
  DECL_IGNORED_P (variable) = DECL_PRESERVE_P (variable) = 1;
  DECL_INITIAL (variable) = build_one_cst (type);
  varpool_node::add (variable);
  return variable;
}

/* Keep GCC from computing CALL, or from making arithmetic of it.  */

void
hide (gcall *call)
{
  unsigned last = gimple_call_num_args (call) - 1;
  tree argument = gimple_call_arg (call, last), type = TREE_TYPE (argument);
  bool is_plain_power
      = ncx_math_is_power (call)
        && (TREE_CODE (past_copies (argument)) != REAL_CST
            || real_minus_onep (past_copies (argument))
            || real_equal (TREE_REAL_CST_PTR (past_copies (argument)),
                           &dconst2));
  if (!SCALAR_FLOAT_TYPE_P (type) || !may_be_constant (argument)
      || !(is_plain_power || may_be_constant (gimple_call_arg (call, 0))))
    return;
  gimple_seq code = nullptr;
  tree one = make_ssa_name (type);
  gimple_seq_add_stmt (&code, gimple_build_assign (one, hidden_one (type)));
  gimple_call_set_arg (call, last,
                       add_operation (&code, type, MULT_EXPR, argument, one));
  annotate_all_with_location (code, gimple_location (call));
  gimple_stmt_iterator at = gsi_for_stmt (call);
  gsi_insert_seq_before (&at, code, GSI_SAME_STMT);
  update_stmt (call);
}

tree
constant_of (const gcall *call, const ncx_call_fate &fate, unsigned argument)
{
  return native_interpret_expr (TREE_TYPE (gimple_call_arg (call, argument)),
                                fate.arguments[argument],
                                sizeof fate.arguments[argument]);
}

/* What CALL gives in a copy with that FATE, where its first argument is BASE
   if that is not constant.  */

tree
add_result (gimple_seq *code, const gcall *call, const ncx_call_fate &fate,
            tree base)
{
  tree type = gimple_call_return_type (call);
  combined_fn function = gimple_call_combined_fn (call);
  if (fate.outcome == ncx_call_fate::MULTIPLIED)
    return real_minus_onep (constant_of (call, fate, 1))
               ? add_operation (code, type, RDIV_EXPR, build_one_cst (type),
                                base)
               : add_operation (code, type, MULT_EXPR, base, base);
  tree first = constant_of (call, fate, 0);
  return gimple_call_num_args (call) == 1
             ? fold_const_call (function, type, first)
             : fold_const_call (function, type, first,
                                constant_of (call, fate, 1));
}

/* That result if CALL has the arguments of FATE, and else OTHERWISE.  libm is
   exact at zero, whose sign no comparison sees.  */

tree
add_choice (gimple_seq *code, const gcall *call, const ncx_call_fate &fate,
            tree otherwise)
{
  tree type = TREE_TYPE (otherwise), is_same = boolean_true_node;
  bool is_arithmetic = fate.outcome == ncx_call_fate::MULTIPLIED;
  for (unsigned i = is_arithmetic; i < gimple_call_num_args (call); i++)
    {
      tree constant = constant_of (call, fate, i);
      if (real_zerop (constant))
        return otherwise;
      is_same = add_operation (code, boolean_type_node, BIT_AND_EXPR, is_same,
                               add_operation (code, boolean_type_node, EQ_EXPR,
                                              gimple_call_arg (call, i),
                                              constant));
    }
  tree base = is_arithmetic ? add_operation (code, type, COND_EXPR, is_same,
                                             gimple_call_arg (call, 0),
                                             build_one_cst (type))
                            : NULL_TREE;
  return add_operation (code, type, COND_EXPR, is_same,
                        add_result (code, call, fate, base), otherwise);
}

/* Put in the place of CALL what all its copies become, by their FATE.  */

void
replace (gcall *call, const ncx_call_fate &fate)
{
  gimple_seq code = nullptr;
  tree value = add_result (&code, call, fate, gimple_call_arg (call, 0));
  gimple_seq_add_stmt (&code,
                       gimple_build_assign (gimple_call_lhs (call), value));
  annotate_all_with_location (code, gimple_location (call));
  gimple_stmt_iterator at = gsi_for_stmt (call);
  ncx_call_drop_memory (call);
  gsi_replace_with_seq (&at, code, true);
}

void
choose_among (gcall *call, const std::vector<ncx_call_fate> &folds)
{
  gimple_seq code = nullptr;
  tree result = gimple_call_lhs (call), value = copy_ssa_name (result);
  gimple_call_set_lhs (call, value);
  update_stmt (call);
  for (const ncx_call_fate &fate : folds)
    value = add_choice (&code, call, fate, value);
  gimple_seq_add_stmt (&code, gimple_build_assign (result, value));
  annotate_all_with_location (code, gimple_location (call));
  gimple_stmt_iterator at = gsi_for_stmt (call);
  gsi_insert_seq_after (&at, code, GSI_SAME_STMT);
}

/* The different ways in which gcc does without libm, of FATES.  */

std::vector<ncx_call_fate>
folds_of (const std::vector<ncx_call_fate> &fates)
{
  std::vector<ncx_call_fate> folds;
  for (const ncx_call_fate &fate : fates)
    if (fate.outcome >= ncx_call_fate::COMPUTED
        && std::none_of (folds.begin (), folds.end (),
                         [&] (const ncx_call_fate &old) {
                           return old.outcome == fate.outcome
                                  && !memcmp (old.arguments, fate.arguments,
                                              sizeof old.arguments);
                         }))
      folds.push_back (fate);
  return folds;
}

/* Of the copies of a call, the one that was inlined furthest is the one that
   runs.  */

void
order_arguments (gcall *call, const std::vector<ncx_call_fate> &fates)
{
  const ncx_call_fate *deepest = nullptr;
  auto depth = [] (const ncx_call_fate *fate) {
    return std::count_if (std::begin (fate->places), std::end (fate->places),
                          [] (location_t place) { return place; });
  };
  for (const ncx_call_fate &fate : fates)
    if (fate.outcome <= ncx_call_fate::COMMUTED
        && (!deepest || depth (&fate) >= depth (deepest)))
      deepest = &fate;
  if (!deepest || deepest->outcome != ncx_call_fate::COMMUTED)
    return;
  tree first = gimple_call_arg (call, 0);
  gimple_call_set_arg (call, 0, gimple_call_arg (call, 1));
  gimple_call_set_arg (call, 1, first);
  update_stmt (call);
}

void
match (gcall *call)
{
  std::vector<ncx_call_fate> fates = ncx_call_fates (call);
  std::vector<ncx_call_fate> folds = folds_of (fates);
  bool is_called
      = !optimize
        || std::any_of (fates.begin (), fates.end (),
                        [] (const ncx_call_fate &fate) {
                          return fate.outcome <= ncx_call_fate::COMMUTED;
                        });
  if (!is_called && folds.size () == 1)
    return replace (call, folds[0]);
  if (ncx_math_is_extremum (call))
    return order_arguments (call, fates);
  if (!folds.empty ())
    choose_among (call, folds);
  if (is_called)
    hide (call);
}

void
match_function (cgraph_node *node)
{
  if (!node->has_gimple_body_p () || !gimple_in_ssa_p (node->get_fun ())
      || !matched.insert (DECL_UID (node->decl)).second)
    return;
  std::vector<gcall *> calls = ncx_function_calls (node->get_fun ());
  for (gcall *call : calls)
    if (tree callee = gimple_call_fndecl (call))
      if (cgraph_node *other = cgraph_node::get (callee))
        match_function (other);

  calls.erase (std::remove_if (calls.begin (), calls.end (),
                               [] (const gcall *call) {
                                 return !ncx_math_is_at_stake (call);
                               }),
               calls.end ());
  if (calls.empty ())
    return;
  push_cfun (node->get_fun ());
  for (gcall *call : calls)
    match (call);
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
  pop_cfun ();
}

/* A declaration of libm's CALLEE that is not built in.  */

tree
plain_declaration (tree callee)
{
  tree copy = copy_node (callee);
  set_decl_built_in_function (copy, NOT_BUILT_IN, 0);
  SET_DECL_ASSEMBLER_NAME (copy, DECL_ASSEMBLER_NAME (callee));
  return copy;
}

const pass_data pin_pass_data
    = { GIMPLE_PASS, "*ncx_pin", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

/* Before GCC's first optimisation of a rewritten function, or of one that NCX
   has made, keep it from commuting fmin and fmax.  */

struct pin_pass : gimple_opt_pass
{
  pin_pass () : gimple_opt_pass (pin_pass_data, g) {}

  bool
  gate (function *body) override
  {
    return optimize && !matched.empty ()
           && (DECL_ARTIFICIAL (body->decl)
               || matched.count (DECL_UID (body->decl)));
  }

  unsigned
  execute (function *body) override
  {
    std::map<tree, tree> plain;
    for (gcall *call : ncx_function_calls (body))
      if (ncx_math_is_at_stake (call) && ncx_math_is_extremum (call))
        {
          tree callee = gimple_call_fndecl (call), &known = plain[callee];
          gimple_call_set_fndecl (
              call, known = known ? known : plain_declaration (callee));
        }
    if (!plain.empty ())
      cgraph_edge::rebuild_edges ();
    return 0;
  }
};

} // namespace

void
ncx_folded_math_match (const std::vector<cgraph_node *> &nodes)
{
  for (cgraph_node *node : nodes)
    match_function (node);
}

void
ncx_folded_math_register (const char *plugin_name)
{
  register_pass_info where
      = { new pin_pass, "local-fnsummary", 1, PASS_POS_INSERT_BEFORE };
  register_callback (plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}
