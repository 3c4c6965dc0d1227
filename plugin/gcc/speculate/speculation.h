/* `speculate' loops and `tasks' blocks, and the classes of loops.  */

#ifndef NCX_GCC_SPECULATE_SPECULATION_H
#define NCX_GCC_SPECULATE_SPECULATION_H

#include "gcc/reading/reader.h"
#include "select/select.h"

/* What must be done before loops are first normalised, and before any function
   is rewritten: joining back edges, and studying and copying callees.  */
void ncx_speculation_begin ();

/* Give the current function the blocks that slices start and end at.  It comes
   before the function is read.  */
void ncx_speculation_prepare ();

/* Classify and report loops, and rewrite the regions that can gain by
   guessing.  It amends DECISIONS, before they are announced or carried out. */
void ncx_speculation_run (ncx_reader &reader, ncx_decisions &decisions);

/* Say what is to be said once for the file.  */
void ncx_speculation_finish ();

#endif
