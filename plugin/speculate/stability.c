/* List what a region writes, by origins (origins.h) and types, and compare
   each read with that.  Where those do not prove a read apart, the clone tests
   it.  */

#include "speculate/stability.h"

#include "analysis/simplify.h"
#include "speculate/calls.h"
#include "speculate/copies.h"
#include "speculate/library.h"
#include "speculate/rare-writes.h"

enum
{
  MANY_PLACES = 100,
  MAX_DEPTH = 8 /* Of an expression that the clone computes at its start.  */
};

struct ncx_writer
{
  struct ncx_value *origin;
  int alias_set;
  bool is_stream; /* Whose state only the same pointer is taken to reach.  */
  bool is_foreseen;
  bool is_watchable; /* Each of its addresses is seen to come from ORIGIN.  */
  /* If it has no subscripts, the bytes from ORIGIN that it stays within.  */
  bool is_fixed;
  int64_t low, high;
};

static bool
is_computed_inside (const struct ncx_guesses *guesses,
                    const struct ncx_value *value)
{
  return value->definition && guesses->covers[value->definition->block->order];
}

static enum ncx_stability
lesser (enum ncx_stability a, enum ncx_stability b)
{
  return a < b ? a : b;
}

/* Does VALUE stay the same throughout the region, so that it can be computed
   at the start?  */

static enum ncx_stability
foresight (const struct ncx_guesses *guesses, const struct ncx_value *value,
           int depth)
{
  const struct ncx_op *op = value->definition;
  enum ncx_stability least = NCX_STABLE;
  if (!is_computed_inside (guesses, value))
    return NCX_STABLE;
  if (depth == MAX_DEPTH || op->is_call || !ncx_type_is_discrete (value->type)
      || op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER
      || !(op->code == NCX_OP_LOAD || ncx_op_is_pure (op)))
    return NCX_UNSTABLE;
  NCX_FOR_EACH (operand, op->operands)
    least = lesser (least, foresight (guesses, operand, depth + 1));
  return least == NCX_UNSTABLE || op->code != NCX_OP_LOAD
             ? least
             : lesser (least,
                       ncx_effect_stability (guesses, op, op->effects.at[0]));
}

static bool
is_foreseen (const struct ncx_guesses *guesses, const struct ncx_value *value)
{
  return foresight (guesses, value, 0) != NCX_UNSTABLE;
}

/* Might WRITER change what is read through ORIGIN?  */

static bool
is_rival (const struct ncx_guesses *guesses, const struct ncx_writer *writer,
          struct ncx_value *origin, int alias_set)
{
  if (writer->is_stream)
    return ncx_values_spelt_alike (writer->origin, origin);
  return ncx_origins_may_alias (guesses, writer->origin, writer->alias_set,
                                origin, alias_set)
         && !ncx_value_is_in_locale (origin)
         && !(ncx_value_defined_by (writer->origin, NCX_OP_ALLOCATE)
              && is_computed_inside (guesses, writer->origin)
              && is_foreseen (guesses, origin));
}

/* Could a pointer from anywhere in the program lead to OBJECT?  */

static bool
is_exposed (const struct ncx_guesses *guesses, const struct ncx_object *object)
{
  return object->is_pointed_at
         && (!object->is_automatic || guesses->has_unread_statement
             || ncx_values_include (&guesses->captures, object->address));
}

/* Output changes a mapped file, the buffer of fmemopen, and the variables that
   open_memstream was given.  */

static bool
may_be_file (const struct ncx_guesses *guesses, const struct ncx_value *origin)
{
  const struct ncx_object *object = origin->object;
  return guesses->writes_file
         && (!object || object->is_alias || is_exposed (guesses, object));
}

/* A pointer that the region has yet to compute may be to a block that it frees
   and gets back.  */

static enum ncx_stability
origin_stability (const struct ncx_guesses *guesses, struct ncx_value *origin,
                  int alias_set)
{
  if (origin->object && origin->object->is_read_only)
    return NCX_STABLE;
  if (!guesses->has_unseen_effect && ncx_value_is_in_locale (origin))
    return NCX_STABLE;
  if (guesses->has_unseen_effect || may_be_file (guesses, origin)
      || (guesses->reads_lines && !origin->object && alias_set == 0))
    return NCX_UNSTABLE;
  enum ncx_stability stability
      = guesses->recycles ? foresight (guesses, origin, 0) : NCX_STABLE;
  NCX_FOR_EACH (writer, guesses->writers)
    if (is_rival (guesses, writer, origin, alias_set))
      {
        if (!writer->is_foreseen
            || ncx_values_spelt_alike (writer->origin, origin))
          return NCX_UNSTABLE;
        stability = lesser (stability, NCX_STABLE_IF_APART);
      }
  return stability;
}

