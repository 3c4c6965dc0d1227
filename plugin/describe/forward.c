/* Store-to-load forwarding within one trip.  Addresses are compared as a base
   and a constant offset, which tells apart the members of a structure and the
   entries of a `rates' array.

       c->x = a;  c->y = b;  z = c->x;   =>   c->x = a;  c->y = b;  z is a  */

#include "describe/forward.h"

#include "analysis/plan.h"
#include "analysis/simplify.h"

enum
{
  /* GCC itself vectorises a loop over structures with fewer accesses.  */
  MIN_MEMBERS = 8
};

struct nodes
{
  NCX_VECTOR (struct ncx_trip_op *) all;
};

struct forwarder
{
  struct ncx_trip *trip;
  NCX_VECTOR (struct ncx_value *) bases; /* No two are the same.  */
  struct nodes writers;                  /* So far.  */
};

/* The first base that was equal to BASE.  Nothing stores to the wiring that
   the addresses of a slice are computed from.  */

static struct ncx_value *
unique_base (struct forwarder *forwarder, struct ncx_value *base)
{
  const struct ncx_trip *trip = forwarder->trip;
  NCX_FOR_EACH (known, forwarder->bases)
    if (known == base
        || (trip->slice ? ncx_values_match (trip->body, known, base)
                        : ncx_values_same (known, base, NULL, NULL)))
      return known;
  NCX_PUSH (forwarder->bases, base);
  return base;
}

static struct ncx_location *
locate (struct forwarder *forwarder, const struct ncx_op *op,
        const struct ncx_effect *effect)
{
  const struct ncx_body *body = forwarder->trip->body;
  struct ncx_value *address = op->operands.at[effect->operand];
  const struct ncx_value *anchor = ncx_address_anchor (address);
  struct ncx_location *location = NCX_NEW (struct ncx_location);
  if (anchor->object && !anchor->object->is_alias)
    location->object = anchor->object;
  else if (anchor->is_sole_pointer && forwarder->trip->parts_pointers)
    location->object = anchor;
  if (effect->reference && effect->reference->private_array)
    location->region = effect->reference->private_array;
  else if (anchor->object && ncx_address_is_local (body, address))
    location->region = anchor->object;
  else
    location->is_anywhere
        = !effect->reference && !forwarder->trip->lacks_addresses;
  if (ncx_value_defined_by (anchor, NCX_OP_ALLOCATE)
      && ncx_trip_node (forwarder->trip, anchor))
    location->region = anchor;
  /* Either may be reached by way of another pointer too.  */
  location->is_anywhere |= effect->shift || location->region == anchor;
  location->base = unique_base (
      forwarder, ncx_address_split (address, &location->offset));
  location->offset += effect->offset;
  location->size = effect->size;
  location->is_write = effect->is_write;
  return location;
}

/* What a call of unseen code touches.  */

static struct ncx_location *
locate_anywhere (void)
{
  struct ncx_location *location = NCX_NEW (struct ncx_location);
  location->is_write = location->is_anywhere = true;
  return location;
}

static bool
may_overlap (const struct ncx_location *a, const struct ncx_location *b)
{
  if (a->object && b->object && a->object != b->object)
    return false;
  if (a->region != b->region)
    return a->is_anywhere || b->is_anywhere;
  return a->base != b->base || !a->size || !b->size
         || (a->offset < b->offset + b->size
             && b->offset < a->offset + a->size);
}

bool
ncx_trip_op_may_change (const struct ncx_trip_op *writer,
                        const struct ncx_trip_op *reader)
{
  NCX_FOR_EACH (write, writer->locations)
    if (write->is_write)
      NCX_FOR_EACH (read, reader->locations)
        if (may_overlap (write, read))
          return true;
  return false;
}

static struct ncx_value *
value_of (const struct ncx_op *access)
{
  return access->code == NCX_OP_LOAD ? access->result : access->operands.at[1];
}

static bool
is_plain (const struct ncx_op *op)
{
  return (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE)
         && !op->effects.at[0]->is_bit_field && !op->is_volatile;
}

