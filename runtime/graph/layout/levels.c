/* The dependence analysis of a recorded step, on sets of scalars.

   A call is free if no trip depends on another, or has only sums in common, or
   else is sorted into levels, each trip above those that it conflicts with.
   A scalar that several trips store, and none reads before it has, is scratch:
   only the last of them keeps its value.
   Consecutive calls that do not conflict share a phase.  No plan is made for a
   step that writes its own wiring or is mostly a chain.  */

#include "core/environment.h"
#include "core/float-modes.h"
#include "graph/layout/graph.h"
#include "threads/pool.h"

enum
{
  /* A call whose levels have fewer trips than this, on average, is a chain. */
  CHAIN_WIDTH = 8,
  /* Chains may be this fraction of a step's trips.  */
  CHAIN_SHARE = 32
};

/* What some trips of a call do to 64 scalars.  What a trip stores before it
   reads is not READ.  */
struct usage
{
  uint64_t read, stored, summed;
  uint64_t updated;            /* Stored after a read.  */
  uint64_t restored, resummed; /* By several trips.  */
};

/* Sets of scalars.  */
struct sets
{
  size_t words;
  struct usage *usage;                     /* By the present call.  */
  uint64_t *written;                       /* Likewise.  */
  uint64_t *phase_written, *phase_touched; /* By those before it.  */
  uint64_t *touched;                       /* By any.  */
};

/* Sums are added in order by one loop, which wants them all of one type.  A
   trip may then run twice, so it must not read a value that it replaces.  */

static bool
can_gather (const struct ncx_graph_loop_call *call)
{
  const struct ncx_operand *operands
      = ncx_graph_loop_operands (call->graph_loop);
  const struct ncx_operand *sum = NULL;
  for (int i = 0; i < call->shape_count; i++)
    for (int k = 0; k < call->shapes[i].width; k++)
      {
        const struct ncx_reference *ref = &call->shapes[i].refs[k];
        const struct ncx_operand *operand = &operands[ref->operand];
        if (ref->uses & NCX_OPERAND_SUM)
          sum = sum ? sum : operand;
        if (ref->uses & NCX_OPERAND_SUM
                ? operand->size != sum->size
                      || operand->is_real != sum->is_real
                : ncx_reference_is_exposed (ref)
                      && ref->uses & NCX_OPERAND_WRITE)
          return false;
      }
  return true;
}

static uint64_t
scratch_of (const struct usage *usage)
{
  return usage->restored & ~(usage->summed | usage->read | usage->updated);
}

/* Take the scratch scalars from all trips of CALL but the last that has
   each.  */

static void
privatise (struct ncx_arena *arena, const struct sets *sets,
           const struct ncx_graph_loop_call *call)
{
  uint64_t *kept;
  NCX_TAKE (arena, kept, sets->words);
  for (uint32_t trip = call->count; trip-- > 0;)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      if (ncx_bits_have (kept, *scalar))
        ncx_trip_scalars (call, trip)[ref->same] = NCX_NO_SCALAR;
      else if (scratch_of (&sets->usage[*scalar / 64]) >> *scalar % 64 & 1)
        ncx_bits_add (kept, *scalar);
  ncx_arena_give (arena, kept);
}

/* Each span of a call's trips has sets of its own, until they are merged.  */
struct census
{
  const struct sets *sets;
  const struct ncx_graph_loop_call *call;
  int spans;
  struct usage *others; /* Those of all spans but the first.  */
};

static void
count_span (void *data, int64_t span)
{
  const struct census *in = data;
  const struct ncx_graph_loop_call *call = in->call;
  struct usage *all
      = span ? in->others + (span - 1) * in->sets->words : in->sets->usage;
  for (uint32_t trip = ncx_span_start (call->count, in->spans, span),
                end = ncx_span_start (call->count, in->spans, span + 1);
       trip < end; trip++)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      {
        struct usage *usage = &all[*scalar / 64];
        uint64_t bit = UINT64_C (1) << *scalar % 64;
        if (ref->uses & NCX_OPERAND_SUM)
          {
            usage->resummed |= usage->summed & bit;
            usage->summed |= bit;
          }
        else if (ref->uses & NCX_OPERAND_WRITE)
          {
            usage->restored |= usage->stored & bit;
            usage->updated |= ncx_reference_is_exposed (ref) ? bit : 0;
            usage->stored |= bit;
          }
        else
          usage->read |= bit;
      }
}

