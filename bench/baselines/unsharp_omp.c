/* Unsharp mask in three stages: blur in x, blur in y, sharpen (args: width
   height passes). OpenMP: a block of rows per thread in each stage; the two
   temporaries are allocated once.  */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AMOUNT 0.3f
#define THRESHOLD 0.002f

static float *
new_rows (int w, int rows)
{
  float *p = malloc (sizeof (float) * w * rows);
  if (!p)
    {
      perror ("unsharp");
      exit (1);
    }
  return p;
}

static inline uint64_t
mix (float x, uint64_t index)
{
  uint32_t bits;
  memcpy (&bits, &x, sizeof bits);
  uint64_t z = ((index + 1) << 32 | bits) * 0x9e3779b97f4a7c15ULL;
  z = (z ^ z >> 32) * 0xd6e8feb86659fd93ULL;
  return z ^ z >> 32;
}

static inline float
blur (float a, float b, float c, float d, float e)
{
  return (a + 4 * b + 6 * c + 4 * d + e) / 16;
}

static inline float
clamp01 (float x)
{
  return x < 0.0f ? 0.0f : x > 1.0f ? 1.0f : x;
}

static inline float
sharpen (float v, float blurred)
{
  float detail = v - blurred;
  return fabsf (detail) < THRESHOLD ? v : clamp01 (v + AMOUNT * detail);
}

static void
blur_x_row (int w, float *restrict bx, const float *restrict in)
{
  for (int x = 2; x < w - 2; x++)
    bx[x] = blur (in[x - 2], in[x - 1], in[x], in[x + 1], in[x + 2]);
}

static void
blur_y_row (int w, float *restrict by, const float *restrict bx)
{
  for (int x = 2; x < w - 2; x++)
    by[x] = blur (bx[x - 2 * w], bx[x - w], bx[x], bx[x + w], bx[x + 2 * w]);
}

static void
sharpen_row (int w, float *restrict out, const float *restrict in,
             const float *restrict by)
{
  for (int x = 2; x < w - 2; x++)
    out[x] = sharpen (in[x], by[x]);
}

/* Leaves the two-pixel border of out as it was. */
static void
unsharp (int w, int h, float *out, const float *in, float *bx, float *by)
{
#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (int y = 0; y < h; y++)
      blur_x_row (w, bx + y * w, in + y * w);

      /* The next two loops give each thread the same rows, so no barrier parts
       * them. */
#pragma omp for schedule(static) nowait
    for (int y = 2; y < h - 2; y++)
      blur_y_row (w, by + y * w, bx + y * w);
#pragma omp for schedule(static) nowait
    for (int y = 2; y < h - 2; y++)
      sharpen_row (w, out + y * w, in + y * w, by + y * w);
  }
}

int
main (int argc, char **argv)
{
  int w = argc > 1 ? atoi (argv[1]) : 321;
  int h = argc > 2 ? atoi (argv[2]) : 243;
  int passes = argc > 3 ? atoi (argv[3]) : 3;
  if (w < 1 || h < 1 || passes < 0 || (long long)w * h > 2000000000)
    {
      fprintf (stderr, "usage: unsharp [width height passes]\n");
      return 2;
    }
  float *a = new_rows (w, h), *b = new_rows (w, h);

  /* A chequerboard on a ramp, with a little grain. */
#pragma omp parallel for schedule(static)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      {
        unsigned grain
            = ((unsigned)x * 2654435761u ^ (unsigned)y * 2246822519u) >> 24;
        a[y * w + x] = b[y * w + x] = 0.3f + 0.1f * ((x / 23 + y / 17) & 1)
                                      + 0.25f * x / w + grain * 2e-5f;
      }

  float *bx = new_rows (w, h), *by = new_rows (w, h);
  for (int p = 0; p < passes; p++)
    {
      unsharp (w, h, b, a, bx, by);
      float *t = a;
      a = b;
      b = t;
    }
  free (bx);
  free (by);

  uint64_t hash = 0;
  long levels = 0, clipped = 0;
#pragma omp parallel for schedule(static) reduction(+ : hash, levels, clipped)
  for (int i = 0; i < w * h; i++)
    {
      hash += mix (a[i], i);
      levels += (int)(a[i] * 255.0f + 0.5f);
      clipped += a[i] == 0.0f || a[i] == 1.0f;
    }
  printf ("unsharp %dx%d, %d passes\n", w, h, passes);
  printf ("mean grey level %.6f, %ld pixels clipped\n", (double)levels / w / h,
          clipped);
  printf ("hash %016llx\n", (unsigned long long)hash);
  free (a);
  free (b);
  return 0;
}