/* What LOAD reads, if one of the accesses in KNOWN has it; or NULL.  */

static struct ncx_value *
find_known (const struct nodes *known, const struct ncx_trip_op *load)
{
  const struct ncx_location *wanted = load->locations.at[0];
  NCX_FOR_EACH (earlier, known->all)
    if (earlier->locations.at[0]->base == wanted->base
        && earlier->locations.at[0]->offset == wanted->offset
        && ncx_types_equal (value_of (earlier->op)->type,
                            load->op->result->type)
        && ncx_block_dominates (earlier->op->block, load->op->block))
      return value_of (earlier->op);
  return NULL;
}

static void
forget (struct nodes *known, const struct ncx_trip_op *writer)
{
  for (int i = known->all.count - 1; i >= 0; i--)
    if (ncx_trip_op_may_change (writer, known->all.at[i]))
      known->all.at[i] = known->all.at[--known->all.count];
}

bool
ncx_trip_varies (const struct ncx_trip *trip, struct ncx_value *value)
{
  const struct ncx_trip_op *node
      = ncx_trip_node (trip, ncx_trip_resolve (trip, value));
  return node && node->varies;
}

/* GCC may forward a constant where this file could not.  Where loads have no
   addresses, each trip has its own element.  */

static bool
load_varies (const struct forwarder *forwarder, const struct ncx_trip_op *load)
{
  const struct ncx_location *read = load->locations.at[0];
  bool varies
      = !read->region
        && (forwarder->trip->lacks_addresses
            || ncx_trip_varies (forwarder->trip, load->op->operands.at[0]));
  NCX_FOR_EACH (writer, forwarder->writers.all)
    if (ncx_trip_op_may_change (writer, load)
        && (read->region || writer->locations.at[0]->base == read->base))
      {
        if (!writer->varies)
          return false;
        varies = true;
      }
  return varies;
}

/* GCC may copy the code after a join into an arm where the value is known.  */

static bool
phi_varies (const struct ncx_trip *trip, const struct ncx_trip_op *node)
{
  const struct ncx_op *phi = node->op;
  if (ncx_trip_begins_with (trip, node))
    return !node->is_carried;
  if (phi->block == phi->block->loop->header)
    return ncx_trip_varies (trip, phi->operands.at[0])
           && ncx_trip_node (trip, phi->operands.at[1]);
  NCX_FOR_EACH (operand, phi->operands)
    if (!ncx_trip_varies (trip, operand)
        && (!operand->definition || ncx_trip_node (trip, operand)
            || ncx_body_is_invariant (trip->body, operand)))
      return false;
  return true;
}

static bool
node_varies (const struct forwarder *forwarder, const struct ncx_trip_op *node)
{
  const struct ncx_op *op = node->op;
  if (op->code == NCX_OP_LOAD)
    return load_varies (forwarder, node);
  if ((op->is_volatile || op->is_foreign) && op->result)
    return true;
  NCX_FOR_EACH (operand, op->operands)
    if ((op->code != NCX_OP_STORE || operand_index == 1)
        && ncx_trip_varies (forwarder->trip, operand))
      return true;
  return false;
}

/* Returns whether NODE is kept.  KNOWN has the accesses whose values memory
   still holds.  */

static bool
pass_node (struct forwarder *forwarder, struct nodes *known,
           struct ncx_trip_op *node)
{
  const struct ncx_op *op = node->op;
  NCX_FOR_EACH (effect, op->effects)
    NCX_PUSH (node->locations, locate (forwarder, op, effect));
  if (op->code == NCX_OP_CALL)
    NCX_PUSH (node->locations, locate_anywhere ());
  struct ncx_value *same = NULL;
  if (op->code == NCX_OP_LOAD && is_plain (op))
    same = find_known (known, node);
  else if (op->code == NCX_OP_COPY
           && ncx_types_equal (op->result->type, op->operands.at[0]->type))
    same = op->operands.at[0];
  if (same)
    {
      node->same_as = ncx_trip_resolve (forwarder->trip, same);
      return false;
    }

