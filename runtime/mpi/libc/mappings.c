/* mmap, and the list of the copies that stand for mappings on other ranks.  */

#include "mpi/libc/mappings.h"

#include "core/fatal.h"
#include "map/mapping.h"
#include "mpi/alone.h"
#include "mpi/libc/descriptors.h"
#include "storage/twins.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct copy
{
  struct copy *next;
  char *base;
  size_t size;
  bool follows_file; /* It has MAP_SHARED.  */
  dev_t device;      /* With INODE, zero for anonymous memory.  */
  ino_t inode;
  off_t offset;
};

/* Only used while ranks are together.  */
static struct copy *copies;

/* Does a copy follow any of COUNT bytes from OFFSET of FILE?  */

static bool
is_followed (const struct stat *file, off_t offset, size_t count)
{
  for (const struct copy *it = copies; it; it = it->next)
    if (it->follows_file && it->device == file->st_dev
        && it->inode == file->st_ino
        && (it->offset < offset ? (size_t)(offset - it->offset) < it->size
                                : (size_t)(it->offset - offset) < count))
      return true;
  return false;
}

static bool
any_follows (void)
{
  for (const struct copy *it = copies; it; it = it->next)
    if (it->follows_file)
      return true;
  return false;
}

bool
ncx_copies_may_change (void)
{
  for (const struct copy *it = copies; it; it = it->next)
    if (it->follows_file && it->inode)
      return true;
  return false;
}

void
ncx_copies_note_write (int fd, const off_t *offset, ssize_t count)
{
  if (count <= 0 || !ncx_call_is_together () || !any_follows ())
    return;

  int error = errno;
  struct stat file;
  bool is_stale
      = ncx_world.rank == 0 && fstat (fd, &file) == 0
        && is_followed (&file,
                        offset ? *offset : lseek (fd, 0, SEEK_CUR) - count,
                        (size_t)count);

  errno = error;
  if (ncx_call_share ("mapped", is_stale, NULL, 0))
    ncx_alone_begin ("the program writes to a file that it has mapped");
}

static bool
is_from_ncx_map (const struct stat *file)
{
  struct stat mapped;

  for (const struct ncx_mapping *it = ncx_mappings; it; it = it->next)
    if (fstat (it->fd, &mapped) == 0 && mapped.st_dev == file->st_dev
        && mapped.st_ino == file->st_ino)
      return true;
  return false;
}

void
ncx_copies_note_use (int fd)
{
  if (!ncx_mappings || !ncx_descriptor_is_shared (fd) || !ncx_call_begin ())
    return;

  int error = errno;
  struct stat file;
  bool is_mapped = ncx_world.rank == 0 && fstat (fd, &file) == 0
                   && is_from_ncx_map (&file);

  errno = error;
  if (ncx_call_share ("mapped", is_mapped, NULL, 0))
    ncx_alone_begin ("the program uses a file that ncx_map has mapped");
}

void
ncx_copies_note_map (const char *path)
{
  int error = errno;
  struct stat file;
  bool is_mapped
      = ncx_world.rank == 0 && path && stat (path, &file) == 0
        && (is_from_ncx_map (&file) || is_followed (&file, 0, SIZE_MAX));

  errno = error;
  if (ncx_call_share ("mapped", is_mapped, NULL, 0))
    ncx_alone_begin ("the program maps the same bytes of a file twice");
}

void
ncx_copies_note_child (void)
{
  if (ncx_call_is_together () && (ncx_mappings || any_follows ()))
    ncx_alone_begin ("a shared mapping may change on rank 0 only");
}

static void
remember (struct copy copy)
{
  copy.next = copies;
  copies = ncx_allocate (1, sizeof copy);
  *copies = copy;
}

/* Give the other ranks a copy of what rank 0 maps.  Bytes beyond the end of
   FILE would fault.  */

static void *
map_copy (void *hint, size_t size, int protection, int flags, int fd,
          off_t offset, const struct stat *file)
{
  int own_flags
      = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (flags & MAP_FIXED);
  char *data
      = ncx_world.rank == 0
            ? mmap (hint, size, protection | PROT_READ, flags, fd, offset)
            : mmap (hint, size, PROT_READ | PROT_WRITE, own_flags, -1, 0);

  if (!ncx_call_share ("mmap", data != MAP_FAILED, NULL, 0))
    {
      if (data != MAP_FAILED)
        munmap (data, size);
      return MAP_FAILED;
    }
  if (data == MAP_FAILED)
    ncx_world_fail ("rank %d has no memory for a copy of a mapped file",
                    ncx_world.rank);

  size_t rest = file->st_size > offset ? (size_t)(file->st_size - offset) : 0;
  ncx_call_share ("mmap", 0, data, rest < size ? rest : size);
  mprotect (data, size, protection);
  remember ((struct copy){ NULL, data, size, flags & MAP_SHARED, file->st_dev,
                           file->st_ino, offset });
  return data;
}

/* Begin to map the shared descriptor FD, and say whether copies will do.  If
   so, FILE is its status.  */

static bool
can_copy (int fd, int flags, off_t offset, size_t size, struct stat *file)
{
  ncx_copies_note_use (fd);
  if (!ncx_call_begin ())
    return false;

  int failed = ncx_world.rank == 0 ? fstat (fd, file) : 0;
  if (ncx_call_share ("mmap", failed, file, sizeof *file)
      || !S_ISREG (file->st_mode))
    ncx_alone_begin ("the program maps a device");
  else if ((flags & MAP_SHARED) && is_followed (file, offset, size))
    ncx_alone_begin ("the program maps the same bytes of a file twice");
  return ncx_call_is_together ();
}

NCX_WRAPPER (void *, mmap,
             (void *hint, size_t size, int protection, int flags, int fd,
              off_t offset))
{
  struct stat file = { 0 };

  if (!(flags & MAP_ANONYMOUS) && ncx_descriptor_is_shared (fd)
      && can_copy (fd, flags, offset, size, &file))
    return map_copy (hint, size, protection, flags, fd, offset, &file);

  char *data = mmap (hint, size, protection, flags, fd, offset);
  if (ncx_world.size == 1 && (flags & MAP_SHARED || !(flags & MAP_ANONYMOUS)))
    ncx_twins_note_mapping (flags & MAP_SHARED);
  if ((flags & MAP_SHARED) && data != MAP_FAILED && ncx_call_begin ())
    remember (
        (struct copy){ .base = data, .size = size, .follows_file = true });
  return data;
}

NCX_WRAPPER_ALIAS (mmap64, mmap);

NCX_WRAPPER (int, munmap, (char *base, size_t size))
{
  if (!ncx_call_is_together ())
    return munmap (base, size);
  for (struct copy **link = &copies, *it; (it = *link);)
    if (it->base >= base && it->base + it->size <= base + size)
      {
        *link = it->next;
        free (it);
      }
    else
      link = &it->next;
  return munmap (base, size);
}

NCX_WRAPPER (void *, mremap,
             (char *base, size_t size, size_t new_size, int flags, void *to))
{
  if (ncx_call_is_together ())
    for (const struct copy *it = copies; it; it = it->next)
      if (base >= it->base && base < it->base + it->size)
        ncx_alone_begin ("the program resizes a mapped file");
  return mremap (base, size, new_size, flags, to);
}
