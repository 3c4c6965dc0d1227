/* Deciding whether a sum of bounded integer multiples can land in a range.

   It is a depth-first search from the largest step down, pruned by the
   greatest sum and the common divisor of the remaining terms.  The strides of
   arrays nest, so each multiplier usually has one or two candidates.  For 800
   x + 8 y = 2040 with y <= 49, x would have to be 3 to bring 2040 within reach
   of 8 y, but at most 2 not to pass it: there is no solution.  */

#include "footprint/lattice.h"

/* Sums below this can be added and subtracted freely.  */
static const ncx_wide limit = (ncx_wide)1 << 61;

struct lattice_search
{
  const struct ncx_multiple *terms;
  int count;
  int *budget;
  /* Of the terms from each one on: their greatest sum and their divisor.  */
  int64_t reach[NCX_LATTICE_TERMS + 1], divisor[NCX_LATTICE_TERMS + 1];
};

static void
insert (struct ncx_lattice *lattice, struct ncx_multiple term)
{
  int k = 0;
  while (k < lattice->count && lattice->terms[k].step > term.step)
    k++;
  if (k < lattice->count && lattice->terms[k].step == term.step)
    {
      lattice->huge |= __builtin_add_overflow (
          lattice->terms[k].most, term.most, &lattice->terms[k].most);
      return;
    }
  for (int later = lattice->count++; later > k; later--)
    lattice->terms[later] = lattice->terms[later - 1];
  lattice->terms[k] = term;
}

void
ncx_lattice_add (struct ncx_lattice *lattice, ncx_wide coefficient,
                 struct ncx_range values)
{
  lattice->empty |= values.low > values.high;
  if (coefficient == 0 || lattice->empty)
    return;
  ncx_wide step = ncx_max (coefficient, -coefficient);
  if (step >= limit || values.low <= -limit || values.high >= limit
      || lattice->count == NCX_LATTICE_TERMS
      || ncx_range_is_huge (lattice->target))
    {
      lattice->huge = true;
      return;
    }

  ncx_wide least = coefficient * (coefficient > 0 ? values.low : values.high);
  lattice->target.low -= least;
  lattice->target.high -= least;
  if (values.low < values.high)
    insert (lattice, (struct ncx_multiple){ step, values.high - values.low });
}

/* Can the terms from K on add up to between LOW and HIGH?  */

static enum ncx_answer
search_from (const struct lattice_search *search, int k, int64_t low,
             int64_t high)
{
  low = low > 0 ? low : 0;
  high = high < search->reach[k] ? high : search->reach[k];
  if (low > high
      || (k < search->count && high - high % search->divisor[k] < low))
    return NCX_NO;
  if (k >= search->count - 1)
    return NCX_YES;

  struct ncx_multiple term = search->terms[k];
  int64_t first
      = ncx_max (0, ncx_ceiling (low - search->reach[k + 1], term.step));
  int64_t last = ncx_min (term.most, high / term.step);
  for (int64_t z = first; z <= last; z++)
    {
      if (--*search->budget < 0)
        return NCX_MAYBE;
      enum ncx_answer answer = search_from (search, k + 1, low - z * term.step,
                                            high - z * term.step);
      if (answer != NCX_NO)
        return answer;
    }
  return NCX_NO;
}

enum ncx_answer
ncx_lattice_solve (const struct ncx_lattice *lattice, int *budget)
{
  if (lattice->empty)
    return NCX_NO;
  struct ncx_range target = lattice->target;
  if (lattice->huge || target.low <= -limit || target.high >= limit)
    return NCX_MAYBE;

  struct lattice_search search;
  search.terms = lattice->terms;
  search.count = lattice->count;
  search.budget = budget;
  search.reach[search.count] = search.divisor[search.count] = 0;
  for (int k = search.count - 1; k >= 0; k--)
    {
      struct ncx_multiple term = lattice->terms[k];
      ncx_wide reach = search.reach[k + 1] + (ncx_wide)term.step * term.most;
      if (reach >= limit)
        return NCX_MAYBE;
      search.reach[k] = reach;
      search.divisor[k] = ncx_gcd (term.step, search.divisor[k + 1]);
    }
  return search_from (&search, 0, target.low, target.high);
}
