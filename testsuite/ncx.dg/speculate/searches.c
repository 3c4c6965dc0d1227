/* A recursive call that only reads is a slice with no log, unless the loop may
   write what it reads.  Then guesses that read old values are dropped.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=2" } */

#include "support/work.h"

enum
{
  N = 300
};

static struct tree
{
  struct tree *left, *right;
  u64 key;
} nodes[256];

static u64 total, salt;

static u64
search (const struct tree *t, u64 v)
{
  if (!t)
    return v + salt;
  return search (t->left, v + t->key) * 3 + search (t->right, v ^ t->key);
}

static void
queries (const struct tree *root)
{
  unsigned long wanted;
  char line[32];
  FILE *in = tmpfile ();
  for (int i = 0; i < N; i++)
    fprintf (in, "%d\n", i * 7);
  rewind (in);
#pragma ncx speculate
  while (fgets (line, sizeof line, in)) /* { dg-profile { here | .guesses_kept > 280 and .logged_accesses == 0 } } */
    if (sscanf (line, "%lu", &wanted) == 1) /* NOLINT(cert-err34-c) */
      total = total * 31 + search (root, wanted);
}

static void
changes (struct tree *root, u64 *key)
{
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_dropped > 0 } } */
    salt = search (root, i);
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .logged_accesses > 100 * .guesses_kept } } */
    nodes[i % 256].key = search (root, i);
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .logged_accesses > 100 * .guesses_kept } } */
    *key = search (root, i);
}

int
main (void)
{
  for (long i = 1; i < 128; i++)
    nodes[i] = (struct tree){ &nodes[2 * i], &nodes[2 * i + 1], i };
  queries (&nodes[1]);
  changes (&nodes[1], &nodes[9].key);
  show ((u64[]){ total, salt, search (&nodes[1], 0) }, 3);
}
