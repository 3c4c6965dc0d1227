/* What generated code calls, on the mpi target, at a place where a signal's
   handler may run.  Every rank passes the same ones:

       if (ncx_signals_are_handled)
         ncx_signals_poll ();  */

#ifndef NCX_ABI_SIGNALS_H
#define NCX_ABI_SIGNALS_H

#include <stdbool.h>

/* Has the program ever installed a handler?  */
extern bool ncx_signals_are_handled;

void ncx_signals_poll (void);

#endif
