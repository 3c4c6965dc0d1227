/* Converting between units.  A unit is a product of factors, each of them
   multiplier * (prefix * unit) ^ exponent.  Two units are compared by reducing
   both to powers of base units: mV / ms and V / s have the same powers and the
   same scale.  An offset, as of Celsius, counts only in a unit that is not
   multiplied by another.  */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "phml/model.h"

/* The position of the unit ID in the model's list, or -1.  */

static int
find_unit (const struct phml_model *model, int id)
{
  NCX_FOR_EACH (unit, model->units)
    if (unit->id == id)
      return unit_index;
  return -1;
}

const char *
phml_unit_name (const struct phml_model *model, int id)
{
  int position = find_unit (model, id);
  return position < 0 ? "" : model->units.at[position]->name;
}

/* The conversion from the unit at POSITION to base units.  Add POWER times its
   exponents of those to EXPONENTS, which go by position.  */

static struct phml_conversion
reduce (const struct phml_model *model, int position, double power,
        double *exponents)
{
  struct phml_unit *unit = model->units.at[position];
  struct phml_conversion whole = { 1, 0 };

  if (unit->is_being_reduced)
    phml_fail (unit->where, "the unit '%s' is defined by itself", unit->name);
  if (!unit->factors.count && strcmp (unit->name, "dimensionless") != 0)
    exponents[position] += power;

  unit->is_being_reduced = true;
  for (int i = 0; i < unit->factors.count; i++)
    {
      struct phml_unit_factor factor = unit->factors.at[i];
      int inner = find_unit (model, factor.unit);
      if (inner < 0)
        phml_fail (unit->where, "the unit '%s' uses the unknown unit-id %d",
                   unit->name, factor.unit);
      struct phml_conversion part
          = reduce (model, inner, power * factor.exponent, exponents);
      whole.scale *= factor.multiplier
                     * pow (factor.prefix * part.scale, factor.exponent);
      if (unit->factors.count == 1 && factor.exponent == 1)
        whole.offset = factor.offset * part.scale + part.offset;
    }
  unit->is_being_reduced = false;
  return whole;
}

/* X to 14 digits, which drops the rounding errors of the prefixes: they must
   not make two spellings of one unit differ.  */

static double
tidy (double x)
{
  return strtod (ncx_arena_format ("%.14g", x), NULL);
}

bool
phml_convert (const struct phml_model *model, int from, int to,
              struct phml_conversion *conversion)
{
  int source = find_unit (model, from), target = find_unit (model, to);

  *conversion = (struct phml_conversion){ 1, 0 };
  if (source < 0 || target < 0)
    return true;

  double *exponents
      = ncx_arena_allocate ((size_t)model->units.count * sizeof *exponents);
  struct phml_conversion down = reduce (model, source, 1, exponents);
  struct phml_conversion up = reduce (model, target, -1, exponents);
  for (int i = 0; i < model->units.count; i++)
    if (fabs (exponents[i]) > 1e-9)
      return false;
  conversion->scale = tidy (down.scale / up.scale);
  conversion->offset = tidy ((down.offset - up.offset) / up.scale);
  return true;
}
