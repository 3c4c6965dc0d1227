/* Describing a call of a nest again, without its row pointers.

   If the pointers are evenly spaced (spacing.c), an address through one is
   linear in the counters.  For rows that start 880 bytes apart,

       load (u + 8 * i) + 8 * j   =>   0x10400000000 + 880 * i + 8 * j

   The safety test, the plans and the batches then see a flat array.  The
   kernel is the same, and still loads its pointers, so those loads stay among
   the accesses.  A description stands until a table is written (watch.c).

   Rows in blocks of their own make a scattered object, with other things
   between them.  Its offsets agree on all ranks only in the ranks' heap.  */

#include "mpi/plan/rows.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "footprint/walk.h"
#include "mpi/pending.h"
#include "mpi/plan/spacing.h"
#include "mpi/plan/watch.h"
#include "mpi/heap.h"
#include "mpi/rescue.h"
#include "mpi/window.h"
#include "mpi/world/world.h"

enum
{
  ENTRIES = 32,     /* Enough for the levels of a multigrid cycle.  */
  FREE_ROWS = 4096, /* Pointers that a nest may check, whatever its work.  */
  WORK_PER_ROW = 4,
  /* What one term may become; or an anchor.  */
  NEW_TERMS = NCX_SPACING_AXES + 1
};

/* The description for one set of key arguments.  Its memory is used again but
   never freed, since the history of steps points to the file's name there.  */
struct ncx_flat_nest
{
  struct ncx_flat_nest *next; /* The next most recently used.  */
  int64_t epoch;
  uint64_t hash; /* Of NEST; zero if the rows are not evenly spaced.  */
  struct ncx_nest *nest;
  int64_t key[];
};

struct flattener
{
  struct ncx_binding *binding;
  const struct ncx_forms *forms;
  struct ncx_interval values[NCX_MAX_AXES];
  struct ncx_spacing spacings[NCX_MAX_AXES];
  struct ncx_nest *nest;
};

/* Where the tables of NEST end, rounded up for terms to follow.  */

static size_t
size_of (const struct ncx_nest *nest)
{
#define END(table, type)                                                      \
  (nest->table.offset + nest->table.count * sizeof (type))
  size_t ends[] = { END (file, char),
                    END (terms, struct ncx_term),
                    END (axes, struct ncx_axis),
                    END (accesses, struct ncx_access),
                    END (guards, struct ncx_guard),
                    END (pairs, struct ncx_pair),
                    END (results, struct ncx_result_rule),
                    END (groups, struct ncx_group) };
#undef END
  size_t size = 0;

  for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
    size = ncx_max (size, ends[i]);
  return (size + sizeof (int64_t) - 1) & -sizeof (int64_t);
}

/* The copy of a description has its terms last, so that they can grow.  */

static struct ncx_nest *
allocate_copy (const struct ncx_nest *nest)
{
  const struct ncx_guard *guards = NCX_TABLE (nest, struct ncx_guard, guards);
  size_t terms = nest->terms.count;

  for (int k = 0; k < nest->accesses.count; k++)
    terms += ncx_nest_access (nest, k)->address.count + 2 * NEW_TERMS;
  for (int k = 0; k < nest->guards.count; k++)
    terms += (size_t)NEW_TERMS
             * (guards[k].value.count + guards[k].low.count
                + guards[k].high.count + 3);
  return ncx_allocate (1, size_of (nest) + terms * sizeof (struct ncx_term));
}

static void
copy_nest (struct ncx_nest *copy, const struct ncx_nest *nest)
{
  memcpy (mempcpy (copy, nest, size_of (nest)),
          NCX_TABLE (nest, struct ncx_term, terms),
          nest->terms.count * sizeof (struct ncx_term));
  copy->terms.offset = (int32_t)size_of (nest);
}

/* Add COEFFICIENT times AXIS to FORM, which is the last of NEST's.  */

