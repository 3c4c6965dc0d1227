/* Telling whether data may be spread at all just now, and the lock that guards
   the table of arrays against the user's threads.  */

#ifndef NCX_MPI_REGION_H
#define NCX_MPI_REGION_H

#include <stdbool.h>

/* Is the caller in step, among several ranks, with no user thread about?  Then
   it has the table to itself.  */
bool ncx_region_is_spreading (void);

/* Others take this.  Their arrays are all whole, and stay so.  */
void ncx_region_lock (void);
void ncx_region_unlock (void);

#endif
