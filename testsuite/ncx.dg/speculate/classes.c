/* One loop of each class: its class, its answer, and that guesses were kept. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "-g -fchecking=2 threads=2" "ranks=2 threads=2" } */
/* { dg-additional-options "--ncx-report" } */

#include "support/work.h"

enum
{
  N = 3000,
  ROUNDS = 200
};
static u64 key[N], out[N];
static int from[N], to[N];
static struct node
{
  struct node *next;
  u64 value;
} nodes[N];

static void
counted (void)
{
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-note {\(L1,B1\).*strategy: DOALL} } */
    out[i] = stretch (key[i], ROUNDS);
  show (out, N);

#pragma ncx speculate
  for (int i = 3; i < N; i++) /* { dg-note {\(L1,B2\).*strategy: DOACROSS} } */
    out[i] = out[i - 3] * 3 + stretch (key[i], ROUNDS); /* { dg-note "'out' is carried .* distance 3" } */
  /* { dg-profile { here | .guesses_kept > 2000 } .-2 } */
  show (out, N);

#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-note {\(L1,B3\).*guesses data \(B\)} } */
    out[to[i]] = stretch (out[from[i]] + i, ROUNDS); /* { dg-note "an unknown distance" } */
  /* { dg-profile { here | .guesses_kept > 1000 } .-2 } */
  show (out, N);
}

static void
uncounted (u64 target)
{
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-note {\(L2,B1\).*guesses control \(A\)} } */
    { /* { dg-profile { here | .guesses_kept > 1000 } .-1 } */
      out[i] = stretch (key[i], ROUNDS + 1);
      if (out[i] == target) /* { dg-note "its body decides here" } */
        break;
    }
  show (out, N);

  u64 total = 0;
#pragma ncx speculate
  for (struct node *p = nodes; p; p = p->next) /* { dg-note {\(L2,B2\)} } */
    { /* { dg-profile { here | .guesses_kept > 2000 } .-1 } */
      p->value = stretch (p->value + 1, ROUNDS);
      total = total * 31 + p->value;
    }
  show (&total, 1);

  u64 point = 1, best = UINT64_MAX;
#pragma ncx speculate
  for (u64 trial = 0; trial < N && best > 9; trial++) /* { dg-note {\(L2,B3\).*\(C\)} } */
    { /* { dg-profile { here | .guesses_kept > 2000 } .-1 } */
      u64 cost = stretch (point ^ trial, ROUNDS);
      if (cost < best)
        best = cost, point ^= trial;
    }
  show (&point, 1);
}

static void
reading (FILE *in)
{
  int c;
  u64 state = 0;
  rewind (in);
#pragma ncx speculate
  while ((c = getc (in)) != EOF) /* { dg-note {\(L3,B1\)} } */
    putchar ('a' + stretch (c, ROUNDS) % 26); /* { dg-profile { here | .guesses_kept > 2000 } .-1 } */

  rewind (in);
#pragma ncx speculate
  while ((c = getc (in)) != EOF) /* { dg-note {\(L3,B2\).*strategy: sequential} } */
    state = stretch (state + c, ROUNDS); /* { dg-warning "needs the one before" .-1 } */
  show (&state, 1);

  char line[16];
  rewind (in);
#pragma ncx speculate
  while (fgets (line, sizeof line, in)) /* { dg-note {\(L3,B3\)} } */
    { /* { dg-profile { here | .guesses_kept > 1000 } .-1 } */
      u64 h = stretch (line[0] + 256 * line[1], ROUNDS);
      if (out[h % N]++ % 50 == 0)
        printf ("%s", line);
      if (line[0] == 'E')
        break;
    }
  printf ("%ld\n", ftell (in));
  show (out, N);
}

int
main (void)
{
  FILE *in = tmpfile ();
  for (int i = 0; i < N; i++)
    {
      key[i] = stretch (i + 1, 3);
      from[i] = key[i] % N;
      to[i] = (key[i] >> 20) % N;
      nodes[i].next = i + 1 < N ? &nodes[i + 1] : NULL;
      fprintf (in, i == N - 500 ? "END\n" : "%d\n", i % 97);
    }
  counted ();
  uncounted (stretch (key[2000], ROUNDS + 1));
  reading (in);
}
