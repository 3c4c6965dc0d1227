/* Choose GCC's options for kernels, and for functions with many launches.

   Several of GCC's passes take time that grows with the square of a function,
   which is no matter at the sizes that people write.  A model with thousands
   of equations is one kernel, though, and each launch adds a dozen blocks to
   its function.  Such functions do without the passes that find least in them.
   Sizes decide, so a file compiles to the same code on any machine.

   Tests: testsuite/shell/compile-size.sh.  */

#include "gcc/effort.h"

#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

/* Statements from which on a kernel is large, and huge.  */
static const int large_size = 300, huge_size = 10000;

/* Blocks from which on a function is large.  Launches from which on it is not
   cloned, and is crowded.  */
static const int many_blocks = 100, several_launches = 8, many_launches = 40;

static void
drop_quadratic_passes (gcc_options &options)
{
  options.x_flag_gcse = options.x_flag_gcse_after_reload
      = options.x_flag_tree_pre = options.x_flag_code_hoisting = 0;
  options.x_flag_expensive_optimizations = 0;
  options.x_flag_ira_region = IRA_REGION_ONE;
  options.x_param_sccvn_max_alias_queries_per_access = 100;
  options.x_param_dse_max_alias_queries_per_store = 32;
}

/* -O2 vectorises only loops that need no remainder loop, which rules out a
   kernel's.  It gets the cost model of -O3, unless the user chose one.

   A large kernel does without the passes that compare all pairs of its
   accesses, and without a second vector loop for the remainder.  Nor does it
   move each expression to its one use: the whole chain of a long sum would go
   to its end, and all its terms would be spilled.  */

tree
ncx_kernel_optimisation (int statements)
{
  gcc_options options = global_options;
  if (!global_options_set.x_flag_vect_cost_model && !optimize_size)
    options.x_flag_vect_cost_model = VECT_COST_MODEL_DYNAMIC;
  if (statements >= large_size)
    options.x_flag_tree_loop_distribution
        = options.x_flag_tree_loop_distribute_patterns
        = options.x_flag_loop_interchange = options.x_flag_unroll_jam
        = options.x_flag_predictive_commoning
        = options.x_flag_gcse_after_reload = options.x_flag_tree_ter
        = options.x_param_vect_epilogues_nomask = 0;
  if (statements >= huge_size)
    drop_quadratic_passes (options);
  return build_optimization_node (&options, &global_options_set);
}

bool
ncx_is_launch (const gcall *call)
{
  for (ncx_runtime_symbol symbol :
       { NCX_RT_NEST_RUN, NCX_RT_NEST_QUEUE, NCX_RT_BANDS_RUN,
         NCX_RT_ORDERED_RUN, NCX_RT_INSPECTED_RUN, NCX_RT_GRAPH_LOOP_RUN,
         NCX_RT_TASK_GROUP_TAKE })
    if (gimple_call_fndecl (call) == ncx_runtime_decl (symbol))
      return true;
  return false;
}

/* GCC inlines any function that is called once, and at -O3 clones one for its
   constant arguments.  Next to launches neither gains anything: a call costs
   nothing there, and the kernels would not see the constants.

   Launches test the same few values again and again, so in a crowded function
   value ranges and jump threading have no end of paths to follow.  */

void
ncx_effort_limit ()
{
  tree function = current_function_decl;
  std::vector<gcall *> calls = ncx_function_calls (cfun);
  long launches = std::count_if (calls.begin (), calls.end (), ncx_is_launch);
  if (!launches || n_basic_blocks_for_fn (cfun) <= many_blocks
      || DECL_DISREGARD_INLINE_LIMITS (function))
    return;
  DECL_UNINLINABLE (function) = 1;
  if (launches < several_launches)
    return;

  gcc_options options = global_options, set = global_options_set;
  cl_optimization_restore (&options, &set, opts_for_fn (function));
  options.x_flag_ipa_cp_clone = 0;
  if (launches >= many_launches)
    {
      drop_quadratic_passes (options);
      options.x_flag_thread_jumps = options.x_flag_tree_vrp = 0;
    }
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function)
      = build_optimization_node (&options, &set);
}
