/* Playing through a tiled nest's tasks, in an order that one rank alone could
   run them in, to find what each must fetch and when it would end.

   A task fetches all that it may touch and lacks, from the rank that last may
   have written it.  So a footprint that is too large costs only time.  */

#ifndef NCX_AFFINE_RANKS_LEDGER_H
#define NCX_AFFINE_RANKS_LEDGER_H

#include "affine/ranks-atlas.h"

/* The rank FROM sends PLACES when its task AFTER has run; or at the start, if
   that is NCX_NONE.  Between two ranks, fetches are sent in their order.  */
struct ncx_fetch
{
  int from, after;
  struct ncx_set places;
};

struct ncx_tile_task
{
  int rank;
  int stage; /* NCX_NONE if it only brings the rank's own part home.  */
  struct ncx_tile tile;
  struct ncx_fetch *fetches; /* Only those that concern this process.  */
  int fetch_count;
  struct ncx_set written;
  int64_t end; /* Times are in operations.  */
};

/* One rank, after the tasks so far.  */
struct ncx_account
{
  struct ncx_set lacks; /* The places of which it has no current copy.  */
  struct ncx_set owns;  /* Those that others would fetch from it.  */
  int64_t clock;
  int64_t borrowed; /* The weight of fields that its tiles have fetched.  */
  int *last_sent;   /* For each receiver, AFTER of the latest fetch.  */
};

/* What trying out a way of dealing tiles changes.  */
struct ncx_balance
{
  struct ncx_account *accounts; /* By rank.  */
  int task_count;
  int64_t traffic; /* The time that all ranks have spent on messages.  */
};

struct ncx_ledger
{
  struct ncx_atlas atlas;
  struct ncx_set stale;   /* At the start.  */
  struct ncx_set *homes;  /* By rank.  */
  struct ncx_plan moving; /* The arrays whose results stay where they are.  */
  struct ncx_tile_task *tasks;
  struct ncx_balance now, saved;
  int64_t effort; /* The time that planning has taken.  */
};

void ncx_ledger_open (struct ncx_ledger *ledger,
                      const struct ncx_bands_call *call,
                      const struct ncx_plan *plan);
void ncx_ledger_release (struct ncx_ledger *ledger);

/* Give RANK the task of TILE of STAGE, which takes WORK, unless it is
   empty.  */
void ncx_ledger_add (struct ncx_ledger *ledger, int rank, int stage,
                     const struct ncx_tile *tile, int64_t work);

/* Decide which homes move to the last writers, and add the tasks after which
   all other homes are current.  */
void ncx_ledger_close (struct ncx_ledger *ledger);

/* About when all would be over if that came next.  */
int64_t ncx_ledger_estimate (const struct ncx_ledger *ledger);

/* How long every rank would take to get all that is stale.  */
int64_t ncx_ledger_gather_time (const struct ncx_ledger *ledger);

/* Remember the present state, or drop the tasks since.  */
void ncx_ledger_save (struct ncx_ledger *ledger);
void ncx_ledger_restore (struct ncx_ledger *ledger);

#endif
