/* In-order code that looks at every byte of an array.  */

#include <stdio.h>

static void
print_hash (const char *name, const void *data, size_t size)
{
  unsigned long long hash = 14695981039346656037ULL;

  for (const unsigned char *byte = data; size--; byte++)
    hash = (hash ^ *byte) * 1099511628211ULL;
  printf ("%s %016llx\n", name, hash);
}
