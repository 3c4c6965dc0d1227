/* Which reads of a region its own writes cannot change.  A clone makes those
   directly, and logs nothing.  */

#ifndef NCX_SPECULATE_STABILITY_H
#define NCX_SPECULATE_STABILITY_H

#include "speculate/origins.h"

#ifdef __cplusplus
extern "C" {
#endif

enum ncx_stability
{
  NCX_UNSTABLE,
  NCX_STABLE_IF_APART, /* From objects that the clone can find at its start. */
  NCX_STABLE
};

/* A pointer that is read through, and one into an object that the region
   writes.  The clone can compute WRITTEN at its start.  */
struct ncx_alias_check
{
  struct ncx_value *read, *written;
  /* The slice that READ is computed in or given to, or NULL if it is known at
     the start too.  */
  const struct ncx_guessed_slice *slice;
  int watched; /* As for ncx_clone_find_block.  */
};

/* It comes before the rest.  */
void ncx_guesses_find_writers (struct ncx_guesses *guesses);

/* Of EFFECT, one of OP's.  A write is unstable.  */
enum ncx_stability ncx_effect_stability (const struct ncx_guesses *guesses,
                                         const struct ncx_op *op,
                                         const struct ncx_effect *effect);

/* Is OP a load that is stable whatever the pointers are?  */
bool ncx_op_is_stable_load (const struct ncx_guesses *guesses,
                            const struct ncx_op *op);

/* Does the region leave alone the PLACE that one of its callees reads?  */
bool ncx_place_is_stable (const struct ncx_guesses *guesses,
                          struct ncx_summary_place place);

/* Might WRITER change what the function with that SUMMARY reads?  */
bool ncx_op_may_change_reads (const struct ncx_guesses *guesses,
                              const struct ncx_op *writer,
                              const struct ncx_summary *summary);

/* If nothing is written through ALIAS_CHECK's pointer with a subscript, find
   the offsets from LOW up to HIGH that the writes stay within.  */
bool ncx_alias_check_find_offsets (const struct ncx_guesses *guesses,
                                   const struct ncx_alias_check *alias_check,
                                   int64_t *low, int64_t *high);

/* Is EFFECT of OP one of the reads, or of the writes, that ALIAS_CHECK takes
   to be apart?  */
bool ncx_alias_check_concerns (const struct ncx_guesses *guesses,
                               const struct ncx_alias_check *alias_check,
                               const struct ncx_op *op,
                               const struct ncx_effect *effect);

/* List what the reads of the slices are stable under.  */
void ncx_guesses_assume_apart (struct ncx_guesses *guesses);

#ifdef __cplusplus
}
#endif

#endif
