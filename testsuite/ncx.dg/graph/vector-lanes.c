/* Bodies that GCC would not vectorise call libmvec in strips.  Each is run as
   one loop, and in loops of one trip, which are left to the user's code: the
   bits must agree, and be near those of libm.  */
/* { dg-additional-options "--ncx-vector-math -fchecking=2" } */
/* { dg-runs "-O2 threads=3" "-O0 -g threads=2" } */

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum
{
  N = 1003,
  M = 7
};

struct cell
{
  double v, w, out[3];
  float small;
  int kind;
};

static struct state
{
  struct cell cell[N];
  double grid[N][M], peak, last;
  long count, bins[8];
  int where;
} whole, single, exact;
static double rates[3];

static void
branches (struct state *s, int i)
{
  struct cell *c = &s->cell[i];
  switch (c->kind)
    {
    case 0:
      c->w = c->v > 0 ? log (c->v) : exp (c->v) + pow (c->v, 3);
      break;
    case 1:
      c->small = expf ((float)c->v) + powf (1.5f, (float)c->v);
      return;
    default:
      c->w = c->v / 3;
    }
  assert (c->kind != 1);
  c->out[0] = c->w * pow (2 + c->v * c->v, 0.3) + i;
}

static void
inner_loops (struct state *s, int i)
{
  double sum = 1, other = 2, local[4];
  for (int k = 0; k < 4; k++)
    local[k] = sin (k + s->cell[i].v);
  for (int k = 0; k < i % 5; k++)
    for (double x = k; x < 3; x += 1 + exp (-x))
      {
        double old = sum;
        sum = other + local[k], other = old;
        if (sum > 4.3)
          break;
      }
  s->cell[i].out[1] = sum + 2 * other;
}

static void
scratch (struct state *s, int i)
{
  rates[0] = s->cell[i].v;
  for (int k = 1; k < 3; k++)
    rates[k] = cos (k * s->cell[i].v);
  for (int k = 0; k < 3; k++)
    s->cell[i].out[2] += rates[k];
}

static void
results (struct state *s, int i)
{
  s->count += s->cell[i].kind;
  double y = s->last = exp (-s->cell[i].v * s->cell[i].v);
  if (y > s->peak)
    s->peak = y, s->where = i;
  s->cell[i].w += log (1 + y);
}

static void
histogram (struct state *s, int i)
{
  int bin = (int)(3.9 * sin (0.01 * i + 0.005) + 4);
  s->bins[bin] += i;
}

static void
point (struct state *s, int i, int j)
{
  s->grid[i][j] = exp (0.001 * i - j) + j;
}

static void
in_region (struct state *s, int first, int end)
{
#pragma ncx parallel
  {
    for (int i = first; i < end; i++) /* { dg-optimized "gets several" } */
      branches (s, i);
    for (int i = first; i < end; i++) /* { dg-optimized "gets several" } */
      inner_loops (s, i);
    for (int i = first; i < end; i++) /* { dg-optimized "gets several" } */
      scratch (s, i);
    for (int i = first; i < end; i++) /* { dg-optimized "gets several" } */
      results (s, i);
    for (int i = first; i < end; i++) /* { dg-optimized "gets several" } */
      histogram (s, i);
    for (int i = first; i < end; i++)
      for (int j = 0; j < M; j++) /* { dg-optimized "gets several" } */
        point (s, i, j);
  }
}

static void
outside (struct state *s, int first, int end)
{
  for (int i = first; i < end; i++)
    {
      branches (s, i);
      inner_loops (s, i);
      scratch (s, i);
      results (s, i);
      histogram (s, i);
      for (int j = 0; j < M; j++)
        point (s, i, j);
    }
}

static int
is_far (double a, double b)
{
  return !(fabs (a - b) <= 1e-13 * (1 + fabs (b)));
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    exact.cell[i]
        = (struct cell){ .v = (i * 37 % N - 500.3) / 200, .kind = i * i % 7 };
  whole = single = exact;
  in_region (&whole, 0, N);
  for (int i = 0; i < N; i++)
    in_region (&single, i, i + 1);
  outside (&exact, 0, N);

  int wrong = memcmp ((const char *)&whole, (const char *)&single, sizeof whole) != 0;
  for (int i = 0; i < N; i++)
    {
      const struct cell *a = &whole.cell[i], *b = &exact.cell[i];
      wrong += is_far (a->w, b->w) || fabsf (a->small - b->small) > 1e-4f
               || is_far (whole.grid[i][i % M], exact.grid[i][i % M])
               || (a->kind == 2 && a->v != b->v);
      for (int k = 0; k < 3; k++)
        wrong += is_far (a->out[k], b->out[k]);
    }
  wrong += whole.count != exact.count || whole.where != exact.where
           || is_far (whole.last, exact.last)
           || memcmp (whole.bins, exact.bins, sizeof whole.bins) != 0;
  if (wrong)
    printf ("%d wrong\n", wrong);
  return wrong != 0;
}
