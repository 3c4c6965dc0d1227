/* Random numbers, tokens and character classes are foreseen, and the library's
   own state is not disturbed.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O1 threads=3" "-g -fchecking=2 threads=2" } */

#include "support/work.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 300
};

static u64 total;

static void
draws (void)
{
  unsigned seed = 3;
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 3 * 280 } } */
    {
      /* NOLINTNEXTLINE(cert-msc30-c,cert-msc50-cpp) */
      u64 drawn = (u64)rand () + random () + rand_r (&seed);
      drawn += lrand48 ();
      drawn += (u64)(drand48 () * 1e9);
      total = total * 31 + stretch (drawn, 300);
    }
}

static void
own_generator (void)
{
  static u64 state[2] = { 1, 2 };
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 280 } } */
    {
      state[i % 2] = state[0] * 69069 + (state[1] >> 3);
      total = total * 31 + stretch (state[i % 2], 300);
    }
  show (state, 2);
}

static void
tokens (void)
{
  char line[64], word[64];
  FILE *in = tmpfile ();
  for (int i = 0; i < N; i++)
    fprintf (in, ",Key%d,,%d;%d\n", i, i * 7, i % 5);
  rewind (in);
#pragma ncx speculate
  while (fgets (line, sizeof line, in)) /* { dg-profile { here | .guesses_kept > 280 and .guesses_dropped < 10 } } */
    {
      char *rest;
      strcpy (word, strtok (line, ","));
      u64 v = (unsigned char)*strtok_r (strtok (NULL, ","), ";", &rest);
      v += tolower (*strtok_r (NULL, ";", &rest));
      for (int k = 0; k < 300; k++)
        v = v * 31 + (isdigit (word[k % 4]) ? word[3] : k);
      total = total * 31 + v;
    }
}

int
main (void)
{
  static int table[64];
  draws ();
  initstate (5, (char *)table, sizeof table);
  lcong48 ((unsigned short[]){ 1, 2, 3, 5, 6, 7, 60000 });
  draws ();
  initstate (5, (char *)(int[2]){ 0 }, 8);
  draws ();
  own_generator ();
  tokens ();
  show (&total, 1);
}
