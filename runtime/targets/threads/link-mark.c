/* Objects compiled for threads refer to this symbol, and only
   libncx defines it, so that a mixture of targets does not link.  */

#include "ncx-abi.h"

_Static_assert(NCX_ABI_VERSION == 4, "the symbol's name has the version");

const char ncx_target_threads_abi_4 = 0;
