/* Sums and scatters whose running values the loop never looks at.

       energy += e;                     term (e);
       force[j] -= f;           =>      term (-f, &force[j]);

   The runtime adds the logged terms in order, so no bit changes.  Unlike a
   tail, it needs to know nothing of the branches that led to them, and it can
   give the elements of a scatter to several owners.

   Tests: testsuite/ncx.dg/ordered/scatters.c.  */

#include "ordered/steps.h"

#include "analysis/carried/sums.h"
#include "analysis/carried/web.h"
#include "analysis/memory/conflicts.h"
#include "analysis/memory/updates.h"
#include "analysis/simplify.h"
#include "analysis/slice.h"

static bool
adds (const struct ncx_op *op)
{
  return ncx_merge_of (op) == NCX_MERGE_SUM
         || ncx_merge_of (op) == NCX_MERGE_ADD;
}

/* Can the runtime add numbers of TYPE?  */

static bool
is_plain_number (struct ncx_type type)
{
  return type.bits == 8 * type.size && type.size <= 8
         && (type.kind == NCX_TYPE_INTEGER
             || (type.kind == NCX_TYPE_REAL && type.size >= 4));
}

/* Before NEXT, put in log number LOG the TERM that OPERATION adds or
   subtracts.  PLACE is NULL for a sum.  */

static struct ncx_logged_term *
log_term (struct ncx_ordered_plan *ordered, struct ncx_op *next,
          const struct ncx_op *operation, struct ncx_value *term,
          struct ncx_value *place, int log)
{
  struct ncx_op *op = ncx_op_new (NCX_OP_TERM, term, place, NULL);
  struct ncx_logged_term *logged = NCX_NEW (struct ncx_logged_term);
  op->buffer = log;
  ncx_op_insert_before (next, op);
  logged->op = op;
  logged->is_subtracted = operation->code == NCX_OP_SUBTRACT;
  NCX_PUSH (ordered->terms, logged);
  return logged;
}

static int
add_log (struct ncx_ordered_plan *ordered, struct ncx_term_log log)
{
  NCX_PUSH (ordered->term_logs, NCX_NEW (struct ncx_term_log));
  *ordered->term_logs.at[ordered->term_logs.count - 1] = log;
  return ordered->term_logs.count - 1;
}

/* Sums.  */

static bool
adds_or_converts (const struct ncx_op *op)
{
  return op->code == NCX_OP_CONVERT || adds (op);
}

/* Is NODE a step that the runtime would take alike?  It rounds a floating sum
   to its variable's type after every term.  */

static bool
is_plain_step (const struct ncx_web *web, const struct ncx_op *node)
{
  struct ncx_type own = web->phi->result->type, type = node->result->type;
  if (!is_plain_number (type) || type.kind != own.kind || type.size < own.size)
    return false;
  if (!adds (node))
    return node->code == NCX_OP_CONVERT || type.size == own.size;

  bool is_right = ncx_web_has (web, node->operands.at[1]);
  if (is_right
      && (node->code == NCX_OP_SUBTRACT
          || ncx_web_has (web, node->operands.at[0])))
    return false;
  const struct ncx_op *widening
      = ncx_value_defined_by (node->operands.at[is_right], NCX_OP_CONVERT);
  return type.kind == NCX_TYPE_INTEGER || type.size == own.size
         || (widening && widening->operands.at[0]->type.size == own.size);
}

static bool
is_sum (const struct ncx_body *body, const struct ncx_web *web)
{
  bool has_term = false;
  NCX_FOR_EACH (node, web->nodes)
    if (is_plain_step (web, node))
      has_term |= adds (node);
    else
      return false;
  return has_term && !web->is_tangled && !web->users.count
         && !web->updates.count && ncx_web_is_linear (body, web);
}

