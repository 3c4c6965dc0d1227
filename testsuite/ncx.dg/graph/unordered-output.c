/* Output, assertions and jumps out of a step come after its equations, and
   structures are copied member by member.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g -fchecking=2" "-O2 -fchecking=2" "ranks=2 threads=1" } */

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 300
};

struct gate
{
  double open, rate[2];
};

struct event
{
  double start, level;
  struct event *next;
};

static double v[N], current[N], now, pace;
static struct gate gate[N], copy[N];
static struct event late = { 2, 0, NULL }, early = { 0.5, 3, &late };
static struct event *queue = &early;

static struct gate
gate_at (double x)
{
  return (struct gate){ 1 / (1 + exp (-x)), { x, 2 * x } };
}

#ifdef __NCX__
static int
run (double limit, double end)
{
  /* { dg-warning "the pointer itself" .+1 } */
#pragma ncx graph unordered state(v, now, pace, queue)
  for (int t = 0; t < 100; t++)
    {
      if (t % 4 == 0)
        printf ("%g %g %a %a\n", now, pace, v[1], current[1]);
      if (now >= end)
        break;
      for (int i = 0; i < N; i++)
        {
          assert (current[i] < 1e6);
          if (current[i] > limit)
            return i;
          v[i] = v[i] + 0.1 * current[i];
          current[i] = pace + copy[i].rate[1] * copy[(i + 1) % N].open;
          copy[i] = gate[i];
          gate[i] = gate_at (v[i]);
        }
      if (queue && now >= queue->start)
        {
          pace = queue->level;
          queue = queue->next;
        }
      now += 0.25;
    }
  return -1;
}
#else
static int
run (double limit, double end)
{
  for (int t = 0; t < 100; t++)
    {
      int over = -1, ends = now >= end;
      for (int i = 0; i < N; i++)
        copy[i] = gate[i] = gate_at (v[i]);
      for (int i = N - 1; i >= 0; i--)
        {
          current[i] = pace + copy[i].rate[1] * copy[(i + 1) % N].open;
          over = current[i] > limit ? i : over;
        }
      if (t % 4 == 0)
        printf ("%g %g %a %a\n", now, pace, v[1], current[1]);
      for (int i = 0; i < N; i++)
        v[i] = v[i] + 0.1 * current[i];
      if (queue && now >= queue->start)
        pace = queue->level, queue = queue->next;
      now += 0.25;
      if (ends || over >= 0)
        return ends ? -1 : over;
    }
  return -1;
}
#endif

int
main (void)
{
  for (int i = 0; i < N; i++)
    v[i] = 0.001 * (i * 7 % N);
  printf ("%d\n", run (1e5, 3));
  printf ("%d\n", run (200, 1e9));
  printf ("%g %a %a\n", now, v[N - 1], copy[5].rate[0]);
  return 0;
}
