/* Upper half of the Mandelbrot set, so the last rows cost the most; writes a
   PGM if named (args: width height maxiter [file]).  */

#include <stdio.h>
#include <stdlib.h>

#define XMIN (-2.0)
#define XMAX 0.6
#define YMAX 1.3

static unsigned long long
mix (unsigned long long bits, unsigned long long index)
{
  unsigned long long z = (bits << 36 ^ (index + 1)) * 0x9e3779b97f4a7c15ULL;
  z = (z ^ z >> 29) * 0xbf58476d1ce4e5b9ULL;
  return z ^ z >> 32;
}

int
main (int argc, char **argv)
{
  int width = argc > 1 ? atoi (argv[1]) : 241;
  int height = argc > 2 ? atoi (argv[2]) : 119;
  int maxiter = argc > 3 ? atoi (argv[3]) : 300;
  const char *path = argc > 4 ? argv[4] : NULL;
  int row, col, it;
  double cr, ci, zr, zi, t, dx, dy;
  long inside = 0, work = 0;
  unsigned long long hash = 0;
  unsigned char *image;

  if (width < 1 || height < 1 || maxiter < 1)
    {
      fprintf (stderr,
               "usage: mandelbrot [width height maxiter [file.pgm]]\n");
      return 2;
    }
  if ((image = malloc ((size_t)width * height)) == NULL)
    {
      perror ("mandelbrot");
      return 1;
    }
  dx = (XMAX - XMIN) / width;
  dy = YMAX / height;

#pragma ncx parallel
  for (row = 0; row < height; row++)
    {
      unsigned char *line = image + (size_t)row * width;
      ci = YMAX - (row + 0.5) * dy;
      for (col = 0; col < width; col++)
        {
          cr = XMIN + (col + 0.5) * dx;
          zr = zi = 0.0;
          it = 0;
          while (it < maxiter && zr * zr + zi * zi <= 4.0)
            {
              t = zr * zr - zi * zi + cr;
              zi = 2.0 * zr * zi + ci;
              zr = t;
              it++;
            }
          if (it == maxiter)
            inside++;
          work += it;
          line[col] = it == maxiter ? 0 : 255 - it % 32 * 7;
        }
    }

#pragma ncx parallel
  for (long k = 0; k < (long)width * height; k++)
    hash += mix (image[k], k);

  printf ("mandelbrot %dx%d maxiter=%d\n", width, height, maxiter);
  printf ("area %.6f, %ld iterations\n", 2.0 * inside * dx * dy, work);
  printf ("hash %016llx\n", hash);

  if (path)
    {
      FILE *f = fopen (path, "wb");
      if (!f || fprintf (f, "P5\n%d %d\n255\n", width, height) < 0
          || fwrite (image, width, height, f) != (size_t)height
          || fclose (f) != 0)
        {
          perror (path);
          exit (1);
        }
    }
  free (image);
  return 0;
}
