/* What a rank's points touch through index tables, as requests to the homes.
   Only that rank can tell, since no other reads its part of the tables.  */

#ifndef NCX_MPI_PLAN_REQUESTS_H
#define NCX_MPI_PLAN_REQUESTS_H

#include "mpi/plan/plan.h"

struct ncx_requests
{
  struct ncx_request *list;
  int64_t count, capacity;
};

void ncx_requests_add (struct ncx_requests *requests,
                       struct ncx_request request);

/* Add to REQUESTS the foreign bytes of the indirect USE in PLAN's portion.
   The entries of the tables that those points load must be current.  */
void ncx_requests_find (struct ncx_requests *requests, struct ncx_plan *plan,
                        struct ncx_binding *binding,
                        const struct ncx_use *use);

#endif
