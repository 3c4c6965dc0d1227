/* Records to sort, and ncx_sort or a plain stable sort in its place.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __NCX__
#include <ncx.h>
#define stable_sort ncx_sort
#else
static void
stable_sort (void *base, size_t n, size_t size,
             int (*cmp) (const void *, const void *))
{
  char *all = base, moved[size];

  for (size_t i = 1, at; i < n; i++)
    {
      memcpy (moved, all + i * size, size);
      for (at = i; at > 0 && cmp (all + (at - 1) * size, moved) > 0;)
        at--;
      memmove (all + (at + 1) * size, all + at * size, (i - at) * size);
      memcpy (all + at * size, moved, size);
    }
}
#endif

struct record
{
  int key, serial, payload;
};

static inline int
by_key (const void *a, const void *b)
{
  const struct record *x = a, *y = b;

  return (x->key > y->key) - (x->key < y->key);
}

static inline void
fill (struct record *r, int n, int keys)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    {
      r[i].key = (i * 2654435761U >> 9) % keys;
      r[i].serial = i;
      r[i].payload = i ^ 0x5a5a5a;
    }
}

static inline unsigned long
digest (const struct record *r, int n)
{
  unsigned long sum = 0;

#pragma ncx parallel
  for (int i = 0; i < n; i++)
    sum += (r[i].key * 1000003UL + r[i].serial * 10007UL + r[i].payload)
           * (i * 0x9e3779b97f4a7c15UL >> 7);
  return sum;
}
