/* What a tiling did, in words.  */

#include "affine/steps.h"

#include "analysis/references.h"

#include <string.h>

/* Do two loops of the source run as one, tile by tile?  */

static bool
is_fused (const struct ncx_band *stage)
{
  NCX_FOR_EACH (first, stage->members)
    NCX_FOR_EACH (second, stage->members)
      for (int level = 0; level < stage->rank; level++)
        if (level < first->statement->depth && level < second->statement->depth
            && first->statement->loops[level]
                   != second->statement->loops[level])
          return true;
  return false;
}

static int
counters_in (const struct ncx_poly *row)
{
  int count = 0;
  for (int i = 0; i < row->count; i++)
    count += row->term[i].index != NULL;
  return count;
}

static bool
is_skewed (const struct ncx_band *stage)
{
  NCX_FOR_EACH (member, stage->members)
    for (int d = 0; d < stage->rank; d++)
      if (counters_in (member->band[d]) > 1)
        return true;
  return stage->is_wavefront;
}

static bool
is_interchanged (const struct ncx_band *stage)
{
  NCX_FOR_EACH (member, stage->members)
    {
      struct ncx_move move;
      ncx_move_innermost (member->statement, &member->order, &move);
      if (!stage->is_wavefront && !move.by[member->statement->depth - 1])
        return true;
    }
  return false;
}

static bool
is_pipelined (const struct ncx_band *stage)
{
  for (int d = 0; d < stage->rank; d++)
    if (stage->is_parallel[d])
      return false;
  return stage->rank > 1;
}

static void
add (struct ncx_phrases *phrases, const char *phrase)
{
  NCX_FOR_EACH (old, phrases->all)
    if (strcmp (old, phrase) == 0)
      return;
  NCX_PUSH (phrases->all, phrase);
}

static const char *
name_of (const struct ncx_element *element)
{
  return element->op
             ? ncx_reference_describe (element->op->effects.at[0]->reference)
             : ncx_value_describe (element->array->anchor);
}

static void
add_tiles (struct ncx_phrases *phrases, const struct ncx_band *stage)
{
  for (int d = 0; d < stage->rank; d++)
    if (stage->roles[d] == NCX_TILE_STRIP)
      add (phrases,
           ncx_arena_format ("%d trips interleaved", stage->grains[d]));
  if (stage->code->jammed_rows)
    add (phrases,
         ncx_arena_format ("%d rows at a time", stage->code->jammed_rows));
  NCX_FOR_EACH (micro_kernel, stage->micro_kernels)
    {
      add (phrases,
           ncx_arena_format ("%s held in registers, %d x %d",
                             name_of (micro_kernel->target.element),
                             stage->rows, stage->vectors * stage->lanes));
      NCX_FOR_EACH (operand, micro_kernel->operands)
        add (phrases,
             ncx_arena_format ("%s packed", name_of (operand->element)));
    }
}

struct ncx_phrases
ncx_tiling_phrases (const struct ncx_tiling *tiling)
{
  const struct ncx_schedule *schedule = &tiling->schedule;
  struct ncx_phrases phrases = { 0 };
  int rank = 0;
  if (schedule->stages.count > 1)
    add (&phrases, ncx_arena_format ("distributed into %d stages",
                                     schedule->stages.count));
  NCX_FOR_EACH (stage, schedule->stages)
    {
      if (is_fused (stage))
        add (&phrases, "fused");
      if (is_interchanged (stage))
        add (&phrases, "interchanged");
      if (is_skewed (stage))
        add (&phrases, "skewed");
      if (is_pipelined (stage))
        add (&phrases, "run as a wavefront");
      rank = stage->rank > rank ? stage->rank : rank;
    }
  add (&phrases,
       ncx_arena_format ("%d %s tiled", rank, rank == 1 ? "loop" : "loops"));
  NCX_FOR_EACH (stage, schedule->stages)
    add_tiles (&phrases, stage);
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      if (element->array->scratch != NCX_NONE)
        add (&phrases, ncx_arena_format ("%s expanded", name_of (element)));
  return phrases;
}
