/* Hand-written kernels go through ncx_nest_run, and through the steps by which
   ranks divide a nest, and must give what the plain loop gives.  */
/* { dg-runs "threads=1" "threads=2" "threads=7" "threads=2 NCX_MIN_WORK= NCX_STRICT=1" } */

#include <errno.h>
#include <fenv.h>
#include <math.h>

#include "ncx-abi-launch.h"
#include "reduce/sum.h"
#include "support/sketch.h"
#include "threads/run.h"

enum
{
  N = 100003,
  BINS = 7,
  WORK = 100 * N
};

static double x[N];

static void
run_whole (ncx_kernel *kernel, struct ncx_result *results)
{
  struct ncx_launch_state state = { 0 };
  CHECK (
      ncx_nest_run (&state.site, &sketch.nest, kernel, NULL, results, WORK));
  free (((struct ncx_site *)state.site)->cache);
  free (state.site);
}

/* As two ranks would, each with its half of the outer loop in two boxes.  */

static void
run_in_halves (ncx_kernel *kernel, struct ncx_result *results)
{
  struct ncx_site site = { 0 };
  struct ncx_binding binding;
  struct ncx_run *runs[2];
  void *parts[2];
  size_t size;
  CHECK (ncx_binding_init (&binding, &sketch.nest, NULL));
  for (int rank = 0; rank < 2; rank++)
    {
      struct ncx_box boxes[2] = { binding.box, binding.box };
      int64_t count = binding.box.end[0];
      boxes[0].first[0] = count * rank / 2;
      boxes[0].end[0] = boxes[1].first[0] = count * (2 * rank + 1) / 4;
      boxes[1].end[0] = count * (rank + 1) / 2;
      runs[rank] = ncx_run_begin (&site, &binding, kernel, WORK);
      ncx_run_boxes (runs[rank], boxes, 2);
      parts[rank] = ncx_run_collect (runs[rank], &size);
    }
  ncx_run_merge (runs[0], parts[0], parts[1]);
  ncx_run_finish (runs[0], parts[0], results);
  ncx_run_cancel (runs[1]);
  ncx_binding_release (&binding);
}

static void (*run) (ncx_kernel *, struct ncx_result *);

static void
add_result (enum ncx_merge merge, int take, int leader)
{
  SKETCH_ADD (results) = (struct ncx_result_rule){ merge, take, leader, 0 };
}

static unsigned char visits[N];
static int extents[3];

static void
visit_kernel (const int64_t *args, const struct ncx_piece *piece)
{
  (void)args;
  const struct ncx_box *box = &piece->box;
  for (int64_t i = box->first[0]; i < box->end[0]; i++)
    for (int64_t j = box->first[1]; j < box->end[1]; j++)
      for (int64_t k = box->first[2]; k < box->end[2]; k++)
        visits[(i * extents[1] + j) * extents[2] + k]++;
}

static void
test_each_point_once (void)
{
  int rank = random_in (1, 3), points = 1;
  begin_sketch (rank, random_in (0, 1) * NCX_NEST_UNEVEN);
  for (int d = 0; d < 3; d++)
    {
      int most = random_in (0, 1) ? 5 : N / points / (d < 2 ? 30 : 1) + 4;
      extents[d] = d < rank ? random_in (d ? 1 : 4, most) : 1;
      extents[d] = extents[d] * points > N ? 1 : extents[d];
      points *= extents[d];
      if (d < rank)
        add_loop (d - 1, extents[d]);
    }
  memset (visits, 0, sizeof visits);
  run (visit_kernel, NULL);
  for (int k = 0; k < N; k++)
    CHECK (visits[k] == (k < points));
}

enum
{
  TOTAL,
  FIRST_LEAST,
  WHERE,
  LAST_LEAST,
  LAST_BIG,
  RESTARTING,
  RESULTS
};

