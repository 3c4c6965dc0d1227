/* `speculate' loops and `tasks' blocks, and the classes of loops.  */

#ifndef NCX_GCC_SPECULATION_H
#define NCX_GCC_SPECULATION_H

#include "reader.h"
#include "transform/select.h"

/* GCC would take `while (a) if (b) c;' for two nested loops, since it has two
   back edges.  This must come before loops are first normalised, and before
 any function is rewritten, since it also studies what tasks call.  */
void ncx_speculation_join_latches ();

/* Give the current function the blocks that slices start and end at.  It comes
   before the function is read.  */
void ncx_speculation_prepare ();

/* Classify and report loops, and rewrite the regions that can gain by
   guessing.  It amends DECISIONS, before they are announced or carried out. */
void ncx_speculation_run (ncx_reader &reader, ncx_decisions &decisions);

/* Say what is to be said once for the file.  */
void ncx_speculation_finish ();

#endif