static void
add_term (struct ncx_nest *nest, struct ncx_form *form, uint64_t coefficient,
          int axis)
{
  struct ncx_term *term
      = (struct ncx_term *)NCX_TABLE (nest, struct ncx_term, terms)
        + nest->terms.count;

  *term = (struct ncx_term){ .constant = (int64_t)coefficient, .axis = axis };
  for (int k = 0; k < NCX_MAX_FACTORS; k++)
    term->factor[k] = NCX_NONE;
  form->first = nest->terms.count++ - form->count++;
}

/* Put the spacings in place of any pointers in FORM.  */

static void
flatten_form (const struct flattener *flattener, struct ncx_form *form)
{
  struct ncx_slope slopes[NCX_MAX_AXES];
  struct ncx_affine old;

  ncx_affine_bind (flattener->binding, *form, slopes, &old);
  if (!(old.axes & flattener->forms->pointers))
    return;
  *form = (struct ncx_form){ 0, 0 };
  add_term (flattener->nest, form, old.constant, NCX_NONE);
  for (int k = 0; k < old.count; k++)
    {
      const struct ncx_spacing *spacing = &flattener->spacings[slopes[k].axis];
      uint64_t factor = slopes[k].coefficient;
      if (!(flattener->forms->pointers & ncx_axis_bit (slopes[k].axis)))
        {
          add_term (flattener->nest, form, factor, slopes[k].axis);
          continue;
        }
      add_term (flattener->nest, form, factor * spacing->origin, NCX_NONE);
      for (int i = 0; i < spacing->count; i++)
        if (spacing->steps[i].coefficient)
          add_term (flattener->nest, form,
                    factor * spacing->steps[i].coefficient,
                    spacing->steps[i].axis);
    }
}

/* The bytes that ACCESS may touch, counted from its row pointer BASE.  */

static struct ncx_range
offsets_in_row (struct flattener *flattener, int access, int base)
{
  const struct ncx_bound_access *it = &flattener->forms->accesses[access];

  flattener->values[base] = (struct ncx_interval){ 0, 0 };

  struct ncx_range bytes = ncx_affine_range (&it->address, flattener->values);
  bytes.high += ncx_affine_range (&it->size, flattener->values).high - 1;
  return bytes;
}

/* A byte of the row at POINTER, if OFFSETS are at all tight.  The pointer
   itself may lie outside.  */

static uintptr_t
byte_in_row (int64_t pointer, struct ncx_range offsets)
{
  return (uintptr_t)(pointer + (offsets.low + offsets.high) / 2);
}

static bool
holds_row (struct ncx_extent block, int64_t pointer, struct ncx_range offsets)
{
  return pointer + offsets.low >= block.low
         && pointer + offsets.high < block.high;
}

/* Is an index loaded by ACCESS?  Those who sweep such tables may read all that
   lies between their entries.  */

static bool
is_index_table (const struct ncx_forms *forms, int access)
{
  for (uint64_t loads = forms->loads & ~forms->pointers; loads;
       loads &= loads - 1)
    if (forms->axes[ncx_axis_first (loads)].access == access)
      return true;
  return false;
}

/* May the ACCESS, whose first and last rows lie in the blocks ENDS, have one
   scattered object?  Whatever a write may touch can travel, so it must not
   leave its rows.  A read may by less than a row.  */

static bool
may_scatter (struct flattener *flattener, int access, int base,
             const struct ncx_extent *ends)
{
  const struct ncx_spacing *spacing = &flattener->spacings[base];
  struct ncx_range offsets = offsets_in_row (flattener, access, base);

  if (!ncx_heap_is_alike () || !ncx_heap_are_akin (ends[0].low, ends[1].low)
      || is_index_table (flattener->forms, access))
    return false;
  if (!(ncx_binding_access (flattener->binding, access)->flags
        & NCX_ACCESS_WRITE))
    return (offsets.high - offsets.low) / 2 < ends[0].high - ends[0].low;
  return !spacing->overshoots
         && holds_row (ends[0], spacing->pointers.low, offsets)
         && holds_row (ends[1], spacing->pointers.high, offsets);
}

/* Widen OBJECT by all that OFFSETS reach from POINTERS.  Those may be loose,
   so that a neighbour's block was taken for a row's.  */

