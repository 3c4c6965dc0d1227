/* Keeping the resident pages of mapped files within NCX_MEMORY, by reading
   ahead, evicting and writing behind.  All of it is advice to the kernel,
   except what a keeper does, so a failure changes no result.  */

#include "map/resident.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "core/fatal.h"

enum
{
  /* Sequential code brings in pages unannounced.  A sweep evicts those too,
     once this fraction of the mapping has been let in.  */
  SWEEP_FRACTION = 64,
  /* A page that changes in every pass is sent to the disk only this often.  */
  FLUSH_SECONDS = 5
};

void
ncx_spots_add (struct ncx_spots *spots, struct ncx_spot spot)
{
  if (spots->count == spots->capacity)
    {
      spots->capacity = 2 * spots->capacity + 64;
      spots->items
          = ncx_reallocate (spots->items, spots->capacity, sizeof spot);
    }
  spots->items[spots->count++] = spot;
}

static size_t
index_of (const struct ncx_mapping *mapping, struct ncx_spot spot)
{
  return (spot.address - (uintptr_t)mapping->base) / NCX_GRANULE;
}

struct ncx_granule *
ncx_spot_granule (struct ncx_spot spot)
{
  const struct ncx_mapping *mapping = ncx_mapping_at (spot.address);

  return mapping ? &mapping->granules[index_of (mapping, spot)] : NULL;
}

static size_t
offset_of (const struct ncx_mapping *mapping, size_t index)
{
  return index < mapping->granule_count ? index * NCX_GRANULE : mapping->size;
}

static bool
needs_reading (const struct ncx_mapping *mapping, size_t index)
{
  return !mapping->granules[index].held
         && (!mapping->keeper
             || mapping->keeper->is_own (mapping, offset_of (mapping, index),
                                         offset_of (mapping, index + 1)));
}

void
ncx_resident_read_ahead (const struct ncx_spots *spots)
{
  for (size_t k = 0; k < spots->count; k++)
    {
      struct ncx_spot spot = spots->items[k];
      const struct ncx_mapping *mapping = ncx_mapping_at (spot.address);
      if (mapping && needs_reading (mapping, index_of (mapping, spot)))
        posix_fadvise (mapping->fd, index_of (mapping, spot) * NCX_GRANULE,
                       NCX_GRANULE, POSIX_FADV_WILLNEED);
    }
}

/* Let go of the granules from FIRST up to END.  */

static void
evict_run (const struct ncx_mapping *mapping, size_t first, size_t end)
{
  size_t low = offset_of (mapping, first), high = offset_of (mapping, end);
  uint32_t now = ncx_clock () / 1000000000;
  int64_t written = 0;
  bool flush = false;

  for (size_t k = first; k < end; k++)
    {
      struct ncx_granule *granule = &mapping->granules[k];
      if (granule->written && granule->flush_after <= now)
        {
          granule->flush_after = now + FLUSH_SECONDS;
          flush = true;
        }
      written += granule->written;
      granule->held = granule->written = false;
    }
  if (mapping->keeper)
    mapping->keeper->evict (mapping, low, high);
  else
    madvise (mapping->base + low, high - low, MADV_DONTNEED);
  ncx_map_count (NCX_COUNT_FILE_WRITTEN, written * NCX_GRANULE);
  if (flush)
    sync_file_range (mapping->fd, low, high - low, SYNC_FILE_RANGE_WRITE);
}

static void
evict_others (struct ncx_mapping *mapping, uint32_t kept)
{
  bool sweep = mapping->unswept >= mapping->granule_count / SWEEP_FRACTION;

  if (sweep)
    mapping->unswept = 0;
  for (size_t first = 0, end; first < mapping->granule_count; first = end + 1)
    {
      end = first;
      while (end < mapping->granule_count
             && mapping->granules[end].kept != kept
             && (sweep || mapping->granules[end].held))
        end++;
      if (end > first)
        evict_run (mapping, first, end);
    }
}

/* Return whether SPOT was not held.  */

static bool
hold (struct ncx_spot spot, uint32_t kept, int64_t *read)
{
  struct ncx_mapping *mapping = ncx_mapping_at (spot.address);
  if (!mapping)
    return false;

  struct ncx_granule *granule = &mapping->granules[index_of (mapping, spot)];
  bool is_new = !granule->held;
  *read += needs_reading (mapping, index_of (mapping, spot));
  mapping->unswept += is_new;
  granule->kept = kept;
  granule->held = true;
  return is_new;
}

void
ncx_resident_admit (const struct ncx_spots *spots)
{
  static uint32_t kept;
  static size_t held; /* It may count some of mappings that have ended.  */
  size_t before = held;
  int64_t read = 0;

  kept++;
  for (size_t k = 0; k < spots->count; k++)
    held += hold (spots->items[k], kept, &read);
  ncx_map_count (NCX_COUNT_FILE_READ, read * NCX_GRANULE);
  if (held > ncx_map_budget / NCX_GRANULE
      && (held > before || held > 2 * spots->count))
    {
      for (struct ncx_mapping *it = ncx_mappings; it; it = it->next)
        evict_others (it, kept);
      held = spots->count;
    }
}