enum ncx_stability
ncx_effect_stability (const struct ncx_guesses *guesses,
                      const struct ncx_op *op, const struct ncx_effect *effect)
{
  if (effect->is_write || guesses->is_sanitized)
    return NCX_UNSTABLE;
  enum ncx_stability least = NCX_STABLE;
  struct ncx_values origins
      = ncx_address_origins (op->operands.at[effect->operand], NULL);
  NCX_FOR_EACH (origin, origins.all)
    least = lesser (least,
                    origin_stability (guesses, origin, effect->alias_set));
  return least;
}

bool
ncx_op_is_stable_load (const struct ncx_guesses *guesses,
                       const struct ncx_op *op)
{
  return op->code == NCX_OP_LOAD
         && ncx_effect_stability (guesses, op, op->effects.at[0])
                == NCX_STABLE;
}

/* Might WRITER change the place that a callee READs?  */

static bool
may_change (const struct ncx_guesses *guesses, const struct ncx_writer *writer,
            struct ncx_summary_place read)
{
  const struct ncx_object *object = writer->origin->object;
  if (writer->is_stream
      || !guesses->function->alias_sets_conflict (writer->alias_set,
                                                  read.alias_set))
    return false;
  if (!object || object->is_alias)
    return read.is_pointed_at;
  if (read.variable)
    return read.variable == object->variable;
  return is_exposed (guesses, object);
}

bool
ncx_place_is_stable (const struct ncx_guesses *guesses,
                     struct ncx_summary_place place)
{
  NCX_FOR_EACH (writer, guesses->writers)
    if (may_change (guesses, writer, place))
      return false;
  return !(guesses->writes_file && place.is_pointed_at);
}

bool
ncx_op_may_change_reads (const struct ncx_guesses *guesses,
                         const struct ncx_op *writer,
                         const struct ncx_summary *summary)
{
  NCX_FOR_EACH (effect, writer->effects)
    for (int i = 0; effect->is_write && i < summary->place_count; i++)
      if (may_change (
              guesses,
              &(struct ncx_writer){ .origin = ncx_address_anchor (
                                        writer->operands.at[effect->operand]),
                                    .alias_set = effect->alias_set },
              summary->places[i]))
        return true;
  return false;
}

static void
add_writer (struct ncx_guesses *guesses, struct ncx_writer writer)
{
  NCX_FOR_EACH (old, guesses->writers)
    if (old->origin == writer.origin && old->alias_set == writer.alias_set
        && old->is_stream == writer.is_stream)
      {
        old->is_fixed &= writer.is_fixed;
        old->is_foreseen &= writer.is_foreseen;
        old->is_watchable &= writer.is_watchable;
        old->low = writer.low < old->low ? writer.low : old->low;
        old->high = writer.high > old->high ? writer.high : old->high;
        return;
      }
  struct ncx_writer *added = NCX_NEW (struct ncx_writer);
  *added = writer;
  NCX_PUSH (guesses->writers, added);
}

/* EFFECT is NULL for what a function of the C library writes.  */

static void
add_writers (struct ncx_guesses *guesses, struct ncx_value *address,
             const struct ncx_effect *effect, bool is_stream)
{
  int64_t offset;
  const struct ncx_value *base = ncx_address_split (address, &offset);
  struct ncx_writer writer
      = { .is_stream = is_stream, .is_foreseen = !is_stream };
  if (effect)
    {
      writer.alias_set = effect->alias_set;
      writer.low = offset + effect->offset;
      writer.high = writer.low + effect->size;
    }
  struct ncx_values origins = ncx_address_origins (address, NULL);
  NCX_FOR_EACH (origin, origins.all)
    {
      writer.origin = origin;
      writer.is_watchable = effect ? origins.all.count == 1
                                   : ncx_value_strip (address) == origin;
      writer.is_fixed
          = writer.low < writer.high && base == ncx_value_strip (origin);
      if (!ncx_value_is_constant (origin, 0))
        add_writer (guesses, writer);
    }
}

/* The address of the variable at PLACE.  If the function does not mention
   that, a stand-in; and for a place behind a pointer, an unknown pointer.  */

static struct ncx_value *
address_of (const struct ncx_guesses *guesses, struct ncx_summary_place place)
{
  struct ncx_type pointer = { NCX_TYPE_POINTER, .bits = 64, .size = 8 };
  if (!place.variable)
    return ncx_value_new (NCX_VALUE_INPUT, pointer);
  NCX_FOR_EACH (block, guesses->function->blocks)
    for (int i = -block->phis.count; i < block->ops.count; i++)
      NCX_FOR_EACH (operand, ncx_block_op (block, i)->operands)
        if (operand->object && operand->object->variable == place.variable)
          return operand;
  struct ncx_object *object = NCX_NEW (struct ncx_object);
  object->variable = place.variable;
  object->is_pointed_at = place.is_pointed_at;
  object->address = ncx_value_new (NCX_VALUE_ADDRESS, pointer);
  object->address->object = object;
  return object->address;
}

