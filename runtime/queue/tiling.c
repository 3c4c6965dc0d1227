/* The cost model that chooses a batch's zones, blocks of columns and wavefront
   step (tiles.c has a picture).  A tile should stay in one core's own cache
   from the first task to the last, and little should be left to the seams.

   Under NCX_MIN_WORK=0 every plan that is possible is taken, with tiles small
   enough for the inputs of tests.  */

#include "queue/tiling.h"

#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "threads/pool.h"

enum
{
  /* Operations per byte, beyond which memory keeps up.  */
  INTENSITY = 8,
  /* A task with less work is too small to upset the balance.  */
  SMALL_WORK = 1 << 16,
  /* The operations that hide the cost of finding and calling a piece.  */
  PIECE_WORK = 1024,
  /* Shorter runs of memory lose more to loop overhead than they save.  */
  NARROWEST_BLOCK = 4096,
  /* Zones per thread, for when one thread is slower than another.  */
  MOST_ZONES = 8,
  /* With buffers, each seam costs fresh pages of the temporaries.  */
  MOST_BUFFERED_ZONES = 2,
  /* The parts of the work, in thousandths, that seams may take: at all, and
     for the sake of more zones.  */
  MOST_SEAMS = 200,
  CHEAP_SEAMS = 20,
  /* A batch that reuses its data no more often may spill to the shared cache,
     since a shorter one would save too little.  */
  SHALLOW = 4,
  SPILL = 8,
  TEST_SEAMS = 600,
  TEST_BLOCKS = 3,
  TEST_FRONTS = 23
};

static bool
is_test (void)
{
  return ncx_settings.min_work == 0;
}

bool
ncx_tiling_is_futile (const struct ncx_task *task)
{
  int64_t work = ncx_task_work (task, &task->box);
  return !is_test () && work > SMALL_WORK
         && (task->binding.nest->flags & NCX_NEST_UNEVEN
             || work / INTENSITY > ncx_areas_bytes (&task->areas));
}

bool
ncx_tiling_is_promising (const struct ncx_task *task)
{
  return is_test ()
         || ncx_areas_bytes (&task->areas)
                > ncx_settings.cache / 2 * ncx_pool_size ();
}

static void
release_zones (struct ncx_tiling *tiling)
{
  for (int z = 0; z < tiling->zone_count; z++)
    ncx_zone_release (&tiling->zones[z]);
  free (tiling->zones);
}

static void
cut_zones (struct ncx_tiling *tiling, int count)
{
  release_zones (tiling);
  tiling->zones = ncx_allocate (count, sizeof *tiling->zones);
  tiling->zone_count = count;
  for (int64_t z = 0; z < count; z++)
    ncx_zone_cut (&tiling->zones[z], &tiling->rows, NCX_LAST_PLACE * z / count,
                  NCX_LAST_PLACE * (z + 1) / count,
                  z ? &tiling->zones[z - 1] : NULL);
}

static ncx_wide
work_in (const struct ncx_zone *zone, const struct ncx_track *rows)
{
  ncx_wide work = 0;
  for (int k = 0; k < rows->count; k++)
    {
      struct ncx_box box = rows->tasks[k]->box;
      if (ncx_projection_restrict (&rows->projections[k], zone->trips[k],
                                   &box))
        work += ncx_task_work (rows->tasks[k], &box);
    }
  return work;
}

/* What the model knows of a batch.  */
struct sizes
{
  int64_t bytes;    /* Of all its arrays.  */
  ncx_wide traffic; /* The bytes of each task, added up.  */
  ncx_wide work;
};

static struct sizes
measure (const struct ncx_track *rows)
{
  struct sizes sizes = { ncx_areas_bytes (&rows->areas) + 1, 0, 1 };
  for (int k = 0; k < rows->count; k++)
    {
      const struct ncx_task *task = rows->tasks[k];
      sizes.traffic += ncx_areas_bytes (&task->areas);
      sizes.work += ncx_task_work (task, &task->box);
    }
  return sizes;
}

/* The thousandths of the work that are left to the seams, or that the threads
   would spend waiting for the largest zone.  */

static int64_t
waste (const struct ncx_tiling *tiling, const struct sizes *sizes, int threads)
{
  ncx_wide inside = 0, largest = 0;
  for (int z = 0; z < tiling->zone_count; z++)
    {
      ncx_wide work = work_in (&tiling->zones[z], &tiling->rows);
      inside += work;
      largest = ncx_max (largest, work);
    }
  ncx_wide idle = is_test () ? 0 : ncx_max (largest * threads - inside, 0);
  return (int64_t)((sizes->work - inside + idle) * 1000 / sizes->work);
}

/* Cut as many zones as come cheap, and return their waste.  */

