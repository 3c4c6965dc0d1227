/* Running a grid of tiles on the pool.  Threads claim rows in order.  Where
   rows depend on each other they make a pipeline, in which each follows the
   one before it a column behind:

     row 0, thread 0:   1  2  3  4
     row 1, thread 1:      2  3  4  5      (the time at which each tile runs)

   So there is no barrier, and a thread only ever waits for one that is at
   work.  */

#include "threads/tile-grid.h"

#include <stdatomic.h>

#include "profile/profile.h"
#include "threads/pool.h"
#include "threads/wait.h"

enum
{
  /* In nanoseconds.  A worker that was yielding, on a distant core, may need
     several thousand to arrive.  */
  COURTESY_TIME = 16000
};

/* Tiles are numbered in row-major order.  */
struct progress
{
  _Alignas(64) _Atomic int64_t tile; /* Those before it in its row are done. */
};

struct sharing
{
  const struct ncx_tile_grid *grid;
  struct progress *progress;
  int threads; /* The progress of one more row is kept.  */
  _Alignas(64) _Atomic int64_t next;
  _Atomic int64_t busy;
};

static _Atomic int64_t *
progress_of (const struct sharing *sharing, int64_t tile)
{
  int64_t row = tile / sharing->grid->columns;
  return &sharing->progress[row % (sharing->threads + 1)].tile;
}

/* Wait until TILE is done, unless it is negative.  Rows end in order, so a
   later one that shares the counter is as good.  */

static void
await (const struct sharing *sharing, int64_t tile)
{
  for (int spins = 0; tile >= 0 && *progress_of (sharing, tile) <= tile;)
    ncx_wait_step (&spins, NCX_USUAL_SPINS);
}

/* Give the threads that should have the rows before THREAD's a moment to claim
 * them.  Each then meets the data that it has had in other nests.  */

static void
give_way (const struct sharing *sharing, int thread)
{
  const struct ncx_tile_grid *grid = sharing->grid;
  int64_t row = grid->falls ? sharing->threads - 1 - thread : thread;
  int64_t start = ncx_clock ();
  while (sharing->next < row * grid->columns
         && ncx_clock () - start < COURTESY_TIME)
    continue;
}

/* One thread's loop: claim a row, or a single tile if none depends on another,
   and run it.  Each thread has one row at a time, so the row that last had its
   counter has ended.  */

static void
work (void *data, int thread, int64_t first_item, int64_t end_item)
{
  (void)first_item, (void)end_item;
  struct sharing *sharing = data;
  const struct ncx_tile_grid *grid = sharing->grid;
  int64_t claim = grid->follows_left ? grid->columns : 1;
  int64_t first, busy = 0;
  if (grid->follows_above)
    give_way (sharing, thread);
  while ((first = atomic_fetch_add (&sharing->next, claim))
         < grid->rows * grid->columns)
    for (int64_t tile = first; tile < first + claim; tile++)
      {
        if (grid->follows_above)
          await (sharing, tile - grid->columns);
        int64_t start = ncx_clock ();
        grid->run (grid->data, thread, tile / grid->columns,
                   tile % grid->columns);
        busy += ncx_clock () - start;
        if (grid->follows_above)
          atomic_store_explicit (progress_of (sharing, tile), tile + 1,
                                 memory_order_release);
      }
  sharing->busy += busy;
}

int64_t
ncx_tile_grid_share (const struct ncx_tile_grid *grid, int threads)
{
  struct progress progress[threads + 1];
  for (int k = 0; k <= threads; k++)
    atomic_init (&progress[k].tile, 0);
  struct sharing sharing
      = { .grid = grid, .progress = progress, .threads = threads };
  ncx_pool_share (threads, true, work, &sharing);
  return sharing.busy;
}
