/* Which sweeps are spread, and which arrays they write.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "graph/ranks-system.h"
#include "mpi/array.h"

/* The memory that shares its homes with what a contained TRACK touches.  */

static struct ncx_extent
storage_of (const struct ncx_track *track)
{
  struct ncx_extent block;
  return track->is_contained && ncx_storage_find (track->hull.low, &block)
             ? block
             : track->hull;
}

static bool
feeds (const struct ncx_rank_sweep *writer, const struct ncx_rank_sweep *user)
{
  NCX_FOR_EACH_TRACK (written, &writer->trace)
  NCX_FOR_EACH_TRACK (used, &user->trace)
  if (ncx_track_writes (written)
      && ncx_extent_overlaps (storage_of (written), used->hull))
    return true;
  return false;
}

/* Wiring has to stay whole on every rank.  */

static bool
rewires (const struct ncx_rank_system *system,
         const struct ncx_rank_sweep *member)
{
  for (struct ncx_rank_sweep *other = system->members; other;
       other = other->next)
    NCX_FOR_EACH_TRACK (track, &other->trace)
  if (track->role == NCX_SWEEP_WIRING
      && ncx_sweep_trace_find_writer (&member->trace, track))
    return true;
  return false;
}

static bool
is_drawn_in (const struct ncx_rank_system *system,
             const struct ncx_rank_sweep *member)
{
  NCX_FOR_EACH_SPREAD (other, system)
  if (feeds (other, member) || feeds (member, other))
    return true;
  return member->is_wired;
}

static void
choose_members (struct ncx_rank_system *system)
{
  struct ncx_rank_sweep *member;
  for (member = system->members; member; member = member->next)
    member->is_spread = false;
  for (bool grew = true; grew;)
    for (grew = false, member = system->members; member; member = member->next)
      if (!member->is_spread && is_drawn_in (system, member)
          && !rewires (system, member))
        grew = member->is_spread = true;
}

/* Widen EXTENT until no contained track lies partly in it.  */

static struct ncx_extent
widen (const struct ncx_rank_system *system, struct ncx_extent extent)
{
  for (uintptr_t size = 0; size != extent.high - extent.low;)
    {
      size = extent.high - extent.low;
      NCX_FOR_EACH_SPREAD (member, system)
      NCX_FOR_EACH_TRACK (track, &member->trace)
      if (track->is_contained && ncx_extent_overlaps (extent, track->hull))
        extent = ncx_extent_join (extent, track->hull);
    }
  return extent;
}

/* An element is as large as the shortest stride of any write, and the terms
   of a sum are not split.  */

static int64_t
find_unit (const struct ncx_rank_system *system, struct ncx_extent extent)
{
  int64_t unit = (int64_t)(extent.high - extent.low);
  NCX_FOR_EACH_SPREAD (member, system)
  NCX_FOR_EACH_TRACK (track, &member->trace)
  if (ncx_track_writes (track) && track->stride
      && ncx_extent_overlaps (extent, track->hull))
    unit = ncx_least (unit, llabs (track->stride));
  return unit;
}

static void
add_homes (struct ncx_rank_system *system, struct ncx_extent extent)
{
  struct ncx_homes *homes = ncx_allocate (1, sizeof *homes), **last;
  int64_t unit = find_unit (system, extent);
  *homes = (struct ncx_homes){
    .extent = extent,
    .unit = unit,
    .count = ((int64_t)(extent.high - extent.low) + unit - 1) / unit,
    .shift = unit & (unit - 1) ? NCX_NONE : __builtin_ctzll ((uint64_t)unit),
    .is_written = ncx_allocate ((size_t)unit, sizeof (bool)),
    .first = system->elements
  };
  system->elements += homes->count;
  for (last = &system->homes; *last; last = &(*last)->next)
    continue;
  *last = homes;
}

static void
mark_written_bytes (struct ncx_homes *homes, const struct ncx_track *track)
{
  int64_t distinct = track->stride % homes->unit ? track->count : 1;
  for (int64_t k = 0; k < distinct; k++)
    {
      int64_t offset
          = (int64_t)(ncx_track_address (track, k) - homes->extent.low);
      for (int byte = 0; byte < track->size; byte++)
        homes->is_written[(offset + byte) % homes->unit] = true;
    }
}

static void
place_track (const struct ncx_rank_system *system, struct ncx_track *track)
{
  track->homes = track->is_contained
                     ? ncx_homes_around (system->homes, track->hull.low)
                     : NULL;
  track->travels = false;
  NCX_FOR_EACH_SPREAD (member, system)
  track->travels
      |= ncx_sweep_trace_find_writer (&member->trace, track) != NULL;
  if (ncx_track_writes (track))
    mark_written_bytes (track->homes, track);
}

bool
ncx_rank_system_survey (struct ncx_rank_system *system)
{
  choose_members (system);
  system->elements = 0;
  NCX_FOR_EACH_SPREAD (member, system)
  NCX_FOR_EACH_TRACK (track, &member->trace)
  if (ncx_track_writes (track)
      && !ncx_homes_around (system->homes, track->hull.low))
    add_homes (system, widen (system, storage_of (track)));
  NCX_FOR_EACH_SPREAD (member, system)
  NCX_FOR_EACH_TRACK (track, &member->trace)
  place_track (system, track);
  return system->elements > 0 && system->elements < INT32_MAX;
}
