/* Comparing memory between ranks: by hashes, and then word by word.  */

#ifndef NCX_MPI_REPLICAS_COMPARE_H
#define NCX_MPI_REPLICAS_COMPARE_H

#include "core/set.h"

/* What it means if a word differs from rank 0's.  */
struct ncx_rules
{
  /* The program certainly uses it, so the ranks are not alike.  Otherwise it
     may be padding, or never have been set: rank 0's value is taken.  */
  bool is_used;
  /* It may be a pointer to memory that lies elsewhere on each rank, such as
     the stack.  If it looks like one it is left as it is.  */
  bool may_be_pointer;
};

/* A hash of the bytes at ADDRESSES, wherever they lie.  It may be wrong for
   pages that are not in memory.  Not collective.  */
uint64_t ncx_compare_hash (struct ncx_segment addresses);

enum
{
  NCX_HASHED_PAGE = 4096
};

/* Likewise for each page of ADDRESSES, which are whole ones.  HASHES start as
   zeros.  */
void ncx_compare_hash_pages (struct ncx_segment addresses, uint64_t *hashes);

/* Do all ranks have the same COUNT VALUES?  Bit K of the answer is set if they
   differ in value K.  COUNT is at most 8.  Collective, and a whole step.  */
unsigned ncx_compare_values (const uint64_t *values, int count);

/* A run of bytes to compare.  */
struct ncx_compared
{
  struct ncx_segment addresses;
  struct ncx_rules rules;
};

/* Bring the COUNT INPUTS, which are as long on all ranks, into line with rank
   0's as their rules allow.  Return whether this rank could.  Collective.  */
bool ncx_compare_words (const struct ncx_compared *inputs, int64_t count);

#endif
