/* The user's allocation calls.  They behave as the C library's do, and keep
   the registry and the target informed.  */

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "core/allocator.h"
#include "storage/blocks.h"

/* The target is not asked for more alignment.  */
enum
{
  PAGE = 4096
};

struct ncx_storage_hooks ncx_storage_hooks;

static inline void *
record (void *base, size_t size)
{
  if (base && size >= NCX_SMALL_BLOCK)
    ncx_storage_add (base, size);
  else if (base)
    ncx_small_block_add (base, size);
  return base;
}

/* Memory from the target, if it wants to give any.  */

static inline void *
supply (size_t alignment, size_t size, bool zeroed)
{
  bool plain
      = alignment && alignment <= PAGE && !(alignment & (alignment - 1));
  if (!ncx_storage_hooks.supply || !plain)
    return NULL;

  void *base = ncx_storage_hooks.supply (alignment, size, zeroed);
  if (!base || size < NCX_SMALL_BLOCK)
    return record (base, size);
  if (ncx_block_add ((struct ncx_block){ ncx_extent_at (base, size) }))
    return base;
  ncx_storage_hooks.reclaim (base, size);
  return NULL;
}

struct origin
{
  size_t size;
  bool recorded, supplied;
};

/* The size of a block that is not recorded matters only to the target, and is
   0 if unknown.  */

static inline struct origin
origin_of (void *base)
{
  struct origin origin = { .supplied = ncx_storage_is_supplied (base) };
  struct ncx_block block;

  origin.recorded
      = ncx_block_is_recorded (base) && ncx_block_find (base, &block);
  if (origin.recorded)
    origin.size = block.extent.high - block.extent.low;
  else if (origin.supplied)
    origin.size = ncx_storage_hooks.capacity (base, 0);
  else if (ncx_storage_hooks.release)
    origin.size = ncx_allocator_size (base);
  return origin;
}

size_t
ncx_block_supplied_size (void *base)
{
  return origin_of (base).size;
}

static inline void
announce (void *base, struct origin origin, bool keep)
{
  if (!ncx_storage_hooks.release)
    return;
  int saved_errno = errno;
  ncx_storage_hooks.release (base, origin.size ? origin.size : 1, keep);
  errno = saved_errno;
}

static inline void
discard (void *base, struct origin origin, void (*give_back) (void *))
{
  if (origin.recorded)
    ncx_storage_remove (base);
  else if (origin.supplied)
    ncx_small_block_remove (base);
  if (origin.supplied)
    ncx_storage_hooks.reclaim (base, origin.size);
  else
    give_back (base);
}

void *
__wrap_malloc (size_t size)
{
  ncx_allocator_lock ();
  void *base = supply (1, size, false);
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
  void *base = supply (1, total, true);
  base = base ? base : record (calloc (count, size), total);
  ncx_allocator_unlock ();
  return base;
}

void *
__wrap_aligned_alloc (size_t alignment, size_t size)
{
  void *base = supply (alignment, size, false);
  return base ? base : record (aligned_alloc (alignment, size), size);
}

void *
__wrap_memalign (size_t alignment, size_t size)
{
  void *base = supply (alignment, size, false);
  return base ? base : record (memalign (alignment, size), size);
}

int
__wrap_posix_memalign (void **result, size_t alignment, size_t size)
{
  void *base
      = alignment >= sizeof base ? supply (alignment, size, false) : NULL;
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

/* The target tells from a block's size what to take back.  */

static bool
fits_in_place (void *base, struct origin origin, size_t size)
{
  size_t capacity = ncx_storage_hooks.capacity (base, origin.size);

  return size <= capacity && size > capacity / 2
         && ncx_storage_hooks.capacity (base, size) == capacity;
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
  if (origin.supplied && fits_in_place (old, origin, size))
    {
      if (origin.recorded)
        ncx_storage_remove (old);
      return record (old, size);
    }

  void *base = origin.supplied ? __wrap_malloc (size)
               : origin.size   ? supply (1, size, false)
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
      && ncx_block_find (old, &block))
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
