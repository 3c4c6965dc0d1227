/* Streams on commands and on memory, which use other tables than those that
   streams.c takes over, and must be recognised when they are closed.  */

#include "core/fatal.h"
#include "mpi/libc/descriptors.h"
#include "mpi/libc/mappings.h"
#include "mpi/libc/streams.h"
#include "mpi/world/private.h"
#include "ncx-abi.h"

#include <pthread.h>
#include <stdlib.h>

struct stream
{
  struct stream *next;
  FILE *file;    /* The program's.  */
  FILE *command; /* From popen, or NULL for memory.  */
};

static struct stream *_Atomic streams;
static pthread_mutex_t streams_lock = PTHREAD_MUTEX_INITIALIZER;

static FILE *
remember (FILE *file, FILE *command)
{
  struct stream *stream = ncx_allocate (1, sizeof *stream);

  pthread_mutex_lock (&streams_lock);
  *stream = (struct stream){ streams, file, command };
  streams = stream;
  pthread_mutex_unlock (&streams_lock);
  return file;
}

/* Take FILE's entry off the list and return it, or NULL.  */

static struct stream *
take (FILE *file)
{
  struct stream *stream, *before = NULL;

  pthread_mutex_lock (&streams_lock);
  for (stream = streams; stream && stream->file != file; stream = stream->next)
    before = stream;
  if (stream && before)
    before->next = stream->next;
  else if (stream)
    streams = stream->next;
  pthread_mutex_unlock (&streams_lock);
  return stream;
}

/* The program gets an ordinary stream on the same descriptor.  glibc's is kept
   only to close that and wait for the command.  */

NCX_WRAPPER (FILE *, popen, (const char *command, const char *mode))
{
  ncx_copies_note_child ();

  const char *direction = *mode == 'r' ? "r" : "w";
  bool calls = ncx_descriptor_opens ("popen", false);
  /* NOLINTNEXTLINE(cert-env33-c): it is the program's own call.  */
  FILE *file = calls ? popen (command, mode) : NULL;

  if (file && ncx_call_is_together ())
    file = remember (fdopen (fileno (file), direction), file);
  return ncx_stream_adopt ("popen", calls, file, direction);
}

static int
close_command (FILE *file, FILE *command)
{
  int fd = fileno (file), failed = fflush (file);
  bool shared = ncx_descriptor_is_shared (fd) && ncx_call_begin ();

  ncx_descriptor_set_kind (fd, NCX_FD_PRIVATE);
  file->_fileno = -1;
  fclose (file);

  int status = pclose (command);
  if (status == 0)
    status = failed;
  return shared ? (int)ncx_call_share ("close", status, NULL, 0) : status;
}

/* stdio uses BUFFER at any time and without hooks, as a thread would.  So
   nothing is spread until the stream is closed.  */

NCX_WRAPPER (FILE *, fmemopen, (void *buffer, size_t size, const char *mode))
{
  if (!buffer || !ncx_call_is_together ())
    return fmemopen (buffer, size, mode);

  ncx_touch_all (NULL, 0);

  FILE *file = fmemopen (buffer, size, mode);
  if (!file)
    return NULL;
  ncx_world_count_user_threads (1);
  return remember (file, NULL);
}

/* In glibc pclose and fclose are one function, and programs rely on it.  */

NCX_WRAPPER (int, fclose, (FILE * file))
{
  struct stream *stream = streams ? take (file) : NULL;

  if (!stream)
    return fclose (file);

  int result = stream->command ? close_command (file, stream->command)
                               : fclose (file);
  if (!stream->command && (ncx_world.size == 1 || ncx_call_is_together ()))
    ncx_world_count_user_threads (-1);
  free (stream);
  return result;
}

NCX_WRAPPER_ALIAS (pclose, fclose);
