/* What the parts of the writer share.  All of them print on standard output.

   Functions of the C take `m', the instance; `i', its number; `t', the time;
   `dt'; and `step', the number of the step under way.  */

#ifndef NCX_PHML_WRITE_H
#define NCX_PHML_WRITE_H

#include <stdio.h>

#include "phml/model.h"

/* write-text.c.  */

/* As printf, but counting columns.  */
void phml_put (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Go on in a new line if this one is nearly full.  */
void phml_allow_break (void);

/* TEXT as it must stand between the quotes of a C string.  */
const char *phml_escape (const char *text);

/* X as a C constant of type double.  The next call overwrites the result.  */
const char *phml_real (double x);

/* write-equations.c.  */

/* The value of EXPRESSION.  PHML_NO_CASE stands for OTHERWISE.  */
void phml_write_value (const struct phml_expression *expression,
                       enum phml_phase phase, const char *otherwise);

/* The statements that compute QUANTITY, each after INDENT.  */
void phml_write_assignment (const struct phml_quantity *quantity,
                            enum phml_phase phase, const char *indent);

/* write-tables.c.  */

/* The structures of the kinds, and the variables that hold tables.  */
void phml_write_declarations (const struct phml_model *model);

/* The tables, and the functions `create' and `override' that read them.  */
void phml_write_tables (const struct phml_model *model);

/* The array that holds KIND's instances.  */
static inline const char *
phml_instances (const struct phml_kind *kind)
{
  return ncx_arena_format ("%s_all", kind->identifier);
}

#endif
