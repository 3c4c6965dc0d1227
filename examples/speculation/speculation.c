/* A costly loop of each of the nine classes, and a block of tasks.
   Usage: speculation [NAME [ITERATIONS]], where NAME is l1b1 to l3b3, or
   tasks. Without a name, all of them run.  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  ROUNDS = 700, /* About a microsecond.  */
  SLOTS = 1 << 16
};

struct node
{
  struct node *next;
  uint64_t key;
};

static uint64_t table[SLOTS];

static uint64_t
stretch (uint64_t v, int rounds)
{
  for (int r = 0; r < rounds; r++)
    v = (v ^ v >> 29) * 0x9e3779b97f4a7c15u + (uint64_t)r;
  return v;
}

static void *
require (void *pointer)
{
  if (!pointer)
    {
      perror ("speculation");
      exit (EXIT_FAILURE);
    }
  return pointer;
}

/* Takes A.  */

static uint64_t
digest (uint64_t *a, long n)
{
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 31 + a[i];
  free (a);
  return sum;
}

static FILE *
letters (long n)
{
  FILE *file = require (tmpfile ());
  for (long i = 0; i < n; i++)
    putc ('a' + (int)(stretch (i + 1, 3) % 26), file);
  rewind (file);
  return file;
}

static uint64_t
independent (long n)
{
  uint64_t *a = require (calloc (n, sizeof *a));
#pragma ncx speculate
  for (long i = 0; i < n; i++)
    a[i] = stretch (i, ROUNDS);
  return digest (a, n);
}

static uint64_t
recurrence (long n)
{
  uint64_t *a = require (calloc (n, sizeof *a));
#pragma ncx speculate
  for (long i = 3; i < n; i++)
    a[i] = 5 * a[i - 3] + stretch (i, ROUNDS);
  return digest (a, n);
}

static uint64_t
scatter (long n)
{
  uint64_t *a = require (calloc (SLOTS, sizeof *a));
#pragma ncx speculate
  for (long i = 0; i < n; i++)
    a[i * i % SLOTS] = stretch (a[i * 40503 % SLOTS] + i, ROUNDS);
  return digest (a, SLOTS);
}

static uint64_t
first_match (long n)
{
  uint64_t target = stretch (n, ROUNDS), key = 0;
#pragma ncx speculate
  while (stretch (key, ROUNDS) != target)
    key++;
  return key;
}

static uint64_t
list_walk (long n)
{
  struct node *nodes = require (calloc (n, sizeof *nodes));
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    nodes[i] = (struct node){ i + 1 < n ? &nodes[i + 1] : NULL, i };
#pragma ncx speculate
  for (const struct node *p = nodes; p; p = p->next)
    sum = sum * 31 + stretch (p->key, ROUNDS);
  free (nodes);
  return sum;
}

static uint64_t
descent (long n)
{
  uint64_t point = 1, best = UINT64_MAX;
#pragma ncx speculate
  for (long trial = 0; trial < n && best > 0; trial++)
    {
      uint64_t candidate = point + trial * 0x2545f4914f6cdd1du;
      uint64_t cost = stretch (candidate, ROUNDS);
      if (cost < best)
        {
          best = cost;
          point = candidate;
        }
    }
  return point;
}

static uint64_t
filter (long n)
{
  FILE *in = letters (n), *out = require (tmpfile ());
#pragma ncx speculate
  for (int c; (c = getc (in)) != EOF;)
    if (stretch (c, ROUNDS) % 2)
      putc (c, out);
  long kept = ftell (out);
  fclose (in);
  fclose (out);
  return kept;
}

static uint64_t
checksum (long n)
{
  FILE *in = letters (n);
  uint64_t sum = 0;
#pragma ncx speculate
  for (int c; (c = getc (in)) != EOF;)
    sum = sum * 31 + stretch (c, ROUNDS);
  fclose (in);
  return sum;
}

static uint64_t
dictionary (long n)
{
  FILE *in = letters (n);
  uint64_t entries = 0, context = 0;
#pragma ncx speculate
  for (int c; (c = getc (in)) != EOF;)
    {
      context = (context << 8 | c) & 0xffffff;
      if (table[stretch (context, ROUNDS) % SLOTS]++ == 0)
        entries++;
    }
  fclose (in);
  return entries;
}

static uint64_t
frames (long n)
{
  uint64_t state = 1;
  for (long i = 0; i < n; i += 2000)
#pragma ncx tasks
    {
      uint64_t quality = stretch (state, 1000 * ROUNDS);
      if (quality % 10)
        state = stretch (state + 1, 1000 * ROUNDS);
      else
        state = stretch (state + 2, 1000 * ROUNDS);
    }
  return state;
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    uint64_t (*run) (long);
  } loops[] = { { "l1b1", independent }, { "l1b2", recurrence },
                { "l1b3", scatter },     { "l2b1", first_match },
                { "l2b2", list_walk },   { "l2b3", descent },
                { "l3b1", filter },      { "l3b2", checksum },
                { "l3b3", dictionary },  { "tasks", frames } };
  long n = argc > 2 ? strtol (argv[2], NULL, 10) : 5000;
  int ran = 0;
  for (size_t i = 0; n > 0 && i < sizeof loops / sizeof *loops; i++)
    if (argc < 2 || strcmp (argv[1], loops[i].name) == 0)
      {
        printf ("%s %016" PRIx64 "\n", loops[i].name, loops[i].run (n));
        ran++;
      }
  if (!ran)
    fputs ("usage: speculation [l1b1 ... l3b3 | tasks [ITERATIONS]]\n",
           stderr);
  return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
