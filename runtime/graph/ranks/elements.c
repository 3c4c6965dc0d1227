/* The elements of a graph that no rank has seen whole.  Ranks have different
   trips and scalars, but can all name an element of an array by its index.

   Each written area is taken for an array, whose stride is the greatest common
   divisor of the distances that its operands move.  Arrays of equal length are
   taken to describe the same things, so that cell[7].v, cell[7].gate and
   current[7] are one element.  Elements then serve as clusters do in a whole
   graph: a trip belongs to one, and links it with the others that it touches.

   A wrong guess makes only a worse cut, since scalars that overlap are always
   in the same element.  Nothing here communicates.  */

#include "core/fatal.h"
#include "core/range.h"
#include "graph/ranks/ranks.h"

enum
{
  SAMPLE_TRIPS = 64,
  /* An array may be scratch if the longest has this many times its elements.
   */
  SCRATCH_SHARE = 16,
  /* Tables by element must not dwarf the graph.  */
  ELEMENTS_PER_REFERENCE = 16,
  RECENT_LINKS = 4 /* Of a trip, which it does not repeat.  */
};

static void
sample_strides (const struct ncx_graph *graph,
                const struct ncx_graph_loop_call *call, int64_t *strides)
{
  for (uint32_t trip = 0; trip < call->count && trip < SAMPLE_TRIPS; trip++)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      {
        const struct ncx_operand_span *span = &call->spans[ref->operand];
        strides[span->area] = ncx_gcd (
            strides[span->area],
            (int64_t)(ncx_scalar_address (graph, *scalar) - span->hull.low));
      }
}

int64_t *
ncx_elements_find_strides (const struct ncx_graph *graph)
{
  int64_t *strides;
  NCX_TAKE (graph->arena, strides, graph->area_count);
  for (int k = 0; k < graph->call_count; k++)
    sample_strides (graph, &graph->calls[k], strides);
  return strides;
}

/* The size of the largest scalar in AREA.  */

static uintptr_t
alignment_of (const struct ncx_graph *graph, int area)
{
  int scale = 0;
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (int i = 0; i < call->graph_loop->operand_count; i++)
      if (call->spans[i].area == area)
        scale = (int)ncx_most (
            scale,
            __builtin_ctz (ncx_graph_loop_operands (call->graph_loop)[i].size
                           | 8));
  return (uintptr_t)1 << scale;
}

static struct ncx_element_array
shape_array (const struct ncx_graph *graph, int area, uintptr_t stride)
{
  struct ncx_extent extent = graph->areas[area].extent;
  uintptr_t alignment = alignment_of (graph, area);
  struct ncx_element_array array
      = { .origin = extent.low & -alignment,
          .stride = stride && stride % alignment == 0 ? stride : alignment };
  array.count = (int64_t)((extent.high - array.origin - 1) / array.stride + 1);
  return array;
}

void
ncx_elements_number (struct ncx_elements *elements,
                     const struct ncx_graph *graph, const int64_t *strides)
{
  struct ncx_element_array *arrays = elements->arrays
      = ncx_allocate (graph->area_count, sizeof *arrays);
  int64_t count = 0, longest = 0;
  for (int i = 0; i < graph->area_count; i++)
    if (graph->areas[i].is_written)
      {
        arrays[i] = shape_array (graph, i, strides[i]);
        int twin = 0;
        while (arrays[twin].count != arrays[i].count)
          twin++;
        arrays[i].first = twin < i ? arrays[twin].first : (uint32_t)count + 1;
        count += twin < i ? 0 : arrays[i].count;
        longest = ncx_most (longest, arrays[i].count);
      }
  for (int i = 0; i < graph->area_count; i++)
    arrays[i].is_scratch = arrays[i].count <= NCX_MAX_WIDTH
                           && arrays[i].count * SCRATCH_SHARE < longest;
  if (count >= INT32_MAX
      || count / ELEMENTS_PER_REFERENCE / graph->rank_count
             > graph->reference_count)
    ncx_arena_fail (graph->arena, NCX_FALLBACK_COSTLY, 0, 0);
  elements->count = (uint32_t)count;
}

/* The element that TRIP of CALL belongs to, or 0: that of the
   first variable that it writes, or else reads.  */

static uint32_t
anchor_of (const struct ncx_elements *elements, const struct ncx_graph *graph,
           const struct ncx_graph_loop_call *call, uint32_t trip)
{
  uint32_t anchor = 0;
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    {
      const struct ncx_element_array *array
          = ncx_elements_array (elements, call, ref);
      bool writes = ref->uses & NCX_OPERAND_WRITE;
      if (array->is_scratch || (anchor && !writes))
        continue;
      anchor = ncx_element_at (array, ncx_scalar_address (graph, *scalar));
      if (writes)
        break;
    }
  return anchor;
}

/* Add the links of TRIP at LINK, and return their end.  An edge with sums at
   both ends reads little else than those ends.  */

