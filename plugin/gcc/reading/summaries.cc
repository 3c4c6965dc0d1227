/* Summarise the file's functions from the callees up.  Tarjan's algorithm
   finds the groups that call each other, and within a group summaries are
   added to each other until none grows.  So each body is read once, however
   often it is called.  */

#include "gcc/reading/summaries.h"

#include "gcc/directives/directive.h"
#include "gcc/reading/summary-local.h"
#include "gcc/regions.h"
#include "model/cost.h"
#include "libc/effects.h"

cgraph_node *
ncx_visible_body (tree callee)
{
  cgraph_node *node = callee ? cgraph_node::get (callee) : nullptr;
  if (!node || !node->has_gimple_body_p () || DECL_WEAK (callee)
      || !gimple_in_ssa_p (node->get_fun ()))
    return nullptr;
  return node;
}

bool
ncx_is_per_thread (tree callee)
{
  return id_equal (DECL_NAME (callee), "__errno_location")
         || id_equal (DECL_NAME (callee), "pthread_self");
}

namespace
{

struct entry : ncx_summary_builder
{
  entry (tree decl, int order)
      : ncx_summary_builder (DECL_STRUCT_FUNCTION (decl)),
        name (xstrdup (fndecl_name (decl))),
        is_constant (TREE_READONLY (decl)), lowest (order)
  {
  }

