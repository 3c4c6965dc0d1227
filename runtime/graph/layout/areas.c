/* Mapping between a graph's scalars and the program's memory.  Scalars are
   grouped in sheets, which are searched by address.  The hulls of operands
   that overlap are merged into areas, in practice arrays, which move in and
   out of a layout as a whole.  The wiring is copied here, and later compared
   with its copy.  */

#include <stdlib.h>
#include <string.h>

#include "graph/layout/graph.h"
#include "map/mapping.h"
#include "threads/pool.h"

enum
{
  LARGEST_SHEET = NCX_SHEET_SCALARS << (NCX_SCALES - 1)
};

static int
compare_sheets (const void *left, const void *right)
{
  uintptr_t a = (*(struct ncx_sheet *const *)left)->base;
  uintptr_t b = (*(struct ncx_sheet *const *)right)->base;
  return (a > b) - (a < b);
}

/* How many sheets start below ADDRESS?  */

static int
count_below (const struct ncx_graph *graph, uintptr_t address)
{
  int low = 0, high = graph->sheet_count;
  while (low < high)
    {
      int middle = (low + high) / 2;
      if (graph->sheets[middle]->base < address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

int
ncx_graph_find_sheets (const struct ncx_graph *graph, struct ncx_extent bytes,
                       int *first)
{
  *first = count_below (graph, bytes.low & -(uintptr_t)LARGEST_SHEET);
  return count_below (graph, bytes.high);
}

int
ncx_graph_find_area (const struct ncx_graph *graph, uintptr_t address)
{
  int area = 0;
  for (int end = graph->area_count; area < end;)
    {
      int middle = (area + end) / 2;
      if (graph->areas[middle].extent.high <= address)
        area = middle + 1;
      else
        end = middle;
    }
  return area;
}

struct ncx_scalar_range
ncx_sheet_range (const struct ncx_sheet *sheet, struct ncx_extent bytes)
{
  uintptr_t size = (uintptr_t)NCX_SHEET_SCALARS << sheet->scale;
  if (!ncx_extent_overlaps (
          bytes, (struct ncx_extent){ sheet->base, sheet->base + size }))
    return (struct ncx_scalar_range){ sheet, 0, 0 };
  uintptr_t low = bytes.low > sheet->base ? bytes.low - sheet->base : 0;
  uintptr_t high
      = bytes.high - sheet->base < size ? bytes.high - sheet->base : size;
  return (struct ncx_scalar_range){ sheet, (uint32_t)(low >> sheet->scale),
                                    (uint32_t)((high - 1) >> sheet->scale)
                                        + 1 };
}

bool
ncx_graph_overlaps (const struct ncx_graph *graph, struct ncx_extent bytes,
                    const uint64_t *scalars)
{
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; at < end; at++)
    {
      const struct ncx_sheet *sheet = graph->sheets[at];
      struct ncx_scalar_range range = ncx_sheet_range (sheet, bytes);
      if (ncx_sheet_has_variables (graph, sheet))
        for (uint32_t scalar = range.first; scalar < range.end; scalar++)
          if (ncx_bits_have (scalars, sheet->first + scalar))
            return true;
    }
  return false;
}

void
ncx_graph_mark (const struct ncx_graph *graph, struct ncx_extent bytes,
                uint64_t *scalars)
{
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; bytes.low < bytes.high && at < end; at++)
    {
      const struct ncx_sheet *sheet = graph->sheets[at];
      struct ncx_scalar_range range = ncx_sheet_range (sheet, bytes);
      if (ncx_sheet_has_variables (graph, sheet))
        for (uint32_t scalar = range.first; scalar < range.end; scalar++)
          ncx_bits_add (scalars, sheet->first + scalar);
    }
}

/* Compare the wiring in RANGE with its snapshot, or else TAKE that.  Runs of
   scalars go at once.  */

static bool
visit_wiring (struct ncx_scalar_range range, bool take)
{
  const struct ncx_sheet *sheet = range.sheet;
  char *kept = sheet->snapshot;
  for (uint32_t word = 0; word * 64 < range.end; word++)
    for (uint64_t bits = sheet->wired[word]; bits;)
      {
        uint64_t rest = bits & (bits + (bits & -bits));
        uint32_t first = word * 64 + __builtin_ctzll (bits);
        uint32_t end = word * 64 + 64 - __builtin_clzll (bits ^ rest);
        uint32_t low = first > range.first ? first : range.first;
        uint32_t high = end < range.end ? end : range.end;
        char *copy = kept + ((size_t)(low - first) << sheet->scale);
        const char *now = (const char *)sheet->base + (low << sheet->scale);
        size_t size = low < high ? (high - low) << sheet->scale : 0;
        if (take)
          memcpy (copy, now, size);
        else if (size && memcmp (copy, now, size) != 0)
          return false;
        kept += (end - first) << sheet->scale;
        bits = rest;
      }
  return true;
}

static void
copy_wiring (struct ncx_graph *graph, struct ncx_sheet *sheet)
{
  size_t count = 0;
  for (int word = 0; word < NCX_SHEET_SCALARS / 64; word++)
    count += __builtin_popcountll (sheet->wired[word]);
  NCX_TAKE (graph->arena, sheet->snapshot, count << sheet->scale);
  visit_wiring ((struct ncx_scalar_range){ sheet, 0, NCX_SHEET_SCALARS },
                true);
}

static bool
is_mapped (struct ncx_scalar_range range)
{
  const struct ncx_sheet *sheet = range.sheet;
  for (uintptr_t page = (range.first << sheet->scale) / NCX_SHEET_PAGE;
       page * NCX_SHEET_PAGE < range.end << sheet->scale; page++)
    if (sheet->pages[0] >> page & 1
        && !ncx_storage_is_accessible (sheet->base + page * NCX_SHEET_PAGE, 1,
                                       sheet->pages[1] >> page & 1))
      return false;
  return true;
}

bool
ncx_graph_holds (const struct ncx_graph *graph, struct ncx_extent bytes)
{
  struct ncx_extent block;
  bool is_allocated
      = ncx_storage_find (bytes.low, &block) && bytes.high <= block.high;
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; at < end; at++)
    {
      struct ncx_scalar_range range
          = ncx_sheet_range (graph->sheets[at], bytes);
      if ((!is_allocated && !is_mapped (range))
          || (range.sheet->wired && !visit_wiring (range, false)))
        return false;
    }
  return true;
}

