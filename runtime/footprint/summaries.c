/* Find a function's summary among the notes of the loaded modules.  Each
   thread remembers its last answers until a module is loaded or unloaded.  */

#include <link.h>
#include <string.h>

#include "core/module.h"
#include "ncx-abi-summary.h"

enum
{
  CACHE_ENTRIES = 16,
  FUNCTION_ALIGNMENT = 16
};

struct search
{
  uintptr_t function;
  uint64_t changes; /* Loads and unloads so far.  */
  const struct ncx_stored_summary *found;
};

static size_t
padded (size_t size, size_t alignment)
{
  return (size + alignment - 1) & -alignment;
}

static const struct ncx_stored_summary *
find_in_notes (const char *at, const ElfW (Phdr) * segment, uintptr_t function)
{
  size_t alignment = segment->p_align == 8 ? 8 : 4;
  for (const char *end = at + segment->p_memsz;
       at + sizeof (ElfW (Nhdr)) <= end;)
    {
      const ElfW (Nhdr) *note = (const void *)at;
      size_t head = padded (sizeof *note + note->n_namesz, alignment);
      const struct ncx_stored_summary *summary = (const void *)(at + head);
      at += head + padded (note->n_descsz, alignment);
      if (at <= end && note->n_type == NCX_NOTE_SUMMARY
          && note->n_namesz == sizeof NCX_NOTE_NAME
          && note->n_descsz == sizeof *summary
          && memcmp (note + 1, NCX_NOTE_NAME, sizeof NCX_NOTE_NAME) == 0
          && (uintptr_t)&summary->function + summary->function == function)
        return summary;
    }
  return NULL;
}

static int
search_module (struct dl_phdr_info *module, size_t size, void *data)
{
  struct search *search = data;
  (void)size;
  for (int k = 0; k < module->dlpi_phnum && !search->found; k++)
    if (module->dlpi_phdr[k].p_type == PT_NOTE)
      search->found = find_in_notes (
          (const char *)(module->dlpi_addr + module->dlpi_phdr[k].p_vaddr),
          &module->dlpi_phdr[k], search->function);
  return search->found != NULL;
}

static const struct ncx_stored_summary *
summary_of (uintptr_t function)
{
  static _Thread_local struct search cache[CACHE_ENTRIES];
  struct search *search
      = &cache[function / FUNCTION_ALIGNMENT % CACHE_ENTRIES];
  uint64_t changes = ncx_module_changes ();
  if (search->function != function || search->changes != changes)
    {
      *search = (struct search){ function, changes, NULL };
      dl_iterate_phdr (search_module, search);
    }
  return search->found;
}

int64_t
ncx_callee_extent (const void *function, int64_t argument, int64_t reads,
                   int64_t writes)
{
  const struct ncx_stored_summary *summary = summary_of ((uintptr_t)function);
  if (!summary || summary->reads & ~reads || summary->writes & ~writes)
    return -1;
  if (argument == NCX_NONE)
    return 0;
  return summary->extents[argument] < NCX_ANY_EXTENT
             ? summary->extents[argument]
             : -1;
}