static void
take (struct ncx_result *result, double value, int64_t i)
{
  result->value.real = value;
  result->stamp = i + 1;
}

static void
scalar_kernel (const int64_t *args, const struct ncx_piece *piece)
{
  (void)args;
  struct ncx_result *r = piece->results;
  memset (r, 0, RESULTS * sizeof *r);
  r[FIRST_LEAST].value.real = r[LAST_LEAST].value.real = 99;
  r[RESTARTING].value.real = 99;
  for (int64_t i = piece->box.first[0]; i < piece->box.end[0]; i++)
    {
      r[TOTAL].value.integer += i;
      if (x[i] < r[FIRST_LEAST].value.real)
        take (&r[FIRST_LEAST], x[i], i), r[WHERE].value.integer = i;
      if (x[i] <= r[LAST_LEAST].value.real)
        take (&r[LAST_LEAST], x[i], i);
      if (x[i] > 16)
        take (&r[LAST_BIG], (double)i, i);
      if (!(r[RESTARTING].value.real < x[i]))
        take (&r[RESTARTING], x[i], i);
      r[RESTARTING].restarted |= isnan (x[i]);
    }
}

static void
test_scalars (bool ordered)
{
  for (int i = 0; i < N; i++)
    x[i] = 1 + i % 17;
  for (int k = 0; k < 6; k++)
    x[random_in (0, N - 1)] = k % 2 ? 0.0 : -0.0;
  if (ordered)
    x[random_in (0, N - 1)] = NAN;

  begin_sketch (1, ordered ? NCX_NEST_ORDERED : 0);
  add_loop (NCX_NONE, N);
  add_result (NCX_MERGE_ADD, 0, 0);
  add_result (NCX_MERGE_BEST_REAL, NCX_LESS, 0);
  add_result (NCX_MERGE_FOLLOW, 0, FIRST_LEAST);
  add_result (NCX_MERGE_BEST_REAL, NCX_LESS | NCX_EQUAL, 0);
  add_result (NCX_MERGE_LAST, 0, 0);
  add_result (NCX_MERGE_BEST_REAL,
              NCX_LESS | NCX_EQUAL | ordered * NCX_UNORDERED, 0);

  struct ncx_result wanted[RESULTS],
      got[RESULTS] = { [TOTAL].value.integer = 5 };
  scalar_kernel (NULL, &(struct ncx_piece){ .box = { { 0 }, { N, 1, 1 } },
                                            .results = wanted,
                                            .step = 1 });
  wanted[TOTAL].value.integer += 5;
  run (scalar_kernel, got);
  for (int k = 0; k < RESULTS; k++)
    CHECK (got[k].value.integer == wanted[k].value.integer);
}

static int keys[N];
static short counts[BINS], least[BINS];
static float sums[BINS];
static int scratch[BINS];

static void *
copy_of (const struct ncx_piece *piece, int group, void *array)
{
  return (void *)((uintptr_t)array + piece->shifts[group]);
}

static void
group_kernel (const int64_t *args, const struct ncx_piece *piece)
{
  (void)args;
  struct ncx_terms *scalar = piece->terms[0], *section = piece->terms[1];
  for (int64_t i = piece->box.first[0]; i < piece->box.end[0]; i++)
    {
      volatile int *own = copy_of (piece, 3, &scratch[keys[i]]);
      short *low = copy_of (piece, 1, &least[keys[i]]);
      *own = (int)i;
      ++*(short *)copy_of (piece, 0, &counts[keys[i]]);
      *low = (short)(-i / 9 < *low ? -i / 9 : *low);
      scalar->term[scalar->count++] = x[i];
      section->term[section->count] = x[i];
      section->place[section->count++] = &sums[keys[i]];
      CHECK (*own == i);
      if (!sketch.nest.terms_per_point && scalar->count == NCX_TERM_CAPACITY)
        ncx_terms_flush (scalar), ncx_terms_flush (section);
    }
}

