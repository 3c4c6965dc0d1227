/* Converting between the places of an atlas (ranks-atlas.h), offsets in
   arrays, and this rank's addresses.  A gap follows each array, so that no run
   of places lies in two: arrays of 800 and 400 bytes get the places 0..799 and
   801..1200.  */

#include "affine/ranks-atlas.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/plan/comb.h"

static int64_t
size_of (const struct ncx_atlas *atlas, int index)
{
  return atlas->starts[index + 1] - atlas->starts[index] - 1;
}

static struct ncx_segment
moved (struct ncx_segment run, int64_t by)
{
  return (struct ncx_segment){ run.low + by, run.high + by };
}

static void
append_moved (struct ncx_set *set, const struct ncx_set *runs, int64_t by)
{
  for (int64_t i = 0; i < runs->count; i++)
    ncx_set_append (set, moved (runs->runs[i], by));
}

void
ncx_atlas_init (struct ncx_atlas *atlas, const struct ncx_bands_call *call,
                const struct ncx_plan *plan)
{
  int roles = plan->role_count, count = roles + call->bands->scratch_count;
  int64_t *starts = ncx_allocate (count + 1, sizeof *starts);

  *atlas = (struct ncx_atlas){ .call = call, .plan = plan, .starts = starts };
  for (int i = 0; i < roles; i++)
    {
      starts[i + 1] = starts[i] + plan->roles[i].array->size + 1;
      append_moved (&atlas->written, &plan->roles[i].written, starts[i]);
    }
  for (int i = roles; i < count; i++)
    {
      int64_t size
          = ncx_most (call->values[call->bands->scratch_size[i - roles]], 0);
      starts[i + 1] = starts[i] + size + 1;
      ncx_set_append (&atlas->written,
                      (struct ncx_segment){ starts[i], starts[i] + size });
    }
}

void
ncx_atlas_release (struct ncx_atlas *atlas)
{
  ncx_set_release (&atlas->written);
  free (atlas->starts);
}

/* An access to an object of unknown size may seem to reach a neighbour on one
   rank only.  It does reach what is written through the same pointer.  */

static bool
is_written_alike (const struct ncx_plan *plan, const struct ncx_reach *reach,
                  const struct ncx_array *array)
{
  for (int i = 0; i < plan->reach_count; i++)
    if (plan->reaches[i].write && plan->reaches[i].anchor == reach->anchor
        && !ncx_segment_is_empty (
            ncx_array_offsets (array, plan->reaches[i].addresses)))
      return true;
  return false;
}

/* The places of the array with that ROLE to which REACH is confined.  */

static struct ncx_segment
confines (const struct ncx_atlas *atlas, const struct ncx_reach *reach,
          int role)
{
  const struct ncx_array *array = atlas->plan->roles[role].array;
  struct ncx_segment offsets = ncx_array_offsets (array, reach->addresses);

  if (ncx_segment_is_empty (offsets)
      || !(ncx_reach_may_be_in (reach, array)
           || is_written_alike (atlas->plan, reach, array)))
    return (struct ncx_segment){ 0, 0 };
  return moved (offsets, atlas->starts[role]);
}

static const struct ncx_reach *
reach_of (const struct ncx_plan *plan, int access)
{
  const struct ncx_reach *reach = plan->reaches;

  while (reach->access != access)
    reach++;
  return reach;
}

void
ncx_atlas_append (const struct ncx_atlas *atlas,
                  const struct ncx_tile_element *element,
                  const struct ncx_span *span, struct ncx_set *places)
{
  const struct ncx_plan *plan = atlas->plan;
  struct ncx_comb comb;

  if (element->scratch != NCX_NONE)
    {
      int index = plan->role_count + element->scratch;
      int64_t start = atlas->starts[index];
      ncx_comb_init (&comb, span, -(uintptr_t)start);
      ncx_comb_append (
          &comb, (struct ncx_segment){ start, start + size_of (atlas, index) },
          places);
      return;
    }

  const struct ncx_reach *reach = reach_of (plan, element->access);
  for (int i = 0; i < plan->role_count; i++)
    {
      const struct ncx_role *role = &plan->roles[i];
      struct ncx_segment within = confines (atlas, reach, i);
      if (ncx_segment_is_empty (within)
          || !(role->array->is_field || role->array->stale.count
               || role->written.count))
        continue;
      ncx_comb_init (&comb, span, role->array->base - atlas->starts[i]);
      ncx_comb_append (&comb, within, places);
    }
}

