/* Finding stores that may copy an address under another type.  Addresses
   differ between ranks, so such a nest must not be spread.  */

#ifndef NCX_GCC_READING_ADDRESS_COPIES_H
#define NCX_GCC_READING_ADDRESS_COPIES_H

#include "gcc/compat.h"

/* Note which types the file keeps addresses in.  Call it before any function
   is rewritten.  */
void ncx_address_views_find ();

/* STMT is a store, or a call of memcpy or memmove.  */
bool ncx_may_copy_address (const gimple *stmt);

#endif
