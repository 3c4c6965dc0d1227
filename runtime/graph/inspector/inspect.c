/* The inspector of an inspector-executor loop, which gives each trip a level:
   one above that of any earlier trip that it conflicts with.  Trips of one
   level can run in parallel.

     x[1] = x[0];  x[3] = x[2];  x[4] = x[1] + x[3];     levels 0, 0, 1

   The compiler's inspector kernel reports the addresses of each trip without
   making its stores.  It runs twice: first to bound every access, and then to
   find the levels, with a shadow entry for each element of only the memory
   that is written.  */

#include <stdlib.h>

#include "graph/mapped.h"
#include "graph/inspector/schedule.h"

/* The first level free of the writes so far, and of all accesses so far.  */
struct shadow_entry
{
  uint32_t after_write, after_any;
};

struct level_shadow
{
  struct ncx_extent extent;
  struct shadow_entry *entries;
};

struct touch
{
  struct shadow_entry *entry;
  bool is_write;
};

struct inspector
{
  struct ncx_batch batch; /* First, for ncx_inspected_note.  */
  const struct ncx_inspected_access *accesses;
  int access_count;
  struct ncx_inspection *found;
  enum ncx_fallback failure;
  int64_t trip;
  struct ncx_mapped mapped;
  int *writers, writer_count;

  /* In the second run only.  */
  struct level_shadow *shadows;
  int shadow_count;
  int shift; /* An entry stands for 2^SHIFT bytes.  */
  struct touch *touches;
  size_t touch_count, touch_capacity;
};

static bool
fail (struct inspector *in, enum ncx_fallback why)
{
  in->failure = why;
  return false;
}

static bool
is_never_written (struct inspector *in, int access, struct ncx_extent bytes)
{
  for (int i = 0; i < in->writer_count; i++)
    if (ncx_extent_overlaps (bytes, in->found->hulls[in->writers[i]]))
      {
        in->found->lines[0] = in->accesses[in->writers[i]].line;
        in->found->lines[1] = in->accesses[access].line;
        return fail (in, NCX_FALLBACK_OVERLAP);
      }
  return true;
}

/* In the first run, widen the hull of ACCESS by BYTES.  If it is a read of
   wiring, the inspector is about to make it, so it must neither fault nor find
   a value that an earlier trip would have changed.  */

static bool
bound (struct inspector *in, int access, struct ncx_extent bytes)
{
  struct ncx_extent *hull = &in->found->hulls[access];
  if (bytes.high < bytes.low)
    return fail (in, NCX_FALLBACK_UNBOUNDED);
  *hull = ncx_extent_join (*hull, bytes);
  if (in->accesses[access].role != NCX_INSPECTED_WIRING)
    return true;
  return ncx_mapped_has (&in->mapped, bytes.low, bytes.high - bytes.low)
             ? is_never_written (in, access, bytes)
             : fail (in, NCX_FALLBACK_UNBOUNDED);
}

static bool
touch (struct inspector *in, struct shadow_entry *entry, bool is_write)
{
  if (in->touch_count == in->touch_capacity)
    {
      in->touch_capacity = 2 * in->touch_capacity + 64;
      void *more = reallocarray (in->touches, in->touch_capacity,
                                 sizeof *in->touches);
      if (!more)
        return fail (in, NCX_FALLBACK_MEMORY);
      in->touches = more;
    }
  in->touches[in->touch_count++] = (struct touch){ entry, is_write };
  return true;
}

static bool
touch_shadow (struct inspector *in, const struct level_shadow *shadow,
              struct ncx_extent bytes, bool is_write)
{
  struct ncx_extent all = shadow->extent;
  if (!ncx_extent_overlaps (bytes, all))
    return true;
  uintptr_t low = bytes.low > all.low ? bytes.low - all.low : 0;
  uintptr_t high = (bytes.high < all.high ? bytes.high : all.high) - all.low;
  for (uintptr_t at = low >> in->shift; at <= (high - 1) >> in->shift; at++)
    if (!touch (in, &shadow->entries[at], is_write))
      return false;
  return true;
}

/* In the second run, note the shadow entries that BYTES cover.  */

static bool
order (struct inspector *in, int role, struct ncx_extent bytes)
{
  if (role <= NCX_INSPECTED_WIRING)
    return true;
  for (int i = 0; i < in->shadow_count; i++)
    if (!touch_shadow (in, &in->shadows[i], bytes,
                       role == NCX_INSPECTED_WRITE))
      return false;
  return true;
}

static uint32_t
greater (uint32_t a, uint32_t b)
{
  return a > b ? a : b;
}

/* Give the trip that has ended its level, and mark the entries that it
   touched.  */

