/* Asking often whether memory can be read, with one system call a page.  */

#ifndef NCX_GRAPH_MAPPED_H
#define NCX_GRAPH_MAPPED_H

#include "storage/storage.h"

enum
{
  NCX_MAPPED_PAGE = 4096,
  NCX_MAPPED_ENTRIES = 1024
};

/* Starts as zeros, and is good until memory is next unmapped.  */
struct ncx_mapped
{
  uintptr_t pages[NCX_MAPPED_ENTRIES]; /* One more than their numbers.  */
};

static inline bool
ncx_mapped_has_byte (struct ncx_mapped *mapped, uintptr_t address)
{
  uintptr_t page = address / NCX_MAPPED_PAGE;
  uintptr_t *known = &mapped->pages[page % NCX_MAPPED_ENTRIES];
  if (*known != page + 1 && ncx_storage_is_accessible (address, 1, false))
    *known = page + 1;
  return *known == page + 1;
}

/* SIZE is at most a page.  */
static inline bool
ncx_mapped_has (struct ncx_mapped *mapped, uintptr_t address, size_t size)
{
  return ncx_mapped_has_byte (mapped, address)
         && ncx_mapped_has_byte (mapped, address + size - 1);
}

#endif
