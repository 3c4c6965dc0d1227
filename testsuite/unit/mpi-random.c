/* Random nests and in-order accesses, on arrays of every kind and
   distribution, must leave what they leave in each rank's private copy.  */
/* { dg-runs "ranks=2 threads=2" "ranks=3 threads=1 NCX_MIN_WORK=" } */
/* { dg-runs "ranks=4 threads=1 NCX_BCAST=ring" "ranks=6 threads=1" } */

#include "core/environment.h"
#include "storage/storage.h"
#include "mpi/world/world.h"
#include "support/sketch.h"

enum
{
  ARRAYS = 4,
  NESTS = 5,
  REFERENCES = 4, /* The first two are written.  */
  MAX_CELLS = 4096,
  TABLE = 512,
  /* A cell that is not a field's may end in a pointer that differs between
     ranks, and must never travel.  */
  WIDE = 4
};

struct array
{
  uint32_t *data, *copy;
  int rows, columns, words;
  bool on_heap;
  struct ncx_window reading, writing;
};

/* START + STEP * a counter, modulo the extent if it WRAPS.  */
struct subscript
{
  int start, step, extent;
  bool wraps;
};

struct reference
{
  struct array *array;
  struct subscript row, column;
  bool transposed, indirect;
};

struct nest
{
  struct sketch sketch;
  void *state;
  int counts[2];
  bool triangular, conditional, flat_box;
  struct reference references[REFERENCES];
};

static struct array arrays[ARRAYS];
static struct nest nests[NESTS];
static uint32_t statics[ARRAYS][MAX_CELLS * WIDE];
static uint16_t table[TABLE];
static struct ncx_window table_window;
static const char *own_pointer;

static bool
chance (int one_in)
{
  return random_in (1, one_in) == 1;
}

static int
subscript_at (const struct subscript *subscript, int counter)
{
  int index = subscript->start + subscript->step * counter;
  return subscript->wraps ? index % subscript->extent : index;
}

static uint32_t *
cell (const struct reference *reference, bool copy, int i, int j)
{
  const struct array *array = reference->array;
  int row = subscript_at (&reference->row, reference->transposed ? j : i);
  int column
      = subscript_at (&reference->column, reference->transposed ? i : j);
  if (reference->indirect)
    row = table[i];
  return (copy ? array->copy : array->data)
         + (row * array->columns + column) * array->words;
}

static int64_t
run_point (const struct nest *nest, bool copy, int i, int j)
{
  const struct reference *references = nest->references;
  uint32_t value = *cell (&references[2], copy, i, j) * 3
                   + *cell (&references[3], copy, i, j) + i + 7 * j;
  if (!nest->conditional || value % 3 == 0)
    *cell (&references[0], copy, i, j) = value;
  *cell (&references[1], copy, i, j) += value >> 3;
  return value;
}

static int64_t
run_box (const struct nest *nest, bool copy, struct ncx_box box)
{
  int64_t sum = 0;
  for (int i = box.first[0]; i < box.end[0]; i++)
    for (int j = nest->flat_box ? 0 : box.first[1];
         j < (nest->flat_box ? nest->counts[1] : box.end[1])
         && (!nest->triangular || j < i);
         j++)
      sum += run_point (nest, copy, i, j);
  return sum;
}

static void
kernel (const int64_t *args, const struct ncx_piece *piece)
{
  piece->results[0].value.integer
      = run_box ((const struct nest *)args[0], false, piece->box);
}

static struct subscript
random_subscript (int count, int extent, bool write)
{
  int step = (int[]){ 1, 1, 1, -1, 2, 0 }[random_in (0, write ? 4 : 5)];
  if (chance (6))
    return (struct subscript){ random_in (0, extent), 1, extent, true };
  if (abs (step) * (count - 1) >= extent)
    step = 1;

  int span = abs (step) * (count - 1), slack = extent - 1 - span;
  int start = random_in (0, chance (2) && slack > 2 ? 2 : slack);
  return (struct subscript){ start + (step < 0 ? span : 0), step, extent,
                             false };
}

/* Return the axis that SUBSCRIPT steps along, as it is changed to use it.  */

static int
describe_subscript (struct subscript *subscript, int axis)
{
  if (!subscript->wraps)
    return axis;
  axis = add_axis (NCX_AXIS_MOD, 1, line (subscript->start, 1, axis),
                   constant (subscript->extent));
  subscript->start = 0;
  return axis;
}

