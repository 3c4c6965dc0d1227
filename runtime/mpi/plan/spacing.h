/* Finding whether the row pointers that a nest loads are evenly spaced.  */

#ifndef NCX_MPI_PLAN_SPACING_H
#define NCX_MPI_PLAN_SPACING_H

#include "footprint/forms.h"

enum
{
  NCX_SPACING_AXES = 4
};

/* The pointers that one axis loads are ORIGIN plus each of the STEPS, which
   are in bytes per unit of some other axis.  */
struct ncx_spacing
{
  int64_t origin;
  struct ncx_slope steps[NCX_SPACING_AXES];
  int count;
  struct ncx_segment pointers; /* From the least up to the greatest.  */
  /* The loops also reach past the ends of a table, where there are no rows. */
  bool overshoots;
};

/* Fill SPACINGS for each of BINDING's pointer axes, given the VALUES of all
   axes, or return false.  Each may load BUDGET pointers.  Those are made
   current, which is collective, and are watched (watch.h) unless they lie on
   the stack, which sets *IS_FLEETING.  */
bool ncx_spacing_find (struct ncx_binding *binding,
                       const struct ncx_interval *values, int64_t budget,
                       struct ncx_spacing *spacings, bool *is_fleeting);

/* The one pointer axis that AFFINE adds as it is, or NCX_NONE if it has none.
   False if it uses pointers in any other way.  */
bool ncx_spacing_base (const struct ncx_forms *forms,
                       const struct ncx_affine *affine, int *base);

#endif
