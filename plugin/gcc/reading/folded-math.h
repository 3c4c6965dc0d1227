/* Giving the calls of libm the bits that they have in plain gcc's build.  */

#ifndef NCX_GCC_READING_FOLDED_MATH_H
#define NCX_GCC_READING_FOLDED_MATH_H

#include "gcc/compat.h"

/* Rewrite the calls in NODES, which have had their inlining, and in all that
   they call.  */
void ncx_folded_math_match (const std::vector<cgraph_node *> &nodes);

void ncx_folded_math_register (const char *plugin_name);

#endif
