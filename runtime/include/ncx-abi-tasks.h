/* The part of the contract in ncx-abi.h for macrotasks that run in place.

   A group is a row of macrotasks that all run if the first does.  Values go
   from one to another through a frame.  Whenever the user's code comes to a
   task, the runtime may run it, and any later ones that need nothing from
   those in between, on the real memory and with no log:

       frame.done = 0, <store the group's inputs in the frame>;
       for each task k:
         if (frame.done != NCX_TASK_GROUP_RESTS
             && ncx_task_group_take (&state, group, code, &frame, k, file))
           <load the outputs of task k from the frame>;
         else
           <task k, and store its outputs in the frame>;  */

#ifndef NCX_ABI_TASKS_H
#define NCX_ABI_TASKS_H

#include "ncx-abi.h"

#include "ncx-abi-witness.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_MAX_MACROTASKS = 62,
  NCX_TASK_GROUP_RESTS = -1
};

enum ncx_macrotask_flag
{
  NCX_MACROTASK_COSTLY = 1,
  NCX_MACROTASK_LEFT = 2,      /* Only the user's code runs it.  */
  NCX_MACROTASK_HAS_NESTS = 4, /* There it would use all threads.  */
  NCX_MACROTASK_PRINTS = 8     /* It is also left.  */
};

/* Sets of tasks have a bit for each.  */
struct ncx_macrotask
{
  uint64_t needs;       /* Earlier tasks that must have ended.  */
  uint64_t claims_need; /* Those that must before it can make its claims.  */
  uint64_t may_meet; /* Those it waits for, unless their memory is apart.  */
  int32_t flags, line;
};

struct ncx_task_group
{
  int32_t task_count, line;
  __extension__ struct ncx_macrotask tasks[];
};

/* The values follow.  */
struct ncx_frame
{
  int64_t done;           /* The tasks that have run ahead.  */
  int32_t signal, faulty; /* The first of them that faulted, if SIGNAL.  */
  /* What each of them left in errno.  It needs no first value.  */
  uint8_t errors[64];
};

/* One for each group and thread, zero at first.  */
struct ncx_task_group_state
{
  uint64_t words[16];
};

/* Run TASK; or if CLAIMS is not null, only say there what it would touch.  */
struct ncx_claims;
typedef void ncx_task_group_code (struct ncx_frame *frame, intptr_t task,
                                  struct ncx_claims *claims);

/* Would all of its tasks be left to the user's code for now?  */
bool ncx_task_group_rests (struct ncx_task_group_state *state);

/* Has TASK run?  Not collective, and any thread may call it.  */
bool ncx_task_group_take (struct ncx_task_group_state *state,
                          const struct ncx_task_group *group,
                          ncx_task_group_code *code, struct ncx_frame *frame,
                          int task, const char *file);

/* A SIZE of 0 stands for the object that starts at ADDRESS, or if that is
   null, for all memory.  */
void ncx_claim_bytes (struct ncx_claims *claims, const void *address,
                      size_t size, bool write);

/* Read up to 8 bytes that other claims are computed from; 0 if they cannot be
   read.  */
uint64_t ncx_claim_basis (struct ncx_claims *claims, const void *address,
                          size_t size);

/* All accesses of a loop that is described as a nest, with the keys ARGS.
   DRY_RUN may be null; it adds the witnesses to those.  */
void ncx_claim_loop (struct ncx_claims *claims, const struct ncx_nest *nest,
                     int64_t *args, ncx_dry_run_code *dry_run,
                     const int64_t *inputs);

#ifdef __cplusplus
}
#endif

#endif
