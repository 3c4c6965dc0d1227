/* The clones of the functions that the slices of one region call.  */

#ifndef NCX_GCC_SPECULATE_CALLEE_CLONES_H
#define NCX_GCC_SPECULATE_CALLEE_CLONES_H

#include "gcc/compat.h"

#include "speculate/slices.h"

class ncx_callee_clones
{
public:
  explicit ncx_callee_clones (const ncx_guesses *guesses) : m_guesses (guesses)
  {
  }

  /* What stands for the call OP with these OPERANDS, in a function whose
     struct ncx_clone is CLONE.  */
  tree call (const ncx_op *op, tree clone, const std::vector<tree> &operands);

private:
  const ncx_guesses *m_guesses;
  std::map<const ncx_callee_model *, tree> m_decls;
};

#endif
