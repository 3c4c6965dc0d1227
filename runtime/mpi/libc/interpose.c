/* Finding the functions that the runtime stands in front of, and telling the
   program's calls from MPI's.  */

#include "mpi/libc/interpose.h"

#include "mpi/libc/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mpi/world/private.h"

/* The linker marks the ends of the section.  */
extern struct ncx_symbol __start_ncx_symbols[]
    __attribute__ ((visibility ("hidden")));
extern struct ncx_symbol __stop_ncx_symbols[]
    __attribute__ ((visibility ("hidden")));

static _Atomic bool has_started;

struct code
{
  uintptr_t start, size;
};

/* Code whose calls are each rank's own.  An allocator such as jemalloc or a
   sanitizer's reads clocks and files when it sees fit, which differs between
   ranks.  Before glibc 2.34, libpthread is a library apart, and reads
   /proc/self/maps.  */
static struct code allocator, libpthread;

/* The allocator is a sanitizer, which also passes on the program's calls.  */
static bool is_sanitizer;
/* Where it passes on clock_gettime, as seen by a call that IS_PROBING.  */
static void *clock_forwarder;
static _Thread_local bool is_probing
    __attribute__ ((tls_model ("initial-exec")));

bool
ncx_interpose_applies (void)
{
  return has_started && ncx_own_depth == 0;
}

struct thread_start
{
  void *(*run) (void *);
  void *argument;
};

static __typeof__ (pthread_create) *_Atomic next_pthread_create;

static void *
run_own_thread (void *boxed)
{
  struct thread_start start = *(struct thread_start *)boxed;

  ncx_own_depth = 1;
  ncx_world_excuse_leaks ();
  free (boxed);
  return start.run (start.argument);
}

/* pthread_create.  The calls of a thread that MPI starts are MPI's too, and
   one that `once' starts has no counterpart on other ranks.  */

static int
create_thread (pthread_t *thread, const pthread_attr_t *attributes,
               void *(*run) (void *), void *argument)
{
  if (ncx_interpose_applies () && !ncx_once_is_running ())
    return next_pthread_create (thread, attributes, run, argument);

  struct thread_start *start = malloc (sizeof *start);
  if (!start)
    return EAGAIN;
  *start = (struct thread_start){ run, argument };

  int error = next_pthread_create (thread, attributes, run_own_thread, start);
  if (error)
    free (start);
  return error;
}

static ncx_word
fail_as_missing (ncx_word first, ...)
{
  (void)first;
  errno = ENOSYS;
  return -1;
}

/* Nothing follows the runtime where glibc comes before it.  Functions that
   only old binaries call, such as __xstat, have no default version.  */

static void *
look_up (const char *name)
{
  static const char *const old[]
      = { "GLIBC_2.2.5", "GLIBC_2.4", "GLIBC_2.17" };
  void *found = dlsym (RTLD_NEXT, name);
  Dl_info first, own;

  for (size_t i = 0; !found && i < sizeof old / sizeof *old; i++)
    found = dlvsym (RTLD_NEXT, name, old[i]);
  if (!found && dladdr (dlsym (RTLD_DEFAULT, name), &first)
      && dladdr (&has_started, &own) && first.dli_fbase != own.dli_fbase)
    found = first.dli_saddr;
  return found;
}

static ncx_function *
find_next (const char *name)
{
  int error = errno;
  void *found = look_up (name);

  errno = error;
  if (strcmp (name, "pthread_create") != 0)
    return found ? (ncx_function *)found : fail_as_missing;
  next_pthread_create = found;
  return (ncx_function *)(void (*) (void))create_thread;
}

ncx_function *
ncx_symbol_next (struct ncx_symbol *symbol)
{
  if (!symbol->next)
    symbol->next = find_next (symbol->spelling);
  return symbol->next;
}

static bool
has_address (const struct code *code, const void *address)
{
  return (uintptr_t)address - code->start < code->size;
}

