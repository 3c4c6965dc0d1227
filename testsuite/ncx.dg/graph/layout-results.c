/* Loops that carry scalars take part in a layout, and give what they would in
   order, though the layout shuffles their trips.  The values have many ties,
   zeros of both signs, and in one step a NaN.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -fchecking=2 threads=3" "-O3 -fchecking=2 threads=2" "ranks=3 threads=2" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 2503,
  E = 5003,
  STEPS = 6
};

static int next[N], from[E], to[E];
static double u[N], flow[N], odd[N], speed;
static float light[N];
static struct
{
  double dt, residual;
} model = { 0.125, 0 };

static void
wire (void)
{
  for (int i = 0; i < N; i++)
    {
      next[i] = (i * 409 + 5) % N;
      u[i] = i % 23 - 7;
    }
  for (int e = 0; e < E; e++)
    {
      from[e] = e * 7919 % N;
      to[e] = e * 131 % N;
    }
}

int
main (void)
{
  wire ();
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      long crossings = t;
      double fastest = 0, traffic = 0.1;
      for (int e = 0; e < E; e++) /* { dg-optimized "layout" } */
        /* { dg-profile { here | .laid_out == 5 and ($ranks == 1 or .spread >= 5) } .-1 } */
        {
          speed = u[from[e]] - u[to[e]];
          flow[to[e]] += speed / 16;
          flow[from[e]] -= speed / 16;
          crossings += speed > 0;
          traffic += speed / 3;
          fastest = fmax (fastest, fabs (speed));
        }

      double limit = 100, zero = 1, top = 0;
      int first = -1, last = -1, peak = -1, settled = 1;
      model.residual = 0;
      for (int i = 0; i < N; i++) /* { dg-optimized "layout" } */
        /* { dg-profile { here | .laid_out == 5 } .-1 } */
        {
          u[i] += model.dt * flow[i];
          double whole = floor (u[i] / 8);
          if (whole < limit)
            limit = whole, first = i;
          if (whole * 0 <= zero)
            zero = whole * 0;
          if (flow[i] > 1)
            last = i, model.residual += flow[i] / 7;
          model.residual -= u[i] / 3;
          settled = settled && whole < 1;
          odd[i] = t == 3 && i % 1000 == 400 ? NAN : i == 7 ? 99
                                                            : whole;
          flow[i] = 0;
        }

      float total = 0;
      for (int i = 0; i < N; i++) /* { dg-optimized "layout" } */
        /* { dg-profile { here | .laid_out == 5 } .-1 } */
        {
          total += u[next[i]] / 3 + light[i];
          if (top > odd[i])
            continue;
          top = odd[i], peak = i;
        }

      double norm = 0;
      for (int i = 0; i < N; i++) /* { dg-optimized "layout" } */
        /* { dg-profile { here | .laid_out == 5 } .-1 } */
        for (int k = 0; k < i % 3; k++)
          norm += u[(next[i] + k) % N] / 7;
      model.dt = 1 / (8 + fastest);
      printf ("%ld %a %a %a %a %d %a %d %d %a %a %d %a %a\n", crossings, speed,
              fastest, traffic, limit, first, zero, last, settled,
              model.residual, top, peak, total, norm);
    }
  return 0;
}
