/* Declarations of what ncx-abi.h offers to generated code.  Every pointer in
   them is a void *.  */

#ifndef NCX_GCC_RUNTIME_DECLS_H
#define NCX_GCC_RUNTIME_DECLS_H

#include "compat.h"

enum ncx_runtime_symbol
{
  NCX_RT_LAUNCH_FLOOR,
  NCX_RT_NEST_RUN,
  NCX_RT_BANDS_RUN,
  NCX_RT_NEST_QUEUE,
  NCX_RT_QUEUES_IN_USE,
  NCX_RT_QUEUE_FORGET,
  NCX_RT_TERMS_FLUSH,
  NCX_RT_ADDRESS_PROBE,
  NCX_RT_VECTOR_TAKE,
  NCX_RT_VECTOR_GIVE,
  NCX_RT_BLOCKS_DIFFER,
  NCX_RT_LOCKSTEP_ENDLESS,
  NCX_RT_FIELD_DECLARE,
  NCX_RT_STEP_SOLVE,
  NCX_RT_STEP_ADD,
  NCX_RT_STEP_WIRING,
  NCX_RT_STEP_READ,
  NCX_RT_STEP_SUM,
  NCX_RT_STEP_ASSIGN,
  NCX_RT_SWEEP_RUN,
  NCX_RT_SWEEP_SPREAD,
  NCX_RT_SWEEP_NOTE,
  NCX_RT_REGION_ENTER,
  NCX_RT_REGION_LEAVE,
  NCX_RT_GUESS_FLOOR,
  NCX_RT_GUESS_ADVANCE,
  NCX_RT_GUESS_TAKE,
  NCX_RT_GHOST_STEP,
  NCX_RT_GHOST_BEGIN,
  NCX_RT_GHOST_END,
  NCX_RT_GHOST_LOAD,
  NCX_RT_GHOST_STORE,
  NCX_RT_GHOST_IMITATE,
  NCX_RT_GHOST_BRANCH,
  NCX_RT_STRETCH_TAKE,
  NCX_RT_CLAIM_BYTES,
  NCX_RT_CLAIM_BASIS,
  NCX_RT_CLAIM_LOOP,
  NCX_RT_TOUCH,
  NCX_RT_TOUCH_OBJECT,
  NCX_RT_TOUCH_ALL,
  NCX_RT_TOUCH_FORMAT,
  NCX_RT_STREAM_COPY,
  NCX_RT_STREAM_FILL,
  NCX_RT_CALL_NOTE,
  NCX_RT_CALLEE_REGISTER,
  NCX_RT_FOREIGN_ENTER,
  NCX_RT_FOREIGN_LEAVE,
  NCX_RT_ONCE_BEGIN,
  NCX_RT_ONCE_END,
  NCX_RT_ONCE_SHARE,
  NCX_RT_COUNT
};

void ncx_runtime_decls_register (const char *plugin_name);

/* The declaration of SYMBOL.  Asking for one ties the object file to the
   runtime of the chosen target.  */
tree ncx_runtime_decl (enum ncx_runtime_symbol symbol);

/* Did ncx_runtime_decl return DECL?  DECL may be NULL_TREE.  */
bool ncx_is_runtime_decl (tree decl);

#endif
