/* Measuring the reference distributions that survey.h defines, in the source's
   order and in the layout's, and writing them into the profile.  */

#include "graph/layout/survey.h"

#include <unistd.h>

#include "core/environment.h"
#include "profile/records.h"

enum
{
  WORD = 8,
  USUAL_CACHE = 8 << 20 /* Where the system does not say.  */
};

/* Takes the references of a step, in order.  */
struct pen
{
  struct ncx_distribution_plot *plot;
  struct ncx_phase_spread *phase;
  int64_t side, rows;
  uint32_t *visits; /* By row of squares: the last column with a point.  */
  uint32_t column;
  int64_t left_in_column, drawn;
  /* Fractions of 2^48.  */
  uint64_t columns_per_reference, rows_per_byte, squares_per_byte;
};

/* The paper's: as many squares as the last cache has words.  */

static int64_t
find_side (void)
{
  long cache = sysconf (_SC_LEVEL3_CACHE_SIZE);
  int64_t words = (cache > 0 ? cache : USUAL_CACHE) / WORD, side = 1;
  while ((side + 1) * (side + 1) <= words)
    side++;
  return side;
}

static struct pen
begin_plot (struct ncx_graph_plan *plan, struct ncx_distribution_plot *plot)
{
  const uint64_t one = UINT64_C (1) << 48;
  int64_t side = plan->survey->side;
  struct pen pen = { .plot = plot,
                     .side = side,
                     .rows = (plot->bytes - 1) / (side * WORD) + 1,
                     .columns_per_reference
                     = one * NCX_PLOT_COLUMNS / (plot->references + 1),
                     .rows_per_byte = one * NCX_PLOT_ROWS / plot->bytes,
                     .squares_per_byte = one / (side * WORD) };
  NCX_TAKE (&plan->arena, plot->phases, plan->graph.phase_count);
  NCX_TAKE (&plan->arena, pen.visits, pen.rows);
  return pen;
}

static void
begin_call (struct pen *pen, const struct ncx_graph_loop_call *call)
{
  if (pen->phase != &pen->plot->phases[call->phase])
    pen->left_in_column = 0;
  pen->phase = &pen->plot->phases[call->phase];
}

static inline void
draw (struct pen *pen, const struct ncx_reference *ref, uint64_t offset)
{
  if (!pen->left_in_column--)
    {
      pen->left_in_column = pen->side - 1;
      pen->column++;
      pen->phase->squares += pen->rows;
    }
  uint32_t *visit = &pen->visits[offset * pen->squares_per_byte >> 48];
  pen->phase->filled += *visit != pen->column;
  pen->phase->references++;
  *visit = pen->column;
  pen->plot->counts[!!(ref->uses & NCX_OPERAND_WRITE)]
                   [offset * pen->rows_per_byte >> 48]
                   [pen->drawn++ * pen->columns_per_reference >> 48]++;
}

/* The areas of variables are drawn one after the other.  Returns, by area,
   what to add to an address.  */

static uintptr_t *
stack_areas (struct ncx_graph_plan *plan)
{
  const struct ncx_graph *graph = &plan->graph;
  uintptr_t *shifts, bytes = 0;
  NCX_TAKE (&plan->arena, shifts, graph->area_count);
  for (int i = 0; i < graph->area_count; i++)
    if (graph->areas[i].is_written)
      {
        shifts[i] = bytes - graph->areas[i].extent.low;
        bytes = shifts[i] + graph->areas[i].extent.high;
      }
  plan->survey->source.bytes = (int64_t)bytes;
  return shifts;
}

void
ncx_survey_source (struct ncx_graph_plan *plan)
{
  const struct ncx_graph *graph = &plan->graph;
  const struct ncx_graph_loop_call *end = graph->calls + graph->call_count;
  NCX_TAKE (&plan->arena, plan->survey, 1)->side = find_side ();
  uintptr_t *shifts = stack_areas (plan);
  for (const struct ncx_graph_loop_call *call = graph->calls; call != end;
       call++)
    for (uint32_t trip = 0; trip < call->count; trip++)
      plan->survey->source.references
          += ncx_trip_shape (call, trip)->variable_count;

  struct pen pen = begin_plot (plan, &plan->survey->source);
  for (const struct ncx_graph_loop_call *call = graph->calls; call != end;
       call++)
    {
      begin_call (&pen, call);
      for (uint32_t trip = 0; trip < call->count; trip++)
        NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
          draw (&pen, ref,
                ncx_scalar_address (graph, *scalar)
                    + shifts[call->spans[ref->operand].area]);
    }
  ncx_arena_give (&plan->arena, pen.visits);
  ncx_arena_give (&plan->arena, shifts);
}