static void
merge_span (void *data, int64_t span)
{
  const struct census *in = data;
  size_t words = in->sets->words;
  for (int copy = 0; copy < in->spans - 1; copy++)
    for (size_t i = ncx_span_start (words, in->spans, span),
                end = ncx_span_start (words, in->spans, span + 1);
         i < end; i++)
      {
        struct usage *own = &in->sets->usage[i];
        const struct usage *other = &in->others[copy * words + i];
        own->restored |= other->restored | (own->stored & other->stored);
        own->resummed |= other->resummed | (own->summed & other->summed);
        own->read |= other->read;
        own->stored |= other->stored;
        own->summed |= other->summed;
        own->updated |= other->updated;
      }
}

/* Enter CALL's reads, stores and sums in SETS.  The threads' copies take no
   more memory than its references.  */

static void
find_usage (struct ncx_arena *arena, const struct sets *sets,
            const struct ncx_graph_loop_call *call)
{
  struct census census = { sets, call, ncx_spans_for (call->count), NULL };
  size_t most = 1
                + call->reference_count * sizeof (uint32_t)
                      / (sets->words * sizeof (struct usage) + 1);
  if ((size_t)census.spans > most && ncx_settings.min_work)
    census.spans = (int)most;
  NCX_TAKE (arena, census.others, (census.spans - 1) * sets->words);
  ncx_pool_for (census.spans, count_span, &census);
  ncx_pool_for (census.spans, merge_span, &census);
  ncx_arena_give (arena, census.others);
}

/* Tell from SETS how the trips of CALL depend on each other.  */

static enum ncx_call_kind
find_kind (const struct ncx_graph *graph, const struct sets *sets,
           const struct ncx_graph_loop_call *call)
{
  uint64_t crossed = 0, scratch = 0, resummed = call->kind == NCX_CALL_SUMS;
  for (const struct usage *usage = sets->usage;
       usage != sets->usage + sets->words; usage++)
    {
      crossed |= (usage->stored & usage->summed)
                 | ((usage->stored | usage->summed) & usage->read)
                 | (usage->restored & usage->updated);
      scratch |= scratch_of (usage);
      resummed |= usage->resummed;
    }
  if (scratch && !graph->keeps_scratch)
    privatise (graph->arena, sets, call);
  if (crossed
      || (resummed
          && (!can_gather (call) || ncx_float_flushes_only_results ())))
    return NCX_CALL_LEVELS;
  return resummed ? NCX_CALL_SUMS : NCX_CALL_FREE;
}

static bool
is_within_other_operand (const struct ncx_graph_loop_call *call, int operand)
{
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    if (i != operand
        && ncx_extent_overlaps (call->spans[i].hull,
                                call->spans[operand].hull))
      return true;
  return false;
}

/* Give up if CALL writes what it has read once, before its loop, or may touch
   a scalar that it keeps in a register.  */

static void
check_fixed (const struct ncx_graph *graph, const uint64_t *written,
             const struct ncx_graph_loop_call *call)
{
  const struct ncx_operand *operands
      = ncx_graph_loop_operands (call->graph_loop);
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    if (operands[i].uses & NCX_OPERAND_FIXED
        && (ncx_graph_overlaps (graph, call->spans[i].hull, written)
            || (operands[i].uses & NCX_OPERAND_PROMOTED
                && is_within_other_operand (call, i))))
      ncx_arena_fail (graph->arena, NCX_FALLBACK_OVERLAP,
                      call->graph_loop->line, operands[i].line);
}

/* Fold the present call's sets into the others, and empty them.  */

static void
end_call (struct ncx_graph *graph, const struct sets *sets,
          struct ncx_graph_loop_call *call)
{
  uint64_t conflicts = !graph->phase_count;
  for (size_t i = 0; i < sets->words; i++)
    {
      sets->written[i] = sets->usage[i].stored | sets->usage[i].summed;
      conflicts |= (sets->written[i] & sets->phase_touched[i])
                   | (sets->usage[i].read & sets->phase_written[i]);
    }
  check_fixed (graph, sets->written, call);
  graph->phase_count += conflicts != 0;
  call->phase = graph->phase_count - 1;

  uint64_t kept = conflicts ? 0 : UINT64_MAX;
  for (size_t i = 0; i < sets->words; i++)
    {
      uint64_t written = sets->written[i];
      uint64_t touched = written | sets->usage[i].read;
      sets->phase_written[i] = (sets->phase_written[i] & kept) | written;
      sets->phase_touched[i] = (sets->phase_touched[i] & kept) | touched;
      graph->written[i] |= written;
      call->touched_count += touched ? __builtin_popcountll (touched) : 0;
      sets->touched[i] |= touched;
      sets->usage[i] = (struct usage){ 0 };
    }
}

