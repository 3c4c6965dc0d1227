/* Signal handlers run where no hook can warn the queue.  */

#ifndef NCX_QUEUE_HANDLERS_H
#define NCX_QUEUE_HANDLERS_H

#include "ncx-abi.h"

/* Is a signal handled in the executable or shared library that has KERNEL?
   Such a handler may look at its data, or jump past the hooks.  */
bool ncx_handlers_are_near (ncx_kernel *kernel);

#endif
