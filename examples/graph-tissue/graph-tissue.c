/* Excitable tissue: Hodgkin-Huxley, FitzHugh-Nagumo and passive cells joined
 * by gap junctions on an irregular 3-D lattice, by forward Euler (args: cells
 * steps percent_hh shuffle).  */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DT 0.01      /* ms, forward Euler */
#define STIM_END 1.0 /* ms */

enum
{
  HH,
  FHN,
  PASSIVE,
  NTYPE
};

typedef struct
{
  double v, m, h, n; /* state: FHN uses v and n, PASSIVE only v */
  double p, q, stim; /* per-cell parameters */
  int type;
} Cell;

typedef struct
{
  int ncell, nedge;
  Cell *cell;
  double *acc;    /* gap-junction current into each cell; zero between steps */
  int *src, *dst; /* the two ends of each junction */
  double *g;      /* its conductance */
} Tissue;

/* Hodgkin-Huxley membrane: six calls of exp(). */
static inline void
hh_step (Cell *c, double igap, double t)
{
  double v = c->v;
  double am = 0.1 * (v + 40) / (1 - exp (-(v + 40) / 10));
  double bm = 4 * exp (-(v + 65) / 18);
  double ah = 0.07 * exp (-(v + 65) / 20);
  double bh = 1 / (1 + exp (-(v + 35) / 10));
  double an = 0.01 * (v + 55) / (1 - exp (-(v + 55) / 10));
  double bn = 0.125 * exp (-(v + 65) / 80);
  double ina = c->p * c->m * c->m * c->m * c->h * (v - 50);
  double ik = c->q * c->n * c->n * c->n * c->n * (v + 77);
  double il = 0.3 * (v + 54.4);
  double is = t < STIM_END ? c->stim : 0;
  double dm = am * (1 - c->m) - bm * c->m;
  double dh = ah * (1 - c->h) - bh * c->h;
  double dn = an * (1 - c->n) - bn * c->n;
  double dv = is + igap - ina - ik - il;
  c->v += DT * dv;
  c->m += DT * dm;
  c->h += DT * dh;
  c->n += DT * dn;
}

/* FitzHugh-Nagumo, scaled to millivolts: a cheap polynomial. */
static inline void
fhn_step (Cell *c, double igap, double t)
{
  double u = (c->v + 65) * 0.01;
  double is = t < STIM_END ? c->stim : 0;
  double dv = 100 * (c->p * u * (u - 0.1) * (1 - u) - c->n) + igap + is;
  double dn = c->q * (u - 0.5 * c->n);
  c->v += DT * dv;
  c->n += DT * dn;
}

/* A leaky, unexcitable cell (a fibroblast, say). */
static inline void
passive_step (Cell *c, double igap)
{
  double dv = igap - c->p * (c->v + 60);
  c->v += DT * dv;
}

static void
simulate (Tissue *T, int steps)
{
  Cell *cell = T->cell;
  double *acc = T->acc;
  const int *src = T->src, *dst = T->dst;
  const double *g = T->g;

#pragma ncx graph
  for (int s = 0; s < steps; s++)
    {
      double t = s * DT;
      for (int e = 0; e < T->nedge; e++)
        {
          double cur = g[e] * (cell[src[e]].v - cell[dst[e]].v);
          acc[dst[e]] += cur;
          acc[src[e]] -= cur;
        }
      for (int i = 0; i < T->ncell; i++)
        {
          switch (cell[i].type)
            {
            case HH:
              hh_step (&cell[i], acc[i], t);
              break;
            case FHN:
              fhn_step (&cell[i], acc[i], t);
              break;
            default:
              passive_step (&cell[i], acc[i]);
              break;
            }
          acc[i] = 0;
        }
    }
}

static void *
zalloc (size_t count, size_t size)
{
  void *p = calloc (count ? count : 1, size);
  if (!p)
    {
      fputs ("out of memory\n", stderr);
      exit (1);
    }
  return p;
}
#define NEW(type, count) ((type *)zalloc (count, sizeof (type)))

/* Uniform in [0,1) with 24 bits, so that set-up arithmetic on it is exact. */
static double
uniform (void)
{
  static uint64_t s = 12345;
  s = s * 6364136223846793005u + 1442695040888963407u;
  return (double)(s >> 40) / (1 << 24);
}