void
ncx_ordered_log_sums (struct ncx_ordered_plan *ordered)
{
  struct ncx_body *body = ordered->plan->body;
  NCX_FOR_EACH (phi, body->root->header->phis)
    {
      if (ncx_induction_of (phi))
        continue;
      const struct ncx_web *web = ncx_web_find (body, phi, adds_or_converts);
      if (!is_sum (body, web))
        continue;
      int log = add_log (ordered, (struct ncx_term_log){ .phi = phi });
      NCX_FOR_EACH (node, web->nodes)
        if (adds (node))
          log_term (ordered, node, node,
                    node->operands.at[ncx_web_has (web, node->operands.at[0])],
                    NULL, log);
      phi->operands.at[1] = phi->result;
    }
  ncx_body_remove_dead (body);
}

/* Scatters.  */

struct candidate
{
  struct ncx_element_update *update;
  struct ncx_reference *write;
  /* Those that may meet form a class, which is logged as a whole or not.  */
  struct candidate *leader;
  bool is_carried, is_spoilt; /* Of a leader: in its class.  */
};

struct survey
{
  struct ncx_plan *plan;
  NCX_VECTOR (struct candidate *) candidates;
  int proofs;
};

static struct ncx_op *
behind_conversions (const struct ncx_value *value)
{
  while (ncx_value_defined_by (value, NCX_OP_CONVERT))
    value = value->definition->operands.at[0];
  return value->definition;
}

/* The addition to a shared element that ends in STORE, or NULL.  */

static struct ncx_element_update *
addition_at (const struct ncx_body *body, struct ncx_op *store)
{
  const struct ncx_op *sum = behind_conversions (store->operands.at[1]);
  if (!sum || !adds (sum) || !is_plain_number (sum->result->type)
      || !is_plain_number (store->operands.at[1]->type)
      || !ncx_effect_is_shared (store->effects.at[0]) || store->is_volatile)
    return NULL;
  NCX_FOR_EACH (operand, sum->operands)
    {
      struct ncx_op *load = behind_conversions (operand);
      struct ncx_element_update *update
          = load && load->code == NCX_OP_LOAD
                ? ncx_update_match (body, store, load)
                : NULL;
      if (update && update->steps.count == 1
          && !ncx_is_written_between (body, load, store))
        return update;
    }
  return NULL;
}

/* Ranks must know the array in which a term's place lies.  */

static void
find_candidates (struct survey *survey)
{
  NCX_FOR_EACH_OP (op, survey->plan->body)
    {
      struct ncx_element_update *update
          = op->code == NCX_OP_STORE ? addition_at (survey->plan->body, op)
                                     : NULL;
      if (!update
          || (survey->plan->body->root->is_for_ranks
              && !op->effects.at[0]->reference->home))
        continue;
      struct candidate *fresh = NCX_NEW (struct candidate);
      *fresh = (struct candidate){ .update = update,
                                   .write = op->effects.at[0]->reference,
                                   .leader = fresh };
      NCX_PUSH (survey->candidates, fresh);
    }
}

/* Are A and B likely to meet: in different trips of LEVEL, or with NULL at
   all?  */

static bool
may_meet (struct survey *survey, struct ncx_reference *a,
          struct ncx_reference *b, const struct ncx_loop *level)
{
  struct ncx_test test = { .first = a, .second = b };
  return ncx_references_can_conflict (survey->plan, a, b)
         && ncx_test_is_in_doubt (
             &test,
             ncx_test_judge (survey->plan, &test, level, &survey->proofs));
}

static struct ncx_type
element_of (const struct candidate *candidate)
{
  return candidate->update->load->result->type;
}

static bool
have_one_element_type (const struct candidate *a, const struct candidate *b)
{
  return element_of (a).kind == element_of (b).kind
         && element_of (a).size == element_of (b).size;
}

static void
join_classes (struct survey *survey, const struct candidate *a,
              const struct candidate *b)
{
  const struct candidate *old = b->leader;
  NCX_FOR_EACH (each, survey->candidates)
    if (each->leader == old)
      each->leader = a->leader;
}

