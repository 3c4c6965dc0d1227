/* The description of a nest with one call's arguments put in (binding.c).  An
   axis is an integer that varies within the nest, such as a loop's counter, a
   remainder or a loaded index, and each address is affine in the axes.  Sets
   of axes are bit masks.  */

#ifndef NCX_FOOTPRINT_FORMS_H
#define NCX_FOOTPRINT_FORMS_H

#include "footprint/binding.h"
#include "core/range.h"
#include "storage/storage.h"

struct ncx_slope
{
  int64_t coefficient;
  int axis;
};

/* No axis appears twice, or with a zero coefficient.  */
struct ncx_affine
{
  int64_t constant;
  const struct ncx_slope *slopes;
  int count;
  uint64_t axes;
};

struct ncx_bound_axis
{
  enum ncx_axis_kind kind;
  struct ncx_affine a, b, c; /* For a load, A is the address.  */
  int access, size;          /* For a load.  */
  /* All that a load or an unknown axis may give.  */
  struct ncx_interval values;
  uint64_t needs;   /* Itself, and all that goes into finding its values.  */
  uint64_t varies;  /* The loops whose counters settle its value...  */
  bool vague;       /* ...unless nothing does.  */
  bool endless;     /* For a loop: its bounds are guesses, perhaps wild.  */
  uint64_t nesting; /* For a loop: itself and the loops around it.  */
};

struct ncx_bound_access
{
  struct ncx_affine address, size;
  uint64_t needs;  /* What goes into finding those two.  */
  uint64_t domain; /* That, its loops, and what goes into their bounds.  */
};

struct ncx_home
{
  struct ncx_extent block; /* All memory if unknown; empty until sought.  */
  uintptr_t witness;       /* A byte of the object, or 0 if none is sure.  */
  bool is_by_pointer;      /* BLOCK is presumed, until tables can be read.  */
};

struct ncx_forms
{
  /* False if a coefficient overflows or a step is not positive.  Nothing can
     then be said about the nest.  */
  bool valid;
  uint64_t loops, loads, pointers; /* Pointers are loads too.  */
  uint64_t guesses; /* Axes of which at most a range is known.  */
  uint64_t bounded; /* Loads whose values are known better than by type.  */
  /* Of absent tables: the loads whose entries are known never to fall, and
     whether those of the nest's first and last points are here.  */
  uint64_t ascending;
  bool has_current_ends;
  struct ncx_bound_axis *axes;
  struct ncx_bound_access *accesses;
  struct ncx_home *homes; /* Per access; see ncx_access_home.  */
};

const struct ncx_forms *ncx_binding_forms (struct ncx_binding *binding);

/* Bind FORM.  SLOPES has room for one per axis.  False if it overflows.  */
bool ncx_affine_bind (const struct ncx_binding *binding, struct ncx_form form,
                      struct ncx_slope *slopes, struct ncx_affine *affine);

/* AXES, and all that goes into finding their values.  */
uint64_t ncx_forms_closure (const struct ncx_forms *forms, uint64_t axes);

/* The loops among AXES whose values can be gone through one by one.  */
uint64_t ncx_forms_countable (const struct ncx_forms *forms, uint64_t axes);

/* The loop axis LOOP, which may be NCX_NONE, and those around it.  */
static inline uint64_t
ncx_forms_nesting (const struct ncx_forms *forms, int loop)
{
  return loop == NCX_NONE ? 0 : forms->axes[loop].nesting;
}

/* Say that the axis LOAD gives only VALUES.  All footprints then use that.  */
void ncx_binding_bound (struct ncx_binding *binding, int load,
                        struct ncx_interval values);

/* May the tables of the loads among AXES be read?  */
static inline bool
ncx_binding_may_read (struct ncx_binding *binding, uint64_t axes)
{
  binding->missed |= axes & binding->absent;
  return !(axes & binding->absent);
}

/* The values of AFFINE, given those of each axis.  */
static inline struct ncx_range
ncx_affine_range (const struct ncx_affine *affine,
                  const struct ncx_interval *values)
{
  struct ncx_range range = { affine->constant, affine->constant };
  for (int k = 0; k < affine->count; k++)
    ncx_range_add (&range, affine->slopes[k].coefficient,
                   values[affine->slopes[k].axis]);
  return range;
}

static inline uint64_t
ncx_axis_bit (int axis)
{
  return UINT64_C (1) << axis;
}

/* The first of AXES, which is not empty.  */
static inline int
ncx_axis_first (uint64_t axes)
{
  return __builtin_ctzll (axes);
}

/* Is LEVEL the rows of a wavefront, between which accesses may meet?  */
static inline bool
ncx_is_between_rows (const struct ncx_binding *binding, int level)
{
  return level == 0 && binding->nest->flags & NCX_NEST_WAVEFRONT;
}

static inline const struct ncx_access *
ncx_binding_access (const struct ncx_binding *binding, int access)
{
  return &NCX_TABLE (binding->nest, struct ncx_access, accesses)[access];
}

#endif
