/* Dependences through shared memory.  Two accesses to one array that may meet
   in different trips form a cycle, and so run in order.  Two that may meet
   within a trip keep their order.  Different arrays are taken to be apart, and
   the runtime tests that as far as the stages rely on it.  */

#include "ordered/steps.h"

#include "analysis/memory/conflicts.h"
#include "analysis/references.h"
#include "analysis/memory/subscripts.h"

/* The accesses of the body that one reference stands for.  */
struct users
{
  NCX_VECTOR (struct ncx_node *) nodes;
};

struct ncx_access_pair
{
  struct ncx_test test;
  enum ncx_dependence dependence; /* Across trips.  */
  const struct users *first, *second;
};

static struct users *
find_users (const struct ncx_ordered_plan *ordered)
{
  const struct ncx_plan *plan = ordered->plan;
  struct users *users = ncx_arena_allocate (
      ((size_t)plan->references.count + 1) * sizeof *users);
  NCX_FOR_EACH (node, ordered->nodes)
    NCX_FOR_EACH (effect, node->op->effects)
      if (ncx_effect_is_shared (effect))
        {
          int number = ncx_plan_access_number (plan, effect->reference);
          NCX_PUSH (users[number].nodes, node);
        }
  return users;
}

/* As in p->x and p->y, where nothing is known of p: structures of one type do
   not overlap in part.  */

static bool
are_different_members (const struct ncx_reference *a,
                       const struct ncx_reference *b)
{
  const struct ncx_effect *first = a->effect, *second = b->effect;
  int64_t from, to;
  if (a->address || b->address || !first->is_member || !second->is_member
      || !first->size || !second->size
      || ncx_address_split (a->op->operands.at[first->operand], &from)
             != ncx_address_split (b->op->operands.at[second->operand], &to))
    return false;
  int64_t distance = to + second->offset - from - first->offset;
  return distance >= first->size || -distance >= second->size;
}

/* The structure that REFERENCE is a member of, or NULL.  */

static const struct ncx_value *
structure_of (const struct ncx_reference *reference)
{
  int64_t offset;
  const struct ncx_effect *effect = reference->effect;
  return reference->loop && effect->is_member && effect->size
             ? ncx_address_split (reference->op->operands.at[effect->operand],
                                  &offset)
             : NULL;
}

/* The value that the root's one exit compares with an invariant, or NULL.  */

static const struct ncx_value *
tested_value (const struct ncx_ordered_plan *ordered)
{
  const struct ncx_body *body = ordered->plan->body;
  const struct ncx_op *branch = NULL;
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->is_exit && branch)
      return NULL;
    else if (node->is_exit)
      branch = node->op;
  if (!branch || body->root->trips->limits.count
      || !ncx_block_is_unconditional (branch->block))
    return NULL;
  const struct ncx_op *test
      = ncx_value_strip (branch->operands.at[0])->definition;
  return test && ncx_op_is_comparison (test)
                 && ncx_body_is_invariant (body, test->operands.at[1])
             ? ncx_value_strip (test->operands.at[0])
             : NULL;
}

/* The P of `for (; p != end; p = p->next)', if the loop has no other exit and
   changes no link; or NULL.  Then it would never end if it came to a node
   twice, so each trip has a node of its own.  */

static const struct ncx_value *
find_list_cursor (const struct ncx_ordered_plan *ordered)
{
  const struct ncx_plan *plan = ordered->plan;
  const struct ncx_value *cursor = tested_value (ordered);
  const struct ncx_op *phi
      = cursor ? ncx_value_defined_by (cursor, NCX_OP_PHI) : NULL;
  if (!phi || phi->block != plan->body->root->header)
    return NULL;
  const struct ncx_op *load = ncx_value_defined_by (
      ncx_value_strip (phi->operands.at[1]), NCX_OP_LOAD);
  const struct ncx_reference *link
      = load ? load->effects.at[0]->reference : NULL;
  if (!link || structure_of (link) != cursor)
    return NULL;
  NCX_FOR_EACH (other, plan->references)
    if (ncx_references_can_conflict (plan, link, other)
        && !are_different_members (link, other))
      return NULL;
  return cursor;
}

static bool
may_meet_in_a_trip (const struct ncx_reference *a,
                    const struct ncx_reference *b)
{
  return ncx_references_related (a, b)
         && !(a->address && b->address && ncx_references_interleave (a, b));
}

