/* From content MathML, and PHML's case-sets, to expressions.  */

#ifndef NCX_PHML_MATHML_H
#define NCX_PHML_MATHML_H

#include "phml/xml.h"

/* TARGET = VALUE, or d TARGET / d time = VALUE.  */
struct phml_equation
{
  const char *target;
  bool is_rate;
  struct phml_expression *value;
};

/* The equation in a <definition>.  A case-set becomes one equation whose value
   is a chain of choices.  */
struct phml_equation phml_read_equation (const xmlNode *definition);

#endif
