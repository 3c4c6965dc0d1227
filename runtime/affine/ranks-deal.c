/* Dealing the tiles of one stage to the ranks.

   One coordinate is cut into strips of equal work, which the ranks take in
   turn.  If strips depend on each other, a second coordinate cuts them into
   slabs, and each strip follows the one before it a slab behind:

       strip 0, rank 0:   1  2  3  4
       strip 1, rank 1:      2  3  4  5
       strip 2, rank 0:               5  6  7  8

   The ways to do so are tried on the ledger, the likeliest first.  */

#include "affine/ranks-deal.h"

#include <stdlib.h>

#include "affine/ranks-points.h"
#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/world/world.h"

enum
{
  BINS = 1024,
  SLABS_PER_RANK = 8,
  MIN_SLAB_WORK = 1 << 18, /* For each rank, as each has to plan it.  */
  /* Strips for each rank, where a few large ones would leave some idle.  */
  MANY_TURNS = 4,
  MAX_WAYS = 2 * NCX_MAX_BAND * NCX_MAX_BAND,
  /* The search ends at a way that loses at most this fraction of a rank's
     share, or when it has cost that fraction of the best way's time.  */
  TOLERATED_FRACTION = 5,
  SEARCH_FRACTION = 16
};

struct way
{
  int across, along; /* Dimensions.  */
  int strips, slabs;
};

struct dealer
{
  struct ncx_ledger *ledger;
  int number;
  const struct ncx_tile_stage *stage;
  struct ncx_tile box;
  struct ncx_samples samples;
};

/* Where each of COUNT parts of dimension D starts, and then the end; for the
   caller to free.  Parts may be empty.  */

static int64_t *
cut_evenly (const struct dealer *dealer, int d, int count)
{
  int64_t first = dealer->box.first[d], end = dealer->box.end[d];
  int64_t *cuts = ncx_allocate (count + 1, sizeof *cuts);

  cuts[0] = first;
  cuts[count] = end;
  if (count == 1)
    return cuts;

  int64_t grain = dealer->stage->dimensions[d].grain;
  int64_t width = ((end - first - 1) / (BINS * grain) + 1) * grain;
  int64_t work[BINS] = { 0 }, done = 0;
  for (int k = 0; k < dealer->samples.count; k++)
    work[(dealer->samples.all[k].at[d] - first) / width]
        += dealer->samples.all[k].work;
  for (int part = 1, bin = 0; part < count; part++)
    {
      int64_t share = dealer->samples.work / count * part;
      while (bin < BINS && done + work[bin] / 2 < share)
        done += work[bin++];
      cuts[part] = ncx_least (first + bin * width, end);
    }
  return cuts;
}

static int
part_of (const int64_t *cuts, int count, int64_t at)
{
  int low = 0;

  while (count - low > 1)
    {
      int middle = (low + count) / 2;
      *(at < cuts[middle] ? &count : &low) = middle;
    }
  return low;
}

/* Narrow TILE to a PART of dimension D.  False if that is empty.  */

static bool
take_part (struct ncx_tile *tile, int d, const int64_t *cuts, int part)
{
  tile->first[d] = ncx_most (tile->first[d], cuts[part]);
  tile->end[d] = ncx_least (tile->end[d], cuts[part + 1]);
  return tile->first[d] < tile->end[d];
}

/* Enter in the ledger the tiles that WAY cuts, each with its sampled work.  */

static void
play (const struct dealer *dealer, struct way way)
{
  int64_t *strips = cut_evenly (dealer, way.across, way.strips);
  int64_t *slabs = cut_evenly (dealer, way.along, way.slabs);
  int64_t *work = ncx_allocate ((size_t)way.strips * way.slabs, sizeof *work);

  for (int k = 0; k < dealer->samples.count; k++)
    {
      const struct ncx_sample *sample = &dealer->samples.all[k];
      work[part_of (strips, way.strips, sample->at[way.across]) * way.slabs
           + part_of (slabs, way.slabs, sample->at[way.along])]
          += sample->work;
    }
  for (int k = 0; k < way.strips * way.slabs; k++)
    {
      struct ncx_tile tile = dealer->box;
      if (take_part (&tile, way.across, strips, k / way.slabs)
          && take_part (&tile, way.along, slabs, k % way.slabs))
        ncx_ledger_add (dealer->ledger, k / way.slabs % ncx_world.size,
                        dealer->number, &tile, work[k]);
    }
  free (work);
  free (slabs);
  free (strips);
}

