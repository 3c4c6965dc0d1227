/* Replace each step of a `graph unordered' region by a call of the runtime,
   with functions that list its equations and evaluate them.

       for (t = ...)                      for (t = ...)
         for (i = ...)             =>       ncx_step_solve (&plan, &call);
           x[i] = x[up[i]] + 1;

   Needs: callees inlined.   Tests: testsuite/ncx.dg/graph/unordered-*.c.  */

#ifndef NCX_GCC_GRAPH_UNORDERED_H
#define NCX_GCC_GRAPH_UNORDERED_H

void ncx_steps_compile ();

#endif
