/* A graph that writes a mapped file gets no layout, whose values a sudden end
   would lose.  The same graph on the heap does.  */
/* { dg-runs "threads=2" "ranks=2 threads=1" } */

#include <ncx.h>
#include <stdlib.h>

enum
{
  N = 20000,
  STEPS = 40
};

static int left[N];
static long next[N];

int
main (void)
{
  long *mapped = ncx_map ("values", sizeof next);
  long *plain = calloc (N, sizeof *plain);

  for (int i = 0; i < N; i++)
    left[i] = (i + 1) % N;
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++)
        next[i] = mapped[left[i]] + i;
      for (int i = 0; i < N; i++) /* { dg-profile { here | .calls > 0 and .laid_out == 0 } } */
        mapped[i] = next[i];
    }
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++)
        next[i] = plain[left[i]] + i;
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out > 0 } } */
        plain[i] = next[i];
    }
  for (int i = 0; i < N; i++)
    if (mapped[i] != plain[i])
      return 1;
  return 0;
}