static struct ncx_extent
with_pointers (struct ncx_extent object, struct ncx_segment pointers,
               struct ncx_range offsets)
{
  return ncx_extent_join (
      object,
      (struct ncx_extent){ (uintptr_t)(pointers.low + offsets.low),
                           (uintptr_t)(pointers.high + offsets.high + 1) });
}

/* Give FLAT, the new form of ACCESS, an object for the rows at BASE.  */

static bool
find_object (struct flattener *flattener, int access, int base,
             struct ncx_access *flat)
{
  struct ncx_segment pointers = flattener->spacings[base].pointers;
  struct ncx_range offsets = offsets_in_row (flattener, access, base);
  uintptr_t anchor = pointers.low;
  struct ncx_extent ends[2];

  flat->object_size = 0;
  if (ncx_storage_find_bounds (anchor, ends)
      && (uintptr_t)pointers.high < ends->high)
    ; /* As if through a pointer to one array.  */
  else if (ncx_heap_find_block (byte_in_row (pointers.low, offsets), &ends[0])
           && ncx_heap_find_block (byte_in_row (pointers.high, offsets),
                                   &ends[1]))
    {
      if (ends[0].low != ends[1].low)
        {
          if (!may_scatter (flattener, access, base, ends))
            return false;
          struct ncx_extent object = with_pointers (
              ncx_extent_join (ends[0], ends[1]), pointers, offsets);
          flat->flags |= NCX_ACCESS_SCATTERED;
          flat->object_size = (int64_t)(object.high - object.low);
          anchor = object.low;
        }
    }
  else if (pointers.low != pointers.high)
    return false;
  flat->flags |= NCX_ACCESS_ANCHORED;
  flat->anchor = (struct ncx_form){ 0, 0 };
  add_term (flattener->nest, &flat->anchor, anchor, NCX_NONE);
  return true;
}

/* An access through null pointers alone never happens, and gets no bytes.  */

static bool
flatten_access (struct flattener *flattener, int access)
{
  const struct ncx_bound_access *it = &flattener->forms->accesses[access];
  struct ncx_access *flat
      = (struct ncx_access *)ncx_nest_access (flattener->nest, access);
  int base;

  if (!ncx_spacing_base (flattener->forms, &it->address, &base)
      || it->size.axes & flattener->forms->pointers)
    return false;
  if (base == NCX_NONE)
    return true;
  flatten_form (flattener, &flat->address);
  if (flattener->spacings[base].pointers.high == 0)
    flat->size = (struct ncx_form){ 0, 0 };
  return flat->group == NCX_NONE
         && (flat->size.count == 0
             || find_object (flattener, access, base, flat));
}

static void
flatten_guards (const struct flattener *flattener)
{
  struct ncx_guard *guards = (struct ncx_guard *)NCX_TABLE (
      flattener->nest, struct ncx_guard, guards);

  for (int k = 0; k < flattener->nest->guards.count; k++)
    {
      flatten_form (flattener, &guards[k].value);
      flatten_form (flattener, &guards[k].low);
      flatten_form (flattener, &guards[k].high);
    }
}

/* Does a pointer go into another axis than a load, such as a choice?  */

static bool
computes_with_pointers (const struct ncx_binding *binding)
{
  const struct ncx_forms *forms = binding->forms;

  for (int k = 0; k < binding->nest->axes.count; k++)
    if (!(forms->loads & ncx_axis_bit (k))
        && (forms->axes[k].a.axes | forms->axes[k].b.axes
            | forms->axes[k].c.axes)
               & forms->pointers)
      return true;
  return false;
}

/* Describe the call in ENTRY, if its rows allow that.  */

