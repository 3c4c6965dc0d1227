/* Opening streams for all ranks, and filling and emptying their buffers.

   glibc's stdio makes its system calls through two exported tables of
   functions, one for narrow streams and one for wide.  No symbol can stand in
   front of those calls, so the five entries themselves are replaced.  */

#include "mpi/libc/streams.h"

#include "mpi/libc/descriptors.h"
#include "mpi/rescue.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  TABLE_ENTRIES = 21,
  MODE_BYTES = 64
};

extern void *_IO_file_jumps[TABLE_ENTRIES], *_IO_wfile_jumps[TABLE_ENTRIES];
ssize_t _IO_file_read (FILE *file, void *data, ssize_t size);
ssize_t _IO_file_write (FILE *file, const void *data, ssize_t size);
off64_t _IO_file_seek (FILE *file, off64_t offset, int whence);
int _IO_file_stat (FILE *file, void *status);
int _IO_file_close (FILE *file);

static bool
is_shared (const FILE *file)
{
  return ncx_interpose_applies () && ncx_descriptor_is_shared (file->_fileno);
}

static ssize_t
read_stream (FILE *file, void *data, ssize_t size)
{
  return is_shared (file)
             ? ncx_descriptor_read (file->_fileno, data, (size_t)size, NULL)
             : _IO_file_read (file, data, size);
}

/* Other ranks do to FILE what glibc's function does on rank 0.  After a
   rescue, MPICH would warn of the messages that were dropped.  */

static ssize_t
write_stream (FILE *file, const void *data, ssize_t size)
{
  if (file == stderr && ncx_own_depth > 0 && ncx_rescue_has_begun ())
    return size;
  if (!is_shared (file))
    return _IO_file_write (file, data, size);

  bool calls = ncx_descriptor_writes (file->_fileno, data, (size_t)size);
  ssize_t done = ncx_descriptor_wrote (
      file->_fileno, calls ? _IO_file_write (file, data, size) : size,
      (size_t)size, NULL);

  if (!calls && done < size)
    file->_flags |= _IO_ERR_SEEN;
  if (!calls && file->_offset >= 0)
    file->_offset += done;
  return done;
}

static off64_t
seek_stream (FILE *file, off64_t offset, int whence)
{
  return is_shared (file) ? ncx_descriptor_seek (file->_fileno, offset, whence)
                          : _IO_file_seek (file, offset, whence);
}

/* glibc asks in order to size the buffer, and to save an lseek on a regular
   file.  The answer for a pipe serves both without a message.  */

static int
describe_stream (FILE *file, void *status)
{
  if (!is_shared (file))
    return _IO_file_stat (file, status);
  *(struct stat *)status
      = (struct stat){ .st_mode = S_IFIFO, .st_blksize = NCX_STREAM_BYTES };
  return 0;
}

static int
close_stream (FILE *file)
{
  return is_shared (file) ? ncx_descriptor_close (file->_fileno)
                          : _IO_file_close (file);
}

/* For dl_iterate_phdr: has the loader made PAGE read-only in OBJECT?  */

static int
protects_page (struct dl_phdr_info *object, size_t size, void *page)
{
  uintptr_t end = (uintptr_t)page + (uintptr_t)getpagesize ();

  (void)size;
  for (int i = 0; i < object->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &object->dlpi_phdr[i];
      uintptr_t low = object->dlpi_addr + segment->p_vaddr;

      if (segment->p_type == PT_GNU_RELRO && low < end
          && end <= low + segment->p_memsz)
        return true;
    }
  return false;
}

/* Replace the entry OLD of TABLE, and say whether that could be done.  */

static bool
replace (void **table, void *old, void *new)
{
  size_t size = (size_t)getpagesize ();
  void **entry = table;

  while (*entry != old)
    if (++entry == table + TABLE_ENTRIES)
      return false;

  void *page = (void *)((uintptr_t)entry & -size);
  if (mprotect (page, size, PROT_READ | PROT_WRITE) != 0)
    return false;
  *entry = new;
  if (dl_iterate_phdr (protects_page, page))
    mprotect (page, size, PROT_READ);
  return true;
}

