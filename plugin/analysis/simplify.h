/* Tidying a body, and questions about its values that need no polynomials.  */

#ifndef NCX_ANALYSIS_SIMPLIFY_H
#define NCX_ANALYSIS_SIMPLIFY_H

#include "model/body.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Remove OP, and have its users take VALUE from the next simplification on.
   VALUE is NULL if OP has no result.  */
void ncx_op_replace (struct ncx_op *op, struct ncx_value *value);

/* Carry out replacements, and remove what nothing needs.  */
void ncx_body_remove_dead (struct ncx_body *body);

/* Also remove copies, and phis that choose nothing.  */
void ncx_body_simplify (struct ncx_body *body);

int ncx_body_count_uses (const struct ncx_body *body,
                         const struct ncx_value *value);

/* Are A and B sure to be equal?  A must be computed first.  If FROM is not
   NULL, read it as TO within B; the body must then store nothing.  */
bool ncx_values_same (struct ncx_value *a, struct ncx_value *b,
                      const struct ncx_value *from, struct ncx_value *to);

/* Are A and B spelt alike, whatever was assigned between them?  */
bool ncx_values_spelt_alike (struct ncx_value *a, struct ncx_value *b);

/* The pointer or object that ADDRESS is derived from by arithmetic.  */
struct ncx_value *ncx_address_anchor (struct ncx_value *address);

struct ncx_origins
{
  NCX_VECTOR (struct ncx_value *) all;
};

/* The anchors that ADDRESS may have, through the choices within one trip of
   BODY's root.  */
struct ncx_origins ncx_address_anchors (const struct ncx_body *body,
                                        struct ncx_value *address);

/* Does ADDRESS lie in storage that belongs to one iteration?  */
bool ncx_address_is_local (const struct ncx_body *body,
                           struct ncx_value *address);

#ifdef __cplusplus
}
#endif

#endif
