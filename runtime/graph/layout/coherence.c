/* Keeping the program's arrays coherent with a layout's store.

   While a layout is active, the user's arrays are stale.  Before code outside
   the graph reads them, copy back the elements that it needs, or the whole
   area if it needs many.  A small outside write is noted as a patch, which the
   next graph loop copies in; after a larger one the whole area is.  So
   printing v[0] in every step moves one value, and a checkpoint moves all of
   v.  */

#include <string.h>

#include "core/float-modes.h"
#include "graph/layout/results.h"
#include "graph/layout/target.h"
#include "core/unhooked.h"
#include "threads/pool.h"

enum
{
  /* The largest access that is served by itself.  A larger write may be a
     `free', after which nothing must be stored there.  */
  SMALL_READ = 256,
  SMALL_WRITE = 8,
  /* An area allows one such outside access for each so many bytes.  */
  BYTES_PER_ACCESS = 1024,
  FREE_ACCESSES = 4
};

struct area_transfer
{
  const struct ncx_graph_plan *plan;
  struct ncx_extent bytes;
  bool goes_home;
  uint64_t *const *only; /* If not NULL, by scale: the slots to send.  */
  int first_sheet;
  bool is_unsure;
};

static void
transfer_sheet (void *data, int64_t index)
{
  const struct area_transfer *copying = data;
  const struct ncx_graph_plan *plan = copying->plan;
  const struct ncx_sheet *sheet
      = plan->graph.sheets[copying->first_sheet + index];
  struct ncx_scalar_range range = ncx_sheet_range (sheet, copying->bytes);
  if (!ncx_sheet_has_variables (&plan->graph, sheet))
    return;
  const uint32_t *slots = plan->slots + sheet->first;
  int scale = sheet->scale;
  for (uint32_t k = range.first; k < range.end; k++)
    {
      char *home = (char *)sheet->base + (k << scale);
      char *away = plan->stores[scale] + ((size_t)slots[k] << scale);
      __builtin_prefetch (
          plan->stores[scale]
          + ((size_t)slots[k + NCX_PREFETCH_DISTANCE / 4] << scale));
      if (!slots[k])
        continue;
      if (!copying->goes_home)
        ncx_scalar_copy (away, home, scale);
      else if (copying->only
                   ? !ncx_bits_have (copying->only[scale], slots[k])
                   : !ncx_bits_have (plan->graph.written, sheet->first + k))
        continue;
      bool has_changed = !copying->is_unsure
                         || ncx_slot_take_change (plan, slots[k], scale);
      if (copying->goes_home && has_changed)
        ncx_scalar_copy (home, away, scale);
    }
}

/* Copy the variables in some bytes of one area into the store, or back to the
   program's memory.  */

static void
transfer (struct area_transfer copying)
{
  if (copying.bytes.low >= copying.bytes.high)
    return;
  const struct ncx_graph *graph = &copying.plan->graph;
  copying.is_unsure
      = graph->areas[ncx_graph_find_area (graph, copying.bytes.low)].is_unsure;
  if (copying.goes_home)
    ncx_memory_note_write (copying.bytes);
  if (copying.goes_home && graph->border)
    return ncx_graph_plan_gather (copying.plan, copying.bytes,
                                  copying.is_unsure);
  int end = ncx_graph_find_sheets (graph, copying.bytes, &copying.first_sheet);
  if (copying.bytes.high - copying.bytes.low > SMALL_READ)
    ncx_pool_for (end - copying.first_sheet, transfer_sheet, &copying);
  else
    for (int i = 0; i < end - copying.first_sheet; i++)
      transfer_sheet (&copying, i);
}

/* Patches are newer at home, and are left out.  */

static void
send_home (const struct ncx_graph_plan *plan, struct ncx_extent bytes,
           uint64_t *const *only)
{
  struct area_transfer copying
      = { .plan = plan, .bytes = bytes, .goes_home = true, .only = only };
  for (int i = 0; i < plan->patch_count; i++)
    if (ncx_extent_overlaps (plan->patches[i], bytes))
      {
        copying.bytes.high = plan->patches[i].low;
        transfer (copying);
        if (copying.bytes.low < plan->patches[i].high)
          copying.bytes.low = plan->patches[i].high;
      }
  copying.bytes.high = bytes.high;
  transfer (copying);
}

/* Is there a call that writes AREA, and has not run since the area was taken
   in?  */

static bool
has_idle_writer (const struct ncx_graph_plan *plan, int area)
{
  for (const struct ncx_layout_schedule *schedule = plan->schedules;
       schedule != plan->schedules + plan->graph.call_count; schedule++)
    for (int i = 0; i < schedule->call->graph_loop->operand_count; i++)
      if (ncx_call_writes_in (schedule->call, i, area)
          && schedule->versions[i] != plan->coherence_states[area].version)
        return true;
  return false;
}

