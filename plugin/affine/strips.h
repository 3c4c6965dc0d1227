/* A statement of a tile, cut up for strips.  */

#ifndef NCX_AFFINE_STRIPS_H
#define NCX_AFFINE_STRIPS_H

#include "affine/tiling.h"
#include "describe/stages.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As ncx_stages_of_nest, for a loop around STATEMENT, which is of BODY. Unless
   it IS_INDEPENDENT, its trips may use what earlier ones have stored.  */
struct ncx_stages *ncx_stages_of_statement (
    const struct ncx_body *body, const struct ncx_statement *statement,
    bool is_independent, const struct ncx_bundler *bundler);

/* The element of STATEMENT that OP touches, in such stages; or NULL.  An
   opaque operation that has none gives one of the statement's counts.  */
const struct ncx_element *
ncx_strip_element_of (const struct ncx_statement *statement,
                      const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
