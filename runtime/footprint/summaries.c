/* Find a function's summary among the notes of the loaded modules.  Each
   thread remembers its last answers until a module is loaded or unloaded.  */

#include "core/module.h"
#include "core/notes.h"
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

static bool
describes (const void *contents, size_t size, const void *function)
{
  const struct ncx_stored_summary *summary = contents;
  return size == sizeof *summary
         && (const char *)&summary->function + summary->function == function;
}

static const struct ncx_stored_summary *
summary_of (uintptr_t function)
{
  static _Thread_local struct search cache[CACHE_ENTRIES];
  struct search *search
      = &cache[function / FUNCTION_ALIGNMENT % CACHE_ENTRIES];
  uint64_t changes = ncx_module_changes ();
  if (search->function != function || search->changes != changes)
    *search = (struct search){ function, changes,
                               ncx_note_find (NCX_NOTE_SUMMARY, describes,
                                              (const void *)function) };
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
