/* Which heap block an access stays in, when the nest does not name its array.

   That bounds x[col[k]] without reading all of col, and a[i - 1] under a
   condition.  The pointer itself may lie anywhere (see storage/pointers.c), so
   the answer comes from addresses.  The first of these that applies decides:

   1. All addresses that the form allows lie in one block: that one.
   2. The access has a witness, an address that the nest certainly touches.
      A dry run gives one for table[(int) x[i]].  For x[col[k]] they are at the
      first and the last k.  Its block, or none if it is in none.
   3. Another access through the same pointer has a witness, whose block this
      one may reach: that one.

   A pointer that the compiler has traced to malloc is its own witness.  While
   tables cannot be read, the block that a pointer names stands in for theirs.

   With no block, the access is bounded by its form and its tables alone.  */

#include <string.h>

#include "footprint/reach.h"
#include "footprint/walk.h"
#include "ncx-abi-witness.h"

/* The object of an access that never happens, if its pointer names none.  */
static max_align_t nowhere;

struct end_sample
{
  const struct ncx_bound_access *access;
  struct ncx_extent bytes;
};

static bool
holds (struct ncx_extent outer, struct ncx_extent inner)
{
  return outer.low <= inner.low && inner.high <= outer.high;
}

/* The known object that holds all of BYTES, or NCX_ALL_MEMORY.  */

static struct ncx_extent
block_holding (struct ncx_extent bytes)
{
  struct ncx_extent block;
  return bytes.low < bytes.high && ncx_storage_is_current ()
                 && ncx_storage_find_object (bytes.low, &block)
                 && holds (block, bytes)
             ? block
             : NCX_ALL_MEMORY;
}

/* Stop at the first point that touches anything.  */

static bool
take_point (void *data, const struct ncx_interval *values)
{
  struct end_sample *sample = data;
  struct ncx_extent bytes
      = ncx_walk_extent (sample->access, values, NCX_ALL_MEMORY);
  sample->bytes = ncx_extent_join (sample->bytes, bytes);
  return bytes.low == bytes.high;
}

/* The hull of the addresses of an access at the two ends of the nest; empty if
   they are not known.  */

static struct ncx_extent
sample_ends (struct ncx_binding *binding, int index)
{
  const struct ncx_forms *forms = binding->forms;
  struct end_sample sample = { .access = &forms->accesses[index] };
  uint64_t domain = sample.access->domain;
  uint64_t absent = binding->absent;
  if (domain & forms->guesses
      || (domain & forms->loads && !binding->has_current_tables)
      || (domain & absent && !forms->has_current_ends))
    return sample.bytes;

  /* Start at the first point, and go on as far as the tables are here.  */
  struct ncx_box ends[]
      = { domain & absent ? ncx_box_end (&binding->box, false) : binding->box,
          ncx_box_end (&binding->box, true) };
  binding->absent &= ~domain;
  for (int k = 0; k < 2; k++)
    ncx_walk_run (
        &(struct ncx_walk){ .binding = binding,
                            .box = &ends[k],
                            .axes = domain,
                            .reads = domain,
                            .pins = ncx_forms_countable (forms, domain),
                            .budget = INT64_MAX,
                            .visit = take_point,
                            .data = &sample });
  binding->absent = absent;
  return sample.bytes;
}

/* A hoisted load may be one that the loop would never have made.  */

static bool
is_certain (const struct ncx_access *access)
{
  return !(access->flags & (NCX_ACCESS_CONDITIONAL | NCX_ACCESS_HOISTED));
}

/* Two pointers that merely have one value may be meant for different arrays,
   so compare the forms.  */

static bool
have_same_anchor (const struct ncx_nest *nest, const struct ncx_access *a,
                  const struct ncx_access *b)
{
  const struct ncx_term *terms = NCX_TABLE (nest, struct ncx_term, terms);
  return b->flags & NCX_ACCESS_ANCHORED && a->anchor.count == b->anchor.count
         && !memcmp (terms + a->anchor.first, terms + b->anchor.first,
                     a->anchor.count * sizeof *terms);
}

static const struct ncx_home *
find_relative (struct ncx_binding *binding, int index, struct ncx_extent range)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  for (int k = 0; k < binding->nest->accesses.count; k++)
    {
      const struct ncx_access *other = ncx_binding_access (binding, k);
      if (!is_certain (other)
          || !have_same_anchor (binding->nest, access, other))
        continue;
      const struct ncx_home *home = ncx_access_home (binding, k);
      if (home->witness && ncx_extent_overlaps (home->block, range))
        return home;
    }
  return NULL;
}

uintptr_t
ncx_access_witness (struct ncx_binding *binding, int index)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  return access->flags & NCX_ACCESS_UNMOVED
             ? ncx_binding_constant (binding, access->anchor)
         : access->witness ? binding->args[access->witness - 1]
                           : 0;
}

static struct ncx_extent
range_of (struct ncx_binding *binding, int index)
{
  struct ncx_interval values[NCX_MAX_AXES];
  ncx_walk_survey (binding, values);
  return ncx_walk_extent (&binding->forms->accesses[index], values,
                          NCX_ALL_MEMORY);
}

