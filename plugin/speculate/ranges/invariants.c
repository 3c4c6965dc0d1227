/* Stand for all trips of a loop by one, in which only its invariants are
   known.

   Each variable of the loop is written as its first value, plus a stride times
   a new symbol: its progress.  Invariants are found as in Houdini (Flanagan
   and Leino, 2001): assume all candidates that hold on entry, walk the body,
   drop those that it does not keep, and repeat until none is dropped.  In

       while (i < m && j < n)
         out[k++] = a[i] < b[j] ? a[i++] : b[j++];

   what remains is that no progress is negative, that k's is the sum of i's and
   j's, and that i <= m and j <= n if those hold at first.

   A candidate may also hold only while the loop's first test passes.  */

#include "speculate/ranges/walk.h"

enum
{
  MOST_RELATED = 8 /* Variables whose progress is compared.  */
};

/* A phi, or else the sentinel of a SCAN.  */
struct variable
{
  const struct ncx_op *phi;
  int scan;
  struct ncx_symbolic first;
  int64_t stride; /* 0 until it is seen to change.  */
  struct ncx_index *progress;
};

enum strength
{
  DROPPED,
  GUARDED,
  ALWAYS
};

struct candidate
{
  const struct ncx_poly *poly;
  enum strength strength;
  bool is_plain; /* Only worth keeping if each trip adds a constant to it.  */
};

struct search
{
  struct ncx_walker *walker;
  const struct ncx_arrival *entry;
  NCX_VECTOR (struct variable *) variables;
  NCX_VECTOR (struct candidate *) candidates;
  int last_symbol;              /* The id of the last one from outside.  */
  const struct ncx_poly *guard; /* Or NULL.  */
  const struct ncx_fact *facts; /* At the start of the trip.  */
  struct ncx_arrivals ends;     /* Of the last walk.  */
};

static void
add_variable (struct search *search, struct variable variable)
{
  struct variable *added = NCX_NEW (struct variable);
  *added = variable;
  added->first.stops = 0;
  added->progress = ncx_symbol_new ();
  search->last_symbol = added->progress->id;
  NCX_PUSH (search->variables, added);
}

static void
list_variables (struct search *search)
{
  const struct ncx_path *path = &search->entry->path;
  NCX_FOR_EACH (phi, search->entry->to->phis)
    if (ncx_type_is_discrete (phi->result->type))
      add_variable (search,
                    (struct variable){
                        phi, .first = ncx_symbolic_make_exact (
                                 search->walker, path, phi->operands.at[0]) });
  for (int i = 0; i < NCX_MAX_SCANS; i++)
    if (path->sentinels[i].poly)
      add_variable (search,
                    (struct variable){ .scan = i, path->sentinels[i] });
}

static struct ncx_symbolic
present (const struct variable *variable)
{
  struct ncx_symbolic form = variable->first;
  form.poly = ncx_poly_add (
      form.poly,
      ncx_poly_scale (ncx_poly_index (variable->progress), variable->stride));
  return form;
}

/* The form of VARIABLE for the trip after PATH.  */

static struct ncx_symbolic
next_form (const struct search *search, const struct variable *variable,
           const struct ncx_path *path)
{
  return variable->phi ? ncx_symbolic_make_exact (
             search->walker, path, variable->phi->operands.at[1])
                       : path->sentinels[variable->scan];
}

static bool
goes_round (const struct search *search, const struct ncx_arrival *end)
{
  return end->to == search->entry->to;
}

/* Walk one trip from START, with the candidates that are at least that STRONG,
   and the fact SIDE.  */

static void
walk_side (struct search *search, struct ncx_path start, enum strength strong,
           const struct ncx_poly *side)
{
  start.facts = ncx_facts_add (start.facts, side);
  NCX_FOR_EACH (candidate, search->candidates)
    if (candidate->strength >= strong)
      start.facts = ncx_facts_add (start.facts, candidate->poly);
  search->facts = start.facts;
  ncx_walk_from (search->walker, start, search->entry->to, &search->ends);
}

static void
walk_trip (struct search *search)
{
  struct ncx_path start = search->entry->path;
  ncx_path_blur (&start);
  NCX_FOR_EACH (variable, search->variables)
    if (variable->phi)
      {
        const struct ncx_value *value = variable->phi->result;
        ncx_path_define (&start, value, present (variable));
        start.facts = ncx_facts_add_limits (
            search->walker, start.facts, present (variable).poly, value->type);
      }
    else
      start.sentinels[variable->scan] = present (variable);
  NCX_FOR_EACH (phi, search->entry->to->phis)
    ncx_scans_define (search->walker, &start, phi->result);
  search->ends.all.count = 0;
  if (search->guard)
    walk_side (search, start, ALWAYS, ncx_fact_negate (search->guard));
  walk_side (search, start, search->guard ? GUARDED : ALWAYS, search->guard);
}

