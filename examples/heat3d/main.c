/* Explicit 3-D heat flow in a layered block; reads "key value" lines on stdin,
   which args nx ny nz steps override.  */

#include <inttypes.h>
#include <stdlib.h>
#include "heat3d.h"

int
main (int argc, char **argv)
{
  Params p = { 25, 22, 19, 35, 0.15, "heat3d.ckpt" };

  if (read_params (stdin, &p) != 0)
    return 2;
  if (argc > 1)
    p.nx = atoi (argv[1]);
  if (argc > 2)
    p.ny = atoi (argv[2]);
  if (argc > 3)
    p.nz = atoi (argv[3]);
  if (argc > 4)
    p.steps = atoi (argv[4]);
  if (p.nx < 3 || p.ny < 3 || p.nz < 3 || p.steps < 0
      || !(p.r > 0 && p.r <= 1.0 / 6))
    {
      fprintf (stderr,
               "heat3d: need nx, ny, nz >= 3, steps >= 0 and 0 < r <= 1/6\n");
      return 2;
    }

  Grid *g = grid_create (p.nx, p.ny, p.nz);
  if (!g)
    {
      perror ("heat3d");
      return 1;
    }
  printf ("heat3d %dx%dx%d, %d steps, r=%g\n", p.nx, p.ny, p.nz, p.steps, p.r);
  initialise (g);
  while (g->step < p.steps)
    {
      double change = advance (g, p.r);
      if (g->step % 10 == 0)
        report (g, change);
    }
  printf ("centre %.17g\n", g->t[IDX (g, g->nx / 2, g->ny / 2, g->nz / 2)]);
  printf ("hash %016" PRIx64 "\n", checksum (g));

  int status = write_checkpoint (g, p.checkpoint);
  grid_destroy (g);
  return status ? 1 : 0;
}
