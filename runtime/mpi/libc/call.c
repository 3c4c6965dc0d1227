/* Passing the results of calls from rank 0 to the others.  */

#include "mpi/libc/call.h"

#include "core/fatal.h"
#include "mpi/alone.h"
#include "mpi/libc/handlers.h"
#include "mpi/libc/process.h"
#include "mpi/rescue.h"
#include "mpi/world/private.h"
#include "mpi/world/saving.h"
#include "ncx-abi-signals.h"
#include "ncx-abi.h"

#include <errno.h>
#include <omp.h>
#include <string.h>

/* Results up to this size travel in one message.  */
enum
{
  INLINE_BYTES = 240
};

struct reply
{
  int64_t result, error;
  char data[INLINE_BYTES];
};

/* Where the thread last called the C library.  */
static _Thread_local struct
{
  const char *file;
  int line;
} site __attribute__ ((tls_model ("initial-exec")));

/* The hash of the steps when the last call began.  */
static uint64_t began_at;

bool ncx_call_was_made;

bool
ncx_call_is_under_way (void)
{
  return began_at == ncx_steps_hash ();
}

void
ncx_call_note (const char *file, int line)
{
  site.file = file;
  site.line = line;
}

/* In the program's own OpenMP team, the main thread's share of the work may
   differ between ranks.  */

bool
ncx_call_is_together (void)
{
  return ncx_world.size > 1 && ncx_world_in_step () && omp_get_level () == 0;
}

/* Why rank 0 must go on alone, since a call was made out of step.  */
static const char *_Atomic unshared;

bool
ncx_call_was_unshared (void)
{
  return unshared != NULL;
}

static void
note_unshared (const char *why)
{
  if (ncx_world.size == 1 || ncx_once_is_running ())
    return;
  unshared = why;
  ncx_alone_request (why);
  ncx_process_note_misled ();
}

/* While threads run, which of them fills or empties a buffer, and how often
   the main one looks at a clock, differs between ranks.  */

bool
ncx_call_begin (void)
{
  if (!ncx_call_is_together ())
    note_unshared ("a thread uses files or the system");
  else if (unshared)
    ncx_alone_vote (unshared);
  else if (ncx_process_has_threads ())
    ncx_alone_vote ("the program uses files or clocks while threads run");
  if (!ncx_call_is_together ())
    return false;
  ncx_saving_catch_up ();
  began_at = ncx_steps_hash ();
  return true;
}

bool
ncx_call_asks (void)
{
  return !ncx_call_begin () || ncx_world.rank == 0;
}

bool
ncx_call_needs_alone (const char *why)
{
  if (ncx_call_is_together ())
    ncx_alone_begin (why);
  else
    note_unshared (why);
  return ncx_world.rank == 0;
}

void
ncx_call_step (const char *name, uint64_t detail)
{
  uint64_t digest = detail << 24 ^ (uint64_t)site.line;

  for (; *name; name++)
    digest = (digest ^ (unsigned char)*name) * 0x100000001b3U;
  ncx_call_was_made = true;
  ncx_world_step (digest, site.file, site.line);
}

bool
ncx_call_changes (const char *name)
{
  if (ncx_call_begin ())
    {
      int error = errno;
      NCX_RESCUABLE (ncx_call_step (name, 0); ncx_world_meet ());
      began_at = ncx_steps_hash ();
      errno = error;
    }
  return ncx_world.rank == 0;
}

static void
share_reply (const char *name, struct reply *reply, void *data, size_t size)
{
  size_t carried = data && size <= INLINE_BYTES ? size : 0;

  ncx_call_step (name, data ? size : 0);
  if (carried)
    memcpy (reply->data, data, carried);
  ncx_world_broadcast (reply, offsetof (struct reply, data) + carried, 0);
  if (carried && ncx_world.rank != 0)
    memcpy (data, reply->data, carried);
  if (!carried && data)
    ncx_world_broadcast (data, size, 0);
}

bool
ncx_call_has_failed (int64_t result, int error)
{
  return (int32_t)result == -1 && errno == error;
}

int64_t
ncx_call_share (const char *name, int64_t result, void *data, size_t size)
{
  if (!ncx_call_is_together ())
    return result;

  struct reply reply;

  reply.result = result;
  reply.error = errno;
  NCX_RESCUABLE (share_reply (name, &reply, data, size));
  errno = (int)reply.error;
  /* The handler that interrupted rank 0's call runs before that returns.  */
  if (ncx_signals_are_handled
      && (ncx_call_has_failed (reply.result, EINTR)
          || ncx_call_has_failed (reply.result, ERESTART)
          || ncx_call_has_failed (reply.result, NCX_ETICK)))
    ncx_handlers_run_after_failure ();
  return reply.result;
}

int64_t
ncx_call_share_bytes (const char *name, int64_t result, void *data)
{
  result = ncx_call_share (name, result, NULL, 0);
  if (result > 0 && ncx_call_is_together ())
    {
      int error = errno;
      NCX_RESCUABLE (ncx_world_broadcast (data, (size_t)result, 0));
      errno = error;
    }
  return result;
}

void
ncx_call_refuse (const char *what)
{
  ncx_fatal (site.file, site.line,
             "under MPI, only the main thread can %s, and only outside "
             "parallel loops",
             what);
}
