/* Sets of integer points, as formulas that isl sees only to decide whether
   they are empty.

   A nest asks about thousands of pairs of accesses, but mostly the same few
   questions.  So constraints are put in lowest terms, equal formulas are one
   object (hash consing), and each keeps its answer.  For example, whether
   u[i][0] meets u[j][0] and whether v[i][3] meets v[j][3], in rows of 40
   bytes, both become

       40 i - 40 j + 7 >= 0 and 40 j - 40 i + 7 >= 0
       i - j >= 0 and j - i >= 0

   and isl is asked once, in a space of just those two variables.  */

#include "analysis/memory/sets.h"

#include "analysis/budget.h"
#include "model/poly.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum kind
{
  UNIVERSE,
  EMPTY,
  NONNEGATIVE,
  MULTIPLE,
  INTERSECTION,
  UNION,
  DIFFERENCE,
  ELIMINATION
};

/* What makes two sets the same.  It has no padding, and is compared by its
   bytes.  */
struct formula
{
  int64_t kind;
  int64_t number; /* The divisor, or the first variable to eliminate.  */
  const struct ncx_set *a, *b;
  const struct ncx_linear *form;
};

struct ncx_set
{
  struct formula formula;
  uint64_t variables; /* A bit for each that it mentions.  */
  bool is_decided, is_empty;
};

static int
compare_forms (const void *a, const void *b)
{
  return memcmp (a, b, sizeof (struct ncx_linear));
}

static int
compare_formulas (const void *a, const void *b)
{
  return memcmp (a, b, sizeof (struct formula));
}

/* The item of TREE that equals KEY, which has SIZE bytes and is copied if
   there is none.  */

static void *
intern (void **tree, const void *key, size_t size,
        int (*compare) (const void *, const void *))
{
  void **found = (void **)tfind (key, tree, compare);
  if (found)
    return *found;
  void *copy = malloc (size);
  if (copy)
    tsearch (memcpy (copy, key, size), tree, compare);
  return copy;
}

static const struct ncx_set *
make (struct formula formula)
{
  static void *sets;
  struct ncx_set set = { .formula = formula };
  set.variables = (formula.a ? formula.a->variables : 0)
                  | (formula.b ? formula.b->variables : 0);
  for (int i = 0; formula.form && i < NCX_SET_VARIABLES; i++)
    set.variables |= (uint64_t)(formula.form->factor[i] != 0) << i;
  return intern (&sets, &set, sizeof set, compare_formulas);
}

static const struct ncx_set *
make_constraint (enum kind kind, const struct ncx_linear *form, int64_t number)
{
  static void *forms;
  form = intern (&forms, form, sizeof *form, compare_forms);
  return form ? make ((struct formula){ kind, number, .form = form }) : NULL;
}

static const struct ncx_set universe = { .formula.kind = UNIVERSE };
static const struct ncx_set empty = { .formula.kind = EMPTY };

const struct ncx_set *
ncx_set_universe (void)
{
  return &universe;
}

const struct ncx_set *
ncx_set_empty (void)
{
  return &empty;
}

const struct ncx_set *
ncx_set_nonnegative (const struct ncx_linear *form)
{
  int64_t divisor = 0;
  for (int i = 0; i < NCX_SET_VARIABLES; i++)
    if (form->factor[i])
      divisor = ncx_gcd (form->factor[i], divisor);
  if (divisor == 0)
    return form->constant >= 0 ? &universe : &empty;

  struct ncx_linear lowest;
  lowest.constant = form->constant / divisor - (form->constant % divisor < 0);
  for (int i = 0; i < NCX_SET_VARIABLES; i++)
    lowest.factor[i] = form->factor[i] ? form->factor[i] / divisor : 0;
  return make_constraint (NONNEGATIVE, &lowest, 0);
}

const struct ncx_set *
ncx_set_multiple (const struct ncx_linear *form, int64_t divisor)
{
  return make_constraint (MULTIPLE, form, divisor);
}

/* A and B joined by an operation with that IDENTITY and that absorbing
   element ZERO.  */

static const struct ncx_set *
join (enum kind kind, const struct ncx_set *a, const struct ncx_set *b,
      const struct ncx_set *identity, const struct ncx_set *zero)
{
  if (!a || !b)
    return NULL;
  if (a == b || a == zero || b == identity)
    return a;
  if (b == zero || a == identity)
    return b;
  return make ((struct formula){ kind, .a = a, .b = b });
}

