/* Can two accesses share a byte?  LEVEL is a loop axis in which their points
   differ, agreeing in the loops around it, or NCX_NONE for any two points.
   Points that a wavefront keeps in order do not count.  */

#ifndef NCX_FOOTPRINT_CONFLICT_H
#define NCX_FOOTPRINT_CONFLICT_H

#include "footprint/cases.h"
#include "footprint/lattice.h"
#include "profile/profile.h"

/* Decide by arithmetic on the strides, in bounded time.  NCX_YES is given only
   for a conflict that certainly happens.  SURVEY is from ncx_walk_survey.  */
enum ncx_answer ncx_conflict_solve (const struct ncx_scope *scope,
                                    const struct ncx_interval *survey,
                                    int first, int second, int level);

struct ncx_listing;

/* Start with BINDING and the budgets set, and the rest zero.  */
struct ncx_inspector
{
  struct ncx_binding *binding;
  int64_t budget;       /* As in struct ncx_walk.  */
  int64_t most_for_one; /* The part of that which one access may take.  */
  bool registry;        /* May recorded blocks bound the accesses?  */
  struct ncx_listing *listings;
  const struct ncx_box *box; /* The trips to list; NULL for all.  */
};

/* Decide by listing what each iteration touches.  Return why the two may
   conflict, or NCX_FALLBACK_NONE.  */
enum ncx_fallback ncx_conflict_inspect (struct ncx_inspector *inspector,
                                        const int accesses[2], int level);

/* Do the hulls of whole tables of rows show that there is no conflict?  That
   costs far less.  LEVEL is 0 or NCX_NONE.  */
bool ncx_conflict_rule_out (struct ncx_inspector *inspector,
                            const int accesses[2], int level);

/* Do the two ACCESSES conflict within the first few trips of the outermost
   loop?  That spares a large test which is sure to fail.  */
bool ncx_conflict_shows_early (const struct ncx_inspector *inspector,
                               const int accesses[2]);

void ncx_inspector_release (struct ncx_inspector *inspector);

#endif
