/* Dividing a count of items among threads that may come late or never, in a
   number of steps that grows with the logarithm of the threads.  */

#ifndef NCX_THREADS_SHARES_H
#define NCX_THREADS_SHARES_H

#include <stdbool.h>
#include <stdint.h>

enum
{
  NCX_MOST_IN_SHARE = UINT16_MAX
};

/* A tree for N threads is an array of 2 * N, which starts as zeros.  */
struct ncx_share_node
{
  /* Of a leaf: the deal's number, and the items claimed from either end.  */
  _Alignas(64) _Atomic uint64_t claims;
  _Atomic uint32_t drained;  /* A deal in which nothing below was left.  */
  _Atomic uint32_t finished; /* A leaf's items, or another node's children.  */
};

/* One division of COUNT items into SHARES, neither of them 0.  Each deal on a
   tree has a greater NUMBER, and begins once the one before has finished.  */
struct ncx_deal
{
  struct ncx_share_node *tree;
  uint32_t number, count, shares;
};

/* One thread's search for items.  */
struct ncx_claimant
{
  uint32_t own, node;  /* Its leaf, and where it is; 0 at the end.  */
  uint32_t first, end; /* What it has just claimed.  */
};

/* The owner of SHARE.  */
struct ncx_claimant ncx_claimant_new (const struct ncx_deal *deal,
                                      uint32_t share);

/* Look at one node, and say whether that gave items: one if SINGLY.  A deal
   that is over gives none.  */
bool ncx_claimant_step (struct ncx_claimant *claimant,
                        const struct ncx_deal *deal, bool singly);

/* The items just claimed are done.  Were they the last of the deal?  */
bool ncx_claimant_finish (const struct ncx_claimant *claimant,
                          const struct ncx_deal *deal);

#endif
