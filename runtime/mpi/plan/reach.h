/* Which spread arrays an access of a nest may touch.

   A footprint can stick out of its object, into whatever happens to lie next
   to it on this rank.  The answers here leave such neighbours out, and so are
   the same on all ranks.  */

#ifndef NCX_MPI_PLAN_REACH_H
#define NCX_MPI_PLAN_REACH_H

#include "footprint/footprint.h"
#include "mpi/array.h"

/* A flag of the accesses that rows.c describes, for a scattered reach.  */
enum
{
  NCX_ACCESS_SCATTERED = 1 << 30
};

struct ncx_reach
{
  int access;
  bool write;
  bool anywhere;  /* Nothing below is known.  */
  bool indirect;  /* Only ncx_footprint_walk tells what it touches.  */
  bool inside;    /* ADDRESSES lie within one object.  */
  bool blurred;   /* The footprint may take in pointers that lie nearby.  */
  bool scattered; /* That object is rows in many blocks of the ranks' heap. */
  bool is_listed; /* It needs no more than the plan's STACK_INPUTS.  */
  uintptr_t anchor; /* A byte of the object.  */
  struct ncx_segment addresses;
};

static inline const struct ncx_access *
ncx_nest_access (const struct ncx_nest *nest, int access)
{
  return &NCX_TABLE (nest, struct ncx_access, accesses)[access];
}

/* Does ACCESS go to shared memory from within the kernel?  */
bool ncx_reach_matters (const struct ncx_nest *nest, int access);

/* Does NEST load values that its addresses depend on; or pointers?  */
bool ncx_reach_has_tables (const struct ncx_nest *nest);
bool ncx_reach_has_pointers (const struct ncx_nest *nest);

/* The access that loads the values of AXIS, or NCX_NONE.  */
int ncx_reach_table (const struct ncx_nest *nest, int axis);

/* The reach of ACCESS over the whole nest.  Reads no table.  */
struct ncx_reach ncx_reach_find (struct ncx_binding *binding, int access);

/* Bound REACH by reading its tables, if it lies in no known object but all
   that they lead to does.  The nest must be safe, and its tables current.  */
void ncx_reach_follow_pointers (struct ncx_binding *binding,
                                struct ncx_reach *reach);

/* May the bounded REACH be anywhere in its object, whatever its tables hold?
 */
bool ncx_reach_is_wild (struct ncx_binding *binding,
                        const struct ncx_reach *reach);

bool ncx_reach_lies_in_field (const struct ncx_reach *reach);

/* Can a bounded REACH touch ARRAY, given that their addresses meet?  */
bool ncx_reach_may_be_in (const struct ncx_reach *reach,
                          const struct ncx_array *array);

/* The array after AFTER, or the first, that a bounded REACH may touch.  */
struct ncx_array *ncx_reach_next (const struct ncx_reach *reach,
                                  const struct ncx_array *after);

/* Make NEST's tables current everywhere.  Collective.  */
void ncx_reach_share_tables (struct ncx_binding *binding);

/* Likewise for all that ACCESS may touch, in a safe nest whose tables are
   current.  */
void ncx_reach_share (struct ncx_binding *binding, int access);

#endif
