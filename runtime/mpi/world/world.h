/* The job: its ranks, how they wait for each other, and how it ends.  MPI is
   started before the user's constructors and stopped at exit.  */

#ifndef NCX_MPI_WORLD_WORLD_H
#define NCX_MPI_WORLD_WORLD_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ncx_world
{
  int rank, size;
  int node_ranks; /* Ranks on this node.  */
  MPI_Comm comm;
};

extern struct ncx_world ncx_world;

/* The priority of the constructor that starts MPI, and of the destructor that
   stops it.  */
#define NCX_WORLD_PRIORITY 102

/* Is the caller the main thread, in code that every rank runs?  Only then may
   it communicate.  */
bool ncx_world_in_step (void);

/* Bracket, on the main thread, code that ranks run separately: a kernel, a
   comparator, a `once' statement.  Calls nest.  */
void ncx_world_separate (void);
void ncx_world_rejoin (void);

/* Might a thread that the user started be running, or a `once' statement?
   The same on all ranks.  Starting one makes everything whole; while it lasts
   nothing is spread.  */
bool ncx_world_has_user_threads (void);

/* Record that this rank has reached a collective step, described by a DIGEST
   that all ranks should share, so that divergence can be reported at FILE and
   LINE.  FILE may be NULL.  Once in many steps it exchanges a token with the
   two neighbouring ranks.  */
void ncx_world_step (uint64_t digest, const char *file, int line);

/* Messages of one step may use this many consecutive tags.  */
enum
{
  NCX_TAGS_PER_STEP = 16
};

/* The first of those tags.  It depends on every step so far, so ranks that
   have diverged cannot receive each other's data.  */
int ncx_world_tag (void);

/* End the job with STATUS, whatever the other ranks are doing.  Any thread may
   call it.  */
_Noreturn void ncx_world_abort (int status);

/* Likewise, with a message and status 1.  */
_Noreturn void ncx_world_fail (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* While this is positive the thread works for the runtime, in MPI for
   instance, and its calls go straight to the C library.  */
extern _Thread_local int ncx_own_depth
    __attribute__ ((tls_model ("initial-exec")));

/* Bracket calls of MPI, so that its use of the C library is not shared, and
   its arithmetic neither raises the program's flags nor traps.  They nest.  */
void ncx_world_enter_mpi (void);
void ncx_world_leave_mpi (void);

/* Make CALL, of MPI, within those, and end the job if it fails while DOING. */
#define ncx_world_check(call, doing)                                          \
  (ncx_world_enter_mpi (), ncx_world_check_result (call, doing))
void ncx_world_check_result (int error, const char *doing);

/* Complete the requests, which move BYTES in all, yielding the core meanwhile.
   Every wait for another rank comes here.  */
void ncx_world_wait (int count, MPI_Request *requests, int64_t bytes);

/* Nanoseconds of those waits beyond what a slow network would explain: another
   rank was late, or had lost its core.  */
extern int64_t ncx_world_overtime;

/* Keep rank 0 until all ranks have come.  Collective, and a whole step.  */
void ncx_world_meet (void);

/* Give all ranks ROOT's SIZE bytes, which may exceed 2^31.  Collective.  */
void ncx_world_broadcast (void *data, size_t size, int root);

#endif
