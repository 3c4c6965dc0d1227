/* Updates of array elements, as in histograms and scatters.  */

#ifndef NCX_ANALYSIS_MEMORY_UPDATES_H
#define NCX_ANALYSIS_MEMORY_UPDATES_H

#include "model/body.h"

/* a[x] = a[x] OP term, perhaps computed in a wider type.  */
struct ncx_element_update
{
  struct ncx_op *load, *operation, *store;
  struct ncx_value *term;
  NCX_VECTOR (struct ncx_op *) steps; /* The last is OPERATION.  */
};

/* The update from LOAD to STORE, or NULL.  The caller must know that nothing
   between the two writes the element.  */
struct ncx_element_update *ncx_update_match (const struct ncx_body *body,
                                             struct ncx_op *store,
                                             struct ncx_op *load);

#endif
