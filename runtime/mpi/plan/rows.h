/* Treating rows that are reached through evenly spaced pointers as one flat
   array.  */

#ifndef NCX_MPI_PLAN_ROWS_H
#define NCX_MPI_PLAN_ROWS_H

#include "footprint/binding.h"
#include "footprint/site.h"

/* If the pointers that BINDING's nest loads allow it, give BINDING a
   description without them, which lasts until the next call at SITE, or for as
   long as the nest waits.  Collective.  */
void ncx_rows_flatten (struct ncx_site *site, struct ncx_binding *binding,
                       int64_t work);

#endif
