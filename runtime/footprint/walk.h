/* Following the loops of a nest without running it.  Some loops are pinned to
   each of their values in turn, and every other axis is an interval.  */

#ifndef NCX_FOOTPRINT_WALK_H
#define NCX_FOOTPRINT_WALK_H

#include "core/integer.h"
#include "footprint/forms.h"

/* The budget of a walk that is to go on whatever it costs.  It stops short of
   a loop that seems to cover the range of an int.  */
#define NCX_WALK_LIMIT (INT64_C (2000) * 1000 * 1000)

enum ncx_walk_end
{
  NCX_WALK_DONE,
  NCX_WALK_STOPPED, /* By the visitor, or because the forms are not valid.  */
  NCX_WALK_SPENT
};

/* Return false to stop.  */
typedef bool ncx_walk_visitor (void *data, const struct ncx_interval *values);

struct ncx_walk
{
  struct ncx_binding *binding;
  const struct ncx_box *box;
  uint64_t axes;  /* To evaluate; includes all that it needs.  */
  uint64_t reads; /* Loads among these are read from memory.  */
  uint64_t pins;  /* Loops to pin, beside those that READS need.  */
  int64_t budget; /* Steps of pinned loops that are left.  */
  ncx_walk_visitor *visit;
  void *data;
};

enum ncx_walk_end ncx_walk_run (struct ncx_walk *walk);

/* Find VALUES for all axes over the whole nest, pinning and reading nothing.
   Return the loops that are certainly empty.  */
uint64_t ncx_walk_survey (struct ncx_binding *binding,
                          struct ncx_interval *values);

/* The bytes of OBJECT that ACCESS may touch, given the VALUES of the axes.  */
struct ncx_extent ncx_walk_extent (const struct ncx_bound_access *access,
                                   const struct ncx_interval *values,
                                   struct ncx_extent object);

/* What can be read of the table of LOAD without asking the system.  */
struct ncx_extent ncx_walk_readable (struct ncx_binding *binding, int load);

/* Ask whether SIZE bytes at ADDRESS can be read, and if so let KNOWN cover
   them.  */
bool ncx_walk_learn_readable (struct ncx_extent *known, uintptr_t address,
                              size_t size);

/* Likewise, but ask only if KNOWN does not cover them yet.  */
static inline bool
ncx_walk_can_read (struct ncx_extent *known, uintptr_t address, size_t size)
{
  return (address >= known->low && address < known->high
          && size <= known->high - address)
         || ncx_walk_learn_readable (known, address, size);
}

/* What the load AXIS finds at ADDRESS, given that KNOWN can be read.

   A walk may reach a load that the program skips, or find a wild address in a
   table that the nest was going to overwrite.  So every load is checked.  The
   program cannot make one that fails either, so any value will then do.  */
static inline int64_t
ncx_walk_read (const struct ncx_bound_axis *axis, struct ncx_extent *known,
               uintptr_t address)
{
  return ncx_walk_can_read (known, address, axis->size) ? ncx_integer_load (
             (void *)address, axis->size, axis->kind == NCX_AXIS_LOAD_SIGNED)
                                                        : 0;
}

#endif
