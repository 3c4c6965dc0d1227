/* Each kind of loop that can share a layout.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g -fchecking=2 threads=3" "-O3 -fchecking=2 threads=2" "ranks=3 threads=2" } */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 1501,
  E = 6007,
  STEPS = 7
};

static struct cell
{
  double v, gate;
  float rate;
  short beats;
  char kind;
} cells[N];
static int from[E], to[E], row[N + 1], column[20 * N], peer[N];
static double flow[N], x[N], y[N], ring[2][N], roots[N];
static unsigned counts[N];

static void
wire (void)
{
  for (int e = 0; e < E; e++)
    {
      from[e] = e % 5 == 1 ? from[e - 1] : e * 7919 % N;
      to[e] = e % 5 == 2 ? from[e] : e * 131 % 499;
    }
  for (int i = 0; i < N; i++)
    {
      row[i + 1] = row[i] + (i > 300 ? i % 20 : 0);
      for (int k = row[i]; k < row[i + 1]; k++)
        column[k] = k * 7919 % (i - 300);
      cells[i] = (struct cell){ 1.0 / (1 + i % 37), 0.5, i % 7, 0, i % 11 % 3 };
      peer[i] = (i * 409 + 5) % N;
      ring[0][i] = i % 13;
      flow[i] = -0.0;
    }
}

static void
advance (struct cell *cell, double current, int t)
{
  switch (cell->kind)
    {
    case 0:
      cell->gate += 0.01 * exp (-cell->v * cell->v);
      cell->v += 0.1 * current * cell->gate;
      break;
    case 1:
      cell->v += 0.01 * (t < 3 ? cell->rate : current);
      if (cell->v > 0.1)
        cell->beats++;
      break;
    default:
      cell->rate *= 0.9F;
    }
}

static void
tissue (void)
{
#pragma ncx graph
  for (int t = 0; t < STEPS; t++) /* { dg-profile { here | .plans == 1 and .copy_outs == 2 } } */
    {
      /* { dg-profile { here | [.graph.phases[].loops[] | .tiles > 1, .shapes] == [true, 2, false, 3] } .-2 } */
      for (int e = 0; e < E; e++) /* { dg-optimized "share the layout" } */
        {
          /* { dg-profile { here | .laid_out == 13 and .parallel == 14 } .-2 } */
          double f = 0.013 * cells[from[e]].v - 0.011 * cells[to[e]].v;
          flow[to[e]] += f;
          flow[from[e]] -= f;
        }
      for (struct cell *c = cells; c < cells + N; c++) /* { dg-profile { here | .laid_out == 13 } } */
        {
          advance (c, flow[c - cells], t);
          flow[c - cells] *= 0.5;
        }
    }
}

static void
rows (void)
{
#pragma ncx graph
  for (int t = 0; t < STEPS; t++) /* { dg-profile { here | .graph.phases[0].loops[0] | .levels > 3 and .shapes == 20 } } */
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 6 } } */
        {
          double sum = y[i] + t;
          for (int k = row[i]; k < row[i + 1]; k++)
            sum -= 0.05 * x[column[k]];
          x[i] = sum / 7;
        }
      for (int i = N - 1; i >= 0; i--) /* { dg-profile { here | .laid_out == 6 } } */
        for (int k = row[i]; k < row[i + 1]; k++)
          y[column[k]] += 0.01 * x[i];
      for (int e = 0; e < E; e++) /* { dg-profile { here | .laid_out == 6 } } */
        if (x[from[e]] > 0.3)
          counts[to[e]] += e;
    }
}

static void
swaps (void)
{
  double *old = ring[0], *new = ring[1];
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 5 } } */
        new[i] = 0.5 * old[peer[i]] + 0.25 * old[i];
      double *spare = old;
      old = new;
      new = spare;
    }
}

static void
errors (void)
{
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      errno = 0;
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 6 } } */
        roots[peer[i]] = log (i == 700 ? -1 : i == 250 * t - 1 ? 0
                                                               : i + 1);
      printf ("%d\n", errno);
    }
}

int
main (void)
{
  wire ();
  tissue ();
  feclearexcept (FE_ALL_EXCEPT);
  tissue ();
  printf ("%d\n", fetestexcept (FE_INVALID | FE_DIVBYZERO));
  rows ();
  swaps ();
  errors ();
  for (int i = 0; i < N; i++)
    printf ("%a %a %a %d %a %a %a %u %a %a\n", cells[i].v, cells[i].gate,
            cells[i].rate, cells[i].beats, flow[i], x[i], y[i], counts[i],
            ring[0][i] - ring[1][i], fabs (roots[i]));
  return 0;
}
