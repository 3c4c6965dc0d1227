/* C expressions in clauses, without assignments, increments and commas.
   Each function returns error_mark_node once it has reported an error.  */

#ifndef NCX_GCC_DIRECTIVES_EXPRESSION_H
#define NCX_GCC_DIRECTIVES_EXPRESSION_H

#include "gcc/directives/tokens.h"

enum ncx_evaluation
{
  /* The user asked for the expression to be evaluated.  */
  NCX_EVALUATE_PLAINLY,
  /* It only names storage, which the program may never reach, so evaluating
     it must not fault or have any effect.  */
  NCX_EVALUATE_HARMLESSLY
};

struct ncx_parser
{
  ncx_tokens &tokens;
  ncx_evaluation evaluation;
};

/* An integer, folded.  WHAT names it in errors.  It is an INTEGER_CST if it
   is a constant expression.  */
tree ncx_integer_parse (ncx_parser parser, const char *what);

/* What stands before any array sections, not yet converted to a value.  */
tree ncx_designator_parse (ncx_parser parser);

/* The value of the designator EXPR; an array becomes a pointer.  */
tree ncx_designator_value (ncx_parser parser, location_t where, tree expr);

#endif
