/* The program's signal handlers.  */

#ifndef NCX_MPI_SIGNALS_HANDLERS_H
#define NCX_MPI_SIGNALS_HANDLERS_H

#include <stdbool.h>

/* May the caller run handlers together with the other ranks?  */
bool ncx_handlers_run_together (void);

/* How many they have run together so far.  */
unsigned ncx_handlers_count (void);

/* From now on, call ncx_world_at_end before dying of a signal.  */
void ncx_handlers_catch_deaths (void);

#endif
