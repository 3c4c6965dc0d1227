/* Opening streams for all ranks, and filling and emptying their buffers.  */

#include "mpi/libc/streams.h"

#include "core/fatal.h"
#include "mpi/coherence.h"
#include "mpi/libc/descriptors.h"
#include "mpi/libc/process.h"
#include "mpi/libc/stream-state.h"
#include "mpi/world/private.h"

#include <errno.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

/* What glibc gives a file or a pipe, so that a full disk is noticed by the
   same call as in the sequential program.  */
enum
{
  BUFFER_BYTES = 4096
};

struct stream
{
  FILE *file; /* The program's.  */
  FILE *real; /* Only its descriptor is used, until it is closed.  */
  int64_t serial;
  /* Threads have written to it, in an order that differs between ranks, so
     its buffer no longer empties at the same calls.  A failure then waits in
     LATE_ERROR for fclose.  */
  bool loose;
  int late_error;
  LIST_ENTRY (stream) link;
  char buffer[BUFFER_BYTES];
};

/* Newest first.  */
static LIST_HEAD (, stream) streams;
static pthread_mutex_t streams_lock = PTHREAD_MUTEX_INITIALIZER;

/* What a long fread has fetched in advance, and how much more it may.  */
static struct
{
  FILE *file;
  char *bytes;
  size_t at, end, allowance;
} ahead;

static struct stream *
find_stream (FILE *file)
{
  struct stream *stream;

  pthread_mutex_lock (&streams_lock);
  for (stream = LIST_FIRST (&streams); stream && stream->file != file;)
    stream = LIST_NEXT (stream, link);
  pthread_mutex_unlock (&streams_lock);
  return stream;
}

bool
ncx_stream_is_ours (FILE *file)
{
  return find_stream (file) != NULL;
}

static ssize_t
read_ahead (int fd, char *data, size_t size)
{
  if (ahead.at == ahead.end)
    {
      size_t most = ahead.allowance < NCX_STRIP_BYTES ? ahead.allowance
                                                      : NCX_STRIP_BYTES;
      ssize_t got = ncx_descriptor_read (fd, ahead.bytes, most, NULL);
      if (got <= 0)
        return got;
      ahead.at = 0;
      ahead.end = (size_t)got;
      ahead.allowance -= ahead.end;
    }
  if (size > ahead.end - ahead.at)
    size = ahead.end - ahead.at;
  memcpy (data, ahead.bytes + ahead.at, size);
  ahead.at += size;
  return (ssize_t)size;
}

static ssize_t
read_stream (void *cookie, char *data, size_t size)
{
  struct stream *stream = cookie;
  int fd = fileno (stream->real);

  if (stream->file == ahead.file
      && (ahead.at < ahead.end || ahead.allowance > 0))
    return read_ahead (fd, data, size);
  return ncx_descriptor_read (fd, data, size, NULL);
}

/* stdio asks for one buffer at a time.  The allowance is what this call is
   sure to ask for, in whole buffers, so nothing is left over.  */

size_t
ncx_stream_read (void *data, size_t size, FILE *file)
{
  size_t buffer = __fbufsize (file), margin = 2 * (buffer + BUFFER_BYTES);

  if (size <= margin || buffer == 0 || !ncx_call_is_together ())
    return fread (data, 1, size, file);

  if (!ahead.bytes)
    ahead.bytes = ncx_allocate (NCX_STRIP_BYTES, 1);
  ahead.allowance = (size - margin) / buffer * buffer;
  ahead.file = file;
  size = fread (data, 1, size, file);
  ahead.file = NULL;
  return size;
}

static size_t
write_all (int fd, const char *data, size_t size)
{
  size_t done = 0;

  for (ssize_t count; done < size; done += (size_t)count)
    if ((count = write (fd, data + done, size - done)) < 0)
      break;
  return done;
}

static ssize_t
write_stream (void *cookie, const char *data, size_t size)
{
  struct stream *stream = cookie;
  size_t done = ncx_world.rank == 0
                    ? write_all (fileno (stream->real), data, size)
                    : size;

  ncx_file_forget_position (stream->file);
  if (!ncx_once_is_running ()
      && (!ncx_call_is_together () || ncx_process_has_threads ()))
    stream->loose = true;
  if (!stream->loose)
    return ncx_call_share ("write", (int64_t)done, NULL, 0);
  if (done < size)
    stream->late_error = errno;
  return (ssize_t)size;
}

