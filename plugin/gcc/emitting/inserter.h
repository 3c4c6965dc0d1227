/* Adding statements to the current function, and the variables that they pass
   to the runtime.  The caller updates SSA form afterwards.  */

#ifndef NCX_GCC_EMITTING_INSERTER_H
#define NCX_GCC_EMITTING_INSERTER_H

#include "gcc/compat.h"

/* Writes at the end of one block.  */
class ncx_inserter
{
public:
  /* EXPRESSION as an SSA name or a constant.  It may mention no register
     that is not in SSA form.  */
  tree compute (tree expression);

protected:
  /* If IS_MUTE, the user's own statements get all warnings.  */
  ncx_inserter (basic_block block, location_t location, bool is_mute = false);

  void add (gimple_seq statements);
  void store (tree place, tree expression);

  /* The block must have one successor.  Go on in a new block before that if
     LEFT CODE RIGHT, and else to OTHERWISE.  */
  gcond *require (tree_code code, tree left, tree right,
                  basic_block otherwise);
  void require_nonzero (tree expression, basic_block otherwise);

  basic_block m_block;
  location_t m_location;

private:
  bool m_is_mute;
};

/* Static storage, named after the current function and PREFIX: BYTES of zeros,
   or a constant copy of DATA.  */
tree ncx_static_words (const char *prefix, size_t bytes, bool is_per_thread);
tree ncx_static_bytes (const char *prefix, const void *data, size_t bytes);

tree ncx_stack_words (const char *name, size_t bytes);

/* Zeros, for the runtime to keep a site's state in.  */
tree ncx_state_variable_new ();

#endif
