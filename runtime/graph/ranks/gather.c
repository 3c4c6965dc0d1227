/* Bringing a divided graph's variables back to every rank's memory.  Each
   travels behind a byte that says whether to store it: a store that was never
   made may have the address of something that differs between ranks.  */

#include <string.h>

#include "core/scramble.h"
#include "graph/ranks/ranks.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

enum
{
  PIECE = 1 << 19 /* Bytes of the program's that go at once.  */
};

enum pass
{
  MEASURE,
  PACK,
  PACK_CHANGES,
  UNPACK
};

/* Each of IOVECS, by rank, is advanced past the scalars that it has.  */

static void
visit_range (const struct ncx_graph_plan *plan, struct ncx_scalar_range range,
             enum pass pass, struct iovec *iovecs)
{
  const struct ncx_sheet *sheet = range.sheet;
  const uint16_t *homes = plan->graph.border->homes + sheet->first;
  int scale = sheet->scale;
  for (uint32_t k = range.first; k < range.end; k++)
    {
      if (!homes[k])
        continue;
      struct iovec *iovec = &iovecs[homes[k] - 1];
      size_t at = iovec->iov_len;
      char *buffer = iovec->iov_base,
           *home = (char *)sheet->base + (k << scale);
      iovec->iov_len += 1 + (1U << scale);
      if (pass == UNPACK && buffer[at])
        ncx_scalar_copy (home, buffer + at + 1, scale);
      else if (pass != MEASURE && pass != UNPACK
               && homes[k] == ncx_world.rank + 1)
        {
          size_t slot = plan->slots[sheet->first + k];
          ncx_scalar_copy (buffer + at + 1,
                           plan->stores[scale] + (slot << scale), scale);
          buffer[at] = (char)(pass == PACK
                              || ncx_slot_take_change (plan, slot, scale));
        }
    }
}

/* Sheets of different scales interleave differently on each rank.  */

static void
visit (const struct ncx_graph_plan *plan, struct ncx_extent bytes,
       enum pass pass, struct iovec *iovecs)
{
  int first, end = ncx_graph_find_sheets (&plan->graph, bytes, &first);
  for (int rank = 0; rank < ncx_world.size; rank++)
    iovecs[rank].iov_len = 0;
  for (int scale = 0; scale < NCX_SCALES; scale++)
    for (int at = first; at < end; at++)
      {
        const struct ncx_sheet *sheet = plan->graph.sheets[at];
        if (sheet->scale == scale
            && ncx_sheet_has_variables (&plan->graph, sheet))
          visit_range (plan, ncx_sheet_range (sheet, bytes), pass, iovecs);
      }
}

static void
gather_piece (const struct ncx_graph_plan *plan, struct ncx_extent bytes,
              enum pass packing, char *buffer)
{
  struct iovec iovecs[ncx_world.size];
  struct ncx_message messages[ncx_world.size];
  memset (iovecs, 0, sizeof iovecs);
  visit (plan, bytes, MEASURE, iovecs);
  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      iovecs[rank].iov_base = buffer;
      buffer += iovecs[rank].iov_len;
      messages[rank]
          = (struct ncx_message){ .iovecs = &iovecs[rank],
                                  .count = iovecs[rank].iov_len > 0,
                                  .bytes = (int64_t)iovecs[rank].iov_len };
    }
  visit (plan, bytes, packing, iovecs);
  ncx_collective_gather (messages);
  visit (plan, bytes, UNPACK, iovecs);
}

void
ncx_graph_plan_gather (const struct ncx_graph_plan *plan,
                       struct ncx_extent bytes, bool is_unsure)
{
  static char buffer[2 * (PIECE + 16)];
  const struct ncx_graph_loop *graph_loop = plan->graph.calls->graph_loop;
  ncx_message_blame (ncx_graph_loop_file (graph_loop),
                     graph_loop->region_line);
  for (uintptr_t low = bytes.low; low < bytes.high; low += PIECE)
    gather_piece (plan,
                  (struct ncx_extent){ low, bytes.high - low < PIECE
                                                ? bytes.high
                                                : low + PIECE },
                  is_unsure ? PACK_CHANGES : PACK, buffer);
}

/* A sum, since the sheets of ranks begin at different scalars.  */

uint64_t
ncx_graph_digest_home (const struct ncx_graph *graph, struct ncx_extent bytes)
{
  uint64_t digest = 0;
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; at < end; at++)
    {
      const struct ncx_sheet *sheet = graph->sheets[at];
      struct ncx_scalar_range range = ncx_sheet_range (sheet, bytes);
      if (!ncx_sheet_has_variables (graph, sheet))
        continue;
      for (uint32_t k = range.first; k < range.end; k++)
        if (graph->border->homes[sheet->first + k])
          {
            uintptr_t home = sheet->base + (k << sheet->scale);
            uint64_t value = 0;
            ncx_scalar_copy (&value, (const void *)home, sheet->scale);
            digest += ncx_scramble (value + ncx_scramble (home - bytes.low));
          }
    }
  return digest;
}