/* An update of ARRAY[keys[i]], with nothing to say how large ARRAY is.  */

static void
add_group (enum ncx_merge merge, void *array, int size, int key)
{
  int access = add_write (0, line ((intptr_t)array, size, key), size);
  sketch.accesses[access].group = sketch.nest.groups.count;
  SKETCH_ADD (groups) = (struct ncx_group){ merge, size, 1 };
}

static void
test_groups (int terms_per_point)
{
  begin_sketch (1, NCX_NEST_REORDERS);
  sketch.nest.term_buffer_count = 2;
  sketch.nest.terms_per_point = terms_per_point;
  int i = add_loop (NCX_NONE, N);
  int key = add_load (NCX_AXIS_LOAD_SIGNED, i, line ((intptr_t)keys, 4, i), 4);
  add_group (NCX_MERGE_ADD, counts, sizeof *counts, key);
  add_group (NCX_MERGE_MIN_SIGNED, least, sizeof *least, key);
  add_group (NCX_MERGE_SUM, sums, sizeof *sums, key);
  add_group (NCX_MERGE_SCRATCH, scratch, sizeof *scratch, key);
  add_result (NCX_MERGE_SUM, 0, 0);

  struct ncx_sum total = { 0 }, wanted[BINS] = { 0 };
  int tally[BINS] = { 0 }, last[BINS] = { 0 };
  for (int k = 0; k < N; k++)
    {
      keys[k] = random_in (1, BINS - 1);
      x[k] = ldexp (random_in (-999, 999) / 7.0, random_in (-40, 40));
      ncx_sum_add (&total, &x[k], 1);
      ncx_sum_add (&wanted[keys[k]], &x[k], 1);
      tally[keys[k]]++;
      last[keys[k]] = k;
    }
  for (int b = 0; b < BINS; b++)
    counts[b] = 3, least[b] = 0, sums[b] = 0.25F;

  struct ncx_result result = { .value.real = 1e9 };
  run (group_kernel, &result);
  CHECK (result.value.real == ncx_sum_total (&total, 1e9));
  for (int b = 0; b < BINS; b++)
    {
      CHECK (counts[b] == 3 + tally[b] && least[b] == -last[b] / 9);
      CHECK (sums[b] == (float)ncx_sum_total (&wanted[b], 0.25));
    }
}

static void
log_kernel (const int64_t *args, const struct ncx_piece *piece)
{
  (void)args;
  CHECK (fegetround () == FE_UPWARD);
  for (int64_t i = piece->box.first[0]; i < piece->box.end[0]; i++)
    x[i] = log (x[i]);
}

static int
errno_after (double early, double late)
{
  for (int i = 0; i < N; i++)
    x[i] = 2;
  x[random_in (0, N / 2)] = early;
  x[random_in (N / 2 + 1, N - 1)] = late;
  begin_sketch (1, NCX_NEST_SETS_ERRNO);
  add_loop (NCX_NONE, N);
  feclearexcept (FE_ALL_EXCEPT);
  errno = EPERM;
  run (log_kernel, NULL);
  return errno;
}

static void
test_environment (void)
{
  fesetround (FE_UPWARD);
  CHECK (errno_after (0, -1) == EDOM && fetestexcept (FE_INVALID));
  CHECK (errno_after (-1, 0) == ERANGE && fetestexcept (FE_DIVBYZERO));
  CHECK (errno_after (1, 1) == EPERM);
  CHECK (!fetestexcept (FE_INVALID | FE_DIVBYZERO));
  fesetround (FE_TONEAREST);
}

int
main (void)
{
  for (int round = 0; round < 12; round++)
    {
      run = round % 2 ? run_whole : run_in_halves;
      for (int shape = 0; shape < 30; shape++)
        test_each_point_once ();
      test_scalars (false);
      test_scalars (true);
      test_groups (round % 3);
      test_environment ();
    }
  return 0;
}
