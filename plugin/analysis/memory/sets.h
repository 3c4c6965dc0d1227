/* Sets of integer points, as formulas over numbered variables.  They last for
   the whole file and are never freed.  A null set is unknown, and makes
   unknown whatever is computed from it.  */

#ifndef NCX_ANALYSIS_MEMORY_SETS_H
#define NCX_ANALYSIS_MEMORY_SETS_H

#include <stdbool.h>
#include <stdint.h>

enum
{
  NCX_SET_VARIABLES = 40
};

/* CONSTANT plus each variable times its FACTOR.  */
struct ncx_linear
{
  int64_t constant, factor[NCX_SET_VARIABLES];
};

struct ncx_set;

const struct ncx_set *ncx_set_universe (void);
const struct ncx_set *ncx_set_empty (void);
/* Where FORM is at least 0.  */
const struct ncx_set *ncx_set_nonnegative (const struct ncx_linear *form);
/* Where FORM is a multiple of the positive DIVISOR.  */
const struct ncx_set *ncx_set_multiple (const struct ncx_linear *form,
                                        int64_t divisor);

const struct ncx_set *ncx_set_intersect (const struct ncx_set *a,
                                         const struct ncx_set *b);
const struct ncx_set *ncx_set_union (const struct ncx_set *a,
                                     const struct ncx_set *b);
const struct ncx_set *ncx_set_subtract (const struct ncx_set *a,
                                        const struct ncx_set *b);
/* The points that some values of the variables from FIRST on put in SET.  */
const struct ncx_set *ncx_set_eliminate (const struct ncx_set *set, int first);

/* Is SET known to be empty?  It is not if isl's budget runs out.  */
bool ncx_set_is_empty (const struct ncx_set *set);

#endif
