#ifndef HEAT3D_H
#define HEAT3D_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct
{
  int nx, ny, nz; /* points, walls included */
  int steps;
  double r; /* dt / dx^2; stable up to 1/6 */
  char checkpoint[256];
} Params;

typedef struct
{
  int nx, ny, nz;
  int step;
  double *t, *tnew; /* temperature, now and next */
  float *kappa;     /* diffusivity, at most 1 */
} Grid;

#define IDX(g, i, j, k) (((size_t)(i) * (g)->ny + (j)) * (g)->nz + (k))

/* grid.c */
Grid *grid_create (int nx, int ny, int nz);
void grid_swap (Grid *g);
void grid_destroy (Grid *g);

/* step.c */
void initialise (Grid *g);
double advance (Grid *g, double r);
double hottest (const Grid *g, size_t *where);
uint64_t checksum (const Grid *g);

/* io.c */
int read_params (FILE *in, Params *p);
void report (const Grid *g, double change);
int write_checkpoint (const Grid *g, const char *path);

#endif
