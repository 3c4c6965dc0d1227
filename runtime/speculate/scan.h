/* The scanf family, as a clone imitates it.  */

#ifndef NCX_SPECULATE_SCAN_H
#define NCX_SPECULATE_SCAN_H

#include "speculate/clone.h"

/* Like fscanf, or if INPUT is NULL like sscanf on the string at SOURCE.
   ARGUMENTS start with the format.  */
int ncx_imitate_scan (struct ncx_clone *clone, struct ncx_input *input,
                      uint64_t source, const uint64_t *arguments);

#endif
