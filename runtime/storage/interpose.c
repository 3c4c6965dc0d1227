/* The linker's --wrap does not reach into shared libraries, yet they may free
   a block that the program allocated.  So the runtime also stands in front of
   the C library's free and realloc, and passes on what it has no record of. */

#include <dlfcn.h>
#include <stdlib.h>

#include "storage/blocks.h"

static void (*_Atomic next_free) (void *);
static void *(*_Atomic next_realloc) (void *, size_t);
static _Atomic bool is_in_front;

/* dlsym may itself free an old error message, which is then lost.  */

static bool
find_successors (void)
{
  static NCX_EARLY_THREAD_LOCAL volatile bool is_searching;
  if (is_searching)
    return false;
  is_searching = true;
  next_realloc = dlsym (RTLD_NEXT, "realloc");
  next_free = dlsym (RTLD_NEXT, "free");
  is_searching = false;
  return true;
}

void
free (void *base)
{
  if (!is_in_front)
    is_in_front = true;
  ncx_small_block_remove (base);
  if (ncx_block_is_recorded (base))
    __wrap_free (base);
  else if (next_free || find_successors ())
    next_free (base);
}

void *
realloc (void *old, size_t size)
{
  ncx_small_block_remove (old);
  if (ncx_block_is_recorded (old))
    return __wrap_realloc (old, size);
  return next_realloc || find_successors () ? next_realloc (old, size) : NULL;
}

/* The runtime's own calls of free go wherever everyone else's do.  */

static __attribute__ ((constructor (101))) void
see_who_is_in_front (void)
{
  void (*volatile release) (void *) = free;
  release (malloc (1));
}

bool
ncx_storage_is_current (void)
{
  return is_in_front;
}
