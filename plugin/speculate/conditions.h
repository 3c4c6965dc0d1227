/* The outcomes of branches under which a block of a region is reached.  */

#ifndef NCX_SPECULATE_CONDITIONS_H
#define NCX_SPECULATE_CONDITIONS_H

#include "speculate/slices.h"

/* A decision diagram, in which each test matters.  */
struct ncx_condition
{
  const struct ncx_op *test; /* NULL if it is plain TRUTH.  */
  bool truth;
  NCX_VECTOR (const struct ncx_condition *) ways; /* By successor.  */
};

/* When GOAL is reached, by the edge from VIA to JOIN unless VIA is NULL.  */
const struct ncx_condition *ncx_condition_find (const struct ncx_guesses *,
                                                const struct ncx_block *via,
                                                const struct ncx_block *join,
                                                const struct ncx_block *goal);

/* In words, when CONDITION has the given TRUTH.  */
const char *ncx_condition_text (const struct ncx_condition *condition,
                                bool truth);

/* TEXT, WORD and TERM, or only TERM if TEXT is NULL.  */
const char *ncx_text_join (const char *text, const char *word,
                           const char *term);

#endif
