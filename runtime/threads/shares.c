/* Dividing items among threads, with stealing, in logarithmic time.

   Each thread owns a contiguous share of the items, at a leaf of a binary
   tree, and claims from its front.  So it meets the same data in every call,
   the pages that it touched first among them.

                 1              Nobody writes the shares out: a leaf that has
             2       3          an older deal's number is whole.
           4   5   6   7
   share   0   1   2   3

   With its share gone, a thread climbs.  It goes down again wherever a subtree
   is not marked as drained, steals from the back of a leaf there, and marks
   what it finds empty.  This is algorithm X of Buss, Kanellakis, Ragde and
   Shvartsman (1996).  Finished items are counted up the same tree, where only
   the last of two goes on, so no word is written by more than a few threads.

   Tests: testsuite/unit/shares.c.  */

#include "threads/shares.h"

#include <stdatomic.h>

enum
{
  ROOT = 1
};

struct claims
{
  uint32_t number, front, back;
};

static struct claims
unpack (uint64_t word)
{
  return (struct claims){ word >> 32, (uint16_t)(word >> 16), (uint16_t)word };
}

static uint64_t
pack (struct claims claims)
{
  return (uint64_t)claims.number << 32 | claims.front << 16 | claims.back;
}

/* The first item at LEAF, or the count for the one past the last.  */

static uint32_t
start_of (const struct ncx_deal *deal, uint32_t leaf)
{
  return ((uint64_t)deal->count * (leaf - deal->shares) + deal->shares - 1)
         / deal->shares;
}

struct ncx_claimant
ncx_claimant_new (const struct ncx_deal *deal, uint32_t share)
{
  uint32_t leaf = deal->shares + share;
  return (struct ncx_claimant){ .own = leaf, .node = leaf };
}

/* Claim from the present leaf, if it has anything.  Taking a third of the rest
   needs few claims, and still ends with small ones.  */

static bool
claim (struct ncx_claimant *claimant, const struct ncx_deal *deal, bool singly)
{
  _Atomic uint64_t *word = &deal->tree[claimant->node].claims;
  uint32_t first = start_of (deal, claimant->node);
  uint32_t end = start_of (deal, claimant->node + 1);
  bool is_own = claimant->node == claimant->own;
  struct claims claims;
  uint64_t old = *word;
  do
    {
      claims = unpack (old);
      if (claims.number < deal->number)
        claims = (struct claims){ deal->number, 0, 0 };
      uint32_t left = end - first - claims.front - claims.back;
      if (claims.number > deal->number || left == 0)
        return false;
      uint32_t count = singly ? 1 : (left + 2) / 3;
      claimant->first
          = is_own ? first + claims.front : end - claims.back - count;
      claimant->end = claimant->first + count;
      *(is_own ? &claims.front : &claims.back) += count;
    }
  while (!atomic_compare_exchange_weak (word, &old, pack (claims)));
  return true;
}

static bool
is_drained (const struct ncx_deal *deal, uint32_t node)
{
  return atomic_load_explicit (&deal->tree[node].drained, memory_order_relaxed)
         >= deal->number;
}

/* A thread that is still in an earlier deal may undo a mark, which only costs
   others a second look.  */

static void
climb (struct ncx_claimant *claimant, const struct ncx_deal *deal)
{
  if (claimant->node != ROOT && !is_drained (deal, claimant->node))
    atomic_store_explicit (&deal->tree[claimant->node].drained, deal->number,
                           memory_order_relaxed);
  claimant->node /= 2;
}

bool
ncx_claimant_step (struct ncx_claimant *claimant, const struct ncx_deal *deal,
                   bool singly)
{
  uint32_t node = claimant->node;
  if (node >= deal->shares)
    {
      if (claim (claimant, deal, singly))
        return true;
      climb (claimant, deal);
      return false;
    }

  /* Thieves part ways by the bits of their own leaves.  */
  int below = __builtin_clz (node) - __builtin_clz (claimant->own) - 1;
  uint32_t near = 2 * node + (below >= 0 && claimant->own >> below & 1);
  if (!is_drained (deal, near))
    claimant->node = near;
  else if (!is_drained (deal, near ^ 1))
    claimant->node = near ^ 1;
  else
    climb (claimant, deal);
  return false;
}

bool
ncx_claimant_finish (const struct ncx_claimant *claimant,
                     const struct ncx_deal *deal)
{
  uint32_t node = claimant->node, done = claimant->end - claimant->first;
  uint32_t all = start_of (deal, node + 1) - start_of (deal, node);
  for (; node; node /= 2, done = 1, all = 2)
    {
      _Atomic uint32_t *finished = &deal->tree[node].finished;
      if (done < all && atomic_fetch_add (finished, done) + done < all)
        return false;
      atomic_store_explicit (finished, 0, memory_order_relaxed);
    }
  return true;
}
