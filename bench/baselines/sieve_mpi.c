/* Counts the primes below n by striking out the multiples of each small prime
   (args: n). MPI: each rank finds the small primes for itself and sieves its
   own block; only totals are sent.  */

#include <mpi.h>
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
      MPI_Abort (MPI_COMM_WORLD, 1);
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
  int rank, size;
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &size);

  long n = argc > 1 ? atol (argv[1]) : 1000003;
  if (n < 1)
    {
      if (rank == 0)
        fprintf (stderr, "usage: sieve [n >= 1]\n");
      MPI_Finalize ();
      return 2;
    }
  long stop = 2;
  while (stop * stop < n)
    stop++;
  char *small = small_primes (stop);
  long lo = n * rank / size, hi = n * (rank + 1) / size;
  char *block = xmalloc (hi - lo);
  sieve_block (block, lo, hi, small, stop);

  u64 my_hash = 0, hash;
  long my_count = 0, my_largest = 0, count, largest;
  tally (block, lo, hi, &my_hash, &my_count, &my_largest);
  MPI_Reduce (&my_hash, &hash, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM, 0,
              MPI_COMM_WORLD);
  MPI_Reduce (&my_count, &count, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Reduce (&my_largest, &largest, 1, MPI_LONG, MPI_MAX, 0, MPI_COMM_WORLD);

  if (rank == 0)
    {
      printf ("%ld primes below %ld, the largest is %ld\n", count, n, largest);
      printf ("sieving stopped at %ld\n", stop);
      printf ("hash %016llx\n", hash);
    }
  free (block);
  free (small);
  MPI_Finalize ();
  return 0;
}
