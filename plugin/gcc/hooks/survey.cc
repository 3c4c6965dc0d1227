/* What each function of the file does, with its callees in the file: whether
   it has anything to announce, and whether it may spread data.

   A small function that cannot spread data gets a plain clone, which has no
   hooks and calls only plain clones.  Kernels and plain versions call that,
   so GCC inlines it wherever it would have inlined the original.

   The survey also shares out the file's window tests.  These take GCC several
   times as long to compile as the accesses themselves, so they go to the
   loops and functions that are smallest for how often they seem to run.  Other
   accesses just call the runtime.  */

#include "gcc/hooks/hooks.h"

#include "gcc/effort.h"
#include "gcc/hooks/bulk.h"
#include "gcc/hooks/warnings.h"
#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

namespace
{

/* A larger function would hardly be inlined, and can afford its own test.  */
const unsigned max_cloned_statements = 250;
/* Only hooked code calls the original, and beside so many statements with
   their hooks a call costs little.  */
const unsigned max_inlined_statements = 30;
/* Each launch has used up the time of a few, but some are left anyway.  */
const int window_tests_per_file = 600, window_tests_per_launch = 5,
          least_window_tests = 200;

struct facts
{
  bool has_hooks = false, may_spread = false;
  unsigned statements = 0;
  std::vector<tree> callers;
  tree clone = NULL_TREE;
};

/* The accesses of one loop, or those outside loops, which get their window
   tests together.  The lowest prices are served first.  */
struct group
{
  unsigned price, size;
};

/* By DECL_UID, so that the order is the same in every build.  */
std::map<unsigned, facts> functions;
unsigned highest_tested_price;
int launches;

/* The facts about the body that a call of CALLEE runs, if that is known.  */

facts *
facts_of (tree callee)
{
  if (!callee)
    return nullptr;
  auto found = functions.find (DECL_UID (callee));
  if (found == functions.end () || !ncx_hook_is_local (callee)
      || cgraph_node::get (callee)->get_availability () < AVAIL_AVAILABLE)
    return nullptr;
  return &found->second;
}

bool
passes_function (const gcall *call)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree type = type_argument_type (gimple_call_fntype (call), i + 1))
      if (FUNCTION_POINTER_TYPE_P (type))
        return true;
  return false;
}

bool
is_hooked_operand (gimple *, tree base, tree, void *)
{
  return ncx_hook_may_be_spread (base);
}

/* The price of tests for the SIZE accesses of LOOP.  A deep loop is likely to
   run often, unless a kernel runs in its place.  */

unsigned
price_of (class loop *loop, unsigned size)
{
  unsigned depth = ncx_hook_is_behind_launch (loop) ? 0 : loop_depth (loop);

  return depth > 1 ? CEIL (size, depth * depth) : size;
}

/* Note in FOUND what the current function does by itself, and add its accesses
   to GROUPS.  */

void
read_function (facts &found, std::vector<group> &groups)
{
  std::map<int, unsigned> by_loop;

  for (gimple *statement : ncx_function_statements (cfun))
    {
      found.statements++;
      found.has_hooks |= gimple_code (statement) == GIMPLE_ASM;
      if (!gimple_clobber_p (statement)
          && walk_stmt_load_store_ops (statement, nullptr, is_hooked_operand,
                                       is_hooked_operand))
        by_loop[gimple_bb (statement)->loop_father->num]++;

      gcall *call = dyn_cast<gcall *> (statement);
      launches += call && ncx_is_launch (call);
      if (facts *callee = call ? facts_of (gimple_call_fndecl (call)) : NULL)
        callee->callers.push_back (current_function_decl);
      else if (call)
        {
          found.has_hooks |= ncx_hook_call_has_hooks (call);
          found.may_spread |= ncx_hook_call_may_spread (call);
        }
    }
  found.has_hooks |= !by_loop.empty ();
  for (const auto &[number, size] : by_loop)
    groups.push_back ({ price_of (get_loop (cfun, number), size), size });
}

/* Give FACT to every function that can reach one that has it.  */

void
pass_to_callers (bool facts::*fact)
{
  std::vector<const facts *> waiting;

  for (const auto &[uid, found] : functions)
    if (found.*fact)
      waiting.push_back (&found);
  while (!waiting.empty ())
    {
      const facts *callee = waiting.back ();
      waiting.pop_back ();
      for (tree caller : callee->callers)
        if (facts &found = functions[DECL_UID (caller)]; !(found.*fact))
          {
            found.*fact = true;
            waiting.push_back (&found);
          }
    }
}

