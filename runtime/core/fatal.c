/* Ending the program with a message.  */

#include "core/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/allocator.h"

void (*ncx_fatal_hook) (const char *message);

void
ncx_fatal (const char *file, int line, const char *format, ...)
{
  /* No allocation here: the complaint may be that memory has run out.  */
  char cause[2048], message[8192];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (cause, sizeof cause, format, arguments);
  va_end (arguments);

  if (file)
    snprintf (message, sizeof message, "%s:%d: ncx: error: %s", file, line,
              cause);
  else
    snprintf (message, sizeof message, "ncx: error: %s", cause);

  if (ncx_fatal_hook)
    ncx_fatal_hook (message);
  fprintf (stderr, "%s\n", message);
  exit (EXIT_FAILURE);
}

static void *
require (void *memory, size_t count, size_t size)
{
  if (!memory)
    ncx_fatal (NULL, 0, "out of memory for %zu items of %zu bytes", count,
               size);
  return memory;
}

void *
ncx_allocate (size_t count, size_t size)
{
  ncx_allocator_lock ();
  void *memory = calloc (count ? count : 1, size ? size : 1);
  ncx_allocator_unlock ();
  return require (memory, count, size);
}

void *
ncx_reallocate (void *old, size_t count, size_t size)
{
  ncx_allocator_lock ();
  void *memory = reallocarray (old, count ? count : 1, size ? size : 1);
  ncx_allocator_unlock ();
  return require (memory, count, size);
}
