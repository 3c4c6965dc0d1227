/* The memory that a task may touch, as a few extents.  */

#ifndef NCX_SPECULATE_CLAIMS_H
#define NCX_SPECULATE_CLAIMS_H

#include "storage/storage.h"
#include "ncx-abi-tasks.h"

enum ncx_claim_kind
{
  NCX_CLAIM_READ,
  NCX_CLAIM_WRITE,
  NCX_CLAIM_BASIS, /* A read that other claims were computed from.  */
  NCX_CLAIM_KINDS
};

enum
{
  NCX_MAX_EXTENTS = 16 /* Of one kind.  More are joined to their nearest.  */
};

struct ncx_claims
{
  int counts[NCX_CLAIM_KINDS];
  struct ncx_extent extents[NCX_CLAIM_KINDS][NCX_MAX_EXTENTS];
  /* Those of all the group's tasks, and which of them are yet to end first. */
  const struct ncx_claims *all;
  uint64_t rivals;
};

/* Ask CODE for the claims of TASK.  They follow those of its RIVALS in one
   array.  */
void ncx_claims_find (struct ncx_claims *claims, ncx_task_group_code *code,
                      struct ncx_frame *frame, int task, uint64_t rivals);

/* Does WRITER write where OTHER has a claim of KIND?  */
bool ncx_claims_overwrite (const struct ncx_claims *writer,
                           const struct ncx_claims *other, int kind);

/* Does the order of A and B matter?  */
bool ncx_claims_conflict (const struct ncx_claims *a,
                          const struct ncx_claims *b);

#endif
