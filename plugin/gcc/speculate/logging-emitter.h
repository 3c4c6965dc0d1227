/* What the clones of regions and of their callees have in common: they reach
   memory and the C library through the runtime.  */

#ifndef NCX_GCC_SPECULATE_LOGGING_EMITTER_H
#define NCX_GCC_SPECULATE_LOGGING_EMITTER_H

#include "gcc/emitting/emitter.h"
#include "gcc/runtime-decls.h"
#include "gcc/speculate/clone.h"

class ncx_logging_emitter : protected ncx_emitter
{
protected:
  /* Parameter CLONE of the function that is BEGUN is the struct ncx_clone.  */
  ncx_logging_emitter (const ncx_outline &begun, int clone);

  template <typename... types>
  tree
  call (ncx_runtime_symbol symbol, types... arguments)
  {
    return build_call_expr (ncx_runtime_decl (symbol), 1 + sizeof...(types),
                            m_clone, arguments...);
  }

  void jump_if (tree condition, tree label);
  tree imitate (ncx_imitation function, const std::vector<tree> &arguments);
  /* The arguments for imitating OP, which has these OPERANDS.  */
  static std::vector<tree> imitated (const ncx_op *op,
                                     std::vector<tree> operands);

  /* OP is an access of a word.  If IS_MIRRORED, try the mirror first;
     for a pinned variable, that is SHIFT away.  */
  tree logged_load (const ncx_op *op, bool is_mirrored,
                    tree shift = NULL_TREE);
  void logged_store (const ncx_op *op, bool is_mirrored);

  tree finish ();

  tree m_clone, m_words;

private:
  tree find_in_mirror (const ncx_op *op, size_t tag, tree missed);
};

#endif
