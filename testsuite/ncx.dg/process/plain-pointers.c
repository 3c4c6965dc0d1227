/* A pointer that is traced back to malloc needs no witness, so its block is
   known even where only a callee touches it.  One that may have been moved
   gets a dry run, also in a task.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 500
};

static unsigned *kept;

static unsigned *
make (void)
{
  return calloc (N, sizeof (unsigned));
}

static void
stir (unsigned *table, unsigned x, int depth)
{
  table[x % N] += x;
  for (int k = 0; depth && k < 2; k++)
    stir (table, x * 31 + table[(x + k) % N], depth - 1);
}

static __attribute__ ((noinline)) void
traced (unsigned *table)
{
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 } } */
  {
    stir (table, 1, 14);
    stir (kept, 2, 14);
  }
}

void
untraced (unsigned *a, unsigned *b, const int *keys)
{
#pragma ncx tasks /* { dg-profile { here | .tasks_in_place == 2 } } */
  {
    for (int i = 0; i < 100 * N; i++)
      a[(int)(i * 0.01)] = a[(int)(i * 0.005)] * 3 + i;
    for (int i = 0; i < 100 * N; i++)
      b[keys[i % N]] = b[keys[i % N]] * 5 + i;
  }
}

int
main (void)
{
  static int keys[N];
  unsigned *table = make (), sum = 0;
  kept = make ();
  for (int i = 0; i < N; i++)
    keys[i] = i * 7 % N;
  traced (table);
  untraced (table, kept, keys);
  for (int i = 0; i < N; i++)
    sum = sum * 31 + table[i] + kept[i];
  printf ("%u\n", sum);
}
