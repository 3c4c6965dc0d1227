/* Summarise one function.  Each pointer gets an origin: the arguments that it
   may derive from, or anywhere once it is loaded from memory.  A load or store
   then counts for the origin of its address, and so does what a callee does
   through its arguments.  */

#include "gcc/reading/summary-local.h"

#include "gcc/reading/reader.h"
#include "gcc/traversal.h"
#include "model/cost.h"

/* A function with more is taken to reach anywhere.  */
static const size_t most_places = 128;

static const ncx_origin own = { 0, false, 0 }, anywhere = { 0, true, 0 };

static bool
is_own (ncx_origin origin)
{
  return !origin.arguments && !origin.is_anywhere;
}

static ncx_origin
operator| (ncx_origin a, ncx_origin b)
{
  int offset = !a.arguments                           ? b.offset
               : !b.arguments || a.offset == b.offset ? a.offset
                                                      : int (NCX_ANY_EXTENT);
  return { a.arguments | b.arguments, a.is_anywhere || b.is_anywhere, offset };
}

/* ORIGIN plus BYTES, which may be negative for unknown.  */

static ncx_origin
moved (ncx_origin origin, HOST_WIDE_INT bytes)
{
  if (origin.arguments)
    origin.offset = bytes < 0 || bytes > NCX_ANY_EXTENT - origin.offset
                        ? int (NCX_ANY_EXTENT)
                        : origin.offset + bytes;
  return origin;
}

static bool
is_small (tree number)
{
  return tree_fits_uhwi_p (number) && tree_to_uhwi (number) <= NCX_ANY_EXTENT;
}

static const gassign *
assignment_of (tree value)
{
  return TREE_CODE (value) == SSA_NAME
             ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value))
             : nullptr;
}

/* GCC's own test works only in the current function.  */

static bool
is_inside (const class loop *loop, basic_block block)
{
  return block->loop_father == loop
         || flow_loop_nested_p (loop, block->loop_father);
}

/* The greatest value of COUNTER in the block USER, if it counts up from a
   constant that is not negative to a small one; else -1.  */

static HOST_WIDE_INT
last_count (const gphi *counter, basic_block user)
{
  basic_block header = gimple_bb (counter);
  const class loop *loop = header->loop_father;
  tree name = gimple_phi_result (counter);
  const gcond *test
      = safe_dyn_cast<gcond *> (gsi_stmt (gsi_last_nondebug_bb (header)));
  if (!test || header != loop->header || user == header
      || !is_inside (loop, user) || gimple_cond_lhs (test) != name
      || (gimple_cond_code (test) != LT_EXPR
          && gimple_cond_code (test) != LE_EXPR)
      || !is_small (gimple_cond_rhs (test)))
    return -1;
  edge leave
      = EDGE_SUCC (header, !(EDGE_SUCC (header, 0)->flags & EDGE_FALSE_VALUE));
  for (unsigned i = 0; i < gimple_phi_num_args (counter); i++)
    {
      tree value = gimple_phi_arg_def (counter, i);
      const gassign *step = assignment_of (value);
      if (step && gimple_assign_rhs_code (step) == PLUS_EXPR
              ? gimple_assign_rhs1 (step) != name || gimple_bb (step) == header
                    || !is_inside (loop, gimple_bb (step))
                    || !is_small (gimple_assign_rhs2 (step))
              : !is_small (step && gimple_assign_single_p (step)
                               ? gimple_assign_rhs1 (step)
                               : value))
        return -1;
    }
  return is_inside (loop, leave->dest)
             ? -1
             : tree_to_shwi (gimple_cond_rhs (test))
                   - (gimple_cond_code (test) == LT_EXPR);
}

/* The greatest that the number BYTES can be in the block USER, if it is small
   and never negative; else -1.  It looks through DEPTH operations.  */

