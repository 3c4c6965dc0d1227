/* A binding: the description of a nest together with the arguments of one
   call.  Footprints, the safety test and MPI's plans all start from one.  */

#ifndef NCX_FOOTPRINT_BINDING_H
#define NCX_FOOTPRINT_BINDING_H

#include "ncx-abi.h"

/* The tables behind a nest: NCX_TABLE (nest, struct ncx_access, accesses).  */
#define NCX_TABLE(nest, type, table)                                          \
  ((const type *)(const void *)((const char *)(nest) + (nest)->table.offset))

struct ncx_forms;

/* It belongs to one thread at a time.  Tests and walks read the tables behind
   its loads, except the ABSENT ones, of which other ranks hold parts.  What
   would need one of those fails, and enters it in MISSED.  */
struct ncx_binding
{
  const struct ncx_nest *nest;
  const int64_t *args;
  struct ncx_box box; /* The whole nest; unused dimensions are 0 to 1.  */
  int64_t points;     /* In BOX.  */
  /* Tells apart the descriptions that one site has for the same arguments;
     zero for the compiler's.  */
  uint64_t variant;
  int64_t cycle; /* If not 0, ranks are dealt so many trips at a time.  */
  bool has_current_tables;
  uint64_t absent, missed; /* Sets of load axes.  */

  struct ncx_forms *forms; /* Made when first needed.  */
};

/* End the program if NEST was compiled for another version of the runtime.  */
void ncx_nest_check_version (const struct ncx_nest *nest);

/* Fill BINDING, cheaply.  False if the box is empty or overflows: decline the
   nest.  */
bool ncx_binding_init (struct ncx_binding *binding,
                       const struct ncx_nest *nest, const int64_t *args);

/* Say that nothing is still to be written to the tables behind the nest's
   subscripts, so that they may be read to find the arrays.  */
void ncx_binding_trust_tables (struct ncx_binding *binding);

void ncx_binding_release (struct ncx_binding *binding);

/* The part of FORM without axes, modulo 2^64: an anchor, say.  */
int64_t ncx_binding_constant (const struct ncx_binding *binding,
                              struct ncx_form form);

/* The coefficient of AXIS in FORM, modulo 2^64.  */
int64_t ncx_binding_slope (const struct ncx_binding *binding,
                           struct ncx_form form, int axis);

static inline const char *
ncx_nest_file (const struct ncx_nest *nest)
{
  return NCX_TABLE (nest, char, file);
}

static inline int64_t
ncx_box_points (const struct ncx_box *box)
{
  int64_t points = 1;
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    points *= box->end[d] - box->first[d];
  return points;
}

#endif
