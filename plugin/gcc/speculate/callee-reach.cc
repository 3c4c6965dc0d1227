/* Where a call may run, going by its summary: on another thread as a task, or
   ahead of its turn on guessed arguments.  */

#include "gcc/speculate/callee-reach.h"

#include "options.h"

/* What a function that only computes may do.  */
static const uint32_t harmless
    = NCX_MAY_READ_ANYWHERE | NCX_MAY_DEREFERENCE | NCX_MAY_SET_ERRNO;

/* A sanitizer or a profiler would see a wrong guess in the user's function,
   and --ncx-auto may yet give it a nest.  */

static bool
may_run_on_guess (const ncx_summary *summary)
{
  return !(summary->traits & ~harmless) && !flag_sanitize && !profile_arc_flag
         && !ncx_options.automatic;
}

/* Under MPI, a function that accesses memory has hooks, which all ranks must
   run.  */

static bool
is_own_and_unhooked (const ncx_summary *summary)
{
  return !summary->is_library && !ncx_options.target.is_distributed;
}

ncx_call_freedom
ncx_call_freedom_of (const ncx_op *op)
{
  const gimple *call = static_cast<const gimple *> (op->native);
  if (gimple_call_internal_p (call) || gimple_call_builtin_p (call))
    return NCX_CALL_ANYWHERE;
  if (ncx_summary_is_self_contained (op->summary))
    return may_run_on_guess (op->summary) ? NCX_CALL_ANYWHERE
                                          : NCX_CALL_NOWHERE;
  return DECL_IN_SYSTEM_HEADER (gimple_call_fndecl (call))
             ? NCX_CALL_OUTSIDE_SLICES
             : NCX_CALL_NOWHERE;
}

ncx_call_reach
ncx_call_reach_of (const ncx_op *call)
{
  const ncx_summary *summary = call->summary;
  if (!is_own_and_unhooked (summary)
      || summary->traits
             & ~(harmless | NCX_MAY_ALLOCATE | NCX_MAY_LAUNCH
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

bool
ncx_call_find_reads (const ncx_op *call, ncx_call_reads *reads)
{
  const ncx_summary *summary = call->summary;
  if (!is_own_and_unhooked (summary) || !may_run_on_guess (summary))
    return false;
  for (int i = 0; i < summary->place_count; i++)
    NCX_PUSH (reads->all, ncx_call_read{ summary->places[i].variable,
                                         summary->places[i].is_pointed_at,
                                         summary->places[i].alias_set });
  return true;
}
