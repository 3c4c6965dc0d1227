/* Whole solvers share a layout: one with scratch arrays and a Newton iteration
   in each cell, a mesh wired by pointers whose values are structures, and
   symmetric Gauss-Seidel sweeps that run to convergence.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -fchecking=2 threads=3" "-O3 -fchecking=2 threads=2" "ranks=3 threads=2" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  SIDE = 41,
  N = SIDE * SIDE,
  E = 2 * N,
  STEPS = 5
};

static int from[E], to[E];

static int
cell_at (int place)
{
  return place % N * 409 % N;
}

static void
finite_volumes (int fields)
{
  static double u[N][3], change[N][3], jump[3];
  double *flux = calloc (3, sizeof *flux), trial[3];
  long newton = 0;
  for (int i = 0; i < 3 * N; i++)
    u[i / 3][i % 3] = 1 + i % 13 / 16.0;
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    /* { dg-profile { here | [.graph.phases[].loops[].levels] == [1, 1] } .-1 } */
    {
      for (int e = 0; e < E; e++) /* { dg-profile { here | .laid_out == 4 } } */
        {
          for (int q = 0; q < fields; q++)
            jump[q] = u[from[e]][q] - u[to[e]][q];
          for (int q = 0; q < fields; q++)
            flux[q] = jump[q] + jump[0] / 4;
          flux[1] += jump[2] / 8;
          for (int q = 0; q < fields; q++)
            {
              change[from[e]][q] -= flux[q];
              change[to[e]][q] += flux[q];
            }
        }
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 4 } } */
        {
          for (int q = 0; q < 3; q++)
            trial[q] = u[i][q] + change[i][q] / 16;
          double y = trial[2], step;
          do
            {
              y -= step = (y + y * y / 64 - trial[2]) / (1 + y / 32);
              newton++;
            }
          while (fabs (step) > 1e-9);
          trial[2] = y;
          for (int q = 0; q < 3; q++)
            u[i][q] = trial[q], change[i][q] = 0;
        }
      printf ("%a %a\n", jump[1], flux[1]);
    }
  printf ("%a %a %a %ld\n", u[5][0], u[N - 1][2], trial[1], newton);
  free (flux);
}

struct vector
{
  double x, y;
};

static struct vector
add (struct vector a, double scale, struct vector b)
{
  return (struct vector){ a.x + scale * b.x, a.y + scale * b.y };
}

static void
springs (void)
{
  static struct node
  {
    struct vector place, before, force;
  } nodes[N];
  static struct spring
  {
    struct node *a, *b;
  } all[E];
  for (int e = 0; e < E; e++)
    {
      all[e] = (struct spring){ &nodes[from[e]], &nodes[to[e]] };
      all[e].a->place = (struct vector){ e % 7, e % 11 };
    }
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    /* { dg-profile { here | .graph.phases[0].loops[0].tiles > 1 } .-1 } */
    {
      for (struct spring *e = all; e < all + E; e++)
        /* { dg-profile { here | .laid_out == 4 and ($ranks == 1 or .spread >= 4) } .-1 } */
        {
          struct vector pull = add (e->b->place, -1, e->a->place);
          e->a->force = add (e->a->force, 0.1, pull);
          e->b->force = add (e->b->force, -0.1, pull);
        }
      for (struct node *p = nodes; p < nodes + N; p++)
        /* { dg-profile { here | .laid_out == 4 } .-1 } */
        {
          p->before = p->place;
          p->place = add (p->place, 0.5, p->force);
          p->force = (struct vector){ 0 };
        }
    }
  printf ("%a %a\n", nodes[9].place.x, nodes[N - 2].before.y);
}

static double
relax (double *x, int (*around)[4], int i)
{
  double sum = i % 5, old = x[i];
  for (int k = 0; k < 4; k++)
    sum += x[around[i][k]];
  x[i] = sum / 6;
  return x[i] - old;
}

static void
gauss_seidel (void)
{
  static double x[N];
  static int around[N][4];
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 4; k++)
      around[cell_at (i)][k]
          = cell_at (N + i + (k % 2 ? 1 : -1) * (k < 2 ? 1 : SIDE));
  int sweeps = 0;
  double largest, residual;
#pragma ncx graph
  do
    {
      largest = residual = 0;
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out > 5 } } */
        largest = fmax (largest, fabs (relax (x, around, i)));
      for (int i = N - 1; i >= 0; i--)
        /* { dg-profile { here | .laid_out > 5 } .-1 } */
        {
          double change = relax (x, around, i);
          residual += change * change;
        }
      sweeps++;
    }
  while (largest > 1e-6);
  printf ("%d %a %a %a\n", sweeps, largest, residual, x[N / 2]);
}

int
main (int argc, char **argv)
{
  (void)argv;
  for (int e = 0; e < E; e++)
    {
      from[e] = cell_at (e / 2);
      to[e] = cell_at (e / 2 + (e % 2 ? 1 : SIDE));
    }
  finite_volumes (2 + argc);
  springs ();
  gauss_seidel ();
  return 0;
}
