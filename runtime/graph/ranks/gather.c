/* Bringing a divided graph's variables back to every rank's memory.  A rank
   sends those that its trips write, in runs that each say where they go, so no
   rank needs to know another's.  In an unsure area it sends only what has
   changed: a store that was never made may have the address of something that
   differs between ranks.  */

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "graph/ranks/ranks.h"
#include "mpi/rescue.h"
#include "mpi/world/world.h"

enum
{
  /* A run's header has its offset above its size.  */
  SIZE_BITS = 10,
  PIECE = 1 << 21, /* Bytes of the program's that go at once.  */
  MARGIN = 8       /* A scalar may begin before them.  */
};

struct packing
{
  const struct ncx_graph_plan *plan;
  uintptr_t origin; /* Of offsets.  */
  bool is_unsure;
  char *runs;
  size_t size;
  size_t last;     /* Where the last run is.  */
  uint32_t header; /* Its header, or 0.  */
};

static inline void
add_scalar (struct packing *out, uint32_t offset, const void *value, int scale)
{
  uint32_t size = out->header % (1U << SIZE_BITS);
  if (!size || (out->header >> SIZE_BITS) + size != offset
      || size >= (1U << SIZE_BITS) - MARGIN)
    {
      out->header = offset << SIZE_BITS;
      out->last = out->size;
      out->size += sizeof out->header;
    }
  out->header += 1U << scale;
  memcpy (out->runs + out->last, &out->header, sizeof out->header);
  ncx_scalar_copy (out->runs + out->size, value, scale);
  out->size += 1U << scale;
}

static void
pack_range (struct packing *out, struct ncx_scalar_range range)
{
  const struct ncx_graph_plan *plan = out->plan;
  const struct ncx_sheet *sheet = range.sheet;
  const uint32_t *slots = plan->slots + sheet->first;
  int scale = sheet->scale;
  size_t most = (range.end - range.first) * (sizeof out->header + MARGIN);
  out->runs = ncx_reallocate (out->runs, out->size + most + 1, 1);
  for (uint32_t k = range.first; k < range.end; k++)
    {
      __builtin_prefetch (
          plan->stores[scale]
          + ((size_t)slots[k + NCX_PREFETCH_DISTANCE / 4] << scale));
      if (ncx_bits_have (plan->graph.border->stored, sheet->first + k)
          && (!out->is_unsure || ncx_slot_take_change (plan, slots[k], scale)))
        add_scalar (out, (uint32_t)(sheet->base + (k << scale) - out->origin),
                    plan->stores[scale] + ((size_t)slots[k] << scale), scale);
    }
}

static void
unpack (const char *runs, size_t size, uintptr_t origin)
{
  for (const char *end = runs + size; runs != end;)
    {
      uint32_t header;
      memcpy (&header, runs, sizeof header);
      size_t length = header % (1U << SIZE_BITS);
      memcpy ((char *)origin + (header >> SIZE_BITS), runs + sizeof header,
              length);
      runs += sizeof header + length;
    }
}

static void
gather_piece (const struct ncx_graph_plan *plan, struct ncx_extent bytes,
              bool is_unsure, bool keeps)
{
  const struct ncx_graph *graph = &plan->graph;
  struct packing out
      = { .plan = plan, .origin = bytes.low - MARGIN, .is_unsure = is_unsure };
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; at < end; at++)
    if (ncx_sheet_has_variables (graph, graph->sheets[at]))
      pack_range (&out, ncx_sheet_range (graph->sheets[at], bytes));

  size_t starts[graph->rank_count + 1];
  ncx_graph_line_up (out.size, starts);
  char *all = ncx_reallocate (out.runs, starts[graph->rank_count] + 1, 1);
  memmove (all + starts[graph->rank], all, out.size);
  ncx_graph_share (all, starts, 1);
  if (keeps)
    unpack (all, starts[graph->rank_count], out.origin);
  free (all);
}

/* Send BYTES round, and store them at home if this rank KEEPS them.  */

static void
gather (const struct ncx_graph_plan *plan, struct ncx_extent bytes,
        bool is_unsure, bool keeps)
{
  for (uintptr_t low = bytes.low; low < bytes.high; low += PIECE)
    gather_piece (plan,
                  (struct ncx_extent){ low, bytes.high - low < PIECE
                                                ? bytes.high
                                                : low + PIECE },
                  is_unsure, keeps);
}

/* A rank forgets the changes of an unsure area as it packs them, so that waits
   until all ranks have come.  A rescue leaves all values at home.  */

void
ncx_graph_plan_gather (const struct ncx_graph_plan *plan,
                       struct ncx_extent bytes, bool is_unsure)
{
  const struct ncx_graph_loop *graph_loop = plan->graph.calls->graph_loop;
  const char *file = ncx_graph_loop_file (graph_loop);
  int line = graph_loop->region_line;
  const struct ncx_graph_area *area
      = &plan->graph.areas[ncx_graph_find_area (&plan->graph, bytes.low)];
  uint64_t digest
      = ncx_scramble (bytes.low - area->extent.low) + (bytes.high - bytes.low);

  if (ncx_world.size == 1)
    return;
  ncx_message_blame (file, line);
  if (!is_unsure)
    NCX_RESCUABLE (ncx_world_step (digest, file, line);
                   gather (plan, bytes, false, true));
  else if (ncx_rescue_meet (digest, file, line))
    gather (plan, bytes, true, true);
}

void
ncx_graph_gather_on_rank_0 (const struct ncx_graph_plan *plan,
                            const struct ncx_graph_area *area)
{
  gather (plan, area->extent, area->is_unsure, ncx_world.rank == 0);
}

static uint64_t
digest_bytes (struct ncx_extent bytes)
{
  uint64_t digest = 0;
  for (uintptr_t at = bytes.low; at < bytes.high; at += sizeof digest)
    {
      uint64_t word = 0;
      memcpy (&word, (const void *)at,
              ncx_least (sizeof word, (int64_t)(bytes.high - at)));
      digest += ncx_scramble (word + at);
    }
  return digest;
}

/* A sum, since the sheets of ranks begin at different scalars.  Partial graphs
   have different variables, and so take all the bytes.  */

uint64_t
ncx_graph_digest_home (const struct ncx_graph *graph, struct ncx_extent bytes)
{
  if (graph->is_partial)
    return digest_bytes (bytes);
  uint64_t digest = 0;
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; at < end; at++)
    {
      const struct ncx_sheet *sheet = graph->sheets[at];
      struct ncx_scalar_range range = ncx_sheet_range (sheet, bytes);
      if (!ncx_sheet_has_variables (graph, sheet))
        continue;
      for (uint32_t k = range.first; k < range.end; k++)
        if (graph->homes[sheet->first + k])
          {
            uintptr_t home = sheet->base + (k << sheet->scale);
            uint64_t value = 0;
            ncx_scalar_copy (&value, (const void *)home, sheet->scale);
            digest += ncx_scramble (value + ncx_scramble (home - bytes.low));
          }
    }
  return digest;
}