static int *
numbering (int n, int shuffle)
{
  int *p = NEW (int, n);
  for (int i = 0; i < n; i++)
    {
      int j = shuffle ? (int)(uniform () * (i + 1)) : i;
      p[i] = p[j];
      p[j] = i;
    }
  return p;
}

/* A 3-D lattice with 15% of the axis links missing and 25% of the face
 * diagonals present (degree 0..12, mean 6.5).  HH and FHN cells come in 8x8x8
 * patches; 10% of the cells, scattered, are passive.  shuffle renumbers cells
 * and edges at random. */
static Tissue
build (int n, int percent_hh, int shuffle)
{
  static const int dir[6][3] = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 },
                                 { 1, 1, 0 }, { 1, 0, 1 }, { 0, 1, 1 } };
  int side = (int)ceil (cbrt (n) - 1e-9), ne = 0;
  int *id = numbering (n, shuffle), *a = NEW (int, 6L * n),
      *b = NEW (int, 6L * n);
  Tissue T = { .ncell = n, .cell = NEW (Cell, n), .acc = NEW (double, n) };
  for (int i = 0; i < n; i++)
    {
      int x = i % side, y = i / side % side, z = i / side / side;
      int patch = (x / 8 * 37 + y / 8 * 59 + z / 8 * 83) % 90;
      Cell *c = &T.cell[id[i]];
      c->type = uniform () < 0.1 ? PASSIVE : patch < percent_hh ? HH : FHN;
      c->v = -66 + 2 * uniform ();
      c->stim = uniform () < 0.2 ? 80 : 0;
      double u = uniform (), w = uniform ();
      if (c->type == HH)
        {
          c->m = 0.053, c->h = 0.596, c->n = 0.318;
          c->p = 112 + 16 * u, c->q = 34 + 4 * w;
        }
      else if (c->type == FHN)
        {
          c->p = 4 + u, c->q = (4 + w) / 64;
        }
      else
        {
          c->p = (1 + u) / 16;
        }
      for (int d = 0; d < 6; d++)
        {
          int X = x + dir[d][0], Y = y + dir[d][1], Z = z + dir[d][2];
          int j = (Z * side + Y) * side + X;
          if (X < side && Y < side && j < n
              && uniform () < (d < 3 ? 0.85 : 0.25))
            a[ne] = id[i], b[ne++] = id[j];
        }
    }
  int *eid = numbering (ne, shuffle);
  T.nedge = ne, T.src = NEW (int, ne), T.dst = NEW (int, ne),
  T.g = NEW (double, ne);
  for (int e = 0; e < ne; e++)
    T.src[eid[e]] = a[e], T.dst[eid[e]] = b[e],
    T.g[eid[e]] = (1 + uniform ()) / 4;
  free (id), free (eid), free (a), free (b);
  return T;
}

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t z;
  memcpy (&z, &x, sizeof z);
  z += (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 3001;
  int steps = argc > 2 ? atoi (argv[2]) : 150;
  int percent_hh = argc > 3 ? atoi (argv[3]) : 40;
  int shuffle = argc > 4 ? atoi (argv[4]) : 1;
  if (n < 1 || n > 1 << 24 || steps < 0)
    {
      fputs ("usage: graph-tissue [cells [steps [percent_hh [shuffle]]]]\n",
             stderr);
      return 2;
    }
  Tissue T = build (n, percent_hh, shuffle);
  simulate (&T, steps);

  uint64_t hash = 0;
  double vmax = -1000;
  for (int i = 0; i < n; i++)
    {
      const Cell *c = &T.cell[i];
      uint64_t k = 5 * (uint64_t)i;
      hash += mix (c->v, k) + mix (c->m, k + 1) + mix (c->h, k + 2)
              + mix (c->n, k + 3) + mix (T.acc[i], k + 4);
      vmax = fmax (vmax, c->v);
    }
  printf ("tissue cells=%d junctions=%d steps=%d\n", n, T.nedge, steps);
  printf ("first %.17g\nhighest %.17g\n", T.cell[0].v, vmax);
  printf ("hash %016" PRIx64 "\n", hash);
  free (T.cell), free (T.acc), free (T.src), free (T.dst), free (T.g);
  return 0;
}
