/* #pragma ncx field(a[:n][:m]) distribute(cyclic(k))  becomes

       ncx_field_declare (a, sizeof element, holds_addresses, 2,
                          { n, NCX_CYCLIC, k,  m, NCX_WHOLE, 1 }, file, line);
 */

#include "gcc/directives/field.h"

#include "gcc/c-front.h"
#include "gcc/generic.h"
#include "ncx-abi.h"
#include "gcc/runtime-decls.h"
#include "gcc/directives/storage-item.h"

struct distribution
{
  ncx_distribution kind;
  tree cycle;
  location_t where;
};

struct field_directive
{
  location_t where;
  std::vector<ncx_storage_item> arrays;
  std::vector<distribution> kinds;
};

static bool
check_static (const ncx_storage_item &array)
{
  auto is_constant
      = [] (tree expr) { return TREE_CODE (expr) == INTEGER_CST; };
  if (TREE_CODE (TREE_TYPE (array.designator)) != ARRAY_TYPE
      || !initializer_constant_valid_p (array.base, TREE_TYPE (array.base)))
    error_at (array.where, "a field at file scope must be a static array; "
                           "move the directive after the allocation");
  else if (!std::all_of (array.extents.begin (), array.extents.end (),
                         is_constant))
    error_at (array.where, "at file scope, extents must be constants");
  else
    return true;
  return false;
}

static bool
check_array (const ncx_storage_item &array)
{
  auto_diagnostic_group group;
  if (array.extents.empty ())
    error_at (array.where, "a field needs extents, as in %<%E[:n]%>",
              array.designator);
  else if (array.extents.size () > NCX_MAX_FIELD_RANK)
    error_at (array.where, "a field can have at most %d dimensions",
              NCX_MAX_FIELD_RANK);
  else if (!integer_zerop (array.first))
    error_at (array.where, "the sections of a field must start at 0");
  else if (current_function_decl || check_static (array))
    return true;
  ncx_item_show_declaration (array);
  return false;
}

static bool
parse_array (ncx_tokens &tokens, field_directive *field)
{
  ncx_storage_item array;
  if (!ncx_item_parse ({ tokens, NCX_EVALUATE_PLAINLY }, &array)
      || !check_array (array))
    return false;
  field->arrays.push_back (array);
  return true;
}

/* The (K) of cyclic, or error_mark_node.  All arrays share its value.  */

static tree
parse_cycle (ncx_tokens &tokens)
{
  location_t opened = tokens.next ().where, where = tokens.peek ().where;
  tree cycle
      = ncx_integer_parse ({ tokens, NCX_EVALUATE_PLAINLY }, "a block size");
  if (cycle == error_mark_node)
    return cycle;
  bool is_constant = TREE_CODE (cycle) == INTEGER_CST;
  if (is_constant && tree_int_cst_sgn (cycle) <= 0)
    error_at (where, "the block size of %<cyclic%> must be positive, not %E",
              cycle);
  else if (!is_constant && !current_function_decl)
    error_at (where, "at file scope, a block size must be a constant");
  else if (tokens.expect_closing (CPP_CLOSE_PAREN, opened))
    return save_expr (cycle);
  return error_mark_node;
}

static bool
parse_kind (ncx_tokens &tokens, field_directive *field)
{
  static const ncx_word names[] = {
    { "block", NCX_BLOCK }, { "cyclic", NCX_CYCLIC }, { "*", NCX_WHOLE }, {}
  };
  distribution parsed = { NCX_WHOLE, integer_one_node, tokens.peek ().where };
  if (!tokens.accept (CPP_MULT))
    {
      const ncx_word *name = tokens.expect_word (names, "distribution");
      if (!name)
        return false;
      parsed.kind = static_cast<ncx_distribution> (name->value);
    }
  if (parsed.kind == NCX_CYCLIC && tokens.at (CPP_OPEN_PAREN))
    parsed.cycle = parse_cycle (tokens);
  field->kinds.push_back (parsed);
  return parsed.cycle != error_mark_node;
}

/* (ITEM, ...), where PARSE_ITEM reads each into FIELD.  */

static bool
parse_list (ncx_tokens &tokens, field_directive *field,
            bool (*parse_item) (ncx_tokens &, field_directive *))
{
  location_t opened = tokens.peek ().where;
  if (!tokens.expect (CPP_OPEN_PAREN, "'('"))
    return false;
  do
    if (!parse_item (tokens, field))
      return false;
  while (tokens.accept (CPP_COMMA));
  return tokens.expect_closing (CPP_CLOSE_PAREN, opened);
}

