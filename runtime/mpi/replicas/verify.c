/* Comparing a nest's arguments and inputs between ranks.

   A hash of the arguments goes into the tag of every later message, which
   costs nothing, and keeps ranks that differ from mixing their data.  To let
   the program go on as well, ranks compare that hash beforehand, at calls 1,
   2, 4, 8... of a nest, and whenever it is large.

   Inputs are hashed and compared unless they are stale, and so come from one
   home, or have been checked before.  A time loop whose sequential code leaves
   its arrays alone thus hashes them once, and sends nothing more.  */

#include "mpi/replicas/verify.h"

#include <string.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "core/unhooked.h"
#include "map/mapping.h"
#include "mpi/alone.h"
#include "mpi/checked.h"
#include "mpi/libc/call.h"
#include "mpi/pending.h"
#include "mpi/replicas/compare.h"
#include "mpi/heap.h"
#include "mpi/rescue.h"
#include "mpi/world/collective.h"
#include "mpi/world/saving.h"
#include "mpi/world/world.h"

enum
{
  /* A rank's operations, beside which a reduction is lost in the noise.  */
  LARGE_WORK = 1 << 21
};

struct input_hash
{
  uint64_t value, difference; /* The second is zero if ranks agree.  */
};

static struct ncx_compared *inputs;
static struct input_hash *hashes; /* By input.  */
static int64_t input_count, input_capacity;

/* Ranks may have forgotten different parts of ncx_checked.  */
static bool is_checked_in_doubt;

/* Finding rows takes about as long as the nest, so it is done only at its
   calls 1, 16, 256...  */
static bool are_rows_due;

/* The plain arguments that addresses and bounds depend on, or the others.  */

static uint64_t
plain_arguments (const struct ncx_nest *nest, bool are_keys)
{
  uint64_t keys = nest->key_count < 64 ? (UINT64_C (1) << nest->key_count) - 1
                                       : UINT64_MAX;

  return nest->plain_args & (are_keys ? keys : ~keys);
}

static uint64_t
hash_arguments (const struct ncx_binding *binding, uint64_t which)
{
  uint64_t hash = binding->points;

  for (; which; which &= which - 1)
    hash = ncx_scramble (hash) + binding->args[__builtin_ctzll (which)];
  return hash;
}

/* A variable that the nest sets first, or reads only under a condition, may
   never have been set.  So ranks take rank 0's values of all but the keys, and
   from now on compare them at every call.  */

static void
take_arguments (struct ncx_site *site, const struct ncx_binding *binding)
{
  uint64_t which = plain_arguments (binding->nest, false);
  int64_t values[64];

  memcpy (values, binding->args,
          ncx_least (binding->nest->arg_count, 64) * sizeof *values);
  ncx_world_broadcast (values, sizeof values, 0);
  for (; which; which &= which - 1)
    ((int64_t *)binding->args)[__builtin_ctzll (which)]
        = values[__builtin_ctzll (which)];
  site->has_unlike_arguments = true;
}

/* Are the arguments alike, or could they be made so?  A request to go on alone
   makes the last value differ, even if all ranks have one.  */

static bool
settle_arguments (struct ncx_site *site, const struct ncx_binding *binding)
{
  const struct ncx_nest *nest = binding->nest;
  uint64_t values[]
      = { hash_arguments (binding, plain_arguments (nest, false)),
          hash_arguments (binding, plain_arguments (nest, true)),
          ncx_alone_requested () ? ncx_world.rank + 1 : 0 };

  ncx_world_step (nest->line, ncx_nest_file (nest), nest->line);

  unsigned differing = ncx_compare_values (values, 3);
  if (differing == 1)
    take_arguments (site, binding);
  return differing <= 1;
}

/* Whether to compare rests on earlier calls only, on which ranks agree.
   After calls of the C library, which cost as much, it also keeps a rank that
   has made other ones from overwriting data that a rescue will need.  With
   mapped files it is where ranks meet before a nest (world/saving.c).  */

