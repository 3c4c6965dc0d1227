/* The allocator of a plan; see arena.h.  Blocks are kept in a list, so that
   all can be freed at once, and are counted against a budget.  A failure jumps
   to the arena's escape.  */

#include "graph/layout/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "threads/pool.h"
#include "core/allocator.h"
#include "core/environment.h"

enum
{
  /* Large arrays are read at random, so they get huge pages.  */
  HUGE_PAGE = 2 << 20,
  HEADER = 64,
  LEAST_SPAN = 1 << 14,
  FORCED_SPAN = 32, /* Under NCX_MIN_WORK=0.  */
  TRAILER = NCX_PREFETCH_DISTANCE * 4
};

/* It precedes the items.  */
struct ncx_loan
{
  struct ncx_loan *next, **link;
  size_t size, bytes; /* Of the items, and of all.  */
};

static size_t
available_memory (void)
{
  size_t kibibytes = SIZE_MAX >> 10;
  char line[128];
  FILE *file = fopen ("/proc/meminfo", "re");
  if (!file)
    return SIZE_MAX;
  while (fgets (line, sizeof line, file))
    if (!strncmp (line, "MemAvailable:", strlen ("MemAvailable:")))
      kibibytes = strtoull (strchr (line, ':') + 1, NULL, 10);
  fclose (file);
  return kibibytes << 10;
}

void
ncx_arena_open (struct ncx_arena *arena)
{
  arena->budget = available_memory () / 4 * 3;
}

void
ncx_arena_fail (struct ncx_arena *arena, enum ncx_fallback why, int first_line,
                int second_line)
{
  arena->why = why;
  arena->lines[0] = first_line;
  arena->lines[1] = second_line;
  longjmp (arena->escape, 1);
}

static struct ncx_loan *
loan_of (void *items)
{
  return (struct ncx_loan *)((char *)items - HEADER);
}

static struct ncx_loan *
allocate (size_t bytes)
{
  if (bytes < HUGE_PAGE)
    {
      void *small = aligned_alloc (HEADER, bytes);
      return small ? memset (small, 0, bytes) : NULL;
    }
  char *wide = mmap (NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (wide == MAP_FAILED)
    return NULL;
  size_t before = -(uintptr_t)wide % HUGE_PAGE;
  munmap (wide, before);
  munmap (wide + before + bytes, HUGE_PAGE - before);
  madvise (wide + before, bytes, MADV_HUGEPAGE);
  return (struct ncx_loan *)(wide + before);
}

static void
touch_page (void *loan, int64_t page)
{
  ((volatile char *)loan)[page * HUGE_PAGE] = 0;
}

static void
enter (struct ncx_arena *arena, struct ncx_loan *loan)
{
  loan->next = arena->loans;
  loan->link = &arena->loans;
  if (loan->next)
    loan->next->link = &loan->next;
  arena->loans = loan;
  arena->held += loan->bytes;
  if (arena->held > arena->peak)
    arena->peak = arena->held;
}

/* Fresh pages can cost more than all that is done with them, so every thread
   helps to get them.  */

void *
ncx_arena_take_room (struct ncx_arena *arena, size_t count, size_t used,
                     size_t size)
{
  size_t bytes = HEADER + count * size + TRAILER;
  size_t unit = bytes < HUGE_PAGE / 2 ? HEADER : HUGE_PAGE;
  bytes = (bytes + unit - 1) / unit * unit;
  struct ncx_loan *loan
      = arena->held + bytes <= arena->budget ? allocate (bytes) : NULL;
  if (!loan)
    ncx_arena_fail (arena, NCX_FALLBACK_MEMORY, 0, 0);
  ncx_pool_for ((int64_t)(used * size / HUGE_PAGE), touch_page, loan);
  *loan = (struct ncx_loan){ .size = count * size, .bytes = bytes };
  enter (arena, loan);
  return (char *)loan + HEADER;
}

void *
ncx_arena_take (struct ncx_arena *arena, size_t count, size_t size)
{
  return ncx_arena_take_room (arena, count, count, size);
}

void
ncx_arena_give (struct ncx_arena *arena, void *items)
{
  if (!items)
    return;
  struct ncx_loan *loan = loan_of (items);
  *loan->link = loan->next;
  if (loan->next)
    loan->next->link = loan->link;
  arena->held -= loan->bytes;
  if (loan->bytes < HUGE_PAGE)
    ncx_allocator_free_aligned (loan);
  else
    munmap (loan, loan->bytes);
}

void *
ncx_arena_reserve (struct ncx_arena *arena, void *items, size_t count,
                   size_t size)
{
  size_t old_size = items ? loan_of (items)->size : 0;
  if (items && count * size <= old_size)
    return items;
  void *larger = ncx_arena_take_room (arena, 2 * count, count, size);
  if (items)
    memcpy (larger, items, old_size);
  ncx_arena_give (arena, items);
  return larger;
}

void
ncx_arena_clear (struct ncx_arena *arena)
{
  while (arena->loans)
    ncx_arena_give (arena, (char *)arena->loans + HEADER);
}

struct sharing
{
  ncx_arena_task *task;
  void *data;
  struct ncx_arena *arenas; /* By worker.  */
};

static void
run_items (void *data, int worker, int64_t first, int64_t end)
{
  const struct sharing *sharing = data;
  struct ncx_arena *own = &sharing->arenas[worker];
  if (own->why)
    return;
  if (setjmp (own->escape))
    return;
  for (int64_t index = first; index < end; index++)
    sharing->task (sharing->data, own, worker, index);
}

/* Take over the blocks of a WORKER's arena, and its failure if any.  */

static void
adopt (struct ncx_arena *arena, const struct ncx_arena *worker)
{
  for (struct ncx_loan *loan = worker->loans, *next; loan; loan = next)
    {
      next = loan->next;
      enter (arena, loan);
    }
  if (!worker->why)
    return;
  arena->why = worker->why;
  memcpy (arena->lines, worker->lines, sizeof arena->lines);
}

/* Under -ffast-math a kernel's bits may depend on a trip's place in its block,
   so the plan must then not depend on which thread was first.  */

void
ncx_arena_share (struct ncx_arena *arena, int64_t count, ncx_arena_task *task,
                 void *data)
{
  struct sharing sharing = { task, data, NULL };
  int workers = ncx_pool_size ();
  if (count > 1 && !ncx_settings.repeats)
    NCX_TAKE (arena, sharing.arenas, workers);
  if (sharing.arenas && ncx_pool_acquire ())
    {
      for (int worker = 0; worker < workers; worker++)
        sharing.arenas[worker].budget = arena->budget - arena->held;
      ncx_pool_share (count, false, run_items, &sharing);
      ncx_pool_release ();
      for (int worker = 0; worker < workers; worker++)
        adopt (arena, &sharing.arenas[worker]);
    }
  else
    for (int64_t index = 0; index < count; index++)
      task (data, arena, 0, index);
  ncx_arena_give (arena, sharing.arenas);
  if (arena->why)
    longjmp (arena->escape, 1);
  if (arena->held > arena->budget)
    ncx_arena_fail (arena, NCX_FALLBACK_MEMORY, 0, 0);
}

int
ncx_spans_for (size_t count)
{
  size_t most = count / (ncx_settings.min_work ? LEAST_SPAN : FORCED_SPAN) + 1;
  return most < (size_t)ncx_pool_size () ? (int)most : ncx_pool_size ();
}
