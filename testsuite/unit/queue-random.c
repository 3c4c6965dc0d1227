/* Random sequences of nests go through the queue, with reads and writes of
   in-order code between them, and must give what running them in turn gives.
   The nests are stencils, faces, transposes, mirror images, strided and
   periodic walks over a few arrays of one to three dimensions.  */
/* { dg-runs "threads=1" "threads=3" "threads=2 NCX_MIN_WORK=1 NCX_CACHE=2K" } */
/* { dg-profile { .lines[0] | .tiled > 1000 and .contracted > 10 } } */

#include "core/environment.h"
#include "ncx-abi-launch.h"
#include "ncx-abi-queue.h"
#include "support/sketch.h"

enum
{
  ARRAYS = 4,
  CELLS = 6000,
  MOST_ACCESSES = 4,
  MOST_NESTS = 24,
  RANK = 3,
  PROGRAMS = 400
};

/* The queue works on the first image, and the plain run on the second.  */
static uint32_t images[2][ARRAYS][CELLS];
static int extent[RANK], pitch[RANK];

/* Cell START + the sum of SLOPE[d] * x[d], where x[0] is first turned by TURN
   if that is not zero.  */
struct walk
{
  int array, start, turn;
  int slope[RANK];
};

/* The first walk is written, and the others are read.  */
struct step
{
  int count[RANK];
  int walk_count;
  struct walk walks[MOST_ACCESSES];
  struct sketch sketch;
};

static uint32_t *
cell_of (const struct step *step, int image, int k, const int64_t *x)
{
  const struct walk *walk = &step->walks[k];
  int64_t first = (x[0] + walk->turn) % step->count[0];
  return &images[image][walk->array][walk->start + walk->slope[0] * first
                                     + walk->slope[1] * x[1]
                                     + walk->slope[2] * x[2]];
}

static void
run_point (const struct step *step, int image, const int64_t *x,
           const int64_t *shifts)
{
  uint32_t value = x[0] + 3 * x[1] + 7 * x[2];
  for (int k = step->walk_count - 1; k >= 0; k--)
    {
      uint32_t *cell
          = (uint32_t *)((uintptr_t)cell_of (step, image, k, x) + shifts[k]);
      if (k > 0)
        value = (value ^ value >> 13) * 2654435761U + *cell;
      else
        *cell = value;
    }
}

static void
run_box (const struct step *step, int image, const struct ncx_box *box,
         const int64_t *shifts)
{
  int64_t x[RANK];
  for (x[0] = box->first[0]; x[0] < box->end[0]; x[0]++)
    for (x[1] = box->first[1]; x[1] < box->end[1]; x[1]++)
      for (x[2] = box->first[2]; x[2] < box->end[2]; x[2]++)
        run_point (step, image, x, shifts);
}

static void
kernel (const int64_t *args, const struct ncx_piece *piece)
{
  run_box ((const struct step *)args[0], 0, &piece->box, piece->shifts);
}

static bool
one_in (int n)
{
  return random_in (1, n) == 1;
}

/* How the loops of a nest lie on the arrays.  */
struct shape
{
  int along[RANK]; /* The dimension that each loop walks.  */
  int first[RANK], stride[RANK];
};

static struct shape
choose_shape (struct step *step, int margin)
{
  struct shape shape = { .along = { 0, 1, 2 } };
  if (one_in (8))
    shape = (struct shape){ .along = { 1, 0, 2 } };
  int face = one_in (5) ? random_in (0, RANK - 1) : -1;
  for (int d = 0; d < RANK; d++)
    {
      int size = extent[shape.along[d]], edge = size > 2 * margin ? margin : 0;
      int stride = one_in (12) ? 2 : 1;
      step->count[d] = d == face ? 1 : (size - 2 * edge + stride - 1) / stride;
      bool is_mirrored = d == face ? one_in (2) : one_in (12);
      shape.first[d] = is_mirrored ? size - 1 - edge : edge;
      shape.stride[d] = is_mirrored ? -stride : stride;
    }
  return shape;
}

/* SHAPE, moved by at most REACH in each dimension.  */

static struct walk
choose_walk (const struct step *step, const struct shape *shape, int array,
             int reach)
{
  struct walk walk = { .array = array };
  for (int d = 0; d < RANK; d++)
    {
      int size = extent[shape->along[d]], stride = shape->stride[d];
      int first = shape->first[d] + random_in (-reach, reach);
      int last = first + stride * (step->count[d] - 1);
      if (first < 0 || first >= size || last < 0 || last >= size)
        first = shape->first[d];
      if (reach && one_in (150))
        {
          first = size - 1 - first;
          stride = -stride;
        }
      walk.start += first * pitch[shape->along[d]];
      walk.slope[d] = stride * pitch[shape->along[d]];
    }
  if (reach && one_in (20))
    walk.turn = one_in (2) ? 1 : step->count[0] - 1;
  return walk;
}

