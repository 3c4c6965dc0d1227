/* The shapes of loop that people write: each is accepted, and refused after a
   small change that makes it wrong.  */
/* { dg-env NCX_MIN_WORK= } */

#include <sys/mman.h>

#include "storage/blocks.h"
#include "footprint/footprint.h"
#include "footprint/safety.h"
#include "support/sketch.h"

enum
{
  N = 1000,
  SIDE = 128,
  A = 1 << 30, /* An imaginary array.  */
  LITTLE = 0,  /* Work that pays for no scanning.  */
  PLENTY = 1 << 30
};

static struct ncx_verdict
verdict_with (int64_t work)
{
  struct ncx_site site = { 0 };
  struct ncx_binding binding;
  CHECK (ncx_binding_init (&binding, &sketch.nest, NULL));
  struct ncx_verdict verdict = ncx_safety_test (&site, &binding, work);
  ncx_binding_release (&binding);
  free (site.cache);
  return verdict;
}

static bool
is_safe (int64_t work)
{
  return verdict_with (work).fallback == NCX_FALLBACK_NONE;
}

static int
begin_loop (int64_t count)
{
  begin_sketch (1, 0);
  return add_loop (NCX_NONE, count);
}

/* a[shift + stride * i] = f (a[stride * i]), for elements of 8 bytes.  */

static bool
shifted (int shift, int stride)
{
  int i = begin_loop (N);
  int write = add_write (i, line (A + 8 * shift, 8 * stride, i), 8);
  add_pair (write, write, 1);
  add_pair (write, add_access (i, line (A, 8 * stride, i), 8, 0), 1);
  return is_safe (LITTLE);
}

/* a[i * pitch + j] = 0, for j from 0 to WIDTH - 1.  */

static bool
flat (int pitch, int width)
{
  int i = begin_loop (N), j = add_loop (i, width);
  int write = add_write (j, plane (A, 8 * pitch, i, 8, j), 8);
  add_pair (write, write, 1);
  return is_safe (LITTLE);
}

/* a[(i + 1) % modulus] = 0.  */

static bool
periodic (int modulus)
{
  int i = begin_loop (N);
  int wrapped = add_axis (NCX_AXIS_MOD, i, line (1, 1, i), constant (modulus));
  int write = add_write (i, line (A, 8, wrapped), 8);
  add_pair (write, write, 1);
  return is_safe (LITTLE);
}

/* Tiles that start every 64 elements and end at min (start + LENGTH, N).  */

static bool
tiled (int length)
{
  int t = begin_loop (N / 64 + 1);
  int end = add_axis (NCX_AXIS_MIN, t, line (length, 64, t), constant (N));
  int k
      = add_axis (NCX_AXIS_LOOP, t, constant (0), plane (-1, 1, end, -64, t));
  int write = add_write (k, plane (A, 8 * 64, t, 8, k), 8);
  add_pair (write, write, 1);
  return is_safe (LITTLE);
}

static void
test_arithmetic (void)
{
  CHECK (shifted (0, 1) && shifted (N, 1) && shifted (0, -1));
  CHECK (!shifted (1, 1) && !shifted (N - 1, 1) && !shifted (0, 0));
  CHECK (shifted (1, 3) && shifted (-2, -3) && !shifted (3, 3));
  CHECK (flat (400, 400) && flat (-400, 400) && flat (0, 0));
  CHECK (!flat (400, 401) && !flat (-399, 400) && !flat (0, 1));
  CHECK (periodic (N) && !periodic (N - 1));
  CHECK (tiled (64) && !tiled (65));
  CHECK (!flat (INT32_MIN / 8, INT32_MAX));
}

static void
test_guards (void)
{
  int i = begin_loop (N);
  int j = add_axis (NCX_AXIS_LOOP, i, constant (0), line (N - 1, -1, i));
  add_guard (j, plane (0, 1, i, 1, j), 0, N - 1);
  add_guard (j, plane (0, 1, i, 1, j), 0, N - 2);
  sketch.nest.nest_guard_count = 1;
  CHECK (is_safe (LITTLE));

  /* Only the proof can accept this pair, and only while its guard holds.  */
  int write = add_write (j, constant (A), 8);
  add_pair (write, write, 1);
  sketch.pairs[0].proved = 1;
  sketch.pairs[0].guard_count = 1;
  CHECK (is_safe (LITTLE));
  sketch.pairs[0].first_guard = 1;
  CHECK (!is_safe (PLENTY));

  sketch.nest.nest_guard_count = 2;
  struct ncx_verdict verdict = verdict_with (PLENTY);
  CHECK (verdict.fallback == NCX_FALLBACK_GUARD && verdict.lines[0] == 50);
}

