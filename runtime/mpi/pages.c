/* Giving back foreign pages.  madvise is advice: if it fails, as on locked
   memory, the pages merely stay.  */

#include "mpi/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include "mpi/mapped.h"
#include "mpi/panels/delayed.h"
#include "mpi/world/world.h"

enum
{
  MIN_HUGE_RUN = 4 << 20
};

static int64_t
page_below (const struct ncx_array *field, int64_t offset)
{
  return offset - (int64_t)((field->base + offset) % getpagesize ());
}

static int64_t
page_above (const struct ncx_array *field, int64_t offset)
{
  return page_below (field, offset + getpagesize () - 1);
}

/* Give ADVICE about the pages that lie wholly within RUN.  */

static void
advise (const struct ncx_array *field, struct ncx_segment run, int advice)
{
  int64_t low = page_above (field, run.low);
  int64_t high = page_below (field, run.high);

  if (low < high)
    madvise ((void *)(field->base + low), high - low, advice);
}

void
ncx_pages_enlarge (const struct ncx_array *array)
{
  if (array->size >= MIN_HUGE_RUN)
    advise (array, (struct ncx_segment){ 0, array->size }, MADV_HUGEPAGE);
}

void
ncx_pages_prepare (const struct ncx_array *field)
{
  struct ncx_segment all = { 0, field->size };
  int self[NCX_MAX_FIELD_RANK];

  ncx_grid_locate (&field->grid, ncx_world.rank, self);
  struct ncx_segment own = ncx_grid_next (&field->grid, self, all);
  advise (field, all, MADV_NOHUGEPAGE);
  if (own.high - own.low >= MIN_HUGE_RUN)
    advise (field, own, MADV_HUGEPAGE);
  ncx_map_field_starts (ncx_array_addresses (field));
}

/* Drop the pages within RANGE that have nothing of this rank's own part.  */

static void
drop_foreign (const struct ncx_array *field, struct ncx_segment range)
{
  int self[NCX_MAX_FIELD_RANK];

  ncx_grid_locate (&field->grid, ncx_world.rank, self);
  while (range.high - range.low >= getpagesize ())
    {
      struct ncx_segment own = ncx_grid_next (&field->grid, self, range);
      if (ncx_segment_is_empty (own))
        own.low = own.high = range.high;
      advise (field, (struct ncx_segment){ range.low, own.low },
              MADV_DONTNEED);
      range.low = page_above (field, own.high);
    }
}

void
ncx_pages_give_back (struct ncx_array *field, const struct ncx_set *near)
{
  static struct ncx_set unused;

  unused.count = 0;
  for (int64_t i = 0; i < near->count; i++)
    ncx_set_append (&unused, (struct ncx_segment){
                                 page_below (field, near->runs[i].low),
                                 page_above (field, near->runs[i].high) });
  ncx_set_intersect (&unused, &field->stale);
  for (int i = 0; i < field->peer_count; i++)
    ncx_set_subtract (&unused, &field->peers[i].got);
  ncx_delayed_clear_set (field->base, &unused);
  for (int64_t i = 0; i < unused.count; i++)
    {
      drop_foreign (field, unused.runs[i]);
      ncx_map_spill (ncx_addresses (field->base + unused.runs[i].low,
                                    field->base + unused.runs[i].high));
    }
}

/* A field that goes back and forth, as under solves along each axis in turn,
   keeps the pages of both its parts.  */

void
ncx_pages_follow_homes (struct ncx_array *field, uint64_t old_homes)
{
  if (ncx_grid_moves_hash (&field->grid) != field->earlier_homes)
    ncx_set_add (&field->litter, (struct ncx_segment){ 0, field->size });
  field->earlier_homes = old_homes;
}

void
ncx_pages_reclaim (struct ncx_array *field)
{
  int64_t in_use = 0;

  for (int i = 0; i < field->peer_count; i++)
    in_use += ncx_set_weight (&field->peers[i].got);
  if (ncx_set_weight (&field->litter) <= 2 * in_use + NCX_SPARE_WEIGHT)
    return;

  ncx_pages_give_back (field, &field->litter);
  field->litter.count = 0;
  for (int i = 0; i < field->peer_count; i++)
    ncx_set_unite (&field->litter, &field->peers[i].got);
}
