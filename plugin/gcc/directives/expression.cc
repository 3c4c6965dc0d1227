/* A precedence parser over the C front end's tree builders, which do the
   type checking.  Operands are values unless a function says otherwise.  */

#include "gcc/directives/expression.h"

#include "gcc/c-front.h"
#include "gcc/runtime-decls.h"
#include "gcc/directives/type-name.h"

static tree parse_conditional (ncx_parser parser);
static tree parse_unary (ncx_parser parser);

/* Is reading the lvalue EXPR safe whatever values the variables have?  */

static bool
is_part_of_variable (tree expr)
{
  while (TREE_CODE (expr) == COMPONENT_REF)
    expr = TREE_OPERAND (expr, 0);
  return DECL_P (expr);
}

/* The lvalue EXPR if that memory is mapped, otherwise a zero.  */

static tree
probed (location_t where, tree expr)
{
  tree address = build_unary_op (where, ADDR_EXPR, expr, false);
  if (error_operand_p (address))
    return error_mark_node;
  tree safe = build_call_expr_loc (
      where, ncx_runtime_decl (NCX_RT_ADDRESS_PROBE), 3,
      fold_convert (ptr_type_node, c_fully_fold (address, false, NULL)),
      fold_convert (size_type_node, TYPE_SIZE_UNIT (TREE_TYPE (expr))),
      boolean_false_node);
  return build_indirect_ref (where, fold_convert (TREE_TYPE (address), safe),
                             RO_UNARY_STAR);
}

static tree
harmless_read (location_t where, tree expr)
{
  tree type = TREE_TYPE (expr);
  if (!lvalue_p (expr) || TREE_CODE (type) == ARRAY_TYPE)
    return expr;
  if (TREE_THIS_VOLATILE (expr) || TYPE_ATOMIC (type))
    {
      error_at (where, "this clause cannot read a volatile or atomic object");
      return error_mark_node;
    }
  if (is_part_of_variable (expr) || !COMPLETE_TYPE_P (type)
      || AGGREGATE_TYPE_P (type))
    return expr;
  return probed (where, expr);
}

tree
ncx_designator_value (ncx_parser parser, location_t where, tree expr)
{
  if (!error_operand_p (expr) && parser.evaluation == NCX_EVALUATE_HARMLESSLY)
    expr = harmless_read (where, expr);
  if (error_operand_p (expr))
    return error_mark_node;
  c_expr operand = {};
  operand.value = expr;
  return convert_lvalue_to_rvalue (where, operand, true, true).value;
}

static tree
parse_value (ncx_parser parser, tree (*parse) (ncx_parser))
{
  location_t where = parser.tokens.peek ().where;
  return ncx_designator_value (parser, where, parse (parser));
}

/* INNER, if the bracket opened at OPENED is now closed by TYPE.  */

static tree
closed (ncx_parser parser, tree inner, cpp_ttype type, location_t opened)
{
  if (inner == error_mark_node || !parser.tokens.expect_closing (type, opened))
    return error_mark_node;
  return inner;
}

static tree
parse_primary (ncx_parser parser)
{
  const ncx_token &token = parser.tokens.peek ();
  tree type;
  if (parser.tokens.accept (CPP_NUMBER) || parser.tokens.accept (CPP_CHAR))
    return token.value;
  if (parser.tokens.accept (CPP_OPEN_PAREN))
    return closed (parser, parse_conditional (parser), CPP_CLOSE_PAREN,
                   token.where);
  if (!ncx_type_name_starts (token) && parser.tokens.accept (CPP_NAME))
    return build_external_ref (token.where, token.value, false, &type);
  parser.tokens.report_expected ("an expression");
  return error_mark_node;
}

/* Do the square brackets that open next hold a colon of their own?  */

static bool
at_section (const ncx_tokens &tokens)
{
  int depth = 0, questions = 0;
  for (unsigned ahead = 0; tokens.peek (ahead).type != CPP_EOF; ahead++)
    {
      cpp_ttype type = tokens.peek (ahead).type;
      depth += (type == CPP_OPEN_SQUARE) - (type == CPP_CLOSE_SQUARE);
      if (depth == 0)
        break;
      if (depth == 1)
        questions += (type == CPP_QUERY) - (type == CPP_COLON);
      if (questions < 0)
        return true;
    }
  return false;
}

static tree
parse_subscript (ncx_parser parser, tree array)
{
  location_t where = parser.tokens.next ().where;
  if (TREE_CODE (TREE_TYPE (array)) != ARRAY_TYPE)
    array = ncx_designator_value (parser, where, array);
  tree index = closed (parser, parse_value (parser, parse_conditional),
                       CPP_CLOSE_SQUARE, where);
  return build_array_ref (where, array, index);
}

