/* Summaries in the object file: see ncx-abi-summary.h.  */

#ifndef NCX_GCC_READING_SUMMARY_NOTES_H
#define NCX_GCC_READING_SUMMARY_NOTES_H

#include "gcc/compat.h"

/* Have FUNCTION's note, if it gets one, lead to its vector CLONE.  */
void ncx_summary_note_clone (tree function, tree clone);

/* Choose the functions that get a note.  Call it from the region pass.  */
void ncx_summary_notes_choose ();

void ncx_summary_notes_register (const char *plugin_name);

#endif
