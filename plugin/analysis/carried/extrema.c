/* Recognise searches for a minimum or a maximum, and the variables that are
   assigned along with it:

       if (a[i] > best)
         best = a[i], where = i;

   The comparison says which outcomes replace BEST, and so whether the first or
   the last of equal elements wins.  Each piece records the position of its
   latest update, by which the runtime breaks ties as the sequential loop
   would.  WHERE is taken from the piece that wins.  */

#include "analysis/carried/extrema.h"

#include "analysis/carried/branches.h"
#include "analysis/carried/carried.h"
#include "analysis/carried/magnitudes.h"
#include "analysis/carried/sums.h"
#include "analysis/simplify.h"

static struct ncx_op *
sole_user (const struct ncx_body *body, const struct ncx_value *value)
{
  if (ncx_body_count_uses (body, value) == 1)
    NCX_FOR_EACH_OP (op, body)
      NCX_FOR_EACH (operand, op->operands)
        if (operand == value)
          return op;
  return NULL;
}

/* One comparison of a candidate with the best so far.  */
struct contest
{
  struct ncx_value *candidate;
  int outcomes;      /* Of candidate against best that make it true.  */
  bool is_conjoined; /* The branch also needs something else to be true.  */
  struct ncx_block *test, *join;
  int way; /* The successor that takes the candidate; -1 until known.  */
};

struct search
{
  struct ncx_plan *plan;
  const struct ncx_web *key;
  NCX_VECTOR (struct contest *) contests;
  NCX_VECTOR (struct ncx_web *) followers;
  int take;
};

static int
outcomes_of (enum ncx_opcode code, bool candidate_is_left)
{
  bool is_less = (code <= NCX_OP_LESS_EQUAL) == candidate_is_left;
  bool ties = code == NCX_OP_LESS_EQUAL || code == NCX_OP_GREATER_EQUAL;
  return (is_less ? NCX_LESS : NCX_GREATER) | (ties ? NCX_EQUAL : 0);
}

static bool
add_contest (struct search *search, const struct ncx_op *user)
{
  const struct ncx_body *body = search->plan->body;
  while (user && user->code == NCX_OP_CONVERT
         && ncx_type_includes (user->result->type, user->operands.at[0]->type))
    user = sole_user (body, user->result);
  if (!user || user->code < NCX_OP_LESS || user->code > NCX_OP_GREATER_EQUAL)
    return false;

  struct contest *contest = NCX_NEW (struct contest);
  bool is_left
      = !ncx_web_has (search->key, ncx_value_strip (user->operands.at[0]));
  contest->candidate = user->operands.at[!is_left];
  contest->outcomes = outcomes_of (user->code, is_left);
  contest->way = -1;

  const struct ncx_op *next = sole_user (body, user->result);
  while (next && next->block == user->block
         && (next->code == NCX_OP_AND
             || (next->code == NCX_OP_NOT_EQUAL
                 && ncx_value_is_constant (next->operands.at[1], 0))))
    {
      contest->is_conjoined |= next->code == NCX_OP_AND;
      next = sole_user (body, next->result);
    }
  if (!next || next->code != NCX_OP_BRANCH || next->block != user->block)
    return false;
  contest->test = next->block;
  contest->join = ncx_branch_quiet_join (body, next->block);
  NCX_FOR_EACH (other, search->contests)
    if (ncx_branch_governs (other->test, other->join, contest->test))
      return false;
  NCX_PUSH (search->contests, contest);
  return contest->join != NULL;
}

/* -1 if both ways lead to FROM.  */

static int
way_of_edge (const struct contest *contest, const struct ncx_block *from)
{
  if (from == contest->test)
    return contest->test->successors.at[1] == contest->join;
  return ncx_block_is_in_arm (contest->test, 1, from)   ? 1
         : ncx_block_is_in_arm (contest->test, 0, from) ? 0
                                                        : -1;
}

/* Is UPDATE the candidate of a contest, taken on one way only?  */

