/* Finding a rank's neighbours in a graph that no rank has seen whole.

   Each area is cut evenly among the ranks, and each keeps the directory of its
   own words.  A rank that has inspected a trip gives notice of the trip's
   variables to their directories, unless it runs the trip and keeps the
   directory itself, as it mostly does when the numbering is good.  A directory
   then tells each rank that touches a word of the trips that conflict there:

       rank 0 reads v[500] in trip 499  -->  directory of v[500], rank 1
       rank 1 writes it in trip 500          to rank 0: trip 500
                                             to rank 1: trip 499

   One trip of each kind is enough for border.c to find who sends what.

   Where trips are dealt out (dealing.c), the ranks know which words concern
   several of them, and give notice of all uses of those.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "graph/ranks/ranks.h"

enum
{
  WORD = 8,
  /* In place of a call: the runner has read the scalar as wiring.  */
  NO_CALL = UINT16_MAX,
  /* A notice costs as much as inspecting this many references.  */
  NOTICE_COST = 16,
  FREE_NOTICES = 4096,
  RUNNER_HASH = 20251 /* Odd, and about 0.618 of a sheet.  */
};

static uint64_t
count_words (const struct ncx_graph_area *area)
{
  return (area->extent.high - 1) / WORD - area->extent.low / WORD + 1;
}

static int
directory_of (const struct ncx_graph *graph, const struct ncx_graph_area *area,
              uintptr_t address)
{
  return ncx_span_holder (count_words (area), graph->rank_count,
                          address / WORD - area->extent.low / WORD);
}

/* Where in AREA the directory of RANK begins.  */

static uintptr_t
directory_start (const struct ncx_graph *graph,
                 const struct ncx_graph_area *area, int rank)
{
  uintptr_t start
      = (area->extent.low / WORD
         + ncx_span_start (count_words (area), graph->rank_count, rank))
        * WORD;
  return ncx_most ((int64_t)area->extent.low,
                   ncx_least ((int64_t)start, (int64_t)area->extent.high));
}

/* The bytes of AREA whose directory this rank keeps.  */

static struct ncx_extent
own_bytes (const struct ncx_graph *graph, const struct ncx_graph_area *area)
{
  return (struct ncx_extent){ directory_start (graph, area, graph->rank),
                              directory_start (graph, area, graph->rank + 1) };
}

/* The set of the scalars in those bytes, over all areas.  */

static uint64_t *
find_own_scalars (const struct ncx_graph *graph)
{
  uint64_t *own;
  NCX_TAKE (graph->arena, own, graph->scalar_count / 64);
  for (int i = 0; i < graph->area_count; i++)
    ncx_graph_mark (graph, own_bytes (graph, &graph->areas[i]), own);
  return own;
}

static const struct ncx_graph_area *
area_of (const struct ncx_graph *graph, const struct ncx_graph_loop_call *call,
         const struct ncx_reference *ref)
{
  return &graph->areas[call->spans[ref->operand].area];
}

void
ncx_graph_home_by_address (struct ncx_graph *graph)
{
  uint64_t *own = find_own_scalars (graph);
  NCX_TAKE (graph->arena, graph->homes, graph->scalar_count);
  for (uint32_t word = 0; word < graph->scalar_count / 64; word++)
    for (uint64_t bits = graph->written[word]; bits; bits &= bits - 1)
      graph->homes[word * 64 + __builtin_ctzll (bits)] = NCX_HOMELESS;
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (uint32_t trip = 0; call->kind == NCX_CALL_SUMS && trip < call->count;
         trip++)
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        if (ref->uses & NCX_OPERAND_SUM)
          graph->homes[*scalar]
              = 1
                + (ncx_bits_have (own, *scalar)
                       ? graph->rank
                       : directory_of (graph, area_of (graph, call, ref),
                                       ncx_scalar_address (graph, *scalar)));
  ncx_arena_give (graph->arena, own);
}

static void
add_notice (struct ncx_notices *notices, struct ncx_notice notice)
{
  if (notices->count >= notices->room)
    {
      notices->room = 2 * notices->count + FREE_NOTICES;
      notices->all
          = ncx_reallocate (notices->all, notices->room, sizeof notice);
    }
  notices->all[notices->count++] = notice;
}

/* A pass over the trips that this rank has inspected.  */
struct pass
{
  const struct ncx_graph *graph;
  struct ncx_notices *notices;
  /* Of trips that it alone runs, or of all if they are dealt out, only the
     scalars that are in this set, or those that are not, are noted.  */
  const uint64_t *scalars;
  bool is_replying;
  /* By a hash of scalar and runner: one more than the last notice's index.  */
  uint32_t *latest;
};

