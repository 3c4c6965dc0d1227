/* Compute what a lockstep nest needs outside its body: the processors' counts
   and indices, hoisted values, places in vectors, and the values that the code
   after it sees.  */

#include "gcc/lockstep/emitter.h"

#include "gcc/generic.h"
#include "gcc/reading/reader.h"
#include "gcc/runtime-decls.h"
#include "gcc/emitting/translate.h"

ncx_lockstep_emitter::ncx_lockstep_emitter (ncx_lockstep *lockstep,
                                            basic_block block)
    : ncx_flow_emitter (ncx_block_writer (block)), m_lockstep (lockstep),
      m_depth (lockstep->levels.count), m_trips (m_depth)
{
  m_out.move_to (location_of (0));
}

location_t
ncx_lockstep_emitter::location_of (int level) const
{
  return m_lockstep->levels.at[level]->loop->place.native;
}

static unsigned
alignment_of (const ncx_object *object)
{
  return object->native ? DECL_ALIGN (static_cast<tree> (object->native))
                        : MIN (least_bit_hwi (object->size), 64) * 8;
}

/* A private object that is not a vector is made anew for each emulation loop,
   so that the loop alone mentions it.  */

tree
ncx_lockstep_emitter::address_of (ncx_object *object)
{
  tree original = static_cast<tree> (object->native);
  if (!ncx_body_owns (m_lockstep->body, object))
    return m_out.compute (ncx_take_address (original));
  if (m_frame.count (object->address))
    return element_address (m_frame[object->address], slot (m_depth, m_row),
                            element_size (object->address));

  tree &decl = m_variables[object->address];
  if (!decl)
    {
      decl = create_tmp_var (
          original ? TREE_TYPE (original)
                   : build_array_type_nelts (char_type_node, object->size));
      SET_DECL_ALIGN (decl, alignment_of (object));
      suppress_warning (decl);
    }
  return m_out.compute (ncx_take_address (decl));
}

/* What OP computes, not yet added.  */

tree
ncx_lockstep_emitter::operation (const ncx_op *op)
{
  return ncx_op_tree (op, operands (op));
}

tree
ncx_lockstep_emitter::value (ncx_value *value)
{
  tree type = ncx_type_tree (value->type), result;
  if (tree constant = ncx_constant_tree (value))
    return constant;
  if (m_defined.count (value))
    return m_defined[value];
  if (m_known.count (value))
    return m_known[value];

  if (value->object)
    result = address_of (value->object);
  else if (value->native)
    result = static_cast<tree> (value->native);
  else if (m_frame.count (value))
    result = element (value);
  else if (m_saved.count (value))
    result = element (
        m_saved[value],
        slot (ncx_lockstep_level_of (m_lockstep, value), m_trips[0]), type);
  else
    result = operation (value->definition);
  return m_known[value] = m_out.compute (fold_convert (type, result));
}

/* The present processor's place among those of the first DEPTH levels.  */

tree
ncx_lockstep_emitter::slot (int depth, tree row)
{
  for (int level = 1; level < depth; level++)
    row = ncx_long_tree (PLUS_EXPR,
                         ncx_long_tree (MULT_EXPR, row, m_extents[level]),
                         m_trips[level]);
  return row;
}

tree
ncx_lockstep_emitter::element_address (tree base, tree slot, long size)
{
  return m_out.compute (fold_build_pointer_plus (
      base,
      ncx_long_tree (MULT_EXPR, m_out.compute (slot), ncx_long_tree (size))));
}

tree
ncx_lockstep_emitter::element (tree base, tree slot, tree type)
{
  return build2 (MEM_REF, type,
                 element_address (base, slot, int_size_in_bytes (type)),
                 build_zero_cst (build_pointer_type (type)));
}

tree
ncx_lockstep_emitter::element (const ncx_value *vector)
{
  return element (m_frame.at (vector), slot (m_depth, m_row),
                  element_type (vector));
}

/* The mask holds the step at which each processor waits.  */

tree
ncx_lockstep_emitter::element_type (const ncx_value *vector) const
{
  if (!vector)
    return m_lockstep->steps.count <= UCHAR_MAX ? unsigned_char_type_node
                                                : unsigned_type_node;
  ncx_type type = vector->type;
  if (type.kind == NCX_TYPE_INTEGER && type.bits != 8 * type.size)
    return build_nonstandard_integer_type (8 * type.size, !type.is_signed);
  return ncx_type_tree (type);
}