static void
describe_reference (struct reference reference, int flags)
{
  const struct array *array = reference.array;
  int64_t across = array->words * sizeof (uint32_t);
  int64_t down = across * array->columns;
  int x = describe_subscript (&reference.row, reference.transposed);
  int y = describe_subscript (&reference.column, !reference.transposed);
  if (reference.indirect)
    {
      x = add_load (NCX_AXIS_LOAD_UNSIGNED, 0,
                    line ((intptr_t)table, sizeof *table, 0), sizeof *table);
      anchor (sketch.nest.accesses.count - 1, table, sizeof table);
      reference.row = (struct subscript){ .step = 1 };
    }

  int64_t first = (intptr_t)array->data + reference.row.start * down
                  + reference.column.start * across;
  int access = add_access (1,
                           plane (first, reference.row.step * down, x,
                                  reference.column.step * across, y),
                           sizeof (uint32_t), flags);
  anchor (access, array->data, array->on_heap ? 0 : down * array->rows);
}

static void
describe (struct nest *nest)
{
  static const int flags[] = { 0, 0, 0, NCX_NEST_UNEVEN, NCX_NEST_NO_DEFER };
  begin_sketch (nest->flat_box ? 1 : 2,
                chance (20) ? NCX_NEST_OPAQUE : flags[random_in (0, 4)]);
  sketch.nest.arg_count = 1;
  add_loop (NCX_NONE, nest->counts[0]);
  if (nest->triangular)
    add_axis (NCX_AXIS_LOOP, 0, constant (0), line (-1, 1, 0));
  else
    add_loop (0, nest->counts[1]);
  for (int k = 0; k < REFERENCES; k++)
    describe_reference (
        nest->references[k],
        (k < 2 ? NCX_ACCESS_WRITE : 0)
            | (k == 0 && nest->conditional ? NCX_ACCESS_CONDITIONAL : 0));
  SKETCH_ADD (results) = (struct ncx_result_rule){ .merge = NCX_MERGE_ADD };
  nest->sketch = sketch;
}

/* No array has fewer than SIDE rows or columns.  */

static void
make_nest (struct nest *nest, int side)
{
  int first = random_in (0, ARRAYS - 1);
  *nest = (struct nest){ .triangular = chance (6), .conditional = chance (3) };
  nest->flat_box = nest->triangular || chance (4);
  for (int d = 0; d < 2; d++)
    nest->counts[d] = chance (2) ? random_in (1, side) : side - chance (2);
  if (nest->triangular)
    nest->counts[1] = nest->counts[0];
  for (int k = 0; k < REFERENCES; k++)
    {
      struct reference *reference = &nest->references[k];
      struct array *array = &arrays[(first + k) % ARRAYS];
      bool transposed = chance (5);
      *reference = (struct reference){ array, .transposed = transposed };
      reference->indirect = k > 1 && !transposed && chance (6);
      reference->row
          = random_subscript (nest->counts[transposed], array->rows, k < 2);
      reference->column = random_subscript (nest->counts[!transposed],
                                            array->columns, k < 2);
    }
  describe (nest);
}

static void
run_nest (struct nest *nest)
{
  struct ncx_box all
      = { { 0, 0, 0 }, { nest->counts[0], nest->counts[1], 1 } };
  struct ncx_result sum = { 0 };
  int64_t args[] = { (intptr_t)nest };
  /* With less than the minimum it might be left to the caller.  */
  int64_t work = ncx_settings.min_work + 100 * all.end[0] * all.end[1];
  CHECK (ncx_nest_run (&nest->state, &nest->sketch.nest, kernel, args, &sum,
                       work));
  CHECK (sum.value.integer == run_box (nest, true, all));
}

static void *
touched (struct ncx_window *window, void *address, size_t size, bool write)
{
  if ((uintptr_t)address - window->start >= window->length)
    ncx_touch (window, address, size, write);
  return address;
}

/* Check, and perhaps change, COUNT cells that are STEP apart.  */

static void
go_in_order (struct array *array, int at, int step, int count, bool write)
{
  for (; count-- > 0 && at >= 0 && at < array->rows * array->columns;
       at += step)
    {
      uint32_t *word = &array->data[at * array->words];
      uint32_t *copy = &array->copy[at * array->words];
      CHECK (*(uint32_t *)touched (&array->reading, word, sizeof *word, false)
             == *copy);
      CHECK (array->words == 1
             || memcmp (&word[2], (void *)&own_pointer, sizeof own_pointer)
                    == 0);
      if (write)
        *(uint32_t *)touched (&array->writing, word, sizeof *word, true)
            = *copy = random_bits ();
    }
}

