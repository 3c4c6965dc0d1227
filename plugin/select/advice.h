/* What to tell the user about a loop that stays in order.  */

#ifndef NCX_SELECT_ADVICE_H
#define NCX_SELECT_ADVICE_H

#include "select/select.h"

/* Make the refusal of DECISION's plan name the real obstacle, and a remedy
   that is known to be accepted.  Returns whether a `reduction' clause is all
   that the loop lacks.  Only the first call does any work.  */
bool ncx_decision_advise (const struct ncx_function *function,
                          struct ncx_decision *decision);

#endif
