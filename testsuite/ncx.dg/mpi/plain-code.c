/* Sequential code drops its hooks when they have cost as much as a gather, in
   the middle of a loop, and takes them up again when a callee spreads data.
   Ranks that make different numbers of accesses still agree.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-Wall -Wno-unknown-pragmas -fchecking=2" } */
/* { dg-runs "ranks=2 threads=2 -Wl,--wrap=ncx_hooks_review" "ranks=2 -O0 -Wl,--wrap=ncx_hooks_review" "ranks=3 threads=1 -O3 -g -Wl,--wrap=ncx_hooks_review" } */

#include <stdbool.h>
#include <stdlib.h>
#include "support/hash.h"

enum
{
  N = 4000,
  STEPS = 4000000 /* Hooks throughout would make over 500 reviews.  */
};

static long field[N];
#pragma ncx field(field[:N])
static int next[256], visits[256];
static int reviews;

#ifdef __NCX__
extern int ncx_world[]; /* It starts with the rank.  */
/* Without the attribute this would count as a call of foreign code.  */
__attribute__ ((const)) bool __real_ncx_hooks_review (void);

bool
__wrap_ncx_hooks_review (void)
{
  __asm__("0:"); /* With this it has one version, and makes no reviews.  */
  reviews++;
  return __real_ncx_hooks_review ();
}
#else
static int ncx_world[1];
#endif

static long
stir (long by)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 8 } } */
    field[i] = (field[i] * 31 + i + by) % 1000003;
  return 1;
}

static long
twice (long x)
{
  return 2 * x % 1009;
}

static int
follow (int at)
{
  visits[at]++;
  return next[at];
}

static __attribute__ ((noipa)) long
walk (long steps)
{
  long sum = 0;

  for (int at = 0; steps > 0; steps--)
    sum += at = follow (at);
  return sum;
}

/* An interpreter with computed gotos, one of which spreads data.  */

static long
interpret (long steps)
{
  static void *const codes[] = { &&add, &&sum, &&spread, &&stop };
  long total = 0;
  int at = 0;

add:
  total += at = follow (at);
  goto *codes[--steps == 0 ? 3 : steps == STEPS / 2 ? 2
                                                    : at % 64 == 0];
sum:
  for (int i = 0; i < at; i++)
    total += next[i];
  goto add;
spread:
  stir (total);
  total += field[N / 2 - 1] + field[N / 2];
  goto *codes[total % 2];
stop:
  return total;
}

int
main (void)
{
  long (*volatile calls[]) (long) = { twice, stir };
  long sum = 0;

  for (int i = 0; i < 256; i++)
    next[i] = (i * 5 + 1) % 256;
  for (int i = 0, at = 0; i < STEPS; i++)
    {
      bool spreads = i % (STEPS / 4) == 7;
      at = follow (at);
      sum += calls[spreads](at);
      if (spreads)
        sum += field[N - 1] + field[0];
    }
  stir (sum);
  printf ("%ld\n", walk (STEPS));
  printf ("%ld\n", interpret (STEPS));
  printf ("%ld, %d reviews too many\n", sum, reviews < 200 ? 0 : reviews);

  stir (1);
  walk (ncx_world[0] == 1 ? STEPS / 10 : 1);
  stir (2);
  walk (STEPS / 10 * (1 + ncx_world[0]));
  print_hash ("field", field, sizeof field);
  return 0;
}