static int64_t
choose_zones (struct ncx_tiling *tiling, const struct sizes *sizes,
              int threads, bool has_buffers)
{
  int64_t each = threads == 1 || is_test ()
                     ? 1
                     : sizes->bytes / (2 * ncx_settings.cache * threads);
  each = ncx_max (
      1, ncx_min (each, has_buffers ? MOST_BUFFERED_ZONES : MOST_ZONES));
  for (;; each /= 2)
    {
      cut_zones (tiling, threads * (int)each);
      int64_t wasted = waste (tiling, sizes, threads);
      if (each == 1 || wasted <= CHEAP_SEAMS)
        return wasted;
    }
}

static int64_t
bytes_in (const struct sizes *sizes, int64_t places)
{
  return (int64_t)((ncx_wide)sizes->bytes * places / NCX_LAST_PLACE);
}

/* The most blocks of columns that are wider than both a few pages and their
   own skew.  */

static int64_t
most_blocks (struct ncx_tiling *tiling)
{
  struct ncx_track *columns = &tiling->columns;
  if (!ncx_track_columns (columns, &tiling->rows))
    return 1;
  if (is_test ())
    return TEST_BLOCKS;

  int64_t widest = 0;
  for (int a = 0; a < columns->areas.count; a++)
    widest = ncx_max (widest, ncx_segment_length (columns->arrays[a]));
  struct ncx_zone all;
  ncx_zone_cut (&all, columns, 0, NCX_LAST_PLACE, NULL);
  int64_t lag = ncx_zone_lag (&all, columns);
  ncx_zone_release (&all);

  /* A lag is measured from the middle, so one near a half is a stall.  */
  if (lag > NCX_LAST_PLACE / 3)
    return 1;
  return ncx_max (
      1, ncx_min (widest / NARROWEST_BLOCK, NCX_LAST_PLACE / (lag + 1)));
}

/* The places by which a front advances at a time: a small fraction of the
   cache, or more if its pieces would be too short.  */

static int64_t
choose_stride (const struct ncx_tiling *tiling, const struct sizes *sizes)
{
  ncx_wide wanted
      = (ncx_wide)PIECE_WORK * tiling->rows.count * sizes->bytes / sizes->work;
  int64_t bytes = ncx_max (ncx_settings.cache / 8,
                           ncx_min (wanted, ncx_settings.cache / 4));
  return ncx_max (1, ncx_min ((ncx_wide)bytes * tiling->block_count
                                  * NCX_LAST_PLACE / sizes->bytes,
                              NCX_LAST_PLACE));
}

/* The data between the first task's front and the last one's must stay in the
   cache.  Cut the rows into blocks of columns until they do, if that can be
   done.  */

static enum ncx_tiling_outcome
fit_to_cache (struct ncx_tiling *tiling, const struct sizes *sizes,
              bool has_buffers)
{
  int64_t room = ncx_settings.cache / 2 + 1;
  int64_t live
      = bytes_in (sizes, ncx_zone_lag (&tiling->zones[tiling->zone_count / 2],
                                       &tiling->rows));
  if (live > room && !has_buffers)
    tiling->block_count = (int)ncx_min (live / room + 1, most_blocks (tiling));
  tiling->stride = choose_stride (tiling, sizes);

  bool is_shallow = sizes->traffic <= (ncx_wide)SHALLOW * sizes->bytes;
  return live / tiling->block_count <= (is_shallow ? SPILL : 1) * room
             ? NCX_TILING_PAYS
             : NCX_TILING_TOO_DEEP;
}

static enum ncx_tiling_outcome
plan_for_test (struct ncx_tiling *tiling, const struct sizes *sizes,
               int threads, bool has_buffers)
{
  if (choose_zones (tiling, sizes, threads, has_buffers) > TEST_SEAMS)
    return NCX_TILING_TOO_DEEP;
  tiling->block_count = has_buffers ? 1 : (int)most_blocks (tiling);
  tiling->stride = NCX_LAST_PLACE / TEST_FRONTS;
  return NCX_TILING_PAYS;
}

enum ncx_tiling_outcome
ncx_tiling_plan (struct ncx_tiling *tiling, struct ncx_task *const *tasks,
                 int count, int threads, bool has_buffers)
{
  *tiling = (struct ncx_tiling){ .block_count = 1 };
  ncx_track_rows (&tiling->rows, tasks, count);
  struct sizes sizes = measure (&tiling->rows);
  if (is_test ())
    return plan_for_test (tiling, &sizes, threads, has_buffers);

  if (sizes.bytes <= ncx_settings.cache * threads
      || sizes.traffic < sizes.bytes + sizes.bytes / 8)
    return NCX_TILING_NEEDLESS;
  if (choose_zones (tiling, &sizes, threads, has_buffers) > MOST_SEAMS)
    return NCX_TILING_TOO_DEEP;
  return fit_to_cache (tiling, &sizes, has_buffers);
}

void
ncx_tiling_release (struct ncx_tiling *tiling)
{
  release_zones (tiling);
  ncx_track_release (&tiling->rows);
  ncx_track_release (&tiling->columns);
}
