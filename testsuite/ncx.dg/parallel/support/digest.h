/* Prints a hash of an object, so that a comparison with gcc covers it.  */

#include <stdio.h>

static void
show (const char *name, const void *object, size_t size)
{
  const unsigned char *byte = object;
  unsigned long hash = 1;
#pragma ncx serial
  while (size--)
    hash = (hash ^ *byte++) * 1099511628211UL;
  printf ("%s %lx\n", name, hash);
}

#define SHOW(object) show (#object, &(object), sizeof (object))
