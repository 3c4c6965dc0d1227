/* The one isl context, and the work that it may do for a file.

   isl counts its allocations and pivots, some five to a microsecond.  A file
   starts with a balance, and each loop adds to it in proportion to its size.
   So all the time in isl is a constant and a share of GCC's, and a hard loop
   cannot starve those after it.  */

#include "analysis/budget.h"

#include <isl/options.h>
#include <stdint.h>
#include <stdlib.h>

enum
{
  FIRST_BALANCE = 15000000,
  /* What a needed search leaves of it, and what any other does.  */
  RESERVE = 9000000,
  LARGE_RESERVE = 12000000,
  PER_OPERATION = 40,
  MOST_FOR_QUESTION = 200000,
  MOST_FOR_SEARCH = 600000
};

static isl_ctx *context;
static int64_t balance = FIRST_BALANCE;
static int present_weight;

/* isl keeps its count to itself, but refuses to allocate once that has
   reached the limit.  So bisect on the limit.  */

static int64_t
operations_done (void)
{
  unsigned long low = 0, high = isl_ctx_get_max_operations (context);
  while (high - low > 1)
    {
      unsigned long middle = (low + high) / 2;
      isl_ctx_set_max_operations (context, middle);
      void *probe = isl_malloc_or_die (context, 1);
      *(probe ? &high : &low) = middle;
      free (probe);
    }
  return (int64_t)high;
}

static isl_ctx *
begin (int64_t most, int64_t reserve, int weight)
{
  if (context)
    balance -= operations_done () * present_weight;
  else
    context = isl_ctx_alloc ();
  present_weight = weight;
  int64_t share = (balance - reserve) / weight;
  share = share < most ? share : most;
  isl_options_set_on_error (context, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations (context, share > 1 ? (unsigned long)share : 1);
  isl_ctx_reset_operations (context);
  isl_ctx_reset_error (context);
  return context;
}

void
ncx_budget_earn (int operations)
{
  balance += (int64_t)operations * PER_OPERATION;
}

isl_ctx *
ncx_budget_begin_question (void)
{
  return begin (MOST_FOR_QUESTION, 0, 1);
}

isl_ctx *
ncx_budget_begin_search (int weight, bool is_needed)
{
  return begin (MOST_FOR_SEARCH, is_needed ? RESERVE : LARGE_RESERVE, weight);
}

bool
ncx_budget_is_spent (void)
{
  return isl_ctx_last_error (context) != isl_error_none;
}
