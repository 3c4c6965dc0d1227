/* Deciding whether spreading nests over ranks saves time, and suspending it if
   it does not.  For the main thread, while ncx_region_is_spreading.  */

#ifndef NCX_MPI_GAINS_H
#define NCX_MPI_GAINS_H

#include "footprint/site.h"

/* About how many nanoseconds it takes to gather a byte.  */
enum
{
  NCX_GATHER_BYTE_TIME = 1
};

/* Is it worth planning this call, of WORK operations, with the other ranks?
   If not, all data are whole, hooks are off, and each rank should run the nest
   as a single process would.  Collective.  */
bool ncx_gains_allow (struct ncx_site *site, const struct ncx_nest *nest,
                      int64_t work);

/* The ncx_meter of the job, which gives every rank the figures of rank 0.
   Collective.  */
struct ncx_reading ncx_gains_meter (bool drains);

/* As ncx_ways_note.  For the plain way, make all data whole and turn hooks
   off.  Collective.  */
enum ncx_way ncx_gains_choose_way (struct ncx_rhythm *rhythm, int64_t work,
                                   int64_t ahead);

/* What the time is being spent on.  */
enum ncx_time_use
{
  NCX_TIME_REPEATED, /* What every rank does, as one process would.  */
  NCX_TIME_OVERHEAD, /* Tests, plans and messages.  */
  NCX_TIME_SPREAD,   /* This rank's share of a nest.  */
  NCX_TIME_SET_UP,   /* Overhead that is not expected to recur.  */
  NCX_TIME_USES
};

/* Begin USE, and return the one that it interrupts.  */
enum ncx_time_use ncx_gains_switch (enum ncx_time_use use);

/* Likewise, for the making of a plan.  */
enum ncx_time_use ncx_gains_begin_plan (void);

/* Bracket kernels, in place of ncx_world_separate and ncx_world_rejoin.
   Overhead comes before and after.  */
void ncx_gains_separate (enum ncx_time_use use);
void ncx_gains_rejoin (void);

/* This rank is sending BYTES.  */
void ncx_gains_count_bytes (int64_t bytes);

#endif