static int
seek_stream (void *cookie, off64_t *offset, int whence)
{
  struct stream *stream = cookie;

  *offset = ncx_descriptor_seek (fileno (stream->real), *offset, whence);
  return *offset < 0 ? -1 : 0;
}

/* glibc's fclose also waits for what popen started.  */

static int
close_real (FILE *real)
{
  ncx_descriptor_set_shared (fileno (real), false);
  return fclose (real);
}

static int
close_stream (void *cookie)
{
  struct stream *stream = cookie;
  int result = close_real (stream->real);

  if (stream->late_error)
    {
      errno = stream->late_error;
      result = EOF;
    }
  pthread_mutex_lock (&streams_lock);
  LIST_REMOVE (stream, link);
  pthread_mutex_unlock (&streams_lock);
  free (stream);
  return (int)ncx_call_share ("fclose", result, NULL, 0);
}

static FILE *
opened (FILE *file)
{
  if (!file)
    ncx_world_fail ("rank %d cannot make a stream: %s", ncx_world.rank,
                    strerror (errno));
  return file;
}

static void
attach (struct stream *stream, FILE *real, const char *mode)
{
  stream->real = real;
  ncx_descriptor_set_shared (fileno (real), true);
  ncx_file_set_descriptor (stream->file, fileno (real));
  ncx_file_reset (stream->file, mode);
}

static FILE *
make_stream (FILE *real, const char *mode)
{
  static int64_t serial;
  struct stream *stream = ncx_allocate (1, sizeof *stream);
  cookie_io_functions_t functions
      = { read_stream, write_stream, seek_stream, close_stream };

  stream->serial = ++serial;
  stream->file = opened (fopencookie (stream, "r+", functions));
  setvbuf (stream->file, stream->buffer, _IOFBF, BUFFER_BYTES);
  attach (stream, real, mode);
  pthread_mutex_lock (&streams_lock);
  LIST_INSERT_HEAD (&streams, stream, link);
  pthread_mutex_unlock (&streams_lock);
  return stream->file;
}

static FILE *
placeholder (void)
{
  return opened (fdopen (ncx_descriptor_placeholder (), "r+"));
}

/* Finish the function NAME.  REAL is its result if this rank CALLED it.  */

static FILE *
adopt (const char *name, bool called, FILE *real, const char *mode)
{
  if (!ncx_call_share (name, !called || real, NULL, 0))
    return NULL;
  if (!called)
    real = placeholder ();
  return ncx_call_is_together () ? make_stream (real, mode) : real;
}

static bool
must_open (const char *mode)
{
  bool changes = *mode != 'r' || strchr (mode, '+');

  return changes ? ncx_call_changes ("fopen") : ncx_call_asks ();
}

NCX_WRAPPER (FILE *, fopen, (const char *path, const char *mode))
{
  bool calls = must_open (mode);

  return adopt ("fopen", calls, calls ? fopen (path, mode) : NULL, mode);
}

NCX_WRAPPER (FILE *, tmpfile, (void))
{
  bool calls = ncx_call_asks ();

  return adopt ("tmpfile", calls, calls ? tmpfile () : NULL, "w+");
}

NCX_WRAPPER (FILE *, popen, (const char *command, const char *mode))
{
  bool calls = ncx_call_changes ("popen");

  if (!calls && *mode == 'r' && !ncx_call_is_together ())
    ncx_call_refuse ("read the output of a command");
  /* NOLINTNEXTLINE(cert-env33-c): it is the program's own call.  */
  return adopt ("popen", calls, calls ? popen (command, mode) : NULL, mode);
}

NCX_WRAPPER (FILE *, fdopen, (int fd, const char *mode))
{
  if (!ncx_descriptor_is_shared (fd) || !ncx_call_is_together ())
    return fdopen (fd, mode);

  FILE *real = ncx_world.rank == 0 ? fdopen (fd, mode) : NULL;
  if (!ncx_call_share ("fdopen", real != NULL, NULL, 0))
    return NULL;
  if (!real)
    {
      int null = ncx_descriptor_placeholder ();
      dup2 (null, fd);
      close (null);
      real = opened (fdopen (fd, mode));
    }
  return make_stream (real, mode);
}

