/* Cells as Myokit exports them: every quantity is a member, or a global, and
   pointers that outlive the loops walk over the cells.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 -fchecking=2 threads=3" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Cell
{
  double I_time, I_pace, I_diffusion;
  double S_V, S_w, D_V, D_w;
  double I_w_inf, I_tau, I_ion;
  double C_g, C_E;
} Cell;

typedef struct Event
{
  double start, length, level;
  struct Event *next;
} Event;

static void
Cell_derivatives (Cell *cell)
{
  cell->I_w_inf = 0.5 * (1.0 + tanh ((cell->S_V - 2.0) / 30.0));
  cell->I_tau = (cell->S_V < -40.0) ? 1.0 / cosh (cell->S_V / 60.0)
                                    : exp (-pow (cell->S_V / 50.0, 2.0));
  cell->D_w = (cell->I_w_inf - cell->S_w) / cell->I_tau;
  cell->I_ion = cell->C_g * cell->S_w * (cell->S_V - cell->C_E);
  cell->D_V = 80.0 * cell->I_pace - cell->I_ion - cell->I_diffusion;
}

/* The simulation's own state is global too.  */
static Cell *cells, *cell;
static int n, ic;
static double engine_time, dt = 0.05;

/* With out-pointers, and intermediates that all cells share.  */
typedef struct
{
  double *data;
  long length;
} Vector;
static double AV_gate, AV_current, AC_g = 0.3;

static int
rhs (double t, const Vector *y, Vector *ydot, double *current)
{
  AV_gate = 1.0 / (1.0 + exp (-y->data[0] / 20.0));
  AV_current = AC_g * y->data[1] * (y->data[0] + 80.0);
  ydot->data[0] = (t < 0.2 ? 5.0 : 0.0) - AV_current;
  ydot->data[1] = AV_gate - y->data[1];
  if (current)
    *current = AV_current;
  return 0;
}

int
main (int argc, char **argv)
{
  Event second = { 0.4, 0.1, -0.5, NULL }, first = { 0.1, 0.15, 1, &second };
  Event *next = &first, *fire = NULL;
  Cell *last, *ahead;
  double pace = 0, diffusion, time_log = 0, peak = -1e9, rates[2];
  n = argc > 1 ? atoi (argv[1]) : 257;
  cells = calloc (n, sizeof *cells);
  double *flat = calloc (2 * n, sizeof *flat);
  for (ic = 0; ic < n; ic++)
    cells[ic] = (Cell){ .S_V = -60 + ic % 31, .C_g = 2, .C_E = -84 };

#pragma ncx graph
  while (engine_time <= 0.6)
    {
      cell = last = ahead = cells;
      ahead++;
      cell->I_diffusion = 0.2 * (cell->S_V - ahead->S_V);
      ahead++;
      cell++;
      for (ic = 2; ic < n; ic++) /* { dg-optimized "parallel" } */
        {
          diffusion = 0.2 * (2.0 * cell->S_V - last->S_V - ahead->S_V);
          cell->I_diffusion = diffusion;
          last++;
          cell++;
          ahead++;
        }
      cell->I_diffusion = 0.2 * (cell->S_V - last->S_V);

      cell = cells;
      for (ic = 0; ic < n; ic++) /* { dg-optimized "parallel" } */
        {
          cell->I_time = engine_time;
          if (ic < 5)
            cell->I_pace = pace;
          Cell_derivatives (cell);
          if (cell->S_V > peak)
            peak = cell->S_V;
          cell++;
        }
      for (Cell *c = cells; c != cells + n; ++c) /* { dg-optimized "par" } */
        {
          c->S_V += dt * c->D_V;
          c->S_w += dt * c->D_w;
        }

      for (int i = 0; i < n; i++) /* { dg-optimized "in parallel" } */
        {
          Vector y = { flat + 2 * i, 2 }, ydot = { rates, 2 };
          if (rhs (engine_time, &y, &ydot, &cells[i].I_ion) != 0)
            abort ();
          for (long s = 0; s < y.length; s++)
            y.data[s] += dt * ydot.data[s];
        }

      if (engine_time >= time_log)
        {
          printf ("%f, %f, %a, %a", engine_time, pace, peak, AV_gate);
          cell = cells;
          for (ic = 0; ic < n; ic += 64, cell += 64)
            printf (",%a,%a", cell->S_V, cell->I_ion);
          printf ("\n");
          time_log += 0.2;
        }
      if (fire && engine_time >= fire->start + fire->length)
        fire = NULL, pace = 0;
      if (next && engine_time >= next->start)
        fire = next, next = next->next, pace = fire->level;
      engine_time += dt;
    }
  printf ("%a %a %a %d\n", diffusion, rates[0], flat[n], ic);
  return 0;
}
