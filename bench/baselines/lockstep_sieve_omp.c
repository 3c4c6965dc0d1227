/* What examples/lockstep-sieve computes, by hand in OpenMP.  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t
scramble (uint64_t z, uint64_t index)
{
  z += (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 100003;
  if (n < 2 || n > 2000000000)
    {
      fprintf (stderr, "usage: lockstep-sieve [n >= 2]\n");
      return 2;
    }
  unsigned char *alive = malloc ((size_t)n + 1);
  if (!alive)
    {
      perror ("lockstep-sieve");
      exit (1);
    }

  int rounds = 0, count = 0, largest = 0;
#pragma omp parallel for
  for (int i = 0; i <= n; i++)
    alive[i] = i >= 2;

  for (int p = 2; p <= n / p; rounds++)
    {
#pragma omp parallel for
      for (int i = n; i > p; i--)
        if (alive[i] && i % p == 0)
          alive[i] = 0;
      do
        p++;
      while (!alive[p]);
    }

#pragma omp parallel for reduction(+ : count) reduction(max : largest)
  for (int i = 0; i <= n; i++)
    if (alive[i])
      {
        count++;
        largest = i;
      }

  uint64_t hash = 0;
#pragma omp parallel for reduction(+ : hash)
  for (int i = 0; i <= n; i++)
    hash += scramble (alive[i], i);

  printf ("sieve n=%d rounds=%d\n", n, rounds);
  printf ("primes %d largest %d\n", count, largest);
  printf ("hash %016" PRIx64 "\n", hash);
  free (alive);
  return 0;
}
