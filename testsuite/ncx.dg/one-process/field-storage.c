/* A field may be a constant, lie in a mapping that ends unseen, or be carved
   from an arena that later holds pointers.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3 threads=1" } */

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum
{
  N = 4096,
  LONG = 1 << 20
};

static const long table[N] = { 1, [N / 3] = 2, [N / 2] = 3, [N - 1] = 4 };
#pragma ncx field(table[:N])

struct node
{
  struct node *next;
  const char *name;
};

int
main (void)
{
  long *mapped = mmap (NULL, sizeof table, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  long *arena = malloc (LONG * sizeof *arena), sum = 0;
#pragma ncx field(mapped[:N], arena[:LONG])

#pragma ncx parallel
  for (int i = 1; i < N - 1; i++)
    mapped[i] = table[i - 1] + table[i + 1];
  for (int i = 0; i < N; i++)
    sum += i * mapped[i];
  munmap (mapped, sizeof table);

#pragma ncx parallel
  for (int i = 0; i < LONG; i++) /* { dg-profile { here | .spread == 1 } } */
    arena[i] = i;
  sum += arena[LONG / 2];

  struct node *nodes = (void *)arena;
  for (int i = 0; i < LONG / 2; i++)
    nodes[i] = (struct node){ i ? &nodes[i - 1] : NULL, i % 3 ? "a" : "b" };
  for (struct node *it = &nodes[LONG / 2 - 1]; it; it = it->next)
    sum += it->name[0];
  printf ("%ld\n", sum);
  return 0;
}