static void
describe (struct step *step)
{
  begin_sketch (RANK, NCX_NEST_MOVABLE);
  sketch.nest.arg_count = 1;
  for (int d = 0; d < RANK; d++)
    add_loop (d - 1, step->count[d]);
  for (int k = 0; k < step->walk_count; k++)
    {
      const struct walk *walk = &step->walks[k];
      const uint32_t *array = images[0][walk->array];
      int first = walk->turn
                      ? add_axis (NCX_AXIS_MOD, 0, line (walk->turn, 1, 0),
                                  constant (step->count[0]))
                      : 0;
      struct ncx_form address = constant ((intptr_t)&array[walk->start]);
      for (int d = 0; d < RANK; d++)
        address = plus (address, (int64_t)sizeof *array * walk->slope[d],
                        d ? d : first);
      add_access (RANK - 1, address, sizeof *array, k ? 0 : NCX_ACCESS_WRITE);
      anchor (k, array, sizeof images[0][0]);
    }
  step->sketch = sketch;
}

/* The array that it writes is read at the same cell or not at all, so its
   points are independent.  It reads only the first READABLE arrays.  */

static void
choose_step (struct step *step, int target, int readable, int margin)
{
  struct shape shape = choose_shape (step, margin);
  step->walks[0] = choose_walk (step, &shape, target, 0);
  step->walk_count = random_in (1, MOST_ACCESSES);
  for (int k = 1; k < step->walk_count; k++)
    {
      int array = random_in (0, readable - 1);
      step->walks[k] = array == target ? step->walks[0]
                                       : choose_walk (step, &shape, array,
                                                      random_in (1, 2));
    }
  describe (step);
}

static void
choose_arrays (void)
{
  static const int extents[][RANK]
      = { { 3000, 1, 1 }, { 150, 20, 1 }, { 60, 50, 1 }, { 50, 12, 5 } };
  const int *most = extents[random_in (0, 3)];
  for (int d = RANK - 1, cells = 1; d >= 0; d--)
    {
      extent[d] = random_in ((most[d] + 1) / 2, most[d]);
      pitch[d] = cells;
      cells *= extent[d];
    }
}

static void
access_in_order (void)
{
  int array = random_in (0, ARRAYS - 1), cells = extent[0] * pitch[0];
  int cell = random_in (0, one_in (6) ? cells - 1 : cells / 30);
  cell = one_in (2) ? cell : cells - 1 - cell;
  bool write = one_in (2);
  ncx_touch (NULL, &images[0][array][cell], sizeof (uint32_t), write);
  if (write)
    images[0][array][cell] = images[1][array][cell] = random_bits ();
  CHECK (images[0][array][cell] == images[1][array][cell]);
}

static void
run_step (const struct step *step)
{
  static const int64_t no_shifts[MOST_ACCESSES];
  static struct ncx_launch_state state;
  struct ncx_box box
      = { .end = { step->count[0], step->count[1], step->count[2] } };
  int64_t args[] = { (intptr_t)step };
  int64_t work = 2 * box.end[0] * box.end[1] * box.end[2];
  if (!ncx_nest_queue (&state.site, &step->sketch.nest, kernel, args, NULL,
                       work))
    {
      /* Only a call that is left to the user's loop, to time that.  */
      CHECK (ncx_settings.min_work > 0 && state.loop_start);
      run_box (step, 0, &box, no_shifts);
      ncx_nest_end (&state.site);
    }
  run_box (step, 1, &box, no_shifts);
}

/* A pipeline starts by filling its last array, which may then be dead.  */

static void
run_program (void)
{
  static struct step steps[MOST_NESTS];
  bool is_pipeline = one_in (3);
  int count = random_in (2, is_pipeline ? 6 : MOST_NESTS), last = ARRAYS - 1;
  choose_arrays ();
  for (int k = 0; k < count; k++)
    {
      if (is_pipeline && k == 0)
        choose_step (&steps[k], last, last, 0);
      else
        choose_step (&steps[k], random_in (0, last), ARRAYS, random_in (0, 2));
      run_step (&steps[k]);
      if (one_in (8))
        access_in_order ();
    }

  if (is_pipeline)
    ncx_queue_forget (images[0][last], sizeof images[0][last]);
  ncx_touch_all (NULL, 0);
  if (is_pipeline)
    memcpy (images[0][last], images[1][last], sizeof images[0][last]);
  CHECK (ncx_queues_in_use == 0);
  CHECK (memcmp (images[0], images[1], sizeof images[0]) == 0);
}

int
main (int argc, char **argv)
{
  random_state = argc > 1 ? strtoull (argv[1], NULL, 10) : 0;
  ncx_settings.repeats = true; /* No clock may rest the queue.  */
  for (int k = 0; k < PROGRAMS; k++)
    run_program ();
  return 0;
}