static HOST_WIDE_INT
distance (tree bytes, basic_block user = nullptr, int depth = 6)
{
  if (TREE_CODE (bytes) == INTEGER_CST)
    return is_small (bytes) ? tree_to_shwi (bytes) : -1;
  if (TREE_CODE (bytes) != SSA_NAME || !INTEGRAL_TYPE_P (TREE_TYPE (bytes))
      || TYPE_PRECISION (TREE_TYPE (bytes)) < 16 || !depth)
    return -1;
  if (const gphi *counter = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (bytes)))
    return last_count (counter, user);
  const gassign *stmt = assignment_of (bytes);
  tree_code code = stmt ? gimple_assign_rhs_code (stmt) : ERROR_MARK;
  bool is_binary = code == PLUS_EXPR || code == MULT_EXPR;
  if (!is_binary && !CONVERT_EXPR_CODE_P (code) && code != SSA_NAME)
    return -1;
  HOST_WIDE_INT a
      = distance (gimple_assign_rhs1 (stmt), gimple_bb (stmt), depth - 1);
  HOST_WIDE_INT b = is_binary ? distance (gimple_assign_rhs2 (stmt),
                                          gimple_bb (stmt), depth - 1)
                              : 0;
  HOST_WIDE_INT most = code == MULT_EXPR ? a * b : a + b;
  return a < 0 || b < 0 || most > NCX_ANY_EXTENT ? -1 : most;
}

/* The furthest that REFERENCE may start in its base; negative if that is
   unknown.  A bit-field shares its bytes with its neighbours.  */

static HOST_WIDE_INT
offset_in_base (tree reference)
{
  poly_int64 offset, size, span;
  bool is_reversed;
  if (TREE_CODE (reference) == COMPONENT_REF
      && DECL_BIT_FIELD_TYPE (TREE_OPERAND (reference, 1)))
    return -1;
  if (get_addr_base_and_unit_offset (reference, &offset))
    return offset.to_constant ();
  get_ref_base_and_extent (reference, &offset, &size, &span, &is_reversed);
  return known_size_p (span) && known_size_p (size) && known_ge (offset, 0)
             ? (offset + span - size).to_constant () / BITS_PER_UNIT
             : -1;
}

ncx_origin
ncx_summary_builder::origin_of_base (tree base) const
{
  if (TREE_CODE (base) == MEM_REF)
    return moved (origin_of (TREE_OPERAND (base, 0)),
                  distance (TREE_OPERAND (base, 1)));
  if (DECL_P (base))
    return is_global_var (base) && !TREE_READONLY (base) ? anywhere : own;
  return CONSTANT_CLASS_P (base) ? own : anywhere;
}

ncx_origin
ncx_summary_builder::origin_of (tree pointer) const
{
  if (TREE_CODE (pointer) == ADDR_EXPR)
    return moved (
        origin_of_base (get_base_address (TREE_OPERAND (pointer, 0))),
        offset_in_base (TREE_OPERAND (pointer, 0)));
  if (TREE_CODE (pointer) == SSA_NAME && POINTER_TYPE_P (TREE_TYPE (pointer)))
    return m_origins[SSA_NAME_VERSION (pointer)];
  return integer_zerop (pointer) ? own : anywhere;
}

static bool
allocates (const gimple *stmt)
{
  return gimple_call_builtin_p (stmt, BUILT_IN_MALLOC)
         || gimple_call_builtin_p (stmt, BUILT_IN_CALLOC)
         || gimple_alloca_call_p (stmt);
}

ncx_origin
ncx_summary_builder::origin_of_result (const gimple *stmt) const
{
  if (is_gimple_assign (stmt) && !gimple_assign_load_p (stmt)
      && (gimple_assign_single_p (stmt) || gimple_assign_cast_p (stmt)
          || gimple_assign_rhs_code (stmt) == POINTER_PLUS_EXPR))
    return moved (origin_of (gimple_assign_rhs1 (stmt)),
                  gimple_assign_rhs_code (stmt) == POINTER_PLUS_EXPR
                      ? distance (gimple_assign_rhs2 (stmt), gimple_bb (stmt))
                      : 0);
  if (gimple_code (stmt) != GIMPLE_PHI)
    return allocates (stmt) ? own : anywhere;
  ncx_origin all = own;
  for (unsigned i = 0; i < gimple_phi_num_args (stmt); i++)
    all = all | origin_of (gimple_phi_arg_def (as_a<const gphi *> (stmt), i));
  return all;
}

/* Where the value that NAME has on entry to FUNCTION points.  */

