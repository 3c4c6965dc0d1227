/* The linker's --wrap does not reach into shared libraries, yet they may free
   a block that the program allocated, or allocate one for it, as fftw_malloc
   and operator new do.  So the runtime also stands in front of the C library's
   allocator.

   That cannot replace --wrap, which still works behind a preloaded allocator
   and in a library that was loaded by dlopen, and tells the program's calls
   from those that differ between ranks.  An executable for ranks has a free
   and a realloc too (front.c), which come here whatever is preloaded.  */

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#include "storage/blocks.h"
#include "storage/front.h"

/* A library's smaller blocks are mostly its own affair.  */
enum
{
  LEAST_FOLLOWED = 16 << 10
};

/* The bounds of this library's code, from the linker.  */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
extern const char __ehdr_start[] __attribute__ ((visibility ("hidden")));
extern const char __etext[] __attribute__ ((visibility ("hidden")));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static _Atomic bool is_in_front, has_front;
static NCX_EARLY_THREAD_LOCAL bool is_main_thread;

static void *
find_after_runtime (const char *name)
{
  return dlsym (RTLD_NEXT, name);
}

/* FIND the next definition of NAME, and keep it in *KNOWN.  dlsym may itself
   allocate, and copes if that fails; or free an old error message, which is
   then lost.  */

static void *
find_next (void *_Atomic *known, const char *name, ncx_finder *find)
{
  static NCX_EARLY_THREAD_LOCAL volatile bool is_searching;

  if (is_searching)
    return NULL;
  is_searching = true;
  *known = find (name);
  is_searching = false;
  return *known;
}

/* Declare `next', the definition that the function NAME hides, or NULL.  */
#define DECLARE_NEXT_BY(name, find)                                           \
  static void *_Atomic known;                                                 \
  __typeof__ (name) *next = known ? known : find_next (&known, #name, find)
#define DECLARE_NEXT(name) DECLARE_NEXT_BY (name, find_after_runtime)

static bool
is_own_code (const char *address)
{
  return address >= __ehdr_start && address < __etext;
}

/* Record the block at BASE, which CALLER asked for.  Other threads are often
   MPI's or libgomp's, and must not make the target act when they free.  */

static void *
follow (void *base, size_t size, const char *caller)
{
  if (size >= LEAST_FOLLOWED && base && is_main_thread && is_in_front
      && !is_own_code (caller))
    ncx_storage_add (base, size);
  return base;
}

#define FOLLOW(call, size)                                                    \
  follow (next ? (call) : NULL, size, __builtin_return_address (0))

void *
malloc (size_t size)
{
  DECLARE_NEXT (malloc);
  return FOLLOW (next (size), size);
}

void *
calloc (size_t count, size_t size)
{
  DECLARE_NEXT (calloc);
  return FOLLOW (next (count, size), count * size);
}

void *
aligned_alloc (size_t alignment, size_t size)
{
  DECLARE_NEXT (aligned_alloc);
  return FOLLOW (next (alignment, size), size);
}

void *
memalign (size_t alignment, size_t size)
{
  DECLARE_NEXT (memalign);
  return FOLLOW (next (alignment, size), size);
}

int
posix_memalign (void **result, size_t alignment, size_t size)
{
  DECLARE_NEXT (posix_memalign);
  int error = next ? next (result, alignment, size) : ENOMEM;

  if (!error)
    FOLLOW (*result, size);
  return error;
}

static bool
is_known (const void *base)
{
  return ncx_storage_is_supplied (base) || ncx_block_is_recorded (base);
}

static void
free_by (void (*next) (void *), void *base)
{
  ncx_small_block_remove (base);
  if (is_known (base))
    __wrap_free (base);
  else if (next)
    next (base);
}

void
free (void *base)
{
  DECLARE_NEXT (free);

  if (!is_in_front)
    is_in_front = true;
  free_by (next, base);
}

void
ncx_front_free (void *base, ncx_finder *find)
{
  DECLARE_NEXT_BY (free, find);

  if (!has_front)
    has_front = true;
  if (is_in_front && next)
    next (base);
  else
    free_by (next, base);
}

static void *
realloc_by (void *(*next) (void *, size_t), void *old, size_t size,
            const void *caller)
{
  ncx_small_block_remove (old);
  return is_known (old)
             ? __wrap_realloc (old, size)
             : follow (next ? next (old, size) : NULL, size, caller);
}

static void *
realloc_for (void *old, size_t size, const void *caller)
{
  DECLARE_NEXT (realloc);
  return realloc_by (next, old, size, caller);
}

void *
realloc (void *old, size_t size)
{
  return realloc_for (old, size, __builtin_return_address (0));
}

void *
ncx_front_realloc (void *old, size_t size, ncx_finder *find,
                   const void *caller)
{
  DECLARE_NEXT_BY (realloc, find);
  return is_own_code ((const char *)next)
             ? realloc_for (old, size, caller)
             : realloc_by (next, old, size, caller);
}

size_t
malloc_usable_size (void *base)
{
  DECLARE_NEXT (malloc_usable_size);
  return ncx_storage_is_supplied (base) ? ncx_block_supplied_size (base)
         : next                         ? next (base)
                                        : 0;
}

/* The runtime's own calls of free go wherever everyone else's do.  */

static __attribute__ ((constructor (101))) void
see_who_is_in_front (void)
{
  void (*volatile release) (void *) = free;
  void *(*volatile allocate) (size_t) = malloc;

  release (allocate (1));
  is_main_thread = true;
}

bool
ncx_storage_is_in_front (void)
{
  return is_in_front;
}

bool
ncx_storage_is_current (void)
{
  return is_in_front || has_front;
}