/* Make VARIABLE's stride divide the step to NEXT, and forget its base if that
   changes.  Returns whether either was needed.  */

static bool
fit_stride (struct variable *variable, struct ncx_symbolic next)
{
  const struct ncx_poly *step
      = ncx_poly_subtract (next.poly, present (variable).poly);
  int64_t size = step ? ncx_gcd (variable->stride, 0) : 1;
  for (int i = 0; step && i < step->count; i++)
    size = ncx_gcd (size, step->term[i].constant);
  bool has_changed = size != ncx_gcd (variable->stride, 0);
  if (has_changed)
    variable->stride
        = step && step->count && step->term[0].constant < 0 ? -size : size;
  if (next.base != variable->first.base
      && variable->first.base != NCX_BASE_UNKNOWN)
    {
      variable->first.base = NCX_BASE_UNKNOWN;
      has_changed = true;
    }
  return has_changed;
}

static bool
fit_strides (struct search *search)
{
  bool has_changed = false;
  NCX_FOR_EACH (end, search->ends.all)
    NCX_FOR_EACH (variable, search->variables)
      if (goes_round (search, end))
        has_changed
            |= fit_stride (variable, next_form (search, variable, &end->path));
  return has_changed;
}

/* POLY as it is if no inner loop makes a trip: without the body's symbols.  */

static const struct ncx_poly *
at_header (const struct search *search, const struct ncx_poly *poly)
{
  const struct ncx_poly *rest = poly ? ncx_poly_constant (0) : NULL;
  for (int i = 0; poly && i < poly->count; i++)
    if (!poly->term[i].index || poly->term[i].index->id <= search->last_symbol)
      rest = ncx_poly_add (rest, ncx_poly_term (poly->term[i]));
  return rest;
}

/* POLY as it is in the first trip.  */

static const struct ncx_poly *
at_entry (const struct search *search, const struct ncx_poly *poly)
{
  NCX_FOR_EACH (variable, search->variables)
    poly = ncx_poly_substitute (poly, variable->progress,
                                ncx_poly_constant (0));
  return poly;
}

/* How strongly POLY >= 0 holds under FACTS, where the guard is GUARD.  */

static enum strength
strength_of (const struct search *search, const struct ncx_fact *facts,
             const struct ncx_poly *poly, const struct ncx_poly *guard,
             enum strength most)
{
  if (most == ALWAYS && ncx_walker_proves (search->walker, facts, poly))
    return ALWAYS;
  return guard
                 && ncx_walker_proves (search->walker,
                                       ncx_facts_add (facts, guard), poly)
             ? GUARDED
             : DROPPED;
}

static void
propose (struct search *search, const struct ncx_poly *poly, bool is_plain)
{
  const struct ncx_poly *first = at_entry (search, poly);
  if (!first || ncx_polys_equal (first, poly))
    return;
  NCX_FOR_EACH (old, search->candidates)
    if (ncx_polys_equal (old->poly, poly))
      return;
  struct candidate *added = NCX_NEW (struct candidate);
  *added = (struct candidate){ poly,
                               strength_of (
                                   search, search->entry->path.facts, first,
                                   at_entry (search, search->guard), ALWAYS),
                               is_plain };
  NCX_PUSH (search->candidates, added);
}

static void
propose_either (struct search *search, const struct ncx_poly *poly,
                bool is_plain)
{
  propose (search, poly, is_plain);
  propose (search, ncx_poly_scale (poly, -1), is_plain);
}

/* That a progress has one sign, or is above or below that of one or two
 * others.
 */

static void
propose_relations (struct search *search)
{
  NCX_VECTOR (const struct ncx_poly *) all = { 0 };
  NCX_FOR_EACH (variable, search->variables)
    if (variable->stride)
      {
        propose_either (search, ncx_poly_index (variable->progress), false);
        if (variable->phi && all.count < MOST_RELATED)
          NCX_PUSH (all, ncx_poly_index (variable->progress));
      }
  NCX_FOR_EACH (a, all)
    NCX_FOR_EACH (b, all)
      {
        propose (search, ncx_poly_subtract (a, b), true);
        for (int i = 0; i < b_index; i++)
          propose_either (search,
                          ncx_poly_subtract (a, ncx_poly_add (b, all.at[i])),
                          true);
      }
}

/* That TEST passes, or has only just failed.  */

static void
propose_test (struct search *search, const struct ncx_poly *test)
{
  int64_t step = 0, slope;
  NCX_FOR_EACH (variable, search->variables)
    if (ncx_poly_is_constant (ncx_poly_slope (test, variable->progress),
                              &slope))
      step = ncx_gcd (step, slope);
  propose (search, test, false);
  propose (search, ncx_poly_shift (test, step), false);
}

/* That a sentinel stays on one side of where it is moved to first.  */

static void
propose_moves (struct search *search, const struct ncx_path *path)
{
  NCX_FOR_EACH (variable, search->variables)
    if (!variable->phi && variable->stride)
      propose_either (
          search,
          ncx_poly_subtract (
              present (variable).poly,
              at_entry (
                  search,
                  at_header (search, path->sentinels[variable->scan].poly))),
          false);
}