static struct ncx_cluster_link *
link_trip (const struct ncx_elements *elements, const struct ncx_graph *graph,
           const struct ncx_graph_loop_call *call, uint32_t trip,
           struct ncx_cluster_link *link)
{
  const struct ncx_cluster_link *first = link;
  uint32_t anchor = anchor_of (elements, graph, call, trip);
  bool is_edge = call->kind == NCX_CALL_SUMS
                 && ncx_trip_shape (call, trip)->sum_count > 1;
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    {
      const struct ncx_element_array *array
          = ncx_elements_array (elements, call, ref);
      if (array->is_scratch || (is_edge && !(ref->uses & NCX_OPERAND_WRITE)))
        continue;
      uint32_t element
          = ncx_element_at (array, ncx_scalar_address (graph, *scalar));
      bool is_new = element != anchor;
      for (int back = 1; back <= RECENT_LINKS && back <= link - first; back++)
        is_new &= link[-back].ends[1] != element;
      if (is_new)
        *link++ = (struct ncx_cluster_link){ { anchor, element } };
    }
  return link;
}

void
ncx_elements_link (const struct ncx_elements *elements,
                   struct ncx_graph *graph)
{
  struct ncx_cluster_link *link
      = NCX_TAKE_ROOM (graph->arena, graph->links, graph->reference_count, 0);
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (uint32_t trip = 0; trip < call->count; trip++)
      link = link_trip (elements, graph, call, trip, link);
  graph->link_count = link - graph->links;
}

void
ncx_elements_place_trips (const struct ncx_elements *elements,
                          struct ncx_graph *graph)
{
  graph->cluster_count = elements->count;
  for (struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    if (call->kind != NCX_CALL_SUMS)
      {
        NCX_TAKE (graph->arena, call->positions, call->count);
        for (uint32_t trip = 0; trip < call->count; trip++)
          call->positions[trip]
              = elements->positions[anchor_of (elements, graph, call, trip)];
      }
}

typedef void scalar_visitor (void *data, const struct ncx_element_array *array,
                             const struct ncx_sheet *sheet, uint32_t number);

/* VISIT each scalar of AREA that GRAPH writes or has as wiring, by its number
   in its sheet.  */

static inline void
visit_area (const struct ncx_elements *elements, const struct ncx_graph *graph,
            int area, scalar_visitor *visit, void *data)
{
  struct ncx_extent bytes = graph->areas[area].extent;
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; graph->areas[area].is_written && at < end; at++)
    {
      const struct ncx_sheet *sheet = graph->sheets[at];
      struct ncx_scalar_range range = ncx_sheet_range (sheet, bytes);
      for (uint32_t word = range.first / 64; word * 64 < range.end; word++)
        for (uint64_t bits = sheet->wired
                                 ? sheet->wired[word]
                                 : graph->written[sheet->first / 64 + word];
             bits; bits &= bits - 1)
          {
            uint32_t k = word * 64 + __builtin_ctzll (bits);
            if (k >= range.first && k < range.end)
              visit (data, &elements->arrays[area], sheet, k);
          }
    }
}

struct placing
{
  const uint32_t *by_element;
  uint32_t *by_scalar;
};

static void
place_scalar (void *data, const struct ncx_element_array *array,
              const struct ncx_sheet *sheet, uint32_t number)
{
  const struct placing *placing = data;
  if (!sheet->wired)
    placing->by_scalar[sheet->first + number]
        = placing->by_element[ncx_element_at (
            array, sheet->base + (number << sheet->scale))];
}

void
ncx_elements_place_scalars (const struct ncx_elements *elements,
                            struct ncx_graph *graph)
{
  NCX_TAKE (graph->arena, graph->positions, graph->scalar_count);
  struct placing placing = { elements->positions, graph->positions };
  for (int area = 0; area < graph->area_count; area++)
    visit_area (elements, graph, area, place_scalar, &placing);
}

static void
note_member (void *data, const struct ncx_element_array *array,
             const struct ncx_sheet *sheet, uint32_t number)
{
  struct ncx_member_uses *uses = data;
  uint64_t *bytes = sheet->wired ? uses->wired : uses->written;
  uintptr_t offset = (sheet->base + (number << sheet->scale) - array->origin)
                     % array->stride;
  bytes[offset / 64 % NCX_MEMBER_WORDS]
      |= ((UINT64_C (1) << (1 << sheet->scale)) - 1) << offset % 64;
}

struct ncx_member_uses *
ncx_elements_find_uses (const struct ncx_elements *elements,
                        const struct ncx_graph *graph)
{
  struct ncx_member_uses *uses;
  NCX_TAKE (graph->arena, uses, graph->area_count);
  for (int area = 0; area < graph->area_count; area++)
    visit_area (elements, graph, area, note_member, &uses[area]);
  return uses;
}
