/* Cold collapse of a star cluster: direct summation with softening, kick-
   drift-kick leapfrog (args: bodies steps).  */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EPS2 1e-3
#define DT 2e-3

typedef struct
{
  double x, y, z;
} vec3;
typedef struct
{
  vec3 pos, vel, acc;
  double mass, phi;
} body;

static uint64_t seed = 88172645463325252ULL;

static double
uniform (void)
{
  seed ^= seed << 13;
  seed ^= seed >> 7;
  seed ^= seed << 17;
  return (double)(seed >> 11) / 9007199254740992.0;
}

static inline vec3
sub (vec3 a, vec3 b)
{
  return (vec3){ a.x - b.x, a.y - b.y, a.z - b.z };
}
static inline vec3
axpy (double s, vec3 a, vec3 b)
{
  return (vec3){ s * a.x + b.x, s * a.y + b.y, s * a.z + b.z };
}
static inline double
norm2 (vec3 a)
{
  return a.x * a.x + a.y * a.y + a.z * a.z;
}

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t z;
  memcpy (&z, &x, 8);
  z += (index + 1) * 0x9e3779b97f4a7c15ULL;
  z = (z ^ z >> 33) * 0xff51afd7ed558ccdULL;
  z = (z ^ z >> 33) * 0xc4ceb9fe1a85ec53ULL;
  return z ^ z >> 33;
}

static uint64_t
mix3 (vec3 v, uint64_t index)
{
  return mix (v.x, 3 * index) + mix (v.y, 3 * index + 1)
         + mix (v.z, 3 * index + 2);
}

static void
forces (body *b, size_t n)
{
#pragma ncx parallel
  for (size_t i = 0; i < n; i++)
    {
      vec3 a = { 0, 0, 0 };
      double phi = 0;
      for (size_t j = 0; j < n; j++)
        {
          if (j == i)
            continue;
          vec3 d = sub (b[j].pos, b[i].pos);
          double inv = 1 / sqrt (norm2 (d) + EPS2);
          a = axpy (b[j].mass * inv * inv * inv, d, a);
          phi -= b[j].mass * inv;
        }
      b[i].acc = a;
      b[i].phi = phi;
    }
}

static double
energy (const body *b, size_t n)
{
  double e = 0;
  for (const body *p = b; p < b + n; p++)
    e += 0.5 * p->mass * (norm2 (p->vel) + p->phi);
  return e;
}

int
main (int argc, char **argv)
{
  long count = argc > 1 ? atol (argv[1]) : 203;
  int steps = argc > 2 ? atoi (argv[2]) : 20;
  if (count < 2 || steps < 0)
    {
      fprintf (stderr, "usage: nbody [bodies >= 2] [steps]\n");
      return 2;
    }
  size_t n = count;
  body *b = calloc (n, sizeof *b);
  if (!b)
    {
      perror ("nbody");
      return 1;
    }
  for (size_t i = 0; i < n; i++)
    {
      do
        {
          b[i].pos.x = 2 * uniform () - 1;
          b[i].pos.y = 2 * uniform () - 1;
          b[i].pos.z = 2 * uniform () - 1;
        }
      while (norm2 (b[i].pos) > 1);
      b[i].vel = (vec3){ -0.2 * b[i].pos.y, 0.2 * b[i].pos.x, 0 };
      b[i].mass = (0.5 + uniform ()) / n;
    }
  forces (b, n);
  double e0 = energy (b, n);

#pragma ncx parallel
  for (int s = 0; s < steps; s++)
    {
      for (size_t i = 0; i < n; i++)
        {
          body *p = &b[i];
          p->vel = axpy (DT / 2, p->acc, p->vel);
          p->pos = axpy (DT, p->vel, p->pos);
        }
      forces (b, n);
      for (size_t i = 0; i < n; i++)
        b[i].vel = axpy (DT / 2, b[i].acc, b[i].vel);
    }

  uint64_t hash = 0;
#pragma ncx parallel
  for (size_t i = 0; i < n; i++)
    hash += mix3 (b[i].pos, 2 * i) + mix3 (b[i].vel, 2 * i + 1);

  double e1 = energy (b, n);
  printf ("nbody n=%zu steps=%d\n", n, steps);
  printf ("energy %.17g, relative drift %.6e\n", e1, (e1 - e0) / fabs (e0));
  printf ("hash %016llx\n", (unsigned long long)hash);
  free (b);
  return 0;
}