static void
sort_into_levels (const struct ncx_graph *graph,
                  struct ncx_graph_loop_call *call)
{
  struct ncx_marks *marks;
  NCX_TAKE (graph->arena, marks, graph->scalar_count);
  NCX_TAKE (graph->arena, call->levels, call->count);
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      uint32_t level = 0;
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        {
          __builtin_prefetch (&marks[scalar[NCX_PREFETCH_DISTANCE]]);
          level = ncx_marks_raise (&marks[*scalar], ref->uses, level);
        }
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        ncx_marks_add (&marks[*scalar], ref->uses, level + 1);
      call->levels[trip] = level;
      if (level == call->level_count)
        call->level_count++;
    }
  ncx_arena_give (graph->arena, marks);
}

/* Give up if too many of the step's trips could only run one after
   another.  The first few rows of a grid have nearly as many levels as all, so
   a sample must have hardly any width to fail.  */

static void
check_chains (const struct ncx_graph *graph)
{
  int64_t all = 0, chained = 0;
  int line = 0;
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    {
      all += call->count;
      if (call->kind == NCX_CALL_LEVELS
          && call->level_count > (call->count < call->total
                                      ? call->count - call->count / 3
                                      : call->count / CHAIN_WIDTH))
        {
          chained += call->count;
          line = call->graph_loop->line;
        }
    }
  if (chained * CHAIN_SHARE > all)
    ncx_arena_fail (graph->arena, NCX_FALLBACK_COSTLY, line, line);
}

/* A written scalar must share no byte with wiring, or with a scalar of another
   size.  SCALARS are those of OTHER.  */

static void
check_pair (const struct ncx_graph *graph, const struct ncx_sheet *sheet,
            const struct ncx_sheet *other, const uint64_t *scalars)
{
  struct ncx_scalar_range shared = ncx_sheet_range (
      other,
      (struct ncx_extent){
          sheet->base, sheet->base + (NCX_SHEET_SCALARS << sheet->scale) });
  for (uint32_t word = shared.first / 64; word < shared.end / 64; word++)
    for (uint64_t bits = scalars[word]; bits; bits &= bits - 1)
      {
        uintptr_t at
            = other->base
              + ((word * 64 + __builtin_ctzll (bits)) << other->scale);
        struct ncx_scalar_range range = ncx_sheet_range (
            sheet, (struct ncx_extent){ at, at + (1U << other->scale) });
        for (uint32_t scalar = range.first; scalar < range.end; scalar++)
          if (ncx_bits_have (graph->written, sheet->first + scalar))
            ncx_arena_fail (graph->arena, NCX_FALLBACK_OVERLAP, 0, 0);
      }
}

static void
check_sheet (const struct ncx_graph *graph, const struct ncx_sheet *sheet,
             const uint64_t *touched)
{
  int at,
      end = ncx_graph_find_sheets (
          graph,
          (struct ncx_extent){
              sheet->base, sheet->base + (NCX_SHEET_SCALARS << sheet->scale) },
          &at);
  for (; at < end; at++)
    {
      const struct ncx_sheet *other = graph->sheets[at];
      if (other != sheet
          && (other->wired || ncx_sheet_has_variables (graph, other)))
        check_pair (graph, sheet, other,
                    other->wired ? other->wired : touched + other->first / 64);
    }
}

void
ncx_graph_find_levels (struct ncx_graph *graph)
{
  size_t words = graph->scalar_count / 64;
  uint64_t *all;
  struct usage *usage;
  NCX_TAKE (graph->arena, usage, words);
  NCX_TAKE (graph->arena, all, 4 * words);
  NCX_TAKE (graph->arena, graph->written, words);
  const struct sets sets
      = { words, usage, all, all + words, all + 2 * words, all + 3 * words };
  for (struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    {
      find_usage (graph->arena, &sets, call);
      call->kind = find_kind (graph, &sets, call);
      end_call (graph, &sets, call);
      call->level_count = 1;
      if (call->kind == NCX_CALL_LEVELS
          || (call->kind == NCX_CALL_SUMS && call->shape_count > 1))
        sort_into_levels (graph, call);
    }
  check_chains (graph);
  for (int i = 0; i < graph->sheet_count; i++)
    if (ncx_sheet_has_variables (graph, graph->sheets[i]))
      check_sheet (graph, graph->sheets[i], sets.touched);
  ncx_arena_give (graph->arena, all);
  ncx_arena_give (graph->arena, usage);
}