/* Of the trips that use a scalar alike, only the last is kept.  */

static void
note_use (const struct pass *pass, uint32_t scalar, struct ncx_notice notice)
{
  uint32_t shift = (uint32_t)(notice.runner - pass->graph->rank) * RUNNER_HASH;
  uint32_t *latest = &pass->latest[scalar ^ shift % NCX_SHEET_SCALARS];
  struct ncx_notice *last = *latest ? &pass->notices->all[*latest - 1] : NULL;
  if (last && last->runner == notice.runner && last->call == notice.call
      && last->uses == notice.uses && last->address == notice.address)
    last->trip = notice.trip;
  else
    {
      add_notice (pass->notices, notice);
      *latest = (uint32_t)pass->notices->count;
    }
}

static bool
touches_any (const struct ncx_graph_loop_call *call, uint32_t trip,
             const uint64_t *scalars)
{
  bool touches = false;
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    touches |= ncx_bits_have (scalars, *scalar);
  return touches;
}

static void
note_trip (const struct pass *pass, const struct ncx_graph_loop_call *call,
           uint32_t trip)
{
  const struct ncx_graph *graph = pass->graph;
  struct ncx_runners runners;
  ncx_runners_find (&runners, graph, call, trip);
  bool is_local = graph->owners
                  || (runners.count == 1 && runners.ranks[0] == graph->rank);
  struct ncx_notice notice = { .call = (uint16_t)(call - graph->calls),
                               .trip = ncx_trip_number (call, trip) };
  if (pass->is_replying && !is_local)
    return;
  for (int i = 0; !is_local && i < runners.count; i++)
    if ((notice.to = runners.ranks[i]) != graph->rank)
      add_notice (pass->notices, notice);
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    {
      if (is_local
          && ncx_bits_have (pass->scalars, *scalar) != pass->is_replying)
        continue;
      notice.uses = ref->uses;
      notice.scale = ref->scale;
      notice.address = ncx_scalar_address (graph, *scalar);
      notice.to
          = directory_of (graph, area_of (graph, call, ref), notice.address);
      for (int i = 0; i < runners.count; i++)
        if ((notice.runner = (uint16_t)runners.ranks[i])
                == graph->homes[*scalar] - 1
            || !ncx_reference_is_gathered (call, ref))
          note_use (pass, *scalar, notice);
    }
}

static void
note_trips (struct pass pass)
{
  const struct ncx_graph *graph = pass.graph;
  int64_t most = graph->reference_count * graph->rank_count / NOTICE_COST;
  most = pass.notices->count + ncx_least (most, INT32_MAX) + FREE_NOTICES;
  NCX_TAKE (graph->arena, pass.latest, graph->scalar_count);
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (uint32_t trip = 0; trip < call->count; trip++)
      {
        if (!pass.is_replying || touches_any (call, trip, pass.scalars))
          note_trip (&pass, call, trip);
        if (pass.notices->count > most)
          ncx_arena_fail (graph->arena, NCX_FALLBACK_COSTLY, 0, 0);
      }
  ncx_arena_give (graph->arena, pass.latest);
}

/* Note the wiring within BYTES of AREA, since another rank may write it.  */

static void
note_wiring (const struct ncx_graph *graph, const struct ncx_graph_area *area,
             struct ncx_extent bytes, struct ncx_notices *notices)
{
  int at, end = ncx_graph_find_sheets (graph, bytes, &at);
  for (; bytes.low < bytes.high && at < end; at++)
    {
      const struct ncx_sheet *sheet = graph->sheets[at];
      struct ncx_scalar_range range = ncx_sheet_range (sheet, bytes);
      for (uint32_t k = range.first; sheet->wired && k < range.end; k++)
        if (ncx_bits_have (sheet->wired, k))
          {
            uintptr_t address = sheet->base + (k << sheet->scale);
            add_notice (notices, (struct ncx_notice){
                                     .to = directory_of (graph, area, address),
                                     .runner = (uint16_t)graph->rank,
                                     .call = NO_CALL,
                                     .uses = NCX_OPERAND_WIRING,
                                     .scale = (uint16_t)sheet->scale,
                                     .address = address });
          }
    }
}

