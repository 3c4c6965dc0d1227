/* Where a call may run, going by its summary or its ranges: on another thread
   as a task, or ahead of its turn on guessed arguments.  */

#include "gcc/speculate/callee-reach.h"

#include "options.h"
#include "gcc/reading/summaries.h"
#include "gcc/speculate/callee-models.h"

/* By DECL_UID; null if they are not known.  */
static std::map<unsigned, std::unique_ptr<ncx_call_ranges>> known_ranges;

/* A sanitizer or a profiler would see a wrong guess in the user's function,
   and --ncx-auto may yet give it a nest.  */

bool
ncx_callees_may_be_guessed ()
{
  return !flag_sanitize && !profile_arc_flag && !ncx_options.automatic;
}

ncx_call_freedom
ncx_call_freedom_of (const ncx_op *op)
{
  const gimple *call = static_cast<const gimple *> (op->native);
  if (gimple_call_internal_p (call) || gimple_call_builtin_p (call))
    return NCX_CALL_ANYWHERE;
  if (ncx_summary_is_self_contained (op->summary))
    return !op->summary->traits && ncx_callees_may_be_guessed ()
               ? NCX_CALL_ANYWHERE
               : NCX_CALL_NOWHERE;
  return DECL_IN_SYSTEM_HEADER (gimple_call_fndecl (call))
             ? NCX_CALL_OUTSIDE_SLICES
             : NCX_CALL_NOWHERE;
}

/* Under MPI, a function that accesses memory has hooks, which all ranks must
   run.  */

ncx_call_reach
ncx_call_reach_of (const ncx_op *call)
{
  const ncx_summary *summary = call->summary;
  if (summary->is_library || ncx_options.target.is_distributed
      || summary->traits
             & ~(NCX_ONLY_COMPUTES | NCX_MAY_ALLOCATE | NCX_MAY_LAUNCH
                 | NCX_MAY_DO_HARM)
      || ncx_summary_reaches_further (summary, true))
    return NCX_REACH_UNKNOWN;
  int reach = summary->writes  ? NCX_REACH_WRITES_ARGUMENTS
              : summary->reads ? NCX_REACH_READS_ARGUMENTS
                               : NCX_REACH_NOTHING;
  if (ncx_summary_reaches_further (summary, false))
    reach |= NCX_REACH_READS_ALL;
  return ncx_call_reach (reach);
}

/* A function that writes nothing is served well enough by its summary.  */

void
ncx_call_prepare_ranges (const gcall *call)
{
  tree function = gimple_call_fndecl (call);
  const ncx_summary *summary = ncx_call_summary (call);
  if (summary->is_library || ncx_options.target.is_distributed
      || (!summary->writes && !ncx_summary_reaches_further (summary, true))
      || known_ranges.count (DECL_UID (function)))
    return;
  auto &ranges = known_ranges[DECL_UID (function)];
  ranges.reset (new ncx_call_ranges);
  const ncx_callee_model *callee = ncx_callee_read (function);
  if (!callee
      || !ncx_call_ranges_find (callee, ncx_callee_find, ranges.get ()))
    ranges.reset ();
  ncx_callees_forget ();
}

const ncx_call_ranges *
ncx_call_ranges_of (const ncx_op *call)
{
  tree function = ncx_callee_decl (call);
  auto at = function ? known_ranges.find (DECL_UID (function))
                     : known_ranges.end ();
  return at == known_ranges.end () ? nullptr : at->second.get ();
}
