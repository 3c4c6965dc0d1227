/* See mock.h.  With PLAIN, for the reference, it does nothing.  */

#include "mock.h"
#include "ncx-abi.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int
mock_foreign_sum (const int *values, int count)
{
  return count == 0 ? 0 : *values + mock_foreign_sum (values + 1, count - 1);
}

#ifdef PLAIN

void
mock_spread (void *object, size_t size)
{
  (void)object, (void)size;
}

void
mock_expect (size_t bytes, int line)
{
  (void)bytes, (void)line;
}

#else

enum
{
  CAPACITY = 1 << 16
};

static char *base, saved[CAPACITY], is_stale[CAPACITY];
static size_t extent, restored;
static struct ncx_window *windows[CAPACITY];
static int window_count;
static const void *callees[100];
static int callee_count;

static void
restore (uintptr_t address, size_t size)
{
  for (size_t i = 0; i < extent; i++)
    if ((uintptr_t)(base + i) - address < size && is_stale[i])
      {
        base[i] = saved[i];
        is_stale[i] = false;
        restored++;
      }
}

void
mock_spread (void *object, size_t size)
{
  restore ((uintptr_t)base, extent);
  while (window_count > 0)
    windows[--window_count]->length = 0;
  base = object;
  extent = size;
  restored = 0;
  memcpy (saved, base, size);
  memset (is_stale, true, size);
  memset (base, 0x5a, size);
}

void
mock_expect (size_t bytes, int line)
{
  if (restored == bytes)
    return;
  fprintf (stderr, "line %d: %zu bytes were announced\n", line, restored);
  exit (1);
}

/* Hooks are always wanted.  */
bool ncx_hooks_are_on = true;
__thread int64_t ncx_hook_credit;

bool
ncx_hooks_review (void)
{
  return true;
}

/* No signal has a handler.  */
bool ncx_signals_are_handled;

void
ncx_signals_poll (void)
{
}

/* The window takes in all the current bytes around the access.  */

void
ncx_touch (struct ncx_window *window, const void *address, size_t size,
           bool write)
{
  size_t low = (uintptr_t)address - (uintptr_t)base, high = low + size;

  (void)write;
  restore ((uintptr_t)address, size);
  if (!window || low >= extent)
    return;
  while (low > 0 && !is_stale[low - 1])
    low--;
  while (high < extent && !is_stale[high])
    high++;
  *window
      = (struct ncx_window){ (uintptr_t)base + low, high - low - size + 1 };
  windows[window_count++] = window;
}

void
ncx_touch_walk (const void *first, size_t size, int64_t step, size_t count,
                bool write)
{
  (void)write;
  for (size_t i = 0; i < count; i++)
    restore ((uintptr_t)first + i * step, size);
}

void
ncx_variable_register (const void *variable, size_t size)
{
  (void)variable, (void)size;
}

void
ncx_touch_all (const char *file, int line)
{
  (void)file, (void)line;
  restore ((uintptr_t)base, extent);
}

void
ncx_touch_object (const void *address, const char *file, int line)
{
  if ((uintptr_t)address - (uintptr_t)base < extent)
    ncx_touch_all (file, line);
}

size_t
ncx_stream_copy (void *to, const void *from, size_t size, const char *file,
                 int line)
{
  (void)file, (void)line;
  restore ((uintptr_t)to, size);
  restore ((uintptr_t)from, size);
  memmove (to, from, size);
  return 0;
}

size_t
ncx_stream_fill (void *to, int byte, size_t size, const char *file, int line)
{
  (void)file, (void)line;
  restore ((uintptr_t)to, size);
  memset (to, byte, size);
  return 0;
}

void
ncx_callee_register (const void *function)
{
  callees[callee_count++] = function;
}

void
ncx_foreign_call (const void **known, const void *callee, const char *file,
                  int line)
{
  for (int i = 0; i < callee_count; i++)
    if (callees[i] == callee)
      {
        *known = callee;
        return;
      }
  ncx_touch_all (file, line);
}

__thread const void *ncx_callee;
int64_t ncx_spreads;

void
ncx_return (const void *callee, const char *file, int line)
{
  (void)callee, (void)file, (void)line;
}

void
ncx_call_note (const char *file, int line)
{
  (void)file, (void)line;
}

const char ncx_target_mpi_abi_4;

/* Calls of the mock itself announce nothing.  */
const char spread_mark __asm__("ncx.built.mock_spread");
const char expect_mark __asm__("ncx.built.mock_expect");

#endif
