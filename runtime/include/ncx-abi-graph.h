/* The part of the contract in ncx-abi.h that `graph' regions use.  Any thread
   may call these functions, and none communicates.  */

#ifndef NCX_ABI_GRAPH_H
#define NCX_ABI_GRAPH_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One step of `graph unordered'.  */
struct ncx_step;

enum
{
  NCX_STEP_SLOT = 16, /* Bytes that hold any scalar.  */
  NCX_MAX_PASS_EQUATIONS = 64
};

struct ncx_state_variable
{
  const void *address;
  size_t size;
};

/* Calls ncx_step_add for every equation that may apply, in loop order.  */
typedef void ncx_step_lister (const int64_t *args, struct ncx_step *step);

/* Calls ncx_step_assign, last of all, if the equation applies.  */
typedef void ncx_step_evaluator (const int64_t *args, struct ncx_step *step,
                                 const void *given);

/* Calls ncx_step_trace for all that the equation may read, on any arm.  */
typedef void ncx_step_tracer (const int64_t *keys, struct ncx_step *step,
                              const void *given);

/* Runs the step's loops as they are written, with only those equations whose
   bits are set in *EQUATIONS.  These read and assign the program's memory.  */
typedef void ncx_step_pass (const int64_t *args, const uint64_t *equations);

/* Does the step's output and finds how it is left, when all but the `state'
   variables have their new values.  */
typedef void ncx_step_observer (const int64_t *args);

/* Every member takes eight bytes.  */
struct ncx_step_call
{
  ncx_step_lister *list;
  ncx_step_observer *observe; /* Or NULL.  */
  const int64_t *keys;        /* The lister's arguments.  */
  int64_t key_count;
  const int64_t *args; /* Those of the evaluators, passes and the observer.  */
  /* NULL if the step has over NCX_MAX_PASS_EQUATIONS, and so no tracers.  */
  ncx_step_pass *run_pass;
  /* NULL, or for each equation a pass that runs just that one, and ignores its
     second argument.  */
  ncx_step_pass *const *single_passes;
  const int64_t *trace_keys; /* The tracers' arguments.  */
  int64_t trace_key_count;
  const struct ncx_state_variable *state;
  int64_t state_count;
  /* Since the last step, the caller has stored nothing and made no call.  */
  int64_t follows_closely;
  const char *file;
  int64_t line;
};

/* Solve the equations and store their values.  A cycle or a double assignment
   ends the program.  Keep the sorted equations in *PLAN, which starts as NULL,
   for as long as the keys and the wiring stay the same.  */
void ncx_step_solve (void **plan, const struct ncx_step_call *call);

/* For listers: an instance of the EQUATION of that number.  Returns
   GIVEN_COUNT slots to fill in for EVALUATE and TRACE.  */
void *ncx_step_add (struct ncx_step *step, int equation,
                    ncx_step_evaluator *evaluate, ncx_step_tracer *trace,
                    void *address, size_t size, bool is_term, int given_count,
                    const char *file, int line);

/* For listers and tracers: where to read in place of ADDRESS, which need not
   be mapped.  */
const void *ncx_step_wiring (struct ncx_step *step, const void *address,
                             size_t size, const char *file, int line);

/* For tracers.  */
void ncx_step_trace (struct ncx_step *step, const void *address, size_t size);

/* For evaluators: where to read in place of ADDRESS.  On NULL the evaluator
   must return, and is called again later.  */
const void *ncx_step_read (struct ncx_step *step, const void *address,
                           size_t size);

/* For evaluators: where the sum so far is, and where the value goes.  */
const void *ncx_step_sum (struct ncx_step *step);
void *ncx_step_assign (struct ncx_step *step);

/* An inspector-executor loop is one whose trips are sorted into phases at
   run time.  It is launched like a nest, and likewise may be declined.  */

enum ncx_inspected_role
{
  NCX_INSPECTED_FIXED,  /* Read once, before the loop.  */
  NCX_INSPECTED_WIRING, /* A read that the inspector itself makes.  */
  NCX_INSPECTED_READ,
  NCX_INSPECTED_WRITE
};

struct ncx_inspected_access
{
  int32_t role, size, line;
};

/* Its accesses follow it in memory, and then the name of its file.  */
struct ncx_inspected_loop
{
  int32_t line;
  int32_t cost; /* Operations in a trip, roughly.  */
  /* The inspector uses only the first KEY_COUNT arguments.  */
  int32_t key_count;
  int32_t access_count;
};

/* TRIPS[FIRST] up to TRIPS[END], or without TRIPS those numbers themselves. */
struct ncx_batch
{
  int64_t first, end;
  const uint32_t *trips;
  /* The trips are independent, and TRIPS is there.  */
  int64_t is_free;
  /* The thread's errno.  An executor stops after a trip that leaves it set,
     with FIRST just past that trip; or past more trips, if it says so.  */
  const int *error;
  int64_t trips_after_error;
};

typedef void ncx_inspected_kernel (const int64_t *args,
                                   struct ncx_batch *batch);

/* Run COUNT trips of INSPECTED and return true, or do nothing and return
   false.  STATE starts as NULL.  */
bool ncx_inspected_run (void **state,
                        const struct ncx_inspected_loop *inspected,
                        ncx_inspected_kernel *inspect,
                        ncx_inspected_kernel *execute, const int64_t *args,
                        int64_t count);

/* For inspectors: this trip may make ACCESS at ADDRESS or, for NCX_NONE, has
   ended as counted.  On false the inspector must stop.  */
bool ncx_inspected_note (struct ncx_batch *batch, int access,
                         const void *address);

#ifdef __cplusplus
}
#endif

#endif
