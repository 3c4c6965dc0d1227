/* The one isl context, and the work that it may do.  */

#include "analysis/budget.h"

#include <isl/options.h>

static isl_ctx *context;

isl_ctx *
ncx_budget_begin (int64_t operations)
{
  if (!context)
    {
      context = isl_ctx_alloc ();
      isl_options_set_on_error (context, ISL_ON_ERROR_CONTINUE);
    }
  isl_ctx_set_max_operations (context, (unsigned long)operations);
  isl_ctx_reset_operations (context);
  isl_ctx_reset_error (context);
  return context;
}

bool
ncx_budget_is_spent (void)
{
  return isl_ctx_last_error (context) != isl_error_none;
}