  node->varies = node_varies (forwarder, node);
  if (ncx_op_writes (op))
    {
      forget (known, node);
      NCX_PUSH (forwarder->writers.all, node);
    }
  if (is_plain (op))
    NCX_PUSH (known->all, node);
  return true;
}

static bool
is_scratch (const struct ncx_trip_op *store)
{
  const struct ncx_reference *reference = store->op->effects.at[0]->reference;
  const struct ncx_location *location = store->locations.at[0];
  return reference && reference->private_array
             ? reference->private_array->merge == NCX_MERGE_SCRATCH
             : location->region && !location->is_anywhere;
}

static bool
is_dead_store (const struct ncx_trip_op *node, const struct nodes *readers)
{
  if (node->op->code != NCX_OP_STORE || !is_plain (node->op)
      || !is_scratch (node))
    return false;
  NCX_FOR_EACH (reader, readers->all)
    if (ncx_trip_op_may_change (node, reader))
      return false;
  return true;
}

/* Drop the stores to scratch whose loads have all been dropped.  Code around
   the trip's loop might read them too, unless that is the root.  */

static void
drop_dead_stores (struct ncx_trip *trip)
{
  struct nodes readers = { 0 };
  NCX_FOR_EACH (block, trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      if (node->op->code == NCX_OP_CALL || trip->loop != trip->body->root)
        return;
      else if (node->locations.count && node->op->code != NCX_OP_STORE)
        NCX_PUSH (readers.all, node);
  NCX_FOR_EACH (block, trip->blocks)
    {
      int kept = 0;
      NCX_FOR_EACH (node, block->nodes)
        if (!is_dead_store (node, &readers))
          block->nodes.at[kept++] = node;
      block->nodes.count = kept;
    }
}

static bool
may_be_member (const struct ncx_trip *trip, const struct ncx_trip_op *node)
{
  if (!is_plain (node->op))
    return false;
  const struct ncx_location *location = node->locations.at[0];
  struct ncx_type type = value_of (node->op)->type;
  struct ncx_value *structure = ncx_trip_structure (trip, node);
  return !location->region && type.kind == NCX_TYPE_REAL
         && (type.size == sizeof (double) || type.size == sizeof (float))
         && location->offset % type.size == 0
         && structure->type.kind == NCX_TYPE_POINTER
         && structure->type.size == sizeof (double)
         && ncx_trip_varies (trip, structure);
}

static void
find_members (const struct forwarder *forwarder)
{
  const struct ncx_trip *trip = forwarder->trip;
  struct nodes candidates = { 0 };
  NCX_FOR_EACH (block, trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      if (may_be_member (trip, node))
        NCX_PUSH (candidates.all, node);
  NCX_FOR_EACH (base, forwarder->bases)
    {
      int count = 0;
      NCX_FOR_EACH (node, candidates.all)
        count += node->locations.at[0]->base == base;
      NCX_FOR_EACH (node, candidates.all)
        node->is_member
            |= count >= MIN_MEMBERS && node->locations.at[0]->base == base;
    }
}

/* Every way from one block to another of the same loop keeps to the blocks
   between them.  Nothing is remembered into an inner loop or out of it.  */

void
ncx_trip_forward (struct ncx_trip *trip)
{
  struct forwarder forwarder = { .trip = trip };
  struct nodes known = { 0 };
  const struct ncx_loop *loop = trip->loop;
  NCX_FOR_EACH (block, trip->blocks)
    {
      if (block->block->loop != loop)
        known.all.count = 0;
      loop = block->block->loop;
      NCX_FOR_EACH (phi, block->phis)
        phi->varies = phi_varies (trip, phi);
      int kept = 0;
      NCX_FOR_EACH (node, block->nodes)
        if (pass_node (&forwarder, &known, node))
          block->nodes.at[kept++] = node;
      block->nodes.count = kept;
    }
  if (!trip->keeps_scratch)
    drop_dead_stores (trip);
  if (!trip->lacks_addresses && !trip->may_be_undone)
    find_members (&forwarder);
}
