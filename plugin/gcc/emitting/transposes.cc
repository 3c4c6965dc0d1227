/* Adjacent members move together, in runs of up to four.  Each lane's run is
   loaded as one piece, and shuffles then turn the pieces into a vector for
   each member.  With two lanes and a run of two:

       A = { c[0].x, c[0].y }            X = { A[0], B[0] }
       B = { c[1].x, c[1].y }     =>     Y = { A[1], B[1] }

   Stores go the other way.  That takes a quarter of the loads and stores that
   single members would.  Longer runs would need as many shuffles, and would
   cross more cache lines.

   Test: testsuite/ncx.dg/graph/vector-members.c.  */

#include "gcc/emitting/transposes.h"

namespace
{

const int longest_run = 4;

const ncx_location *
location_of (const ncx_trip_op *node)
{
  return node->locations.at[0];
}

/* The type of COUNT members like NODE.  */

tree
type_of (const ncx_trip_op *node, int count)
{
  tree real = location_of (node)->size == sizeof (float) ? float_type_node
                                                         : double_type_node;
  return count > 1 ? build_vector_type (real, count) : real;
}

const ncx_trip_op *
find (const std::map<int64_t, const ncx_trip_op *> &members, int64_t position)
{
  auto found = members.find (position);
  return found == members.end () ? nullptr : found->second;
}

} // namespace

/* Of several stores to one member, only the last is made.  */

ncx_transposer::ncx_transposer (ncx_outline &out, int width,
                                const std::vector<const ncx_trip_op *> &nodes,
                                const locator &locate)
    : m_out (out), m_width (width), m_locate (locate)
{
  std::map<std::pair<int, int64_t>, std::array<members, 2>> all;
  for (const ncx_trip_op *node : nodes)
    if (node->is_member)
      {
        const ncx_location *at = location_of (node);
        members &alike = all[{ at->base->id, at->size }][at->is_write];
        const ncx_trip_op *&known = alike[at->offset / at->size];
        if (known && !at->is_write)
          m_loaded_with[node] = { node, { node } };
        else
          known = node;
      }
  for (const auto &[structure, accesses] : all)
    {
      plan_loads (accesses[false]);
      plan_stores (accesses[true], accesses[false]);
    }
}

/* A run may load members that nobody wants, if they lie between others.  */

void
ncx_transposer::plan_loads (const members &loads)
{
  for (const auto &[position, first] : loads)
    {
      if (m_loaded_with.count (first))
        continue;
      int length = MIN (longest_run, m_width);
      while (position + length - 1 > loads.rbegin ()->first
             || (length > 1
                 && loads.lower_bound (position + length / 2)->first
                        >= position + length))
        length /= 2;
      run moved = { first, {} };
      for (int k = 0; k < length; k++)
        moved.nodes.push_back (find (loads, position + k));
      for (const ncx_trip_op *node : moved.nodes)
        m_loaded_with[node] = moved;
    }
}

/* A run may store one member that has just been loaded, unchanged.  No other
   trip can be writing that, since this one reads it.  */

void
ncx_transposer::plan_stores (const members &stores, const members &loads)
{
  for (const auto &[position, first] : stores)
    {
      if (m_stored_with.count (first))
        continue;
      run moved = { first, {} };
      int unchanged = 0;
      for (int k = 0; k < MIN (longest_run, m_width); k++)
        {
          const ncx_trip_op *node = find (stores, position + k);
          if (!node && !unchanged++)
            node = find (loads, position + k);
          if (!node || node->is_overwritten)
            break;
          moved.nodes.push_back (node);
        }
      size_t length = size_t{ 1 } << floor_log2 (moved.nodes.size ());
      moved.nodes.resize (length == 2 && moved.nodes[1]->op->result ? 1
                                                                    : length);
      for (const ncx_trip_op *node : moved.nodes)
        m_stored_with[node] = moved;
    }
}

tree
ncx_transposer::keep (tree expression)
{
  tree variable = m_out.variable (TREE_TYPE (expression));
  m_out.assign (variable, expression);
  return variable;
}

/* The piece of memory that MOVED has in LANE.  It may alias anything.  */

