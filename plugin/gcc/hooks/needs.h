/* What in-order code must announce, while nests wait or a graph's
   values are away from their places.  */

#ifndef NCX_GCC_HOOKS_NEEDS_H
#define NCX_GCC_HOOKS_NEEDS_H

#include "gcc/hooks/hooks.h"

enum ncx_need
{
  NCX_NEED_NOTHING,
  NCX_NEED_OPERANDS, /* A test for each operand in memory.  */
  NCX_NEED_CLOBBER,  /* A test for the variable whose life ends.  */
  NCX_NEED_BLOCK,    /* What memcpy and its like get.  */
  NCX_NEED_EMPTY     /* That all has run, and is in its place.  */
};

/* The markers of regions need nothing, and launches are calls like any.  */
ncx_need ncx_hook_need (gimple *statement);

/* Hook STATEMENT as NEED says.  NCX_NEED_EMPTY needs dominators.  */
void ncx_hook_meet (ncx_hooks &hooks, gimple *statement, ncx_need need);

/* Call the runtime before STATEMENT, if it has anything to do.  */
void ncx_hook_call_if_waiting (ncx_hooks &hooks, gimple *statement,
                               gcall *call);

/* Before the first hook.  */
void ncx_hook_prepare ();

#endif