static ncx_origin
origin_on_entry (tree function, tree name)
{
  int number = 0;
  for (tree each = DECL_ARGUMENTS (function);
       each && number < NCX_SUMMARY_ARGUMENTS;
       each = DECL_CHAIN (each), number++)
    if (each == SSA_NAME_VAR (name))
      return { UINT64_C (1) << number, false, 0 };
  return SSA_NAME_VAR (name) && VAR_P (SSA_NAME_VAR (name)) ? own : anywhere;
}

/* Origins only grow, and each growth is passed on to the name's users.  */

void
ncx_summary_builder::find_origins ()
{
  m_origins.assign (vec_safe_length (SSANAMES (m_body)), own);
  std::vector<tree> open;
  unsigned i;
  tree name;
  FOR_EACH_SSA_NAME (i, name, m_body)
    open.push_back (name);
  while (!open.empty ())
    {
      name = open.back ();
      open.pop_back ();
      if (!name || TREE_CODE (name) != SSA_NAME
          || !POINTER_TYPE_P (TREE_TYPE (name)))
        continue;
      ncx_origin &old = m_origins[SSA_NAME_VERSION (name)];
      ncx_origin now = SSA_NAME_IS_DEFAULT_DEF (name)
                           ? origin_on_entry (m_body->decl, name)
                           : origin_of_result (SSA_NAME_DEF_STMT (name));
      if (now.arguments == old.arguments && now.is_anywhere == old.is_anywhere
          && now.offset == old.offset)
        continue;
      old = now;
      imm_use_iterator at;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST (use, at, name)
        open.push_back (gimple_code (USE_STMT (use)) == GIMPLE_PHI
                            ? gimple_phi_result (USE_STMT (use))
                            : gimple_get_lhs (USE_STMT (use)));
    }
}

void
ncx_summary_builder::add_place (ncx_summary_place place)
{
  for (const ncx_summary_place &old : m_places)
    if (old.variable == place.variable && old.alias_set == place.alias_set
        && old.is_write == place.is_write)
      return;
  if (m_places.size () < most_places)
    m_places.push_back (place);
  else
    summary.traits
        |= NCX_MAY_DO_HARM
           | (place.is_write ? NCX_MAY_WRITE_ANYWHERE : NCX_MAY_READ_ANYWHERE);
  summary.places = m_places.data ();
  summary.place_count = m_places.size ();
}

void
ncx_summary_builder::access (ncx_origin origin, int size, bool is_write)
{
  int end = moved (origin, size).offset;
  for (int i = 0; i < NCX_SUMMARY_EXTENTS; i++)
    if (origin.arguments >> i & 1)
      summary.extents[i] = MAX (summary.extents[i], end);
  (is_write ? summary.writes : summary.reads) |= origin.arguments;
  if (origin.is_anywhere)
    summary.traits
        |= is_write ? NCX_MAY_WRITE_ANYWHERE : NCX_MAY_READ_ANYWHERE;
}

static bool
has_fixed_place (tree reference)
{
  while (TREE_CODE (reference) == COMPONENT_REF
         && !TREE_OPERAND (reference, 2))
    reference = TREE_OPERAND (reference, 0);
  return DECL_P (reference);
}

static uint32_t
traits_of_mention (tree base)
{
  return VAR_P (base) && DECL_THREAD_LOCAL_P (base) ? NCX_MAY_USE_THREAD : 0;
}

/* With wrong arguments, a store with a subscript could land anywhere.  */

void
ncx_summary_builder::read_reference (gimple *stmt, tree base, tree reference)
{
  bool is_write = reference == gimple_get_lhs (stmt);
  ncx_origin origin = origin_of_base (base);
  summary.traits |= traits_of_mention (base);
  if (is_write && (!has_fixed_place (reference) || is_global_var (base)))
    summary.traits |= NCX_MAY_DO_HARM;
  if (is_write && !is_own (origin)
      && ncx_type_holds_address (TREE_TYPE (reference)))
    summary.traits |= NCX_MAY_KEEP_POINTERS;
  if (!DECL_P (base))
    {
      summary.traits |= NCX_MAY_DEREFERENCE;
      access (moved (origin, offset_in_base (reference)),
              MIN (int_size_in_bytes (TREE_TYPE (reference)), NCX_ANY_EXTENT),
              is_write);
    }
  if (!is_own (origin))
    add_place ({ DECL_P (base) ? int (DECL_UID (base)) : 0,
                 get_alias_set (reference),
                 !DECL_P (base) || may_be_aliased (base), is_write });
}

