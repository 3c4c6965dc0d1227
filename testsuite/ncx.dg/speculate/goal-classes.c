/* The loops of the programs that the goals for speed are set on.  Each
   function is named after its class.  */
/* { dg-options "-O0 --ncx-report --ncx-quiet" } */

#include "support/work.h"

enum
{
  ILLEGAL,
  ALU,
  COLS = 64,
  SLOTS = 1 << 16
};

static FILE *in;
static double *a;
static long n, at, best, found, records, free_entries, trials, moves;
static u64 *b, *key, *out, *x, target, minclk, point, cost, state, total;
static unsigned *idx, *jdx;
static struct entry
{
  u64 key;
  long count;
} table[SLOTS];
static struct node
{
  struct node *next;
  u64 key, value;
} * head;
static struct unit
{
  int kind;
  unsigned busy;
} * units;
static struct link
{
  struct link *next;
  u64 weight;
} good;
static struct job
{
  struct link *chain;
  u64 divisor, depth;
} * jobs;

void
l1b1_doall (void)
{
#pragma ncx speculate
  for (long i = 0; i < n; i++) /* { dg-note {loop is \(L1,B1\)} } */
    out[i] = stretch (key[i], 700);
}

void
l1b2_doacross (void)
{
#pragma ncx speculate
  for (long i = 3; i < n + 3; i++) /* { dg-note {loop is \(L1,B2\)} } */
    a[i] = 0.75 * a[i - 3] + (double)(stretch (b[i], 700) >> 44);
}

void
l1b3_indirect_heavy (long count)
{
#pragma ncx speculate
  for (long i = 0; i < count; i++) /* { dg-note {loop is \(L1,B3\)} } */
    x[idx[i]] = stretch (x[jdx[i]] + (u64)i, 700);
}

void
l1b3_indirect_light (long count)
{
#pragma ncx speculate
  for (long i = 0; i < count; i++) /* { dg-note {loop is \(L1,B3\)} } */
    x[idx[i]] = stretch (x[jdx[i]] + (u64)i, 8);
}

void
l1b3_rows (int rounds)
{
#pragma ncx speculate
  for (long i = 0; i < n; i++) /* { dg-note {loop is \(L1,B3\)} } */
    {
      u64 *dst = x + idx[i] * COLS, *src = x + jdx[i] * COLS;
      for (int c = 0; c < COLS; c++)
        dst[c] += stretch (src[c], rounds);
    }
}

void
l2b1_first_match (void)
{
#pragma ncx speculate
  for (long i = 0; i < n; i++) /* { dg-note {loop is \(L2,B1\)} } */
    {
      u64 h = stretch (key[i], 700);
      out[i] = h;
      if (h == target)
        {
          found = i;
          break;
        }
    }
}

void
l2b2_list_walk (void)
{
#pragma ncx speculate
  for (struct node *p = head; p; p = p->next) /* { dg-note {loop is \(L2,B2\)} } */
    {
      p->value = stretch (p->key, 700);
      total = total * 31 + p->value;
    }
}

void
l2b3_converge (void)
{
  long stale = 0;
#pragma ncx speculate
  while (stale < n / 2 && trials < 2 * n) /* { dg-note {loop is \(L2,B3\)} } */
    {
      u64 candidate = point ^ ((u64)trials * 0x2545f4914f6cdd1du);
      u64 c = stretch (candidate, 700);
      if (c < cost)
        {
          cost = c;
          point = candidate;
          moves++;
          stale = 0;
        }
      else
        {
          stale++;
        }
      trials++;
    }
}

static u64
descend (u64 v, u64 depth)
{
  return depth ? stretch (descend (v + 1, depth - 1), 2) : v;
}

static u64
work (const struct job *j, u64 v)
{
  const struct link *l = j->chain;
  do
    v += l->weight;
  while ((l = l->next));
  return stretch (descend (v, j->depth) / j->divisor, 700);
}

void
l2b3_poison (void)
{
#pragma ncx speculate
  for (at = 0;; at++)
    {
      total = total * 31 + work (&jobs[at], (u64)at);
      if (at == n) /* { dg-note {loop is \(L2,B3\)} } */
        break;
      if (at % 1000 == 998)
        jobs[at + 1] = (struct job){ &good, 3, 2 };
    }
}

long
l2b3_sentinel_light (void)
{
  unsigned minclk = UINT32_MAX;
  long i = 0, best = 0;
#pragma ncx speculate
  while (units[i].kind != ILLEGAL) /* { dg-note {loop is \(L2,B3\)} } */
    {
      if (units[i].kind == ALU)
        {
          if (minclk > units[i].busy)
            {
              minclk = units[i].busy;
              best = i;
              if (minclk == 0)
                break;
            }
        }
      i++;
    }
  return best;
}

void
l2b3_sentinel_min (void)
{
  long i = 0;
#pragma ncx speculate
  while (units[i].kind != ILLEGAL) /* { dg-note {loop is \(L2,B3\)} } */
    {
      if (units[i].kind == ALU)
        {
          u64 clk = (stretch (units[i].busy, 700) % 1000 + 1) * units[i].busy;
          if (minclk > clk)
            {
              minclk = clk;
              best = i;
              if (minclk == 0)
                break;
            }
        }
      i++;
    }
}

void
l3b1_getchar_filter (void)
{
  int c;
#pragma ncx speculate
  while ((c = getc (in)) != EOF) /* { dg-note {loop is \(L3,B1\)} } */
    putchar ('A' + (int)(stretch ((u64)c, 700) % 26));
}

void
l3b2_getchar_chain (void)
{
  int c;
#pragma ncx speculate
  while ((c = getc (in)) != EOF) /* { dg-note {loop is \(L3,B2\)} } */
    state = stretch (state + (u64)c, 700);
}

static u64
digest (const char *s)
{
  u64 h = 0;
  for (; *s; s++)
    h = stretch (h + (unsigned char)*s, 60);
  return h;
}

void
l3b3_records (void)
{
  char line[64];
#pragma ncx speculate
  while (fgets (line, sizeof line, in)) /* { dg-note {loop is \(L3,B3\)} } */
    {
      u64 h = digest (line);
      unsigned k = (unsigned)(h >> 48);
      if (line[0] == 'E')
        break;
      while (table[k].count && table[k].key != h)
        k = (k + 1) % SLOTS;
      if (table[k].count++ == 0)
        {
          table[k].key = h;
          printf ("new %ld %s", records, line);
          if (--free_entries == 0)
            break;
        }
      records++;
    }
}
