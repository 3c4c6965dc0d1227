/* Writing the description of a nest by hand.  One is under construction at a
   time, in SKETCH.  */

#ifndef NCX_TEST_SKETCH_H
#define NCX_TEST_SKETCH_H

#include <string.h>

#include "check.h"
#include "ncx-abi.h"

static struct sketch
{
  struct ncx_nest nest;
  char file[16];
  struct ncx_term terms[512];
  struct ncx_axis axes[NCX_MAX_AXES];
  struct ncx_access accesses[32];
  struct ncx_guard guards[8];
  struct ncx_pair pairs[32];
  struct ncx_result_rule results[16];
  struct ncx_group groups[8];
} sketch;

#define SKETCH_TABLE(table) .table = { offsetof (struct sketch, table), 0 }
#define SKETCH_ADD(table) (sketch.table[sketch.nest.table.count++])

static inline void
begin_sketch (int box_rank, int flags)
{
  sketch.nest = (struct ncx_nest){ .version = NCX_ABI_VERSION,
                                   .flags = flags,
                                   .line = 10,
                                   .box_rank = box_rank,
                                   SKETCH_TABLE (file),
                                   SKETCH_TABLE (terms),
                                   SKETCH_TABLE (axes),
                                   SKETCH_TABLE (accesses),
                                   SKETCH_TABLE (guards),
                                   SKETCH_TABLE (pairs),
                                   SKETCH_TABLE (results),
                                   SKETCH_TABLE (groups) };
  strcpy (sketch.file, "sketch.c");
}

/* Extend FORM, the latest one made, by COEFFICIENT times AXIS, and times the
   argument ARG unless that is NCX_NONE.  */
static inline struct ncx_form
plus_arg (struct ncx_form form, int64_t coefficient, int arg, int axis)
{
  CHECK (form.first + form.count == sketch.nest.terms.count);
  SKETCH_ADD (terms) = (struct ncx_term){
    coefficient, { (int16_t)arg, NCX_NONE, NCX_NONE, NCX_NONE }, axis
  };
  form.count++;
  return form;
}

static inline struct ncx_form
plus (struct ncx_form form, int64_t coefficient, int axis)
{
  return plus_arg (form, coefficient, NCX_NONE, axis);
}

static inline struct ncx_form
constant (int64_t value)
{
  return plus ((struct ncx_form){ sketch.nest.terms.count, 0 }, value,
               NCX_NONE);
}

/* C + P * X, and that + Q * Y, for axes X and Y.  */
static inline struct ncx_form
line (int64_t c, int64_t p, int x)
{
  return plus (constant (c), p, x);
}

static inline struct ncx_form
plane (int64_t c, int64_t p, int x, int64_t q, int y)
{
  return plus (line (c, p, x), q, y);
}

static inline int
add_axis (enum ncx_axis_kind kind, int loop, struct ncx_form a,
          struct ncx_form b)
{
  SKETCH_ADD (axes) = (struct ncx_axis){
    .kind = kind, .loop = loop, .a = a, .b = b, .c = constant (1)
  };
  return sketch.nest.axes.count - 1;
}

/* A loop of COUNT iterations inside LOOP.  */
static inline int
add_loop (int loop, int64_t count)
{
  return add_axis (NCX_AXIS_LOOP, loop, constant (0), constant (count - 1));
}

/* Its line is 100 plus its index.  */
static inline int
add_access (int loop, struct ncx_form address, int64_t size, int flags)
{
  int index = sketch.nest.accesses.count;
  SKETCH_ADD (accesses) = (struct ncx_access){ .address = address,
                                               .size = constant (size),
                                               .loop = loop,
                                               .group = NCX_NONE,
                                               .flags = flags,
                                               .line = 100 + index };
  return index;
}

static inline int
add_write (int loop, struct ncx_form address, int64_t size)
{
  return add_access (loop, address, size, NCX_ACCESS_WRITE);
}

static inline void
anchor (int access, const void *object, int64_t size)
{
  sketch.accesses[access].anchor = constant ((intptr_t)object);
  sketch.accesses[access].object_size = size;
  sketch.accesses[access].flags |= NCX_ACCESS_ANCHORED;
}

/* A read, and the axis for what it finds.  */
static inline int
add_load (enum ncx_axis_kind kind, int loop, struct ncx_form address, int size)
{
  SKETCH_ADD (axes) = (struct ncx_axis){
    .kind = kind, .loop = loop, .access = add_access (loop, address, size, 0)
  };
  return sketch.nest.axes.count - 1;
}

static inline void
add_pair (int first, int second, uint64_t levels)
{
  SKETCH_ADD (pairs) = (struct ncx_pair){ .levels = levels,
                                          .first = first,
                                          .second = second };
}

static inline void
add_guard (int loop, struct ncx_form value, int64_t low, int64_t high)
{
  SKETCH_ADD (guards)
      = (struct ncx_guard){ value, constant (low), constant (high), loop, 50 };
}

#endif
