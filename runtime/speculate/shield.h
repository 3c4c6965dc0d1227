/* Running code that may fault or never end, without the program noticing.  */

#ifndef NCX_SPECULATE_SHIELD_H
#define NCX_SPECULATE_SHIELD_H

#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum
{
  NCX_SHIELD_STACK_BYTES = 1 << 16
};

/* Take over the signals of faults, and hold back the caller's other signals.
   Only the holder of the pool may, and it runs no user code meanwhile.  */
void ncx_shield_raise (sigset_t *users_mask);
void ncx_shield_lower (void);

/* Then let signals in again.  A handler may never return, so this comes last.
 */
void ncx_shield_admit_signals (const sigset_t *mask);

/* Bracket a change to the handlers of faults.  It waits while another thread
   has the shield up or the net out.  Calls nest, and may be made in handlers.
 */
void ncx_fault_handlers_lock (void);
void ncx_fault_handlers_unlock (void);

/* One thread's place under the shield.  */
struct ncx_shelter
{
  /* While set, the timer stops code only for a signal that is waiting.  */
  atomic_bool is_patient;
  atomic_bool was_stopped;
  sigjmp_buf *volatile way_out;
  pthread_t thread;
  timer_t timer;
  int error;
  fenv_t environment;
  stack_t users_stack;
  char stack[NCX_SHIELD_STACK_BYTES];
};

/* Bracket a thread's attempts, and keep its errno and floating-point
   environment.  False if the system has no room for it.  */
bool ncx_shelter_enter (struct ncx_shelter *shelter);
void ncx_shelter_leave (struct ncx_shelter *shelter);

/* Stop attempts after every TIMEOUT nanoseconds of the thread's time.  */
void ncx_shelter_allow (struct ncx_shelter *shelter, int64_t timeout);

/* Call CODE, which must take no lock and allocate nothing, until it returns,
   faults, escapes or is stopped.  False if its time ran out.  */
bool ncx_shelter_attempt (struct ncx_shelter *shelter, void (*code) (void *),
                          void *data);

/* Bracket code in an attempt that cannot fault, and must not be stopped.  */
sigjmp_buf *ncx_shelter_pause (struct ncx_shelter *shelter);
void ncx_shelter_resume (struct ncx_shelter *shelter, sigjmp_buf *way_out);

/* Does ADDRESS lie in a caller's frame within the present attempt?  */
static inline bool
ncx_shelter_holds (const struct ncx_shelter *shelter, const void *address)
{
  return (uintptr_t)address >= (uintptr_t)__builtin_frame_address (0)
         && (uintptr_t)address < (uintptr_t)shelter->way_out;
}

/* Stop the attempt of another thread, which must await that before it makes
   another or leaves.  */
void ncx_shelter_stop (struct ncx_shelter *shelter);
void ncx_shelter_await_stop (struct ncx_shelter *shelter);

/* Has the program set a handler for faults?  One that a sanitizer or MPI set
   before the program started does not count.  */
bool ncx_faults_are_handled (void);

/* Bracket calls of ncx_net_run.  Only the holder of the pool may.  Unlike the
   shield, the net leaves all other code and signals as they are.  */
void ncx_net_spread (void);
void ncx_net_fold (void);

/* Call CODE, which must take no lock.  Returns 0, or the signal of a fault
   that ended it.  */
int ncx_net_run (void (*code) (void *), void *data);

/* End the program as that fault would have.  */
_Noreturn void ncx_fault_deliver (int number);

/* Leave the CODE that this thread is running.  */
_Noreturn void ncx_shield_escape (void);

#endif
