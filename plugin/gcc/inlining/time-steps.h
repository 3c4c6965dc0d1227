/* Nests wait only within a function, but a time loop often has its regions in
   the functions that it calls.  Those are worth inlining.

       for (t...)                static void step (...)
         {                       {
           step (u, v);          #pragma ncx parallel
           swap (&u, &v);          for (i...)
         }                       }  */

#ifndef NCX_GCC_INLINING_TIME_STEPS_H
#define NCX_GCC_INLINING_TIME_STEPS_H

#include "gcc/compat.h"

/* It serves one function, the current one, through all rounds of inlining.  */
class ncx_step_finder
{
public:
  /* The calls in loops that reach a parallel region, to functions that nests
     could wait through.  */
  std::vector<gcall *> take_calls ();

private:
  enum kind
  {
    LOUD,  /* It would empty the queue, or must stay a function.  */
    QUIET, /* It would not.  */
    STEP   /* Nor would this, which reaches a parallel region.  */
  };
  kind kind_of (tree callee);
  kind kind_of (gcall *call);

  std::map<tree, kind> m_kinds;
  std::map<tree, int> m_copies;
};

#endif
