/* Two accesses are compared tree by tree.  They must be alike, except that
   terms which are linear in one counter may differ by a constant:

       a[i + 1][2 * j]  and  a[i][2 * j + 4]   =>   i by 1, j by -2  */

#include "gcc/directives/openmp/subscripts.h"

namespace
{

/* FACTOR * COUNTER + CONSTANT; COUNTER is NULL in a constant.  */
struct linear_term
{
  tree counter;
  HOST_WIDE_INT factor, constant;
};

/* Numbers stay small enough that products of two cannot overflow.  */

bool
is_small (HOST_WIDE_INT number)
{
  return IN_RANGE (number, -INT_MAX, INT_MAX);
}

bool
read_linear (const ncx_access_scope &scope, tree node, linear_term *term)
{
  tree_code code = TREE_CODE (node);
  linear_term a, b;
  if (code == INTEGER_CST && cst_and_fits_in_hwi (node))
    *term = { NULL_TREE, 0, int_cst_value (node) };
  else if (scope.counters.count (node))
    *term = { node, 1, 0 };
  else if (CONVERT_EXPR_CODE_P (code) && INTEGRAL_TYPE_P (TREE_TYPE (node)))
    return read_linear (scope, TREE_OPERAND (node, 0), term);
  else if ((code != PLUS_EXPR && code != MINUS_EXPR && code != MULT_EXPR)
           || !read_linear (scope, TREE_OPERAND (node, 0), &a)
           || !read_linear (scope, TREE_OPERAND (node, 1), &b)
           || (a.counter && b.counter))
    return false;
  else if (code == MULT_EXPR)
    *term = { a.counter ? a.counter : b.counter,
              a.factor * b.constant + b.factor * a.constant,
              a.constant * b.constant };
  else
    {
      int sign = code == PLUS_EXPR ? 1 : -1;
      *term = { a.counter ? a.counter : b.counter, a.factor + sign * b.factor,
                a.constant + sign * b.constant };
    }
  return is_small (term->factor) && is_small (term->constant);
}

bool
terms_coincide (linear_term a, linear_term b, ncx_shifts *shifts)
{
  HOST_WIDE_INT gap = a.constant - b.constant;
  if (a.counter != b.counter || a.factor != b.factor)
    return false;
  if (!a.factor)
    return !gap;
  return gap % a.factor == 0
         && shifts->emplace (a.counter, gap / a.factor).first->second
                == gap / a.factor;
}

} // namespace

bool
ncx_accesses_coincide (const ncx_access_scope &scope, tree first, tree second,
                       ncx_shifts *shifts)
{
  linear_term a, b;
  if (!first || !second)
    return first == second;
  if (read_linear (scope, first, &a) && read_linear (scope, second, &b))
    return terms_coincide (a, b, shifts);
  if (TREE_CODE (first) != TREE_CODE (second))
    return false;
  /* A SAVE_EXPR that both share is the size of a variable-length array.  */
  if (TREE_CODE (first) == FIELD_DECL
      || (TREE_CODE (first) == SAVE_EXPR && first == second
          && TYPE_UNSIGNED (TREE_TYPE (first))))
    return first == second;
  if (DECL_P (first))
    return first == second && scope.is_fixed (first);
  if (!EXPR_P (first) || TREE_CODE (first) == CALL_EXPR
      || TREE_CODE_CLASS (TREE_CODE (first)) == tcc_statement
      || (TREE_CODE_CLASS (TREE_CODE (first)) == tcc_expression
          && TREE_CODE (first) != ADDR_EXPR && TREE_CODE (first) != SAVE_EXPR))
    return false;
  for (int i = 0; i < TREE_OPERAND_LENGTH (first); i++)
    if (!ncx_accesses_coincide (scope, TREE_OPERAND (first, i),
                                TREE_OPERAND (second, i), shifts))
      return false;
  return true;
}
