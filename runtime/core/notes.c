/* Searching the note segments of all loaded modules.  */

#include "core/notes.h"

#include <link.h>
#include <string.h>

#include "ncx-abi-summary.h"

struct note_search
{
  unsigned type;
  ncx_note_test *test;
  const void *data, *found;
};

static size_t
padded (size_t size, size_t alignment)
{
  return (size + alignment - 1) & -alignment;
}

static const void *
search_segment (const char *at, const ElfW (Phdr) * segment,
                const struct note_search *search)
{
  size_t alignment = segment->p_align == 8 ? 8 : 4;
  for (const char *end = at + segment->p_memsz;
       at + sizeof (ElfW (Nhdr)) <= end;)
    {
      const ElfW (Nhdr) *note = (const void *)at;
      const char *contents
          = at + padded (sizeof *note + note->n_namesz, alignment);
      at = contents + padded (note->n_descsz, alignment);
      if (at <= end && note->n_type == search->type
          && note->n_namesz == sizeof NCX_NOTE_NAME
          && memcmp (note + 1, NCX_NOTE_NAME, sizeof NCX_NOTE_NAME) == 0
          && (!search->test
              || search->test (contents, note->n_descsz, search->data)))
        return contents;
    }
  return NULL;
}

static int
search_module (struct dl_phdr_info *module, size_t size, void *data)
{
  struct note_search *search = data;
  (void)size;
  for (int k = 0; k < module->dlpi_phnum && !search->found; k++)
    if (module->dlpi_phdr[k].p_type == PT_NOTE)
      search->found = search_segment (
          (const char *)(module->dlpi_addr + module->dlpi_phdr[k].p_vaddr),
          &module->dlpi_phdr[k], search);
  return search->found != NULL;
}

const void *
ncx_note_find (unsigned type, ncx_note_test *test, const void *data)
{
  struct note_search search = { type, test, data, NULL };
  dl_iterate_phdr (search_module, &search);
  return search.found;
}
