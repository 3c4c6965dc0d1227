/* What kind of C statement a tree of the front end came from.  */

#include "gcc/directives/statement-shape.h"

/* The last statement of BODY, looking into cleanups; NULL_TREE if none.  */

static tree
last_statement (tree body)
{
  tree last = expr_last (body);
  if (last && TREE_CODE (last) == TRY_FINALLY_EXPR)
    return last_statement (TREE_OPERAND (last, 0));
  return last;
}

static bool
has_own_scope (tree statement)
{
  return ncx_statement_is_loop (statement)
         || TREE_CODE (statement) == COND_EXPR
         || TREE_CODE (statement) == SWITCH_STMT;
}

/* A statement's own scope has its location; a block has that of its brace.  So
   may an expression in it, which can get that of its line's first token.  */

tree
ncx_statement_core (tree statement)
{
  if (TREE_CODE (statement) != BIND_EXPR)
    return statement;
  tree last = last_statement (BIND_EXPR_BODY (statement));
  if (!last)
    return statement;
  if (!BIND_EXPR_BLOCK (statement))
    return ncx_statement_core (last);
  return has_own_scope (last)
                 && EXPR_LOCATION (last) == EXPR_LOCATION (statement)
             ? last
             : statement;
}

bool
ncx_statement_is_loop (tree core)
{
  return TREE_CODE (core) == FOR_STMT || TREE_CODE (core) == WHILE_STMT
         || TREE_CODE (core) == DO_STMT;
}

bool
ncx_statement_initialises (tree statement, tree loop)
{
  return TREE_CODE (loop) == FOR_STMT && EXPR_HAS_LOCATION (statement)
         && linemap_location_before_p (line_table, EXPR_LOCATION (loop),
                                       EXPR_LOCATION (statement));
}

/* Append what BODY does to STATEMENTS, looking into blocks.  */

static void
flatten (tree body, std::vector<tree> *statements)
{
  if (TREE_CODE (body) == BIND_EXPR)
    flatten (BIND_EXPR_BODY (body), statements);
  else if (TREE_CODE (body) == STATEMENT_LIST)
    for (tree statement : tsi_range (body))
      flatten (statement, statements);
  else if (TREE_CODE (body) != DEBUG_BEGIN_STMT && !IS_EMPTY_STMT (body))
    statements->push_back (body);
}

/* The for loop that is all of BODY, or NULL_TREE.  */

static tree
sole_loop (tree body)
{
  std::vector<tree> statements;
  flatten (body, &statements);
  if (statements.empty () || TREE_CODE (statements.back ()) != FOR_STMT)
    return NULL_TREE;

  tree loop = statements.back ();
  statements.pop_back ();
  for (tree statement : statements)
    if (!ncx_statement_initialises (statement, loop))
      return NULL_TREE;
  return loop;
}

int
ncx_statement_nest_depth (tree loop, tree *innermost)
{
  int depth = 0;
  for (; loop; loop = sole_loop (FOR_BODY (loop)), depth++)
    *innermost = loop;
  return depth;
}