static tree
parse_member (ncx_parser parser, tree object)
{
  const ncx_token &selector = parser.tokens.next ();
  if (selector.type == CPP_DEREF)
    object = build_indirect_ref (
        selector.where, ncx_designator_value (parser, selector.where, object),
        RO_ARROW);
  const ncx_token &name = parser.tokens.peek ();
  if (error_operand_p (object)
      || !parser.tokens.expect (CPP_NAME, "the name of a member"))
    return error_mark_node;
  return ncx_c_member (name.where, object, name.value);
}

/* The arguments as a TREE_LIST, after the parenthesis at OPENED.  */

static tree
parse_arguments (ncx_parser parser, location_t opened)
{
  tree arguments = NULL_TREE;
  if (!parser.tokens.at (CPP_CLOSE_PAREN))
    do
      {
        tree argument = parse_value (parser, parse_conditional);
        if (error_operand_p (argument))
          return error_mark_node;
        arguments = tree_cons (NULL_TREE, argument, arguments);
      }
    while (parser.tokens.accept (CPP_COMMA));
  return closed (parser, nreverse (arguments), CPP_CLOSE_PAREN, opened);
}

static tree
parse_call (ncx_parser parser, tree function)
{
  location_t where = parser.tokens.next ().where;
  if (parser.evaluation == NCX_EVALUATE_HARMLESSLY || !current_function_decl)
    {
      error_at (where, "this clause cannot call a function; put the result "
                       "in a variable first");
      return error_mark_node;
    }
  tree arguments = parse_arguments (parser, where);
  if (arguments == error_mark_node)
    return error_mark_node;
  mark_exp_read (function);
  return build_function_call (where, function, arguments);
}

/* Not a value.  */

static tree
parse_postfix (ncx_parser parser)
{
  ncx_tokens &tokens = parser.tokens;
  tree expr = parse_primary (parser);
  while (!error_operand_p (expr))
    if (tokens.at (CPP_OPEN_SQUARE) && !at_section (tokens))
      expr = parse_subscript (parser, expr);
    else if (tokens.at (CPP_DOT) || tokens.at (CPP_DEREF))
      expr = parse_member (parser, expr);
    else if (tokens.at (CPP_OPEN_PAREN))
      expr = parse_call (parser, expr);
    else
      return expr;
  return error_mark_node;
}

static bool
at_parenthesised_type (const ncx_tokens &tokens)
{
  return tokens.at (CPP_OPEN_PAREN) && ncx_type_name_starts (tokens.peek (1));
}

static tree
parse_parenthesised_type (ncx_parser parser)
{
  location_t where = parser.tokens.next ().where;
  return closed (parser, ncx_type_name_parse (parser.tokens), CPP_CLOSE_PAREN,
                 where);
}

static tree
parse_cast (ncx_parser parser)
{
  location_t where = parser.tokens.peek ().where;
  tree type = parse_parenthesised_type (parser);
  if (type == error_mark_node)
    return error_mark_node;
  return build_c_cast (where, type, parse_value (parser, parse_unary));
}

/* The type of an operand that is not evaluated.  */

static tree
parse_operand_type (ncx_parser parser)
{
  if (at_parenthesised_type (parser.tokens))
    return parse_parenthesised_type (parser);
  tree operand = parse_unary ({ parser.tokens, NCX_EVALUATE_PLAINLY });
  if (error_operand_p (operand))
    return error_mark_node;
  mark_exp_read (operand);
  return TREE_TYPE (operand);
}

static tree
parse_sizeof (ncx_parser parser)
{
  location_t where = parser.tokens.next ().where;
  tree type = parse_operand_type (parser);
  return type == error_mark_node ? type : c_sizeof (where, type);
}

static tree
parse_prefix (ncx_parser parser, tree_code code)
{
  location_t where = parser.tokens.next ().where;
  tree operand = code == ADDR_EXPR ? parse_unary (parser)
                                   : parse_value (parser, parse_unary);
  if (error_operand_p (operand))
    return error_mark_node;
  mark_exp_read (operand);
  if (code == INDIRECT_REF)
    return build_indirect_ref (where, operand, RO_UNARY_STAR);
  return build_unary_op (where, code, operand, false);
}

/* Not a value.  */

static tree
parse_unary (ncx_parser parser)
{
  static const std::pair<cpp_ttype, tree_code> prefixes[] = {
    { CPP_PLUS, CONVERT_EXPR },  { CPP_MINUS, NEGATE_EXPR },
    { CPP_COMPL, BIT_NOT_EXPR }, { CPP_NOT, TRUTH_NOT_EXPR },
    { CPP_MULT, INDIRECT_REF },  { CPP_AND, ADDR_EXPR },
  };
  for (auto [type, code] : prefixes)
    if (parser.tokens.at (type))
      return parse_prefix (parser, code);
  if (parser.tokens.at_word ("sizeof"))
    return parse_sizeof (parser);
  if (at_parenthesised_type (parser.tokens))
    return parse_cast (parser);
  return parse_postfix (parser);
}

