/* Axes are only piecewise affine.  This splits the points of a box into a few
   cases, in each of which every axis is linear in some variables that have
   plain bounds.  A case may hold more than it should, never less.

       a[(i + 1) % n], 0 <= i < n   =>   a[i + 1], 0 <= i < n - 1
                                         a[0],     i = n - 1  */

#ifndef NCX_FOOTPRINT_CASES_H
#define NCX_FOOTPRINT_CASES_H

#include "footprint/forms.h"

enum
{
  NCX_MAX_CASES = 16,
  NCX_MAX_VARIABLES = 16
};

/* The pointer K places after TABLE is FIRST + K * STEP.  */
struct ncx_progression
{
  uintptr_t table;
  int64_t first, step;
};

/* Which points to consider.  */
struct ncx_scope
{
  struct ncx_binding *binding;
  const struct ncx_box *box;
  uint64_t scanned; /* Loads that are known to lie in their LOADED.  */
  const struct ncx_interval *loaded;
  uint64_t distinct; /* Loads that differ in each trip of the first loop.  */
  uint64_t even;     /* Loads of pointers that follow their PROGRESSIONS.  */
  const struct ncx_progression *progressions;
};

struct ncx_linear
{
  ncx_wide constant;
  int64_t coefficient[NCX_MAX_VARIABLES];
};

/* What is common to the cases, or is only ever added to.  */
struct ncx_splitter;

struct ncx_case
{
  struct ncx_splitter *splitter;
  /* Every combination of the variables' values really occurs.  */
  bool exact;
  int ways; /* Into how many cases it may still be split.  */
  int count;
  uint64_t bounded; /* The variables that also have linear bounds.  */
  int8_t axis[NCX_MAX_VARIABLES]; /* Whose value each variable is.  */
  struct ncx_interval values[NCX_MAX_VARIABLES];
};

/* Return false to stop.  */
typedef bool ncx_case_visitor (void *data, const struct ncx_case *one);

/* VISIT each case of AXES, a set that includes all that it needs.  Every loop
   in it gets a variable.  False if VISIT stopped, or if the arithmetic or the
   number of variables overflowed.  */
bool ncx_cases_visit (const struct ncx_scope *scope, uint64_t axes,
                      ncx_case_visitor *visit, void *data);

/* Add SIGN, which is 1 or -1, times AFFINE to SUM.  */
void ncx_case_add (const struct ncx_case *one, struct ncx_linear *sum,
                   int sign, const struct ncx_affine *affine);

/* The values of LINEAR, using the bounds of triangular loops too.  */
struct ncx_range ncx_case_range (const struct ncx_case *one,
                                 const struct ncx_linear *linear);

/* Count the variable V of ONE from its lower bound, if that is linear, and
   rewrite LINEAR to match.  VALUES receives the new variable's.  So the j of
   `for (j = 8 * t; j < 8 * t + 8; j++)' becomes 8 t plus one of 0 to 7.  Later
   variables must come first.  */
void ncx_case_rebase (const struct ncx_case *one, int v,
                      struct ncx_linear *linear, struct ncx_interval *values);

#endif
