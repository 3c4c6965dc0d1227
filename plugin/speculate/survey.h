/* Classes and strategies in words and as JSON.  */

#ifndef NCX_SPECULATE_SURVEY_H
#define NCX_SPECULATE_SURVEY_H

#include "speculate/classify.h"
#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What became of one classified loop.  */
struct ncx_finding
{
  const struct ncx_loop *loop;
  const struct ncx_class *loop_class;
  const struct ncx_guesses *guesses; /* NULL unless it is speculated.  */
  bool is_parallel;                  /* It is, or is part of, a nest.  */
};

/* One line that starts like "loop is (L2,B3)".  */
const char *ncx_finding_summary (const struct ncx_finding *finding);

/* What ends a loop of this class, or NULL for L1.  */
const char *ncx_class_exit_text (const struct ncx_class *loop_class);

/* What to say at the source of CARRY.  */
const char *ncx_carry_text (const struct ncx_carry *carry);

/* What to say at the start of SLICE.  */
const char *ncx_slice_text (const struct ncx_guessed_slice *slice);

/* Count FINDING, about a loop of FUNCTION, and add it to the JSON report.  */
void ncx_survey_add (const char *function, const struct ncx_finding *finding);

/* The count of each class so far.  */
const char *ncx_survey_summary (void);

#ifdef __cplusplus
}
#endif

#endif
