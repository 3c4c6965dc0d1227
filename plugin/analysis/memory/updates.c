/* Recognise an update of an element: a load whose value is only combined with
   a term and stored back.

       count[k] += w;      count[k] = (float) ((double) count[k] + w);  */

#include "analysis/memory/updates.h"

#include "analysis/carried/sums.h"
#include "analysis/simplify.h"

/* The operation behind VALUE, through conversions that keep all of TYPE's
   bits.  NULL if anything on the way has another user.  */

static struct ncx_op *
sole_source (const struct ncx_body *body, const struct ncx_value *value,
             struct ncx_type type)
{
  for (;;)
    {
      struct ncx_op *op = value->definition;
      if (!op || value->type.kind != type.kind || value->type.bits < type.bits
          || ncx_body_is_invariant (body, value)
          || ncx_body_count_uses (body, value) != 1)
        return NULL;
      if (op->code != NCX_OP_CONVERT)
        return op;
      value = op->operands.at[0];
    }
}

/* Follow OPERATION down to UPDATE's load.  Integers may take several steps of
   one kind, as in `a[x] + p - q'.  */

static bool
find_steps (const struct ncx_body *body, struct ncx_element_update *update,
            struct ncx_op *operation)
{
  struct ncx_type type = update->load->result->type;
  int merge = ncx_merge_of (operation);
  if (merge < 0 || merge != ncx_merge_of (update->operation))
    return false;
  for (int side = 0; side < (operation->code == NCX_OP_SUBTRACT ? 1 : 2);
       side++)
    {
      struct ncx_op *source
          = sole_source (body, operation->operands.at[side], type);
      if (source == update->load
          || (source && merge < NCX_MERGE_MIN_SIGNED
              && find_steps (body, update, source)))
        {
          NCX_PUSH (update->steps, operation);
          update->term = operation->operands.at[!side];
          return true;
        }
    }
  return false;
}

/* Is there no loop on the way from FIRST to LAST?  Then what runs between them
   also comes between them in the order of blocks.  */

static bool
leads_straight_to (const struct ncx_body *body, const struct ncx_block *first,
                   const struct ncx_block *last)
{
  NCX_FOR_EACH (block, body->blocks)
    if (block->order > first->order && block->order <= last->order
        && block->loop != first->loop)
      return false;
  return ncx_block_dominates (first, last);
}

struct ncx_element_update *
ncx_update_match (const struct ncx_body *body, struct ncx_op *store,
                  struct ncx_op *load)
{
  struct ncx_type type = load->result->type;
  struct ncx_op *operation = sole_source (body, store->operands.at[1], type);
  if (!operation || !leads_straight_to (body, load->block, store->block)
      || store->effects.at[0]->is_bit_field
      || !ncx_types_equal (store->operands.at[1]->type, type)
      || !ncx_values_same (load->operands.at[0], store->operands.at[0], NULL,
                           NULL))
    return NULL;

  struct ncx_element_update *update = NCX_NEW (struct ncx_element_update);
  *update = (struct ncx_element_update){ .load = load,
                                         .operation = operation,
                                         .store = store };
  return find_steps (body, update, operation) ? update : NULL;
}
