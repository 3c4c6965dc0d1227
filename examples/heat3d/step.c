/* The kernels.  */

#include <math.h>
#include <string.h>
#include "heat3d.h"

/* A hot spot off centre and a little noise; the walls stay at zero. */
void
initialise (Grid *g)
{
#pragma ncx parallel
  for (int i = 0; i < g->nx; i++)
    for (int j = 0; j < g->ny; j++)
      for (int k = 0; k < g->nz; k++)
        {
          double x = (double)i / g->nx - 0.4, y = (double)j / g->ny - 0.55,
                 z = (double)k / g->nz - 0.5;
          int wall = i == 0 || j == 0 || k == 0 || i == g->nx - 1
                     || j == g->ny - 1 || k == g->nz - 1;
          g->kappa[IDX (g, i, j, k)] = (i + j / 2) / 4 % 2 ? 1.0f : 0.3f;
          if (!wall)
            g->t[IDX (g, i, j, k)] = 500 / (1 + 60 * (x * x + y * y + z * z))
                                     + (7 * i + 3 * j + 5 * k) % 11 * 0.1;
        }
  g->step = 0;
}

static inline double
flux (const Grid *g, size_t from, size_t to)
{
  return 0.5 * (g->kappa[from] + g->kappa[to]) * (g->t[from] - g->t[to]);
}

/* One time step; returns the largest change. */
double
advance (Grid *g, double r)
{
  const size_t sx = (size_t)g->ny * g->nz, sy = g->nz;
  double change = 0.0;

#pragma ncx parallel
  for (int i = 1; i < g->nx - 1; i++)
    for (int j = 1; j < g->ny - 1; j++)
      for (int k = 1; k < g->nz - 1; k++)
        {
          size_t c = IDX (g, i, j, k);
          double d = r
                     * (flux (g, c - sx, c) + flux (g, c + sx, c)
                        + flux (g, c - sy, c) + flux (g, c + sy, c)
                        + flux (g, c - 1, c) + flux (g, c + 1, c));
          g->tnew[c] = g->t[c] + d;
          if (fabs (d) > change)
            change = fabs (d);
        }
  grid_swap (g);
  g->step++;
  return change;
}

double
hottest (const Grid *g, size_t *where)
{
  size_t points = (size_t)g->nx * g->ny * g->nz, at = 0;
  double top = -HUGE_VAL;

#pragma ncx parallel
  for (size_t c = 0; c < points; c++)
    if (g->t[c] > top)
      {
        top = g->t[c];
        at = c;
      }
  *where = at;
  return top;
}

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

uint64_t
checksum (const Grid *g)
{
  uint64_t hash = 0;

#pragma ncx parallel
  for (int i = 0; i < g->nx; i++)
    for (int j = 0; j < g->ny; j++)
      for (int k = 0; k < g->nz; k++)
        hash += mix (g->t[IDX (g, i, j, k)], IDX (g, i, j, k));
  return hash;
}
