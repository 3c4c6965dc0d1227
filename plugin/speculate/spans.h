/* Bytes at a fixed distance from a pointer that a slice is given, such as the
   members of a node.  The clone keeps them in a variable, which it fills when
   the slice first needs them and stores at the end, so that they are logged
   once.  */

#ifndef NCX_SPECULATE_SPANS_H
#define NCX_SPECULATE_SPANS_H

#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_MAX_SPAN = 256 /* Bytes.  */
};

/* An access, at OFFSET from BASE.  BASE is NULL if the offset is not fixed. */
struct ncx_touch
{
  const struct ncx_op *op;
  const struct ncx_effect *effect;
  struct ncx_value *base;
  int64_t offset;
};

/* The union of some touches that overlap.  */
struct ncx_span
{
  struct ncx_value *base;
  int64_t low, high;
  bool is_written;
  NCX_VECTOR (struct ncx_touch *) touches;
};

/* SLICE must have its copies.  */
void ncx_slice_choose_spans (const struct ncx_guesses *guesses,
                             struct ncx_guessed_slice *slice);

/* The words that SPAN logs.  */
int64_t ncx_span_traffic (const struct ncx_span *span);

/* The span of SLICE that EFFECT is in, or NULL.  SLICE may be NULL.  Unless
   OFFSET is too, it receives EFFECT's place in the span.  */
const struct ncx_span *ncx_effect_span (const struct ncx_guessed_slice *slice,
                                        const struct ncx_effect *effect,
                                        int64_t *offset);

#ifdef __cplusplus
}
#endif

#endif
