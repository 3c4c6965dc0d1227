/* #pragma ncx once.  Rank 0 runs the statement while the others wait for its
   end.  Inside another `once' it is an ordinary statement.  */

#include "mpi/libc/call.h"
#include "mpi/libc/process.h"
#include "mpi/libc/streams.h"
#include "mpi/world/private.h"
#include "ncx-abi.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A statement's outcome is this, or the status that it passed to exit.  */
static const int64_t completed = INT64_MIN;

/* Statements open on the main thread, from the one that parted the ranks.  */
static atomic_int depth;

bool
ncx_once_is_running (void)
{
  return depth > 0;
}

bool
ncx_once_begin (const char *file, int line)
{
  ncx_call_note (file, line);
  if (ncx_call_is_together () && ncx_call_begin ())
    {
      ncx_touch_all (file, line);
      ncx_call_changes ("once");
      ncx_world_count_user_threads (1);
      ncx_world_separate ();
      depth = 1;
    }
  else if (depth > 0 && ncx_world_on_main_thread ())
    depth++;
  return ncx_world.rank == 0;
}

static int64_t
rejoin (int64_t outcome)
{
  depth = 0;
  ncx_world_rejoin ();
  ncx_world_count_user_threads (-1);
  ncx_call_note (NULL, 0);
  outcome = ncx_call_share ("once", outcome, NULL, 0);

  int error = errno;
  ncx_streams_align ();
  errno = error;
  return outcome;
}

void
ncx_once_end (void)
{
  if (depth == 0 || !ncx_world_on_main_thread () || --depth > 0)
    return;

  int64_t outcome = rejoin (completed);
  if (outcome != completed)
    exit ((int)outcome);
}

void
ncx_once_exit (int status)
{
  rejoin (status);
}

void
ncx_once_share (void *address, size_t size)
{
  if (ncx_world.size == 1 || depth > 0)
    return;
  if (!ncx_call_is_together ())
    ncx_call_refuse ("share the results of 'once'");

  ncx_touch (NULL, address, size, true);
  ncx_call_share ("once out", 0, address, size);
}

static void
part_at_exit (void *unused)
{
  (void)unused;
  ncx_world_separate ();
  depth++;
}

static void
rejoin_at_exit (void *unused)
{
  (void)unused;
  depth--;
  ncx_world_rejoin ();
}

int __cxa_atexit (void (*handler) (void *), void *argument, void *object);

/* A library that the statement starts may register a handler, which will run
   on rank 0 alone.  The last one registered runs first.  */

NCX_WRAPPER (int, __cxa_atexit,
             (void (*handler) (void *), void *argument, void *object))
{
  if (!ncx_once_is_running () || !ncx_world_on_main_thread ())
    return __cxa_atexit (handler, argument, object);

  return __cxa_atexit (rejoin_at_exit, NULL, object)
         || __cxa_atexit (handler, argument, object)
         || __cxa_atexit (part_at_exit, NULL, object);
}
