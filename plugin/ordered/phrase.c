/* Saying, for the report, what keeps its order in a loop with ordered stages.
 */

#include "ordered/steps.h"

#include "analysis/references.h"

#include <inttypes.h>
#include <string.h>

enum
{
  MOST_NAMES = 4 /* In one list.  */
};

struct names
{
  const char *text;
  int count;
};

/* NAME may be NULL.  */

static void
add_name (struct names *names, const char *name)
{
  if (!name || (names->count && strstr (names->text, name))
      || names->count++ > MOST_NAMES)
    return;
  names->text
      = names->count == 1
            ? name
            : ncx_arena_format ("%s, %s", names->text,
                                names->count > MOST_NAMES ? "and more" : name);
}

/* NAMES after the words INTRODUCTION, if there are any.  */

static const char *
introduce (const char *introduction, struct names names)
{
  return names.count ? ncx_arena_format ("%s %s; ", introduction, names.text)
                     : "";
}

static const char *
variable_of (const struct ncx_op *phi)
{
  return phi && phi->result->name ? ncx_value_describe (phi->result) : NULL;
}

/* What the user calls the state that NODE keeps in order, or NULL.  */

static const char *
name_of (const struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  if (op->code == NCX_OP_PHI && node->is_ordered)
    return variable_of (op);
  if (op->code == NCX_OP_CALL || op->is_foreign)
    return op->text;
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write && effect->reference)
      return ncx_reference_describe (effect->reference);
  return node->is_exit ? "an exit" : NULL;
}

static const char *
stages_phrase (const struct ncx_ordered_plan *ordered)
{
  struct names in[NCX_ORDERED_STAGES] = { 0 };
  NCX_FOR_EACH (log, ordered->term_logs)
    add_name (&in[NCX_TAIL], variable_of (log->phi));
  NCX_FOR_EACH (node, ordered->nodes)
    add_name (&in[node->stage], name_of (node));
  return ncx_arena_format ("%s%s",
                           introduce ("a lead-in has", in[NCX_LEAD_IN]),
                           introduce ("a tail has", in[NCX_TAIL]));
}

static const char *
arrays_phrase (const struct ncx_plan *plan)
{
  struct names scatters = { 0 }, scratch = { 0 };
  NCX_FOR_EACH (reference, plan->references)
    if (reference->private_array
        && reference->private_array->merge != NCX_MERGE_SCRATCH)
      add_name (&scatters, ncx_reference_describe (reference));
  NCX_FOR_EACH (array, plan->private_arrays)
    if (array->merge == NCX_MERGE_SCRATCH)
      add_name (&scratch, array->name);
  return ncx_arena_format ("%s%s", introduce ("owners add to", scatters),
                           introduce ("private scratch is", scratch));
}

const char *
ncx_ordered_plan_phrase (const struct ncx_ordered_plan *ordered)
{
  const struct ncx_op *call = ordered->plan->checked_call;
  int64_t total = ordered->serial_cost + ordered->parallel_cost;
  return ncx_arena_format (
      "%s%s%s%s%sabout %" PRId64 "%% of it is serial", stages_phrase (ordered),
      arrays_phrase (ordered->plan), call ? call->text : "",
      call ? " must have been compiled by NCX, and touch only what it is "
             "given; "
           : "",
      ordered->speculates ? "iterations past an exit are undone; " : "",
      (100 * ordered->serial_cost + total - 1) / total);
}