void
ncx_atlas_find_stale (const struct ncx_atlas *atlas, struct ncx_set *stale)
{
  static struct ncx_set reached;
  const struct ncx_plan *plan = atlas->plan;

  stale->count = reached.count = 0;
  for (int i = 0; i < plan->role_count; i++)
    {
      append_moved (stale, &plan->roles[i].array->stale, atlas->starts[i]);
      for (int k = 0; k < plan->reach_count; k++)
        ncx_set_add (&reached, confines (atlas, &plan->reaches[k], i));
    }
  ncx_set_intersect (stale, &reached);
}

/* The array that RUN lies in, which is the one at INDEX or a later one.  */

static int
advance (const struct ncx_atlas *atlas, int index, struct ncx_segment run)
{
  while (run.low >= atlas->starts[index + 1])
    index++;
  return index;
}

void
ncx_atlas_sort_by_home (const struct ncx_atlas *atlas,
                        const struct ncx_set *places, struct ncx_set *homes)
{
  int index = 0;

  for (int64_t i = 0; i < places->count; i++)
    {
      index = advance (atlas, index, places->runs[i]);
      if (index >= atlas->plan->role_count)
        return;

      int64_t start = atlas->starts[index], end;
      struct ncx_segment run = moved (places->runs[i], -start);
      for (int64_t at = run.low; at < run.high; at = end)
        {
          int home = ncx_grid_owner (&atlas->plan->roles[index].array->grid,
                                     at, &end);
          end = ncx_least (end, run.high);
          ncx_set_append (&homes[home],
                          (struct ncx_segment){ start + at, start + end });
        }
    }
}

/* Take out of PLACES the inputs that have passed between this rank and PEER
   before, and record the others.  Copies of a field would keep its pages.  */

static void
spare_copies (const struct ncx_atlas *atlas, struct ncx_set *places, int peer,
              bool sends)
{
  static struct ncx_set inputs, spared;

  spared.count = 0;
  for (int i = 0; i < atlas->plan->role_count; i++)
    {
      const struct ncx_role *role = &atlas->plan->roles[i];
      if (role->array->is_field)
        continue;

      struct ncx_peer *record = ncx_array_peer (role->array, peer);
      struct ncx_set *held = sends ? &record->sent : &record->got;
      ncx_atlas_offsets (atlas, places, i, &inputs);
      ncx_set_subtract (&inputs, &role->written);
      for (int64_t k = 0; k < inputs.count; k++)
        NCX_FOR_EACH_RUN (run, held, inputs.runs[k])
          ncx_set_append (&spared, moved (run, atlas->starts[i]));
      ncx_set_unite (held, &inputs);
    }
  ncx_set_subtract (places, &spared);
}

void
ncx_atlas_list (const struct ncx_atlas *atlas, const struct ncx_set *places,
                int peer, bool sends, struct ncx_message *message)
{
  static struct ncx_set due;
  int index = 0, roles = atlas->plan->role_count;

  ncx_set_copy (&due, places);
  spare_copies (atlas, &due, peer, sends);
  ncx_message_clear (message);
  for (int64_t i = 0; i < due.count; i++)
    {
      struct ncx_segment run = due.runs[i];
      index = advance (atlas, index, run);
      uintptr_t base = index < roles
                           ? atlas->plan->roles[index].array->base
                           : (uintptr_t)atlas->call->scratch[index - roles];
      ncx_message_add (message, base + (run.low - atlas->starts[index]),
                       run.high - run.low);
    }
}

void
ncx_atlas_offsets (const struct ncx_atlas *atlas, const struct ncx_set *places,
                   int role, struct ncx_set *offsets)
{
  offsets->count = 0;
  NCX_FOR_EACH_RUN (run, places, ncx_atlas_places (atlas, role))
    ncx_set_append (offsets, moved (run, -atlas->starts[role]));
}

/* Those offsets if the array is a field, and else none; good until the next
   call.  */

static const struct ncx_set *
in_field (const struct ncx_atlas *atlas, const struct ncx_set *places,
          int role)
{
  static struct ncx_set offsets;

  offsets.count = 0;
  if (atlas->plan->roles[role].array->is_field)
    ncx_atlas_offsets (atlas, places, role, &offsets);
  return &offsets;
}

int64_t
ncx_atlas_field_weight (const struct ncx_atlas *atlas,
                        const struct ncx_set *places)
{
  int64_t weight = 0;

  for (int i = 0; i < atlas->plan->role_count; i++)
    weight += ncx_set_weight (in_field (atlas, places, i));
  return weight;
}

void
ncx_atlas_litter (const struct ncx_atlas *atlas, const struct ncx_set *places)
{
  for (int i = 0; i < atlas->plan->role_count; i++)
    ncx_set_unite (&atlas->plan->roles[i].array->litter,
                   in_field (atlas, places, i));
}
