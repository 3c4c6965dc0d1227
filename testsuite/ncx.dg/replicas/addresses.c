/* The heap, static data and functions lie alike on all ranks, so a loop over
   data in the order of their addresses is spread.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks } */

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 3000
};

static uintptr_t in[N], out[N];

int
main (void)
{
  char *grown = NULL;
  int wrong = 0;

  for (size_t i = 0; i < N; i++)
    {
      size_t size = i * i % 200003, alignment = (size_t)16 << i % 3;
      char *block = i % 2 ? calloc (size + 1, 1)
                          : aligned_alloc (alignment, size / 64 * 64 + 64);
      wrong += i % 2 ? block[size / 2] != 0 : (uintptr_t)block % alignment != 0;
      wrong += malloc_usable_size (block) <= size;
      block[size / 2] = 1;
      in[i] = (uintptr_t)block + (uintptr_t)in + (uintptr_t)main;
      if (i % 5)
        free (block);
      grown = realloc (grown, 100 * i + 1);
      grown[100 * i] = (char)i;
      wrong += grown[i / 2 * 100] != (char)(i / 2);
    }
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
    out[i] = in[i] / 3;
  for (int i = 0; i < N; i++)
    wrong += out[i] != in[i] / 3;
  printf ("%d wrong\n", wrong);
  return 0;
}
