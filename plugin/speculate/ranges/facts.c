/* Prove POLY >= 0 by showing isl that POLY < 0 and the facts have no integer
   solution.  Only the facts that are linked to POLY by shared symbols are
   given to it, which keeps each problem small.  */

#include "speculate/ranges/facts.h"

#include <isl/mat.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include "analysis/budget.h"

struct problem
{
  NCX_VECTOR (const struct ncx_poly *) rows;
  NCX_VECTOR (const struct ncx_index *) symbols;
};

struct ncx_index *
ncx_symbol_new (void)
{
  static int symbols;
  struct ncx_index *symbol = NCX_NEW (struct ncx_index);
  symbol->id = ++symbols;
  return symbol;
}

const struct ncx_fact *
ncx_facts_add (const struct ncx_fact *facts, const struct ncx_poly *poly)
{
  if (!poly || ncx_facts_state (facts, poly))
    return facts;
  struct ncx_fact *fact = NCX_NEW (struct ncx_fact);
  *fact = (struct ncx_fact){ poly, facts };
  return fact;
}

/* Is A - B a constant that is not negative?  Constants come first.  */

static bool
is_at_least (const struct ncx_poly *a, const struct ncx_poly *b)
{
  int i = a->count && !a->term[0].index, j = b->count && !b->term[0].index;
  if (a->count - i != b->count - j
      || (i ? a->term[0].constant : 0) < (j ? b->term[0].constant : 0))
    return false;
  for (; i < a->count; i++, j++)
    if (a->term[i].index != b->term[j].index
        || a->term[i].constant != b->term[j].constant)
      return false;
  return true;
}

bool
ncx_facts_state (const struct ncx_fact *facts, const struct ncx_poly *poly)
{
  int64_t constant;
  if (ncx_poly_is_constant (poly, &constant))
    return constant >= 0;
  for (; poly && facts; facts = facts->older)
    if (is_at_least (poly, facts->poly))
      return true;
  return false;
}

/* SYMBOL's column, which is 0 for the constant; or -1.  */

static int
column_of (const struct problem *problem, const struct ncx_index *symbol)
{
  NCX_FOR_EACH (each, problem->symbols)
    if (each == symbol)
      return 1 + each_index;
  return symbol ? -1 : 0;
}

/* Add POLY >= 0, and the limits of its new symbols.  */

static void
add_row (struct problem *problem, const struct ncx_poly *poly)
{
  NCX_PUSH (problem->rows, poly);
  for (int i = 0; i < poly->count; i++)
    {
      struct ncx_index *symbol = poly->term[i].index;
      if (column_of (problem, symbol) >= 0)
        continue;
      NCX_PUSH (problem->symbols, symbol);
      const struct ncx_poly *itself = ncx_poly_index (symbol);
      if (symbol->a)
        add_row (problem, ncx_poly_subtract (itself, symbol->a));
      if (symbol->b)
        add_row (problem, ncx_poly_subtract (symbol->b, itself));
    }
}

/* Does POLY share a symbol with PROBLEM, and is not yet in it?  */

static bool
belongs (const struct problem *problem, const struct ncx_poly *poly)
{
  bool is_linked = false;
  NCX_FOR_EACH (row, problem->rows)
    if (row == poly)
      return false;
  for (int i = 0; i < poly->count; i++)
    is_linked |= column_of (problem, poly->term[i].index) > 0;
  return is_linked;
}

static bool
has_no_solution (const struct problem *problem)
{
  isl_ctx *context = ncx_budget_begin_question ();
  unsigned columns = 1 + (unsigned)problem->symbols.count;
  isl_mat *none = isl_mat_alloc (context, 0, columns);
  isl_mat *rows = isl_mat_add_zero_rows (isl_mat_copy (none),
                                         (unsigned)problem->rows.count);
  NCX_FOR_EACH (row, problem->rows)
    for (int i = 0; i < row->count; i++)
      rows = isl_mat_set_element_val (
          rows, row_index, column_of (problem, row->term[i].index),
          isl_val_int_from_si (context, row->term[i].constant));
  isl_basic_set *solutions = isl_basic_set_from_constraint_matrices (
      isl_space_set_alloc (context, 0, columns - 1), none, rows, isl_dim_cst,
      isl_dim_set, isl_dim_param, isl_dim_div);
  isl_bool is_empty = isl_basic_set_is_empty (solutions);
  isl_basic_set_free (solutions);
  return is_empty == isl_bool_true;
}

bool
ncx_facts_imply (const struct ncx_fact *facts, const struct ncx_poly *poly,
                 int *questions)
{
  const struct ncx_poly *opposite = ncx_fact_negate (poly);
  if (!opposite || ncx_facts_state (facts, poly))
    return opposite != NULL;
  const void *mark = ncx_arena_mark ();
  struct problem problem = { 0 };
  add_row (&problem, opposite);
  for (int known = 0; known < problem.symbols.count;)
    {
      known = problem.symbols.count;
      for (const struct ncx_fact *fact = facts; fact; fact = fact->older)
        if (belongs (&problem, fact->poly))
          add_row (&problem, fact->poly);
    }
  *questions += problem.rows.count > 1;
  bool follows = problem.rows.count > 1 && has_no_solution (&problem);
  ncx_arena_rewind (mark);
  return follows;
}
