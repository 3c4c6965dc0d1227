/* The one isl context, and the work that it may do for a file.

   isl counts its allocations and pivots, some five to a microsecond.  A file
   starts with a balance, and each loop adds to it in proportion to its size.
   So all the time in isl is a constant and a share of GCC's, and a hard loop
   cannot starve those after it.

   A pivot counts as one operation however large its tableau is, and the cuts
   of an integer program can add rows to that without end.  Their coefficients
   grow as they do so.  The scheduler is therefore stopped as soon as GMP needs
   room for a number that is longer than a word.  */

#include "analysis/budget.h"

#include <gmp.h>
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
  MOST_FOR_SEARCH = 600000,
  /* GMP asks for this much before it multiplies or adds two words.  */
  SHORT_NUMBER_BYTES = 2 * sizeof (mp_limb_t)
};

static isl_ctx *context;
static int64_t balance = FIRST_BALANCE;
static int present_weight;
static bool forbids_long_numbers;
static void *(*gmp_reallocate) (void *, size_t, size_t);

static void *
enlarge_number (void *limbs, size_t old_size, size_t new_size)
{
  if (forbids_long_numbers && new_size > SHORT_NUMBER_BYTES)
    isl_ctx_abort (context);
  return gmp_reallocate (limbs, old_size, new_size);
}

/* Have GMP call REALLOCATE, and return what it called before.  */

static __typeof__ (gmp_reallocate)
replace_gmp_reallocate (__typeof__ (gmp_reallocate) reallocate)
{
  void *(*allocate) (size_t);
  void (*release) (void *, size_t);
  __typeof__ (reallocate) former;
  mp_get_memory_functions (&allocate, &former, &release);
  mp_set_memory_functions (allocate, reallocate, release);
  return former;
}

static void
free_context (void)
{
  replace_gmp_reallocate (gmp_reallocate);
  isl_ctx_free (context);
}

/* isl keeps its count to itself, but refuses to allocate once that has
   reached the limit.  So bisect on the limit.  */

static int64_t
operations_done (void)
{
  unsigned long low = 0, high = isl_ctx_get_max_operations (context);
  isl_ctx_resume (context);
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
  forbids_long_numbers = false;
  if (context)
    balance -= operations_done () * present_weight;
  else
    {
      context = isl_ctx_alloc ();
      gmp_reallocate = replace_gmp_reallocate (enlarge_number);
      atexit (free_context);
    }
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

void
ncx_budget_forbid_long_numbers (void)
{
  forbids_long_numbers = true;
}

bool
ncx_budget_is_spent (void)
{
  return isl_ctx_last_error (context) != isl_error_none;
}
