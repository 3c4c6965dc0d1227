/* Where the pointers of a region come from, and which may meet.  */

#ifndef NCX_SPECULATE_ORIGINS_H
#define NCX_SPECULATE_ORIGINS_H

#include "speculate/slices.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The pointers that ADDRESS may have been derived from.  Unless WITHIN is
   NULL, the search stops at that slice's inputs.  */
struct ncx_values ncx_address_origins (struct ncx_value *address,
                                       const struct ncx_guessed_slice *within);

/* Is OP's result the pointer that is its operand NUMBER, perhaps moved?  */
bool ncx_op_derives_pointer (const struct ncx_op *op, int number);

/* Does OP use its operand NUMBER only to reach memory?  */
bool ncx_op_goes_through (const struct ncx_op *op, int number);

/* It comes before the rest.  */
void ncx_guesses_find_escapes (struct ncx_guesses *guesses);

/* Is OBJECT reached only by pointers that have its address as an origin?  */
bool ncx_object_is_confined (const struct ncx_guesses *guesses,
                             const struct ncx_object *object);

/* As ncx_anchors_may_meet, knowing which variables are confined.  */
bool ncx_origins_may_meet (const struct ncx_guesses *guesses,
                           const struct ncx_value *a,
                           const struct ncx_value *b);

/* Likewise, for accesses in those alias sets.  */
bool ncx_origins_may_alias (const struct ncx_guesses *guesses,
                            const struct ncx_value *written, int written_set,
                            const struct ncx_value *other, int other_set);

/* Might EFFECT of OP and OTHER of OTHER_OP be on the same variable bytes?  */
bool ncx_effects_may_meet (const struct ncx_guesses *guesses,
                           const struct ncx_op *op,
                           const struct ncx_effect *effect,
                           const struct ncx_op *other_op,
                           const struct ncx_effect *other);

/* Might FIRST write memory that SECOND accesses?  */
bool ncx_op_may_overwrite (const struct ncx_guesses *guesses,
                           const struct ncx_op *first,
                           const struct ncx_op *second);

#ifdef __cplusplus
}
#endif

#endif
