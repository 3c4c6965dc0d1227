/* The stages of planning a lockstep nest, in their order.  Those that return
   false have recorded a refusal.  */

#ifndef NCX_LOCKSTEP_STAGES_H
#define NCX_LOCKSTEP_STAGES_H

#include "lockstep/lockstep.h"

/* nest.c: the loops that make the processors.  */
bool ncx_lockstep_find_levels (struct ncx_lockstep *lockstep);
bool ncx_lockstep_count_levels (struct ncx_lockstep *lockstep);

/* order.c: sort the blocks as the processors take them, and find cycles.  */
void ncx_lockstep_order_blocks (struct ncx_lockstep *lockstep);

/* variables.c: make every shared variable memory, and private ones values.  */
bool ncx_lockstep_sort_variables (struct ncx_lockstep *lockstep);

/* reductions.c.  */
void ncx_lockstep_find_reductions (struct ncx_lockstep *lockstep);
void ncx_lockstep_find_slips (struct ncx_lockstep *lockstep);

/* early.c: what is read before the processors start, or a row does.  */
void ncx_lockstep_hoist (struct ncx_lockstep *lockstep);
void ncx_lockstep_find_early_loads (struct ncx_lockstep *lockstep);

/* The same for updates of array elements, once there are references.  */
void ncx_lockstep_find_collisions (struct ncx_lockstep *lockstep);

/* conflicts.c.  If HOPEFUL, assume what SCHEDULE can test on entry.  */
void ncx_lockstep_find_conflicts (struct ncx_lockstep *lockstep,
                                  struct ncx_lockstep_schedule *schedule,
                                  bool hopeful);
/* Will different processors, as a rule, make STORE at the same place?  */
bool ncx_lockstep_store_collides (struct ncx_lockstep *lockstep,
                                  const struct ncx_op *store);

/* guards.c: have SCHEDULE test something on entry.  False if it cannot.  */
bool ncx_lockstep_guard_bound (struct ncx_lockstep *lockstep,
                               struct ncx_lockstep_schedule *schedule,
                               const struct ncx_bound *bound);
bool ncx_lockstep_guard_apart (struct ncx_lockstep *lockstep,
                               struct ncx_lockstep_schedule *schedule,
                               const struct ncx_reference *a,
                               const struct ncx_reference *b);

/* That they stay within what each trip of the outermost level advances by. */
bool ncx_lockstep_guard_own_rows (struct ncx_lockstep *lockstep,
                                  struct ncx_lockstep_schedule *schedule,
                                  const struct ncx_reference *a,
                                  const struct ncx_reference *b);
/* That they are apart, but for being the same at each processor.  */
bool ncx_lockstep_guard_in_step (struct ncx_lockstep *lockstep,
                                 struct ncx_lockstep_schedule *schedule,
                                 const struct ncx_reference *a,
                                 const struct ncx_reference *b);

/* segments.c and vectors.c.  */
bool ncx_lockstep_cut (struct ncx_lockstep *lockstep,
                       struct ncx_lockstep_schedule *schedule);
void ncx_lockstep_find_vectors (struct ncx_lockstep *lockstep,
                                struct ncx_lockstep_schedule *schedule);

/* What the stages share.  */

struct ncx_lockstep_fact *ncx_lockstep_fact (struct ncx_lockstep *lockstep,
                                             const struct ncx_value *value);
/* Is BLOCK run by the processors, as opposed to counting them?  */
bool ncx_lockstep_in_body (const struct ncx_lockstep *lockstep,
                           const struct ncx_block *block);
struct ncx_lockstep_reduction *
ncx_lockstep_reduction_of (const struct ncx_lockstep *lockstep,
                           const struct ncx_op *op);
bool ncx_lockstep_is_shared (const struct ncx_lockstep *lockstep,
                             const struct ncx_op *op,
                             const struct ncx_effect *effect);
/* Could these effects of A and B be on one object?  */
bool ncx_lockstep_may_alias (const struct ncx_lockstep *lockstep,
                             const struct ncx_op *a, struct ncx_effect *of_a,
                             const struct ncx_op *b, struct ncx_effect *of_b);
/* Can OP run where the source would not have run it?  */
bool ncx_lockstep_is_harmless (const struct ncx_op *op);
/* What the user calls the place, quoted.  */
const char *ncx_lockstep_place_name (const struct ncx_effect *effect);

#endif
