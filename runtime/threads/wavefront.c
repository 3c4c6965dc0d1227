/* Running a wavefront's ordinary kernel in tiles, each of which has some rows
   and some phases (wavefront.h).  With a skew of 1 and two phases to a tile:

       a a b b c c
       a b b c c d         a piece of a row is one call of the kernel
       f f g g h h
       f g g h h i         f needs a and b; g needs f, b and c

   The tiles make a pipeline (tile-grid.c), which the last thread joins a tile
   late for each thread before it.  So each thread gets many tiles.  A small
   nest has one row of them for a thread, which then meets the data that it has
   had in a parallel nest.  A large one has several, so that its tiles are
   wide.  */

#include "threads/wavefront.h"

#include "core/environment.h"
#include "threads/tile-grid.h"

enum
{
  TILES_PER_DELAY = 24, /* A thread's tiles, for each that it starts late.  */
  MOST_TURNS = 8,       /* Rows of tiles for each thread.  */
  TURN_WORK = 1 << 24,  /* Less is likely to fit in its cache.  */
  /* Enough to hide the cost of waiting, and of fetching a tile's edge from a
     distant core.  */
  TILE_WORK = 1 << 16,
  /* Under a skew, the grid of a tall box would be mostly empty.  So it is run
     in bands, whose rows add at most this many times to its phases.  */
  MOST_SLANT = 16
};

struct ncx_segment
ncx_wavefront_phases (const struct ncx_nest *nest, const struct ncx_box *box)
{
  return (struct ncx_segment){ box->first[1] + nest->skew * box->first[0],
                               box->end[1] + nest->skew * (box->end[0] - 1) };
}

bool
ncx_wavefront_narrow (const struct ncx_nest *nest, struct ncx_box *box,
                      struct ncx_segment phases)
{
  int skew = nest->skew;
  if (skew)
    {
      box->first[0] = ncx_most (
          box->first[0], ncx_ceiling (phases.low - box->end[1] + 1, skew));
      box->end[0] = ncx_least (
          box->end[0], ncx_ceiling (phases.high - box->first[1], skew));
    }
  box->first[1]
      = ncx_most (box->first[1], phases.low - skew * (box->end[0] - 1));
  box->end[1] = ncx_least (box->end[1], phases.high - skew * box->first[0]);
  return box->first[0] < box->end[0] && box->first[1] < box->end[1]
         && phases.low < phases.high;
}

/* Which call set errno last is told by the first point of each piece, so those
   must be contiguous.  */

static void
run_tile (const struct ncx_wavefront *wavefront, int thread,
          struct ncx_box box, struct ncx_segment phases)
{
  const struct ncx_nest *nest = wavefront->nest;
  if (!ncx_wavefront_narrow (nest, &box, phases))
    return;
  if (!nest->skew && !(nest->flags & NCX_NEST_SETS_ERRNO))
    return wavefront->run (wavefront->data, thread, &box);
  for (int64_t row = box.first[0]; row < box.end[0]; row++)
    {
      struct ncx_box piece = box;
      piece.first[0] = row;
      piece.end[0] = row + 1;
      ncx_wavefront_narrow (nest, &piece, phases);
      wavefront->run (wavefront->data, thread, &piece);
    }
}

void
ncx_wavefront_run (const struct ncx_wavefront *wavefront)
{
  run_tile (wavefront, 0, wavefront->box, wavefront->phases);
}

/* Some rows of a wavefront, as a grid.  */
struct band
{
  const struct ncx_wavefront *wavefront;
  struct ncx_box box;
  struct ncx_segment phases;
  struct ncx_tile_grid grid;
};

static void
run_grid_tile (void *data, int thread, int64_t row, int64_t column)
{
  const struct band *band = data;
  struct ncx_box box = band->box;
  /* Rows are shared out from the lowest in memory, as run.c does.  */
  bool falls = band->grid.falls;
  struct ncx_segment rows = ncx_segment_share (
      (struct ncx_segment){ 0, box.end[0] - box.first[0] },
      falls ? band->grid.rows - 1 - row : row, band->grid.rows);
  box.first[0] = falls ? box.end[0] - rows.high : box.first[0] + rows.low;
  box.end[0] = box.first[0] + ncx_segment_length (rows);
  run_tile (band->wavefront, thread, box,
            ncx_segment_share (band->phases, column, band->grid.columns));
}

/* Choose the grid of BAND, which takes WORK.  A skew delays each row of tiles
   by its height, so all threads' rows must fit well within the WIDTH of the
   front.  */

static void
make_grid (struct band *band, int64_t width, int64_t work, int threads)
{
  int64_t height = band->box.end[0] - band->box.first[0];
  int64_t phases = ncx_segment_length (band->phases), own = work / threads;
  int64_t tiles = (int64_t)TILES_PER_DELAY * (threads - 1);
  if (ncx_settings.min_work)
    tiles = ncx_least (tiles, own / TILE_WORK);

  int64_t turns = ncx_most (1, ncx_least (MOST_TURNS, own / TURN_WORK));
  turns = ncx_most (turns, 4 * height * band->wavefront->nest->skew / width);
  int64_t across = ncx_most (tiles / turns, 4 * (int64_t)threads);
  band->grid = (struct ncx_tile_grid){
    .rows = ncx_least (turns * threads, height),
    .columns = ncx_least (across * ncx_ceiling (phases, width), phases),
    .follows_above = true,
    .follows_left = true,
    .falls = band->wavefront->falls,
    .run = run_grid_tile,
    .data = band
  };
}

int64_t
ncx_wavefront_share (const struct ncx_wavefront *wavefront, int64_t work,
                     int threads)
{
  const struct ncx_nest *nest = wavefront->nest;
  struct ncx_box box = wavefront->box;
  if (!ncx_wavefront_narrow (nest, &box, wavefront->phases))
    return 0;
  int64_t height = box.end[0] - box.first[0], busy = 0;
  int64_t width = ncx_least (box.end[1] - box.first[1],
                             ncx_segment_length (wavefront->phases));
  int64_t bands
      = ncx_least (height, height * nest->skew / (MOST_SLANT * width) + 1);
  for (int64_t k = 0; k < bands; k++)
    {
      struct band band = { .wavefront = wavefront, .box = box };
      struct ncx_segment rows = ncx_segment_share (
          (struct ncx_segment){ box.first[0], box.end[0] }, k, bands);
      band.box.first[0] = rows.low;
      band.box.end[0] = rows.high;
      band.phases = ncx_segment_meet (wavefront->phases,
                                      ncx_wavefront_phases (nest, &band.box));
      make_grid (&band, width, work / bands, threads);
      busy += ncx_tile_grid_share (&band.grid, threads);
    }
  return busy;
}
