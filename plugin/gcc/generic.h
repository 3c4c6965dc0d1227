/* Small pieces of GENERIC that the lowering of directives shares.  */

#ifndef NCX_GCC_GENERIC_H
#define NCX_GCC_GENERIC_H

#include "gcc/compat.h"

/* The file of WHERE as a void *, and its line as an int.  */

inline tree
ncx_generic_file (location_t where)
{
  const char *file = LOCATION_FILE (where);
  return fold_convert (ptr_type_node,
                       build_string_literal (strlen (file) + 1, file));
}

inline tree
ncx_generic_line (location_t where)
{
  return build_int_cst (integer_type_node, LOCATION_LINE (where));
}

/* A variable that the runtime is given the address of.  */

inline tree
ncx_generic_temporary (tree type, const char *name)
{
  tree variable = create_tmp_var_raw (type, name);
  TREE_ADDRESSABLE (variable) = true;
  return variable;
}

/* Is TYPE a pointer, or has it one among its members or elements?  */

inline bool
ncx_type_holds_address (tree type)
{
  type = strip_array_types (type);
  if (RECORD_OR_UNION_TYPE_P (type))
    for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
      if (TREE_CODE (field) == FIELD_DECL
          && ncx_type_holds_address (TREE_TYPE (field)))
        return true;
  return POINTER_TYPE_P (type);
}

#endif
