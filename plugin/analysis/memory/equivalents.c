/* Group the references that have the same address, size and effect, and differ
   only in the branch that they stand in.  */

#include "analysis/memory/equivalents.h"

/* With fewer references every pair is looked at, branches and all.  */
enum
{
  MANY_REFERENCES = 48
};

static bool
effects_alike (const struct ncx_effect *a, const struct ncx_effect *b)
{
  return a->alias_set == b->alias_set && a->is_member == b->is_member
         && !a->is_bit_field && !b->is_bit_field;
}

static bool
are_alike (const struct ncx_reference *a, const struct ncx_reference *b)
{
  return a->loop && a->loop == b->loop && a->block->loop == b->block->loop
         && a->anchor == b->anchor && a->is_write == b->is_write
         && a->is_conditional == b->is_conditional
         && a->is_index == b->is_index && a->is_repeated == b->is_repeated
         && a->private_array == b->private_array
         && a->home_size == b->home_size && ncx_polys_equal (a->home, b->home)
         && ncx_polys_equal (a->address, b->address)
         && ncx_polys_equal (a->size, b->size)
         && effects_alike (a->effect, b->effect);
}

struct ncx_equivalents
ncx_equivalents_find (const struct ncx_plan *plan)
{
  size_t count = (size_t)plan->references.count;
  struct ncx_equivalents equivalents
      = { ncx_arena_allocate (count * sizeof (int)),
          ncx_arena_allocate (count * sizeof (bool)) };
  NCX_FOR_EACH (reference, plan->references)
    {
      int first = count < MANY_REFERENCES ? reference_index : 0;
      while (first < reference_index
             && !are_alike (plan->references.at[first], reference))
        first++;
      equivalents.first[reference_index] = first;
      equivalents.has_others[first] = first < reference_index;
    }
  return equivalents;
}

struct ncx_reference *
ncx_reference_widen (const struct ncx_reference *reference)
{
  struct ncx_reference *copy = NCX_NEW (struct ncx_reference);
  *copy = *reference;
  if (copy->loop)
    copy->block = copy->loop->header;
  return copy;
}
