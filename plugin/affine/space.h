/* The points of a statement, as far as polynomials can tell.  */

#ifndef NCX_AFFINE_SPACE_H
#define NCX_AFFINE_SPACE_H

#include "affine/tiling.h"

/* The counter of STATEMENT's loop at LEVEL.  */
struct ncx_index *ncx_counter_at (const struct ncx_statement *statement,
                                  int level);

/* Two polynomials that are not negative exactly where that counter is in its
   range.  */
void ncx_counter_limits (const struct ncx_tiling *tiling,
                         const struct ncx_statement *statement, int level,
                         const struct ncx_poly *limits[2]);

/* Is POLY made of STATEMENT's counters and invariants alone?  If LINEARLY, the
   counters' coefficients must also be constants.  */
bool ncx_statement_admits (const struct ncx_statement *statement,
                           const struct ncx_poly *poly, bool linearly);

/* An invariant that the linear POLY stays above, or if UPPER below.  */
const struct ncx_poly *
ncx_statement_bound (const struct ncx_tiling *tiling,
                     const struct ncx_statement *statement,
                     const struct ncx_poly *poly, bool upper);

/* How many values POLY can take within those bounds.  */
const struct ncx_poly *
ncx_statement_span (const struct ncx_tiling *tiling,
                    const struct ncx_statement *statement,
                    const struct ncx_poly *poly);

/* The order of the source: places and counters in turn, from the loop at
   LEVEL inwards, and padded with zeros to the same length for all.  */
void ncx_rows_add_source (struct ncx_rows *rows,
                          const struct ncx_tiling *tiling,
                          const struct ncx_statement *statement, int level);

/* A move from one point of a statement to another.  */
struct ncx_move
{
  int by[NCX_MAX_DEPTH];
};

/* Find a short move that raises ROWS[WHICH] as little as can be and leaves
   the others of the COUNT ROWS alone.  Return the rise, or 0.  */
int64_t ncx_move_find (const struct ncx_statement *statement,
                       const struct ncx_poly *const *rows, int count,
                       int which, struct ncx_move *move);

/* The same for the innermost loop of ROWS, whose row is returned.  */
int ncx_move_innermost (const struct ncx_statement *statement,
                        const struct ncx_rows *rows, struct ncx_move *move);

/* What MOVE adds to POLY.  */
const struct ncx_poly *ncx_move_apply (const struct ncx_statement *statement,
                                       const struct ncx_move *move,
                                       const struct ncx_poly *poly);

/* POLY, a function of MEMBER's counters, in the coordinates of STAGE; or NULL
   if those do not tell the counters.  */
const struct ncx_poly *ncx_poly_in_band (const struct ncx_tiling *tiling,
                                         const struct ncx_band *stage,
                                         const struct ncx_placed *member,
                                         const struct ncx_poly *poly);

#endif
