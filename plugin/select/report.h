/* Decisions in words, as JSON, and in full.  */

#ifndef NCX_SELECT_REPORT_H
#define NCX_SELECT_REPORT_H

#include "select/select.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One line that starts "nest runs in tiles", or NULL.  */
const char *ncx_decision_schedule (const struct ncx_decision *decision);

/* One line that starts "loop runs", "loop may run" or "loop stays in order".
 */
const char *ncx_decision_summary (const struct ncx_decision *decision);

/* Why every rank will run all of DECISION's parallel loop, if that is known
   already; otherwise the reason is NULL.  */
struct ncx_refusal
ncx_decision_why_unspread (const struct ncx_decision *decision);

/* Add DECISION, about a loop of FUNCTION, to this file's JSON report.  */
void ncx_report_add (const char *function,
                     const struct ncx_decision *decision);

/* Add a remark of the given KIND on a lockstep region.  */
void ncx_report_add_lockstep (const char *function,
                              const struct ncx_place *place, const char *kind,
                              const char *text);

/* Write the report on SOURCE to PATH, or into PATH if that is a folder.
   Returns NULL, or with errno set the name that could not be written.  */
const char *ncx_report_write (const char *path, const char *source);

/* The body and everything known about it.  */
void ncx_decision_dump (FILE *out, const struct ncx_decision *decision);

#ifdef __cplusplus
}
#endif

#endif