long
ncx_lockstep_emitter::element_size (const ncx_value *vector) const
{
  if (vector && vector->object)
    return ROUND_UP (vector->object->size, alignment_of (vector->object) / 8);
  return int_size_in_bytes (element_type (vector));
}

/* As a long.  An unsigned step that wraps is a negative one.  */

tree
ncx_lockstep_emitter::step_of (const ncx_lockstep_index *index)
{
  tree step = value (index->step);
  step = fold_convert (signed_type_for (TREE_TYPE (step)), step);
  return ncx_long_tree (index->descends ? MINUS_EXPR : PLUS_EXPR,
                        integer_zero_node, step);
}

/* The trips that LIMIT allows; not positive if there are none.  If CHECKS,
   stop the program where they would have no end.  */

tree
ncx_lockstep_emitter::trips (const ncx_lockstep_limit *limit, bool checks)
{
  scope start (this);
  const ncx_op *phi = limit->index->phi;
  tree first = value (phi->operands.at[0]), one = ncx_long_tree (1);
  m_known[phi->result] = first;
  tree sign = ncx_long_tree (limit->is_floor ? -1 : 1);
  tree stride = ncx_long_tree (MULT_EXPR, step_of (limit->index), sign);
  tree high = value (limit->bound), low = value (limit->moving);
  if (limit->is_floor)
    std::swap (high, low);
  tree gap = ncx_long_tree (PLUS_EXPR, ncx_long_tree (MINUS_EXPR, high, low),
                            ncx_long_tree (limit->is_inclusive));

  if (checks && TREE_CODE (stride) != INTEGER_CST)
    {
      location_t where = phi->block->loop->place.native;
      basic_block fine = m_out.label ();
      m_out.require (ncx_test_tree (LT_EXPR, stride, one), fine);
      m_out.require (ncx_test_tree (GE_EXPR, gap, one), fine);
      m_out.run (build_call_expr (ncx_runtime_decl (NCX_RT_LOCKSTEP_ENDLESS),
                                  2, ncx_generic_file (where),
                                  ncx_generic_line (where)));
      m_out.land (fine);
    }
  stride = ncx_long_tree (MAX_EXPR, stride, one);
  gap = ncx_long_tree (PLUS_EXPR, gap,
                       ncx_long_tree (MINUS_EXPR, stride, one));
  return m_out.compute (ncx_long_tree (TRUNC_DIV_EXPR, gap, stride));
}

tree
ncx_lockstep_emitter::count (int level, bool checks)
{
  const ncx_lockstep_level *own = m_lockstep->levels.at[level];
  if (level < (int)m_extents.size () && !own->is_ragged)
    return m_extents[level];
  tree least = NULL_TREE;
  NCX_FOR_EACH (limit, own->limits)
    {
      tree allowed = trips (limit, checks);
      least = least ? ncx_long_tree (MIN_EXPR, least, allowed) : allowed;
    }
  return m_out.compute (least);
}

/* Give the indices of LEVEL the values that they have at TRIP.  */

void
ncx_lockstep_emitter::bind (int level, tree trip)
{
  m_trips[level] = m_out.compute (trip);
  NCX_FOR_EACH (index, m_lockstep->levels.at[level]->indices)
    {
      tree start = value (index->phi->operands.at[0]);
      tree now = m_out.compute (
          ncx_advance_tree (start, m_trips[level], step_of (index)));
      m_known[index->phi->result] = now;
    }
}

/* Assign to VARIABLE what RESULT is once LEVEL has ended.  */

void
ncx_lockstep_emitter::find_final (tree variable, ncx_value *result, int level)
{
  scope aside (this);
  tree total = count (level);
  if (ncx_lockstep_level_of (m_lockstep, result) != NCX_LOCKSTEP_FAR)
    {
      bind (level, ncx_long_tree (MAX_EXPR, total, integer_zero_node));
      return m_out.assign (variable, value (result));
    }

  const ncx_op *phi = result->definition;
  basic_block done = m_out.label ();
  if (level == 0)
    m_out.assign (variable, value (phi->operands.at[0]));
  m_out.require (ncx_test_tree (GT_EXPR, total, integer_zero_node), done);
  bind (level, ncx_long_tree (MINUS_EXPR, total, integer_one_node));
  find_final (variable, phi->operands.at[1], level + 1);
  m_out.land (done);
}