static bool
take_over (void **table)
{
  return replace (table, _IO_file_read, read_stream)
         && replace (table, _IO_file_write, write_stream)
         && replace (table, _IO_file_seek, seek_stream)
         && replace (table, _IO_file_stat, describe_stream)
         && replace (table, _IO_file_close, close_stream);
}

bool
ncx_streams_start (void)
{
  return take_over (_IO_file_jumps) && take_over (_IO_wfile_jumps);
}

/* MODE as this rank uses it, in KEPT.  With `m' glibc would map the file, and
   `x' would refuse the placeholder of a rank that does not make the CALL.  */

static const char *
own_mode (const char *mode, bool calls, char kept[MODE_BYTES])
{
  size_t letters = strcspn (mode, ","), length = 0;

  for (size_t i = 0; mode[i] && length < MODE_BYTES - 1; i++)
    if (i >= letters || (mode[i] != 'm' && (calls || mode[i] != 'x')))
      kept[length++] = mode[i];
  kept[length] = '\0';
  return kept;
}

static bool
only_reads (const char *mode)
{
  return *mode == 'r' && !strchr (mode, '+');
}

FILE *
ncx_stream_adopt (const char *name, bool called, FILE *file, const char *mode)
{
  char kept[MODE_BYTES];
  int fd = ncx_descriptor_adopt (name, called, file ? fileno (file) : -1);

  if (called || fd < 0)
    return file;
  if (!(file = fopen ("/dev/null", own_mode (mode, false, kept))))
    ncx_world_fail ("rank %d cannot make a stream: %s", ncx_world.rank,
                    strerror (errno));
  close (file->_fileno);
  file->_fileno = fd;
  return file;
}

NCX_WRAPPER (FILE *, fopen, (const char *path, const char *mode))
{
  char kept[MODE_BYTES];
  bool calls = ncx_descriptor_opens ("fopen", only_reads (mode));

  return ncx_stream_adopt (
      "fopen", calls, calls ? fopen (path, own_mode (mode, true, kept)) : NULL,
      mode);
}

NCX_WRAPPER (FILE *, tmpfile, (void))
{
  bool calls = ncx_descriptor_opens ("tmpfile", true);

  return ncx_stream_adopt ("tmpfile", calls, calls ? tmpfile () : NULL, "w+");
}

/* glibc's function may seek, depending on flags that a placeholder lacks.  */

NCX_WRAPPER (FILE *, fdopen, (int fd, const char *mode))
{
  char kept[MODE_BYTES];
  bool calls = ncx_descriptor_acts (fd);

  own_mode (mode, true, kept);
  ncx_own_depth++;
  FILE *file = calls ? fdopen (fd, kept) : NULL;
  ncx_own_depth--;
  if (!ncx_descriptor_share ("fdopen", fd, !calls || file, NULL, 0) || calls)
    return file;

  ncx_own_depth++;
  file = fdopen (fd, kept);
  ncx_own_depth--;
  return file;
}

/* The stream keeps its descriptor's number.  If rank 0 fails, the others fail
   on an empty name, which closes their streams as well.  */

NCX_WRAPPER (FILE *, freopen, (const char *path, const char *mode, FILE *file))
{
  char kept[MODE_BYTES];
  int fd = fileno (file);

  fflush (file);
  if (fd < 0)
    ncx_call_needs_alone ("the program reopens a closed stream");

  bool calls = ncx_call_changes ("freopen");
  enum ncx_descriptor_kind kind
      = ncx_call_is_together () ? NCX_FD_SHARED : ncx_descriptor_kind (fd);

  own_mode (mode, calls, kept);
  ncx_descriptor_set_kind (fd, NCX_FD_PRIVATE);
  bool done = ncx_call_share ("freopen", !calls || freopen (path, kept, file),
                              NULL, 0);
  int error = errno;

  if (!calls)
    done = freopen (done ? "/dev/null" : "", kept, file);
  if (done)
    ncx_descriptor_set_kind (fileno (file), kind);
  else if (!calls && fd >= 0)
    ncx_descriptor_release (fd);
  errno = error;
  return done ? file : NULL;
}

NCX_WRAPPER_ALIAS (fopen64, fopen);
NCX_WRAPPER_ALIAS (freopen64, freopen);
NCX_WRAPPER_ALIAS (tmpfile64, tmpfile);
