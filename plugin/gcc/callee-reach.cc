#include "callee-reach.h"

#include "callees.h"
#include "directive.h"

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
  ncx_call_reach reach_of (tree callee);

private:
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
    return;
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

/* A variable of each thread would be another one on a worker.  */

void
study::read_function (tree callee)
{
  auto visit = [] (gimple *stmt, tree base, tree reference, void *data) {
    std::set<tree> seen;
    study *self = static_cast<study *> (data);
    self->m_is_unknown |= VAR_P (base) && DECL_THREAD_LOCAL_P (base);
    self->access (self->origin_of_base (base, seen),
                  reference == gimple_get_lhs (stmt));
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
study::reach_of (tree callee)
{
  read_function (callee);
  if (m_is_unknown || (m_passes_any && m_writes))
    return NCX_REACH_UNKNOWN;
  int reach = m_writes  ? NCX_REACH_WRITES_ARGUMENTS
              : m_reads ? NCX_REACH_READS_ARGUMENTS
                        : NCX_REACH_NOTHING;
  if (m_reads_all || (m_passes_any && m_reads))
    reach |= NCX_REACH_READS_ALL;
  return ncx_call_reach (reach);
}

std::map<unsigned, ncx_call_reach> known; /* By DECL_UID.  */

} // namespace

void
ncx_callee_study (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (callee && !known.count (DECL_UID (callee)))
    known[DECL_UID (callee)] = study ().reach_of (callee);
}

ncx_call_reach
ncx_callee_reach (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return callee && known.count (DECL_UID (callee)) ? known[DECL_UID (callee)]
                                                   : NCX_REACH_UNKNOWN;
}
