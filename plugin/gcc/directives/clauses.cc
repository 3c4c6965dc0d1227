/* The clauses of the directives that mark a statement.  */

#include "gcc/directives/clauses.h"

#include "gcc/directives/storage-item.h"

static const ncx_word clause_names[] = {
  { "reduction", NCX_CLAUSE_REDUCTION },
  { "private", NCX_CLAUSE_PRIVATE },
  { "independent", NCX_CLAUSE_INDEPENDENT },
  { "unordered", NCX_CLAUSE_UNORDERED },
  { "state", NCX_CLAUSE_STATE },
  { "out", NCX_CLAUSE_OUT },
};

/* ERROR_MARK after an error.  */

static tree_code
parse_operator (ncx_tokens &tokens)
{
  static const std::pair<cpp_ttype, tree_code> symbols[] = {
    { CPP_PLUS, PLUS_EXPR },           { CPP_MINUS, PLUS_EXPR },
    { CPP_MULT, MULT_EXPR },           { CPP_AND, BIT_AND_EXPR },
    { CPP_OR, BIT_IOR_EXPR },          { CPP_XOR, BIT_XOR_EXPR },
    { CPP_AND_AND, TRUTH_ANDIF_EXPR }, { CPP_OR_OR, TRUTH_ORIF_EXPR },
  };
  static const ncx_word names[]
      = { { "min", MIN_EXPR }, { "max", MAX_EXPR }, {} };

  for (auto [type, code] : symbols)
    if (tokens.accept (type))
      return code;
  if (tokens.at (CPP_NAME) && tokens.peek (1).type != CPP_COLON)
    {
      tokens.report_expected ("an operator and a colon, such as '+:',");
      return ERROR_MARK;
    }
  const ncx_word *name = tokens.expect_word (names, "reduction operator");
  return name ? static_cast<tree_code> (name->value) : ERROR_MARK;
}

static tree
innermost_element (tree type)
{
  while (TREE_CODE (type) == ARRAY_TYPE)
    type = TREE_TYPE (type);
  return type;
}

static bool
operator_applies (tree_code code, tree type)
{
  if (TREE_CODE (type) == RECORD_TYPE)
    {
      for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
        if (operator_applies (code, innermost_element (TREE_TYPE (field))))
          return true;
      return false;
    }
  if (code == BIT_AND_EXPR || code == BIT_IOR_EXPR || code == BIT_XOR_EXPR)
    return INTEGRAL_TYPE_P (type);
  if (TREE_CODE (type) == COMPLEX_TYPE)
    return code != MIN_EXPR && code != MAX_EXPR;
  return INTEGRAL_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (type);
}

/* Can the statement update ITEM, with CODE if that is an operator?  */

static bool
check_item (const ncx_storage_item &item, tree_code code)
{
  auto_diagnostic_group group;
  tree type = innermost_element (item.element_type);
  if (TYPE_READONLY (type))
    error_at (item.where, "%qE is read-only", item.designator);
  else if (code == ERROR_MARK || code == NOP_EXPR
           || operator_applies (code, type))
    return true;
  else if (POINTER_TYPE_P (type) && item.extents.empty ())
    error_at (item.where,
              "%qE is a pointer; give the array%'s extent, as in %<%E[:n]%>",
              item.designator, item.designator);
  else
    error_at (item.where, "this reduction operator does not apply to %qT",
              type);
  ncx_item_show_declaration (item);
  return false;
}

static bool
add_by_address (const ncx_storage_item &item, ncx_clause_variable variable,
                ncx_request *request)
{
  tree address = ncx_item_address (item);
  if (address == error_mark_node)
    return false;
  /* The marker's first argument is the directive's number.  */
  variable.argument = request->operands.size () + 1;
  request->operands.push_back (address);
  request->operands.push_back (ncx_item_size (item));
  if (item.has_rows)
    request->operands.push_back (
        fold_convert (size_type_node, item.extents[0]));
  request->directive->variables.safe_push (variable);
  return true;
}

static bool
add_by_name (const ncx_storage_item &item, ncx_clause_variable variable,
             ncx_request *request)
{
  variable.uid = DECL_UID (item.designator);
  for (const ncx_clause_variable &earlier : request->directive->variables)
    if (earlier.uid == variable.uid)
      {
        error_at (item.where, "%qE is named twice", item.designator);
        return false;
      }
  request->directive->variables.safe_push (variable);
  return true;
}

