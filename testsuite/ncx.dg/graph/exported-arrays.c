/* Cells as CellML tools export them: functions of `states', `rates' and
   `variables' arrays, in a driver that shares the last two among all cells. */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 -fchecking=2 threads=3" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const size_t STATE_COUNT = 3;
const size_t VARIABLE_COUNT = 12;

double *
createArray (size_t count)
{
  double *res = (double *)malloc (count * sizeof (double));
  for (size_t i = 0; i < count; ++i)
    res[i] = NAN;
  return res;
}

void
initialiseVariables (double *states, double *variables)
{
  variables[1] = 1.1;
  variables[3] = 0.25;
  variables[5] = 95.0;
  variables[11] = 30.0;
  states[0] = -62.0;
  states[1] = 0.55;
  states[2] = 0.3;
}

void
computeRates (double voi, double *states, double *rates, double *variables)
{
  variables[0] = ((voi >= 0.02) && (voi <= 0.1)) ? 15.0 : 0.0;
  variables[2] = variables[3] * (states[0] + 54.0);
  variables[4] = 1.0 / (1.0 + exp (-(states[0] + 33.0) / 9.5));
  variables[6]
      = variables[5] * pow (variables[4], 3.0) * states[1] * (states[0] - 50.0);
  variables[7] = variables[11] * pow (states[2], 4.0) * (states[0] + 77.0);
  rates[0] = (variables[0] - variables[2] - variables[6] - variables[7])
             / variables[1];
  variables[8] = 0.08 * exp (-(states[0] + 63.0) / 21.0);
  rates[1] = variables[8] * (1.0 - states[1]) - 0.1 * states[1];
  variables[9] = fabs (states[0] + 55.0) < 1e-6
                     ? 0.1
                     : 0.01 * (states[0] + 55.0)
                           / (1.0 - exp (-(states[0] + 55.0) / 10.0));
  rates[2] = variables[9] * (1.0 - states[2]) - 0.12 * states[2];
}

void
computeVariables (double voi, double *states, double *rates, double *variables)
{
  variables[10] = variables[6] + variables[7] + 0 * (voi + *states + *rates);
}

static void
show (const char *name, const double *values, size_t count)
{
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum = 1.001 * sum + (isnan (values[i]) ? 7 : values[i]);
  printf ("%s %a\n", name, sum);
}

static double Y[3], dY[3], alpha, beta, i_ion;

/* As COR writes it: everything is a global.  */

static void
compute (double time)
{
  alpha = 0.1 * exp (Y[0] / 40.0);
  beta = time < 0.05 ? 0.2 : log (2.0 + Y[1]);
  i_ion = Y[1] * Y[2] * (Y[0] + 70.0);
  dY[0] = -i_ion;
  dY[1] = alpha * (1.0 - Y[1]) - beta * Y[1];
  dY[2] = (Y[1] - Y[2]) / 3.0;
}

int
main (int argc, char **argv)
{
  size_t cells = argc > 1 ? (size_t)atoi (argv[1]) : 301;
  double *states = createArray (cells * STATE_COUNT);
  double *rates = createArray (STATE_COUNT);
  double *variables = createArray (VARIABLE_COUNT);
  double *own = createArray (cells * VARIABLE_COUNT);
  double *coupling = createArray (cells), *current = createArray (cells);
  double **rows = malloc (cells * sizeof *rows), dt = 0.01;
  for (size_t c = 0; c < cells; c++)
    {
      initialiseVariables (states + c * STATE_COUNT, variables);
      rows[c] = createArray (STATE_COUNT);
      initialiseVariables (rows[c], own + c * VARIABLE_COUNT);
      states[c * STATE_COUNT] += 0.1 * (double)(c % 17);
      rows[c][0] -= 0.1 * (double)(c % 5);
    }

#pragma ncx graph
  for (int step = 0; step < 12; step++)
    {
      double voi = step * dt;
      for (size_t c = 0; c < cells; c++) /* { dg-optimized "in parallel" } */
        {
          double left = states[(c ? c - 1 : c) * STATE_COUNT];
          double right = states[(c + 1 < cells ? c + 1 : c) * STATE_COUNT];
          coupling[c] = left + right - 2 * states[c * STATE_COUNT];
        }
      for (size_t c = 0; c < cells; c++) /* { dg-optimized "in parallel" } */
        {
          double *y = states + c * STATE_COUNT;
          computeRates (voi, y, rates, variables);
          computeVariables (voi, y, rates, variables);
          rates[0] += coupling[c];
          current[c] = variables[10];
          for (size_t s = 0; s < STATE_COUNT; s++)
            y[s] += dt * rates[s];
        }
      for (size_t c = 0; c < cells; c++) /* { dg-optimized "in parallel" } */
        {
          computeRates (voi, rows[c], rates, own + c * VARIABLE_COUNT);
          for (size_t s = 0; s < STATE_COUNT; s++)
            rows[c][s] += dt * rates[s];
        }
      for (size_t c = 0; c < cells; c++) /* { dg-optimized "in parallel" } */
        {
          memcpy (Y, &states[c * STATE_COUNT], sizeof Y);
          compute (voi);
          for (int s = 0; s < 3; s++)
            states[c * STATE_COUNT + s] = Y[s] + dt * dY[s];
        }
      /* The stimulus is an input that the driver sets for each cell, and the
         midpoint rule calls the model twice.  */
      for (size_t c = 0; c < cells; c++) /* { dg-optimized "in parallel" } */
        {
          double *y = &states[c * STATE_COUNT], half[3];
          variables[3] = c < 10 ? 0.5 : 0.25;
          computeRates (voi, y, rates, variables);
          for (size_t s = 0; s < STATE_COUNT; s++)
            half[s] = y[s] + 0.5 * dt * rates[s];
          computeRates (voi + 0.5 * dt, half, rates, variables);
          for (size_t s = 0; s < STATE_COUNT; s++)
            y[s] += dt * rates[s];
        }
      if (step % 4 == 0)
        printf ("%g %a %a %a\n", voi, states[0], variables[8], i_ion);
    }

  show ("states", states, cells * STATE_COUNT);
  show ("rates", rates, STATE_COUNT);
  show ("variables", variables, VARIABLE_COUNT);
  show ("own", own, cells * VARIABLE_COUNT);
  show ("current", current, cells);
  show ("row", rows[cells / 2], STATE_COUNT);
  show ("dY", dY, 3);
  return 0;
}
