/* A signal handler that leaves a parallel loop by longjmp.

   On the user's thread, the C library tells the frames that it jumps over.
   The pool's then evicts the workers with a signal, so that nothing is written
   after the jump.  A handler for a fault may also run on a worker, which has
   no right to the frame that it aims at: it has the user's thread jump.  */

#ifndef NCX_THREADS_JUMPS_H
#define NCX_THREADS_JUMPS_H

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <ucontext.h>

/* The C library calls ROUTINE if a longjmp, or the end of the thread, takes
   the frame that has BUFFER.  It exports these, and no longer declares them.
 */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
void _pthread_cleanup_push (struct _pthread_cleanup_buffer *buffer,
                            void (*routine) (void *), void *data);
void _pthread_cleanup_pop (struct _pthread_cleanup_buffer *buffer,
                           int execute);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* Was a thread INTERRUPTED where it may hold a lock of the C library's, of the
   allocator's or of the runtime's?  */
bool ncx_may_hold_lock (const ucontext_t *interrupted);

/* A worker's place.  It starts as zeros, on the worker's stack.  */
struct ncx_seat
{
  pthread_t thread;
  const pthread_t *caller; /* Whom it works for.  */
  volatile bool is_working, has_stopped;
  ucontext_t way_out; /* Where it goes on if it is evicted while working.  */
  /* Popping this drops all that were pushed since the seat was taken.  */
  struct _pthread_cleanup_buffer first_cleanup;
};

/* Make SEAT the calling thread's.  */
void ncx_seat_take (struct ncx_seat *seat);

/* Evicting takes three steps.  Try to stop each worker until all that are
   working have; at first, one goes on if it may hold a lock.  Then send them
   to their ways out, and end once the threads are gone.  */
bool ncx_seat_stop (const struct ncx_seat *seat);
void ncx_seats_vacate (void);
void ncx_evictions_end (void);

/* Called before each longjmp.  If the calling thread is a worker and TARGET is
   not its own, have the user's thread jump there, and never return.  */
void ncx_jump_forward (sigjmp_buf target, int value);

/* If the calling thread is a worker at work, have the thread that it works for
   take the fatal signal NUMBER, and never return.  */
void ncx_fault_forward (int number);

#endif
