/* Advice for a loop that stays in order, tried before it is given.

   Analysis stops at the first obstacle.  If a clause would remove that, the
   loop is planned once more, supposing every clause that helps:

       s += a[i]; t += b[i];          both sums are supposed, and the plan
   holds: advise reduction(+: s, t) s += a[i]; a[i + 1] = a[i];    the plan
   fails even so: the real obstacle is `a', and no clause is advised

   Tests: testsuite/ncx.dg/parallel/advice.c.  */

#include "select/advice.h"

#include "speculate/cost.h"
#include "speculate/slices.h"

static const char *
join (const char *text, const char *separator, const char *more)
{
  return text ? ncx_arena_format ("%s%s%s", text, separator, more) : more;
}

static bool
needs_trust (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (supposition, plan->suppositions)
    if (!supposition->summand)
      return true;
  return false;
}

/* A whole directive, since the one that covers the loop may stand further out,
   take no such clause, or not see the variables.  */

static const char *
spell_clauses (const struct ncx_plan *plan)
{
  const char *summands = NULL, *conditions = NULL;
  NCX_FOR_EACH (supposition, plan->suppositions)
    if (supposition->summand)
      summands = join (summands, ", ", supposition->summand);
    else
      conditions = join (conditions, " and ", supposition->condition);

  const char *directive = "#pragma ncx parallel";
  if (summands)
    directive = ncx_arena_format ("%s reduction(+: %s)", directive, summands);
  if (conditions)
    directive = join (directive, " ", "independent");
  if (summands)
    conditions = join (conditions, " and ", "a sum's last bits may change");
  return ncx_arena_format ("if %s, mark this loop '%s'", conditions,
                           directive);
}

static bool
try_clauses (const struct ncx_function *function,
             struct ncx_decision *decision)
{
  decision->loop->supposes_clauses = true;
  const struct ncx_plan *plan = ncx_plan_make (function, decision->loop);
  decision->loop->supposes_clauses = false;

  /* `independent' would also waive the test of a doubtful plan.  */
  if (plan->refusal.reason)
    decision->plan->refusal = plan->refusal;
  else if (plan->suppositions.count
           && !(needs_trust (plan) && plan->is_doubtful))
    decision->plan->refusal.advice = spell_clauses (plan);
  return !plan->refusal.reason && !needs_trust (plan);
}

/* Has LOOP an inner loop that is worth running ahead on a guess?  */

static bool
has_costly_child (const struct ncx_function *function,
                  const struct ncx_loop *loop)
{
  NCX_FOR_EACH (child, loop->children)
    {
      bool calls = false;
      NCX_FOR_EACH (block, function->blocks)
        if (ncx_loop_contains (child, block->loop))
          NCX_FOR_EACH (op, block->ops)
            calls |= op->code == NCX_OP_CALL || op->code == NCX_OP_UNSUPPORTED;
      if (!calls && ncx_loop_cost (function, child) >= NCX_LEAST_COST)
        return true;
    }
  return false;
}

/* These directives never change the answer.  */

static const char *
other_directive (const struct ncx_function *function,
                 const struct ncx_decision *decision)
{
  struct ncx_loop *loop = decision->loop;
  switch (decision->plan->refusal.other_directive)
    {
    case NCX_TRY_GRAPH:
      return !loop->is_in_graph && ncx_inspected_plan_make (function, loop)
                 ? "if it runs many times with the same subscripts, mark it "
                   "'#pragma ncx graph', which keeps the order"
                 : NULL;
    case NCX_TRY_SPECULATE:
      return has_costly_child (function, loop)
                 ? "mark it '#pragma ncx speculate', to run its inner loops "
                   "ahead"
                 : NULL;
    default:
      return NULL;
    }
}

bool
ncx_decision_advise (const struct ncx_function *function,
                     struct ncx_decision *decision)
{
  struct ncx_plan *plan = decision->plan;
  if (decision->is_advised)
    return decision->lacks_only_reduction;
  decision->is_advised = true;
  if (plan->suppositions.count)
    decision->lacks_only_reduction = try_clauses (function, decision);

  const char *other
      = decision->ordered ? NULL : other_directive (function, decision);
  if (other)
    plan->refusal.advice = join (plan->refusal.advice, "; or, ", other);
  return decision->lacks_only_reduction;
}
