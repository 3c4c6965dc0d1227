/* Write the emulation loops of a lockstep schedule, and take and give back the
   vectors between them.

       for (i...)                   for (i...) t[i] = a[i - 1];
         a[i] = a[i - 1];     =>    for (i...) a[i] = t[i];

   Depending on its shape, a schedule runs each segment for all processors, or
   all segments for a row at a time, or rolls (rolling.cc).  */

#include "gcc/lockstep/emitter.h"

#include "gcc/generic.h"
#include "ncx-abi-lockstep.h"
#include "gcc/reading/reader.h"
#include "gcc/runtime-decls.h"
#include "gcc/emitting/translate.h"

static tree
new_site ()
{
  tree decl = build_decl (
      UNKNOWN_LOCATION, VAR_DECL,
      clone_function_name_numbered (current_function_decl, "ncx_vector"),
      build_array_type_nelts (long_integer_type_node,
                              sizeof (ncx_vector_site) / 8));
  SET_DECL_ASSEMBLER_NAME (decl, DECL_NAME (decl));
  TREE_STATIC (decl) = TREE_ADDRESSABLE (decl) = TREE_USED (decl) = 1;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  varpool_node::add (decl);
  return ncx_take_address (decl);
}

/* A row that has SIZE bytes for each trip of the first DEPTH levels.  */

tree
ncx_lockstep_emitter::row_bytes (int depth, long size) const
{
  tree bytes = ncx_long_tree (size);
  for (int level = 1; level < depth; level++)
    bytes = ncx_long_tree (MULT_EXPR, bytes, m_extents[level]);
  return bytes;
}

/* Room for ROWS such rows.  If IS_KEPT, the next run of the region may find it
 * still there.  */

tree
ncx_lockstep_emitter::take (tree rows, int depth, long size, bool is_kept)
{
  tree site = is_kept ? new_site () : null_pointer_node;
  tree bytes = row_bytes (depth, size);
  tree vector = m_out.compute (build_call_expr (
      ncx_runtime_decl (NCX_RT_VECTOR_TAKE), 5, site, rows, bytes,
      ncx_generic_file (location_of (0)), ncx_generic_line (location_of (0))));
  m_sites[vector] = site;
  return vector;
}

void
ncx_lockstep_emitter::give (tree vector)
{
  m_out.run (build_call_expr (ncx_runtime_decl (NCX_RT_VECTOR_GIVE), 2, vector,
                              m_sites[vector]));
}

std::vector<const ncx_value *>
ncx_lockstep_emitter::vectors_and_mask () const
{
  const auto &vectors = m_schedule->vectors;
  std::vector<const ncx_value *> all (vectors.at, vectors.at + vectors.count);
  if (m_schedule->has_mask)
    all.push_back (nullptr);
  return all;
}

ncx_lockstep_emitter::frame
ncx_lockstep_emitter::take_frame (tree rows, bool is_kept)
{
  frame vectors;
  for (const ncx_value *vector : vectors_and_mask ())
    vectors[vector] = take (rows, m_depth, element_size (vector), is_kept);
  return vectors;
}

void
ncx_lockstep_emitter::give_frame (const frame &vectors)
{
  for (const ncx_value *vector : vectors_and_mask ())
    give (vectors.at (vector));
}

/* INDEX after one more STEP, in its own type, as the vectoriser likes it.  */

static tree
stepped (tree index, tree step)
{
  tree type = TREE_TYPE (index);
  if (POINTER_TYPE_P (type)
      || TYPE_PRECISION (type) < TYPE_PRECISION (integer_type_node))
    return ncx_advance_tree (index, integer_one_node, step);
  return fold_build2 (PLUS_EXPR, type, index, fold_convert (type, step));
}

void
ncx_lockstep_emitter::for_level (int level, const action &body)
{
  scope loop (this);
  const ncx_lockstep_level *own = m_lockstep->levels.at[level];
  std::vector<tree> variables, steps;
  tree total = count (level);
  NCX_FOR_EACH (index, own->indices)
    {
      variables.push_back (
          m_out.variable (ncx_type_tree (index->phi->result->type)));
      m_out.assign (variables.back (), value (index->phi->operands.at[0]));
      steps.push_back (m_out.compute (step_of (index)));
    }
  m_out.repeat (location_of (level), total, [&] (tree trip) {
    m_trips[level] = trip;
    NCX_FOR_EACH (index, own->indices)
      m_known[index->phi->result] = m_out.read (variables[index_index]);
    body ();
    NCX_FOR_EACH (index, own->indices)
      m_out.assign (variables[index_index],
                    stepped (m_known[index->phi->result], steps[index_index]));
  });
}

