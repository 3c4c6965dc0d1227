/* The calls that one time loop has made lately.  */

#ifndef NCX_GRAPH_LAYOUT_SIGHTINGS_H
#define NCX_GRAPH_LAYOUT_SIGHTINGS_H

#include "graph/layout/plan.h"

enum
{
  NCX_SIGHTING_BUCKETS = 256,
  NCX_MAX_SIGHTINGS = 4096
};

/* The calls of a member that have the same count and keys.  */
struct ncx_sighting
{
  struct ncx_sighting *next;   /* In its bucket.  */
  struct ncx_member_call call; /* Its first four members.  */
  struct ncx_routine *routine; /* In the present plan, or NULL.  */
  /* Since the last plan was made or dropped.  */
  int64_t count, first_time, first_work;
  int64_t last_time, fastest; /* Between two of the first calls.  */
  int64_t agreed; /* The last hold in which all ranks found it alike.  */
  int64_t tick, tick_before; /* Of its last two calls.  */
  ncx_sweep_kernel *kernels[NCX_MAX_FORMULAS + 1];
  int64_t keys[];
};

/* Starts as zeros.  */
struct ncx_sightings
{
  struct ncx_sighting *buckets[NCX_SIGHTING_BUCKETS];
  int count;
  int64_t tick, last_full;
  int64_t work; /* Operations in all calls.  */
  _Atomic int rest;
};

/* Is the next call to be ignored, because most were new?  For any thread.  */
static inline bool
ncx_sightings_rest (struct ncx_sightings *all)
{
  int rest = atomic_load_explicit (&all->rest, memory_order_relaxed);
  if (rest)
    atomic_store_explicit (&all->rest, rest - 1, memory_order_relaxed);
  return rest;
}

/* Count CALL.  NULL if there is no memory.  When the table is full, calls
   without a routine are forgotten.  */
struct ncx_sighting *ncx_sightings_add (struct ncx_sightings *all,
                                        const struct ncx_member_call *call);

/* Store in STEP the calls from the last call but one of LEADER on, in order,
   and return how many they are.  */
int ncx_sightings_list (const struct ncx_sightings *all,
                        const struct ncx_sighting *leader,
                        struct ncx_sighting **step);

/* Clear all counts and routines.  */
void ncx_sightings_restart (struct ncx_sightings *all);

/* After that, forget all calls.  */
void ncx_sightings_clear (struct ncx_sightings *all);

#endif
