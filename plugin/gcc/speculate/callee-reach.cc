#include "gcc/speculate/callee-reach.h"

#include "options.h"
#include "gcc/reading/callees.h"
#include "gcc/directives/directive.h"

namespace
{

/* Where a pointer may point.  Each includes those before it.  */
enum origin
{
  OWN, /* To the function's own storage, or to constants.  */
  ARGUMENT,
  ANYWHERE
};

/* A function and all that it calls, taken together.  */
class study
{
public:
  explicit study (tree callee) { read_function (callee); }
  ncx_call_reach reach () const;
  bool may_run_on_guess () const;

  std::vector<ncx_call_read> reads;

private:
  void note_reference (gimple *stmt, tree base, tree reference);
  origin origin_of_base (tree base, std::set<tree> &seen);
  origin origin_of (tree pointer, std::set<tree> &seen);
  void access (origin where, bool is_write);
  void access_through (tree pointer, bool is_write);
  void read_builtin (const gcall *call);
  void read_call (const gcall *call);
  void read_function (tree callee);

  std::set<tree> m_functions;
  bool m_reads = false, m_writes = false, m_reads_all = false;
  bool m_passes_any = false, m_is_unknown = false;
  bool m_may_harm = false; /* If it is given wrong arguments.  */
};

bool
allocates (const gimple *stmt)
{
  return gimple_call_builtin_p (stmt, BUILT_IN_MALLOC)
         || gimple_call_builtin_p (stmt, BUILT_IN_CALLOC)
         || gimple_alloca_call_p (stmt);
}

origin
study::origin_of_base (tree base, std::set<tree> &seen)
{
  if (TREE_CODE (base) == MEM_REF)
    return origin_of (TREE_OPERAND (base, 0), seen);
  if (DECL_P (base))
    return is_global_var (base) && !TREE_READONLY (base) ? ANYWHERE : OWN;
  return CONSTANT_CLASS_P (base) ? OWN : ANYWHERE;
}

origin
study::origin_of (tree pointer, std::set<tree> &seen)
{
  if (TREE_CODE (pointer) == ADDR_EXPR)
    return origin_of_base (get_base_address (TREE_OPERAND (pointer, 0)), seen);
  if (TREE_CODE (pointer) != SSA_NAME || !POINTER_TYPE_P (TREE_TYPE (pointer)))
    return integer_zerop (pointer) ? OWN : ANYWHERE;
  if (SSA_NAME_IS_DEFAULT_DEF (pointer))
    return ARGUMENT;
  gimple *stmt = SSA_NAME_DEF_STMT (pointer);
  if (!seen.insert (pointer).second || allocates (stmt))
    return OWN;
  if (is_gimple_assign (stmt) && !gimple_assign_load_p (stmt)
      && (gimple_assign_single_p (stmt) || gimple_assign_cast_p (stmt)
          || gimple_assign_rhs_code (stmt) == POINTER_PLUS_EXPR))
    return origin_of (gimple_assign_rhs1 (stmt), seen);
  if (gimple_code (stmt) != GIMPLE_PHI)
    return ANYWHERE;
  origin widest = OWN;
  for (unsigned i = 0; i < gimple_phi_num_args (stmt); i++)
    widest = std::max (widest, origin_of (gimple_phi_arg_def (stmt, i), seen));
  return widest;
}

void
study::access (origin where, bool is_write)
{
  if (where == ARGUMENT)
    (is_write ? m_writes : m_reads) = true;
  else if (where == ANYWHERE)
    (is_write ? m_is_unknown : m_reads_all) = true;
}

void
study::access_through (tree pointer, bool is_write)
{
  std::set<tree> seen;
  access (origin_of (pointer, seen), is_write);
}

void
study::read_builtin (const gcall *call)
{
  std::set<tree> seen;
  if (gimple_call_flags (call) & ECF_PURE)
    reads.push_back ({ 0, true, 0 });
  else
    m_may_harm
        |= associated_internal_fn (gimple_call_fndecl (call)) == IFN_LAST;
  switch (DECL_FUNCTION_CODE (gimple_call_fndecl (call)))
    {
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMMOVE:
      access_through (gimple_call_arg (call, 1), false);
      gcc_fallthrough ();
    case BUILT_IN_MEMSET:
      return access_through (gimple_call_arg (call, 0), true);
    case BUILT_IN_FREE:
      m_is_unknown |= origin_of (gimple_call_arg (call, 0), seen) != OWN;
      return;
    case BUILT_IN_STACK_SAVE:
    case BUILT_IN_STACK_RESTORE:
      return;
    default:
      m_reads_all |= gimple_call_flags (call) & ECF_PURE;
      m_is_unknown
          |= !(gimple_call_flags (call) & ECF_PURE) && !allocates (call)
             && associated_internal_fn (gimple_call_fndecl (call)) == IFN_LAST;
    }
}

void
study::read_call (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (ncx_directive_begun_by (call) || ncx_directive_ended_by (call))
    {
      m_may_harm = true;
      return;
    }
  if (gimple_call_builtin_p (call, BUILT_IN_NORMAL))
    {
      if (!(gimple_call_flags (call) & ECF_CONST))
        read_builtin (call);
      return;
    }
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      std::set<tree> seen;
      tree argument = gimple_call_arg (call, i);
      m_passes_any |= POINTER_TYPE_P (TREE_TYPE (argument))
                      && origin_of (argument, seen) == ANYWHERE;
    }
  if (!gimple_call_internal_p (call)
      || !(gimple_call_flags (call) & ECF_CONST))
    read_function (callee);
}

