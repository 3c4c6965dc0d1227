/* Read the current function into the model: its loop tree, its blocks in
   reverse postorder, their edges and phis, and its SSA names.  Nothing in the
   function changes.  */

#include "gcc/reading/reader.h"

#include "gcc/reading/offset-pointers.h"
#include "gcc/traversal.h"

ncx_type
ncx_type_read (tree type)
{
  ncx_type result = {};
  result.kind = NCX_TYPE_OTHER;
  if (INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) <= 64)
    result.kind = NCX_TYPE_INTEGER;
  else if (POINTER_TYPE_P (type))
    result.kind = NCX_TYPE_POINTER;
  else if (SCALAR_FLOAT_TYPE_P (type) && !DECIMAL_FLOAT_TYPE_P (type))
    result.kind = NCX_TYPE_REAL;

  result.size = (int)int_size_in_bytes (type);
  result.bits = result.kind == NCX_TYPE_OTHER ? 8 * result.size
                                              : TYPE_PRECISION (type);
  result.is_signed = !POINTER_TYPE_P (type) && !TYPE_UNSIGNED (type);
  result.wraps = INTEGRAL_TYPE_P (type) && TYPE_OVERFLOW_WRAPS (type);
  /* A pointer to a variable-length array mentions its function's variables. */
  result.native
      = POINTER_TYPE_P (type) ? ptr_type_node : TYPE_MAIN_VARIANT (type);
  return result;
}

ncx_place
ncx_place_read (location_t location)
{
  location = LOCATION_LOCUS (location);
  expanded_location where = expand_location (location);
  return { where.file ? where.file : main_input_filename, where.line,
           where.column, location };
}

