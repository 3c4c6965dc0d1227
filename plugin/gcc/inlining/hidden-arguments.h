/* Keeping from an inlined function the constants that GCC would not show it.
 */

#ifndef NCX_GCC_INLINING_HIDDEN_ARGUMENTS_H
#define NCX_GCC_INLINING_HIDDEN_ARGUMENTS_H

#include "gcc/compat.h"

/* Find the parameters concerned, while each function has all its callers.  */
void ncx_hidden_arguments_find ();

/* CALL is about to be inlined.  */
void ncx_hidden_arguments_hide (gcall *call);

#endif