/* The form of a subscript without data is a close bound.  That is worth
   narrowing only if the pointer suggests a block which it sticks out of.  */

bool
ncx_access_lacks_witness (struct ncx_binding *binding, int index)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  struct ncx_extent named;
  if (!access->witness || !ncx_binding_forms (binding)->valid)
    return false;
  return ncx_extent_is_everything (block_holding (range_of (binding, index)))
         && (binding->forms->accesses[index].needs & ~binding->forms->loops
             || ncx_storage_find_named (
                 ncx_binding_constant (binding, access->anchor), &named));
}

/* The home of an access whose tables might show it to be in the block NAMED,
   but cannot be read for now.  Those on other ranks are asked for.  */

static struct ncx_home
presume_home (struct ncx_binding *binding, int index, struct ncx_extent named)
{
  uint64_t domain = binding->forms->accesses[index].domain;
  if (ncx_extent_is_everything (named) || !(domain & binding->forms->loads)
      || (binding->has_current_tables
          && ncx_binding_may_read (binding, domain)))
    return (struct ncx_home){ .block = NCX_ALL_MEMORY };
  return (struct ncx_home){ .block = named, .is_by_pointer = true };
}

/* An access that never happens may seem to lie in whatever follows its block
   on this rank.  Ranks must decide alike, so that counts for nothing if the
   pointer names a block.  */

static struct ncx_home
find_home (struct ncx_binding *binding, int index)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  struct ncx_extent range = range_of (binding, index);
  struct ncx_extent block = block_holding (range), named = NCX_ALL_MEMORY;
  bool is_sure = is_certain (access);
  if (is_sure && !ncx_extent_is_everything (block))
    return (struct ncx_home){ .block = block, .witness = range.low };
  ncx_storage_find_named (ncx_binding_constant (binding, access->anchor),
                          &named);
  if (!ncx_extent_is_everything (block) && holds (named, block))
    return (struct ncx_home){ .block = block };

  uintptr_t seen = ncx_access_witness (binding, index);
  if (seen == NCX_NEVER_ACCESSED)
    return (struct ncx_home){ .block
                              = ncx_extent_is_everything (named)
                                    ? ncx_extent_at (&nowhere, sizeof nowhere)
                                    : named };
  if (seen == NCX_IN_NO_BLOCK)
    return (struct ncx_home){ .block = NCX_ALL_MEMORY };
  if (seen)
    return (struct ncx_home){ .block = block_holding (
                                  (struct ncx_extent){ seen, seen + 1 }),
                              .witness = seen };

  struct ncx_extent sample
      = is_sure ? sample_ends (binding, index) : (struct ncx_extent){ 0, 0 };
  if (sample.low < sample.high && !ncx_extent_is_everything (sample))
    return (struct ncx_home){ .block = block_holding (sample),
                              .witness = sample.low };
  const struct ncx_home *relative
      = is_sure ? NULL : find_relative (binding, index, range);
  return relative ? *relative : presume_home (binding, index, named);
}

/* The search may come back to an access through the tables that it reads, and
   then finds it with no block.  */

const struct ncx_home *
ncx_access_home (struct ncx_binding *binding, int index)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  struct ncx_home *home = &forms->homes[index];
  if (home->block.high)
    return home;
  *home = (struct ncx_home){ .block = NCX_ALL_MEMORY };
  if (forms->valid && access->flags & NCX_ACCESS_ANCHORED
      && access->object_size <= 0)
    *home = find_home (binding, index);
  return home;
}

struct ncx_extent
ncx_access_object (struct ncx_binding *binding, int index, bool registry)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  if (access->flags & NCX_ACCESS_ANCHORED && access->object_size > 0)
    {
      uintptr_t anchor = ncx_binding_constant (binding, access->anchor);
      return (struct ncx_extent){ anchor, anchor + access->object_size };
    }
  return registry ? ncx_access_home (binding, index)->block : NCX_ALL_MEMORY;
}

bool
ncx_access_is_readable (struct ncx_binding *binding, int index)
{
  return !ncx_extent_is_everything (ncx_access_object (binding, index, true))
         && !(ncx_binding_access (binding, index)->flags
              & NCX_ACCESS_CONDITIONAL);
}

static void
forget_homes (struct ncx_binding *binding)
{
  memset (binding->forms->homes, 0,
          binding->nest->accesses.count * sizeof *binding->forms->homes);
}

void
ncx_binding_trust_tables (struct ncx_binding *binding)
{
  if (binding->forms && binding->forms->loads && !binding->has_current_tables)
    forget_homes (binding);
  binding->has_current_tables = true;
}

void
ncx_binding_bound (struct ncx_binding *binding, int load,
                   struct ncx_interval values)
{
  ncx_binding_forms (binding);
  binding->forms->axes[load].values = values;
  binding->forms->bounded |= ncx_axis_bit (load);
  forget_homes (binding);
}