static bool
is_in_class (const struct survey *survey, const struct ncx_op *op,
             const struct candidate *leader)
{
  NCX_FOR_EACH (each, survey->candidates)
    if (op == each->update->load || op == each->update->store)
      return each->leader == leader;
  return false;
}

/* May anything but its own class touch the elements of CANDIDATE?  */

static bool
is_looked_at (struct survey *survey, const struct candidate *candidate)
{
  NCX_FOR_EACH (hoisted, survey->plan->references)
    if (!hoisted->loop && may_meet (survey, candidate->write, hoisted, NULL))
      return true;
  NCX_FOR_EACH_OP (op, survey->plan->body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->reference && !is_in_class (survey, op, candidate->leader)
          && may_meet (survey, candidate->write, effect->reference, NULL))
        return true;
  return false;
}

static void
classify (struct survey *survey)
{
  const struct ncx_loop *root = survey->plan->body->root;
  NCX_FOR_EACH (a, survey->candidates)
    NCX_FOR_EACH (b, survey->candidates)
      if (a_index < b_index && a->leader != b->leader
          && have_one_element_type (a, b)
          && may_meet (survey, a->write, b->write, NULL))
        join_classes (survey, a, b);
  NCX_FOR_EACH (a, survey->candidates)
    NCX_FOR_EACH (b, survey->candidates)
      if (a_index <= b_index && a->leader == b->leader
          && !a->leader->is_carried)
        a->leader->is_carried = may_meet (survey, a->write, b->write, root);
  NCX_FOR_EACH (each, survey->candidates)
    if (each->leader->is_carried && !each->leader->is_spoilt)
      each->leader->is_spoilt = is_looked_at (survey, each);
}

/* The group of the scatters to elements of TYPE.  One log keeps the order of
   all of those, so their arrays may even overlap.  */

static struct ncx_private_array *
scatter_for (struct ncx_ordered_plan *ordered, struct ncx_type type)
{
  struct ncx_plan *plan = ordered->plan;
  enum ncx_merge merge
      = type.kind == NCX_TYPE_REAL ? NCX_MERGE_SUM : NCX_MERGE_ADD;
  NCX_FOR_EACH (old, plan->private_arrays)
    if (old->merge == merge && old->element_size == type.size)
      return old;
  struct ncx_private_array *fresh = NCX_NEW (struct ncx_private_array);
  *fresh = (struct ncx_private_array){
    .number = plan->private_arrays.count,
    .merge = merge,
    .element_size = type.size,
    .buffer = add_log (ordered, (struct ncx_term_log){ .scatter = fresh })
  };
  NCX_PUSH (plan->private_arrays, fresh);
  return fresh;
}

static void
log_scatter (struct ncx_ordered_plan *ordered,
             const struct candidate *candidate)
{
  const struct ncx_element_update *update = candidate->update;
  struct ncx_private_array *scatter
      = scatter_for (ordered, element_of (candidate));
  candidate->write->private_array = scatter;
  update->load->effects.at[0]->reference->private_array = scatter;
  struct ncx_logged_term *term
      = log_term (ordered, update->store, update->operation, update->term,
                  update->store->operands.at[0], scatter->buffer);
  term->write = candidate->write;
  term->element = element_of (candidate);
  ncx_op_replace (update->store, NULL);
}

void
ncx_ordered_log_scatters (struct ncx_ordered_plan *ordered)
{
  struct survey survey = { .plan = ordered->plan };
  find_candidates (&survey);
  classify (&survey);
  NCX_FOR_EACH (each, survey.candidates)
    if (each->leader->is_carried && !each->leader->is_spoilt)
      log_scatter (ordered, each);
  ncx_body_remove_dead (ordered->plan->body);
}

bool
ncx_ordered_only_scatters (const struct ncx_ordered_plan *ordered)
{
  NCX_FOR_EACH (log, ordered->term_logs)
    if (log->scatter)
      return !ordered->has_stage[NCX_LEAD_IN] && !ordered->has_stage[NCX_TAIL];
  return false;
}