static int
inlining_depth (const gimple *stmt)
{
  int depth = 0;
  for (tree scope = gimple_block (stmt); scope && TREE_CODE (scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT (scope))
    depth += inlined_function_outer_scope_p (scope);
  return depth;
}

/* The first test that can end LOOP stands on the line of its `for'.  */

static location_t
loop_location (class loop *loop)
{
  location_t first = UNKNOWN_LOCATION;
  int least_depth = INT_MAX;
  for (edge exit : get_loop_exit_edges (loop))
    {
      gimple *test = last_nondebug_stmt (exit->src);
      location_t here = test ? gimple_location (test) : UNKNOWN_LOCATION;
      if (exit->src->loop_father != loop
          || LOCATION_LOCUS (here) == UNKNOWN_LOCATION)
        continue;
      int depth = inlining_depth (test);
      if (depth < least_depth
          || (depth == least_depth
              && linemap_location_before_p (line_table, LOCATION_LOCUS (here),
                                            first)))
        {
          first = LOCATION_LOCUS (here);
          least_depth = depth;
        }
    }
  return first ? first : DECL_SOURCE_LOCATION (current_function_decl);
}

ncx_loop *
ncx_reader::read_loop (class loop *native, ncx_loop *parent)
{
  ncx_loop *loop = m_loops[native] = NCX_NEW (ncx_loop);
  loop->parent = parent;
  loop->native = native;
  if (parent)
    {
      loop->header = m_blocks[native->header->index];
      loop->place = ncx_place_read (loop_location (native));
    }
  for (class loop *inner = native->inner; inner; inner = inner->next)
    NCX_PUSH (loop->children, read_loop (inner, loop));
  std::sort (loop->children.at, loop->children.at + loop->children.count,
             [] (const ncx_loop *a, const ncx_loop *b) {
               return a->header->order < b->header->order;
             });
  return loop;
}

/* The edges into BLOCK, a latch last.  */

static std::vector<edge>
incoming (basic_block block)
{
  std::vector<edge> edges;
  for (edge e : block->preds)
    if (e->src->index != ENTRY_BLOCK)
      edges.push_back (e);
  if (block == block->loop_father->header
      && edges[0]->src == block->loop_father->latch)
    std::swap (edges[0], edges[1]);
  return edges;
}

void
ncx_reader::read_edges (basic_block native)
{
  ncx_block *block = m_blocks[native->index];
  block->loop = m_loops[native->loop_father];
  for (edge e : incoming (native))
    NCX_PUSH (block->predecessors, m_blocks[e->src->index]);
  for (edge e : native->succs)
    {
      block->has_abnormal_edge |= (e->flags & EDGE_ABNORMAL) != 0;
      if (e->dest->index != EXIT_BLOCK)
        NCX_PUSH (block->successors, m_blocks[e->dest->index]);
    }
  if (block->successors.count == 2
      && EDGE_SUCC (native, 0)->flags & (EDGE_FALSE_VALUE | EDGE_EH))
    std::swap (block->successors.at[0], block->successors.at[1]);
}

void
ncx_reader::move_to (basic_block native, location_t location)
{
  m_block = m_blocks[native->index];
  if (LOCATION_LOCUS (location) != UNKNOWN_LOCATION)
    m_place = ncx_place_read (location);
}

/* An argument may be an address that takes operations to compute.  They go to
   the end of the predecessor, so branches are read after this.  */

void
ncx_reader::read_phis (basic_block native)
{
  for (gphi_iterator at = gsi_start_phis (native); !gsi_end_p (at);
       gsi_next (&at))
    {
      gphi *stmt = at.phi ();
      if (virtual_operand_p (gimple_phi_result (stmt)))
        continue;
      ncx_op *phi = ncx_op_new (NCX_OP_PHI, nullptr, nullptr, nullptr);
      for (edge e : incoming (native))
        {
          move_to (e->src, UNKNOWN_LOCATION);
          mention_all (stmt);
          NCX_PUSH (phi->operands, value (PHI_ARG_DEF_FROM_EDGE (stmt, e)));
        }
      phi->native = stmt;
      define (phi, gimple_phi_result (stmt));
      ncx_op_append (m_blocks[native->index], phi);
    }
}

static bool
ends_block (const gimple *stmt)
{
  return gimple_code (stmt) == GIMPLE_COND
         || gimple_code (stmt) == GIMPLE_SWITCH;
}

ncx_reader::ncx_reader ()
    : function (NCX_NEW (ncx_function)),
      m_blocks (last_basic_block_for_fn (cfun))
{
  std::vector<basic_block> order = ncx_ordered_blocks ();
  for (basic_block native : order)
    {
      ncx_block *block = m_blocks[native->index] = NCX_NEW (ncx_block);
      block->order = function->blocks.count;
      NCX_PUSH (function->blocks, block);
    }
  function->body = read_loop (current_loops->tree_root, nullptr);
  function->returns_pointer
      = POINTER_TYPE_P (TREE_TYPE (TREE_TYPE (current_function_decl)));
#ifdef TARGET_80387
  function->moves_quietly = optimize && optimize < 3 && !optimize_debug;
#endif
  function->alias_sets_conflict
      = [] (int a, int b) -> bool { return alias_sets_conflict_p (a, b); };

  for (basic_block native : order)
    read_edges (native);
  for (basic_block native : order)
    for (gimple_stmt_iterator at = gsi_start_bb (native); !gsi_end_p (at);
         gsi_next (&at))
      if (!ends_block (gsi_stmt (at)))
        read_statement (gsi_stmt (at));
  for (basic_block native : order)
    read_phis (native);
  for (basic_block native : order)
    {
      gimple *last = last_nondebug_stmt (native);
      if (last && ends_block (last))
        read_statement (last);
    }
}

ncx_value *
ncx_reader::name_value (tree name)
{
  ncx_value *&known = m_names[name];
  if (known)
    return known;

  tree variable = SSA_NAME_VAR (name);
  bool is_parameter = variable && TREE_CODE (variable) == PARM_DECL;
  ncx_value_kind kind = !SSA_NAME_IS_DEFAULT_DEF (name) ? NCX_VALUE_RESULT
                        : is_parameter                  ? NCX_VALUE_INPUT
                                                        : NCX_VALUE_UNDEFINED;
  known = ncx_value_new (kind, ncx_type_read (TREE_TYPE (name)));
  known->native = name;
  known->is_sole_pointer
      = kind == NCX_VALUE_INPUT && TYPE_RESTRICT (TREE_TYPE (variable));
  known->is_unmoved = ncx_pointer_is_unmoved (name);
  if (variable && DECL_NAME (variable) && !DECL_ARTIFICIAL (variable))
    {
      known->name = IDENTIFIER_POINTER (DECL_NAME (variable));
      known->variable = DECL_UID (DECL_ORIGIN (variable));
    }
  return known;
}

/* GCC computes libm's functions of constants itself, more exactly than libm
   does, so a kernel must see the constants that its loop would.  */

static tree
known_constant (tree operand)
{
  tree value = operand;
  while (optimize && TREE_CODE (value) == SSA_NAME
         && SCALAR_FLOAT_TYPE_P (TREE_TYPE (value))
         && gimple_assign_single_p (SSA_NAME_DEF_STMT (value)))
    value = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  return TREE_CODE (value) == REAL_CST ? value : operand;
}

ncx_value *
ncx_reader::value (tree operand)
{
  operand = known_constant (operand);
  if (TREE_CODE (operand) == SSA_NAME)
    return name_value (operand);
  if (TREE_CODE (operand) == ADDR_EXPR)
    return follow (TREE_OPERAND (operand, 0), false).address;

  ncx_type type = ncx_type_read (TREE_TYPE (operand));
  if (TREE_CODE (operand) == INTEGER_CST && ncx_type_is_discrete (type))
    return ncx_constant_new (type, TREE_INT_CST_LOW (operand));
  /* Equal literals are one value, so that expressions can be compared.  */
  ncx_value *&literal = m_literals[iterative_hash_expr (operand, type.size)];
  if (!literal || !ncx_types_equal (literal->type, type)
      || !operand_equal_p (static_cast<tree> (literal->native), operand))
    {
      literal = ncx_value_new (NCX_VALUE_LITERAL, type);
      literal->native = operand;
    }
  return literal;
}

ncx_value *
ncx_reader::value_aside (tree operand)
{
  /* What is computed here belongs to no block that a nest would copy.  */
  m_block = NCX_NEW (ncx_block);
  m_block->loop = function->body;
  return value (operand);
}

ncx_op *
ncx_reader::emit (ncx_opcode code, ncx_value *first, ncx_value *second,
                  ncx_value *third)
{
  ncx_op *op = ncx_op_new (code, first, second, third);
  op->place = m_place;
  ncx_op_append (m_block, op);
  return op;
}

ncx_value *
ncx_reader::compute (ncx_opcode code, tree type, ncx_value *first,
                     ncx_value *second)
{
  return ncx_op_give_result (emit (code, first, second), ncx_type_read (type));
}

void
ncx_reader::define (ncx_op *op, tree name)
{
  op->result = name_value (name);
  op->result->definition = op;
}
