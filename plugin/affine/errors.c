/* Tiles reorder calls of libm, so all of them must fail in the same way.  */

#include "affine/steps.h"

#include <errno.h>
#include <string.h>

static const struct
{
  const char *name;
  int error;
} only_errors[] = {
  { "acos", EDOM },   { "acosh", EDOM },   { "asin", EDOM },
  { "cos", EDOM },    { "fmod", EDOM },    { "sin", EDOM },
  { "sqrt", EDOM },   { "tan", EDOM },     { "atan2", ERANGE },
  { "cosh", ERANGE }, { "erfc", ERANGE },  { "exp", ERANGE },
  { "exp2", ERANGE }, { "expm1", ERANGE }, { "hypot", ERANGE },
  { "sinh", ERANGE },
};

/* The one value that CALL may leave in errno, or 0 if there are more.  */

static int
only_error_of (const struct ncx_op *call)
{
  static const char *const suffixes[] = { "", "f", "l" };
  for (size_t i = 0; i < sizeof only_errors / sizeof *only_errors; i++)
    for (size_t k = 0; k < sizeof suffixes / sizeof *suffixes; k++)
      if (strcmp (call->name,
                  ncx_arena_format ("%s%s", only_errors[i].name, suffixes[k]))
          == 0)
        return only_errors[i].error;
  return 0;
}

bool
ncx_tiling_keeps_errno (struct ncx_tiling *tiling)
{
  int common = 0;
  NCX_FOR_EACH_OP (op, tiling->plan->body)
    if (op->sets_errno)
      {
        int error = op->name ? only_error_of (op) : 0;
        if (!error || (common && error != common))
          return ncx_tiling_hinder (tiling,
                                    "errno would tell the order of its calls, "
                                    "unless -fno-math-errno is given");
        common = error;
      }
  return true;
}