static bool
is_won (struct search *search, const struct ncx_update *update)
{
  const struct ncx_block *join = update->node->block;
  const struct ncx_block *from = join->predecessors.at[update->number];
  NCX_FOR_EACH (contest, search->contests)
    {
      if (contest->join != join
          || !ncx_branch_governs (contest->test, join, from))
        continue;
      int way = way_of_edge (contest, from);
      int take = way ? ~contest->outcomes & (2 * NCX_UNORDERED - 1)
                     : contest->outcomes;
      if (way < 0 || (contest->way >= 0 && contest->way != way)
          || (way && contest->is_conjoined)
          || (search->take && search->take != take))
        return false;
      contest->way = way;
      search->take = take;
      return ncx_values_same (contest->candidate,
                              update->node->operands.at[update->number], NULL,
                              NULL);
    }
  return false;
}

static bool
updated_together (const struct ncx_web *a, const struct ncx_web *b)
{
  int matched = 0;
  NCX_FOR_EACH (first, a->updates)
    NCX_FOR_EACH (second, b->updates)
      matched += first->node->block == second->node->block
                 && first->number == second->number;
  return matched == a->updates.count && matched == b->updates.count;
}

static void
find_followers (struct search *search)
{
  const struct ncx_body *body = search->plan->body;
  NCX_FOR_EACH (phi, body->root->header->phis)
    {
      struct ncx_web *web = ncx_web_find (body, phi, NULL);
      if (phi != search->key->phi && !web->users.count && !web->is_tangled
          && phi->result->type.size <= 32
          && updated_together (web, search->key)
          && ncx_web_is_linear (body, web))
        NCX_PUSH (search->followers, web);
    }
}

/* A piece wins contests that the whole loop would lose, so nothing may depend
   on a contest but the key and its followers.  */

static bool
is_unaffected (const struct search *search, const struct contest *contest,
               const struct ncx_op *phi)
{
  NCX_FOR_EACH (follower, search->followers)
    if (ncx_web_has (follower, phi->result))
      return true;

  const struct ncx_value *only = NULL;
  NCX_FOR_EACH (from, contest->join->predecessors)
    if (ncx_branch_governs (contest->test, contest->join, from))
      {
        if (only && !ncx_values_equal (only, phi->operands.at[from_index]))
          return ncx_web_has (search->key, phi->result);
        only = phi->operands.at[from_index];
      }
  return true;
}

static bool
is_search (struct search *search)
{
  const struct ncx_web *key = search->key;
  if (!key->updates.count || !ncx_web_is_linear (search->plan->body, key))
    return false;
  NCX_FOR_EACH (user, key->users)
    if (!add_contest (search, user))
      return false;
  NCX_FOR_EACH (update, key->updates)
    if (!is_won (search, update))
      return false;

  find_followers (search);
  NCX_FOR_EACH (contest, search->contests)
    NCX_FOR_EACH (phi, contest->join->phis)
      if (!is_unaffected (search, contest, phi))
        return false;
  return true;
}

static const struct contest *
contest_for (const struct search *search, const struct ncx_update *update)
{
  const struct ncx_block *join = update->node->block;
  NCX_FOR_EACH (contest, search->contests)
    if (contest->join == join
        && ncx_branch_governs (contest->test, join,
                               join->predecessors.at[update->number]))
      return contest;
  return NULL;
}

static bool
is_unconditional (const struct ncx_body *body, const struct contest *contest)
{
  NCX_FOR_EACH (block, body->blocks)
    if (block != contest->test && block->successors.count > 1
        && ncx_branch_governs (contest->test, contest->join, block))
      return false;
  return !contest->is_conjoined;
}

static bool
settle_as_magnitude (const struct search *search, struct ncx_carried *key)
{
  NCX_VECTOR (struct ncx_meeting) meetings = { 0 };
  NCX_FOR_EACH (update, search->key->updates)
    {
      const struct contest *contest = contest_for (search, update);
      if (!is_unconditional (search->plan->body, contest))
        return false;
      NCX_PUSH (meetings,
                (struct ncx_meeting){
                    contest->candidate,
                    ncx_block_ending (contest->test, NCX_OP_BRANCH) });
    }
  return !search->followers.count
         && ncx_settle_magnitude (search->plan, key, search->key, meetings.at);
}

