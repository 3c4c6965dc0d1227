/* Letting rank 0 go on alone while a graph's values are divided among ranks
   that have diverged; see mpi/rescue.c.

   Each call of a divided graph is a step that changes spread data.  So ranks
   that stall after the same calls still have, in their stores, the values that
   rank 0 lacks.  To keep it so, they meet before a call where that is cheap:
   one that has gone elsewhere then stops the others before they run it.  */

#include <string.h>

#include "graph/ranks/ranks.h"
#include "mpi/libc/call.h"
#include "mpi/rescue.h"
#include "mpi/world/world.h"

enum
{
  /* A rank's operations in a call, beside which a meeting costs little.  */
  LARGE_WORK = 1 << 18,
  /* A patch is a small write, widened to whole words.  */
  PATCH_BYTES = 16
};

/* The plan whose values may be on other ranks only, or NULL.  */
static struct ncx_graph_plan *divided;

/* The first call of a step follows the code in which ranks are most likely to
   part: the time loop's test, and its output.  */

bool
ncx_graph_begin_call (struct ncx_graph_plan *plan,
                      const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  const char *file = ncx_graph_loop_file (graph_loop);
  int64_t work = (int64_t)schedule->call->total * graph_loop->cost;
  int64_t index = schedule - plan->schedules;

  if (ncx_world.size == 1)
    return false;
  if (index == 0 || ncx_call_was_made || work / ncx_world.size >= LARGE_WORK)
    {
      ncx_message_blame_line (NULL);
      if (!ncx_rescue_meet (index, file, graph_loop->line))
        return false;
    }
  ncx_call_was_made = false;
  ncx_world_step (index, file, graph_loop->line);
  divided = plan;
  return true;
}

void
ncx_graph_end_calls (const struct ncx_graph_plan *plan)
{
  if (divided == plan)
    divided = NULL;
}

bool
ncx_graph_is_divided (void)
{
  for (int area = 0; divided && area < divided->graph.area_count; area++)
    if (divided->coherence_states[area].is_in
        && !divided->coherence_states[area].is_home)
      return true;
  return false;
}

bool
ncx_graph_has_store (void)
{
  return divided;
}

/* Give rank 0 the values of AREA, unless it has them at home.  */

static void
take_area (int area)
{
  struct ncx_layout_coherence *coherence = &divided->coherence_states[area];
  bool is_away = coherence->is_in && !coherence->is_home;

  ncx_world_broadcast (&is_away, sizeof is_away, 0);
  if (is_away)
    ncx_graph_gather_on_rank_0 (divided, &divided->graph.areas[area]);
  coherence->is_home = true;
}

/* Rank 0's patches are newer than any store.  The order of areas by address is
   not the same on all ranks.  */

void
ncx_graph_hand_over (void)
{
  const struct ncx_graph *graph = &divided->graph;
  const struct ncx_extent *patches = divided->patches;
  int patch_count = ncx_world.rank == 0 ? divided->patch_count : 0;
  char saved[NCX_MAX_PATCHES][PATCH_BYTES];

  for (int i = 0; i < patch_count; i++)
    memcpy (saved[i], (char *)patches[i].low,
            patches[i].high - patches[i].low);
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (int i = 0; i < call->graph_loop->operand_count; i++)
      if (call->spans[i].area != NCX_NONE)
        take_area (call->spans[i].area);
  for (int i = 0; i < patch_count; i++)
    memcpy ((char *)patches[i].low, saved[i],
            patches[i].high - patches[i].low);
}
