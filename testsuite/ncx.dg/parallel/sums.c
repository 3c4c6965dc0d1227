/* A clause reorders the sums that it names and no others, with the same bits
   everywhere.  */
/* { dg-same-as serial } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=2" } */

#include <stdio.h>

enum
{
  N = 4001
};
static double x[N];
struct energy
{
  double kinetic, potential, *by_kind;
};
struct model
{
  struct energy *energy;
};

static void
add (double *sum, double term)
{
  *sum += term;
}

static void
run (struct model *model)
{
  struct energy *e = model->energy;
  double s = 0;
#pragma ncx parallel reduction(+: s)
  for (int i = 0; i < N; i++) /* { dg-optimized "reordered sum" } */
    for (int j = 0; j < i % 5; j++)
      add (&s, x[i] * j);
#pragma ncx parallel reduction(+: model->energy->kinetic)
  for (int i = 0; i < N; i++) /* { dg-optimized "reordered sum" } */
    if (i % 3)
      model->energy->kinetic -= x[i];
#pragma ncx parallel reduction(+: e->by_kind[:3])
  for (int i = 0; i < N; i++) /* { dg-optimized "reordered sum" } */
    e->by_kind[i % 3] += x[i];
#pragma ncx parallel reduction(+: e->kinetic)
  for (int i = 0; i < N; i++) /* { dg-warning "sum 'e->potential' must keep its order" } */
    e->potential += x[i];
  printf ("%a\n", s);
}

int
main (void)
{
  double kinds[3] = { 0 };
  struct energy energy = { 1, 2, kinds };
  for (int i = 0; i < N; i++)
    x[i] = (i % 2 ? -1e9 : 1e9) / (i + 1) + 0.1;
  run (&(struct model){ &energy });
  printf ("%a %a %a %a\n", energy.kinetic, energy.potential, kinds[0], kinds[2]);
  return 0;
}
