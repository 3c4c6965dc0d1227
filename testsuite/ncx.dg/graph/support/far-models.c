/* Models for vector-clones.c, which cannot inline them.  */

#include <math.h>

double far_gain = 0.7;
static double power = 2;

static double
gate (double v, double slope)
{
  return 1 / (1 + exp (v * slope));
}

void
far_rates (double time, const double *state, double *rates)
{
  double gates[3];
  for (int k = 0; k < 3; k++)
    gates[k] = gate (state[k], k - far_gain);
  rates[0] = gates[0] * gates[1] - time;
  rates[1] = state[0] < 0.5 ? exp (state[1]) : gates[2];
  rates[2] = pow (state[0], power) + pow (1 + state[2], 0.3);
}

/* Fails in two ways.  */

float
far_decay (float x, short sign)
{
  return logf (x * sign) + expf (x) + expf (-x);
}
