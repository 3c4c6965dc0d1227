/* Letting nests wait past a loop that its launch has left no trips.  */

#ifndef NCX_GCC_HOOKS_IDLE_H
#define NCX_GCC_HOOKS_IDLE_H

#include "gcc/hooks/hooks.h"

/* The edge by which LOOP is left at once, if finding that out has no effects;
   otherwise NULL.  */
edge ncx_hook_idle_exit (class loop *loop);

/* Whether LOOP will not take that edge, as found before POINT in its
   preheader.  HOOKS, unless null, gets those of the loads that this takes.  */
tree ncx_hook_has_trips (ncx_hooks *hooks, class loop *loop, gimple *point);

/* Have the waiting nests run first if LOOP does not take that edge.  */
void ncx_hook_guard_idle (ncx_hooks &hooks, class loop *loop);

#endif
