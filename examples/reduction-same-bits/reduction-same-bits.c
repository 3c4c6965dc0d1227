/* Ill-conditioned sums in float and double, whose bits show any change in the
   order of the terms: scalars, 2-D nests and array sections.  Each is checked
   against a long double sum, to within 32 u sum|term|, where u is its type's
   unit roundoff (args: rows columns rounds).  */

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BINS 5

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t z;
  memcpy (&z, &x, sizeof z);
  z += (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

static void *
zalloc (size_t count, size_t size)
{
  void *p = calloc (count ? count : 1, size);
  if (!p)
    {
      fputs ("out of memory\n", stderr);
      exit (1);
    }
  return p;
}

/* Terms k and n-1-k nearly cancel; signs are random and sizes span 2^16. */
static double
term (long k, long n)
{
  long twin = n - 1 - k;
  uint64_t r = mix (1.0, k < twin ? k : twin);
  double big = ((double)(r >> 11) * 0x1p-52 - 1.0) * (1 << r % 17);
  return (k < twin ? big : k > twin ? -big : 0.0) + 1e-7 * (k % 13);
}

typedef struct
{
  long double sum, size;
} Exact;

static void
add (Exact *e, long double t)
{
  e->sum += t;
  e->size += fabsl (t);
}

static int
report (const char *name, double got, Exact e, double epsilon)
{
  int ok = fabsl (got - e.sum) <= 16 * epsilon * e.size;
  printf ("%s %a\n", name, got);
  printf ("  within 32 u sum|term| of the long double sum: %s\n",
          ok ? "yes" : "NO");
  return !ok;
}

int
main (int argc, char **argv)
{
  int rows = argc > 1 ? atoi (argv[1]) : 211;
  int cols = argc > 2 ? atoi (argv[2]) : 307;
  int rounds = argc > 3 ? atoi (argv[3]) : 3;
  if (rows < 1 || cols < 1 || rounds < 1)
    {
      fprintf (stderr, "usage: reduction-same-bits [rows >= 1] [columns >= 1] "
                       "[rounds >= 1]\n");
      return 2;
    }
  long n = (long)rows * cols;
  double *x = zalloc (n, sizeof *x), *column = zalloc (cols, sizeof *column);
  float *y = zalloc (n, sizeof *y);
  unsigned char *bin = zalloc (n, 1);
#pragma ncx parallel
  for (long k = 0; k < n; k++)
    {
      x[k] = term (k, n);
      y[k] = (float)x[k];
      bin[k] = mix (fabs (rint (x[k])), 0) % BINS;
    }

  double ds = 0, dnest = 0, dbin[BINS], w = 1;
  float fs = 0, fnest = 0, fbin[BINS], fw = 1;
  uint64_t hash = 0, index = 0;
  for (int r = 0; r < rounds; r++)
    {
      w = 1.0 + r / 7.0;
      fw = (float)w;
      ds = dnest = fs = fnest = 0;
      memset (dbin, 0, sizeof dbin);
      memset (fbin, 0, sizeof fbin);
      memset (column, 0, cols * sizeof *column);

#pragma ncx parallel reduction(+ : ds)
      for (long k = 0; k < n; k++)
        ds += w * x[k];

#pragma ncx parallel reduction(+ : fs)
      for (long k = n - 1; k >= 0; k--)
        fs = fs + fw * y[k];

#pragma ncx parallel reduction(+ : dnest, fnest)
      for (int i = 1; i < rows - 1; i++)
        for (int j = 1; j < cols - 1; j++)
          {
            dnest += w * x[(long)i * cols + j];
            fnest -= fw * y[(long)i * cols + j];
          }

#pragma ncx parallel reduction(+ : dbin[:BINS], fbin[:BINS])
      for (long k = 0; k < n; k++)
        {
          dbin[bin[k]] += w * x[k];
          fbin[bin[k]] += fw * y[k];
        }

#pragma ncx parallel reduction(+ : column[:cols])
      for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
          column[j] += w * x[(long)i * cols + j];

      hash += mix (ds, index) + mix (fs, index + 1) + mix (dnest, index + 2)
              + mix (fnest, index + 3);
      index += 4;
      for (int b = 0; b < BINS; b++, index += 2)
        hash += mix (dbin[b], index) + mix (fbin[b], index + 1);
      for (int j = 0; j < cols; j++)
        hash += mix (column[j], index++);
    }

  /* The last round again, in long double. */
  Exact eds = { 0 }, efs = { 0 }, ednest = { 0 }, efnest = { 0 },
        ecolumn = { 0 };
  Exact edbin[BINS] = { { 0 } }, efbin[BINS] = { { 0 } };
  for (long k = 0; k < n; k++)
    {
      long i = k / cols, j = k % cols;
      double d = w * x[k];
      float f = fw * y[k];
      add (&eds, d), add (&edbin[bin[k]], d);
      add (&efs, f), add (&efbin[bin[k]], f);
      if (i > 0 && i < rows - 1 && j > 0 && j < cols - 1)
        add (&ednest, d), add (&efnest, -f);
      if (j == cols / 2)
        add (&ecolumn, d);
    }

  printf ("sums rows=%d columns=%d rounds=%d\n", rows, cols, rounds);
  int bad = report ("double scalar", ds, eds, DBL_EPSILON);
  bad += report ("float scalar", fs, efs, FLT_EPSILON);
  bad += report ("double nest", dnest, ednest, DBL_EPSILON);
  bad += report ("float nest", fnest, efnest, FLT_EPSILON);
  for (int b = 0; b < BINS; b++)
    {
      bad += report ("double bin", dbin[b], edbin[b], DBL_EPSILON);
      bad += report ("float bin", fbin[b], efbin[b], FLT_EPSILON);
    }
  bad += report ("double middle column", column[cols / 2], ecolumn,
                 DBL_EPSILON);
  printf ("hash %016" PRIx64 "\n", hash);
  free (x), free (y), free (bin), free (column);
  return bad != 0;
}