static struct way
pipeline (const struct dealer *dealer, int across, int along, int turns)
{
  int ranks = ncx_world.size, strips = turns * ranks;
  int64_t slabs = (int64_t)SLABS_PER_RANK * ranks;

  if (ncx_settings.min_work > 0)
    slabs = ncx_least (
        slabs, dealer->samples.work / strips / ranks / MIN_SLAB_WORK + 1);
  return (struct way){ across, along, strips, (int)slabs };
}

/* Cutting a micro-kernel's steps would pass its targets from rank to rank.  */

static int
list_pipelines (const struct dealer *dealer, bool cuts_steps, struct way *ways)
{
  const struct ncx_tile_dimension *dimensions = dealer->stage->dimensions;
  int count = 0;

  for (int across = 0; across < dealer->stage->rank; across++)
    for (int along = 0; along < dealer->stage->rank; along++)
      if (along != across && !dimensions[across].is_parallel
          && cuts_steps
                 == (dimensions[across].role == NCX_TILE_STEPS
                     || dimensions[along].role == NCX_TILE_STEPS))
        {
          int turns = dealer->stage->micro_kernel_count ? MANY_TURNS : 1;
          ways[count++] = pipeline (dealer, across, along, turns);
          ways[count++] = pipeline (dealer, across, along, MANY_TURNS / turns);
        }
  return count;
}

/* The last way leaves all to one rank.  */

static int
list_ways (const struct dealer *dealer, struct way *ways)
{
  bool crosses_rows
      = ncx_points_cross_rows (dealer->ledger->atlas.call, dealer->number);
  int count = crosses_rows ? list_pipelines (dealer, false, ways) : 0;

  for (int d = 0; d < dealer->stage->rank; d++)
    if (dealer->stage->dimensions[d].is_parallel)
      ways[count++] = (struct way){ d, d, ncx_world.size, 1 };
  if (!crosses_rows)
    count += list_pipelines (dealer, false, ways + count);
  count += list_pipelines (dealer, true, ways + count);
  ways[count++] = (struct way){ 0, 0, 1, 1 };
  return count;
}

/* Try ways of dealing on the ledger, and leave it with the one that ends
   soonest.  */

static struct way
play_best (const struct dealer *dealer)
{
  struct ncx_ledger *ledger = dealer->ledger;
  struct way ways[MAX_WAYS];
  int count = list_ways (dealer, ways), best = 0, last = 0;
  int64_t share = dealer->samples.work / ncx_world.size, least = INT64_MAX;
  int64_t start = ncx_ledger_estimate (ledger), effort = ledger->effort;

  for (ncx_ledger_save (ledger);; ncx_ledger_restore (ledger), last++)
    {
      play (dealer, ways[last]);

      int64_t time = ncx_ledger_estimate (ledger) - start;
      if (time < least)
        least = time, best = last;
      if (last == count - 1 || least <= share + share / TOLERATED_FRACTION
          || (ncx_settings.min_work > 0
              && ledger->effort - effort > least / SEARCH_FRACTION))
        break;
    }
  if (best != last)
    {
      ncx_ledger_restore (ledger);
      play (dealer, ways[best]);
    }
  return ways[best];
}

struct ncx_dealt
ncx_deal_stage (struct ncx_ledger *ledger, int stage)
{
  const struct ncx_bands_call *call = ledger->atlas.call;
  struct dealer dealer = { .ledger = ledger,
                           .number = stage,
                           .stage = ncx_bands_stage (call->bands, stage) };

  dealer.box = ncx_band_box (call, dealer.stage);
  for (int d = 0; d < dealer.stage->rank; d++)
    if (dealer.box.first[d] >= dealer.box.end[d])
      return (struct ncx_dealt){ 0, false };
  dealer.samples = ncx_points_sample (call, stage);

  struct way way = play_best (&dealer);
  free (dealer.samples.all);
  return (struct ncx_dealt){ dealer.samples.work, way.slabs > 1 };
}