/* In `m = m > x ? m : x' a NaN is taken, and so is whatever follows it.  What
   came before is then forgotten, which a flag tells the merge.  */

static void
allow_restarts (struct search *search, struct ncx_carried *carried)
{
  const struct ncx_web *key = search->key;
  NCX_VECTOR (struct ncx_value *) flags = { 0 };
  NCX_FOR_EACH (update, key->updates)
    {
      const struct contest *contest = contest_for (search, update);
      struct ncx_op *branch = ncx_block_ending (contest->test, NCX_OP_BRANCH);
      struct ncx_value *is_nan
          = ncx_value_insert (branch, NCX_OP_NOT_EQUAL, ncx_type_truth,
                              contest->candidate, contest->candidate);
      NCX_PUSH (flags, ncx_value_insert (branch, NCX_OP_OR, ncx_type_truth,
                                         is_nan, is_nan));
    }
  carried->restarted
      = ncx_web_shadow (key, ncx_constant_new (ncx_type_truth, 0), flags.at);

  /* The flag stays set: join it with its value on reaching the contest.  */
  ncx_web_is_linear (search->plan->body, key);
  NCX_FOR_EACH (flag, flags)
    flag->definition->operands.at[1]
        = flag->definition->block->current->shadow;
  search->plan->flags |= NCX_NEST_ORDERED;
}

/* Such a piece must also take its first candidate, whatever came before.  To
   start from a NaN would do that, but the comparison would raise FE_INVALID.
   So a piece keeps what it has only once it has a stamp, which must be the
   latest shadow of the key.  */

static void
take_first_candidate (const struct search *search)
{
  ncx_web_is_linear (search->plan->body, search->key);
  NCX_FOR_EACH (contest, search->contests)
    {
      if (contest->way < 0)
        continue;
      struct ncx_op *keeps = ncx_block_ending (contest->test, NCX_OP_BRANCH);
      struct ncx_value *has_stamp = ncx_value_insert (
          keeps, NCX_OP_NOT_EQUAL, ncx_type_truth,
          contest->test->current->shadow, ncx_constant_new (ncx_type_long, 0));
      keeps->operands.at[0] = ncx_value_insert (
          keeps, NCX_OP_AND, ncx_type_truth, keeps->operands.at[0], has_stamp);
    }
}

/* Equal integers are the same, so it does not matter which iteration won.  */

static void
settle_integer (const struct search *search)
{
  bool is_signed = search->key->phi->result->type.is_signed;
  bool is_maximum = search->take & NCX_GREATER;
  enum ncx_merge least
      = is_signed ? NCX_MERGE_MIN_SIGNED : NCX_MERGE_MIN_UNSIGNED;
  enum ncx_merge most
      = is_signed ? NCX_MERGE_MAX_SIGNED : NCX_MERGE_MAX_UNSIGNED;
  ncx_carried_add (search->plan, search->key->phi, is_maximum ? most : least);
  ncx_web_defer_extremum (search->key, is_maximum ? NCX_OP_MAX : NCX_OP_MIN);
}