bool
has_fixed_place (tree reference)
{
  while (TREE_CODE (reference) == COMPONENT_REF
         && !TREE_OPERAND (reference, 2))
    reference = TREE_OPERAND (reference, 0);
  return DECL_P (reference);
}

/* On a wrong guess, a store with a subscript could land anywhere.  A variable
   of each thread would be another one on a worker.  */

void
study::note_reference (gimple *stmt, tree base, tree reference)
{
  std::set<tree> seen;
  bool is_write = reference == gimple_get_lhs (stmt);
  origin where = origin_of_base (base, seen);
  m_is_unknown |= VAR_P (base) && DECL_THREAD_LOCAL_P (base);
  access (where, is_write);
  if (is_write)
    m_may_harm |= !has_fixed_place (reference) || is_global_var (base);
  else if (where != OWN && DECL_P (base))
    reads.push_back ({ int (DECL_UID (base)), may_be_aliased (base),
                       get_alias_set (reference) });
  else if (where != OWN)
    reads.push_back ({ 0, true, get_alias_set (reference) });
}

void
study::read_function (tree callee)
{
  auto visit = [] (gimple *stmt, tree base, tree reference, void *data) {
    static_cast<study *> (data)->note_reference (stmt, base, reference);
    return false;
  };
  auto visit_address = [] (gimple *, tree base, tree, void *data) {
    static_cast<study *> (data)->m_is_unknown
        |= VAR_P (base) && DECL_THREAD_LOCAL_P (base);
    return false;
  };
  cgraph_node *node = ncx_visible_body (callee);
  m_is_unknown |= !node;
  if (!node || !m_functions.insert (callee).second)
    return;
  basic_block block;
  FOR_EACH_BB_FN (block, node->get_fun ())
    for (auto at = gsi_start_nondebug_bb (block); !gsi_end_p (at);
         gsi_next_nondebug (&at))
      {
        gimple *stmt = gsi_stmt (at);
        if (gimple_clobber_p (stmt))
          continue;
        m_is_unknown |= gimple_code (stmt) == GIMPLE_ASM
                        || gimple_has_volatile_ops (stmt);
        walk_stmt_load_store_addr_ops (stmt, this, visit, visit,
                                       visit_address);
        if (const gcall *call = dyn_cast<const gcall *> (stmt))
          read_call (call);
      }
}

ncx_call_reach
study::reach () const
{
  if (m_is_unknown || (m_passes_any && m_writes))
    return NCX_REACH_UNKNOWN;
  int reach = m_writes  ? NCX_REACH_WRITES_ARGUMENTS
              : m_reads ? NCX_REACH_READS_ARGUMENTS
                        : NCX_REACH_NOTHING;
  if (m_reads_all || (m_passes_any && m_reads))
    reach |= NCX_REACH_READS_ALL;
  return ncx_call_reach (reach);
}

/* A sanitizer or a profiler would see a wrong guess in the user's function,
   and --ncx-auto may yet give it a nest.  */

bool
study::may_run_on_guess () const
{
  return !m_is_unknown && !m_may_harm && !flag_sanitize && !profile_arc_flag
         && !ncx_options.automatic;
}

std::map<unsigned, study> studies; /* By DECL_UID.  */

const study *
study_of (const ncx_op *op)
{
  tree callee = gimple_call_fndecl (static_cast<const gimple *> (op->native));
  auto at = callee ? studies.find (DECL_UID (callee)) : studies.end ();
  return at == studies.end () ? nullptr : &at->second;
}

/* Under MPI, a function that accesses memory has hooks, which all ranks must
   run.  */

const study *
study_unless_hooked (const ncx_op *op)
{
  return ncx_options.target.is_distributed ? nullptr : study_of (op);
}

} // namespace

void
ncx_callee_study (const gcall *call)
{
  if (tree callee = gimple_call_fndecl (call))
    studies.try_emplace (DECL_UID (callee), callee);
}

ncx_call_freedom
ncx_call_freedom_of (const ncx_op *op)
{
  const gimple *call = static_cast<const gimple *> (op->native);
  tree callee = gimple_call_fndecl (call);
  if (gimple_call_internal_p (call) || gimple_call_builtin_p (call))
    return NCX_CALL_ANYWHERE;
  if (ncx_callee_is_self_contained (callee))
    return study_of (op) && study_of (op)->may_run_on_guess ()
               ? NCX_CALL_ANYWHERE
               : NCX_CALL_NOWHERE;
  return DECL_IN_SYSTEM_HEADER (callee) ? NCX_CALL_OUTSIDE_SLICES
                                        : NCX_CALL_NOWHERE;
}

ncx_call_reach
ncx_call_reach_of (const ncx_op *call)
{
  const study *found = study_unless_hooked (call);
  return found ? found->reach () : NCX_REACH_UNKNOWN;
}

bool
ncx_call_find_reads (const ncx_op *call, ncx_call_reads *reads)
{
  const study *found = study_unless_hooked (call);
  if (!found || !found->may_run_on_guess ())
    return false;
  for (const ncx_call_read &read : found->reads)
    NCX_PUSH (reads->all, read);
  return true;
}
