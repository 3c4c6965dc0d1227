/* Choose what is pinned (pins.h).  In

       for (j...)  { b->col[j] = 1;  ways += place (b, 1);  b->col[j] = 0; }

   the board behind B is.  So `place', and whatever it hands B to, looks there
   before it looks a page up.  A wrong choice costs only that first look.  */

#include "speculate/pins.h"

#include "analysis/simplify.h"
#include "speculate/calls.h"

enum
{
  MOST_PINNED = 4096,   /* Bytes of a variable.  */
  BEHIND_POINTER = 1024 /* Each page adds to the cost of starting a slice.  */
};

static struct ncx_pin *
pin_of (const struct ncx_guesses *guesses, struct ncx_value *address)
{
  const struct ncx_value *anchor = ncx_address_anchor (address);
  NCX_FOR_EACH (pin, guesses->pins)
    if (pin->variable
            ? anchor->object
                  && anchor->object->native == pin->variable->object->native
            : ncx_values_include (&pin->parameters, anchor))
      return pin;
  return NULL;
}

const struct ncx_pin *
ncx_access_pin (const struct ncx_guesses *guesses, const struct ncx_op *access)
{
  return pin_of (guesses, access->operands.at[0]);
}

static bool
can_pin (const struct ncx_guesses *guesses, struct ncx_value *address)
{
  return guesses->pins.count < NCX_MAX_PINS && !pin_of (guesses, address);
}

static struct ncx_pin *
add_pin (struct ncx_guesses *guesses, struct ncx_value *variable, int64_t size)
{
  struct ncx_pin *pin = NCX_NEW (struct ncx_pin);
  *pin = (struct ncx_pin){ .number = guesses->pins.count,
                           .size = size,
                           .variable = variable };
  NCX_PUSH (guesses->pins, pin);
  return pin;
}

static void
pin_variable (struct ncx_guesses *guesses, const struct ncx_op *access)
{
  struct ncx_value *anchor = ncx_address_anchor (access->operands.at[0]);
  const struct ncx_object *object = anchor->object;
  if (object && !object->is_automatic && object->size
      && object->size <= MOST_PINNED && can_pin (guesses, anchor)
      && (access->code == NCX_OP_STORE
          || !ncx_cloned_load_is_stable (guesses, access)))
    add_pin (guesses, anchor, object->size);
}

static void
pin_arguments (struct ncx_guesses *guesses, const struct ncx_user_call *call)
{
  NCX_FOR_EACH (parameter, call->callees.at[0]->parameters)
    if (call->op->summary->writes >> parameter_index & 1
        && can_pin (guesses, parameter))
      ncx_values_add (&add_pin (guesses, NULL, BEHIND_POINTER)->parameters,
                      parameter);
}

/* A clone makes CALL.  */

static void
pass_pins_on (const struct ncx_guesses *guesses, const struct ncx_op *call)
{
  NCX_FOR_EACH (parameter, guesses->find_callee (call)->parameters)
    {
      struct ncx_pin *pin
          = pin_of (guesses, call->operands.at[parameter_index]);
      if (pin && !pin->variable && !pin_of (guesses, parameter))
        ncx_values_add (&pin->parameters, parameter);
    }
}

void
ncx_guesses_choose_pins (struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (call, guesses->calls)
    {
      if (call->callees.count)
        pin_arguments (guesses, call);
      NCX_FOR_EACH_CALLED_OP (op, callee, call)
        if (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE)
          pin_variable (guesses, op);
        else if (ncx_op_cloning (guesses, callee, op) == NCX_CLONING_CALLS)
          pass_pins_on (guesses, op);
    }
}

/* What SLICE's first call that has one of PIN's parameters passes as that.  */

static struct ncx_value *
argument_for (const struct ncx_guesses *guesses,
              const struct ncx_guessed_slice *slice, const struct ncx_pin *pin)
{
  NCX_FOR_EACH (op, slice->ops)
    {
      const struct ncx_user_call *call = ncx_user_call_of (guesses, op);
      if (!call || !call->callees.count)
        continue;
      NCX_FOR_EACH (parameter, call->callees.at[0]->parameters)
        if (ncx_values_include (&pin->parameters, parameter))
          return op->operands.at[parameter_index];
    }
  return NULL;
}

struct ncx_value *
ncx_pin_start (const struct ncx_guesses *guesses,
               const struct ncx_guessed_slice *slice,
               const struct ncx_pin *pin, int64_t *offset)
{
  struct ncx_value *start
      = pin->variable ? pin->variable : argument_for (guesses, slice, pin);
  *offset = 0;
  NCX_FOR_EACH (op, slice->ops)
    if (start && op->result == start)
      start = ncx_address_split (start, offset);
  NCX_FOR_EACH (op, slice->ops)
    if (start && op->result == start)
      return NULL;
  return start;
}
