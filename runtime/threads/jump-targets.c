/* Finding the modules that have setjmp among their dynamic symbols, and their
   frames in a backtrace; see jump-targets.h.  Each thread keeps its list until
   a module is loaded or unloaded.  */

#include "threads/jump-targets.h"

#include <execinfo.h>
#include <link.h>
#include <string.h>

#include "core/module.h"
#include "core/range.h"

enum
{
  MAX_LIBRARIES = 8, /* Further ones are joined to the last.  */
  MAX_FRAMES = 128
};

struct setters
{
  uint64_t changes; /* Loads and unloads so far.  */
  bool has_executable;
  int count;
  struct ncx_extent libraries[MAX_LIBRARIES], libc;
};

static bool
is_support_library (const char *path)
{
  static const char *const names[]
      = { "/libc.so",  "/libpthread.so", "/ld-linux",    "/libasan.",
          "/libtsan.", "/liblsan.",      "/libgfortran." };
  for (size_t k = 0; k < sizeof names / sizeof *names; k++)
    if (strstr (path, names[k]))
      return true;
  return false;
}

bool
ncx_is_support_code (const void *address)
{
  Dl_info found;
  return dladdr (address, &found) && is_support_library (found.dli_fname);
}

static bool
mentions_setjmp (const ElfW (Dyn) * entry, uintptr_t base)
{
  uintptr_t names = 0, size = 0;
  for (; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_STRTAB)
      names = entry->d_un.d_ptr;
    else if (entry->d_tag == DT_STRSZ)
      size = entry->d_un.d_val;

  /* The loader relocates the entry on most machines.  */
  if (names < base)
    names += base;
  return memmem ((const void *)names, size, "setjmp", strlen ("setjmp"));
}

static bool
holds (struct ncx_extent extent, const void *address)
{
  return ncx_extent_overlaps (extent, ncx_extent_at (address, 1));
}

static int
list_module (struct dl_phdr_info *module, size_t size, void *data)
{
  (void)size;
  struct setters *setters = data;
  struct ncx_extent extent = { 0 };
  bool sets = false;
  for (int k = 0; k < module->dlpi_phnum; k++)
    {
      const ElfW (Phdr) *segment = &module->dlpi_phdr[k];
      const void *start = (const void *)(module->dlpi_addr + segment->p_vaddr);
      if (segment->p_type == PT_LOAD)
        extent = ncx_extent_join (extent,
                                  ncx_extent_at (start, segment->p_memsz));
      else if (segment->p_type == PT_DYNAMIC)
        sets = mentions_setjmp (start, module->dlpi_addr);
    }

  if (strstr (module->dlpi_name, "/libc.so"))
    setters->libc = extent;
  if (!sets || is_support_library (module->dlpi_name)
      || holds (extent, list_module))
    return 0;
  if (!*module->dlpi_name)
    setters->has_executable = true;
  else
    {
      setters->count += setters->count < MAX_LIBRARIES;
      struct ncx_extent *last = &setters->libraries[setters->count - 1];
      *last = ncx_extent_join (*last, extent);
    }
  return 0;
}

static const struct setters *
find_setters (void)
{
  static _Thread_local struct setters known;
  uint64_t changes = ncx_module_changes ();
  if (known.changes != changes)
    {
      known = (struct setters){ .changes = changes };
      dl_iterate_phdr (list_module, &known);
    }
  return &known;
}

bool
ncx_executable_sets_jumps (void)
{
  return find_setters ()->has_executable;
}

/* In a whole backtrace, the last frame but one is where the C library started
   the thread.  That of a coroutine or of a spare stack ends sooner.  */

bool
ncx_caller_sets_jumps (void)
{
  const struct setters *setters = find_setters ();
  if (!setters->count)
    return false;

  void *frames[MAX_FRAMES];
  int depth = backtrace (frames, MAX_FRAMES);
  for (int frame = 0; frame < depth; frame++)
    for (int k = 0; k < setters->count; k++)
      if (holds (setters->libraries[k], frames[frame]))
        return true;
  return depth < 2 || depth == MAX_FRAMES
         || !holds (setters->libc, frames[depth - 2]);
}
