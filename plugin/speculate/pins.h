/* The memory that clones of functions reach quickly: it is pinned, which is to
   say mirrored in one piece, when their slice starts (ncx-guess-abi.h).  */

#ifndef NCX_SPECULATE_PINS_H
#define NCX_SPECULATE_PINS_H

#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A small global variable, or the first bytes behind a pointer that a slice's
   call writes through.  */
struct ncx_pin
{
  int number;
  int64_t size;
  struct ncx_value *variable;   /* Its address; or NULL, and then: */
  struct ncx_values parameters; /* those that the pointer is passed on as.  */
};

void ncx_guesses_choose_pins (struct ncx_guesses *guesses);

/* The pin that a clone's load or store ACCESS seems to be in, or NULL.  Only a
   load from a variable is sure to be.  */
const struct ncx_pin *ncx_access_pin (const struct ncx_guesses *guesses,
                                      const struct ncx_op *access);

/* Where PIN is when SLICE starts: *OFFSET bytes from the result, which is NULL
   if that is not known by then.  */
struct ncx_value *ncx_pin_start (const struct ncx_guesses *guesses,
                                 const struct ncx_guessed_slice *slice,
                                 const struct ncx_pin *pin, int64_t *offset);

#ifdef __cplusplus
}
#endif

#endif
