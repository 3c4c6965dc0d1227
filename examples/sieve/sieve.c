/* Counts the primes below n: for each small prime, all processors strike out
   its multiples (args: n).  */

#include <stdio.h>
#include <stdlib.h>

typedef unsigned long long u64;

static u64
mix (u64 bits, u64 index)
{
  u64 z = (2 * index + 1) * 0xd1342543de82ef95ULL + bits;
  z ^= z >> 32;
  z *= 0xff51afd7ed558ccdULL;
  return z ^ (z >> 29);
}

int
main (int argc, char *argv[])
{
  long n = 1000003, i, p, count = 0, largest = 0;
  u64 hash = 0;
  char *prime;

  if (argc > 1)
    n = atol (argv[1]);
  if (n < 1)
    {
      fprintf (stderr, "usage: sieve [n >= 1]\n");
      return 2;
    }
  prime = malloc (n);
  if (prime == NULL)
    {
      perror ("sieve");
      return 1;
    }
#pragma ncx field(prime[:n])

#pragma ncx parallel
  {
    for (i = 0; i < n; i++)
      prime[i] = i >= 2;

    for (p = 2; p * p < n; p++)
      {
        if (!prime[p])
          continue;
        for (i = p * p; i < n; i += p)
          prime[i] = 0;
      }

    for (i = 0; i < n; i++)
      {
        hash += mix (prime[i], i);
        if (prime[i])
          {
            count++;
            if (i > largest)
              largest = i;
          }
      }
  }

  printf ("%ld primes below %ld, the largest is %ld\n", count, n, largest);
  printf ("sieving stopped at %ld\n", p);
  printf ("hash %016llx\n", hash);
  free (prime);
  return 0;
}
