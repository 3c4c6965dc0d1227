/* GCC's headers, in an order that works, and every test of its version.
   Include isl and the standard library first: GCC poisons names they use.  */

#ifndef NCX_GCC_COMPAT_H
#define NCX_GCC_COMPAT_H

#define INCLUDE_ALGORITHM
#define INCLUDE_ARRAY
#define INCLUDE_FUNCTIONAL
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

/* clang-format off */
#include "gcc-plugin.h"
#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "tree.h"
#include "stringpool.h"
#include "attribs.h"
/* The C front end's headers choose the format of diagnostics, so they come
   before diagnostic.h.  Their symbols must be used through c-front.h.  */
#include "c-family/c-common.h"
#include "c-tree.h"
#include "c-family/c-pragma.h"
#include "diagnostic.h"
#include "gcc-rich-location.h"
#include "spellcheck.h"
#include "opts.h"
#include "flags.h"
#include "toplev.h"
#include "langhooks.h"
#include "context.h"
#include "tree-pass.h"
#include "pass_manager.h"
#include "dumpfile.h"
#include "dump-context.h"
#include "gimple.h"
#include "cfghooks.h"
#include "ssa.h"
#include "cgraph.h"
#include "fold-const.h"
#include "fold-const-call.h"
#include "stor-layout.h"
#include "varasm.h"
#include "output.h"
#include "debug.h"
#include "calls.h"
#include "builtins.h"
#include "internal-fn.h"
#include "alias.h"
#include "real.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "cfgloopmanip.h"
#include "tree-iterator.h"
#include "tree-nested.h"
#include "tree-eh.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-walk.h"
#include "gimple-predict.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-dfa.h"
#include "tree-inline.h"
#include "tree-into-ssa.h"
#include "tree-ssa.h"
#include "tree-ssa-address.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-manip.h"
#include "tree-ssa-loop-niter.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-propagate.h"
#include "tree-chrec.h"
#include "tree-scalar-evolution.h"
#include "cfgexpand.h"
#include "ipa-utils.h"
#include "alloc-pool.h"
#include "symbol-summary.h"
#include "sreal.h"
#if BUILDING_GCC_VERSION >= 14000
#include "ipa-cp.h"
#endif
#include "ipa-prop.h"
#include "ipa-fnsummary.h"
#include "ipa-inline.h"
#include "tree-pretty-print.h"
#include "gimple-pretty-print.h"
#include "asan.h"
/* clang-format on */

#if BUILDING_GCC_VERSION < 12000
#error "NCX needs GCC 12 or later"
#endif

#if BUILDING_GCC_VERSION < 13000
inline bool
array_ref_flexible_size_p (tree reference)
{
  return array_at_struct_end_p (reference);
}
#endif

#if BUILDING_GCC_VERSION < 14000
inline gimple *
last_nondebug_stmt (basic_block block)
{
  return last_stmt (block);
}
#endif

/* The C front end's OBJECT.NAME.  */

inline tree
ncx_c_member (location_t where, tree object, tree name)
{
#if BUILDING_GCC_VERSION < 13000
  return build_component_ref (where, object, name, where);
#else
  return build_component_ref (where, object, name, where, UNKNOWN_LOCATION);
#endif
}

#endif
