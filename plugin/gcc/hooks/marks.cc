/* Telling which functions have hooks.  A file defines the symbol ncx.built.F
   for each public function F, and callers refer to it weakly.  For calls
   through pointers, a constructor names to the runtime each function whose
   address the file takes.  It also names the file's static arrays, which a
   nest may know only by a pointer.  */

#include "gcc/hooks/hooks.h"

#include "gcc/runtime-decls.h"

static tree
mark_name (tree function)
{
  const char *name = targetm.strip_name_encoding (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (function)));

  return get_identifier ((std::string ("ncx.built.") + name).c_str ());
}

static tree
declare_mark (tree function)
{
  tree mark = build_decl (BUILTINS_LOCATION, VAR_DECL, mark_name (function),
                          char_type_node);

  TREE_PUBLIC (mark) = TREE_READONLY (mark) = TREE_ADDRESSABLE (mark) = true;
  DECL_ARTIFICIAL (mark) = TREE_USED (mark) = true;
  declare_weak (mark);
  /* The runtime looks for main's.  */
  DECL_VISIBILITY (mark) = MAIN_NAME_P (DECL_NAME (function))
                               ? VISIBILITY_DEFAULT
                               : DECL_VISIBILITY (function);
  DECL_VISIBILITY_SPECIFIED (mark) = true;
  return mark;
}

/* A weak function may be replaced, and an inline one that is not inlined is
   defined elsewhere.  */

bool
ncx_hook_is_local (tree decl)
{
  cgraph_node *node = cgraph_node::get (decl);

  if (!node || !node->ultimate_alias_target ()->has_gimple_body_p ()
      || node->ifunc_resolver)
    return false;
  if (DECL_EXTERNAL (decl))
    return lookup_attribute ("always_inline", DECL_ATTRIBUTES (decl));
  return !DECL_WEAK (decl);
}

tree
ncx_hook_mark (tree decl)
{
  varpool_node *node = varpool_node::get_for_asmname (mark_name (decl));

  if (!node)
    {
      tree mark = declare_mark (decl);
      DECL_EXTERNAL (mark) = true;
      node = varpool_node::get_create (mark);
    }
  return build_fold_addr_expr_with_type (node->decl, ptr_type_node);
}

static void
define_mark (tree function)
{
  tree mark = declare_mark (function);

  DECL_INITIAL (mark) = build_one_cst (char_type_node);
  varpool_node::get_create (mark)->externally_visible = true;
  ncx_hook_define (mark);
}

/* A statement that names FUNCTION to the runtime if it is safe to call
   unannounced.  */

static tree
build_registration (tree function)
{
  tree address = build_fold_addr_expr_with_type (function, ptr_type_node);
  tree call = build_call_expr (ncx_runtime_decl (NCX_RT_CALLEE_REGISTER), 1,
                               address);

  if (ncx_hook_is_local (function) || ncx_hook_is_inert (function))
    return call;
  return build3 (COND_EXPR, void_type_node,
                 build2 (NE_EXPR, boolean_type_node, ncx_hook_mark (function),
                         null_pointer_node),
                 call, NULL_TREE);
}

/* Is NODE a variable of this file that a nest may write through a pointer? The
   linker may give a weak or common one another size.  */

static bool
is_worth_naming (varpool_node *node)
{
  tree decl = node->decl;

  return node->definition && !node->alias && !DECL_EXTERNAL (decl)
         && (TREE_PUBLIC (decl) || TREE_ADDRESSABLE (decl))
         && AGGREGATE_TYPE_P (TREE_TYPE (decl)) && !TREE_READONLY (decl)
         && !DECL_ARTIFICIAL (decl) && !DECL_THREAD_LOCAL_P (decl)
         && !DECL_HARD_REGISTER (decl) && !DECL_WEAK (decl)
         && !DECL_COMMON (decl) && DECL_SIZE_UNIT (decl)
         && integer_nonzerop (DECL_SIZE_UNIT (decl));
}

static tree
build_naming (tree variable)
{
  return build_call_expr (
      ncx_runtime_decl (NCX_RT_VARIABLE_REGISTER), 2,
      build_fold_addr_expr_with_type (variable, ptr_type_node),
      fold_convert (size_type_node, DECL_SIZE_UNIT (variable)));
}

/* A program may give its own function or variable the name `getline' or
   `getdelim'.  The linker will send other files' uses of it to __wrap_NAME, so
   that must be the program's too.  */

static void
keep_from_wrapping (symtab_node *node)
{
  tree decl = node->decl;

  if (!TREE_PUBLIC (decl) || DECL_EXTERNAL (decl) || !node->definition
      || (VAR_P (decl) && DECL_COMMON (decl))
      || (strcmp (node->asm_name (), "getline") != 0
          && strcmp (node->asm_name (), "getdelim") != 0))
    return;

  std::string name = std::string ("__wrap_") + node->asm_name ();
  tree alias = build_decl (BUILTINS_LOCATION, TREE_CODE (decl),
                           get_identifier (name.c_str ()), TREE_TYPE (decl));
  TREE_PUBLIC (alias) = TREE_STATIC (alias) = DECL_WEAK (alias) = true;
  DECL_ARTIFICIAL (alias) = DECL_IGNORED_P (alias) = true;
  DECL_PRESERVE_P (alias) = true;

  symtab_node *made;
  if (VAR_P (decl))
    {
      set_decl_tls_model (alias, DECL_TLS_MODEL (decl));
      made = varpool_node::create_alias (alias, decl);
    }
  else
    made = cgraph_node::create_alias (alias, decl);
  made->resolve_alias (node);
  made->externally_visible = made->force_output = true;
}

/* The runtime cannot stand in front of libm, which comes earlier in a link.
   Nor can a sanitizer find its mmap, except as mmap64.  */

static void
send_to_runtime (symtab_node *node)
{
  static const char *const flag_functions[]
      = { "feclearexcept", "fegetenv", "fegetexceptflag",
          "feholdexcept",  "fesetenv", "fesetexceptflag",
          "fetestexcept" };

  if (!DECL_EXTERNAL (node->decl) || !DECL_IN_SYSTEM_HEADER (node->decl))
    return;

  std::string name = node->asm_name ();
  for (const char *function : flag_functions)
    if (name == function)
      symtab->change_decl_assembler_name (
          node->decl, get_identifier (("ncx_" + name).c_str ()));
  if (name == "mmap" && flag_sanitize)
    symtab->change_decl_assembler_name (node->decl, get_identifier ("mmap64"));
}

void
ncx_hook_publish ()
{
  tree registrations = NULL_TREE;
  cgraph_node *node;
  varpool_node *variable;
  symtab_node *symbol;

  FOR_EACH_FUNCTION (node)
    {
      tree decl = node->decl;
      if (lookup_attribute ("ncx kernel", DECL_ATTRIBUTES (decl)))
        continue;
      if (TREE_PUBLIC (decl) && !DECL_EXTERNAL (decl)
          && ncx_hook_is_local (decl))
        define_mark (decl);
      if (node->address_taken && !DECL_STATIC_CHAIN (decl))
        append_to_statement_list (build_registration (decl), &registrations);
    }
  FOR_EACH_VARIABLE (variable)
    if (is_worth_naming (variable))
      append_to_statement_list (build_naming (variable->decl), &registrations);
  FOR_EACH_SYMBOL (symbol)
    {
      keep_from_wrapping (symbol);
      send_to_runtime (symbol);
    }
  if (registrations)
    cgraph_build_static_cdtor ('I', registrations, DEFAULT_INIT_PRIORITY);
}
