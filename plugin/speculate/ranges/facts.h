/* Linear facts about unknown integers, and what follows from them.  A symbol
   is a struct ncx_index whose A and B, if not null, are its least and greatest
   values.  */

#ifndef NCX_SPECULATE_RANGES_FACTS_H
#define NCX_SPECULATE_RANGES_FACTS_H

#include "model/poly.h"

/* A list, whose tail other lists may share.  NULL is the empty one.  */
struct ncx_fact
{
  const struct ncx_poly *poly; /* It is not negative.  */
  const struct ncx_fact *older;
};

/* Symbols that are made later have greater ids.  */
struct ncx_index *ncx_symbol_new (void);

/* FACTS, and that POLY >= 0 unless it is unknown.  */
const struct ncx_fact *ncx_facts_add (const struct ncx_fact *facts,
                                      const struct ncx_poly *poly);

/* Does POLY >= 0 follow from one of FACTS alone?  */
bool ncx_facts_state (const struct ncx_fact *facts,
                      const struct ncx_poly *poly);

/* Does it follow from all of them?  *QUESTIONS counts those put to isl.  */
bool ncx_facts_imply (const struct ncx_fact *facts,
                      const struct ncx_poly *poly, int *questions);

/* What is not negative exactly if POLY is negative.  */
static inline const struct ncx_poly *
ncx_fact_negate (const struct ncx_poly *poly)
{
  return ncx_poly_shift (ncx_poly_scale (poly, -1), -1);
}

#endif
