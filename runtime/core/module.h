/* Telling the executable and the shared libraries apart.  */

#ifndef NCX_CORE_MODULE_H
#define NCX_CORE_MODULE_H

#include <dlfcn.h>
#include <stddef.h>

/* The start of the one whose code or data ADDRESS is in, or NULL.  */
static inline const void *
ncx_module_of (const void *address)
{
  Dl_info found;
  return dladdr (address, &found) ? found.dli_fbase : NULL;
}

#endif
