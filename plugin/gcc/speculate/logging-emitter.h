/* What the clones of regions and of their callees have in common: they reach
   memory and the C library through the runtime.  */

#ifndef NCX_GCC_SPECULATE_LOGGING_EMITTER_H
#define NCX_GCC_SPECULATE_LOGGING_EMITTER_H

#include "gcc/emitting/emitter.h"
#include "gcc/runtime-decls.h"
#include "gcc/speculate/clone.h"
#include "speculate/pins.h"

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

  /* OP is an access of a word.  If IS_MIRRORED, try the mirror first, and
     before that the PIN that it may have.  */
  tree logged_load (const ncx_op *op, bool is_mirrored,
                    const ncx_pin *pin = nullptr);
  void logged_store (const ncx_op *op, bool is_mirrored,
                     const ncx_pin *pin = nullptr);

  tree finish ();

  tree m_clone, m_words;

private:
  tree pin_member (const ncx_pin *pin, size_t member);
  tree find_page (const ncx_op *op, tree address, tree missed);
  tree find_in_mirror (const ncx_op *op, const ncx_pin *pin, tree missed);

  std::map<size_t, tree> m_pin_members; /* By offset in the table.  */
};

#endif
