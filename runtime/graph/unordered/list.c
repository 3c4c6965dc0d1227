/* Collecting the equations of a step of `graph unordered'.  The compiler's
   lister reports every assignment that may apply, and they are hashed by the
   place that they assign.  What the lister read is kept, so that a later step
   can tell whether the list still holds.  */

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "graph/unordered/step.h"

void *
ncx_list_grow (void *items, int64_t needed, int64_t *capacity, size_t size)
{
  if (items && needed <= *capacity)
    return items;
  *capacity = 2 * needed + 16;
  return ncx_reallocate (items, (size_t)*capacity, size);
}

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
ncx_equations_overlap (const struct ncx_equations *all, const void *address,
                       size_t size)
{
  int64_t entry = all->buckets ? *find_bucket (all, address, size) : 0;
  return entry ? &all->places.at[entry - 1] : NULL;
}

struct ncx_step_place *
ncx_equations_find (const struct ncx_equations *all, const void *address,
                    size_t size, struct ncx_source source)
{
  struct ncx_step_place *place = ncx_equations_overlap (all, address, size);
  if (place && (place->address != address || (size_t)place->size != size))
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
  *NCX_EXTEND (all->places, 1)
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
ncx_step_add (struct ncx_step *step, int equation,
              ncx_step_evaluator *evaluate, ncx_step_tracer *trace,
              void *address, size_t size, bool is_term, int given_count,
              const char *file, int line)
{
  struct ncx_equations *all = step->all;
  int64_t number = all->instances.count;
  struct ncx_instance *instance = NCX_EXTEND (all->instances, 1);
  *instance
      = (struct ncx_instance){ evaluate, { file, line }, all->slots.count,
                               NCX_NONE, equation,       is_term };
  if (trace)
    all->tracers[equation] = trace;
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
  return NCX_EXTEND (all->slots, given_count);
}

/* The lister also visits equations that turn out not to apply, whose wiring
   may be anything.  */

const void *
ncx_step_wiring (struct ncx_step *step, const void *address, size_t size,
                 const char *file, int line)
{
  if (step->trace)
    return ncx_trace_wiring (step->trace, address, size);
  struct ncx_equations *all = step->all;
  const void *read
      = ncx_wiring_note (&all->wiring, &all->mapped, address, size);
  if (read == address)
    *NCX_EXTEND (all->wires, 1)
        = (struct ncx_wire){ address, { file, line }, (uint8_t)size };
  return read;
}

static void
check_wiring (struct ncx_equations *all)
{
  for (int64_t i = 0; i < all->wires.count; i++)
    {
      const struct ncx_wire *wire = &all->wires.at[i];
      if (ncx_equations_is_state (all, wire->address))
        {
          all->assigns_wiring
              |= ncx_equations_overlap (all, wire->address, wire->size)
                 != NULL;
          continue;
        }
      const struct ncx_step_place *place
          = ncx_equations_find (all, wire->address, wire->size, wire->source);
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
  for (int64_t i = 0; i < call->state_count; i++)
    *NCX_EXTEND (all->state, 1) = call->state[i];
  call->list (call->keys, &(struct ncx_step){ .all = all });
  check_wiring (all);
  free (all->wires.at);
  memset (&all->wires, 0, sizeof all->wires);
  ncx_wiring_seal (&all->wiring, call->keys, call->key_count);
  all->open = ncx_allocate ((size_t)all->places.count, sizeof (void *));
}

/* Memory may have been unmapped since the last step.  */

bool
ncx_equations_hold (struct ncx_equations *all,
                    const struct ncx_step_call *call)
{
  bool may_differ = ncx_step_may_be_rewired (call) || all->assigns_wiring;
  if (may_differ
      && (all->wiring.spans.count || all->passes.wiring.spans.count))
    memset (&all->mapped, 0, sizeof all->mapped);
  return (may_differ ? ncx_wiring_holds (&all->wiring, &all->mapped,
                                         call->keys, call->key_count)
                     : ncx_wiring_has_keys (&all->wiring, call->keys,
                                            call->key_count))
         && (!call->state_count
             || !memcmp (all->state.at, call->state,
                         (size_t)call->state_count * sizeof *call->state));
}

void
ncx_equations_release (struct ncx_equations *all)
{
  ncx_wiring_release (&all->wiring);
  ncx_wiring_release (&all->passes.wiring);
  free (all->state.at);
  free (all->instances.at);
  free (all->places.at);
  free (all->slots.at);
  free (all->buckets);
  free (all->open);
  free (all->order);
  free (all->ends);
  free (all->sources);
  memset (all, 0, sizeof *all);
}
