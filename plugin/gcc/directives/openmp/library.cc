/* The functions of <omp.h> in a team of one thread.  Their calls become
   constants, so that they do not stand in the way of a loop:

       work[omp_get_thread_num ()][k]   =>   work[0][k]

   A lock is never contended, so it is never taken.  The other functions, such
   as omp_get_wtime, are libgomp's.  */

#include "gcc/directives/openmp/openmp.h"

#include "gcc/spelling.h"

static const ncx_word values[] = {
  { "omp_get_thread_num", 0 },
  { "omp_get_num_threads", 1 },
  { "omp_get_max_threads", 1 },
  { "omp_get_thread_limit", 1 },
  { "omp_get_num_procs", 1 },
  { "omp_in_parallel", 0 },
  { "omp_get_active_level", 0 },
  { "omp_get_team_num", 0 },
  { "omp_get_num_teams", 1 },
  { "omp_get_max_teams", 1 },
  { "omp_get_num_devices", 0 },
  { "omp_is_initial_device", 1 },
  { "omp_test_lock", 1 },
  /* These return nothing.  */
  { "omp_set_num_threads", 0 },
  { "omp_init_lock", 0 },
  { "omp_init_lock_with_hint", 0 },
  { "omp_destroy_lock", 0 },
  { "omp_set_lock", 0 },
  { "omp_unset_lock", 0 },
  {},
};

/* VALUE, after the side effects of CALL's arguments.  */

static tree
replace_call (tree call, int value)
{
  tree type = TREE_TYPE (call), argument;
  tree result = VOID_TYPE_P (type) ? build_empty_stmt (EXPR_LOCATION (call))
                                   : build_int_cst (type, value);
  call_expr_arg_iterator arguments;
  FOR_EACH_CALL_EXPR_ARG (argument, arguments, call)
  if (TREE_SIDE_EFFECTS (argument))
    result = build2_loc (EXPR_LOCATION (call), COMPOUND_EXPR, type, argument,
                         result);
  return result;
}

static tree
fold_call (tree *node, int *, void *)
{
  tree callee
      = TREE_CODE (*node) == CALL_EXPR ? get_callee_fndecl (*node) : NULL;
  if (callee && DECL_NAME (callee) && DECL_EXTERNAL (callee)
      && (VOID_TYPE_P (TREE_TYPE (*node))
          || INTEGRAL_TYPE_P (TREE_TYPE (*node))))
    for (const ncx_word *word = values; word->spelling; word++)
      if (id_equal (DECL_NAME (callee), word->spelling))
        *node = replace_call (*node, word->value);
  return NULL_TREE;
}

void
ncx_openmp_fold_library (tree function)
{
  walk_tree (&DECL_SAVED_TREE (function), fold_call, NULL, NULL);
}
