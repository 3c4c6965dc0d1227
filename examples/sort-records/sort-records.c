/* Stable sort of n 16-byte records with many equal keys (args: n
 * random|sorted|equal|skewed).  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __NCX__
#include <ncx.h>
#endif

typedef struct
{
  int32_t key;
  uint32_t serial; /* its place before the sort */
  uint64_t payload;
} Record;

enum
{
  RANDOM,
  SORTED,
  EQUAL,
  SKEWED,
  KINDS
};
static const char *const kinds[KINDS]
    = { "random", "sorted", "equal", "skewed" };

static uint64_t
scramble (uint64_t z, uint64_t index)
{
  z += (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

static int32_t
make_key (int kind, long i, long n)
{
  uint64_t r = scramble (7, i);
  switch (kind)
    {
    case RANDOM:
      return (int32_t)(r % (n / 16 + 1)) - (int32_t)(n / 32);
    case SORTED:
      return (int32_t)(i / 16);
    case EQUAL:
      return 42;
    default:
      return r % 5 < 3 ? 1000
                       : (int32_t)((r >> 40)
                                   >> (r >> 8) % 24); /* 60% share one key */
    }
}

static int
compare (const void *p, const void *q)
{
  const Record *a = p, *b = q;
#ifndef __NCX__
  if (a->key == b->key) /* qsort need not be stable */
    return (a->serial > b->serial) - (a->serial < b->serial);
#endif
  return (a->key > b->key) - (a->key < b->key);
}

int
main (int argc, char **argv)
{
  long n = argc > 1 ? atol (argv[1]) : 100003;
  int kind = RANDOM;
  while (argc > 2 && kind < KINDS && strcmp (argv[2], kinds[kind]) != 0)
    kind++;
  if (n < 1 || n > (long)UINT32_MAX || kind == KINDS)
    {
      fprintf (stderr,
               "usage: sort-records [n >= 1] [random|sorted|equal|skewed]\n");
      return 2;
    }
  Record *r = malloc (n * sizeof *r);
  if (!r)
    {
      perror ("sort-records");
      exit (1);
    }
#pragma ncx field(r[:n])

#pragma ncx parallel
  for (long i = 0; i < n; i++)
    {
      r[i].key = make_key (kind, i, n);
      r[i].serial = (uint32_t)i;
      r[i].payload = scramble (11, i);
    }

#ifdef __NCX__
  ncx_sort (r, n, sizeof *r, compare);
#else
  qsort (r, n, sizeof *r, compare);
#endif

  uint64_t hash = 0;
  long distinct = 1, misplaced = 0;
#pragma ncx parallel
  for (long i = 0; i < n; i++)
    {
      hash += scramble (
          r[i].payload ^ ((uint64_t)(uint32_t)r[i].key << 32 | r[i].serial),
          i);
      if (i > 0)
        {
          distinct += r[i].key != r[i - 1].key;
          misplaced += r[i].key < r[i - 1].key
                       || (r[i].key == r[i - 1].key
                           && r[i].serial <= r[i - 1].serial);
        }
    }

  printf ("sort n=%ld %s\n", n, kinds[kind]);
  printf ("distinct keys %ld, out of order %ld\n", distinct, misplaced);
  printf ("median key %" PRId32 " from %" PRIu32 "\n", r[n / 2].key,
          r[n / 2].serial);
  printf ("hash %016" PRIx64 "\n", hash);
  free (r);
  return misplaced != 0;
}