  const char *name;
  bool is_constant; /* So the user says.  */
  int lowest;       /* The first open function that it reaches.  */
  bool is_open = true;
  std::vector<entry *> callers;
};

std::map<unsigned, entry> entries; /* By DECL_UID.  */
int64_t file_size;

/* Large enough to mean "too much", and small enough to add up.  */
const int64_t most_size = INT32_MAX;

const ncx_libc_effect *
in_libc (tree callee)
{
  return callee && DECL_EXTERNAL (callee) && DECL_NAME (callee)
                 && (fndecl_built_in_p (callee)
                     || DECL_IN_SYSTEM_HEADER (callee))
             ? ncx_libc_find (IDENTIFIER_POINTER (DECL_NAME (callee)))
             : nullptr;
}

/* What is known of a function with neither a body nor a row in the table.  */

ncx_summary
summarise_unseen (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  int flags = gimple_call_flags (call);
  bool is_builtin
      = gimple_call_internal_p (call) || gimple_call_builtin_p (call);
  ncx_summary summary = {};
  summary.is_library = true;
  summary.cost
      = is_builtin || flags & ECF_CONST ? NCX_COST_LIBRARY : NCX_COST_UNSEEN;
  if (ncx_directive_begun_by (call) || ncx_directive_ended_by (call)
      || ncx_is_probe (call))
    summary.traits = NCX_MAY_LAUNCH | NCX_MAY_DO_HARM;
  else if (flags & ECF_CONST && !is_builtin)
    summary.traits
        = NCX_MAY_USE_THREAD
          | (callee && !ncx_is_per_thread (callee) ? 0 : NCX_MAY_DO_ANYTHING);
  else if (flags & ECF_CONST)
    summary.traits = 0;
  else if (gimple_call_builtin_p (call, BUILT_IN_NORMAL)
           && associated_internal_fn (callee) != IFN_LAST)
    summary.traits = NCX_MAY_SET_ERRNO;
  else if (is_builtin && flags & ECF_PURE)
    summary.reads = UINT64_MAX;
  else
    summary.traits = NCX_MAY_DO_ANYTHING | NCX_MAY_KEEP_POINTERS;
  return summary;
}

/* Is CALL, of a function with that SUMMARY and no body, sure to keep a loop
   in order?  Inlining may yet tell what a pointer in an argument is to.  */

bool
is_obstacle (const gcall *call, const ncx_summary &summary)
{
  tree pointer = gimple_call_fn (call);
  if (summary.traits
      & (NCX_MAY_PRINT | NCX_MAY_INPUT | NCX_MAY_EXIT | NCX_MAY_USE_STATE))
    return true;
  if (!(summary.traits & NCX_MAY_DO_ANYTHING) || !pointer)
    return false;
  if (TREE_CODE (pointer) == SSA_NAME)
    return gimple_assign_load_p (SSA_NAME_DEF_STMT (pointer));
  return !gimple_call_builtin_p (call);
}

const ncx_summary *
summary_without_body (const gcall *call)
{
  static std::map<std::array<uint64_t, 4>, ncx_summary> known;
  tree callee = gimple_call_fndecl (call);
  const ncx_libc_effect *effect = in_libc (callee);
  ncx_summary summary = effect ? effect->summary : summarise_unseen (call);
  bool is_in_way = is_obstacle (call, summary);
  auto [at, is_new] = known.emplace (
      std::array<uint64_t, 4>{ callee ? DECL_UID (callee) : 0, summary.traits,
                               summary.reads, is_in_way },
      summary);
  if (is_new && callee
      && ncx_libc_state_argument (fndecl_name (callee)) != NCX_STATE_NONE)
    at->second.stateful_callee = xstrdup (fndecl_name (callee));
  if (is_new && is_in_way)
    at->second.obstacle = callee ? xasprintf ("'%s'", fndecl_name (callee))
                                 : "a function through a pointer";
  return &at->second;
}

bool
has_own_summary (tree callee)
{
  return ncx_visible_body (callee) && !in_libc (callee);
}

entry *
entry_of (tree callee)
{
  auto at = callee ? entries.find (DECL_UID (callee)) : entries.end ();
  return at == entries.end () ? nullptr : &at->second;
}

const ncx_summary *
summary_of (const gcall *call)
{
  const entry *callee = entry_of (gimple_call_fndecl (call));
  return callee ? &callee->summary : summary_without_body (call);
}

/* Add to CALLER the cost and the size of the callees that are finished.  */

void
add_amounts (entry &caller)
{
  for (const ncx_call_site &site : caller.sites)
    {
      const entry *callee = entry_of (gimple_call_fndecl (site.call));
      bool recurs = callee && callee->is_open;
      int64_t cost
          = recurs ? int64_t (NCX_COST_UNSEEN) : summary_of (site.call)->cost;
      caller.summary.cost
          += MIN (MIN (site.frequency, NCX_COST_MOST) * cost, NCX_COST_MOST);
      caller.expansion.is_recursive |= recurs;
      if (!callee || recurs)
        continue;
      caller.expansion.size
          = MIN (caller.expansion.size + callee->expansion.size, most_size);
      caller.expansion.has_loops |= callee->expansion.has_loops;
    }
  caller.summary.cost = MIN (caller.summary.cost, NCX_COST_MOST);
  if (caller.expansion.is_recursive)
    caller.expansion = { 0, 0, false, true };
}

/* GROUP's functions call each other, and otherwise only finished ones.  */

void
finish (const std::vector<entry *> &group)
{
  for (bool has_grown = true; has_grown;)
    {
      has_grown = false;
      for (entry *each : group)
        for (const ncx_call_site &site : each->sites)
          has_grown |= each->add (site, *summary_of (site.call));
    }
  for (entry *each : group)
    add_amounts (*each);
  for (entry *each : group)
    {
      each->is_open = false;
      each->sites = {};
      if (each->is_constant)
        each->summary.obstacle = nullptr;
      else if (each->expansion.is_recursive && !each->summary.obstacle
               && !ncx_summary_is_confined (&each->summary))
        each->summary.obstacle = xasprintf ("the recursive '%s'", each->name);
    }
}

entry &
visit (tree function, std::vector<entry *> &open)
{
  int order = entries.size ();
  auto [at, is_new]
      = entries.try_emplace (DECL_UID (function), function, order);
  entry &self = at->second;
  if (!is_new)
    return self;

  size_t depth = open.size ();
  open.push_back (&self);
  file_size += self.expansion.own_size;
  for (const ncx_call_site &site : self.sites)
    if (tree decl = gimple_call_fndecl (site.call); has_own_summary (decl))
      {
        entry &callee = visit (decl, open);
        callee.callers.push_back (&self);
        if (callee.is_open)
          self.lowest = MIN (self.lowest, callee.lowest);
      }
  if (self.lowest == order)
    {
      finish ({ open.rbegin (), open.rend () - depth });
      open.resize (depth);
    }
  return self;
}

void
summarise_file ()
{
  if (!entries.empty ())
    return;
  std::vector<entry *> open;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (has_own_summary (node->decl))
      visit (node->decl, open);
}

void
note_launch (entry *function)
{
  if (!function || function->summary.traits & NCX_MAY_LAUNCH)
    return;
  function->summary.traits |= NCX_MAY_LAUNCH | NCX_MAY_DO_HARM;
  for (entry *caller : function->callers)
    note_launch (caller);
}

} // namespace

const ncx_summary *
ncx_call_summary (const gcall *call)
{
  summarise_file ();
  return summary_of (call);
}

const ncx_summary *
ncx_function_summary (tree function)
{
  summarise_file ();
  const entry *found = entry_of (function);
  return found ? &found->summary : nullptr;
}

ncx_expansion
ncx_expansion_of (tree callee)
{
  summarise_file ();
  const entry *found = entry_of (callee);
  return found ? found->expansion : ncx_expansion{};
}

int64_t
ncx_file_size ()
{
  summarise_file ();
  return file_size;
}

void
ncx_summary_note_launch ()
{
  note_launch (entry_of (current_function_decl));
}