static bool
launch_alike (struct ncx_site *site, const struct ncx_binding *binding,
              int64_t work)
{
  const struct ncx_nest *nest = binding->nest;
  bool is_due = site->was_large || ncx_call_was_made || ncx_mappings
                || site->has_unlike_arguments
                || !(site->calls & (site->calls + 1));

  ncx_call_was_made = false;
  site->calls++;
  are_rows_due = __builtin_popcountll (site->calls) == 1
                 && __builtin_ctzll (site->calls) % 4 == 0;
  site->was_large = work / ncx_world.size >= LARGE_WORK;
  if (is_due && !settle_arguments (site, binding))
    return false;
  ncx_world_step (hash_arguments (binding, nest->plain_args) * 65599U
                      + nest->line,
                  ncx_nest_file (nest), nest->line);
  return true;
}

bool
ncx_verify_launch (struct ncx_site *site, const struct ncx_binding *binding,
                   int64_t work)
{
  bool is_alike = false;

  NCX_RESCUABLE (is_alike = launch_alike (site, binding, work));
  if (!is_alike)
    ncx_alone_begin ("the ranks came to this loop with different values");
  return is_alike;
}

/* Does ACCESS touch all of its footprint?  A pointer that a write leaves as it
   is would travel too, and might point to its home's stack.  */

static bool
is_certain (struct ncx_binding *binding, int access)
{
  struct ncx_footprint footprint;

  ncx_footprint_find (binding, access, &binding->box, &footprint);
  return footprint.exact
         && !(ncx_nest_access (binding->nest, access)->flags
              & NCX_ACCESS_CONDITIONAL);
}

bool
ncx_verify_pointers (struct ncx_binding *binding)
{
  int64_t args = (int64_t)binding->args;

  if (!(binding->nest->flags & NCX_NEST_PASSES_POINTERS))
    return true;

  uint64_t hash = ncx_compare_hash ((struct ncx_segment){
      args, args + binding->nest->arg_count * (int64_t)sizeof args });
  if (ncx_compare_values (&hash, 1))
    return false;
  for (int access = 0; access < binding->nest->accesses.count; access++)
    if (ncx_nest_access (binding->nest, access)->flags & NCX_ACCESS_WRITE
        && !is_certain (binding, access))
      return false;
  return true;
}

/* While nothing is spread, each rank decides for itself when to do without
   hooks, and then forgets all that was checked.  */

void
ncx_verify_resume (void)
{
  ncx_spreads++;
  is_checked_in_doubt |= ncx_memory_is_at_hand ();
}

static void
remove_stale (struct ncx_set *addresses)
{
  struct ncx_segment hull = ncx_set_hull (addresses);

  for (const struct ncx_array *array = ncx_array_find (hull); array;
       array = ncx_array_find_next (array, hull))
    {
      ncx_set_shift (addresses, -(int64_t)array->base);
      ncx_set_subtract (addresses, &array->stale);
      ncx_set_shift (addresses, (int64_t)array->base);
    }
}

/* List those of the ADDRESSES that need comparing.  What a pending nest is to
   write may still hold anything.  */

static void
list_set (const struct ncx_set *addresses, struct ncx_rules rules)
{
  static struct ncx_set rest;

  ncx_set_copy (&rest, addresses);
  ncx_set_subtract (&rest, &ncx_checked);
  ncx_set_subtract (&rest, ncx_pending_written ());
  remove_stale (&rest);
  if (input_count + rest.count > input_capacity)
    {
      input_capacity = 2 * (input_count + rest.count);
      inputs = ncx_reallocate (inputs, input_capacity, sizeof *inputs);
      hashes = ncx_reallocate (hashes, input_capacity, sizeof *hashes);
    }
  for (int64_t i = 0; i < rest.count; i++)
    inputs[input_count++] = (struct ncx_compared){ rest.runs[i], rules };
}

/* Likewise, and count them as checked.  Writes to the stack may have no hooks,
   so that is compared every time.  */

static void
add_inputs (struct ncx_segment addresses, struct ncx_rules rules)
{
  struct ncx_set view = ncx_set_view (&addresses);

  list_set (&view, rules);
  if (!ncx_address_is_on_stack (addresses.low))
    ncx_checked_add (addresses);
}

/* What ranks compare.  */
enum
{
  CHECKED_SIZE,
  INPUT_SIZES,
  INPUT_HASH,
  VALUE_COUNT
};

