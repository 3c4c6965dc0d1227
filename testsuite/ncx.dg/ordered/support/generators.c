/* Random generators, for a loop in another file.  */

#include <math.h>

double
draw (unsigned long *seed)
{
  *seed = *seed * 6364136223846793005UL + 1;
  return (*seed >> 11) * 0x1p-53;
}

void
draw_many (int n, unsigned long *seed, double *values)
{
  for (int k = 0; k < n; k++)
    values[k] = draw (seed);
}

void
fill (int n, unsigned long *seed, double *values)
{
  for (int k = 0; k < n; k++)
    values[k] = (*seed = *seed * 69069 + 1) % 1000;
}

void
fill_some (int n, unsigned long *seed, double *values)
{
  for (int k = 0; k < n; k++)
    if (*seed >> k & 1)
      values[k] = *seed;
}

double
draw_hidden (void)
{
  static unsigned long seed = 5;
  seed = seed * 2862933555777941757UL + 3;
  return (seed >> 11) * 0x1p-53;
}

double visible_state;

double
draw_visible (void)
{
  return visible_state += 0.25;
}

double
costly (double t)
{
  for (int k = 0; k < 8; k++)
    t = sin (t) + cos (2 * t);
  return t;
}