static void
settle_trip (struct inspector *in)
{
  const struct touch *end = in->touches + in->touch_count;
  uint32_t level = 0;
  for (const struct touch *at = in->touches; at != end; at++)
    level = greater (level, at->is_write ? at->entry->after_any
                                         : at->entry->after_write);
  for (const struct touch *at = in->touches; at != end; at++)
    {
      at->entry->after_any = greater (at->entry->after_any, level + 1);
      if (at->is_write)
        at->entry->after_write = level + 1;
    }
  in->touch_count = 0;
  in->found->levels[in->trip] = level;
  in->found->level_count = greater (in->found->level_count, level + 1);
}

bool
ncx_inspected_note (struct ncx_batch *batch, int access, const void *address)
{
  struct inspector *in = (struct inspector *)batch;
  if (access == NCX_NONE)
    {
      if (in->shadows)
        settle_trip (in);
      in->trip++;
      return true;
    }
  struct ncx_extent bytes
      = { (uintptr_t)address, (uintptr_t)address + in->accesses[access].size };
  return in->shadows ? order (in, in->accesses[access].role, bytes)
                     : bound (in, access, bytes);
}

static bool
run_inspector (struct inspector *in, const struct ncx_inspected_call *call)
{
  in->batch = (struct ncx_batch){ .end = call->count };
  in->trip = 0;
  call->inspect (call->args, &in->batch);
  return !in->failure
         && (in->trip == call->count || fail (in, NCX_FALLBACK_GUARD));
}

static bool
wiring_is_fixed (struct inspector *in)
{
  for (int i = 0; i < in->access_count; i++)
    if (in->accesses[i].role <= NCX_INSPECTED_WIRING
        && !is_never_written (in, i, in->found->hulls[i]))
      return false;
  return true;
}

/* Keep the shadows disjoint, so that a byte has one entry.  */

static void
add_shadow (struct inspector *in, struct ncx_extent extent)
{
  for (int i = 0; i < in->shadow_count; i++)
    if (ncx_extent_overlaps (extent, in->shadows[i].extent))
      {
        extent = ncx_extent_join (extent, in->shadows[i].extent);
        in->shadows[i] = in->shadows[--in->shadow_count];
        i = -1;
      }
  in->shadows[in->shadow_count++].extent = extent;
}

static bool
make_shadows (struct inspector *in)
{
  in->shift = 3;
  for (int i = 0; i < in->writer_count; i++)
    {
      const struct ncx_inspected_access *access
          = &in->accesses[in->writers[i]];
      while (1 << in->shift > access->size)
        in->shift--;
      add_shadow (in, in->found->hulls[in->writers[i]]);
    }
  for (int i = 0; i < in->shadow_count; i++)
    {
      struct level_shadow *shadow = &in->shadows[i];
      size_t entries
          = ((shadow->extent.high - shadow->extent.low) >> in->shift) + 1;
      shadow->entries = entries <= UINT32_MAX
                            ? calloc (entries, sizeof (struct shadow_entry))
                            : NULL;
      if (!shadow->entries)
        return false;
    }
  return true;
}

static bool
prepare_levels (struct inspector *in, const struct ncx_inspected_call *call)
{
  struct ncx_inspection *found = in->found;
  found->levels = calloc ((size_t)call->count, sizeof (uint32_t));
  in->shadows = calloc ((size_t)in->access_count, sizeof *in->shadows);
  return (found->levels && in->shadows && make_shadows (in))
         || fail (in, NCX_FALLBACK_MEMORY);
}

enum ncx_fallback
ncx_inspected_inspect (const struct ncx_inspected_call *call,
                       struct ncx_inspection *found)
{
  int count = call->inspected->access_count, writers[count];
  struct inspector in = { .accesses = ncx_inspected_accesses (call->inspected),
                          .access_count = count,
                          .found = found,
                          .writers = writers };
  for (int i = 0; i < count; i++)
    if (in.accesses[i].role == NCX_INSPECTED_WRITE)
      writers[in.writer_count++] = i;
  found->hulls = calloc ((size_t)count, sizeof *found->hulls);
  if (!found->hulls)
    return NCX_FALLBACK_MEMORY;

  if (run_inspector (&in, call) && wiring_is_fixed (&in)
      && prepare_levels (&in, call))
    run_inspector (&in, call);
  for (int i = 0; i < in.shadow_count; i++)
    free (in.shadows[i].entries);
  free (in.shadows);
  free (in.touches);
  return in.failure;
}

void
ncx_inspection_release (struct ncx_inspection *found)
{
  free (found->hulls);
  free (found->levels);
}