/* A shared scalar has the user's name, for the report on the emulation loops.
 */

void
ncx_lockstep_emitter::start_scalars ()
{
  NCX_FOR_EACH (scalar, m_lockstep->scalars)
    {
      tree decl = m_scalars[scalar]
          = m_out.variable (ncx_type_tree (scalar->type));
      DECL_NAME (decl) = get_identifier (scalar->object->name);
      DECL_ARTIFICIAL (decl) = 0;
      m_out.assign (decl, value (scalar->initial));
    }
}

/* Find the extents, or go to DONE if there are no processors.  */

void
ncx_lockstep_emitter::measure (basic_block done)
{
  NCX_FOR_EACH (level, m_lockstep->levels)
    {
      tree most = m_out.variable (long_integer_type_node);
      m_out.assign (most, integer_zero_node);
      tree extent = NULL_TREE;
      for_levels (0, level->is_ragged ? level_index : 0, [&] {
        tree own = count (level_index, true);
        extent = level->is_ragged ? m_out.read (most) : integer_zero_node;
        extent = m_out.compute (ncx_long_tree (MAX_EXPR, own, extent));
        m_out.assign (most, extent);
      });
      m_extents.push_back (level->is_ragged ? m_out.read (most) : extent);
      m_out.require (
          ncx_test_tree (GT_EXPR, m_extents.back (), integer_zero_node), done);
    }
}

void
ncx_lockstep_emitter::save_bounds ()
{
  NCX_FOR_EACH (load, m_lockstep->saved)
    {
      int depth = ncx_lockstep_level_of (m_lockstep, load);
      tree vector = take (m_extents[0], depth, load->type.size, true);
      for_levels (0, depth, [&] {
        tree loaded = value (load);
        m_out.assign (
            element (vector, slot (depth, m_trips[0]), TREE_TYPE (loaded)),
            loaded);
      });
      m_saved[load] = vector;
    }
}

/* Compute the prologue, which is in order, before anything is written.  */

void
ncx_lockstep_emitter::hoist ()
{
  NCX_FOR_EACH (op, m_lockstep->body->prologue->ops)
    if (op->code == NCX_OP_LOAD && op->safety == NCX_SAFE_AFTER_PROBE)
      {
        tree address = m_out.compute (ncx_probe_tree (
            op->effects.at[0], value (op->operands.at[0]), false));
        m_known[op->result] = m_out.compute (ncx_op_tree (op, { address }));
      }
    else
      value (op->result);

  NCX_FOR_EACH (reduction, m_lockstep->reductions)
    {
      ncx_value *address = reduction->store->operands.at[0];
      const ncx_lockstep_scalar *scalar
          = ncx_lockstep_scalar_of (m_lockstep, reduction->store);
      if (reduction->merge == NCX_MERGE_SUM
          && ncx_body_is_invariant (m_lockstep->body, address))
        summands.push_back (scalar ? m_scalars[scalar] : value (address));
    }
}

void
ncx_lockstep_emitter::emit (basic_block after)
{
  std::vector<tree> finals;
  start_scalars ();
  NCX_FOR_EACH (output, m_lockstep->outputs)
    {
      finals.push_back (output->scalar ? m_scalars[output->scalar]
                                       : m_out.variable (ncx_type_tree (
                                           output->value->type)));
      if (!output->scalar)
        find_final (finals.back (), output->value, 0);
    }

  basic_block ran = m_out.label (), done = m_out.label ();
  measure (done);
  save_bounds ();
  hoist ();
  add_schedules (ran);
  m_out.land (ran);
  NCX_FOR_EACH (load, m_lockstep->saved)
    give (m_saved[load]);

  m_out.land (done);
  NCX_FOR_EACH (output, m_lockstep->outputs)
    {
      outputs.push_back (copy_ssa_name (static_cast<tree> (output->native)));
      m_out.assign (outputs.back (), m_out.read (finals[output_index]));
    }
  m_out.jump (after);
}