/* CALL writes PLACE, by name or through any of its pointers.  No clone checks
   that a callee's stores stay in their block, so only a variable that is an
   argument counts as foreseen.  */

static void
add_callees_writers (struct ncx_guesses *guesses, const struct ncx_op *call,
                     struct ncx_summary_place place)
{
  struct ncx_writer writer = { .alias_set = place.alias_set };
  if (place.variable || call->summary->traits & NCX_MAY_WRITE_ANYWHERE)
    {
      writer.origin = address_of (guesses, place);
      add_writer (guesses, writer);
    }
  NCX_FOR_EACH (operand, call->operands)
    if (!place.variable && call->summary->writes >> operand_index & 1)
      {
        struct ncx_values origins = ncx_address_origins (operand, NULL);
        NCX_FOR_EACH (origin, origins.all)
          {
            writer.origin = origin;
            writer.is_foreseen = origin->object != NULL;
            add_writer (guesses, writer);
          }
      }
}

/* A clone ends at a callee's output, but the real loop goes on.  A summary
   with very many places may lack some.  A task that runs in place may enter
   its block again, and leave the inner one's records behind.  */

static void
read_user_call (struct ncx_guesses *guesses, const struct ncx_op *call)
{
  const struct ncx_summary *summary = call->summary;
  guesses->has_unseen_effect
      |= summary->traits & (NCX_MAY_PRINT | NCX_MAY_DO_ANYTHING)
         || summary->place_count >= MANY_PLACES
         || (guesses->is_block && summary->traits & NCX_MAY_LAUNCH);
  for (int i = 0; i < summary->place_count; i++)
    if (summary->places[i].is_write && !ncx_op_is_closing (guesses, call))
      add_callees_writers (guesses, call, summary->places[i]);
}

static void
read_library_call (struct ncx_guesses *guesses, const struct ncx_op *call)
{
  struct ncx_library_call known = ncx_library_call (call, guesses->text_of);
  guesses->has_unseen_effect |= !known.is_known;
  guesses->has_unseen_effect |= guesses->has_cookies && known.streams;
  guesses->writes_file |= known.writes_file;
  guesses->reads_lines |= known.reads_line;
  guesses->recycles |= known.reads_line;
  NCX_FOR_EACH (operand, call->operands)
    if (known.is_known && operand->type.kind == NCX_TYPE_POINTER
        && (known.streams | known.written) >> operand_index & 1)
      add_writers (guesses, operand, NULL, known.streams >> operand_index & 1);
}

/* A writer's pointer may be loaded from memory that only writers with foreseen
   pointers could change, so all are taken to be foreseen until one is not.  */

void
ncx_guesses_find_writers (struct ncx_guesses *guesses)
{
  ncx_guesses_find_escapes (guesses);
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      {
        guesses->has_unseen_effect |= op->code == NCX_OP_UNSUPPORTED;
        guesses->recycles
            |= op->code == NCX_OP_ALLOCATE || op->code == NCX_OP_RELEASE;
        if (ncx_user_call_of (guesses, op))
          read_user_call (guesses, op);
        else if (op->code == NCX_OP_CALL)
          read_library_call (guesses, op);
        NCX_FOR_EACH (effect, op->effects)
          if (effect->is_write && !effect->is_partial
              && !ncx_op_is_closing (guesses, op))
            add_writers (guesses, op->operands.at[effect->operand], effect,
                         false);
      }
  for (bool has_changed = true; has_changed;)
    {
      has_changed = false;
      NCX_FOR_EACH (writer, guesses->writers)
        if (writer->is_foreseen && !is_foreseen (guesses, writer->origin))
          {
            writer->is_foreseen = false;
            has_changed = true;
          }
    }
}

/* Are the foreseen values A and B computed alike?  */

static bool
are_same (const struct ncx_guesses *guesses, const struct ncx_value *a,
          const struct ncx_value *b)
{
  if (ncx_values_equal (a, b))
    return true;
  if (!is_computed_inside (guesses, a) || !is_computed_inside (guesses, b)
      || !ncx_ops_alike (a->definition, b->definition))
    return false;
  NCX_FOR_EACH (operand, a->definition->operands)
    if (!are_same (guesses, operand,
                   b->definition->operands.at[operand_index]))
      return false;
  return true;
}

bool
ncx_alias_check_find_offsets (const struct ncx_guesses *guesses,
                              const struct ncx_alias_check *alias_check,
                              int64_t *low, int64_t *high)
{
  *low = *high = 0;
  NCX_FOR_EACH (writer, guesses->writers)
    if (writer->is_foreseen
        && are_same (guesses, writer->origin, alias_check->written))
      {
        if (!writer->is_fixed)
          return false;
        *low = writer->low < *low ? writer->low : *low;
        *high = writer->high > *high ? writer->high : *high;
      }
  return true;
}

