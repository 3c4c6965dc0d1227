/* Loops that choose between callees by a condition that they do not change. */

#ifndef NCX_GCC_DISPATCH_H
#define NCX_GCC_DISPATCH_H

#include "gcc/compat.h"

/* Unswitch such loops of the current function where one callee would keep the
   other in order.  To be called before inlining.  */
void ncx_dispatch_unswitch ();

#endif
