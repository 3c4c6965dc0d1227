/* The summaries of the file's functions, and what else inlining must know of
   them.  The first question has all of them made, so it must come before any
   function is rewritten.  */

#ifndef NCX_GCC_READING_SUMMARIES_H
#define NCX_GCC_READING_SUMMARIES_H

#include "gcc/compat.h"

#include "model/summary.h"

/* The node of CALLEE, which may be null, if its body here is the one that
   runs.  */
cgraph_node *ncx_visible_body (tree callee);

/* The library calls CALLEE constant, yet it differs between threads.  */
bool ncx_is_per_thread (tree callee);

/* What CALL may do, whatever it calls.  */
const ncx_summary *ncx_call_summary (const gcall *call);

/* That of FUNCTION, if its body is visible; otherwise null.  */
const ncx_summary *ncx_function_summary (tree function);

/* A function's text, with all its calls inlined that can be.  */
struct ncx_expansion
{
  int64_t size, own_size; /* In statements; the second without callees.  */
  bool has_loops;
  bool is_recursive; /* The function itself, and then it has no size.  */
};

/* Nothing for a CALLEE whose body is not visible.  */
ncx_expansion ncx_expansion_of (tree callee);

/* The statements of all functions, as written.  */
int64_t ncx_file_size ();

/* The current function has been given a nest.  */
void ncx_summary_note_launch ();

#endif
