/* The steps of ncx_tiling_make, in order.  Those that return false have
   recorded a refusal.  */

#ifndef NCX_AFFINE_STEPS_H
#define NCX_AFFINE_STEPS_H

#include "affine/polyhedra.h"

/* errors.c: would errno end the same, whichever call failed last?  */
bool ncx_tiling_keeps_errno (struct ncx_tiling *tiling);

/* statements.c: cut the body into statements.  A scalar that passes from one
   to another becomes an array.  */
bool ncx_tiling_find_statements (struct ncx_tiling *tiling);

/* arrays.c: give subscripts to what is written, and to the plan the tests
   under which different subscripts mean different bytes.  */
bool ncx_tiling_find_subscripts (struct ncx_tiling *tiling);

/* Give ARRAY, whose accesses are within SIZE bytes from 0, such a range for
   each trip of the loops that its depth counts.  */
void ncx_array_lay_out (struct ncx_tiling *tiling, struct ncx_array *array,
                        const struct ncx_poly *size);

/* Has an array of the user's as many DIMENSIONS as some scratch would?  */
bool ncx_tiling_can_afford (const struct ncx_tiling *tiling, int dimensions);

/* privates.c: turn the arrays that the plain plan has a copy of for each
   worker into scratch.  */
void ncx_tiling_expand_privates (struct ncx_polyhedra *polyhedra);

/* schedule.c: stages as isl finds them.  Unless FUSES, only a cycle of
   dependences keeps statements together.  None if the budget is spent.  */
struct ncx_schedule ncx_schedule_find (struct ncx_polyhedra *polyhedra,
                                       bool fuses);

/* Would that search end soon?  */
bool ncx_schedule_is_affordable (struct ncx_polyhedra *polyhedra);

/* order.c: choose the order within the tiles of STAGE, and return its cost. */
double ncx_band_order (struct ncx_polyhedra *polyhedra,
                       struct ncx_band *stage);

/* The source's order, with the trips of a parallel root interleaved.  */
struct ncx_schedule ncx_schedule_jam (struct ncx_polyhedra *polyhedra);

/* micro-kernels.c: give register tiles to the members of STAGE that can have
 * them. */
void ncx_band_find_micro_kernels (struct ncx_polyhedra *polyhedra,
                                  struct ncx_band *stage);

/* cost.c: the number of threads is not known, so costs are compared on few and
   on many.  Is A faster than B by GAIN, as a geometric mean of the two?  Is it
   slower on either?  */
void ncx_cycles_add (struct ncx_cycles *cycles, double more, bool is_shared);
bool ncx_cycles_beat (struct ncx_cycles a, struct ncx_cycles b, double gain);
bool ncx_cycles_ever_exceed (struct ncx_cycles a, struct ncx_cycles b);

/* Cycles for the source's order, and for a stage.  The second notes
   each member's innermost loop.  */
struct ncx_cycles ncx_cost_of_source (struct ncx_polyhedra *polyhedra);
double ncx_cost_of_stage (struct ncx_polyhedra *polyhedra,
                          struct ncx_band *stage);

/* Can threads share the tiles of STAGE?  */
bool ncx_band_is_shared (const struct ncx_band *stage);

/* Could any order be much better than the source's?  */
bool ncx_cost_may_fall (struct ncx_polyhedra *polyhedra);

/* Does MEMBER's innermost loop walk along memory, if it moves in it at all? */
bool ncx_placed_is_contiguous (const struct ncx_placed *member);

/* code.c: the loops that run a tile of STAGE, or NULL.  */
struct ncx_code *ncx_band_generate (struct ncx_polyhedra *polyhedra,
                                    const struct ncx_band *stage);

/* tables.c: all that the launch passes.  */
bool ncx_tiling_describe (struct ncx_tiling *tiling);

/* Have it pass the invariant POLY, and return its position among the values.
 */
int32_t ncx_tiling_pass (struct ncx_tiling *tiling,
                         const struct ncx_poly *poly);

/* points.c: append the members and the elements to the tables.  */
void ncx_tiling_describe_points (struct ncx_tiling *tiling);

#endif
