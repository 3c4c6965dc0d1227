/* Finding out, when the library is loaded, whether the program has its own
   allocator, and which functions that has; see allocator.h.  */

#include "core/allocator.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include "core/module.h"

bool ncx_allocator_is_own;
static bool aligns = true, tells_sizes;
static void (*free_aligned) (void *) = free;

/* Its calloc or realloc may call malloc through the wrappers.  */
pthread_mutex_t ncx_allocator_turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static bool
is_defined_in (const void *module, const char *name)
{
  return ncx_module_of (dlsym (RTLD_DEFAULT, name)) == module;
}

static __attribute__ ((constructor (101))) void
examine_allocator (void)
{
  const void *home = ncx_module_of (dlsym (RTLD_DEFAULT, "malloc"));
  ncx_allocator_is_own
      = home == ncx_module_of ((const void *)getauxval (AT_PHDR));
  tells_sizes = is_defined_in (home, "malloc_usable_size");
  aligns = is_defined_in (home, "aligned_alloc");
  if (!aligns)
    free_aligned = dlsym (RTLD_DEFAULT, "__libc_free");
}

bool
ncx_allocator_aligns (void)
{
  return aligns;
}

void
ncx_allocator_free_aligned (void *base)
{
  free_aligned (base);
}

size_t
ncx_allocator_size (void *base)
{
  return tells_sizes ? malloc_usable_size (base) : 0;
}