static void
declare_field (const struct array *array)
{
  struct ncx_dimension dimensions[2];
  bool flat = chance (5);
  for (int d = 0; d < 2; d++)
    {
      dimensions[d].extent = d == 0 ? array->rows : array->columns;
      dimensions[d].distribution = d == 1 && chance (2)
                                       ? NCX_WHOLE
                                       : random_in (NCX_WHOLE, NCX_CYCLIC);
      dimensions[d].cycle = random_in (1, 3) * (flat ? 50 : 1);
    }
  dimensions[0].extent *= flat ? array->columns : 1;
  ncx_field_declare (array->data, sizeof (uint32_t), false, flat ? 1 : 2,
                     dimensions, __FILE__, __LINE__);
}

static size_t
bytes_of (const struct array *array)
{
  return sizeof (uint32_t) * array->rows * array->columns * array->words;
}

static void
make_array (int index, int side, uint32_t *on_stack)
{
  struct array *array = &arrays[index];
  bool field = !chance (3);
  array->rows = side + random_in (0, 1) * random_in (0, side);
  array->columns = side + random_in (0, 1) * random_in (0, side);
  array->words = field || chance (2) ? 1 : WIDE;
  array->on_heap = array->rows * array->columns > MAX_CELLS || chance (2);
  array->data = array->on_heap ? malloc (bytes_of (array))
                : chance (2)   ? statics[index]
                               : on_stack;
  array->copy = malloc (bytes_of (array));
  CHECK (array->data && array->copy);
  if (array->on_heap)
    ncx_storage_add (array->data, bytes_of (array));
  for (size_t k = 0; k < bytes_of (array) / sizeof (uint32_t); k++)
    array->data[k] = array->copy[k] = random_bits ();
  for (int k = 0; array->words == WIDE && k < array->rows * array->columns;
       k++)
    memcpy (&array->data[k * WIDE + 2], (void *)&own_pointer,
            sizeof own_pointer);
  if (field)
    declare_field (array);
}

static void
end_array (struct array *array)
{
  go_in_order (array, 0, 1, INT32_MAX, false);
  ncx_storage_hooks.release (array->data, bytes_of (array), false);
  if (array->on_heap)
    {
      ncx_storage_remove (array->data);
      free (array->data);
    }
  free (array->copy);
}

static void
set_table (int index, int side)
{
  *(uint16_t *)touched (&table_window, &table[index], sizeof *table, true)
      = random_in (0, side - 1);
}

static void
take_step (int side)
{
  struct array *array = &arrays[random_in (0, ARRAYS - 1)];
  int steps[] = { 1, -1, 3, array->columns };
  if (chance (3))
    go_in_order (array, random_in (0, array->rows * array->columns - 1),
                 steps[random_in (0, 3)], 1 << random_in (0, 12), chance (2));
  else if (chance (8))
    set_table (random_in (0, side - 1), side);
  else if (chance (30))
    ncx_touch_object (array->data, __FILE__, __LINE__);
  else if (chance (30) && array->words == 1)
    declare_field (array);
  else
    run_nest (&nests[random_in (0, NESTS - 1)]);
}

static void
play_round (int side)
{
  uint32_t on_stack[ARRAYS][MAX_CELLS * WIDE];
  for (int k = 0; k < ARRAYS; k++)
    make_array (k, side, on_stack[k]);
  for (int k = 0; k < side; k++)
    set_table (k, side);
  for (int k = 0; k < NESTS; k++)
    make_nest (&nests[k], side);
  for (int step = 0; step < 30; step++)
    take_step (side);
  for (int k = 0; k < ARRAYS; k++)
    end_array (&arrays[k]);
}

/* The arguments, if any, are a seed and a number of rounds.  */

int
main (int argc, char **argv)
{
  own_pointer = (const char *)argv + ncx_world.rank;
  ncx_settings.repeats = true; /* No clock may rest the spreading.  */
  int rounds = argc > 2 ? atoi (argv[2]) : 30;
  random_state = argc > 1 ? atoi (argv[1]) : 1;
  for (int round = 0; round < rounds; round++)
    play_round (round % 30 == 29 ? TABLE : random_in (17, 60));
  return 0;
}