void
share_window_tests (std::vector<group> groups)
{
  unsigned total = 0;
  unsigned budget
      = MAX (window_tests_per_file - launches * window_tests_per_launch,
             least_window_tests);

  highest_tested_price = UINT_MAX;
  std::sort (groups.begin (), groups.end (),
             [] (group a, group b) { return a.price < b.price; });
  for (group each : groups)
    if ((total += each.size) > budget)
      highest_tested_price = MIN (highest_tested_price, each.price - 1);
}

bool
is_worth_cloning (tree function)
{
  const facts *found = facts_of (function);

  return found && !found->may_spread && !found->callers.empty ()
         && found->statements <= max_cloned_statements
         && opt_for_fn (function, optimize) && !DECL_STATIC_CHAIN (function)
         && !stdarg_p (TREE_TYPE (function))
         && tree_versionable_function_p (function);
}

/* A copy of NODE without hooks, which gets its warnings; or null.  */

cgraph_node *
clone_of (cgraph_node *node)
{
  if (!ncx_hook_is_wanted (node->decl)
      || !ncx_hook_function_has_hooks (node->decl))
    return nullptr;
  if (!is_worth_cloning (node->decl))
    return ncx_hook_warning_clone (node);

  cgraph_node *clone = node->create_version_clone_with_body (
      vNULL, nullptr, nullptr, nullptr, nullptr, "plain");
  facts_of (node->decl)->clone = clone->decl;
  if (facts_of (node->decl)->statements > max_inlined_statements
      && !DECL_DISREGARD_INLINE_LIMITS (node->decl))
    DECL_UNINLINABLE (node->decl) = true;
  return clone;
}

void
make_clones (const std::vector<cgraph_node *> &nodes)
{
  std::vector<cgraph_node *> clones;

  for (cgraph_node *node : nodes)
    if (cgraph_node *clone = clone_of (node))
      {
        DECL_NAME (clone->decl) = DECL_NAME (node->decl);
        ncx_hook_silence (node->get_fun ());
        clones.push_back (clone);
      }
  for (cgraph_node *clone : clones)
    {
      push_cfun (clone->get_fun ());
      for (gcall *call : ncx_function_calls (cfun))
        ncx_hook_call_plain_clone (call);
      cgraph_edge::rebuild_edges ();
      pop_cfun ();
    }
}

} // namespace

void
ncx_hook_survey (const std::vector<cgraph_node *> &nodes)
{
  std::vector<group> groups, unwanted;

  for (cgraph_node *node : nodes)
    if (!ncx_hook_is_library (node->decl))
      functions[DECL_UID (node->decl)];
  for (cgraph_node *node : nodes)
    if (functions.count (DECL_UID (node->decl)))
      {
        push_cfun (node->get_fun ());
        read_function (functions[DECL_UID (node->decl)],
                       ncx_hook_is_wanted (node->decl) ? groups : unwanted);
        pop_cfun ();
      }
  pass_to_callers (&facts::has_hooks);
  pass_to_callers (&facts::may_spread);
  share_window_tests (groups);
  make_clones (nodes);
}

bool
ncx_hook_function_has_hooks (tree function)
{
  return functions.at (DECL_UID (function)).has_hooks;
}

bool
ncx_hook_has_plain_clone (tree function)
{
  const facts *found = facts_of (function);

  return found && found->clone;
}

bool
ncx_hook_call_has_hooks (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);

  if (gimple_call_internal_p (call))
    return false;
  if (const facts *found = facts_of (callee))
    return found->has_hooks;
  return !callee || !ncx_hook_is_inert (callee);
}

bool
ncx_hook_call_may_spread (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);

  if (gimple_call_internal_p (call)
      || callee == ncx_runtime_decl (NCX_RT_CALL_NOTE)
      || callee == ncx_runtime_decl (NCX_RT_NEST_END)
      || callee == ncx_runtime_decl (NCX_RT_TOUCH_NEST)
      || gimple_call_flags (call) & (ECF_CONST | ECF_NORETURN))
    return false;
  if (const facts *found = facts_of (callee))
    return found->may_spread;
  return !callee || !ncx_hook_is_library (callee) || passes_function (call)
         || startswith (IDENTIFIER_POINTER (DECL_NAME (callee)), "ncx_");
}

void
ncx_hook_call_plain_clone (gcall *call)
{
  const facts *found = facts_of (gimple_call_fndecl (call));

  if (found && found->clone)
    {
      gimple_call_set_fndecl (call, found->clone);
      update_stmt (call);
    }
}

void
ncx_hook_choose_window_tests (ncx_hooks &hooks)
{
  std::map<class loop *, unsigned> by_loop;

  for (const ncx_hooked_access &access : hooks.accesses)
    by_loop[gimple_bb (access.statement)->loop_father]++;
  for (ncx_hooked_access &access : hooks.accesses)
    {
      class loop *loop = gimple_bb (access.statement)->loop_father;
      access.is_tested
          = price_of (loop, by_loop[loop]) <= highest_tested_price;
    }
}
