/* Other code finds the variables where it expects them, and its changes count.
 */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -fchecking=2 threads=3" "-O2 -g -fchecking=2 threads=2" "ranks=2" } */

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 2003,
  STEPS = 12
};

static int peer[N], path[N];
static double v[N], w[N], gain[N], copy[N], scale = 0.25;

static void
show (void)
{
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += v[i] * (i % 7) - w[i] + copy[i];
  printf ("%a\n", sum);
}

static void (*volatile look) (void) = show;

static void
step (double *next)
{
  for (int i = 0; i < N; i++)
    next[path[i]] = gain[i] * v[peer[i]] + scale;
  for (int i = 0; i < N; i++)
    v[i] = 0.5 * v[i] + 0.25 * next[i];
}

/* The profile's line is the time loop's.  */

static void
pacing_and_logging (void)
{
#pragma ncx graph
  for (int t = 0; t < STEPS; t++) /* { dg-profile { here | .plans == 1 and .copy_outs == 1 } } */
    {
      v[t * 31] += rand () % 5;
      ((unsigned char *)&v[t])[1] ^= 1;
      step (w);
      scale = v[3] / 8;
      gain[t] = 0.125;
      for (int k = 0; k < 3; k++)
        printf ("%a ", w[peer[k]]);
      fputs ("\n", stdout);
      if (t % 4 == 3)
        memcpy (copy, v, sizeof v);
      double top = 0;
      for (int i = 0; i < N; i++)
        top = v[i] > top ? v[i] : top;
      printf ("%a\n", top);
    }
}

static void
calls_and_exits (int last)
{
  void (*callee) (void) = look;
#pragma ncx graph
  for (int t = 0; t < 99; t++) /* { dg-profile { here | .plans == 1 and .copy_outs == 5 } } */
    {
      step (w);
      if (t == last)
        return;
      if (t == 8)
        break;
      if (t % 4 == 2)
        callee ();
    }
  show ();
}

static void
rewiring (void)
{
#pragma ncx graph
  for (int t = 0; t < 50; t++) /* { dg-profile { here | .plans == 3 } } */
    {
      step (w);
      if (t == 2)
        peer[5] = peer[5] + 0 * t;
      if (t == 4)
        peer[N - 1] = 17;
      if (t == 14)
        memmove (path, path + 1, 5 * sizeof *path);
    }
}

static void
moving (void)
{
  double *next = calloc (N, sizeof *next);
#pragma ncx graph
  for (int t = 0; t < STEPS; t++) /* { dg-profile { here | .plans == 2 } } */
    {
      step (next);
      if (t == 3)
        {
          double *moved = memcpy (malloc (sizeof v), next, sizeof v);
          free (next);
          next = moved;
        }
    }
  free (next);
}

static ssize_t
peek (void *cookie, const char *text, size_t size)
{
  (void)cookie, (void)text;
  show ();
  return size;
}

static void
own_stream (void)
{
  FILE *out = fopencookie (NULL, "w", (cookie_io_functions_t){ .write = peek });
  setbuf (out, NULL);
#pragma ncx graph
  for (int t = 0; t < 4; t++) /* { dg-profile { here | .copy_outs == 3 } } */
    {
      step (w);
      fprintf (out, "%d", t);
    }
  fclose (out);
}

static void
watched (void)
{
#pragma ncx graph
  for (int t = 0; t < 3; t++) /* { dg-optimized "no layout: every step runs code" } */
    {
      step (w);
      look ();
    }
}

static void
chain (void)
{
#pragma ncx graph
  for (int t = 0; t < 3; t++) /* { dg-profile { here | .causes[0].reason == "costly" } } */
    for (int i = 1; i < N; i++) /* { dg-profile { here | (.laid_out // 0) == 0 } } */
      v[peer[i]] += 0.5 * v[peer[i - 1]];
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    {
      peer[i] = (i * 409 + 5) % N;
      path[i] = i * 7919 % N;
      v[i] = gain[i] = 1.0 / (1 + i % 37);
    }
  pacing_and_logging ();
  calls_and_exits (5);
  show ();
  calls_and_exits (-1);
  rewiring ();
  moving ();
  own_stream ();
  watched ();
  chain ();
  show ();
  return 0;
}