static void
link_pair (const struct ncx_access_pair *pair, bool is_carried)
{
  NCX_FOR_EACH (a, pair->first->nodes)
    NCX_FOR_EACH (b, pair->second->nodes)
      {
        a->is_ordered |= is_carried;
        a->meets_other_trips |= is_carried;
        b->meets_other_trips |= is_carried;
        NCX_PUSH (a->rivals, b);
        NCX_PUSH (b->rivals, a);
        if (is_carried || !ncx_op_precedes (b->op, a->op))
          ncx_node_link (a, b);
        if (is_carried || !ncx_op_precedes (a->op, b->op))
          ncx_node_link (b, a);
      }
}

/* False if an access that was taken out of the loop, or that the runtime reads
   ahead, may meet a store.  */

static bool
judge_pair (struct ncx_plan *plan, struct ncx_access_pair pair, int *proofs,
            struct ncx_access_pairs *pairs)
{
  struct ncx_reference *a = pair.test.first, *b = pair.test.second;
  bool is_apart
      = ncx_reference_stands_apart (a) || ncx_reference_stands_apart (b);
  pair.dependence = ncx_test_judge (
      plan, &pair.test, is_apart ? NULL : plan->body->root, proofs);
  bool is_carried = ncx_test_is_in_doubt (&pair.test, pair.dependence);
  if (is_apart)
    {
      plan->refusal.blames_hoisting = is_carried && (!a->loop || !b->loop);
      ncx_test_record (plan, &pair.test, NULL, pair.dependence);
      return !is_carried;
    }
  if (is_carried || may_meet_in_a_trip (a, b))
    link_pair (&pair, is_carried);
  if (!is_carried && pair.dependence != NCX_INDEPENDENT)
    {
      NCX_PUSH (pairs->all, NCX_NEW (struct ncx_access_pair));
      *pairs->all.at[pairs->all.count - 1] = pair;
    }
  return true;
}

bool
ncx_ordered_link_accesses (struct ncx_ordered_plan *ordered,
                           struct ncx_access_pairs *pairs)
{
  struct ncx_plan *plan = ordered->plan;
  const struct users *users = find_users (ordered);
  const struct ncx_value *cursor = find_list_cursor (ordered);
  int proofs = 0;
  NCX_FOR_EACH (a, plan->references)
    NCX_FOR_EACH (b, plan->references)
      {
        struct ncx_access_pair pair = { .test = { .first = a, .second = b },
                                        .first = &users[a_index],
                                        .second = &users[b_index] };
        if (b_index < a_index || !ncx_references_can_conflict (plan, a, b)
            || are_different_members (a, b))
          continue;
        if (cursor && structure_of (a) == cursor && structure_of (b) == cursor)
          link_pair (&pair, false);
        else if (!judge_pair (plan, pair, &proofs, pairs))
          return false;
      }
  return true;
}

/* Might the stages run A and B of one trip in the wrong order?  */

static bool
is_reversed (const struct ncx_node *a, const struct ncx_node *b)
{
  return a->stage < b->stage && !ncx_op_precedes (a->op, b->op);
}

void
ncx_ordered_add_tests (const struct ncx_ordered_plan *ordered,
                       const struct ncx_access_pairs *pairs)
{
  struct ncx_plan *plan = ordered->plan;
  NCX_FOR_EACH (pair, pairs->all)
    {
      bool across_trips = false, within_trips = false;
      NCX_FOR_EACH (a, pair->first->nodes)
        NCX_FOR_EACH (b, pair->second->nodes)
          {
            across_trips |= a->stage != b->stage || a->stage == NCX_WORK
                            || ncx_tail_may_be_apart (ordered, a, b);
            within_trips |= is_reversed (a, b) || is_reversed (b, a)
                            || (plan->body->root->is_for_ranks
                                && (ncx_store_is_needed_everywhere (a, b)
                                    || ncx_store_is_needed_everywhere (b, a)));
          }
      if (within_trips)
        ncx_test_record (plan, &pair->test, NULL, NCX_MAYBE_DEPENDENT);
      else if (across_trips)
        ncx_test_record (plan, &pair->test, plan->body->root,
                         pair->dependence);
    }
}