/* Reopen REAL for all ranks, under the same descriptor.  */

static bool
reopen (const char *path, const char *mode, FILE *real)
{
  bool calls = must_open (mode);
  bool done = calls ? freopen (path, mode, real) != NULL
                    : freopen ("/dev/null", "r+", real) != NULL;

  return ncx_call_share ("freopen", done, NULL, 0);
}

/* Standard error as rank 0's library made it, or as the others' did.  */
static FILE *real_stderr;

/* Standard output and error become streams like any other, since writes to a
   file can fail.  */

static FILE *
reopen_standard (const char *path, const char *mode, FILE **standard)
{
  FILE *real = standard == &stderr ? real_stderr : *standard;

  if (!reopen (path, mode, real))
    return NULL;
  return *standard = ncx_call_is_together () ? make_stream (real, mode) : real;
}

NCX_WRAPPER (FILE *, freopen, (const char *path, const char *mode, FILE *file))
{
  struct stream *stream = find_stream (file);

  if (!stream && ncx_world.size > 1 && (file == stdout || file == stderr))
    return reopen_standard (path, mode, file == stdout ? &stdout : &stderr);
  if (!stream)
    return freopen (path, mode, file);

  fflush (file);
  if (!reopen (path, mode, stream->real))
    return NULL;
  attach (stream, stream->real, mode);
  return file;
}

NCX_WRAPPER_ALIAS (fopen64, fopen);
NCX_WRAPPER_ALIAS (freopen64, freopen);
NCX_WRAPPER_ALIAS (tmpfile64, tmpfile);

/* Close the streams from STREAM on that are newer than SERIAL, as rank 0
   already has, and return the next.  */

static struct stream *
close_newer (struct stream *stream, int64_t serial)
{
  ncx_world_part ();
  while (stream && stream->serial > serial)
    {
      struct stream *next = LIST_NEXT (stream, link);
      fclose (stream->file);
      stream = next;
    }
  ncx_world_rejoin ();
  return stream;
}

void
ncx_streams_align (void)
{
  for (struct stream *stream = LIST_FIRST (&streams);;
       stream = LIST_NEXT (stream, link))
    {
      int64_t serial = stream ? stream->serial : 0;

      ncx_world_broadcast (&serial, sizeof serial, 0);
      stream = close_newer (stream, serial);
      if (!stream)
        return;
      ncx_file_align (stream->file);
    }
}

static ssize_t
hold_error_text (void *cookie, const char *text, size_t size)
{
  (void)cookie;
  ncx_faults_hold (text, size);
  return (ssize_t)size;
}

/* Descriptor 2 stays open, for the last words of MPI and of glibc.  */

static void
silence (void)
{
  int null = ncx_descriptor_placeholder ();

  dup2 (null, STDIN_FILENO);
  dup2 (null, STDOUT_FILENO);
  close (null);
  stderr = opened (fopencookie (
      NULL, "w", (cookie_io_functions_t){ .write = hold_error_text }));
  setvbuf (stderr, NULL, _IONBF, 0);
  ncx_file_set_descriptor (stderr, STDERR_FILENO);
}

/* MPICH leaves standard output unbuffered.  The launcher's pipe may well end
   at a terminal, so rank 0 sends it by lines.  */

__attribute__ ((constructor (NCX_WORLD_PRIORITY + 1))) static void
start_streams (void)
{
  static char buffer[BUFFER_BYTES];
  bool by_lines
      = ncx_world.size > 1 ? ncx_world.rank == 0 : isatty (STDOUT_FILENO);

  setvbuf (stdout, buffer, by_lines ? _IOLBF : _IOFBF, sizeof buffer);
  real_stderr = stderr;
  if (ncx_world.rank != 0)
    silence ();
  if (ncx_world.size > 1)
    {
      stdin = make_stream (stdin, "r");
      ncx_descriptor_set_shared (STDOUT_FILENO, true);
      ncx_descriptor_set_shared (STDERR_FILENO, true);
    }
  errno = 0;
}