/* STARTS are the offsets of the stores, by scale.  */

static void
draw_schedule (struct pen *pen, const struct ncx_layout_schedule *schedule,
               const uint64_t *starts)
{
  begin_call (pen, schedule->call);
  for (const struct ncx_trip_block *block = schedule->blocks;
       block != schedule->blocks + schedule->block_count; block++)
    {
      const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
      for (size_t i = 0; i < block->count; i++)
        for (int k = 0; k < shape->width; k++)
          {
            const struct ncx_reference *ref = &shape->refs[k];
            uint64_t slot = ncx_block_table (schedule, block, k)[i];
            if (ncx_reference_has_slot (ref) && ref->same == k)
              draw (pen, ref, starts[ref->scale] + (slot << ref->scale));
          }
    }
}

void
ncx_survey_layout (struct ncx_graph_plan *plan)
{
  struct ncx_distribution_plot *plot = &plan->survey->laid_out;
  const struct ncx_layout_schedule *end
      = plan->schedules + plan->graph.call_count;
  uint64_t starts[NCX_SCALES];
  for (int scale = 0; scale < NCX_SCALES; scale++)
    {
      starts[scale] = plot->bytes;
      plot->bytes += (int64_t)plan->slot_counts[scale] << scale;
    }
  for (const struct ncx_layout_schedule *schedule = plan->schedules;
       schedule != end; schedule++)
    for (uint32_t i = 0; i < schedule->block_count; i++)
      plot->references += (int64_t)schedule->blocks[i].count
                          * schedule->call->shapes[schedule->blocks[i].shape]
                                .variable_count;

  struct pen pen = begin_plot (plan, plot);
  for (const struct ncx_layout_schedule *schedule = plan->schedules;
       schedule != end; schedule++)
    draw_schedule (&pen, schedule, starts);
  ncx_arena_give (&plan->arena, pen.visits);
}

static json_t *
describe_loop (const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  return json_pack (
      "{s:i,s:I,s:i,s:I,s:I,s:I}", "line", call->graph_loop->line,
      "iterations", (json_int_t)call->total, "shapes", call->shape_count,
      "levels", (json_int_t)(schedule->tiling.count ? 1 : call->level_count),
      "tiles", (json_int_t)schedule->tiling.count, "tasks",
      (json_int_t)schedule->task_count);
}

static json_t *
describe_phase (const struct ncx_graph_plan *plan, int phase)
{
  const struct ncx_phase_spread *now = &plan->survey->laid_out.phases[phase];
  json_t *loops = json_array ();
  for (int i = 0; i < plan->graph.call_count; i++)
    if (plan->graph.calls[i].phase == phase)
      json_array_append_new (loops, describe_loop (&plan->schedules[i]));
  return json_pack (
      "{s:I,s:f,s:f,s:o}", "references", (json_int_t)now->references,
      "concentration", ncx_phase_concentration (now), "source_concentration",
      ncx_phase_concentration (&plan->survey->source.phases[phase]), "loops",
      loops);
}

void
ncx_survey_report (const struct ncx_graph_plan *plan, struct ncx_line *line,
                   int64_t nanoseconds)
{
  json_t *phases = json_array ();
  json_int_t inspected = 0;
  for (int i = 0; i < plan->graph.call_count; i++)
    inspected += plan->graph.calls[i].count;
  for (int phase = 0; phase < plan->graph.phase_count; phase++)
    json_array_append_new (phases, describe_phase (plan, phase));
  ncx_profile_describe (
      line, "graph",
      json_pack (
          "{s:I,s:s,s:o,s:I,s:f,s:I,s:I,s:I,s:o}", "inspected", inspected,
          "layout", ncx_settings.layout ? ncx_settings.layout : "auto",
          "focus",
          plan->focus == NCX_NONE ? json_null () : json_integer (plan->focus),
          "variables", (json_int_t)plan->variable_count, "setup_seconds",
          (double)nanoseconds / 1e9, "bytes", (json_int_t)plan->arena.held,
          "peak_bytes", (json_int_t)plan->arena.peak, "grid",
          (json_int_t)plan->survey->side, "phases", phases));
}
