/* Telling the user what was decided.  */

#ifndef NCX_GCC_NOTES_H
#define NCX_GCC_NOTES_H

#include "compat.h"

#include "transform/select.h"

/* Warn of DECISION, and report it as the options ask.  */
void ncx_decision_announce (const ncx_decision *decision);

/* A warning, or an error under --ncx-strict, that WHAT stays sequential for
   REASON.  True if it was shown.  */
bool ncx_complain (location_t location, const char *what, const char *reason);

/* Report the decision TEXT as the options ask.  */
void ncx_note (location_t location, const char *text);

/* Write the JSON report, if one was asked for.  */
void ncx_notes_finish ();

#endif
