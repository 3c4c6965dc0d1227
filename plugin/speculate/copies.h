/* Variables that a slice works on in a copy of the clone's own.  Only what
   goes into the copy and what comes out is logged, and of scratch nothing.  */

#ifndef NCX_SPECULATE_COPIES_H
#define NCX_SPECULATE_COPIES_H

#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_copy
{
  struct ncx_object *object;
  bool is_written;
  bool is_fetched, is_returned; /* At the start of the slice, and its end.  */
  int64_t logging;              /* How many accesses it saves.  */
};

/* Find the confined variables whose lives lie within one trip, or within the
   block.  */
void ncx_guesses_find_scratch (struct ncx_guesses *guesses);

/* Does OP write one of those, or unless MUST_WRITE read it?  */
bool ncx_op_uses_scratch (const struct ncx_guesses *guesses,
                          const struct ncx_op *op, bool must_write);

/* SLICE must have its inputs and outputs.  */
void ncx_slice_choose_copies (const struct ncx_guesses *guesses,
                              struct ncx_guessed_slice *slice);

/* Take COPY from SLICE, and any others that a pointer shares with it.  */
void ncx_slice_drop_copy (struct ncx_guessed_slice *slice,
                          const struct ncx_copy *copy);

/* Give copies to the small variables that a loop writes and no slice uses,
   such as a random generator's state.  They are never stored back.  */
void ncx_guesses_copy_state (struct ncx_guesses *guesses);

/* The words that COPY logs.  */
int64_t ncx_copy_traffic (const struct ncx_copy *copy);

/* Within SLICE, which may be NULL, does POINTER point into a copy?  */
bool ncx_pointer_is_in_copy (const struct ncx_guessed_slice *slice,
                             struct ncx_value *pointer);
/* Likewise; here a span counts as a copy.  */
bool ncx_effect_is_in_copy (const struct ncx_guessed_slice *slice,
                            const struct ncx_op *op,
                            const struct ncx_effect *effect);

#ifdef __cplusplus
}
#endif

#endif
