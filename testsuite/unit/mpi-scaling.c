/* What a stencil step, a sparse product or a pass over a cell list costs a
   rank must not grow with the number of ranks.  The real planner plans for one
   rank among 4 to 4,096, each of which has a block of the same size.  The
   arrays are only addresses, except for the rank's own part of each index
   table: reading further would crash.  */
/* { dg-unit mpi } */

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "footprint/safety.h"
#include "mpi/plan/bounds.h"
#include "mpi/plan/requests.h"
#include "support/sketch.h"

enum
{
  SIDE = 256, /* Of a rank's block.  */
  CELL = sizeof (double),
  INDEX = sizeof (int),
  ROWS = 64 * SIDE, /* Of a rank: of the matrix, or of cells.  */
  ROW_ENTRIES = 5,
  CAPACITY = 32,
  PARTICLES = 7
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
add_field (const struct problem *problem, int64_t base, int element_size)
{
  int64_t end = base + problem->rows * problem->columns * element_size;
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
  ncx_set_add (&array->stale, (struct ncx_segment){ 0, array->size });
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

static void
print_cost (const char *name, int size, struct cost cost)
{
  printf ("%-7s %5d ranks: %" PRId64 " messages, %5" PRId64 " bytes, %6" PRId64
          " planning steps\n",
          name, size, cost.messages, cost.bytes, cost.effort);
}

static struct cost
cost_of (const struct problem *problem, int rank)
{
  struct ncx_array *u = add_field (problem, INT64_C (1) << 40, CELL);
  struct ncx_array *v = add_field (problem, INT64_C (2) << 40, CELL);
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
  print_cost (problem->squares ? "squares" : "rows", problem->size, cost);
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

/* A field of COLUMNS doubles in each row of SIZE ranks, at the Nth address. */

static struct ncx_array *
add_values (int n, int64_t columns, int size)
{
  return add_field (&(struct problem){ ROWS * size, columns, size, false },
                    (int64_t)n << 40, CELL);
}

/* A field of COUNT ints, of which only those of the middle rank of SIZE, and a
   halo of SIDE, exist.  Entry K is ENTRY (K).  */

static struct ncx_array *
add_table (int64_t count, int size, int (*entry) (int64_t k))
{
  int *table = mmap (NULL, count * INDEX, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  int64_t first = count / size * (size / 2) - SIDE;
  int64_t end = first + count / size + 2 * SIDE;
  uintptr_t page = (uintptr_t)&table[first] & -(uintptr_t)getpagesize ();
  CHECK (table != MAP_FAILED
         && mprotect ((void *)page, (uintptr_t)&table[end] - page,
                      PROT_READ | PROT_WRITE)
                == 0);
  for (int64_t k = first; k < end; k++)
    table[k] = entry (k);
  return add_field (&(struct problem){ count, 1, size, false }, (int64_t)table,
                    INDEX);
}

/* An access of one element of ARRAY, at OFFSET from its start.  */

static int
add_element (int loop, const struct ncx_array *array, struct ncx_form offset,
             int size, int flags)
{
  int access
      = add_access (loop, plus (offset, array->base, NCX_NONE), size, flags);
  anchor (access, (const void *)array->base, array->size);
  return access;
}

static int
add_entry (int loop, const struct ncx_array *table, struct ncx_form offset)
{
  int access = add_element (loop, table, offset, INDEX, 0);
  SKETCH_ADD (axes) = (struct ncx_axis){ .kind = NCX_AXIS_LOAD_SIGNED,
                                         .loop = loop,
                                         .access = access };
  return sketch.nest.axes.count - 1;
}

/* Take the middle rank's part in bounding each load, and then give it what the
   reduction would: the next of BOUNDS.  Return the entries that it swept.  */

static int64_t
bound_loads (struct ncx_binding *binding, int size,
             const struct ncx_interval *bounds)
{
  int64_t swept = 0;
  for (uint64_t loads = ncx_binding_forms (binding)->loads; loads;
       loads &= loads - 1, bounds++)
    {
      struct ncx_interval seen = { INT64_MAX, INT64_MIN };
      struct ncx_tables tables;
      ncx_tables_init (&tables, binding, INT32_MAX);
      CHECK (ncx_bounds_sweep (&tables, ncx_axis_first (loads), size / 2, size,
                               &seen));
      CHECK (bounds->low <= seen.low && seen.low <= seen.high
             && seen.high <= bounds->high);
      ncx_binding_bound (binding, ncx_axis_first (loads), *bounds);
      swept += INT32_MAX - tables.budget;
    }
  return swept;
}

/* Test and plan the sketch, whose loads have BOUNDS, for the middle rank of
   SIZE.  The cost counts what it fetches of DATA.  */

static struct cost
inspect (const char *name, int size, const struct ncx_interval *bounds,
         const struct ncx_array *data)
{
  struct ncx_requests requests = { 0 };
  struct ncx_plan plan = { 0 };
  struct ncx_site site = { 0 };
  struct ncx_binding binding;
  CHECK (ncx_binding_init (&binding, &sketch.nest, NULL));
  struct cost cost = { .effort = bound_loads (&binding, size, bounds) };

  binding.absent = binding.forms->loads;
  CHECK (!ncx_safety_test (&site, &binding, 100 * binding.points).fallback);
  ncx_plan_make (&plan, &binding, 100 * binding.points, size / 2, size);
  CHECK (plan.unspread == NCX_UNSPREAD_NONE && !binding.missed);
  binding.absent = 0;
  for (int u = 0; u < plan.use_count; u++)
    if (plan.uses[u].reach.indirect)
      ncx_requests_find (&requests, &plan, &binding, &plan.uses[u]);
  ncx_plan_link_requests (&plan, requests.list, requests.count);

  cost.effort += plan.effort;
  for (int k = 0; k < plan.link_count; k++)
    {
      const struct ncx_link *link = &plan.links[k];
      int64_t bytes = ncx_set_size (&link->ours.read);
      bool is_data = plan.roles[link->role].array == data;
      CHECK (abs (link->peer - size / 2) == 1 && !link->ours.written.count);
      CHECK (is_data || bytes <= SIDE * INDEX);
      cost.messages += is_data;
      cost.bytes += is_data ? bytes : 0;
    }
  free (requests.list);
  ncx_plan_release (&plan);
  ncx_binding_release (&binding);
  while (ncx_arrays)
    ncx_array_remove (ncx_arrays);
  print_cost (name, size, cost);
  return cost;
}

static int
row_start (int64_t i)
{
  return (int)i * ROW_ENTRIES;
}

/* The five-point matrix of a grid that is SIDE wide.  */

static int
column (int64_t k)
{
  static const int distances[] = { -SIDE, -1, 0, 1, SIDE };
  return (int)(k / ROW_ENTRIES) + distances[k % ROW_ENTRIES];
}

/* y[i] += value[k] * x[col[k]], for k from start[i] to start[i + 1].  */

static struct cost
product_cost (int size)
{
  int64_t rows = ROWS * size, entries = rows * ROW_ENTRIES;
  struct ncx_array *start = add_table (rows + 1, size, row_start);
  struct ncx_array *col = add_table (entries, size, column);
  struct ncx_array *value = add_values (1, ROW_ENTRIES, size);
  struct ncx_array *x = add_values (2, 1, size), *y = add_values (3, 1, size);

  begin_sketch (1, NCX_NEST_UNEVEN);
  int i = add_loop (NCX_NONE, rows);
  int first = add_entry (i, start, line (0, INDEX, i));
  int end = add_entry (i, start, line (INDEX, INDEX, i));
  int k = add_axis (NCX_AXIS_LOOP, i, line (0, 1, first), line (-1, 1, end));
  int j = add_entry (k, col, line (0, INDEX, k));
  add_element (k, value, line (0, CELL, k), CELL, 0);
  int read = add_element (k, x, line (0, CELL, j), CELL, 0);
  add_pair (read,
            add_element (i, y, line (0, CELL, i), CELL, NCX_ACCESS_WRITE), 0);
  return inspect ("product", size,
                  (struct ncx_interval[]){ { 0, entries - ROW_ENTRIES },
                                           { ROW_ENTRIES, entries },
                                           { 0, rows - 1 } },
                  x);
}

static int
particle_count (int64_t cell)
{
  (void)cell;
  return PARTICLES;
}

/* push[b][k] += at[c][m], for k < count[b] and m < count[c], where c is b or
   one of its two neighbours on a ring.  */

static struct cost
cell_list_cost (int size)
{
  int64_t cells = ROWS * size, cell = CAPACITY * CELL;
  struct ncx_array *count = add_table (cells, size, particle_count);
  struct ncx_array *at = add_values (1, CAPACITY, size);
  struct ncx_array *push = add_values (2, CAPACITY, size);

  begin_sketch (1, NCX_NEST_UNEVEN);
  int b = add_loop (NCX_NONE, cells), d = add_loop (b, 3);
  int c = add_axis (NCX_AXIS_MOD, d, plane (cells - 1, 1, b, 1, d),
                    constant (cells));
  int own = add_entry (d, count, line (0, INDEX, b));
  int k = add_axis (NCX_AXIS_LOOP, d, constant (0), line (-1, 1, own));
  int other = add_entry (d, count, line (0, INDEX, c));
  int m = add_axis (NCX_AXIS_LOOP, k, constant (0), line (-1, 1, other));
  add_element (m, at, plane (0, cell, c, CELL, m), CELL, 0);
  int write = add_element (k, push, plane (0, cell, b, CELL, k), CELL,
                           NCX_ACCESS_WRITE);
  add_pair (write, write, 1);
  return inspect ("cells", size,
                  (struct ncx_interval[]){ { 0, CAPACITY }, { 0, CAPACITY } },
                  at);
}

/* A nest whose cost is COST_AT its ranks fetches BYTES from each neighbour. */

static void
test_tables (struct cost (*cost_at) (int size), int64_t bytes)
{
  int64_t first_effort = 0;
  for (int size = 4; size <= 4096; size *= 4)
    {
      struct cost cost = cost_at (size);
      CHECK (cost.messages == 2 && cost.bytes == 2 * bytes);
      first_effort = first_effort ? first_effort : cost.effort;
      CHECK (cost.effort <= first_effort + first_effort / 100);
    }
}

int
main (void)
{
  test_rows ();
  test_squares ();
  test_tables (product_cost, SIDE * CELL);
  test_tables (cell_list_cost, PARTICLES * CELL);
  return 0;
}
