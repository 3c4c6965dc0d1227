/* Merge a slice's accesses at fixed offsets from one pointer into spans, where
   logging a span once costs less than logging each access.  */

#include "speculate/spans.h"

#include "speculate/copies.h"
#include "speculate/cost.h"
#include "speculate/stability.h"

enum
{
  MAX_TOUCHES = 1000, /* Of a slice; they are compared in pairs.  */
  MAX_OFFSET = 1 << 30
};

struct touches
{
  NCX_VECTOR (struct ncx_touch *) all;
};

/* How far OP moves the pointer that is its first operand, if that is fixed. */

static bool
find_step (const struct ncx_op *op, int64_t *step)
{
  *step = 0;
  if (op->code == NCX_OP_PHI || !op->operands.count
      || !ncx_op_derives_pointer (op, 0))
    return false;
  if (op->code != NCX_OP_ADD)
    return true;
  *step = op->operands.at[1]->constant;
  return op->operands.at[1]->kind == NCX_VALUE_CONSTANT && *step > -MAX_OFFSET
         && *step < MAX_OFFSET;
}

/* The base is an input or an object's address, since only those are known to
   be the same in the user's code.  */

static struct ncx_touch
locate (const struct ncx_guessed_slice *slice, const struct ncx_op *op,
        const struct ncx_effect *effect)
{
  struct ncx_touch touch = { .op = op, .effect = effect };
  struct ncx_value *pointer = op->operands.at[effect->operand];
  if (op->is_call || effect->is_bit_field || effect->size <= 0)
    return touch;
  for (int64_t step; ncx_slice_defines (slice, pointer); touch.offset += step)
    {
      if (!find_step (pointer->definition, &step))
        return touch;
      pointer = pointer->definition->operands.at[0];
    }
  touch.base = pointer;
  return touch;
}

/* Those that may be logged.  */

static struct touches
list_touches (const struct ncx_guesses *guesses,
              const struct ncx_guessed_slice *slice)
{
  struct touches touches = { 0 };
  NCX_FOR_EACH (op, slice->ops)
    NCX_FOR_EACH (effect, op->effects)
      if (!ncx_effect_is_in_copy (slice, op, effect)
          && ncx_effect_stability (guesses, op, effect) != NCX_STABLE)
        {
          struct ncx_touch *touch = NCX_NEW (struct ncx_touch);
          *touch = locate (slice, op, effect);
          NCX_PUSH (touches.all, touch);
        }
  return touches;
}

static bool
overlaps (const struct ncx_span *span, const struct ncx_touch *touch)
{
  return touch->base == span->base && touch->offset < span->high
         && touch->offset + touch->effect->size > span->low;
}

static struct ncx_span *
span_around (const struct ncx_touch *seed, const struct touches *touches)
{
  struct ncx_span *span = NCX_NEW (struct ncx_span);
  *span = (struct ncx_span){ .base = seed->base,
                             .low = seed->offset,
                             .high = seed->offset + seed->effect->size };
  for (int64_t size = 0; size != span->high - span->low;)
    {
      size = span->high - span->low;
      span->touches.count = 0;
      NCX_FOR_EACH (touch, touches->all)
        if (overlaps (span, touch))
          {
            int64_t end = touch->offset + touch->effect->size;
            span->low = touch->offset < span->low ? touch->offset : span->low;
            span->high = end > span->high ? end : span->high;
            span->is_written |= touch->effect->is_write;
            NCX_PUSH (span->touches, touch);
          }
    }
  return span;
}

/* Might the slice reach SPAN's bytes in another way, to which it matters?  */

static bool
has_rival (const struct ncx_guesses *guesses, const struct ncx_span *span,
           const struct touches *touches)
{
  NCX_FOR_EACH (other, touches->all)
    if (other->base != span->base
        && (span->is_written || other->effect->is_write))
      NCX_FOR_EACH (own, span->touches)
        if (ncx_effects_may_meet (guesses, own->op, own->effect, other->op,
                                  other->effect))
          return true;
  return false;
}

int64_t
ncx_span_traffic (const struct ncx_span *span)
{
  return (span->high - span->low + 7) / 8 * (1 + span->is_written);
}

static bool
pays (const struct ncx_guesses *guesses, const struct ncx_span *span)
{
  int64_t logging = 0;
  NCX_FOR_EACH (touch, span->touches)
    if (ncx_effect_stability (guesses, touch->op, touch->effect)
        == NCX_UNSTABLE)
      logging += ncx_op_cost (touch->op, guesses->level);
  return span->high - span->low <= NCX_MAX_SPAN
         && logging > 2 * ncx_span_traffic (span);
}

void
ncx_slice_choose_spans (const struct ncx_guesses *guesses,
                        struct ncx_guessed_slice *slice)
{
  struct touches touches = list_touches (guesses, slice);
  if (guesses->is_sanitized || touches.all.count > MAX_TOUCHES)
    return;
  NCX_FOR_EACH (touch, touches.all)
    {
      struct ncx_span *span = touch->base ? span_around (touch, &touches) : 0;
      if (span && span->touches.at[0] == touch && pays (guesses, span)
          && !has_rival (guesses, span, &touches))
        NCX_PUSH (slice->spans, span);
    }
}

const struct ncx_span *
ncx_effect_span (const struct ncx_guessed_slice *slice,
                 const struct ncx_effect *effect, int64_t *offset)
{
  if (slice)
    NCX_FOR_EACH (span, slice->spans)
      NCX_FOR_EACH (touch, span->touches)
        if (touch->effect == effect)
          {
            if (offset)
              *offset = touch->offset - span->low;
            return span;
          }
  return NULL;
}
