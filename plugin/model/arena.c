/* Not an obstack: cc1 exports libiberty's, which has glibc's names and another
   layout.  */

#include "model/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct allocation
{
  struct allocation *next;
  max_align_t payload[];
};

static struct allocation *allocations, *kept;

void *
ncx_arena_allocate (size_t size)
{
  struct allocation *fresh = calloc (1, sizeof *fresh + size);
  if (!fresh)
    {
      perror ("ncx");
      exit (EXIT_FAILURE);
    }
  fresh->next = allocations;
  allocations = fresh;
  return fresh->payload;
}

const char *
ncx_arena_format (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  size_t size = (size_t)vsnprintf (NULL, 0, format, arguments) + 1;
  va_end (arguments);

  char *text = ncx_arena_allocate (size);
  va_start (arguments, format);
  vsnprintf (text, size, format, arguments);
  va_end (arguments);
  return text;
}

const void *
ncx_arena_mark (void)
{
  return allocations;
}

void
ncx_arena_release (void)
{
  kept = NULL;
  ncx_arena_rewind (NULL);
}

void
ncx_arena_keep (void)
{
  kept = allocations;
}

void
ncx_arena_rewind (const void *mark)
{
  while (allocations != mark && allocations != kept)
    {
      struct allocation *next = allocations->next;
      free (allocations);
      allocations = next;
    }
}

void *
ncx_arena_grow (void *items, int count, int *capacity, size_t size)
{
  if (count < *capacity)
    return items;

  *capacity = count ? 2 * count : 2;
  void *larger = ncx_arena_allocate ((size_t)*capacity * size);
  if (count)
    memcpy (larger, items, (size_t)count * size);
  return larger;
}
