/* The dependence analysis of a recorded step, on sets of scalars.

   A call is free if no trip depends on another, or has only sums in common, or
   else is sorted into levels, each trip above those that it conflicts with.
   Consecutive calls that do not conflict share a phase.  No plan is made for a
   step that writes its own wiring or is mostly a chain.  */

#include "core/float-modes.h"
#include "graph/layout/graph.h"

enum
{
  /* A call whose levels have fewer trips than this, on average, is a chain. */
  CHAIN_WIDTH = 8,
  /* Chains may be this fraction of a step's trips.  */
  CHAIN_SHARE = 32
};

/* Sets of scalars.  */
struct sets
{
  size_t words;
  uint64_t *stored, *summed, *read;        /* By the present call.  */
  uint64_t *phase_written, *phase_touched; /* By those before it.  */
  uint64_t *touched;                       /* By any.  */
};

/* Sums are added in order by one loop, which wants them all of one type.  A
   trip may then run twice, so it must not read what it stores.  */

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
                : ref->uses & NCX_OPERAND_READ
                      && ref->uses & NCX_OPERAND_WRITE)
          return false;
      }
  return true;
}

/* Enter CALL's reads, stores and sums in SETS, and tell from them how its
   trips depend on each other.  */

static enum ncx_call_kind
find_kind (const struct sets *sets, const struct ncx_graph_loop_call *call)
{
  bool stores_twice = false, adds_twice = false;
  for (uint32_t trip = 0; trip < call->count; trip++)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      if (ref->uses & NCX_OPERAND_SUM)
        {
          adds_twice |= ncx_bits_have (sets->summed, *scalar);
          ncx_bits_add (sets->summed, *scalar);
        }
      else if (ref->uses & NCX_OPERAND_WRITE)
        {
          stores_twice |= ncx_bits_have (sets->stored, *scalar);
          ncx_bits_add (sets->stored, *scalar);
        }
      else
        ncx_bits_add (sets->read, *scalar);

  uint64_t crossed = 0;
  for (size_t i = 0; i < sets->words; i++)
    crossed |= (sets->stored[i] & sets->summed[i])
               | ((sets->stored[i] | sets->summed[i]) & sets->read[i]);
  if (crossed || stores_twice
      || (adds_twice
          && (!can_gather (call) || ncx_float_flushes_only_results ())))
    return NCX_CALL_LEVELS;
  return adds_twice ? NCX_CALL_SUMS : NCX_CALL_FREE;
}

/* Give up if CALL writes what it has read once, before its loop.  */

static void
check_fixed (const struct ncx_graph *graph, const struct sets *sets,
             const struct ncx_graph_loop_call *call)
{
  const struct ncx_operand *operands
      = ncx_graph_loop_operands (call->graph_loop);
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    if (operands[i].uses & NCX_OPERAND_FIXED
        && (ncx_graph_overlaps (graph, call->spans[i].hull, sets->stored,
                                NCX_NONE)
            || ncx_graph_overlaps (graph, call->spans[i].hull, sets->summed,
                                   NCX_NONE)))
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
    conflicts |= ((sets->stored[i] | sets->summed[i]) & sets->phase_touched[i])
                 | (sets->read[i] & sets->phase_written[i]);
  graph->phase_count += conflicts != 0;
  call->phase = graph->phase_count - 1;

  uint64_t kept = conflicts ? 0 : UINT64_MAX;
  for (size_t i = 0; i < sets->words; i++)
    {
      uint64_t written = sets->stored[i] | sets->summed[i];
      uint64_t touched = written | sets->read[i];
      sets->phase_written[i] = (sets->phase_written[i] & kept) | written;
      sets->phase_touched[i] = (sets->phase_touched[i] & kept) | touched;
      graph->written[i] |= written;
      sets->touched[i] |= touched;
      sets->stored[i] = sets->summed[i] = sets->read[i] = 0;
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
   another.  */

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
          && call->level_count > call->count / CHAIN_WIDTH)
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
  NCX_TAKE (graph->arena, all, 6 * words);
  NCX_TAKE (graph->arena, graph->written, words);
  const struct sets sets = { words,           all,
                             all + words,     all + 2 * words,
                             all + 3 * words, all + 4 * words,
                             all + 5 * words };
  for (struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    {
      call->kind = find_kind (&sets, call);
      check_fixed (graph, &sets, call);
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
}
