/* Each step appends a line to a file, which must hold every line once when it is read back. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
#include <math.h>
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void
mix (const void *p, size_t n)
{
  for (const unsigned char *c = p; n--; c++)
    hash = (hash ^ *c) * 1099511628211ULL;
}
enum
{
  N = 150000
};
static unsigned a[N];
#pragma ncx field(a[:N])
int
main (void)
{
  remove ("steps.log");
  for (int t = 0; t < 5; t++)
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 5 and .messages == 0 } { target mpi } } */
        a[i] = a[i] * 3 + i;
      FILE *f = fopen ("steps.log", "a");
      if (!f)
        return 1;
      fprintf (f, "step %d %u\n", t, a[N - 1 - t * 30000]);
      printf ("%ld\n", ftell (f));
      fclose (f);
    }
  FILE *f = fopen ("steps.log", "r");
  if (!f)
    return 1;
  for (int c; (c = fgetc (f)) != EOF;)
    mix (&c, sizeof c);
  fclose (f);
  remove ("steps.log");
  mix (a, sizeof a);
  printf ("%016llx\n", hash);
  return 0;
}
