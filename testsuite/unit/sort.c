/* Every method, on every shape of keys and size of element: the result is
   stable, the comparisons are O(n log n), and a comparator that lies loses
   nothing.  */
/* { dg-runs "threads=1" "threads=3" "threads=3 NCX_SORT=sample" } */
/* { dg-runs "threads=5 NCX_SORT=split" "threads=3 NCX_SORT=replicate" } */
/* { dg-runs "ranks=3 threads=2" "ranks=3 threads=1 NCX_SORT=replicate" } */

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "ncx.h"
#include "support/check.h"

enum shape
{
  RANDOM,
  SORTED,
  REVERSED,
  EQUAL,
  SKEWED,
  ORGAN_PIPE,
  SHAPES
};

/* An element is a byte of key, as much of its position as fits, and bytes
   that follow from those.  */
static size_t size;
static atomic_long comparisons;

static unsigned char
key_of (enum shape shape, int i, int n)
{
  switch (shape)
    {
    case RANDOM:
      return random_bits ();
    case SORTED:
      return 255L * i / n;
    case REVERSED:
      return 255L * (n - i) / n;
    case EQUAL:
      return 7;
    case SKEWED:
      return random_in (0, 4) < 3 ? 100 : random_bits ();
    default:
      return 510L * (i < n - i ? i : n - i) / n;
    }
}

static unsigned char *
make (enum shape shape, int n)
{
  unsigned char *elements = aligned_alloc (size & -size, n * size);

  for (int i = 0; i < n; i++)
    for (size_t k = 0; k < size; k++)
      elements[i * size + k] = k == 0   ? key_of (shape, i, n)
                               : k == 1 ? i >> 8
                                        : i * (2 * (int)k - 3);
  return elements;
}

static int
by_key (const void *a, const void *b)
{
  CHECK (((uintptr_t)a | (uintptr_t)b) % (size & -size) == 0);
  comparisons++;
  return *(const unsigned char *)a - *(const unsigned char *)b;
}

static int
by_bytes (const void *a, const void *b)
{
  return memcmp (a, b, size);
}

static int
at_random (const void *a, const void *b)
{
  uint64_t z = (++comparisons + (uintptr_t)a + (uintptr_t)b)
               * UINT64_C (0x9e3779b97f4a7c15);

  return (int)((z ^ z >> 29) * UINT64_C (0xbf58476d1ce4e5b9) >> 62) - 1;
}

static int
always_greater (const void *a, const void *b)
{
  return a || b;
}

/* With three bytes or more, the stable order is that of the bytes.  */

static void
try (enum shape shape, int n, int (*compare) (const void *, const void *))
{
  unsigned char *elements = make (shape, n), *expected = malloc (n * size + 1);

  memcpy (expected, elements, n * size);
  qsort (expected, n, size, by_bytes);
  comparisons = 0;
  errno = EDOM;
  ncx_sort (elements, n, size, compare);
  CHECK (errno == EDOM);
  CHECK (n < 1000 || comparisons < 2 * n * log2 (n));
  if (compare != by_key)
    qsort (elements, n, size, by_bytes);
  CHECK (memcmp (elements, expected, n * size) == 0);
  free (expected);
  free (elements);
}

int
main (void)
{
  static const size_t sizes[] = { 1, 3, 4, 8, 16, 64, 200 };
  static const int counts[] = { 0, 1, 2, 3, 5, 8, 13, 70, 3001 };

  ncx_sort (NULL, 0, 8, by_key);
  for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++)
      {
        size = sizes[s];
        for (enum shape shape = 0; shape < SHAPES; shape++)
          if (size == 4 || shape == (s + c) % SHAPES)
            try (shape, counts[c], by_key);
        try (RANDOM, counts[c], (s + c) % 3 ? at_random : always_greater);
      }
  return 0;
}
