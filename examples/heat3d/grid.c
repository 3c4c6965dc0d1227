/* Storage for the grid.  */

#include <stdlib.h>
#include "heat3d.h"

Grid *
grid_create (int nx, int ny, int nz)
{
  size_t points = (size_t)nx * ny * nz;
  Grid *g = calloc (1, sizeof *g);
  if (!g)
    return NULL;
  g->nx = nx;
  g->ny = ny;
  g->nz = nz;
  g->t = calloc (points, sizeof *g->t);
  g->tnew = calloc (points, sizeof *g->tnew);
  g->kappa = calloc (points, sizeof *g->kappa);
  if (!g->t || !g->tnew || !g->kappa)
    {
      grid_destroy (g);
      return NULL;
    }
#pragma ncx field(g->t[:nx][:ny][:nz], g->tnew[:nx][:ny][:nz])
#pragma ncx field(g->kappa[:nx][:ny][:nz]) distribute(block, *, *)
  return g;
}

void
grid_swap (Grid *g)
{
  double *old = g->t;
  g->t = g->tnew;
  g->tnew = old;
}

void
grid_destroy (Grid *g)
{
  free (g->t);
  free (g->tnew);
  free (g->kappa);
  free (g);
}