void
ncx_summary_builder::read_statement (gimple *stmt, int64_t frequency)
{
  auto visit = [] (gimple *at, tree base, tree reference, void *builder) {
    static_cast<ncx_summary_builder *> (builder)->read_reference (at, base,
                                                                  reference);
    return false;
  };
  auto visit_address = [] (gimple *, tree base, tree, void *builder) {
    static_cast<ncx_summary_builder *> (builder)->summary.traits
        |= traits_of_mention (base);
    return false;
  };
  expansion.size = ++expansion.own_size;
  tree result = gimple_get_lhs (stmt);
  if (gimple_vuse (stmt) || gimple_code (stmt) == GIMPLE_COND
      || (result && FLOAT_TYPE_P (TREE_TYPE (result))))
    summary.cost += frequency;
  if (gimple_code (stmt) == GIMPLE_ASM || gimple_has_volatile_ops (stmt))
    summary.traits |= NCX_MAY_DO_ANYTHING;
  walk_stmt_load_store_addr_ops (stmt, this, visit, visit, visit_address);

  const gcall *call = dyn_cast<const gcall *> (stmt);
  if (!call)
    return;
  sites.push_back ({ call, {}, frequency });
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    sites.back ().arguments.push_back (origin_of (gimple_call_arg (call, i)));
}

ncx_summary_builder::ncx_summary_builder (function *body) : m_body (body)
{
  find_origins ();
  for (gimple *stmt : ncx_function_statements (body))
    {
      int depth = bb_loop_depth (gimple_bb (stmt));
      int64_t frequency = 1;
      for (int d = 0; d < depth && frequency < NCX_COST_MOST; d++)
        frequency *= NCX_UNKNOWN_TRIPS;
      expansion.has_loops |= depth > 0;
      if (!gimple_clobber_p (stmt))
        read_statement (stmt, frequency);
    }
}

bool
ncx_summary_builder::add (const ncx_call_site &site, const ncx_summary &callee)
{
  ncx_summary old = summary;
  bool frees = callee.is_library && callee.traits & NCX_MAY_ALLOCATE;
  summary.traits |= callee.traits;
  summary.obstacle = summary.obstacle ? summary.obstacle : callee.obstacle;
  if (!summary.stateful_callee
      && EDGE_COUNT (gimple_bb (site.call)->succs) > 0)
    summary.stateful_callee = callee.stateful_callee;
  for (size_t i = 0; i < site.arguments.size (); i++)
    {
      uint64_t bit = UINT64_C (1) << MIN (i, NCX_SUMMARY_ARGUMENTS - 1);
      int extent = ncx_summary_extent (&callee, i);
      if (callee.reads & bit)
        access (site.arguments[i], extent, false);
      if (callee.writes & bit)
        access (site.arguments[i], extent, true);
      if (callee.writes & bit && frees && !is_own (site.arguments[i]))
        summary.traits |= NCX_MAY_DO_ANYTHING;
    }
  if (callee.is_library && (callee.reads || callee.writes))
    {
      summary.traits |= NCX_MAY_DEREFERENCE;
      add_place ({ 0, 0, true, callee.writes != 0 });
    }
  if (callee.is_library && (callee.writes || callee.traits & NCX_MAY_ALLOCATE))
    summary.traits |= NCX_MAY_DO_HARM;
  for (int i = 0;
       &callee != &summary && !(summary.traits & NCX_MAY_DO_ANYTHING)
       && i < callee.place_count;
       i++)
    add_place (callee.places[i]);
  return summary.traits != old.traits || summary.reads != old.reads
         || summary.writes != old.writes || summary.obstacle != old.obstacle
         || summary.stateful_callee != old.stateful_callee
         || summary.place_count != old.place_count
         || memcmp (summary.extents, old.extents, sizeof old.extents) != 0;
}
