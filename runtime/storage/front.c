/* The object that is linked into executables for ranks.  Only an executable
   comes before a preloaded allocator, so only its free and realloc can show
   the runtime what other libraries release.  A program's own definitions
   replace these.  */

#include "storage/front.h"

#include <dlfcn.h>
#include <stdlib.h>

/* dlsym goes by who calls it, so that must be no tail call.  */

static void *
find (const char *name)
{
  void *volatile found = dlsym (RTLD_NEXT, name);
  return found;
}

__attribute__ ((weak)) void
free (void *base)
{
  ncx_front_free (base, find);
}

__attribute__ ((weak)) void *
realloc (void *old, size_t size)
{
  return ncx_front_realloc (old, size, find, __builtin_return_address (0));
}
