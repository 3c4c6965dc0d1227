/* A `do' loop over structures, rows and triangles, inlined into a region.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "--ncx-quiet -fchecking=2" } */
/* { dg-runs "-O2 threads=2" } */

#include <stdio.h>
#include <stdlib.h>
struct cell
{
  float v;
  short k;
  long double w;
  int up;
};
struct model
{
  int n;
  struct cell *c;
  int *row, *col;
  double *y;
};
static _Thread_local double tl;
static double
get (const struct model *m, int i)
{
  if (i < 0)
    return 0;
  return m->y[i];
}
static void
sim (struct model *m, double dt, int nx)
{
  double time = 0, a = 0, b = 0;
  double (*g)[nx] = calloc (nx, sizeof *g);
#ifdef __NCX__
/* { dg-optimized "equations" .+1 } */
#pragma ncx graph unordered state(time, m->c[:m->n])
#endif
  do
    {
      double w[2];
#ifdef __NCX__
      a = b + w[1];
      time += dt;
#endif
      w[0] = time;
      w[1] = w[0] * 2;
      b = time * 3;
      tl = b;
#ifndef __NCX__
      a = b + w[1];
#endif
      for (int i = 0; i < m->n; i++)
        {
          double s = get (m, m->c[i].up);
          int k = m->row[i];
          while (k < m->row[i + 1])
            {
              if (m->col[k] == 3)
                {
                  k++;
                  continue;
                }
              if (s > 1e3)
                break;
              s += 0.5 * m->y[m->col[k]];
              k++;
            }
          m->y[i] = s + m->c[i].v + a;
        }
      for (struct cell *p = m->c; p != m->c + m->n; p++)
        {
          p->v += 0.1 * m->y[p - m->c];
          p->k += 3;
          p->w += tl;
        }
      for (int i = 0; i < nx; i++)
        {
          double base = b * i;
          for (int j = 0; j <= i; j++)
            {
              g[i][j]
                  = base + (j ? g[i][j - 1] : 1) + (i > j ? g[i - 1][j] : 0);
            }
        }
#ifndef __NCX__
      time += dt;
#endif
    }
  while (time < 1);
  printf ("%a %a %a %a\n", time, a, b, g[nx - 1][nx - 1]);
}
int
main (void)
{
  int n = 200;
  struct model m = { n, calloc (n, sizeof *m.c), calloc (n + 1, 4),
                     calloc (2 * n, 4), calloc (n, 8) };
  for (int i = 0; i < n; i++)
    {
      m.c[i].up = i ? i / 2 : -1;
      m.c[i].v = i;
      m.row[i + 1] = m.row[i] + (i ? 2 : 0);
      for (int k = m.row[i]; k < m.row[i + 1]; k++)
        m.col[k] = k * 7 % i;
    }
#pragma ncx parallel
  for (int r = 0; r < 2; r++)
    sim (&m, 0.3, 9);
  for (int i = 0; i < n; i += 37)
    printf ("%a %a %d %La\n", m.y[i], m.c[i].v, m.c[i].k, m.c[i].w);
}
