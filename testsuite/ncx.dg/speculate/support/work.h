/* Costly work for the tests of speculation.  */

#include <stdint.h>
#include <stdio.h>

typedef uint64_t u64;

static inline u64
stretch (u64 v, int rounds)
{
  for (int r = 0; r < rounds; r++)
    v = (v ^ v >> 29) * 0x9e3779b97f4a7c15u + (u64)r;
  return v;
}

static inline void
show (const u64 *a, int n)
{
  u64 sum = 0;
  for (int i = 0; i < n; i++)
    sum = sum * 31 + a[i];
  printf ("%016llx\n", (unsigned long long)sum);
}
