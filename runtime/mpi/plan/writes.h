/* What each rank's points write to one array.  */

#ifndef NCX_MPI_PLAN_WRITES_H
#define NCX_MPI_PLAN_WRITES_H

#include "mpi/plan/plan.h"

struct ncx_rank_writes
{
  struct ncx_set taken;       /* To have their home there.  */
  struct ncx_set overwritten; /* Their old values are of no use.  */
};

struct ncx_writes
{
  int size;
  struct ncx_rank_writes *by_rank;
  struct ncx_set taken;     /* By any.  */
  struct ncx_set contested; /* Two may write them, so none takes them.  */
};

/* Is USE a write to the array of PLAN's ROLE?  */

static inline bool
ncx_use_writes (const struct ncx_plan *plan, const struct ncx_role *role,
                const struct ncx_use *use)
{
  return use->reach.write && &plan->roles[use->role] == role;
}

/* May PLAN's nest use or keep the old value of a byte of ARRAY that its
   footprints say that it writes?  */
bool ncx_writes_need_old_values (const struct ncx_plan *plan,
                                 struct ncx_binding *binding,
                                 const struct ncx_array *array);

/* Fill WRITES with the offsets that PLAN's uses write in ROLE's array.  */
void ncx_writes_find (struct ncx_writes *writes, const struct ncx_plan *plan,
                      struct ncx_binding *binding,
                      const struct ncx_role *role);

/* Instead, let each rank R of SIZE take HELD[R].  Those do not meet.  */
void ncx_writes_assume (struct ncx_writes *writes, int size,
                        const struct ncx_set *held);

/* Give each rank those of its short gaps that nobody may write.  */
void ncx_writes_take_gaps (struct ncx_writes *writes);

void ncx_writes_release (struct ncx_writes *writes);

#endif
