/* What a stencil step costs a rank must not grow with the number of ranks.
   The real planner plans for one rank among 4 to 4,096, each of which has a
   block of the same size.  The arrays are only addresses.  */
/* { dg-unit mpi } */

#include <inttypes.h>

#include "mpi/plan/plan.h"
#include "support/sketch.h"

enum
{
  SIDE = 256, /* Of a rank's block.  */
  CELL = sizeof (double)
};

struct cost
{
  int64_t messages, bytes, effort;
};

struct problem
{
  int64_t rows, columns;
  int size;
  bool squares;
};

static struct ncx_array *
add_field (const struct problem *problem, int64_t base)
{
  int64_t end = base + problem->rows * problem->columns * CELL;
  struct ncx_field field
      = { .extent = { base, end },
          .rank = 2,
          .dimensions = { { problem->rows, NCX_BLOCK, 1 },
                          { problem->columns,
                            problem->squares ? NCX_BLOCK : NCX_WHOLE, 1 } } };
  struct ncx_grid grid;
  ncx_grid_of_field (&grid, &field, problem->size);

  struct ncx_array *array
      = ncx_array_new ((struct ncx_segment){ base, end }, &grid);
  array->is_field = true;
  ncx_array_enter (array);
  return array;
}

/* Nine points of U for each inner one of V.  */

static void
describe (const struct problem *problem, int64_t u, int64_t v)
{
  int64_t row = problem->columns * CELL;
  begin_sketch (2, 0);
  int i = add_loop (NCX_NONE, problem->rows - 2);
  int j = add_loop (i, problem->columns - 2);
  for (int k = 0; k < 9; k++)
    add_access (j, plane (u + k / 3 * row + k % 3 * CELL, row, i, CELL, j),
                CELL, 0);
  add_write (j, plane (v + row + CELL, row, i, CELL, j), CELL);
}

static struct cost
cost_of (const struct problem *problem, int rank)
{
  struct ncx_array *u = add_field (problem, INT64_C (1) << 40);
  struct ncx_array *v = add_field (problem, INT64_C (2) << 40);
  struct ncx_plan plan = { 0 };
  struct ncx_binding binding;
  describe (problem, u->base, v->base);
  CHECK (ncx_binding_init (&binding, &sketch.nest, NULL));
  ncx_plan_make (&plan, &binding, 10 * binding.points, rank, problem->size);
  CHECK (plan.unspread == NCX_UNSPREAD_NONE && plan.has_interior);

  struct cost cost = { plan.link_count, 0, plan.effort };
  for (int k = 0; k < plan.link_count; k++)
    {
      int64_t sent = ncx_set_size (&plan.links[k].theirs.read);
      CHECK (sent > 0 && sent == ncx_set_size (&plan.links[k].ours.read));
      CHECK (plan.links[k].ours.written.count == 0);
      cost.bytes += sent;
    }
  ncx_plan_release (&plan);
  ncx_binding_release (&binding);
  ncx_array_remove (u);
  ncx_array_remove (v);
  printf ("%-7s %5d ranks: %" PRId64 " messages, %5" PRId64 " bytes, %5" PRId64
          " planning steps\n",
          problem->squares ? "squares" : "rows", problem->size, cost.messages,
          cost.bytes, cost.effort);
  return cost;
}

static void
test_rows (void)
{
  int64_t first_effort = 0;
  for (int size = 4; size <= 4096; size *= 4)
    {
      struct problem problem = { SIDE * size, SIDE, size, false };
      struct cost cost = cost_of (&problem, size / 2);
      CHECK (cost.messages == 2 && cost.bytes == 2 * SIDE * CELL);
      first_effort = first_effort ? first_effort : cost.effort;
      CHECK (cost.effort <= 2 * first_effort);
    }
}

/* On a grid of two by two, no rank has all eight neighbours.  */

static void
test_squares (void)
{
  int64_t first_effort = 0;
  CHECK (cost_of (&(struct problem){ 2 * SIDE, 2 * SIDE, 4, true }, 3).messages
         == 3);
  for (int side = 4; side <= 64; side *= 2)
    {
      struct problem problem = { SIDE * side, SIDE * side, side * side, true };
      struct cost cost = cost_of (&problem, side / 2 * side + side / 2);
      CHECK (cost.messages == 8 && cost.bytes == (4 * SIDE + 4) * CELL);
      first_effort = first_effort ? first_effort : cost.effort;
      CHECK (cost.effort <= 2 * first_effort);
    }
}

int
main (void)
{
  test_rows ();
  test_squares ();
  return 0;
}
