/* Counts the primes below n by striking out the multiples of each small prime
   (args: n). OpenMP: the small primes are found first, then each thread sieves
   its own block without barriers.  */

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long u64;

static u64
mix (u64 bits, u64 index)
{
  u64 z = (2 * index + 1) * 0xd1342543de82ef95ULL + bits;
  z ^= z >> 32;
  z *= 0xff51afd7ed558ccdULL;
  return z ^ (z >> 29);
}

static void *
xmalloc (size_t bytes)
{
  void *p = malloc (bytes ? bytes : 1);
  if (!p)
    {
      perror ("sieve");
      exit (1);
    }
  return p;
}

/* Returns a flag for each number below stop: is it prime? */
static char *
small_primes (long stop)
{
  char *small = xmalloc (stop);
  for (long i = 0; i < stop; i++)
    small[i] = i >= 2;
  for (long p = 2; p * p < stop; p++)
    if (small[p])
      for (long i = p * p; i < stop; i += p)
        small[i] = 0;
  return small;
}

/* Sieves lo..hi-1 into block[0..hi-lo-1] with the primes below stop, flagged
 * in small. */
static void
sieve_block (char *restrict block, long lo, long hi,
             const char *restrict small, long stop)
{
  memset (block, 1, hi - lo);
  for (long i = lo; i < 2 && i < hi; i++)
    block[i - lo] = 0;
  for (long p = 2; p < stop; p++)
    {
      if (!small[p])
        continue;
      long first = p * p >= lo ? p * p : (lo + p - 1) / p * p;
      for (long i = first - lo; i < hi - lo; i += p)
        block[i] = 0;
    }
}

/* Folds the flags of lo..hi-1 into the running totals. */
static void
tally (const char *restrict block, long lo, long hi, u64 *hash, long *count,
       long *largest)
{
  u64 h = 0;
  long c = 0, last = hi - 1;
  for (long i = lo; i < hi; i++)
    {
      h += mix (block[i - lo], i);
      c += block[i - lo];
    }
  while (last >= lo && !block[last - lo])
    last--;
  *hash += h;
  *count += c;
  if (last >= lo && last > *largest)
    *largest = last;
}

int
main (int argc, char **argv)
{
  long n = argc > 1 ? atol (argv[1]) : 1000003;
  if (n < 1)
    {
      fprintf (stderr, "usage: sieve [n >= 1]\n");
      return 2;
    }
  long stop = 2;
  while (stop * stop < n)
    stop++;
  char *small = small_primes (stop);
  char *prime = xmalloc (n);

  u64 hash = 0;
  long count = 0, largest = 0;
#pragma omp parallel reduction(+ : hash, count) reduction(max : largest)
  {
    int me = omp_get_thread_num (), threads = omp_get_num_threads ();
    long lo = n * me / threads, hi = n * (me + 1) / threads;
    sieve_block (prime + lo, lo, hi, small, stop);
    tally (prime + lo, lo, hi, &hash, &count, &largest);
  }

  printf ("%ld primes below %ld, the largest is %ld\n", count, n, largest);
  printf ("sieving stopped at %ld\n", stop);
  printf ("hash %016llx\n", hash);
  free (prime);
  free (small);
  return 0;
}
