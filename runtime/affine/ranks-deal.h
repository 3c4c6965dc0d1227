/* Dealing the tiles of a stage to the ranks.  */

#ifndef NCX_AFFINE_RANKS_DEAL_H
#define NCX_AFFINE_RANKS_DEAL_H

#include "affine/ranks-ledger.h"

struct ncx_dealt
{
  int64_t work; /* Of the whole stage.  */
  bool is_pipeline;
};

/* Add to LEDGER the tasks of STAGE, cut in the way that ends soonest.  */
struct ncx_dealt ncx_deal_stage (struct ncx_ledger *ledger, int stage);

#endif
