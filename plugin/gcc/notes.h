/* Telling the user what was decided.  */

#ifndef NCX_GCC_NOTES_H
#define NCX_GCC_NOTES_H

#include "gcc/compat.h"

#include "select/select.h"

/* Is this the first time that TEXT is said at LOCATION?  An inlined loop is
   decided once in every place that it lands.  */
bool ncx_is_news (location_t location, const char *text);

/* The note TEXT, on as many lines as a terminal needs.  */
void ncx_inform (location_t location, const char *text);

/* Warn of DECISION, and report it as the options ask.  */
void ncx_decision_announce (const ncx_decision *decision);

/* A warning, or an error under --ncx-strict, that WHAT stays sequential for
   REASON.  True if it was shown.  */
bool ncx_complain (location_t location, const char *what, const char *reason);

/* Report the decision TEXT as the options ask.  True if it was news.  */
bool ncx_note (location_t location, const char *text);

/* Write the JSON report, if one was asked for.  */
void ncx_notes_finish ();

#endif
