/* Telling the executable and the shared libraries apart.  */

#ifndef NCX_CORE_MODULE_H
#define NCX_CORE_MODULE_H

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <stdint.h>

/* The start of the one whose code or data ADDRESS is in, or NULL.  */
static inline const void *
ncx_module_of (const void *address)
{
  Dl_info found;
  return dladdr (address, &found) ? found.dli_fbase : NULL;
}

static inline int
ncx_module_read_changes (struct dl_phdr_info *module, size_t size,
                         void *changes)
{
  (void)size;
  *(uint64_t *)changes = module->dlpi_adds + module->dlpi_subs;
  return 1;
}

/* How many have been loaded or unloaded so far.  */
static inline uint64_t
ncx_module_changes (void)
{
  uint64_t changes = 0;
  dl_iterate_phdr (ncx_module_read_changes, &changes);
  return changes;
}

#endif