void
ncx_lockstep_emitter::for_levels (int first, int end, const action &body)
{
  if (first >= end)
    return body ();
  for_level (first, [&] { for_levels (first + 1, end, body); });
}

void
ncx_lockstep_emitter::add_innermost ()
{
  NCX_FOR_EACH (load, m_schedule->row_loads)
    {
      int step = ncx_lockstep_step_of (m_lockstep, load->result);
      if (m_segment->first <= step && step < m_segment->end)
        load_for_row (m_lockstep->steps.at[step]);
    }
  for_level (m_depth - 1, [this] { add_body (); });
}

/* SEGMENT for the processors of the present trip of the outermost level.  */

void
ncx_lockstep_emitter::add_row (const ncx_lockstep_segment *segment)
{
  m_segment = segment;
  if (m_depth == 1)
    add_body ();
  else
    for_levels (1, m_depth - 1, [this] { add_innermost (); });
}

void
ncx_lockstep_emitter::add_round (const ncx_lockstep_cycle *cycle, bool in_row)
{
  tree again = m_again[cycle->first] = m_out.variable (integer_type_node);
  basic_block top = m_out.label (), done = m_out.label ();
  m_out.land (top);
  m_out.assign (again, integer_zero_node);
  add_segments (cycle->first, cycle->end, in_row);
  m_out.move_to (cycle->header->loop->place.native);
  m_out.require (
      ncx_test_tree (NE_EXPR, m_out.read (again), integer_zero_node), done);
  m_out.jump (top);
  m_out.land (done);
  m_again.erase (cycle->first);
}

/* The segments from step FIRST to END, for one row or for all.  */

void
ncx_lockstep_emitter::add_segments (int first, int end, bool in_row)
{
  NCX_FOR_EACH (segment, m_schedule->segments)
    {
      if (segment->first != first || first == end)
        continue;
      const ncx_lockstep_cycle *cycle = nullptr;
      NCX_FOR_EACH (round, m_schedule->rounds)
        if (round->cycle->first == first && !m_again.count (first))
          cycle = round->cycle;

      if (cycle)
        add_round (cycle, in_row);
      else if (in_row)
        add_row (segment);
      else
        for_level (0, [&] {
          m_row = m_trips[0];
          add_row (segment);
        });
      first = cycle ? cycle->end : segment->end;
    }
}

void
ncx_lockstep_emitter::add_schedule (const ncx_lockstep_schedule *schedule)
{
  auto add_all = [this] (tree rows, bool in_row) {
    m_frame = take_frame (rows, !in_row);
    m_row = ncx_long_tree (0);
    add_segments (0, m_lockstep->steps.count, in_row);
    give_frame (m_frame);
  };
  m_schedule = schedule;
  if (schedule->shape == NCX_LOCKSTEP_ROLLING)
    add_rolling ();
  else if (schedule->shape == NCX_LOCKSTEP_BY_ROW)
    for_level (0, [&] { add_all (ncx_long_tree (1), true); });
  else
    add_all (m_extents[0], false);
  m_frame.clear ();
}

void
ncx_lockstep_emitter::add_schedules (basic_block done)
{
  const ncx_lockstep_schedule *best = m_lockstep->best;
  if (!m_lockstep->fallback)
    return add_schedule (best);

  basic_block otherwise = m_out.label ();
  auto require = [&] (tree truth) {
    m_out.require (ncx_test_tree (NE_EXPR, truth, integer_zero_node),
                   otherwise);
  };
  NCX_FOR_EACH (guard, best->guards)
    require (value (guard));
  {
    scope guarded (this);
    for (int i = 0; i < best->anchors.count; i += 4)
      {
        tree bytes[4];
        for (int k = 0; k < 4; k++)
          bytes[k] = fold_convert (long_integer_type_node,
                                   value (best->anchors.at[i + k]));
        require (build_call_expr_loc_array (
            UNKNOWN_LOCATION, ncx_runtime_decl (NCX_RT_BLOCKS_DIFFER), 4,
            bytes));
      }
    add_schedule (best);
  }
  m_out.jump (done);
  m_out.land (otherwise);
  add_schedule (m_lockstep->fallback);
}
