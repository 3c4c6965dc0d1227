/* Keeping the bits of the libm calls that GCC would compute itself.  */

#ifndef NCX_GCC_READING_FOLDED_MATH_H
#define NCX_GCC_READING_FOLDED_MATH_H

#include "gcc/compat.h"

/* Make constants of the static variables that the file only reads.  GCC would
   do so later, but not once a launch has taken their addresses.  Call it
   before any function is rewritten.  */
void ncx_folded_math_find_constants ();

/* With --ncx-vector-math or -ffast-math the last bits are not promised.  */
bool ncx_math_bits_matter ();

/* Might GCC round CALL otherwise than libm does?  */
bool ncx_math_is_inexact (const gcall *call);
bool ncx_math_is_power (const gcall *call);

/* Prepare the calls in the regions of the current function, whose loops must
   have preheaders.  */
void ncx_folded_math_keep ();

#endif