static void
test_row_pointers (void)
{
  static intptr_t rows[N];
  for (int k = 0; k < N; k++)
    rows[k] = A + k * 7 % N * 800;
  int i = begin_loop (N);
  int row
      = add_load (NCX_AXIS_LOAD_POINTER, i, line ((intptr_t)rows, 8, i), 8);
  int j = add_loop (i, 100), write = add_write (j, plane (0, 1, row, 8, j), 8);
  add_pair (write, write, 1);
  add_pair (write, sketch.axes[row].access, 0);
  CHECK (is_safe (PLENTY) && !verdict_with (PLENTY).lasting);
  CHECK (verdict_with (LITTLE).fallback == NCX_FALLBACK_COSTLY);
  sketch.nest.flags = NCX_NEST_REORDERS;
  CHECK (is_safe (LITTLE));

  rows[N / 2] += 8;
  struct ncx_verdict verdict = verdict_with (PLENTY);
  CHECK (verdict.fallback == NCX_FALLBACK_OVERLAP);
  CHECK (verdict.lines[0] == 100 + write && verdict.lines[1] == 100 + write);
}

/* u[i][j][k] = v[i][j][k], with all three loops parallel.  */

static enum ncx_fallback
copy_planes (intptr_t *const *u, intptr_t *const *v, int64_t work)
{
  begin_sketch (2, 0);
  int i = add_loop (NCX_NONE, SIDE - 1), j = add_loop (i, SIDE), rows[2];
  for (int k = 0; k < 2; k++)
    {
      int table = add_load (NCX_AXIS_LOAD_POINTER, j,
                            line ((intptr_t)(k ? v : u), 8, i), 8);
      rows[k]
          = add_load (NCX_AXIS_LOAD_POINTER, j, plane (0, 1, table, 8, j), 8);
    }
  int k = add_loop (j, 100);
  int write = add_write (k, plane (0, 1, rows[0], 8, k), 8);
  add_pair (write, add_access (k, plane (0, 1, rows[1], 8, k), 8, 0),
            3 | 1 << k);
  add_pair (write, write, 3 | 1 << k);
  return verdict_with (work).fallback;
}

/* Place row K of array A at K * STEP + A * GAP rows.  */

static void
place_rows (intptr_t *planes[2][SIDE], int step, int gap)
{
  static intptr_t rows[2][SIDE * SIDE];
  for (int a = 0; a < 2; a++)
    for (int k = 0; k < SIDE * SIDE; k++)
      {
        rows[a][k] = A + (k * step + a * gap) * 816;
        planes[a][k / SIDE] = &rows[a][k - k % SIDE];
      }
}

static void
test_tables_of_tables (void)
{
  static intptr_t *planes[2][SIDE];
  intptr_t **u = planes[0], **v = planes[1];
  /* This pays for one step of a walk for each row, over all listings.  */
  const int64_t modest = 256 * SIDE * SIDE;
  place_rows (planes, 1, SIDE * SIDE);
  CHECK (!copy_planes (u, v, modest));
  CHECK (!copy_planes (u, u, 2 * modest));
  CHECK (copy_planes (u, u + 1, PLENTY) == NCX_FALLBACK_OVERLAP);

  /* Rows may fall, or take turns with those of another array.  */
  for (int step = -2; step <= 2; step++)
    {
      place_rows (planes, step, step % 2 ? 2 * SIDE * SIDE : 1);
      CHECK (!copy_planes (u, v, PLENTY) == (step != 0));
      intptr_t *const twins[] = { &u[7][8], &u[8][9], &v[8][10], &v[30][9] };
      for (int k = 0; k < 4; k++)
        {
          intptr_t row = *twins[k];
          *twins[k] = u[7][9] + 792;
          CHECK (copy_planes (u, v, PLENTY) == NCX_FALLBACK_OVERLAP);
          *twins[k] = row;
        }
    }
}

/* A sparse matrix's rows: the loop k, and the load of where the row starts. */

static int starts[N + 1], columns[3 * N];

static int
begin_sparse (int *start)
{
  for (int k = 0; k <= N; k++)
    starts[k] = 3 * k;
  for (int k = 0; k < 3 * N; k++)
    columns[k] = k * 7 % N;
  int i = begin_loop (N);
  *start
      = add_load (NCX_AXIS_LOAD_SIGNED, i, line ((intptr_t)starts, 4, i), 4);
  int end = add_load (NCX_AXIS_LOAD_SIGNED, i,
                      line ((intptr_t)&starts[1], 4, i), 4);
  return add_axis (NCX_AXIS_LOOP, i, constant (0),
                   plane (-1, 1, end, -1, *start));
}

