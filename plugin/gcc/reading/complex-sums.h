/* Complex sums as pairs of real ones.  */

#ifndef NCX_GCC_READING_COMPLEX_SUMS_H
#define NCX_GCC_READING_COMPLEX_SUMS_H

#include "gcc/compat.h"

/* Split those in BLOCKS of the current function that pass through phis; and if
   IN_MEMORY, those that are stored too.  */
void ncx_complex_sums_split (const std::set<basic_block> &blocks,
                             bool in_memory);

#endif