/* Only sentinels need a guard: the first fact that PATH has gained.  */

static void
choose_guard (struct search *search, const struct ncx_path *path)
{
  const struct ncx_fact *fact = path->facts;
  while (fact != search->facts && fact->older != search->facts)
    fact = fact->older;
  NCX_FOR_EACH (variable, search->variables)
    if (!variable->phi && variable->stride && fact != search->facts)
      search->guard = at_header (search, fact->poly);
}

/* The last walk had no candidates, and made the tests from FIRST_TEST on.  */

static void
propose_all (struct search *search, int first_test)
{
  const struct ncx_walker *walker = search->walker;
  NCX_FOR_EACH (end, search->ends.all)
    if (goes_round (search, end) && !search->guard)
      choose_guard (search, &end->path);
  propose_relations (search);
  for (int i = first_test; i < walker->tests.count; i++)
    propose_test (search, at_header (search, walker->tests.at[i]));
  NCX_FOR_EACH (end, search->ends.all)
    if (goes_round (search, end))
      propose_moves (search, &end->path);
}

/* What the progress of VARIABLE gains by the trip of PATH; NULL if unknown. */

static const struct ncx_poly *
gain_of (const struct search *search, const struct variable *variable,
         const struct ncx_path *path)
{
  const struct ncx_poly *step = ncx_poly_subtract (
      next_form (search, variable, path).poly, present (variable).poly);
  const struct ncx_poly *gain = step ? ncx_poly_constant (0) : NULL;
  for (int i = 0; step && i < step->count; i++)
    {
      struct ncx_product term = step->term[i];
      if (!variable->stride || term.constant % variable->stride)
        return NULL;
      term.constant /= variable->stride;
      gain = ncx_poly_add (gain, ncx_poly_term (term));
    }
  return gain;
}

/* What a trip with these GAINS, one for each variable, adds to POLY.  */

static const struct ncx_poly *
change_of (const struct search *search, const struct ncx_poly *poly,
           const struct ncx_poly *const *gains)
{
  const struct ncx_poly *change = poly ? ncx_poly_constant (0) : NULL;
  NCX_FOR_EACH (variable, search->variables)
    if (change && ncx_poly_slope (poly, variable->progress)->count)
      change = ncx_poly_add (
          change, ncx_poly_multiply (ncx_poly_slope (poly, variable->progress),
                                     gains[variable_index]));
  return change;
}

/* Weaken the candidates that PATH does not keep.  Returns whether any were. */

static bool
weaken (struct search *search, const struct ncx_path *path)
{
  bool has_weakened = false;
  NCX_VECTOR (const struct ncx_poly *) gains = { 0 };
  NCX_FOR_EACH (variable, search->variables)
    NCX_PUSH (gains, gain_of (search, variable, path));
  const struct ncx_poly *guard = ncx_poly_add (
      search->guard, change_of (search, search->guard, gains.at));
  NCX_FOR_EACH (candidate, search->candidates)
    {
      int64_t constant;
      enum strength old = candidate->strength;
      if (old == DROPPED)
        continue;
      const struct ncx_poly *change
          = change_of (search, candidate->poly, gains.at);
      bool is_kept = ncx_poly_is_constant (change, &constant) && constant >= 0;
      if (is_kept && old == ALWAYS)
        continue;
      candidate->strength
          = candidate->is_plain
                ? DROPPED
                : strength_of (search, path->facts,
                               ncx_poly_add (candidate->poly, change), guard,
                               old);
      has_weakened |= candidate->strength != old;
    }
  return has_weakened;
}

static bool
weaken_all (struct search *search)
{
  bool has_weakened = false;
  NCX_FOR_EACH (end, search->ends.all)
    has_weakened |= goes_round (search, end) && weaken (search, &end->path);
  return has_weakened;
}

/* Only the accesses of the last walk count, since the others assumed too much.
 */

void
ncx_walk_loop (struct ncx_walker *walker, const struct ncx_arrival *entry,
               struct ncx_arrivals *exits)
{
  struct search search = { .walker = walker, .entry = entry };
  int visit_count = walker->visits.count, test_count = walker->tests.count;
  list_variables (&search);
  for (bool has_candidates = false; !walker->has_failed;)
    {
      walker->visits.count = visit_count;
      walker->tests.count = test_count;
      walk_trip (&search);
      if (fit_strides (&search))
        {
          search.candidates.count = 0;
          search.guard = NULL;
          has_candidates = false;
        }
      else if (!has_candidates)
        {
          propose_all (&search, test_count);
          has_candidates = true;
        }
      else if (!weaken_all (&search))
        break;
    }
  NCX_FOR_EACH (end, search.ends.all)
    if (!goes_round (&search, end))
      NCX_PUSH (exits->all, end);
}