void
ncx_graph_give_notice (const struct ncx_graph *graph,
                       struct ncx_notices *notices)
{
  uint64_t *own = find_own_scalars (graph);
  note_trips ((struct pass){ graph, notices, own, false, NULL });
  ncx_arena_give (graph->arena, own);
  for (const struct ncx_graph_area *area = graph->areas;
       area != graph->areas + graph->area_count; area++)
    if (area->is_written)
      {
        struct ncx_extent all = area->extent, mine = own_bytes (graph, area);
        note_wiring (graph, area, (struct ncx_extent){ all.low, mine.low },
                     notices);
        note_wiring (graph, area, (struct ncx_extent){ mine.high, all.high },
                     notices);
      }
}

void
ncx_graph_give_notice_of (const struct ncx_graph *graph,
                          const uint64_t *scalars, struct ncx_notices *notices)
{
  note_trips ((struct pass){ graph, notices, scalars, true, NULL });
}

/* Add this rank's own uses of the scalars that NOTICES overlap, and pass on to
   REPLIES the trips that it is told to run.  */

static void
add_own_uses (const struct ncx_graph *graph, struct ncx_notices *notices,
              struct ncx_notices *replies)
{
  uint64_t *wanted;
  int64_t count = 0;
  NCX_TAKE (graph->arena, wanted, graph->scalar_count / 64);
  for (int64_t i = 0; i < notices->count; i++)
    if (notices->all[i].address)
      notices->all[count++] = notices->all[i];
    else
      add_notice (replies, notices->all[i]);
  notices->count = notices->room = count;
  for (int64_t i = 0; i < count; i++)
    {
      struct ncx_notice notice = notices->all[i];
      struct ncx_extent bytes
          = { notice.address, notice.address + (1U << notice.scale) };
      ncx_graph_mark (graph, bytes, wanted);
      if (notice.uses & NCX_OPERAND_WRITE)
        note_wiring (graph,
                     &graph->areas[ncx_graph_find_area (graph, bytes.low)],
                     bytes, notices);
    }
  note_trips ((struct pass){ graph, notices, wanted, true, NULL });
  ncx_arena_give (graph->arena, wanted);
}

/* By scalar, by call and by use, and then with the latest trip first.  */

static int
compare_notices (const void *left, const void *right)
{
  const struct ncx_notice *a = left, *b = right;
  const uint64_t keys[][2] = { { a->address, b->address },
                               { a->scale, b->scale },
                               { a->call, b->call },
                               { a->uses, b->uses },
                               { b->trip, a->trip } };
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    if (keys[i][0] != keys[i][1])
      return keys[i][0] < keys[i][1] ? -1 : 1;
  return 0;
}

/* Is NOTICE of scratch that the trip of the one BEFORE stores again?  */

static bool
is_overwritten (const struct ncx_notice *notice,
                const struct ncx_notice *before)
{
  return notice->uses & NCX_OPERAND_DEFINED && notice->uses == before->uses
         && notice->address == before->address
         && notice->scale == before->scale && notice->call == before->call
         && notice->trip < before->trip;
}

static void
tell (struct ncx_notices *replies, const struct ncx_notice *to,
      const struct ncx_notice *about)
{
  if (to->runner != about->runner && about->call != NO_CALL)
    add_notice (replies, (struct ncx_notice){ .to = to->runner,
                                              .call = about->call,
                                              .trip = about->trip });
}

/* Tell the runners of the COUNT NOTICES of one word of each other, where one
   writes.  Of scratch, only the last store matters.  */

static void
introduce (const struct ncx_notice *notices, int64_t count,
           struct ncx_notices *replies)
{
  for (int64_t w = 0, last = 0; w < count; w++)
    {
      if (!(notices[w].uses & NCX_OPERAND_WRITE)
          || is_overwritten (&notices[w], &notices[last]))
        continue;
      last = w;
      for (int64_t i = 0; i < count; i++)
        {
          tell (replies, &notices[i], &notices[w]);
          if (!(notices[i].uses & NCX_OPERAND_WRITE))
            tell (replies, &notices[w], &notices[i]);
        }
    }
}

void
ncx_graph_reply (const struct ncx_graph *graph, struct ncx_notices *notices,
                 struct ncx_notices *replies)
{
  if (!graph->owners)
    add_own_uses (graph, notices, replies);
  const struct ncx_notice *all = notices->all;
  if (notices->count)
    qsort (notices->all, notices->count, sizeof *all, compare_notices);
  for (int64_t first = 0, end = 0; first < notices->count; first = end)
    {
      while (end < notices->count
             && all[end].address / WORD == all[first].address / WORD)
        end++;
      introduce (all + first, end - first, replies);
    }
}
