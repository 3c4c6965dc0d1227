/* The pass that makes in-order code announce its accesses under MPI.  */

#ifndef NCX_GCC_HOOKS_PASS_H
#define NCX_GCC_HOOKS_PASS_H

/* Insert the pass after the one named AFTER, if the target needs it.  */
void ncx_hook_pass_register (const char *plugin_name, const char *after);

#endif
