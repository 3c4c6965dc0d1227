/* Where volcanic bombs land.  Each one draws its speed, angle and size from
 * drand48 and flies through thinning air, while the wind freshens a little
 * from one to the next (args: bombs). */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t
hash (uint64_t h, const void *data, size_t bytes)
{
  for (const unsigned char *p = data; bytes--; p++)
    h = (h ^ *p) * 0x100000001b3u;
  return h;
}

/* The distance flown until the bomb is back at the height of the vent. */
static double
fly (double speed, double angle, double drag, double wind)
{
  const double dt = 0.5, g = 9.81;
  double x = 0, z = 0, u = speed * cos (angle), w = speed * sin (angle);
  for (;;)
    {
      double brake
          = drag * exp (-z / 8000) * sqrt ((u - wind) * (u - wind) + w * w);
      u -= dt * brake * (u - wind);
      w -= dt * (g + brake * w);
      if (z + dt * w < 0)
        return x - u * z / w;
      x += dt * u;
      z += dt * w;
    }
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 20000, beyond = 0;
  double *range = malloc (n * sizeof *range);
  double wind = -5, freshening = 25.0 / n;

  srand48 (1883);
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    {
      double speed = 120 + 160 * drand48 ();
      double angle = 0.6 + 0.9 * drand48 ();
      double diameter = 0.2 - 0.5 * log (1 - drand48 ());
      range[i] = fly (speed, angle, 2e-4 / diameter, wind);
      if (range[i] > 2500)
        beyond++;
      wind += freshening;
    }

  double sum = 0, farthest = 0;
  for (int i = 0; i < n; i++)
    {
      sum += range[i];
      farthest = fmax (farthest, range[i]);
    }
  printf ("mean range %.17g, farthest %.17g\n", sum / n, farthest);
  printf ("%d of %d land beyond the cordon\n", beyond, n);
  printf ("last wind %.17g, next draw %.17g\n", wind, drand48 ());
  printf ("hash %016" PRIx64 "\n", hash (1, range, n * sizeof *range));
  free (range);
  return 0;
}