const struct ncx_set *
ncx_set_intersect (const struct ncx_set *a, const struct ncx_set *b)
{
  return join (INTERSECTION, a, b, &universe, &empty);
}

const struct ncx_set *
ncx_set_union (const struct ncx_set *a, const struct ncx_set *b)
{
  return join (UNION, a, b, &empty, &universe);
}

const struct ncx_set *
ncx_set_subtract (const struct ncx_set *a, const struct ncx_set *b)
{
  if (!a || !b)
    return NULL;
  if (a == &empty || b == &empty)
    return a;
  return make ((struct formula){ DIFFERENCE, .a = a, .b = b });
}

const struct ncx_set *
ncx_set_eliminate (const struct ncx_set *set, int first)
{
  if (!set || set->variables >> first == 0)
    return set;
  return make ((struct formula){ ELIMINATION, first, .a = set });
}

/* An isl space with a dimension for each of some VARIABLES.  */
struct space
{
  isl_space *isl;
  uint64_t variables;
};

static int
dimensions_before (const struct space *space, int64_t variable)
{
  return __builtin_popcountll (space->variables
                               & ((UINT64_C (1) << variable) - 1));
}

static __isl_give isl_aff *
aff_of (const struct space *space, const struct ncx_linear *form)
{
  isl_ctx *context = isl_space_get_ctx (space->isl);
  isl_aff *aff = isl_aff_zero_on_domain_space (isl_space_copy (space->isl));
  for (int i = 0; i < NCX_SET_VARIABLES; i++)
    if (form->factor[i])
      aff = isl_aff_set_coefficient_val (
          aff, isl_dim_in, dimensions_before (space, i),
          isl_val_int_from_si (context, form->factor[i]));
  return isl_aff_set_constant_val (
      aff, isl_val_int_from_si (context, form->constant));
}

static __isl_give isl_set *
points_of (const struct space *space, const struct ncx_set *set)
{
  const struct formula *formula = &set->formula;
  isl_set *a = formula->a ? points_of (space, formula->a) : NULL;
  isl_set *b = formula->b && a ? points_of (space, formula->b) : NULL;
  isl_aff *aff = formula->form ? aff_of (space, formula->form) : NULL;
  int kept;
  switch ((enum kind)formula->kind)
    {
    case UNIVERSE:
      return isl_set_universe (isl_space_copy (space->isl));
    case EMPTY:
      return isl_set_empty (isl_space_copy (space->isl));
    case NONNEGATIVE:
      return isl_set_from_basic_set (
          isl_basic_set_from_constraint (isl_inequality_from_aff (aff)));
    case MULTIPLE:
      return isl_set_from_basic_set (isl_aff_zero_basic_set (isl_aff_mod_val (
          aff, isl_val_int_from_si (isl_space_get_ctx (space->isl),
                                    formula->number))));
    case INTERSECTION:
      return isl_set_intersect (a, b);
    case UNION:
      return isl_set_union (a, b);
    case DIFFERENCE:
      return isl_set_subtract (a, b);
    case ELIMINATION:
      kept = dimensions_before (space, formula->number);
      return isl_set_eliminate (
          a, isl_dim_set, (unsigned)kept,
          (unsigned)(dimensions_before (space, NCX_SET_VARIABLES) - kept));
    }
  return NULL;
}

/* Whether SET is empty.  A difference is not computed: the first point that is
   left over settles it.  */

static bool
decide (const struct ncx_set *set)
{
  struct space space = { isl_space_set_alloc (
                             ncx_budget_begin_question (), 0,
                             (unsigned)__builtin_popcountll (set->variables)),
                         set->variables };
  bool is_difference = set->formula.kind == DIFFERENCE;
  isl_set *points = points_of (&space, is_difference ? set->formula.a : set);
  isl_set *cover = is_difference ? points_of (&space, set->formula.b) : NULL;
  isl_bool answer = is_difference ? isl_set_is_subset (points, cover)
                                  : isl_set_is_empty (points);
  isl_set_free (points);
  isl_set_free (cover);
  isl_space_free (space.isl);
  return answer == isl_bool_true;
}

bool
ncx_set_is_empty (const struct ncx_set *set)
{
  if (!set || set == &universe || set == &empty)
    return set == &empty;
  struct ncx_set *memo = (struct ncx_set *)set;
  if (!memo->is_decided)
    memo->is_empty = decide (set);
  memo->is_decided = true;
  return memo->is_empty;
}
