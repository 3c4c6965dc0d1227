/* Write a rolling schedule: one sweep over the rows runs all the segments,
   each its delay behind the first, so the vectors are a ring of a few rows.

   To sweep in parallel, the rows are cut into strips, and each segment keeps
   its delay away from a strip's ends (split tiling).  The bands around the
   cuts are finished afterwards, from copies of their rows' vectors.  With
   delays of 0, 1 and 2, where S is a strip's work and B a band's:

       segment 2     B B S S S S B B|B B S S ...
       segment 1     B S S S S S S B|B S S S ...
       segment 0     S S S S S S S S|S S S S ...
                     rows of a strip

   Tests: testsuite/ncx.dg/lockstep/rows.c.  */

#include "gcc/lockstep/emitter.h"

static tree
plus (tree a, long b)
{
  return ncx_long_tree (PLUS_EXPR, a, ncx_long_tree (b));
}

/* A * B + C.  */

static tree
scaled (tree a, long b, tree c)
{
  return ncx_long_tree (PLUS_EXPR,
                        ncx_long_tree (MULT_EXPR, a, ncx_long_tree (b)), c);
}

/* SEGMENT for ROW, if there is such a row, whose place in VECTORS is SLOT.  */

void
ncx_lockstep_emitter::add_row (const ncx_lockstep_segment *segment, tree row,
                               const frame &vectors, tree slot)
{
  scope one_row (this);
  basic_block done = m_out.label ();
  row = m_out.compute (row);
  m_out.require (ncx_test_tree (LT_EXPR, row, m_extents[0]), done);
  m_frame = vectors;
  m_row = m_out.compute (slot);
  bind (0, row);
  add_row (segment);
  m_out.land (done);
}

/* Copy ROWS rows from the start of each vector of FROM to SLOT of TO.  With
   memcpy the nest would seem to store addresses, and so not be spread.  */

void
ncx_lockstep_emitter::copy_rows (const frame &to, tree slot, const frame &from,
                                 long rows)
{
  for (const ncx_value *vector : vectors_and_mask ())
    {
      tree bytes = m_out.compute (row_bytes (m_depth, element_size (vector)));
      tree start = m_out.compute (ncx_long_tree (MULT_EXPR, slot, bytes));
      tree type = unsigned_char_type_node;
      m_out.repeat (location_of (0), scaled (bytes, rows, integer_zero_node),
                    [&] (tree byte) {
                      tree there = ncx_long_tree (PLUS_EXPR, start, byte);
                      m_out.assign (element (to.at (vector), there, type),
                                    element (from.at (vector), byte, type));
                    });
    }
}

/* Where a strip keeps ROW.  Its first DELAY rows lie in front of a ring of
   SIZE, at whose start its last DELAY rows end up.  The bands need those.  */

static tree
ring_slot (ncx_block_writer &out, tree row, long delay, long size)
{
  tree in_ring = plus (ncx_long_tree (BIT_AND_EXPR, plus (row, delay),
                                      ncx_long_tree (size - 1)),
                       delay);
  tree is_past
      = out.compute (ncx_test_tree (GE_EXPR, row, ncx_long_tree (delay)));
  return ncx_long_tree (
      PLUS_EXPR, row,
      ncx_long_tree (MULT_EXPR, is_past,
                     ncx_long_tree (MINUS_EXPR, in_ring, row)));
}

void
ncx_lockstep_emitter::add_strip (tree strip, long period, const frame &bands)
{
  long delay = m_schedule->delay, size = 1L << ceil_log2 (delay + 1);
  frame ring = take_frame (ncx_long_tree (delay + size), false);
  m_out.repeat (location_of (0), ncx_long_tree (period), [&] (tree step) {
    NCX_FOR_EACH (segment, m_schedule->segments)
      {
        basic_block done = m_out.label ();
        if (segment->delay)
          m_out.require (ncx_test_tree (GE_EXPR, step,
                                        ncx_long_tree (2 * segment->delay)),
                         done);
        tree row = m_out.compute (plus (step, -segment->delay));
        add_row (segment, scaled (strip, period, row), ring,
                 ring_slot (m_out, row, delay, size));
        m_out.land (done);
      }
  });
  copy_rows (bands, scaled (strip, 2 * delay, ncx_long_tree (delay)), ring,
             2 * delay);
  give_frame (ring);
}

/* What the strips on either side of a cut have left.  */

void
ncx_lockstep_emitter::add_band (tree band, long period, const frame &bands)
{
  long delay = m_schedule->delay;
  NCX_FOR_EACH (segment, m_schedule->segments)
    if (segment->delay)
      m_out.repeat (location_of (0), ncx_long_tree (2 * segment->delay),
                    [&] (tree trip) {
                      tree offset = plus (trip, -segment->delay);
                      tree row = m_out.compute (scaled (band, period, offset));
                      basic_block done = m_out.label ();
                      m_out.require (
                          ncx_test_tree (GE_EXPR, row, integer_zero_node),
                          done);
                      add_row (segment, row, bands,
                               scaled (band, 2 * delay, plus (offset, delay)));
                      m_out.land (done);
                    });
}

/* The period is a multiple of the ring's size.  Planes get shorter strips than
   rows do, since a grid has fewer of them.  */

void
ncx_lockstep_emitter::add_rolling ()
{
  long delay = m_schedule->delay;
  long period = (m_depth == 2 ? 16L : 8L) << ceil_log2 (delay + 1);
  tree strips = m_out.compute (ncx_long_tree (TRUNC_DIV_EXPR,
                                              plus (m_extents[0], period - 1),
                                              ncx_long_tree (period)));
  frame bands = take_frame (
      scaled (strips, 2 * delay, ncx_long_tree (2 * delay)), true);
  m_out.repeat (location_of (0), strips,
                [&] (tree strip) { add_strip (strip, period, bands); });
  m_out.repeat (location_of (0), plus (strips, 1),
                [&] (tree band) { add_band (band, period, bands); });
  give_frame (bands);
}
