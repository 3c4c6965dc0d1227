/* Cheap recurrences run ahead of the work that they feed.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 2003
};

struct node
{
  struct node *next;
  double value;
};

static double y[N];
static struct node nodes[N];
static unsigned long state[2] = { 1, 2 };

static double
uniform (unsigned long *s)
{
  unsigned long a = s[0], b = s[1];
  a ^= a << 23;
  s[0] = b;
  s[1] = a ^ b ^ a >> 17 ^ b >> 26;
  return (s[1] + b) * 0x1p-64;
}

static double
orbit (double t)
{
  for (int k = 0; k < 8; k++)
    t = sin (t) + cos (2 * t);
  return t;
}

int
main (void)
{
  double t = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a lead-in has .*'t'.*'drand48', 'rand'" } */
    { /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
      double u;
      do
        u = drand48 ();
      while (u > 0.9);
      y[i] = orbit (u + t) + orbit (rand () % 7);
      t += 0.01;
    }
  printf ("%a %a %a %d\n", t, y[N - 1], drand48 (), rand ());

#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    y[i] += orbit (uniform (state));
  printf ("%a %lx\n", y[N / 2], state[1]);

  double area = 0;
#pragma ncx parallel
  for (t = 0; t < 3; t += 0.001) /* { dg-profile { here | .parallel + .spread == 1 } } */
    area += orbit (t);

  for (int i = 0; i < N; i++)
    nodes[i] = (struct node){ i < N - 7 ? &nodes[i + 7] : NULL, y[i] };
#pragma ncx parallel
  for (struct node *p = nodes; p; p = p->next) /* { dg-profile { here | .parallel + .spread == 1 } } */
    area += orbit (p->value);
#pragma ncx parallel
  for (struct node *p = nodes; p; p = p->next) /* { dg-profile { here | .parallel + .spread == 1 } } */
    p->value = orbit (p->value);

    /* These trips are too light for guesses.  */
#pragma ncx speculate
  for (struct node *p = nodes; p; p = p->next) /* { dg-profile { here | .parallel + .spread == 1 } } */
    area += sin (p->value);

  /* This walk meets its nodes again.  */
  struct node *ring = nodes;
  nodes[70].next = nodes;
#pragma ncx parallel
  for (int i = 0; i < N; i++, ring = ring->next) /* { dg-warning "stays sequential" } */
    ring->value = orbit (ring->value);
  printf ("%a %a %a %a\n", t, area, nodes[7].value, nodes[700].value);

  /* Here the recurrence is the work.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-warning "needs the value of 't'" } */
    y[i] = t = orbit (t);
  printf ("%a\n", y[N - 1]);
  return 0;
}