static void
mark_stored (const struct ncx_graph_plan *plan,
             const struct ncx_layout_schedule *schedule, int area)
{
  for (const struct ncx_trip_block *block = schedule->blocks;
       block != schedule->blocks + schedule->block_count; block++)
    {
      const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
      const uint32_t *slots = schedule->table + block->table;
      for (const struct ncx_reference *ref = shape->refs;
           ref != shape->refs + shape->width; ref++, slots += block->count)
        if (ncx_call_writes_in (schedule->call, ref->operand, area)
            && schedule->versions[ref->operand]
                   == plan->coherence_states[area].version)
          for (uint32_t i = 0; i < block->count; i++)
            ncx_bits_add (plan->stored[ref->scale], slots[i]);
    }
}

/* The memory of a call that has not run since the area came in may have been
   freed, so only what the others stored goes back.  A divided graph's area is
   freed as a whole.  */

static void
send_area_home (struct ncx_graph_plan *plan, int area)
{
  bool is_partial = !plan->graph.border && has_idle_writer (plan, area);
  for (int scale = 0; is_partial && scale < NCX_SCALES; scale++)
    memset (plan->stored[scale], 0, plan->slot_counts[scale] / 8 + 1);
  for (int i = 0; is_partial && i < plan->graph.call_count; i++)
    mark_stored (plan, &plan->schedules[i], area);
  send_home (plan, plan->graph.areas[area].extent,
             is_partial ? plan->stored : NULL);
  plan->coherence_states[area].is_home = true;
}

/* Remove the patches within AREA; if TAKEN, into the store.  */

static void
clear_patches (struct ncx_graph_plan *plan, int area, bool taken)
{
  struct ncx_extent extent = plan->graph.areas[area].extent;
  int kept = 0;
  for (int i = 0; i < plan->patch_count; i++)
    if (!ncx_extent_overlaps (plan->patches[i], extent))
      plan->patches[kept++] = plan->patches[i];
    else if (taken)
      transfer (
          (struct area_transfer){ .plan = plan, .bytes = plan->patches[i] });
  plan->patch_count = kept;
}

static void
add_patch (struct ncx_graph_plan *plan, struct ncx_extent bytes)
{
  int at = plan->patch_count++;
  for (; at > 0 && plan->patches[at - 1].low > bytes.low; at--)
    plan->patches[at] = plan->patches[at - 1];
  plan->patches[at] = bytes;
}

/* Should an outside access to BYTES of AREA move only those bytes?  Count it
   if it is small enough.  */

static bool
is_served_singly (struct ncx_graph_plan *plan, int area,
                  struct ncx_extent bytes, bool write)
{
  const struct ncx_graph_area *all = &plan->graph.areas[area];
  return all->is_written && all->extent.low <= bytes.low
         && bytes.high <= all->extent.high
         && bytes.high - bytes.low <= (write ? SMALL_WRITE : SMALL_READ)
         && (!write || plan->patch_count < NCX_MAX_PATCHES)
         && plan->coherence_states[area].outside_accesses++
                < FREE_ACCESSES
                      + (all->extent.high - all->extent.low)
                            / BYTES_PER_ACCESS;
}

/* Will a write of BYTES replace all of AREA, so that nothing need be copied
   back?  Only a bit-field's store keeps some of what it is said to write.  */

static bool
is_overwritten (struct ncx_extent area, struct ncx_extent bytes)
{
  return bytes.low <= area.low && area.high <= bytes.high
         && bytes.high - bytes.low > SMALL_READ && bytes.high != UINTPTR_MAX;
}

/* Serve an outside read or WRITE of BYTES, as far as they lie in AREA.  A
   patch is widened to whole scalars, since a scalar goes home as a whole.  */

static void
touch_area (struct ncx_graph_plan *plan, int area, struct ncx_extent bytes,
            bool write)
{
  struct ncx_layout_coherence *coherence = &plan->coherence_states[area];
  struct ncx_extent all = plan->graph.areas[area].extent;
  if (write ? !coherence->is_in : coherence->is_home)
    return;
  if (is_served_singly (plan, area, bytes, write))
    {
      bytes.low = (bytes.low & -8UL) > all.low ? bytes.low & -8UL : all.low;
      bytes.high = (bytes.high + 7) & -8UL;
      bytes.high = bytes.high < all.high ? bytes.high : all.high;
      if (!coherence->is_home)
        send_home (plan, bytes, NULL);
      if (write)
        add_patch (plan, bytes);
      return;
    }
  if (!coherence->is_home && !(write && is_overwritten (all, bytes)))
    send_area_home (plan, area);
  if (write)
    {
      coherence->is_home = true;
      coherence->is_in = false;
      clear_patches (plan, area, false);
    }
}

void
ncx_graph_plan_touch (struct ncx_graph_plan *plan, struct ncx_extent bytes,
                      bool write)
{
  const struct ncx_graph *graph = &plan->graph;
  for (int area = ncx_graph_find_area (graph, bytes.low);
       area < graph->area_count && graph->areas[area].extent.low < bytes.high;
       area++)
    touch_area (plan, area, bytes, write);
}

/* The order of areas by address is not the same on all ranks.  */

