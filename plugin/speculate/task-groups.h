/* The macrotasks of a `tasks' block that run in place, as ncx-abi-tasks.h
   describes.  Each statement outside the block's loops must have a basic block
   of its own.  */

#ifndef NCX_SPECULATE_TASK_GROUPS_H
#define NCX_SPECULATE_TASK_GROUPS_H

#include "ncx-abi-tasks.h"
#include "speculate/slices.h"
#include "describe/describe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The arguments of ncx_claim_bytes.  */
struct ncx_claim
{
  struct ncx_value *address; /* NULL for all memory.  */
  int64_t offset;
  struct ncx_value *size;
  bool is_write;
  struct ncx_value *whole; /* If it is for all of an object, its anchor.  */
};

/* A call whose claims are computed from its arguments.  */
struct ncx_ranged_call
{
  const struct ncx_op *op;
  const struct ncx_call_ranges *ranges;
};

/* A run of assignments, a loop, a call, or an `if' with all its arms.  */
struct ncx_unit
{
  struct ncx_guessed_slice code; /* Whole blocks.  */
  struct ncx_macrotask shape;
  bool has_call;      /* One that reaches memory.  */
  bool has_open_loop; /* One with no known bound.  Found with the claims.  */

  NCX_VECTOR (struct ncx_claim *) claims;
  NCX_VECTOR (struct ncx_ranged_call *) ranged_calls;
  NCX_VECTOR (struct ncx_description *) nests;
  NCX_VECTOR (struct ncx_plan *) plans;    /* Of those nests.  */
  NCX_VECTOR (struct ncx_object *) locals; /* Of its loops' trips.  */
  uint64_t likely_meets; /* Those of MAY_MEET that use the same array.  */
};

struct ncx_task_group_plan
{
  NCX_VECTOR (struct ncx_unit *) units;
};

struct ncx_task_groups
{
  NCX_VECTOR (struct ncx_task_group_plan *) all;
};

/* Those groups in which two costly tasks may be independent.  */
struct ncx_task_groups
ncx_task_groups_find (const struct ncx_guesses *guesses);

/* Whether a task waits only for those it needs, or also for those that it
   seems to meet in memory, or for all that it may meet.  */
enum ncx_waiting
{
  NCX_WAITS_SURELY,
  NCX_WAITS_LIKELY,
  NCX_WAITS_POSSIBLY
};

/* The units that unit NUMBER waits for, also through others.  */
uint64_t ncx_unit_waits_for (const struct ncx_task_group_plan *group,
                             int number, enum ncx_waiting waiting);

/* Can two costly units run at once, if units wait as WAITING says?  */
bool ncx_task_group_has_pair (const struct ncx_task_group_plan *group,
                              enum ncx_waiting waiting);

/* Fill in what UNIT may touch, and return the values from outside it that this
   is computed from.  */
struct ncx_values ncx_unit_claim (const struct ncx_guesses *guesses,
                                  struct ncx_unit *unit);

/* Do A and B seem to use the same elements of an array, and one to write it?
 */
bool ncx_units_likely_meet (const struct ncx_unit *a,
                            const struct ncx_unit *b);

bool ncx_unit_defines (const struct ncx_unit *unit,
                       const struct ncx_value *value);
bool ncx_unit_owns (const struct ncx_unit *unit,
                    const struct ncx_object *object);

#ifdef __cplusplus
}
#endif

#endif
