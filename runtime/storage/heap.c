/* The user's allocation calls.  They behave as the C library's do, and keep
   the registry and the target informed.  */

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "storage/allocator.h"
#include "storage/blocks.h"

/* Supplied blocks are aligned at least this well.  */
enum
{
  PAGE = 4096
};

struct ncx_storage_hooks ncx_storage_hooks;

static void *
record (void *base, size_t size)
{
  if (base && size >= NCX_SMALL_BLOCK)
    ncx_storage_add (base, size);
  else if (base)
    ncx_small_block_add (base, size);
  return base;
}

/* Zeroed memory from the target, if it wants to give any.  */

static void *
supply (size_t alignment, size_t size)
{
  bool plain
      = alignment && alignment <= PAGE && !(alignment & (alignment - 1));
  if (size < NCX_SMALL_BLOCK || !ncx_storage_hooks.supply || !plain)
    return NULL;

  void *base = ncx_storage_hooks.supply (size);
  if (!base
      || ncx_block_add (
          (struct ncx_block){ ncx_extent_at (base, size), true }))
    return base;
  ncx_storage_hooks.reclaim (base, size);
  return NULL;
}

struct origin
{
  size_t size;
  bool recorded, supplied;
};

/* Only the registry can tell a supplied block, which malloc must not see.  The
   size of any other matters only to the target, and is 0 if unknown.  */

static struct origin
origin_of (void *base)
{
  struct ncx_block block;
  if (ncx_block_is_recorded (base) && ncx_block_find (base, &block))
    return (struct origin){ block.extent.high - block.extent.low, true,
                            block.supplied };
  return (struct origin){ .size = ncx_storage_hooks.release
                                      ? ncx_allocator_size (base)
                                      : 0 };
}

static void
announce (void *base, struct origin origin, bool keep)
{
  if (!ncx_storage_hooks.release)
    return;
  int saved_errno = errno;
  ncx_storage_hooks.release (base, origin.size ? origin.size : 1, keep);
  errno = saved_errno;
}

static void
discard (void *base, struct origin origin, void (*give_back) (void *))
{
  if (origin.recorded)
    ncx_storage_remove (base);
  if (origin.supplied)
    ncx_storage_hooks.reclaim (base, origin.size);
  else
    give_back (base);
}

void *
__wrap_malloc (size_t size)
{
  ncx_allocator_lock ();
  void *base = supply (1, size);
  base = base ? base : record (malloc (size), size);
  ncx_allocator_unlock ();
  return base;
}

void *
__wrap_calloc (size_t count, size_t size)
{
  size_t total;
  if (__builtin_mul_overflow (count, size, &total))
    return calloc (count, size);
  ncx_allocator_lock ();
  void *base = supply (1, total);
  base = base ? base : record (calloc (count, size), total);
  ncx_allocator_unlock ();
  return base;
}

void *
__wrap_aligned_alloc (size_t alignment, size_t size)
{
  void *base = supply (alignment, size);
  return base ? base : record (aligned_alloc (alignment, size), size);
}

void *
__wrap_memalign (size_t alignment, size_t size)
{
  void *base = supply (alignment, size);
  return base ? base : record (memalign (alignment, size), size);
}

int
__wrap_posix_memalign (void **result, size_t alignment, size_t size)
{
  void *base = alignment >= sizeof base ? supply (alignment, size) : NULL;
  if (base)
    {
      *result = base;
      return 0;
    }
  int error = posix_memalign (result, alignment, size);
  if (!error)
    record (*result, size);
  return error;
}

static void
release (void *base, void (*give_back) (void *))
{
  if (!base)
    return;
  struct origin origin = origin_of (base);
  announce (base, origin, false);
  ncx_allocator_lock ();
  discard (base, origin, give_back);
  ncx_allocator_unlock ();
}

void
__wrap_free (void *base)
{
  release (base, free);
}

void
ncx_block_free_aligned (void *base)
{
  release (base, ncx_allocator_free_aligned);
}

/* The record goes first: once realloc has moved the block, another thread may
   be given its address.  */

static void *
resize (void *old, struct origin origin, size_t size)
{
  if (origin.recorded)
    ncx_storage_remove (old);
  void *base = realloc (old, size);
  if (!base && origin.recorded)
    record (old, origin.size);
  return record (base, size);
}

void *
__wrap_realloc (void *old, size_t size)
{
  if (!old)
    return __wrap_malloc (size);
  if (size == 0)
    {
      __wrap_free (old);
      return NULL;
    }

  struct origin origin = origin_of (old);
  announce (old, origin, true);
  void *base = origin.supplied ? __wrap_malloc (size)
               : origin.size   ? supply (1, size)
                               : NULL;
  if (!base)
    return origin.supplied ? NULL : resize (old, origin, size);
  memcpy (base, old, size < origin.size ? size : origin.size);
  discard (old, origin, free);
  return base;
}

void *
__wrap_reallocarray (void *old, size_t count, size_t size)
{
  size_t total;
  if (!__builtin_mul_overflow (count, size, &total))
    return __wrap_realloc (old, total);
  errno = ENOMEM;
  return NULL;
}

/* The C library reallocates this buffer itself, and the old record must not
   outlive it even if that goes unseen.  */

ssize_t
__wrap_getdelim (char **line, size_t *size, int delimiter, FILE *stream)
{
  char *old = line && size ? *line : NULL;
  size_t old_size = old ? *size : 0;
  ssize_t length = getdelim (line, size, delimiter, stream);
  struct ncx_block block;
  if (old && *size != old_size && !ncx_storage_is_current ()
      && ncx_block_find (old, &block) && !block.supplied)
    ncx_storage_remove (old);
  return length;
}

/* What getline becomes when it is inlined.  */

ssize_t
__wrap___getdelim (char **line, size_t *size, int delimiter, FILE *stream)
{
  return __wrap_getdelim (line, size, delimiter, stream);
}

ssize_t
__wrap_getline (char **line, size_t *size, FILE *stream)
{
  return __wrap_getdelim (line, size, '\n', stream);
}