static unsigned
compare_inputs (uint64_t checked_size)
{
  uint64_t values[VALUE_COUNT] = { [CHECKED_SIZE] = checked_size };

  for (int64_t i = 0; i < input_count; i++)
    {
      struct ncx_segment run = inputs[i].addresses;
      values[INPUT_SIZES] = values[INPUT_SIZES] * 65599 + (run.high - run.low);
      hashes[i] = (struct input_hash){ .value = ncx_compare_hash (run) };
      values[INPUT_HASH] = ncx_scramble (values[INPUT_HASH]) + hashes[i].value;
    }
  return ncx_compare_values (values, VALUE_COUNT);
}

static void
fold_hashes (const void *context, void *into, const void *later)
{
  struct input_hash *own = into;
  const struct input_hash *other = later;

  (void)context;
  for (int64_t i = 0; i < input_count; i++)
    own[i].difference |= other[i].difference | (own[i].value ^ other[i].value);
}

/* A structure with a pointer to the stack differs at every check.  That is no
   reason to send the arrays that are checked with it.  */

static void
keep_differing_inputs (void)
{
  int64_t kept = 0;

  ncx_collective_reduce (hashes, input_count * sizeof *hashes, fold_hashes,
                         NULL);
  for (int64_t i = 0; i < input_count; i++)
    if (hashes[i].difference)
      inputs[kept++] = inputs[i];
  input_count = kept;
}

/* Are the inputs alike that LIST adds for DATA, or could they be made so?  */

static bool
settle_inputs (void (*list) (const void *data), const void *data)
{
  uint64_t checked_size
      = is_checked_in_doubt ? ncx_set_size (&ncx_checked) : 0;

  input_count = 0;
  list (data);
  if (input_count == 0 && !is_checked_in_doubt)
    return true;
  is_checked_in_doubt = false;

  unsigned differing = compare_inputs (checked_size);
  if (differing & 1U << CHECKED_SIZE)
    {
      ncx_checked.count = 0;
      return settle_inputs (list, data);
    }
  if (differing != 1U << INPUT_HASH)
    return !differing;
  keep_differing_inputs ();
  return ncx_collective_all (ncx_compare_words (inputs, input_count));
}

/* A footprint that is not exact may have been cut down only to the stack, or
   to all static data.  A mapped file is one for all ranks, and may be larger
   than memory.  */

static bool
is_comparable (const struct ncx_reach *reach,
               const struct ncx_footprint *footprint)
{
  struct ncx_extent block;

  return !ncx_mapping_at (reach->addresses.low)
         && (footprint->exact || footprint->clipped
             || ncx_reach_lies_in_field (reach)
             || ncx_storage_find (reach->addresses.low, &block));
}

/* May a correct program make the read REACH of bytes that it has never set?
   It may if the value is only copied, or if the nest may write them first.  */

static bool
may_read_unset (const struct ncx_nest *nest, const struct ncx_plan *plan,
                const struct ncx_reach *reach)
{
  for (int i = 0; i < plan->reach_count; i++)
    if (plan->reaches[i].write
        && !ncx_segment_is_empty (
            ncx_segment_meet (plan->reaches[i].addresses, reach->addresses)))
      return true;
  return ncx_nest_access (nest, reach->access)->flags & NCX_ACCESS_COPIED;
}

/* What a write may leave as it is travels too, and so is an input.  */

static void
add_reach (struct ncx_binding *binding, const struct ncx_plan *plan,
           const struct ncx_reach *reach)
{
  struct ncx_footprint footprint;

  ncx_footprint_find (binding, reach->access, &binding->box, &footprint);

  bool is_dense = footprint.exact && footprint.count == 1
                  && footprint.spans[0].rank == 0;
  struct ncx_rules rules
      = { is_dense && !may_read_unset (binding->nest, plan, reach),
          !is_dense || ncx_reach_has_pointers (binding->nest) };
  if (!(reach->write && is_dense) && is_comparable (reach, &footprint))
    add_inputs (reach->addresses, rules);
}