struct area_claim
{
  struct ncx_operand_span *span;
  int uses;
};

static int
compare_claims (const void *left, const void *right)
{
  uintptr_t a = ((const struct area_claim *)left)->span->hull.low;
  uintptr_t b = ((const struct area_claim *)right)->span->hull.low;
  return (a > b) - (a < b);
}

static struct area_claim *
list_claims (struct ncx_graph *graph, size_t *count)
{
  struct area_claim *claims = NULL;
  for (struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (int i = 0; i < call->graph_loop->operand_count; i++)
      {
        int uses = ncx_graph_loop_operands (call->graph_loop)[i].uses;
        call->spans[i].area = NCX_NONE;
        NCX_RESERVE (graph->arena, claims, *count + 1);
        if (!(uses & NCX_OPERAND_FIXED) && call->spans[i].hull.high)
          claims[(*count)++] = (struct area_claim){ &call->spans[i], uses };
      }
  qsort (claims, *count, sizeof *claims, compare_claims);
  return claims;
}

/* A mapped file must have its values however the program ends, so they cannot
   stay in a layout.  */

static void
merge_hulls (struct ncx_graph *graph)
{
  size_t count = 0;
  struct area_claim *claims = list_claims (graph, &count);
  struct ncx_graph_area *area = NCX_TAKE (graph->arena, graph->areas, count);
  for (size_t i = 0; i < count; i++)
    {
      struct ncx_operand_span *span = claims[i].span;
      if (!ncx_extent_overlaps (area->extent, span->hull))
        area = &graph->areas[graph->area_count++];
      area->extent = ncx_extent_join (area->extent, span->hull);
      area->is_written |= !!(claims[i].uses & NCX_OPERAND_WRITE);
      area->is_unsure |= !!(claims[i].uses & NCX_OPERAND_UNSURE);
      span->area = graph->area_count - 1;
    }
  for (size_t i = 0; i < count; i++)
    if (claims[i].uses & NCX_OPERAND_TABLE
        && graph->areas[claims[i].span->area].is_written)
      ncx_arena_fail (graph->arena, NCX_FALLBACK_OVERLAP, 0, 0);
    else if (claims[i].uses & NCX_OPERAND_WRITE
             && ncx_mapping_at (claims[i].span->hull.low))
      ncx_arena_fail (graph->arena, NCX_FALLBACK_UNBOUNDED, 0, 0);
  ncx_arena_give (graph->arena, claims);
}

static void
find_variables (const struct ncx_graph *graph,
                const struct ncx_graph_loop_call *call,
                struct ncx_shape *shape)
{
  NCX_TAKE (graph->arena, shape->variables, shape->width + 1);
  for (int k = 0; k < shape->width; k++)
    {
      struct ncx_reference *ref = &shape->refs[k];
      if (ref->uses & NCX_OPERAND_OUTPUT)
        continue;
      ref->is_constant
          = !graph->areas[call->spans[ref->operand].area].is_written;
      if (!ref->is_constant && ref->same == k)
        shape->variables[shape->variable_count++] = *ref;
    }
}

static bool
meets_written_area (const struct ncx_graph *graph,
                    const struct ncx_sheet *sheet)
{
  struct ncx_extent bytes
      = { sheet->base, sheet->base + (NCX_SHEET_SCALARS << sheet->scale) };
  for (int area = ncx_graph_find_area (graph, bytes.low);
       area < graph->area_count && graph->areas[area].extent.low < bytes.high;
       area++)
    if (graph->areas[area].is_written)
      return true;
  return false;
}

struct renumbering
{
  const struct ncx_graph_loop_call *call;
  uint32_t *shifts; /* By a sheet's old number: what to add to its scalars.  */
};

static void
renumber_scalars (void *data, int64_t number)
{
  const struct renumbering *renumbering = data;
  uint32_t *scalar = renumbering->call->batches[number].scalars;
  for (size_t i = 0, end = renumbering->call->batches[number].count; i < end;
       i++)
    scalar[i] += renumbering->shifts[scalar[i] >> NCX_SHEET_BITS];
}

/* Tables by scalar then need no room for a matrix's coefficients, say.  */

static void
number_constants_last (struct ncx_graph *graph)
{
  struct renumbering renumbering;
  uint32_t next = 0;
  NCX_TAKE (graph->arena, renumbering.shifts,
            graph->scalar_count >> NCX_SHEET_BITS);
  NCX_TAKE (graph->arena, graph->numbered,
            graph->scalar_count >> NCX_SHEET_BITS);
  for (int constants = 0; constants < 2; constants++)
    {
      graph->scalar_count = next;
      for (int i = 0; i < graph->sheet_count; i++)
        {
          struct ncx_sheet *sheet = graph->sheets[i];
          if (sheet->wired || meets_written_area (graph, sheet) == constants)
            continue;
          renumbering.shifts[sheet->first >> NCX_SHEET_BITS]
              = next - sheet->first;
          graph->numbered[next >> NCX_SHEET_BITS] = sheet;
          sheet->first = next;
          next += NCX_SHEET_SCALARS;
        }
    }
  for (renumbering.call = graph->calls;
       renumbering.call != graph->calls + graph->call_count;
       renumbering.call++)
    ncx_pool_for (ncx_call_batch_count (renumbering.call), renumber_scalars,
                  &renumbering);
  ncx_arena_give (graph->arena, renumbering.shifts);
}

void
ncx_graph_find_areas (struct ncx_graph *graph)
{
  if (!graph->scalar_count)
    ncx_arena_fail (graph->arena, NCX_FALLBACK_COSTLY, 0, 0);
  qsort (graph->sheets, graph->sheet_count, sizeof (struct ncx_sheet *),
         compare_sheets);
  for (int i = 0; i < graph->sheet_count; i++)
    if (graph->sheets[i]->wired)
      copy_wiring (graph, graph->sheets[i]);
  merge_hulls (graph);
  number_constants_last (graph);
  for (int i = 0; i < graph->call_count; i++)
    for (int k = 0; k < graph->calls[i].shape_count; k++)
      find_variables (graph, &graph->calls[i], &graph->calls[i].shapes[k]);
}