void
ncx_graph_plan_touch_all (struct ncx_graph_plan *plan, bool write)
{
  for (const struct ncx_graph_loop_call *call = plan->graph.calls;
       call != plan->graph.calls + plan->graph.call_count; call++)
    for (int i = 0; i < call->graph_loop->operand_count; i++)
      if (call->spans[i].area != NCX_NONE)
        touch_area (plan, call->spans[i].area,
                    (struct ncx_extent){ 0, UINTPTR_MAX }, write);
}

static bool
area_holds (const struct ncx_graph_plan *plan, int area)
{
  struct ncx_extent extent = plan->graph.areas[area].extent;
  if (!plan->coherence_states[area].is_in)
    return ncx_graph_holds (&plan->graph, extent);
  for (int i = 0; i < plan->patch_count; i++)
    if (ncx_extent_overlaps (plan->patches[i], extent)
        && !ncx_graph_holds (&plan->graph, plan->patches[i]))
      return false;
  return true;
}

static bool
is_first_in_area (const struct ncx_graph_loop_call *call, int operand)
{
  for (int i = operand; i-- > 0;)
    if (call->spans[i].area == call->spans[operand].area)
      return false;
  return call->spans[operand].area != NCX_NONE;
}

bool
ncx_graph_plan_holds (const struct ncx_graph_plan *plan,
                      const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  if (schedule->tally && schedule->tally->worker_count < ncx_pool_size ())
    return false;
  if (schedule->tiling.count && ncx_float_flushes_only_results ())
    return false; /* A tile adds each term to -0 first.  */
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    if (is_first_in_area (call, i) && !area_holds (plan, call->spans[i].area))
      return false;
  return true;
}

bool
ncx_graph_plan_is_current (const struct ncx_graph_plan *plan,
                           const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    if (call->spans[i].area != NCX_NONE
        && !plan->coherence_states[call->spans[i].area].is_in)
      return false;
  return !plan->patch_count;
}

uint64_t
ncx_graph_plan_digest (const struct ncx_graph_plan *plan,
                       const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  uint64_t digest = 0;
  for (int i = 0; plan->graph.border && i < call->graph_loop->operand_count;
       i++)
    {
      int area = call->spans[i].area;
      if (is_first_in_area (call, i) && plan->graph.areas[area].is_unsure
          && !plan->coherence_states[area].is_in)
        digest += ncx_graph_digest_home (&plan->graph,
                                         plan->graph.areas[area].extent);
    }
  return digest;
}

/* Make AREA current in the store, by copying in its patches or all of it.  */

static void
take_area_in (struct ncx_graph_plan *plan, int area)
{
  struct ncx_layout_coherence *coherence = &plan->coherence_states[area];
  struct ncx_extent extent = plan->graph.areas[area].extent;
  coherence->outside_accesses = 0;
  if (coherence->is_in)
    return clear_patches (plan, area, true);
  if (plan->graph.areas[area].is_written)
    transfer ((struct area_transfer){ .plan = plan, .bytes = extent });
  coherence->version++;
  coherence->is_in = true;
}

struct refill
{
  const struct ncx_graph_plan *plan;
  const struct ncx_layout_schedule *schedule;
};

static bool
is_stale (const struct ncx_graph_plan *plan,
          const struct ncx_layout_schedule *schedule, int operand)
{
  int area = schedule->call->spans[operand].area;
  return area != NCX_NONE && !plan->graph.areas[area].is_written
         && schedule->versions[operand]
                != plan->coherence_states[area].version;
}

static void
refill_block (void *data, int64_t number)
{
  const struct refill *copying = data;
  const struct ncx_graph *graph = &copying->plan->graph;
  const struct ncx_trip_block *block = &copying->schedule->blocks[number];
  const struct ncx_shape *shape
      = &copying->schedule->call->shapes[block->shape];
  const uint32_t *scalars = copying->schedule->table + block->table;
  uint64_t *column = copying->schedule->constants + block->constants;
  for (const struct ncx_reference *ref = shape->refs;
       ref != shape->refs + shape->width; ref++, scalars += block->count)
    {
      if (!ref->is_constant)
        continue;
      if (is_stale (copying->plan, copying->schedule, ref->operand))
        for (uint32_t i = 0; i < block->count; i++)
          ncx_scalar_copy (
              (char *)column + (i << ref->scale),
              (const void *)ncx_scalar_address (graph, scalars[i]),
              ref->scale);
      column += ((block->count << ref->scale) + 7) / 8;
    }
}

void
ncx_graph_plan_take_in (struct ncx_graph_plan *plan,
                        struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  bool needs_refill = false;
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    {
      int area = call->spans[i].area;
      if (area != NCX_NONE)
        take_area_in (plan, area);
      needs_refill |= is_stale (plan, schedule, i);
    }
  if (needs_refill)
    ncx_pool_for (schedule->block_count, refill_block,
                  &(struct refill){ plan, schedule });
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    {
      int area = call->spans[i].area;
      if (area == NCX_NONE)
        continue;
      schedule->versions[i] = plan->coherence_states[area].version;
      plan->coherence_states[area].is_home
          &= !ncx_call_writes_in (call, i, area);
    }
}
