/* What the parts of world.h's implementation share.  */

#ifndef NCX_MPI_WORLD_PRIVATE_H
#define NCX_MPI_WORLD_PRIVATE_H

#include <time.h>

#include "mpi/world/world.h"

/* Room for a source position as text.  */
enum
{
  NCX_PLACE_SIZE = 512
};

/* The tags of messages that belong to no step.  */
enum
{
  NCX_TAG_QUESTION,
  NCX_TAG_ANSWER,
  NCX_TAG_RESCUE
};

/* The signal of most ticks (libc/overdue.h).  Programs seldom use it, and it
   is ignored by default.  */
#define NCX_TICK SIGURG

/* Is the main thread waiting for another rank?  */
extern volatile bool ncx_world_is_waiting;

/* Are there more ranks on this node than cores?  */
extern bool ncx_world_crowded;

/* Is the caller the thread that started the program?  */
bool ncx_world_on_main_thread (void);

/* Add CHANGE to the number of the user's threads, which includes `once'
   statements.  For callers in step.  */
void ncx_world_count_user_threads (int change);

/* Does the function CALLEE, which may be NULL, lack hooks?  */
bool ncx_callee_is_foreign (const void *callee);

/* Start MPI and fill in ncx_world.  May the process have other threads?  */
bool ncx_world_start_mpi (void);

/* Stop MPI.  Collective.  */
void ncx_world_stop_mpi (void);

/* What this thread leaks from now on is not the program's fault.  */
void ncx_world_excuse_leaks (void);

/* Send the launcher COMMAND, if it speaks PMI, and say whether that was done.
   A handler may call it.  */
bool ncx_world_tell_launcher (const char *command);

/* Leave the job in good order.  Collective; afterwards nobody is in step.  */
void ncx_world_stop (void);

/* Stop MPI, and leave the caller in step in a world of one.  Collective; only
   rank 0 may go on.  */
void ncx_world_dissolve (void);

/* An ncx_text_gatherer, for when the ranks have taken their last step.  */
char **ncx_world_gather_texts (char *text, int *count);

/* Nanoseconds.  It ticks every few milliseconds, and is cheap to read.  */
static inline int64_t
ncx_coarse_clock (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
}

void ncx_steps_start (void);

/* Forget all steps.  Ranks that do so agree again.  */
void ncx_steps_restart (void);

/* Receive a message with TAG from rank FROM, if there is one.  */
bool ncx_steps_receive (void *data, int size, int from, int tag);

/* Return once all ranks have taken the same steps.  Collective.  */
void ncx_steps_finish (void);

/* The hash of all steps so far.  */
uint64_t ncx_steps_hash (void);

/* While a wait drags on: ask a neighbour to compare its steps with ours, and
   serve such requests.  If they differ a rescue begins.  */
void ncx_steps_ask (void);
void ncx_steps_answer (void);

/* After those: begin a rescue if this rank has worked for SECONDS since its
   last step, where the neighbour that waits needed far less.  */
void ncx_steps_compare_pace (double seconds);

/* Write where this rank was last seen, such as "after heat.c:12".  */
void ncx_steps_describe (char place[NCX_PLACE_SIZE]);

/* Before the program ends itself or dies.  After a made-up result that is no
   reason to end the job, and a thread of the program's may be far ahead of
   rank 0's.  In those cases the rank leaves it to rank 0.  */
void ncx_process_stand_down (void);

/* Report fatal signals.  */
void ncx_faults_start (void);
bool ncx_faults_are_reported_by (void (*handler) (int));

/* Positive while the thread runs a handler that may have interrupted MPI.  */
extern _Thread_local volatile int ncx_faults_in_handler
    __attribute__ ((tls_model ("initial-exec")));

/* Keep text that the program wrote to standard error and that this rank does
   not print.  If the rank dies alone, it may be the only explanation.  */
void ncx_faults_hold (const char *text, size_t size);
void ncx_faults_forget (void);

/* Before ending the job from one rank: have all write their mapped files, give
   rank 0, which may be about to do the same, time to speak for all, and then
   print the text held back.  */
void ncx_faults_take_turn (void);

#endif
