/* What passes from rank to rank while a wavefront runs.  */

#ifndef NCX_MPI_PLAN_RELAYS_H
#define NCX_MPI_PLAN_RELAYS_H

#include "footprint/binding.h"
#include "mpi/world/message.h"

struct ncx_plan;

/* The messages between this rank and PEER, one for each slab.  */
struct ncx_relay
{
  int peer;
  bool is_sent; /* After the slab; or else received before it.  */
  struct ncx_message *messages;
};

/* Every rank runs its rows in the same slabs, which share out the PHASES of
   threads/wavefront.h.  */
struct ncx_relays
{
  struct ncx_segment phases;
  int64_t slab_count;
  struct ncx_relay *all;
  int count;
};

/* Find the relays of PLAN, which is cast, for a wavefront that takes WORK.
   False, on all ranks alike, if it cannot run as a pipeline.  */
bool ncx_relays_find (struct ncx_plan *plan, struct ncx_binding *binding,
                      int64_t work);

void ncx_relays_release (struct ncx_relays *relays);

#endif