static void
test_sparse_writes (void)
{
  int start, k = begin_sparse (&start);
  int write = add_write (k, plane (A, 8, start, 8, k), 8);
  add_pair (write, write, 1);
  CHECK (is_safe (PLENTY));
  starts[N / 2] -= 4;
  CHECK (!is_safe (PLENTY));
}

static void
test_sparse_reads (void)
{
  double *x = __wrap_malloc (N * sizeof *x),
         *y = __wrap_malloc (N * sizeof *y);
  int start, k = begin_sparse (&start);
  int column = add_load (NCX_AXIS_LOAD_SIGNED, k,
                         plane ((intptr_t)columns, 4, start, 4, k), 4);
  int read = add_access (k, line ((intptr_t)x, 8, column), 8, 0);
  add_pair (read, add_write (0, line ((intptr_t)y, 8, 0), 8), 1);

  /* A sweep is affordable here, and a walk is not.  */
  CHECK (!is_safe (LITTLE) && is_safe (20 * N));
  columns[5] = (int)(((intptr_t)y - (intptr_t)x) / 8) + 9;
  CHECK (!is_safe (PLENTY));

  anchor (read, x, 0);
  CHECK (is_safe (LITTLE) && !verdict_with (LITTLE).lasting);
  __wrap_free (x);
  __wrap_free (y);
}

/* a[to[i]] = 0, where the end of the table is skipped and is not readable.  */

static void
test_permutation (void)
{
  int *to = mmap (NULL, 1 << 17, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int count = (1 << 16) / sizeof *to;
  CHECK (mprotect (to + count, 1 << 16, PROT_NONE) == 0);
  for (int k = 0; k < count; k++)
    to[k] = 1 + k * 7 % count;

  int i = begin_loop (count + 1);
  int index = add_load (NCX_AXIS_LOAD_SIGNED, i, line ((intptr_t)to, 4, i), 4);
  sketch.accesses[0].flags = NCX_ACCESS_CONDITIONAL;
  int write = add_write (i, line (A, 8, index), 8);
  add_pair (write, write, 1);
  CHECK (is_safe (PLENTY));
  to[7] = to[count - 7];
  CHECK (!is_safe (PLENTY));
}

static void
test_cache (void)
{
  int i = begin_loop (N);
  int write = add_write (i, plus_arg (line (0, 8, i), 1, 0, NCX_NONE), 8);
  add_pair (write, add_access (i, line (A, 8, i), 8, 0), 1);
  sketch.nest.key_count = sketch.nest.arg_count = 1;

  static struct ncx_site site;
  for (int call = 0; call < 200; call++)
    {
      int shift = call % (call < 100 ? 3 : 20);
      int64_t args[] = { A + shift * 8 * (N / 2) };
      struct ncx_binding binding;
      CHECK (ncx_binding_init (&binding, &sketch.nest, args));
      CHECK (!ncx_safety_test (&site, &binding, 0).fallback == (shift != 1));
      CHECK (call >= 100 || (binding.forms == NULL) == (call >= 3));
      ncx_binding_release (&binding);
    }
}

/* The rows above the first ten of a torus are nine rows and the last.  */

static void
test_periodic_halo (void)
{
  int i = begin_loop (N), j = add_loop (i, 50);
  int above = add_axis (NCX_AXIS_MOD, j, line (N - 1, 1, i), constant (N));
  int read = add_access (j, plane (A, 50, above, 1, j), 1, 0);

  struct ncx_binding binding;
  struct ncx_footprint footprint;
  CHECK (ncx_binding_init (&binding, &sketch.nest, NULL));
  ncx_footprint_find (&binding, read, &(struct ncx_box){ { 0 }, { 10, 1, 1 } },
                      &footprint);
  ncx_binding_release (&binding);
  const struct ncx_span *spans = footprint.spans;
  CHECK (footprint.count == 2 && footprint.exact);
  CHECK (spans[0].start == A + 50 * (N - 1) && spans[0].size == 50);
  CHECK (spans[1].start == A && spans[1].size == 9 * 50 && spans[1].rank == 0);
}

int
main (void)
{
  test_arithmetic ();
  test_guards ();
  test_row_pointers ();
  test_tables_of_tables ();
  test_sparse_writes ();
  test_sparse_reads ();
  test_permutation ();
  test_cache ();
  test_periodic_halo ();
  return 0;
}