bool
ncx_alias_check_concerns (const struct ncx_guesses *guesses,
                          const struct ncx_alias_check *alias_check,
                          const struct ncx_op *op,
                          const struct ncx_effect *effect)
{
  struct ncx_values origins
      = ncx_address_origins (op->operands.at[effect->operand],
                             effect->is_write ? NULL : alias_check->slice);
  if (effect->is_write)
    return origins.all.count == 1
           && are_same (guesses, origins.all.at[0], alias_check->written);
  NCX_FOR_EACH (origin, origins.all)
    if (alias_check->slice ? origin == alias_check->read
                           : are_same (guesses, origin, alias_check->read))
      return true;
  return false;
}

static void assume_read_apart (struct ncx_guesses *guesses,
                               const struct ncx_guessed_slice *slice,
                               const struct ncx_op *op,
                               const struct ncx_effect *effect);

/* A foreseen value is constant only under the run-time alias checks of its
 * loads.  */

static void
assume_value_apart (struct ncx_guesses *guesses, const struct ncx_value *value)
{
  const struct ncx_op *op = value->definition;
  if (!is_computed_inside (guesses, value))
    return;
  if (op->code == NCX_OP_LOAD)
    assume_read_apart (guesses, NULL, op, op->effects.at[0]);
  NCX_FOR_EACH (operand, op->operands)
    assume_value_apart (guesses, operand);
}

/* The number under which the user's loop is to show the runtime its stores
   through the pointer of ALIAS_CHECK, or NCX_NONE.  The tasks of a block may
   store from other threads.  */

static int
watch (const struct ncx_guesses *guesses,
       const struct ncx_alias_check *alias_check)
{
  const struct ncx_value *written = alias_check->written;
  int64_t low, high;
  int next = 0;
  if (guesses->is_block || written->object || written->is_unmoved
      || ncx_alias_check_find_offsets (guesses, alias_check, &low, &high))
    return NCX_NONE;
  NCX_FOR_EACH (writer, guesses->writers)
    if (writer->is_foreseen && !writer->is_watchable
        && are_same (guesses, writer->origin, written))
      return NCX_NONE;
  NCX_FOR_EACH (old, guesses->alias_checks)
    if (are_same (guesses, old->written, written))
      return old->watched;
    else if (old->watched == next)
      next++;
  return next < NCX_MAX_WATCHED ? next : NCX_NONE;
}

static void
assume_apart (struct ncx_guesses *guesses, struct ncx_alias_check alias_check)
{
  NCX_FOR_EACH (old, guesses->alias_checks)
    if (old->slice == alias_check.slice
        && (old->slice ? old->read == alias_check.read
                       : are_same (guesses, old->read, alias_check.read))
        && are_same (guesses, old->written, alias_check.written))
      return;
  struct ncx_alias_check *added = NCX_NEW (struct ncx_alias_check);
  *added = alias_check;
  added->watched = watch (guesses, added);
  NCX_PUSH (guesses->alias_checks, added);
  assume_value_apart (guesses, added->written);
  if (!added->slice)
    assume_value_apart (guesses, added->read);
}

static void
assume_read_apart (struct ncx_guesses *guesses,
                   const struct ncx_guessed_slice *slice,
                   const struct ncx_op *op, const struct ncx_effect *effect)
{
  struct ncx_value *address = op->operands.at[effect->operand];
  struct ncx_values origins = ncx_address_origins (address, NULL);
  NCX_FOR_EACH (origin, origins.all)
    {
      bool is_early = is_foreseen (guesses, origin);
      struct ncx_values late = ncx_address_origins (address, slice);
      if (is_early && guesses->recycles)
        assume_value_apart (guesses, origin);
      NCX_FOR_EACH (writer, guesses->writers)
        if (!is_rival (guesses, writer, origin, effect->alias_set))
          continue;
        else if (is_early)
          assume_apart (guesses,
                        (struct ncx_alias_check){ .read = origin,
                                                  .written = writer->origin });
        else
          NCX_FOR_EACH (pointer, late.all)
            assume_apart (guesses,
                          (struct ncx_alias_check){ .read = pointer,
                                                    .written = writer->origin,
                                                    .slice = slice });
    }
}

void
ncx_guesses_assume_apart (struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (slice, guesses->slices)
    NCX_FOR_EACH (op, slice->ops)
      NCX_FOR_EACH (effect, op->effects)
        if (ncx_effect_stability (guesses, op, effect) != NCX_UNSTABLE
            && !ncx_effect_is_in_copy (slice, op, effect))
          assume_read_apart (guesses, slice, op, effect);
}
