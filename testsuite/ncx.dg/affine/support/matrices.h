/* Matrices whose sums round differently in every order.  */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* COUNT small positive numbers, with N added to every (N + 1)th.  */

static inline void *
matrix (int n, long count)
{
  static int seed;
  double *m = malloc (count * sizeof *m);
  seed++;
  for (long k = 0; k < count; k++)
    m[k] = ((k * 37 + seed) % 127 + 1) / 129.0 + (k % (n + 1) ? 0 : n);
  return m;
}

static inline void
show (const char *name, const void *data, size_t size)
{
  uint64_t hash = 0;
  for (size_t k = 0; k < size; k++)
    hash = hash * 1099511628211U + ((const unsigned char *)data)[k];
  printf ("%s %016llx\n", name, (unsigned long long)hash);
}