bool
ncx_settle_extremum (struct ncx_plan *plan, const struct ncx_web *web)
{
  struct ncx_type type = web->phi->result->type;
  struct search search = { .plan = plan, .key = web };
  if (type.kind == NCX_TYPE_OTHER || !ncx_plan_merges (plan, type)
      || !is_search (&search))
    return false;
  if (type.kind == NCX_TYPE_INTEGER && type.bits == 8 * type.size
      && !search.followers.count)
    {
      settle_integer (&search);
      return true;
    }

  bool is_real = type.kind == NCX_TYPE_REAL;
  struct ncx_carried *key
      = ncx_carried_add (plan, web->phi,
                         is_real          ? NCX_MERGE_BEST_REAL
                         : type.is_signed ? NCX_MERGE_BEST_SIGNED
                                          : NCX_MERGE_BEST_UNSIGNED);
  key->take |= is_real ? search.take : search.take & ~NCX_UNORDERED;
  NCX_FOR_EACH (follower, search.followers)
    ncx_carried_add (plan, follower->phi, NCX_MERGE_FOLLOW)->leader = key;
  if (key->take & NCX_UNORDERED)
    allow_restarts (&search, key);
  if (!settle_as_magnitude (&search, key))
    key->stamp = ncx_web_stamp (web);
  if (key->take & NCX_UNORDERED)
    take_first_candidate (&search);
  return true;
}

static bool
passes_on (const struct ncx_op *op)
{
  return op->code == NCX_OP_CONVERT || op->code == NCX_OP_SELECT;
}

/* fmax ignores a NaN without raising FE_INVALID, and glibc's gives its second
 * argument on a tie.  */

static void
spell_out (struct ncx_op *node, bool best_is_left, enum ncx_opcode beats)
{
  struct ncx_value *best = node->operands.at[!best_is_left];
  struct ncx_value *candidate = node->operands.at[best_is_left];
  struct ncx_value *wins
      = ncx_value_insert (node, beats, ncx_type_truth, candidate, best);
  struct ncx_value *is_nan
      = ncx_value_insert (node, NCX_OP_NOT_EQUAL, ncx_type_truth, best, best);
  wins->definition->is_quiet = true;
  node->code = NCX_OP_SELECT;
  node->is_call = false;
  node->operands.at[0]
      = ncx_value_insert (node, NCX_OP_OR, ncx_type_truth, wins, is_nan);
  node->operands.at[1] = candidate;
  NCX_PUSH (node->operands, best);
}

/* Of one search, some steps may take an equal candidate and others not.  So
   the last of the former wins, or else the first of the latter: it is given a
   stamp that falls with its position.  */

static void
reverse_strict_stamps (const struct ncx_web *web)
{
  NCX_FOR_EACH (update, web->updates)
    {
      struct ncx_op *shadow = update->node->result->shadow->definition;
      const struct ncx_op *either = update->node->operands.at[0]->definition;
      struct ncx_value **stamp = &shadow->operands.at[update->number];
      if (!(outcomes_of (either->operands.at[0]->definition->code, true)
            & NCX_EQUAL))
        *stamp = ncx_value_insert (shadow, NCX_OP_NEGATE, ncx_type_long,
                                   *stamp, NULL);
    }
}

void
ncx_settle_real_extremum (struct ncx_plan *plan, const struct ncx_web *web,
                          const struct ncx_op *operation)
{
  bool is_minimum
      = operation->code == NCX_OP_MIN || operation->code == NCX_OP_FMIN;
  struct ncx_carried *carried
      = ncx_carried_add (plan, web->phi, NCX_MERGE_BEST_REAL);
  NCX_FOR_EACH (node, web->nodes)
    if (node->code >= NCX_OP_MIN && node->code <= NCX_OP_FMAX)
      {
        bool takes_ties = ncx_web_has (web, node->operands.at[0]);
        enum ncx_opcode beats = (enum ncx_opcode) (
            (is_minimum ? NCX_OP_LESS : NCX_OP_GREATER) + takes_ties);
        spell_out (node, takes_ties, beats);
        carried->take |= outcomes_of (beats, true);
      }

  web = ncx_web_find (plan->body, web->phi, passes_on);
  NCX_VECTOR (struct ncx_meeting) meetings = { 0 };
  NCX_FOR_EACH (update, web->updates)
    NCX_PUSH (meetings, (struct ncx_meeting){ update->node->operands.at[1],
                                              update->node });
  if (ncx_settle_magnitude (plan, carried, web, meetings.at))
    return;
  carried->stamp = ncx_web_stamp (web);
  if (carried->take & NCX_EQUAL)
    reverse_strict_stamps (web);
}