/* Is CALLER the allocator, calling SYMBOL for itself?  A sanitizer does so
   only to read the clock.  */

static bool
is_allocators_own (const struct ncx_symbol *symbol, void *caller)
{
  return has_address (&allocator, caller)
         && (!is_sanitizer
             || (strcmp (symbol->spelling, "clock_gettime") == 0
                 && caller != clock_forwarder));
}

ncx_function *
ncx_symbol_route (struct ncx_symbol *symbol, void *caller)
{
  if (is_probing)
    clock_forwarder = caller;
  return ncx_interpose_applies () && !is_allocators_own (symbol, caller)
                 && !has_address (&libpthread, caller)
             ? (ncx_function *)symbol->wrapper
             : ncx_symbol_next (symbol);
}

/* Does the program's `write' lead past the runtime?  It is a function that
   libpthread had too.  In a unit test nothing is exported, and the runtime's
   own `write' is glibc's.  */

static bool
is_bypassed (void)
{
  void *first = dlsym (RTLD_DEFAULT, "write");
  Dl_info found;

  if (first == (void *)write || !dladdr (first, &found))
    return false;

  const char *file = basename (found.dli_fname);
  return strstr (file, "libc.so") == file
         || strstr (file, "libpthread.so") == file;
}

/* For dl_iterate_phdr: widen CODE to the library's segment that it is in.  */

static int
widen_to_segment (struct dl_phdr_info *object, size_t size, void *data)
{
  struct code *code = data;

  (void)size;
  for (int i = 0; i < object->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &object->dlpi_phdr[i];
      struct code whole
          = { object->dlpi_addr + segment->p_vaddr, segment->p_memsz };

      if (segment->p_type == PT_LOAD && *object->dlpi_name
          && has_address (&whole, (const void *)code->start))
        *code = whole;
    }
  return 0;
}

/* Set CODE to the segment that holds FUNCTION, if that is a library's.  */

static void
find_code (struct code *code, const void *function)
{
  struct code found = { (uintptr_t)function, 0 };

  dl_iterate_phdr (widen_to_segment, &found);
  if (found.size > 0)
    *code = found;
}

static void
find_libpthread (void)
{
  void *function = dlsym (RTLD_NEXT, "pthread_getattr_np");
  Dl_info object;

  if (dladdr (function, &object) && strstr (object.dli_fname, "/libpthread"))
    find_code (&libpthread, function);
}

/* Look for an allocator from HANDLE on, other than glibc's and this runtime's.
   The sanitizers define `write' as well as malloc.  */

static void
find_allocator (void *handle)
{
  void *function = dlsym (handle, "malloc");
  Dl_info allocates, writes, own;

  if (!dladdr (function, &allocates)
      || !dladdr (dlsym (handle, "write"), &writes)
      || !dladdr (&has_started, &own) || allocates.dli_fbase == own.dli_fbase
      || strstr (allocates.dli_fname, "/libc.so"))
    return;
  is_sanitizer = allocates.dli_fbase == writes.dli_fbase;
  find_code (&allocator, function);
}

static void
find_clock_forwarder (void)
{
  __typeof__ (clock_gettime) *first = dlsym (RTLD_DEFAULT, "clock_gettime");

  is_probing = true;
  first (CLOCK_MONOTONIC, &(struct timespec){ 0 });
  is_probing = false;
}

/* Everything is looked up now, since dlsym may not be called from a signal's
   handler, and would spoil the program's dlerror.  */

bool
ncx_interpose_start (void)
{
  for (struct ncx_symbol *symbol = __start_ncx_symbols;
       symbol < __stop_ncx_symbols; symbol++)
    ncx_symbol_next (symbol);

  find_allocator (RTLD_NEXT);
  find_allocator (RTLD_DEFAULT);
  find_libpthread ();
  if (is_sanitizer)
    find_clock_forwarder ();

  bool is_in_front = !is_bypassed ();
  dlerror ();
  has_started = true;
  return is_in_front;
}
