/* Collecting the equations of a step of `graph unordered'.  The compiler's
   lister reports every assignment that may apply, and they are hashed by the
   place that they assign.  What the lister read is kept, so that a later step
   can tell whether the list still holds.  */

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "graph/unordered/step.h"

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
ncx_equations_is_state (const struct ncx_equations *all, const void *address)
{
  for (int i = 0; i < all->state.count; i++)
    if ((uintptr_t)address - (uintptr_t)all->state.at[i].address
        < all->state.at[i].size)
      return true;
  return false;
}

/* Aligned scalars that overlap lie in one slot's worth of bytes, and so are
   looked for from the same bucket on.  */

static int64_t *
find_bucket (const struct ncx_equations *all, const void *address, size_t size)
{
  uintptr_t low = (uintptr_t)address;
  uint64_t mask = ((uint64_t)1 << all->bucket_bits) - 1;
  uint64_t at
      = low / NCX_STEP_SLOT * 0x9e3779b97f4a7c15u >> (64 - all->bucket_bits);
  for (; all->buckets[at]; at = (at + 1) & mask)
    {
      const struct ncx_step_place *place
          = &all->places.at[all->buckets[at] - 1];
      uintptr_t other = (uintptr_t)place->address;
      if (low - other < (size_t)place->size || other - low < size)
        break;
    }
  return &all->buckets[at];
}

struct ncx_step_place *
ncx_equations_find (const struct ncx_equations *all, const void *address,
                    size_t size, struct ncx_source source)
{
  int64_t entry = all->buckets ? *find_bucket (all, address, size) : 0;
  if (!entry)
    return NULL;
  struct ncx_step_place *place = &all->places.at[entry - 1];
  if (place->address != address || (size_t)place->size != size)
    ncx_fatal (source.file, source.line,
               "this uses only some bytes of what the equation on line %d "
               "assigns, or more than those",
               all->instances.at[place->last].source.line);
  return place;
}

static void
rehash (struct ncx_equations *all)
{
  free (all->buckets);
  all->bucket_bits = all->bucket_bits ? all->bucket_bits + 2 : 8;
  all->buckets
      = ncx_allocate ((size_t)1 << all->bucket_bits, sizeof *all->buckets);
  for (int64_t i = 0; i < all->places.count; i++)
    *find_bucket (all, all->places.at[i].address,
                  (size_t)all->places.at[i].size)
        = i + 1;
}

static void
add_place (struct ncx_equations *all, void *address, size_t size,
           int64_t instance)
{
  if (2 * all->places.count + 2 > (int64_t)1 << all->bucket_bits)
    rehash (all);
  *find_bucket (all, address, size) = all->places.count + 1;
  *EXTEND (all->places, 1)
      = (struct ncx_step_place){ .address = address,
                                 .size = (uint8_t)size,
                                 .is_state
                                 = ncx_equations_is_state (all, address),
                                 .first = instance,
                                 .current = instance,
                                 .last = instance,
                                 .assigner = NCX_NONE };
}

void *
ncx_step_add (struct ncx_step *step, ncx_step_evaluator *evaluate,
              void *address, size_t size, bool is_term, int given_count,
              const char *file, int line)
{
  struct ncx_equations *all = step->all;
  int64_t number = all->instances.count;
  struct ncx_instance *instance = EXTEND (all->instances, 1);
  *instance = (struct ncx_instance){
    evaluate, { file, line }, all->slots.count, NCX_NONE, is_term
  };
  struct ncx_step_place *place
      = ncx_equations_find (all, address, size, instance->source);
  if (!place)
    add_place (all, address, size, number);
  else if (is_term)
    {
      all->instances.at[place->last].next = number;
      place->last = number;
    }
  else
    {
      instance->next = place->current;
      place->first = place->current = number;
    }
  return EXTEND (all->slots, given_count);
}

/* The lister also visits equations that turn out not to apply, whose wiring
   may be anything.  */

const void *
ncx_step_wiring (struct ncx_step *step, const void *address, size_t size,
                 const char *file, int line)
{
  static const struct ncx_slot zero;
  struct ncx_equations *all = step->all;
  struct ncx_wire *wire = EXTEND (all->wires, 1);
  *wire = (struct ncx_wire){
    .address = address,
    .source = { file, line },
    .size = (uint8_t)size,
    .is_mapped = ncx_mapped_has (&all->mapped, (uintptr_t)address, size),
    .is_state = ncx_equations_is_state (all, address)
  };
  if (!wire->is_mapped)
    return &zero;
  memcpy (&wire->value, address, size);
  return address;
}

static void
check_wiring (const struct ncx_equations *all)
{
  for (int64_t i = 0; i < all->wires.count; i++)
    {
      const struct ncx_wire *wire = &all->wires.at[i];
      const struct ncx_step_place *place
          = wire->is_state || !wire->is_mapped
                ? NULL
                : ncx_equations_find (all, wire->address, wire->size,
                                      wire->source);
      if (!place)
        continue;
      struct ncx_source source = all->instances.at[place->first].source;
      ncx_fatal (wire->source.file, wire->source.line,
                 "a loop's course or an assigned place depends on what the "
                 "equation at %s:%d assigns in the same step; only 'state' "
                 "variables may change the wiring",
                 source.file, source.line);
    }
}

void
ncx_equations_list (struct ncx_equations *all,
                    const struct ncx_step_call *call)
{
  for (int64_t i = 0; i < call->key_count; i++)
    *EXTEND (all->keys, 1) = call->keys[i];
  for (int64_t i = 0; i < call->state_count; i++)
    *EXTEND (all->state, 1) = call->state[i];
  call->list (call->keys, &(struct ncx_step){ .all = all });
  check_wiring (all);
  all->open = ncx_allocate ((size_t)all->places.count, sizeof (void *));
}

static bool
are_equal (const void *a, const void *b, int64_t count, size_t size)
{
  return count == 0 || memcmp (a, b, (size_t)count * size) == 0;
}

/* Wires are in the order of their reads, so a changed pointer is seen before
   what it pointed at.  */

bool
ncx_equations_hold (struct ncx_equations *all,
                    const struct ncx_step_call *call)
{
  if (!all->open
      || !are_equal (all->keys.at, call->keys, call->key_count,
                     sizeof *call->keys)
      || !are_equal (all->state.at, call->state, call->state_count,
                     sizeof *call->state))
    return false;
  if (all->wires.count)
    memset (&all->mapped, 0, sizeof all->mapped);
  for (int64_t i = 0; i < all->wires.count; i++)
    {
      const struct ncx_wire *wire = &all->wires.at[i];
      if (ncx_mapped_has (&all->mapped, (uintptr_t)wire->address, wire->size)
              != wire->is_mapped
          || !are_equal (&wire->value, wire->address, wire->is_mapped,
                         wire->size))
        return false;
    }
  return true;
}

void
ncx_equations_release (struct ncx_equations *all)
{
  free (all->keys.at);
  free (all->state.at);
  free (all->instances.at);
  free (all->places.at);
  free (all->slots.at);
  free (all->wires.at);
  free (all->buckets);
  free (all->open);
  free (all->order);
  free (all->ends);
  free (all->sources);
  memset (all, 0, sizeof *all);
}
