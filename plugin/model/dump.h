/* The model as text, for --ncx-dump.  */

#ifndef NCX_MODEL_DUMP_H
#define NCX_MODEL_DUMP_H

#include "model/poly.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

void ncx_body_dump (FILE *out, const struct ncx_body *body);
void ncx_poly_dump (FILE *out, const struct ncx_poly *poly);

#ifdef __cplusplus
}
#endif

#endif
