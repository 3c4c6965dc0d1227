/* Unsharp mask in three stages (blur in x, blur in y, sharpen) through two
   temporaries (args: width height passes).  */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AMOUNT 0.3f
#define THRESHOLD 0.002f

typedef struct
{
  int w, h;
  float *px;
} Image;

static void *
xmalloc (size_t bytes)
{
  void *p = malloc (bytes);
  if (!p)
    {
      perror ("unsharp");
      exit (1);
    }
  return p;
}

static inline float
clamp01 (float x)
{
  return x < 0.0f ? 0.0f : x > 1.0f ? 1.0f : x;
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

/* Leaves the two-pixel border of dst as it was. bx and by are dead after the
 * region. */
static void
unsharp (Image *dst, const Image *src)
{
  const int w = src->w, h = src->h;
  const float *in = src->px;
  float *out = dst->px;
  float *bx = xmalloc (sizeof (float) * w * h);
  float *by = xmalloc (sizeof (float) * w * h);

#pragma ncx parallel
  {
    for (int y = 0; y < h; y++)
      for (int x = 2; x < w - 2; x++)
        bx[y * w + x]
            = (in[y * w + x - 2] + 4 * in[y * w + x - 1] + 6 * in[y * w + x]
               + 4 * in[y * w + x + 1] + in[y * w + x + 2])
              / 16;

    for (int y = 2; y < h - 2; y++)
      for (int x = 2; x < w - 2; x++)
        by[y * w + x] = (bx[(y - 2) * w + x] + 4 * bx[(y - 1) * w + x]
                         + 6 * bx[y * w + x] + 4 * bx[(y + 1) * w + x]
                         + bx[(y + 2) * w + x])
                        / 16;

    for (int y = 2; y < h - 2; y++)
      for (int x = 2; x < w - 2; x++)
        {
          float v = in[y * w + x], detail = v - by[y * w + x];
          out[y * w + x]
              = fabsf (detail) < THRESHOLD ? v : clamp01 (v + AMOUNT * detail);
        }
  }
  free (bx);
  free (by);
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
  Image a = { w, h, xmalloc (sizeof (float) * w * h) };
  Image b = { w, h, xmalloc (sizeof (float) * w * h) };

  /* A chequerboard on a ramp, with a little grain. */
#pragma ncx parallel
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      {
        unsigned grain
            = ((unsigned)x * 2654435761u ^ (unsigned)y * 2246822519u) >> 24;
        a.px[y * w + x] = b.px[y * w + x] = 0.3f
                                            + 0.1f * ((x / 23 + y / 17) & 1)
                                            + 0.25f * x / w + grain * 2e-5f;
      }

  for (int p = 0; p < passes; p++)
    {
      unsharp (&b, &a);
      Image t = a;
      a = b;
      b = t;
    }

  uint64_t hash = 0;
  long levels = 0, clipped = 0;
#pragma ncx parallel
  for (int i = 0; i < w * h; i++)
    {
      hash += mix (a.px[i], i);
      levels += (int)(a.px[i] * 255.0f + 0.5f);
      clipped += a.px[i] == 0.0f || a.px[i] == 1.0f;
    }
  printf ("unsharp %dx%d, %d passes\n", w, h, passes);
  printf ("mean grey level %.6f, %ld pixels clipped\n", (double)levels / w / h,
          clipped);
  printf ("hash %016llx\n", (unsigned long long)hash);
  free (a.px);
  free (b.px);
  return 0;
}
