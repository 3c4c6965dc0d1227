/* A stable merge sort on the pool.  The threads sort a few runs each, and then
   merge pairs of runs in rounds.  Every merge is cut into pieces, so that the
   last keeps all threads busy.  */

#include "sort/runs.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "sort/serial.h"
#include "sort/tasks.h"
#include "threads/pool.h"
#include "core/allocator.h"

enum
{
  ELEMENT_WORK = 8, /* For each round, in the units of NCX_MIN_WORK.  */
  PIECES_PER_THREAD = 8,
  MAX_PIECES = 256,
  HUGE_PAGE = 2 << 20
};

struct sorting
{
  const struct ncx_order *order;
  char *data, *spare;
  const int64_t *starts;
  bool into_spare;
};

/* Pieces of merges that wait to be done together.  */
struct merge_batch
{
  const struct ncx_order *order;
  int count;
  struct ncx_merging pieces[MAX_PIECES];
};

bool
ncx_runs_are_worth_sharing (int64_t count, int parts)
{
  return parts > 1 && count >= parts
         && count >= ncx_settings.min_work / ELEMENT_WORK;
}

/* A power of two.  */

static int
piece_count (int64_t elements)
{
  int threads = ncx_pool_size (), count = 1;

  if (ncx_runs_are_worth_sharing (elements, threads))
    while (count < threads * PIECES_PER_THREAD && count < MAX_PIECES)
      count *= 2;
  return count;
}

/* Remove from WHOLE, and return, the piece that makes its first COUNT results.
   The search stays within WHOLE whatever the comparator says.  */

static struct ncx_merging
cut_piece (const struct ncx_order *order, struct ncx_merging *whole,
           int64_t count)
{
  int64_t size = order->size;
  int64_t low = count - (whole->late_end - whole->late) / size;
  int64_t high = (whole->early_end - whole->early) / size;
  struct ncx_merging piece = *whole;

  low = low > 0 ? low : 0;
  high = high < count ? high : count;
  while (low < high)
    {
      int64_t middle = low + (high - low) / 2;
      if (ncx_order_inverts (order, whole->early + middle * size,
                             whole->late + (count - middle - 1) * size))
        high = middle;
      else
        low = middle + 1;
    }
  piece.early_end = whole->early += low * size;
  piece.late_end = whole->late += (count - low) * size;
  whole->out += count * size;
  return piece;
}

static void
merge_piece (void *data, int64_t k)
{
  const struct merge_batch *batch = data;

  ncx_serial_merge (batch->order, &batch->pieces[k]);
}

static void
flush (struct merge_batch *batch)
{
  ncx_tasks_run (batch->order, batch->count, merge_piece, batch);
  batch->count = 0;
}

/* Add WHOLE, which has COUNT elements, in pieces of at most MOST.  */

static void
add_merge (struct merge_batch *batch, struct ncx_merging whole, int64_t count,
           int64_t most)
{
  for (; count > 0; count -= most)
    {
      batch->pieces[batch->count++]
          = count > most ? cut_piece (batch->order, &whole, most) : whole;
      if (batch->count == MAX_PIECES)
        flush (batch);
    }
}

/* Merge each WIDTH of the COUNT runs at FROM with the next WIDTH.  */

static void
merge_round (const struct ncx_order *order, const char *from, char *to,
             const int64_t *starts, int count, int width)
{
  int64_t most = starts[count] / piece_count (starts[count]) + 1;
  struct merge_batch batch = { .order = order };
  size_t size = order->size;

  for (int k = 0; k < count; k += 2 * width)
    {
      int64_t middle = starts[k + width < count ? k + width : count];
      int64_t end = starts[k + 2 * width < count ? k + 2 * width : count];
      struct ncx_merging whole
          = { from + starts[k] * size, from + middle * size,
              from + middle * size, from + end * size, to + starts[k] * size };
      add_merge (&batch, whole, end - starts[k], most);
    }
  flush (&batch);
}

char *
ncx_runs_merge (const struct ncx_order *order, char *data, char *spare,
                const int64_t *starts, int count)
{
  for (int width = 1; width < count; width *= 2)
    {
      char *merged = spare;
      merge_round (order, data, merged, starts, count, width);
      spare = data;
      data = merged;
    }
  return data;
}

static void
sort_run (void *data, int64_t k)
{
  const struct sorting *sorting = data;
  size_t offset = sorting->starts[k] * sorting->order->size;

  ncx_serial_sort (
      sorting->order, sorting->data + offset, sorting->spare + offset,
      sorting->starts[k + 1] - sorting->starts[k], sorting->into_spare);
}

void
ncx_runs_sort (const struct ncx_order *order, char *data, char *spare,
               int64_t count)
{
  int runs = piece_count (count);
  int64_t starts[MAX_PIECES + 1];
  bool odd_rounds = __builtin_ctz (runs) % 2;

  for (int k = 0; k <= runs; k++)
    starts[k] = ncx_even_start (count, runs, k);
  ncx_tasks_run (order, runs, sort_run,
                 &(struct sorting){ order, data, spare, starts, odd_rounds });
  ncx_runs_merge (order, odd_rounds ? spare : data, odd_rounds ? data : spare,
                  starts, runs);
}

/* Huge pages save most of the cost of touching the room for the first time. */

void *
ncx_runs_allocate (int64_t count, size_t size)
{
  size_t bytes, alignment = ncx_order_alignment (size);
  bool overflows = __builtin_mul_overflow (count, size, &bytes);
  void *room = NULL;

  if (bytes >= 4 * (size_t)HUGE_PAGE)
    alignment = HUGE_PAGE;
  if (alignment < _Alignof(max_align_t))
    alignment = _Alignof(max_align_t);
  if (overflows
      || (ncx_allocator_aligns ()
              ? posix_memalign (&room, alignment, bytes) != 0
              : !(room = malloc (bytes + 1))))
    ncx_fatal (NULL, 0,
               "ncx_sort has no memory for %lld elements of %zu bytes",
               (long long)count, size);
  if (alignment == HUGE_PAGE)
    madvise (room, bytes - bytes % HUGE_PAGE, MADV_HUGEPAGE);
  return room;
}
