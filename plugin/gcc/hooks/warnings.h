/* GCC's -Wmaybe-uninitialized for functions that get two versions.  */

#ifndef NCX_GCC_HOOKS_WARNINGS_H
#define NCX_GCC_HOOKS_WARNINGS_H

#include "gcc/compat.h"

/* A copy of NODE that exists only to be warned of; or null if it needs none.
   NODE must have no hooks yet.  */
cgraph_node *ncx_hook_warning_clone (cgraph_node *node);

/* Have GCC not say that BODY's variables may be uninitialised.  */
void ncx_hook_silence (function *body);

/* Register the pass that discards those copies.  */
void ncx_hook_warnings_register (const char *plugin_name);

#endif
