/* Collecting the equations of a step.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "graph/step.h"

static void *
grow (void *items, int64_t needed, int64_t *capacity, size_t size)
{
  if (items && needed <= *capacity)
    return items;
  *capacity = 2 * needed + 16;
  return ncx_reallocate (items, (size_t)*capacity, size);
}

/* The first of MORE new items at the end of LIST.  */
#define EXTEND(list, more)                                                    \
  ((list).count += (more),                                                    \
   (list).at                                                                  \
   = grow ((list).at, (list).count, &(list).capacity, sizeof *(list).at),     \
   (list).at + (list).count - (more))

bool
ncx_step_is_state (const struct ncx_step *step, const void *address)
{
  for (int i = 0; i < step->state_count; i++)
    if ((uintptr_t)address - (uintptr_t)step->state[i].address
        < step->state[i].size)
      return true;
  return false;
}

/* Aligned scalars that overlap lie in one slot's worth of bytes, and so are
   looked for from the same bucket on.  */

static int64_t *
find_bucket (const struct ncx_step *step, const void *address, size_t size)
{
  uintptr_t low = (uintptr_t)address;
  uint64_t mask = ((uint64_t)1 << step->bucket_bits) - 1;
  uint64_t at
      = low / NCX_STEP_SLOT * 0x9e3779b97f4a7c15u >> (64 - step->bucket_bits);
  for (; step->buckets[at]; at = (at + 1) & mask)
    {
      const struct ncx_step_place *place
          = &step->places.at[step->buckets[at] - 1];
      uintptr_t other = (uintptr_t)place->address;
      if (low - other < (size_t)place->size || other - low < size)
        break;
    }
  return &step->buckets[at];
}

struct ncx_step_place *
ncx_step_find (const struct ncx_step *step, const void *address, size_t size,
               struct ncx_source source)
{
  int64_t entry = step->buckets ? *find_bucket (step, address, size) : 0;
  if (!entry)
    return NULL;
  struct ncx_step_place *place = &step->places.at[entry - 1];
  if (place->address != address || (size_t)place->size != size)
    ncx_fatal (source.file, source.line,
               "this uses only some bytes of what the equation on line %d "
               "assigns, or more than those",
               step->instances.at[place->last].source.line);
  return place;
}

static void
rehash (struct ncx_step *step)
{
  free (step->buckets);
  step->bucket_bits = step->bucket_bits ? step->bucket_bits + 2 : 8;
  step->buckets
      = ncx_allocate ((size_t)1 << step->bucket_bits, sizeof *step->buckets);
  for (int64_t i = 0; i < step->places.count; i++)
    *find_bucket (step, step->places.at[i].address,
                  (size_t)step->places.at[i].size)
        = i + 1;
}

static void
add_place (struct ncx_step *step, void *address, size_t size, int64_t instance)
{
  if (2 * step->places.count + 2 > (int64_t)1 << step->bucket_bits)
    rehash (step);
  *find_bucket (step, address, size) = step->places.count + 1;
  *EXTEND (step->places, 1) = (struct ncx_step_place){ .address = address,
                                                       .size = (int)size,
                                                       .current = instance,
                                                       .last = instance,
                                                       .assigner = NCX_NONE };
}

void *
ncx_step_add (struct ncx_step *step, ncx_step_evaluator *evaluate,
              void *address, size_t size, bool is_term, int given_count,
              const char *file, int line)
{
  int64_t number = step->instances.count;
  struct ncx_instance *instance = EXTEND (step->instances, 1);
  *instance = (struct ncx_instance){
    evaluate, { file, line }, step->slots.count, NCX_NONE, is_term
  };
  struct ncx_step_place *place
      = ncx_step_find (step, address, size, instance->source);
  if (!place)
    add_place (step, address, size, number);
  else if (is_term)
    {
      step->instances.at[place->last].next = number;
      place->last = number;
    }
  else
    {
      instance->next = place->current;
      place->current = number;
    }
  return EXTEND (step->slots, given_count);
}

/* The lister also visits equations that turn out not to apply, whose wiring
   may be anything.  */

const void *
ncx_step_wiring (struct ncx_step *step, const void *address, size_t size,
                 const char *file, int line)
{
  static const struct ncx_slot zero;
  if (!ncx_mapped_has (&step->mapped, (uintptr_t)address, size))
    return &zero;
  if (!ncx_step_is_state (step, address))
    *EXTEND (step->wires, 1)
        = (struct ncx_wire){ address, size, { file, line } };
  return address;
}
