#include "storage/allocator.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include "core/module.h"

static bool is_programs, aligns = true, tells_sizes;
static void (*free_aligned) (void *) = free;

/* Its calloc or realloc may call malloc through the wrappers.  */
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static bool
is_defined_in (const void *module, const char *name)
{
  return ncx_module_of (dlsym (RTLD_DEFAULT, name)) == module;
}

static __attribute__ ((constructor (101))) void
examine_allocator (void)
{
  const void *home = ncx_module_of (dlsym (RTLD_DEFAULT, "malloc"));
  is_programs = home == ncx_module_of ((const void *)getauxval (AT_PHDR));
  tells_sizes = is_defined_in (home, "malloc_usable_size");
  aligns = is_defined_in (home, "aligned_alloc");
  if (!aligns)
    free_aligned = dlsym (RTLD_DEFAULT, "__libc_free");
}

bool
ncx_allocator_is_programs (void)
{
  return is_programs;
}

void
ncx_allocator_lock (void)
{
  if (is_programs)
    pthread_mutex_lock (&turn);
}

void
ncx_allocator_unlock (void)
{
  if (is_programs)
    pthread_mutex_unlock (&turn);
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