static bool
check_ranks (const field_directive &field)
{
  for (const ncx_storage_item &array : field.arrays)
    if (field.kinds.size () > array.extents.size ())
      {
        auto_diagnostic_group group;
        error_at (field.kinds[array.extents.size ()].where,
                  "%<distribute%> has more kinds than %qE has extents",
                  array.designator);
        inform (array.where, "its extents are given here");
        return false;
      }
  return true;
}

static bool
parse_directive (ncx_tokens &tokens, field_directive *field)
{
  static const ncx_word clauses[] = { { "distribute", 0 }, {} };
  if (!parse_list (tokens, field, parse_array))
    return false;
  if (tokens.at (CPP_EOF))
    return true;
  return tokens.expect_word (clauses, "clause")
         && parse_list (tokens, field, parse_kind) && check_ranks (*field)
         && tokens.expect (CPP_EOF, "the end of the directive");
}

static distribution
kind_of (const field_directive &field, size_t dimension)
{
  if (dimension < field.kinds.size ())
    return field.kinds[dimension];
  return { dimension == 0 ? NCX_BLOCK : NCX_WHOLE, integer_one_node,
           field.where };
}

/* The address of a temporary array of struct ncx_dimension.  */

static tree
build_dimensions (const field_directive &field, const ncx_storage_item &array)
{
  static_assert (sizeof (ncx_dimension) == 3 * sizeof (int64_t));
  tree word = lang_hooks.types.type_for_size (64, false);
  vec<constructor_elt, va_gc> *words = NULL;
  for (size_t dimension = 0; dimension < array.extents.size (); dimension++)
    {
      distribution how = kind_of (field, dimension);
      for (tree value : { array.extents[dimension],
                          build_int_cst (word, how.kind), how.cycle })
        CONSTRUCTOR_APPEND_ELT (words, size_int (vec_safe_length (words)),
                                fold_convert (word, value));
    }
  tree type = build_array_type_nelts (word, words->length ());
  tree table
      = build4 (TARGET_EXPR, type, ncx_generic_temporary (type, "dimensions"),
                build_constructor (type, words), NULL_TREE, NULL_TREE);
  return build1 (ADDR_EXPR, build_pointer_type (type), table);
}

static tree
build_declaration (const field_directive &field, const ncx_storage_item &array)
{
  tree element = array.element_type;
  return build_call_expr_loc (
      field.where, ncx_runtime_decl (NCX_RT_FIELD_DECLARE), 7,
      ncx_item_address (array),
      fold_convert (size_type_node, unshare_expr (TYPE_SIZE_UNIT (element))),
      constant_boolean_node (ncx_type_holds_address (element),
                             boolean_type_node),
      build_int_cst (integer_type_node, array.extents.size ()),
      build_dimensions (field, array), ncx_generic_file (field.where),
      ncx_generic_line (field.where));
}

static tree
declare_constructor (location_t where)
{
  tree function = build_decl (
      where, FUNCTION_DECL, clone_function_name_numbered ("ncx", "field"),
      build_function_type_list (void_type_node, NULL_TREE));
  TREE_STATIC (function) = TREE_USED (function) = true;
  DECL_ARTIFICIAL (function) = DECL_IGNORED_P (function) = true;
  DECL_STATIC_CONSTRUCTOR (function) = true;
  DECL_RESULT (function)
      = build_decl (where, RESULT_DECL, NULL_TREE, void_type_node);
  DECL_CONTEXT (DECL_RESULT (function)) = function;
  DECL_INITIAL (function) = make_node (BLOCK);
  BLOCK_SUPERCONTEXT (DECL_INITIAL (function)) = function;
  return function;
}

static void
run_before_main (location_t where, tree body)
{
  tree function = declare_constructor (where);
  DECL_SAVED_TREE (function) = build3 (BIND_EXPR, void_type_node, NULL_TREE,
                                       body, DECL_INITIAL (function));
  push_struct_function (function);
  cfun->function_start_locus = cfun->function_end_locus = where;
  pop_cfun ();
  cgraph_node::finalize_function (function, true);
}

void
ncx_field_directive (ncx_tokens &tokens, location_t where)
{
  field_directive field = { where, {}, {} };
  if (!parse_directive (tokens, &field))
    return;

  tree calls = NULL_TREE;
  for (const ncx_storage_item &array : field.arrays)
    append_to_statement_list (build_declaration (field, array), &calls);
  if (current_function_decl)
    add_stmt (calls);
  else
    run_before_main (where, calls);
}
