/* Data stay with the thread that first touched them.  Whether a nest fills an
   array, skips its border, counts down or runs in tiles, each thread begins in
   the same share of the rows.  Threads wait for each other in their first
   pieces, so that none takes over the share of one that is late.  */
/* { dg-runs "threads=5" "threads=4 NCX_MIN_WORK= NCX_STRICT=1 NCX_CACHE=256K" } */

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "ncx-abi-launch.h"
#include "ncx-abi-queue.h"
#include "support/sketch.h"
#include "threads/pool.h"

enum
{
  ROWS = 4000,
  ROW_SIZE = 4096,
  MOST_THREADS = 8
};

static char array[ROWS][ROW_SIZE];
static int first_row, row_step, round_number;
static atomic_int arrived;
static pthread_t owners[MOST_THREADS];

static void
kernel (const int64_t *args, const struct ncx_piece *piece)
{
  static _Thread_local int last_round;
  (void)args;
  if (last_round == round_number)
    return;
  last_round = round_number;

  int64_t trip = (piece->box.first[0] + piece->box.end[0]) / 2;
  int64_t share = (first_row + row_step * trip) * ncx_pool_size () / ROWS;
  if (round_number == 1)
    owners[share] = pthread_self ();
  CHECK (pthread_equal (owners[share], pthread_self ()));
  for (arrived++; arrived < ncx_pool_size ();)
    usleep (1000);
}

/* Write COUNT rows from FIRST on, STEP apart, so many TIMES.  */

static void
write_rows (int first, int step, int count, int times)
{
  static struct ncx_launch_state states[8];
  first_row = first;
  row_step = step;
  round_number++;
  arrived = 0;
  begin_sketch (1, 0);
  int loop = add_loop (NCX_NONE, count);
  struct ncx_form address
      = line ((intptr_t)array[first], (int64_t)step * ROW_SIZE, loop);
  add_write (loop, address, ROW_SIZE);
  for (int k = 0; k < times; k++)
    CHECK ((times > 1 ? ncx_nest_queue : ncx_nest_run) (
        &states[round_number].site, &sketch.nest, kernel, NULL, NULL,
        (int64_t)count * ROW_SIZE));
  ncx_touch_all (NULL, 0);
  CHECK (arrived == ncx_pool_size ());
}

int
main (void)
{
  write_rows (0, 1, ROWS, 1);
  write_rows (1, 1, ROWS - 2, 1);
  write_rows (ROWS - 1, -1, ROWS, 1);
  write_rows (0, 1, ROWS, 6);
  return 0;
}
