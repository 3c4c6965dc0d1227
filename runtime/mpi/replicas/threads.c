/* Counting threads, and comparing the ranks after them.

   The program's static data and heap are hashed page by page before the first
   thread starts, and again after the last is joined.  Only pages that changed
   are compared, since others may differ harmlessly: in padding, or in what was
   never set.  */

#include "mpi/replicas/threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "core/fatal.h"
#include "mpi/alone.h"
#include "mpi/libc/call.h"
#include "mpi/libc/process.h"
#include "mpi/replicas/compare.h"
#include "mpi/heap.h"
#include "mpi/mapped.h"
#include "mpi/rescue.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"
#include "mpi/world/saving.h"
#include "ncx-abi.h"

enum
{
  PAGE = NCX_HASHED_PAGE,
  EXTRA_STACK = 256 << 10,
  /* Operations that all ranks repeat while waiting for threads to end.  */
  MOST_REPEATED_WORK = 1 << 28
};

/* Started and not joined: by the main thread, and by others.  */
static atomic_int threads, nested;
static int64_t repeated_work;

static struct ncx_set state; /* Its addresses.  */
static uint64_t *hashes;     /* By page of STATE.  */

bool
ncx_process_has_threads (void)
{
  return threads > 0;
}

/* The first object is the program.  */

static int
list_statics (struct dl_phdr_info *object, size_t size, void *unused)
{
  (void)size, (void)unused;
  for (const ElfW (Phdr) *segment = object->dlpi_phdr;
       segment != object->dlpi_phdr + object->dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
      {
        int64_t low = (int64_t)(object->dlpi_addr + segment->p_vaddr);
        int64_t high = low + (int64_t)segment->p_memsz;
        ncx_set_append (&state, (struct ncx_segment){
                                    low & -PAGE, (high + PAGE - 1) & -PAGE });
      }
  return true;
}

/* The address of page INDEX of the state.  */

static struct ncx_segment
page_at (int64_t index)
{
  const struct ncx_segment *run = state.runs;

  for (; index >= (run->high - run->low) / PAGE; run++)
    index -= (run->high - run->low) / PAGE;
  return (struct ncx_segment){ run->low + index * PAGE,
                               run->low + (index + 1) * PAGE };
}

/* The windows are among the static data, and which are open may differ.  */

static uint64_t *
hash_pages (void)
{
  uint64_t *all = ncx_allocate (ncx_set_size (&state) / PAGE + 1, sizeof *all);

  ncx_window_shut_all ();
  for (int64_t i = 0, done = 0; i < state.count; i++)
    {
      ncx_compare_hash_pages (state.runs[i], all + done);
      done += (state.runs[i].high - state.runs[i].low) / PAGE;
    }
  return all;
}

static void
remember_state (void)
{
  state.count = 0;
  dl_iterate_phdr (list_statics, NULL);
  ncx_heap_list (&state);
  hashes = hash_pages ();
}

/* A page's hash, or 0 if it has not changed; UINT64_MAX once ranks differ.  */

static void
fold_changes (const void *count, void *into, const void *later)
{
  uint64_t *first = into;
  const uint64_t *second = later;

  for (int64_t i = 0; i < *(const int64_t *)count; i++)
    if (first[i] != second[i])
      first[i] = UINT64_MAX;
}

static bool
has_changed_alike (void)
{
  int64_t count = ncx_set_size (&state) / PAGE;
  bool is_alike = true;

  if (ncx_compare_values (&(uint64_t){ count }, 1))
    return false;

  uint64_t *changes = hash_pages ();
  for (int64_t i = 0; i < count; i++)
    changes[i] = changes[i] == hashes[i] ? 0 : changes[i] >> 1 | 1;
  ncx_collective_reduce (changes, count * sizeof *changes, fold_changes,
                         &count);
  for (int64_t i = 0; i < count; i++)
    if (changes[i] == UINT64_MAX)
      is_alike &= ncx_compare_words (
          &(struct ncx_compared){
              page_at (i), { .is_used = true, .may_be_pointer = true } },
          1);
  free (changes);
  return is_alike;
}

static void
compare_ranks (void)
{
  if (nested != 0)
    ncx_alone_request ("a thread has started another that may be running");
  ncx_alone_vote (NULL);
  if (ncx_world.size > 1)
    ncx_alone_vote (has_changed_alike ()
                        ? NULL
                        : "threads have left the ranks with different data");
  free (hashes);
  hashes = NULL;
}

/* OpenMP's threads are idle outside a team, and those of `once' exist on one
   rank, where they have to end with the statement.  Threads that libraries
   start before the program does are pools of the same kind.  */

static bool
is_counted (void)
{
  return ncx_world.size > 1 && !ncx_once_is_running ();
}

/* A thread that could not be started still counts, since it may have been on
   other ranks.  */

static void
count_start (const void *routine)
{
  Dl_info object;
  int error = errno;

  if (!is_counted ()
      || (dladdr (routine, &object) && strstr (object.dli_fname, "/libgomp")))
    return;
  if (!ncx_call_is_together ())
    nested++;
  else if (threads++ == 0)
    {
      ncx_touch_all (NULL, 0);
      ncx_map_make_private ((struct ncx_segment){ 0, NCX_FAR });
      NCX_RESCUABLE (ncx_saving_keep_pace ());
      ncx_world_count_user_threads (1);
      repeated_work = 0;
      remember_state ();
    }
  errno = error;
}

static void
count_join (void)
{
  int error = errno;

  if (!is_counted ())
    return;
  if (!ncx_call_is_together () || threads == 0)
    nested -= nested > 0;
  else if (--threads == 0)
    {
      compare_ranks ();
      ncx_world_count_user_threads (-1);
    }
  errno = error;
}

void
ncx_threads_note_nest (int64_t work)
{
  if (threads > 0 && ncx_call_is_together ()
      && (repeated_work += work) > MOST_REPEATED_WORK)
    ncx_alone_begin ("threads of the program's own keep running");
}

/* glibc takes thread-local storage from a thread's stack, and METIS and MPI
   bring more of it than the program allows for.  Return ATTRIBUTES, or a
   shallow COPY with a larger stack.  */

static const pthread_attr_t *
add_room (const pthread_attr_t *attributes, pthread_attr_t *copy)
{
  void *base;
  size_t size;

  /* Unless the program gave the memory, glibc has its top at 0.  */
  if (!attributes || pthread_attr_getstack (attributes, &base, &size) != 0
      || size == 0 || (uintptr_t)base + size != 0)
    return attributes;
  *copy = *attributes;
  pthread_attr_setstacksize (copy, size + EXTRA_STACK);
  return copy;
}

NCX_WRAPPER (int, pthread_create,
             (pthread_t * thread, const pthread_attr_t *attributes,
              void *(*run) (void *), void *argument))
{
  pthread_attr_t roomier;

  count_start ((const void *)run);
  return pthread_create (thread, add_room (attributes, &roomier), run,
                         argument);
}

NCX_WRAPPER (int, pthread_join, (pthread_t thread, void **result))
{
  int error = pthread_join (thread, result);

  if (error == 0)
    count_join ();
  return error;
}

NCX_WRAPPER (int, thrd_create,
             (thrd_t * thread, thrd_start_t run, void *argument))
{
  count_start ((const void *)run);
  return thrd_create (thread, run, argument);
}

NCX_WRAPPER (int, thrd_join, (thrd_t thread, int *result))
{
  int outcome = thrd_join (thread, result);

  if (outcome == thrd_success)
    count_join ();
  return outcome;
}