struct binary_operator
{
  cpp_ttype type;
  tree_code code;
  int precedence;
};

static const binary_operator *
binary_operator_at (const ncx_tokens &tokens)
{
  static const binary_operator operators[] = {
    { CPP_OR_OR, TRUTH_ORIF_EXPR, 1 }, { CPP_AND_AND, TRUTH_ANDIF_EXPR, 2 },
    { CPP_OR, BIT_IOR_EXPR, 3 },       { CPP_XOR, BIT_XOR_EXPR, 4 },
    { CPP_AND, BIT_AND_EXPR, 5 },      { CPP_EQ_EQ, EQ_EXPR, 6 },
    { CPP_NOT_EQ, NE_EXPR, 6 },        { CPP_LESS, LT_EXPR, 7 },
    { CPP_GREATER, GT_EXPR, 7 },       { CPP_LESS_EQ, LE_EXPR, 7 },
    { CPP_GREATER_EQ, GE_EXPR, 7 },    { CPP_LSHIFT, LSHIFT_EXPR, 8 },
    { CPP_RSHIFT, RSHIFT_EXPR, 8 },    { CPP_PLUS, PLUS_EXPR, 9 },
    { CPP_MINUS, MINUS_EXPR, 9 },      { CPP_MULT, MULT_EXPR, 10 },
    { CPP_DIV, TRUNC_DIV_EXPR, 10 },   { CPP_MOD, TRUNC_MOD_EXPR, 10 },
  };
  for (const binary_operator &known : operators)
    if (tokens.at (known.type))
      return &known;
  return NULL;
}

/* DIVISOR if it is positive, and otherwise 1: both 0 and -1 can trap, and no
   size or subscript has a use for the others.  */

static tree
harmless_divisor (tree divisor)
{
  tree type = TREE_TYPE (divisor);
  if (!INTEGRAL_TYPE_P (type))
    return divisor;
  return fold_build2 (MAX_EXPR, type, c_fully_fold (divisor, false, NULL),
                      build_one_cst (type));
}

static tree
combine (ncx_parser parser, location_t where, tree_code code, tree left,
         tree right)
{
  if (error_operand_p (left) || error_operand_p (right))
    return error_mark_node;
  if (parser.evaluation == NCX_EVALUATE_HARMLESSLY
      && (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR))
    right = harmless_divisor (right);
  return build_binary_op (where, code, left, right, true);
}

/* Operators that bind more tightly than FLOOR.  Not a value.  */

static tree
parse_binary (ncx_parser parser, int floor)
{
  tree left = parse_unary (parser);
  const binary_operator *op;
  while (!error_operand_p (left) && (op = binary_operator_at (parser.tokens))
         && op->precedence > floor)
    {
      location_t where = parser.tokens.next ().where;
      left = ncx_designator_value (parser, where, left);
      tree right = ncx_designator_value (
          parser, where, parse_binary (parser, op->precedence));
      left = combine (parser, where, op->code, left, right);
    }
  return left;
}

/* Not a value.  */

static tree
parse_conditional (ncx_parser parser)
{
  tree test = parse_binary (parser, 0);
  location_t where = parser.tokens.peek ().where;
  if (error_operand_p (test) || !parser.tokens.accept (CPP_QUERY))
    return test;

  test = ncx_designator_value (parser, where, test);
  tree yes = parse_value (parser, parse_conditional);
  if (error_operand_p (test) || error_operand_p (yes)
      || !parser.tokens.expect (CPP_COLON, "':'"))
    return error_mark_node;
  tree no = parse_value (parser, parse_conditional);
  test = c_objc_common_truthvalue_conversion (where, test);
  if (error_operand_p (test) || error_operand_p (no))
    return error_mark_node;
  return build_conditional_expr (where, test, false, yes, NULL_TREE, where, no,
                                 NULL_TREE, where);
}

tree
ncx_integer_parse (ncx_parser parser, const char *what)
{
  location_t where = parser.tokens.peek ().where;
  tree value = parse_value (parser, parse_conditional);
  if (error_operand_p (value))
    return error_mark_node;
  if (INTEGRAL_TYPE_P (TREE_TYPE (value)))
    return c_fully_fold (value, false, NULL);

  auto_diagnostic_group group;
  error_at (where, "%s must be an integer, not %qT", what, TREE_TYPE (value));
  if (DECL_P (value))
    inform (DECL_SOURCE_LOCATION (value), "%qD is declared here", value);
  return error_mark_node;
}

tree
ncx_designator_parse (ncx_parser parser)
{
  tree expr = parse_unary (parser);
  return error_operand_p (expr) ? error_mark_node : expr;
}
