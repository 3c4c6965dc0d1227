/* Summaries in the object file: see ncx-abi-summary.h.  */

#ifndef NCX_GCC_READING_SUMMARY_NOTES_H
#define NCX_GCC_READING_SUMMARY_NOTES_H

/* Choose the functions that get a note.  Call it from the region pass.  */
void ncx_summary_notes_choose ();

void ncx_summary_notes_register (const char *plugin_name);

#endif
