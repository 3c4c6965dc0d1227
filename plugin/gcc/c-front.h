/* The symbols of the C front end that the plugin uses.  The other compilers
   lack them, and GCC resolves a plugin's symbols as it loads it, so they are
   weak.  A file that uses one must include this header.  */

#ifndef NCX_GCC_C_FRONT_H
#define NCX_GCC_C_FRONT_H

#include "gcc/compat.h"

/* A function's type without its default arguments, which a second declaration
   may not repeat.  */
template <typename Result, typename... Parameters>
Result (*ncx_without_defaults (Result (*) (Parameters...))) (Parameters...);

#define NCX_WEAK(name)                                                        \
  extern std::remove_pointer_t<decltype (ncx_without_defaults (name))> name   \
      __attribute__ ((weak))

NCX_WEAK (add_stmt);
NCX_WEAK (build_array_ref);
NCX_WEAK (build_binary_op);
NCX_WEAK (build_c_cast);
NCX_WEAK (build_component_ref);
NCX_WEAK (build_conditional_expr);
NCX_WEAK (build_external_ref);
NCX_WEAK (build_function_call);
NCX_WEAK (build_indirect_ref);
NCX_WEAK (build_unary_op);
NCX_WEAK (c_fully_fold);
NCX_WEAK (c_objc_common_truthvalue_conversion);
NCX_WEAK (c_register_pragma);
NCX_WEAK (c_register_pragma_with_expansion);
NCX_WEAK (c_sizeof_or_alignof_type);
NCX_WEAK (convert_lvalue_to_rvalue);
NCX_WEAK (current_stmt_tree);
NCX_WEAK (keep_next_level);
NCX_WEAK (lookup_name);
NCX_WEAK (lvalue_p);
NCX_WEAK (mark_exp_read);
NCX_WEAK (pragma_lex);
NCX_WEAK (push_stmt_list);
NCX_WEAK (xref_tag);

#undef NCX_WEAK

extern const char *pch_file __attribute__ ((weak));

#endif