static bool
flatten (struct ncx_flat_nest *entry, struct ncx_binding *binding,
         int64_t work)
{
  static struct flattener flattener;
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  bool is_fleeting = false;

  flattener.binding = binding;
  flattener.forms = forms;
  flattener.nest = entry->nest;
  if (!forms->valid || computes_with_pointers (binding))
    return false;
  ncx_walk_survey (binding, flattener.values);

  bool is_even = ncx_spacing_find (binding, flattener.values,
                                   FREE_ROWS + work / WORK_PER_ROW,
                                   flattener.spacings, &is_fleeting);
  entry->epoch = is_fleeting ? 0 : entry->epoch;
  copy_nest (entry->nest, binding->nest);
  for (int access = 0; is_even && access < entry->nest->accesses.count;
       access++)
    is_even = flatten_access (&flattener, access);
  flatten_guards (&flattener);
  for (uint64_t rest = forms->pointers; rest; rest &= rest - 1)
    ((struct ncx_axis *)NCX_TABLE (entry->nest, struct ncx_axis,
                                   axes))[ncx_axis_first (rest)]
        = (struct ncx_axis){ NCX_AXIS_MIN, .loop = NCX_NONE,
                             .access = NCX_NONE };
  return is_even;
}

static size_t
key_size (const struct ncx_binding *binding)
{
  return binding->nest->key_count * sizeof *binding->args;
}

static bool
matches (const struct ncx_flat_nest *entry, const struct ncx_binding *binding)
{
  return entry->epoch == ncx_watch_epoch
         && !memcmp (entry->key, binding->args, key_size (binding));
}

/* Put first in SITE's list the entry that matches the call, or else one that
   is free to be filled.  */

static struct ncx_flat_nest *
take_entry (struct ncx_site *site, const struct ncx_binding *binding)
{
  struct ncx_flat_nest **link = &site->flat_nests, **spare = NULL, *entry;

  for (int depth = 0; *link && !matches (*link, binding);
       link = &(*link)->next, depth++)
    if (!spare && (depth >= ENTRIES || (*link)->epoch != ncx_watch_epoch)
        && !ncx_pending_has_nest ((*link)->nest))
      spare = link;
  if (*link || spare)
    {
      link = *link ? link : spare;
      entry = *link;
      *link = entry->next;
    }
  else
    {
      entry = ncx_allocate (1, sizeof *entry + key_size (binding));
      entry->nest = allocate_copy (binding->nest);
    }
  entry->next = site->flat_nests;
  return site->flat_nests = entry;
}

/* Of a description whose terms come last.  Never zero.  */

static uint64_t
hash_of (const struct ncx_nest *nest)
{
  const void *end
      = NCX_TABLE (nest, struct ncx_term, terms) + nest->terms.count;
  uint64_t hash = 0, word;

  for (const char *at = (const char *)nest; at != end; at += sizeof word)
    {
      memcpy (&word, at, sizeof word);
      hash = ncx_scramble (hash) + word;
    }
  return hash | 1;
}

static void
fill (struct ncx_flat_nest *entry, struct ncx_binding *binding, int64_t work)
{
  entry->epoch = ncx_watch_epoch;
  memcpy (entry->key, binding->args, key_size (binding));
  entry->hash = flatten (entry, binding, work) ? hash_of (entry->nest) : 0;
}

void
ncx_rows_flatten (struct ncx_site *site, struct ncx_binding *binding,
                  int64_t work)
{
  const struct ncx_nest *nest = binding->nest;

  if (!ncx_reach_has_pointers (nest)
      || nest->flags
             & (NCX_NEST_ADDRESSES | NCX_NEST_PASSES_POINTERS | NCX_NEST_OPAQUE
                | NCX_NEST_UNCOUNTED))
    return;
  /* Heaps that differ once do for good, so calls 1, 2, 4... will do.  */
  if (!(site->calls & (site->calls - 1)))
    NCX_RESCUABLE (ncx_heap_compare ());
  if (ncx_world.size == 1)
    return;

  struct ncx_flat_nest *entry = take_entry (site, binding);
  if (!matches (entry, binding))
    fill (entry, binding, work);
  ncx_window_shut_all ();
  if (!entry->hash)
    return;
  ncx_binding_release (binding);
  ncx_binding_init (binding, entry->nest, binding->args);
  binding->variant = entry->hash;
}
