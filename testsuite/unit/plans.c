/* Trip counts, dependences, aliasing and schedules, on models built by hand.
   The first two are compared with running the loop.  */
/* { dg-unit plugin } */

#include <string.h>

#include "affine/tiling.h"
#include "options.h"
#include "support/check.h"
#include "support/model.h"

struct ncx_options ncx_options;

/* What the launch would compute for VALUE, a function of constants.  */

static int64_t
evaluate (const struct ncx_value *value)
{
  if (value->kind == NCX_VALUE_CONSTANT)
    return value->constant;
  int64_t x[3] = { 0 };
  NCX_FOR_EACH (operand, value->definition->operands)
    x[operand_index] = evaluate (operand);
  switch (value->definition->code)
    {
    case NCX_OP_ADD:
      return x[0] + x[1];
    case NCX_OP_DIVIDE:
      return x[0] / x[1];
    case NCX_OP_MAX:
      return x[0] > x[1] ? x[0] : x[1];
    default:
      CHECK (value->definition->code == NCX_OP_CONVERT);
      return x[0];
    }
}

/* The plan of `for (i = FIRST; i TEST BOUND; i += STEP) a[i] = x'.  */

static void
test_trips (int first, enum ncx_opcode test, int bound, int step)
{
  int64_t trips = 0;
  for (int i = first; test == NCX_OP_LESS         ? i < bound
                      : test == NCX_OP_LESS_EQUAL ? i <= bound
                                                  : i > bound;
       i += step)
    trips++;

  begin_function ();
  store (array (), begin_loop (first, test, number (bound)),
         input (real_type));
  struct ncx_plan *plan = ncx_plan_make (function, end_loop (step));
  CHECK (!plan->refusal.reason);
  CHECK (evaluate (plan->body->root->trips->count) == trips);
}

/* The plan of `for (i = 0; i < 100; i++) to[a * i + b] = from[c * i + d]'.  */

static struct ncx_plan *
plan_copy (struct ncx_value *to, int a, int b, struct ncx_value *from, int c,
           int d)
{
  begin_function ();
  struct ncx_value *i = begin_loop (0, NCX_OP_LESS, number (100));
  struct ncx_value *value = load (from, linear (i, number (c), number (d)));
  store (to, linear (i, number (a), number (b)), value);
  return ncx_plan_make (function, end_loop (1));
}

static bool
is_proved (const struct ncx_plan *plan)
{
  return ncx_plan_is_surely_parallel (plan) && plan->tests.count == 0;
}

static void
test_dependence (int a, int b, int c, int d)
{
  bool conflicts = false;
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++)
      conflicts |= i != j && a * i + b == c * j + d;

  struct ncx_value *both = array ();
  struct ncx_plan *plan = plan_copy (both, a, b, both, c, d);
  CHECK (conflicts ? plan->refusal.reason != NULL : is_proved (plan));
}

static void
test_aliasing (void)
{
  struct ncx_value *p = input (pointer_type), *q = input (pointer_type);
  CHECK (is_proved (plan_copy (array (), 1, 0, array (), 1, 1)));
  struct ncx_plan *plan = plan_copy (p, 1, 0, q, 1, 1);
  CHECK (ncx_plan_is_surely_parallel (plan) && plan->tests.count == 1);
  CHECK (plan_copy (p, 1, 0, array (), 1, 1)->tests.count == 1);
  p->is_sole_pointer = q->is_sole_pointer = true;
  CHECK (is_proved (plan_copy (p, 1, 0, q, 1, 1)));
}

static struct ncx_tiling *
tile (struct ncx_loop *root)
{
  return ncx_tiling_make (
      function, root,
      (struct ncx_tiling_options){ .vector_size = 32,
                                   .plain = ncx_plan_make (function, root) });
}

/* c[i][j] += a[i][k] * b[k][j], in rows of N.  */

static void
test_product (void)
{
  begin_function ();
  struct ncx_value *n = input (ncx_type_long), *c = array ();
  struct ncx_value *i = begin_loop (0, NCX_OP_LESS, n);
  struct ncx_value *j = begin_loop (0, NCX_OP_LESS, n);
  struct ncx_value *k = begin_loop (0, NCX_OP_LESS, n);
  struct ncx_value *left = load (array (), linear (i, n, k));
  struct ncx_value *right = load (array (), linear (k, n, j));
  struct ncx_value *sum = linear (left, right, load (c, linear (i, n, j)));
  store (c, linear (i, n, j), sum);
  end_loop (1);
  end_loop (1);

  struct ncx_tiling *tiling = tile (end_loop (1));
  CHECK (!tiling->refusal && tiling->schedule.stages.count == 1);
  const struct ncx_band *band = tiling->schedule.stages.at[0];
  CHECK (band->rank == 3 && band->micro_kernels.count == 1);
  CHECK (band->is_parallel[0] + band->is_parallel[1] + band->is_parallel[2]
         == 2);
}

/* a[i][j] = b[i][j] is in its best order already.  */

static void
test_plain_order (void)
{
  begin_function ();
  struct ncx_value *n = input (ncx_type_long);
  struct ncx_value *i = begin_loop (0, NCX_OP_LESS, n);
  struct ncx_value *at = linear (i, n, begin_loop (0, NCX_OP_LESS, n));
  store (array (), at, load (array (), at));
  end_loop (1);

  const char *refusal = tile (end_loop (1))->refusal;
  CHECK (refusal && strstr (refusal, "no other order"));
}

int
main (void)
{
  for (int round = 0; round < 200; round++)
    {
      int low = random_in (0, 20), high = random_in (30, 90);
      test_trips (low, NCX_OP_LESS, high, random_in (1, 7));
      test_trips (low, NCX_OP_LESS_EQUAL, high, random_in (1, 7));
      test_trips (high, NCX_OP_GREATER, low, -random_in (1, 7));
      test_dependence (random_in (1, 4), random_in (0, 9), random_in (1, 4),
                       random_in (0, 9) + 400 * random_in (0, 1));
      ncx_arena_release ();
    }
  test_aliasing ();
  test_product ();
  test_plain_order ();
  return 0;
}