static void
collect_row (void *rows, struct ncx_extent row)
{
  if (ncx_storage_is_supplied ((const void *)row.low))
    ncx_set_append (rows, ncx_addresses (row.low, row.high));
}

/* Rows that spread nests have written are not worth listing for the few bytes
   that they have left alone.  */

static bool
is_mostly_stale (const struct ncx_reach *reach)
{
  int64_t stale = 0;

  for (const struct ncx_array *array = NULL;
       (array = ncx_reach_next (reach, array));)
    stale += ncx_set_size (&array->stale);
  return stale > ncx_segment_length (reach->addresses) / 4 * 3;
}

/* Add to ROWS what REACH is sure to read of the heap, if it goes through
   pointers.  A conditional read may stray from its row.  */

static void
find_rows (struct ncx_binding *binding, const struct ncx_reach *reach,
           struct ncx_set *rows)
{
  int flags = ncx_nest_access (binding->nest, reach->access)->flags;

  if (flags & (NCX_ACCESS_CONDITIONAL | NCX_ACCESS_WRITE)
      || is_mostly_stale (reach))
    return;
  if (reach->scattered && !reach->indirect)
    ncx_comb_append_certain (&(struct ncx_target){ binding, reach->access,
                                                   &binding->box, 0,
                                                   reach->addresses },
                             rows);
  else if (reach->scattered || reach->anywhere)
    ncx_footprint_walk (binding, reach->access, &binding->box, collect_row,
                        rows);
}

/* List what PLAN reads through pointers that it loads.  Only the heap has such
   rows in the same order on all ranks.  */

static void
add_rows (struct ncx_binding *binding, const struct ncx_plan *plan)
{
  struct ncx_set rows = { 0 };

  if (!ncx_heap_compare ())
    return;
  for (int i = 0; i < plan->reach_count; i++)
    find_rows (binding, &plan->reaches[i], &rows);
  ncx_set_sort (&rows);
  list_set (&rows,
            (struct ncx_rules){ .is_used = true, .may_be_pointer = true });
  ncx_set_release (&rows);
}

struct nest_call
{
  struct ncx_binding *binding;
  const struct ncx_plan *plan;
};

/* Reads come first, since their rules are the stricter.  */

static void
list_reaches (const void *data)
{
  const struct nest_call *call = data;

  for (int writes = 0; writes < 2; writes++)
    for (int i = 0; i < call->plan->reach_count; i++)
      {
        const struct ncx_reach *reach = &call->plan->reaches[i];
        if (reach->write == writes && reach->inside && !reach->scattered
            && !reach->is_listed && !ncx_segment_is_empty (reach->addresses)
            && !ncx_set_covers (&ncx_checked, reach->addresses))
          add_reach (call->binding, call->plan, reach);
      }
  list_set (&call->plan->stack_inputs,
            (struct ncx_rules){ .may_be_pointer = true });
  if (are_rows_due
      && (call->binding->variant
          || ncx_reach_has_pointers (call->binding->nest)))
    add_rows (call->binding, call->plan);
}

bool
ncx_verify_inputs (struct ncx_binding *binding, const struct ncx_plan *plan)
{
  struct nest_call call = { binding, plan };
  bool is_alike = plan->reach_count == 0;

  if (!is_alike)
    NCX_RESCUABLE (is_alike = settle_inputs (list_reaches, &call));
  if (!is_alike)
    ncx_alone_begin ("the ranks came to this loop with different data");
  return is_alike;
}

struct field_runs
{
  int64_t base;
  const struct ncx_set *offsets;
};

static void
list_runs (const void *data)
{
  const struct field_runs *field = data;

  for (int64_t i = 0; i < field->offsets->count; i++)
    add_inputs (ncx_addresses (field->base + field->offsets->runs[i].low,
                               field->base + field->offsets->runs[i].high),
                (struct ncx_rules){ 0 });
}

void
ncx_verify_field (const struct ncx_array *field, const struct ncx_set *offsets)
{
  if (ncx_mapping_at (field->base))
    ncx_saving_keep_pace ();
  else if (!settle_inputs (list_runs, &(struct field_runs){
                                          (int64_t)field->base, offsets }))
    ncx_alone_request ("the ranks wrote different parts of a field");
}