tree
ncx_transposer::place (const run &moved, int lane)
{
  const ncx_location *at = location_of (moved.first);
  std::vector<tree> &structures = m_structures[at->base];
  if (structures.empty ())
    structures = m_locate (moved.first);
  return build2 (
      MEM_REF,
      build_aligned_type (type_of (moved.first, moved.nodes.size ()),
                          BITS_PER_UNIT),
      structures[lane], build_int_cst (ptr_type_node, at->offset));
}

/* A vector of COUNT members: MOVED's pieces in FIRST_LANE, and in the lanes
   that follow it at steps of the run's length.  */

tree
ncx_transposer::gather (const run &moved, int first_lane, int count)
{
  tree whole = m_out.variable (type_of (moved.first, count));
  int half = count / 2;
  if (count == (int)moved.nodes.size ())
    m_out.assign (whole, place (moved, first_lane));
  else
    {
      tree low = gather (moved, first_lane, half);
      tree high = gather (moved, first_lane + half, half);
      m_out.assign (whole,
                    build_constructor_va (TREE_TYPE (whole), 2, NULL_TREE, low,
                                          NULL_TREE, high));
    }
  return whole;
}

/* The reverse of gather.  */

void
ncx_transposer::scatter (const run &moved, int first_lane, int count,
                         tree vector)
{
  if (count == (int)moved.nodes.size ())
    return m_out.assign (place (moved, first_lane), vector);
  int half = count / 2;
  tree type = type_of (moved.first, half), bits = TYPE_SIZE (type);
  scatter (moved, first_lane, half,
           keep (build3 (BIT_FIELD_REF, type, vector, bits, bitsize_int (0))));
  scatter (moved, first_lane + half, half,
           keep (build3 (BIT_FIELD_REF, type, vector, bits, bits)));
}

/* Transpose each square of VECTORS, by swapping its quarters at every scale.
 */

void
ncx_transposer::transpose (std::vector<tree> &vectors)
{
  tree type = TREE_TYPE (vectors[0]), indices = unsigned_type_for (type);
  for (size_t step = 1; step < vectors.size (); step *= 2)
    for (size_t k = 0; k < vectors.size (); k++)
      {
        if (k & step)
          continue;
        tree a = vectors[k], b = vectors[k + step];
        for (size_t side : { size_t{ 0 }, step })
          {
            vec<constructor_elt, va_gc> *mask = nullptr;
            for (int e = 0; e < m_width; e++)
              CONSTRUCTOR_APPEND_ELT (
                  mask, NULL_TREE,
                  build_int_cst (TREE_TYPE (indices),
                                 (e & ~step) + side
                                     + (e & step ? m_width : 0)));
            vectors[k + side]
                = keep (build3 (VEC_PERM_EXPR, type, a, b,
                                build_vector_from_ctor (indices, mask)));
          }
      }
}

/* NODE has been reached.  If it is the last that its run of stores waits for,
   make them.  */

void
ncx_transposer::finish (const ncx_trip_op *node)
{
  m_finished.insert (node);
  if (!m_stored_with.count (node))
    return;
  const run &moved = m_stored_with[node];
  std::vector<tree> vectors;
  for (const ncx_trip_op *each : moved.nodes)
    if (m_finished.count (each))
      vectors.push_back (m_vectors[each]);
    else
      return;
  transpose (vectors);
  for (size_t k = 0; k < vectors.size (); k++)
    scatter (moved, k, m_width, vectors[k]);
}

tree
ncx_transposer::load (const ncx_trip_op *node)
{
  if (!m_vectors.count (node))
    {
      const run &moved = m_loaded_with.at (node);
      std::vector<tree> vectors;
      for (size_t k = 0; k < moved.nodes.size (); k++)
        vectors.push_back (gather (moved, k, m_width));
      transpose (vectors);
      for (size_t k = 0; k < vectors.size (); k++)
        m_vectors[moved.nodes[k]] = vectors[k];
    }
  finish (node);
  return m_vectors[node];
}

void
ncx_transposer::store (const ncx_trip_op *node, tree vector)
{
  m_vectors[node] = vector;
  finish (node);
}