static bool
parse_variable (ncx_tokens &tokens, tree_code code, ncx_request *request)
{
  ncx_storage_item item;
  bool is_reduced = code != ERROR_MARK && code != NOP_EXPR;
  if (!ncx_item_parse ({ tokens, NCX_EVALUATE_HARMLESSLY }, &item, is_reduced)
      || !check_item (item, code))
    return false;

  bool is_section
      = !item.extents.empty () || TREE_CODE (item.element_type) == ARRAY_TYPE;
  tree_code kind = TREE_CODE (innermost_element (item.element_type));
  ncx_clause_variable variable
      = { code,
          -1,
          -1,
          is_section,
          is_reduced && (kind == RECORD_TYPE || kind == COMPLEX_TYPE),
          item.has_rows };
  if (!request->is_once && !is_section && POINTER_TYPE_P (item.element_type))
    warning_at (item.where, 0,
                "%s is the pointer itself; add extents, as in "
                "%<p[:n]%>, for what it points to",
                code == NOP_EXPR ? "what is private" : "the state");
  if (code != ERROR_MARK && !is_section && DECL_P (item.designator)
      && !AGGREGATE_TYPE_P (item.element_type))
    return add_by_name (item, variable, request);
  return add_by_address (item, variable, request);
}

/* The (VARS) of CLAUSE, or (OP: VARS) for a reduction.  */

static bool
parse_variables (ncx_tokens &tokens, int clause, ncx_request *request)
{
  bool has_operator = clause == NCX_CLAUSE_REDUCTION;
  location_t opened = tokens.peek ().where;
  if (!tokens.expect (CPP_OPEN_PAREN, "'('"))
    return false;
  tree_code code = has_operator                   ? parse_operator (tokens)
                   : clause == NCX_CLAUSE_PRIVATE ? NOP_EXPR
                                                  : ERROR_MARK;
  if (has_operator
      && (code == ERROR_MARK || !tokens.expect (CPP_COLON, "':'")))
    return false;
  do
    if (!parse_variable (tokens, code, request))
      return false;
  while (tokens.accept (CPP_COMMA));
  return tokens.expect_closing (CPP_CLOSE_PAREN, opened);
}

static bool
parse_depth (ncx_tokens &tokens, ncx_directive *directive)
{
  location_t opened = tokens.next ().where, where = tokens.peek ().where;
  tree depth = ncx_integer_parse ({ tokens, NCX_EVALUATE_PLAINLY },
                                  "the number of loops");
  if (depth == error_mark_node)
    return false;
  if (!tree_fits_shwi_p (depth)
      || !IN_RANGE (tree_to_shwi (depth), 1, INT_MAX))
    {
      error_at (where, "the number of loops must be a positive constant");
      return false;
    }
  directive->lockstep_depth = tree_to_shwi (depth);
  return tokens.expect_closing (CPP_CLOSE_PAREN, opened);
}

static bool
set_once (bool *flag, const ncx_token &clause)
{
  if (*flag)
    {
      error_at (clause.where, "%qE is given twice", clause.value);
      return false;
    }
  return *flag = true;
}

/* An enum ncx_clause, or 0 after an error.  */

static int
parse_clause_name (ncx_tokens &tokens, unsigned allowed, const char *directive)
{
  std::vector<ncx_word> table;
  for (const ncx_word &name : clause_names)
    if (allowed & name.value)
      table.push_back (name);
  if (table.empty ())
    {
      error_at (tokens.peek ().where, "%<#pragma %s%> takes no clauses",
                directive);
      return 0;
    }
  table.push_back ({});
  const ncx_word *name = tokens.expect_word (table.data (), "clause");
  return name ? name->value : 0;
}

static bool
parse_clause (ncx_tokens &tokens, unsigned allowed, ncx_request *request)
{
  const ncx_token &token = tokens.peek ();
  int clause = parse_clause_name (tokens, allowed, request->name.c_str ());
  if (!clause)
    return false;
  if (clause == NCX_CLAUSE_INDEPENDENT)
    return set_once (&request->directive->independent, token);
  if (clause == NCX_CLAUSE_UNORDERED)
    return set_once (&request->directive->unordered, token);
  return parse_variables (tokens, clause, request);
}

static bool
check_state (unsigned allowed, const ncx_directive &directive)
{
  for (const ncx_clause_variable &variable : directive.variables)
    if (allowed & NCX_CLAUSE_STATE
        && (variable.code == ERROR_MARK) != directive.unordered)
      {
        error_at (directive.location,
                  directive.unordered
                      ? "%<unordered%> takes no %<reduction%> or %<private%>"
                      : "%<state%> needs %<unordered%>");
        return false;
      }
  return true;
}

bool
ncx_clauses_parse (ncx_tokens &tokens, unsigned allowed, ncx_request *request)
{
  if ((allowed & NCX_CLAUSE_DEPTH) && tokens.at (CPP_OPEN_PAREN)
      && !parse_depth (tokens, request->directive.get ()))
    return false;
  /* As in OpenMP, commas may separate clauses.  */
  for (bool first = true; !tokens.at (CPP_EOF); first = false)
    {
      if (!first)
        tokens.accept (CPP_COMMA);
      if (!parse_clause (tokens, allowed, request))
        return false;
    }
  return check_state (allowed, *request->directive);
}
