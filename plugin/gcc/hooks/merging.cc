/* Let one hook serve neighbouring accesses of a basic block.

       ncx_touch (&w1, &u[i + 1], 8, false);     ncx_touch (&w1, &u[i - 1], 24,
       x = u[i + 1];                                        false);
       ncx_touch (&w2, &u[i - 1], 8, false);  => x = u[i + 1];
       y = u[i - 1];                             y = u[i - 1];

   It is done where hooks are calls, as in the long bodies of stencils and cell
   models.  Each call there costs GCC a millisecond, since all floating values
   must be saved round it and all variables read again.

   Tests: testsuite/ncx.dg/mpi/merged-hooks.c.  */

#include "gcc/hooks/hooks.h"

#include "ncx-abi-launch.h"

namespace
{

/* The bytes that reads may span, with those between them.  */
const HOST_WIDE_INT max_span = 4096;

/* An address modulo 2^64: coefficients by the sorted numbers of the SSA names
   and variables that they multiply.  Nothing is optimised yet, so two accesses
   compute even the same subscript apart.  */
using polynomial = std::map<std::multiset<long>, unsigned HOST_WIDE_INT>;

/* How far definitions are followed, and the terms that a product may have.  */
const int max_depth = 10;
const size_t max_terms = 16;

polynomial expand (tree value, int depth);

/* Add A times B to SUM.  */

void
add_product (polynomial &sum, const polynomial &a, const polynomial &b)
{
  for (const auto &[a_factors, a_coefficient] : a)
    for (const auto &[b_factors, b_coefficient] : b)
      {
        std::multiset<long> factors = a_factors;
        factors.insert (b_factors.begin (), b_factors.end ());
        if (!(sum[factors] += a_coefficient * b_coefficient))
          sum.erase (factors);
      }
}

polynomial
constant (unsigned HOST_WIDE_INT value)
{
  return { { {}, value } };
}

/* Does STATEMENT compute what it would with unbounded integers, modulo 2^64?
 */

bool
is_exact (gassign *statement)
{
  tree type = TREE_TYPE (gimple_assign_lhs (statement));
  tree from = TREE_TYPE (gimple_assign_rhs1 (statement));

  if (!INTEGRAL_TYPE_P (from) && !POINTER_TYPE_P (from))
    return false;
  return TYPE_PRECISION (type) == 64
         || (gimple_assign_cast_p (statement)
                 ? types_compatible_p (type, from)
                 : TYPE_OVERFLOW_UNDEFINED (type));
}

/* Set RESULT to what STATEMENT computes, if that is a polynomial.  */

bool
expand_definition (gassign *statement, int depth, polynomial &result)
{
  tree_code code = gimple_assign_rhs_code (statement);
  tree second = gimple_assign_rhs2 (statement);
  bool is_copy = code == SSA_NAME || CONVERT_EXPR_CODE_P (code);

  if (!is_exact (statement)
      || !(is_copy || code == PLUS_EXPR || code == POINTER_PLUS_EXPR
           || code == MINUS_EXPR || code == MULT_EXPR))
    return false;
  result = expand (gimple_assign_rhs1 (statement), depth - !is_copy);
  if (code == MULT_EXPR)
    add_product (result, std::exchange (result, {}),
                 expand (second, depth - 1));
  else if (!is_copy)
    add_product (result, constant (code == MINUS_EXPR ? -1 : 1),
                 expand (second, depth - 1));
  return result.size () <= max_terms;
}

polynomial
expand (tree value, int depth)
{
  static long strangers;
  polynomial result;

  if (TREE_CODE (value) == INTEGER_CST)
    return constant (wi::to_widest (value).elt (0));
  if (TREE_CODE (value) == SSA_NAME)
    {
      gassign *definition = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
      if (definition && depth && expand_definition (definition, depth, result))
        return result;
      return { { { 2L * SSA_NAME_VERSION (value) }, 1 } };
    }

  poly_int64 offset;
  tree base
      = TREE_CODE (value) == ADDR_EXPR
            ? get_addr_base_and_unit_offset (TREE_OPERAND (value, 0), &offset)
            : NULL_TREE;
  if (!base || !DECL_P (base))
    return { { { --strangers }, 1 } };
  result = constant (offset.to_constant ());
  result[{ 2L * DECL_UID (base) + 1 }] = 1;
  return result;
}

/* The hook of ACCESS, which is to cover LOW up to HIGH from its ADDRESS.  */
struct range
{
  ncx_hooked_access access;
  polynomial address;
  HOST_WIDE_INT low, high;
};

/* A write voids the plans that rest on its bytes, so the hook of one covers
   nothing that is not written.  */

bool
may_join (const range &hook, HOST_WIDE_INT low, HOST_WIDE_INT high, bool write)
{
  if (hook.access.write)
    return write ? low <= hook.high && hook.low <= high
                 : hook.low <= low && high <= hook.high;
  return write ? low <= hook.low && hook.high <= high
               : MAX (high, hook.high) - MIN (low, hook.low) <= max_span;
}

/* Widen HOOK to cover LATER, if that can be done.  */

bool
absorb (range &hook, const range &later)
{
  polynomial distance = later.address;

  add_product (distance, constant (-1), hook.address);
  HOST_WIDE_INT low = distance[{}];
  if (distance.size () > 1 || absu_hwi (low) > max_span
      || !may_join (hook, low, low + later.high, later.access.write))
    return false;
  hook.low = MIN (hook.low, low);
  hook.high = MAX (hook.high, low + later.high);
  hook.access.write |= later.access.write;
  return true;
}

/* Is the assignment LATER sure to follow EARLIER, with no other hooks between
   them than those of operands?  */

bool
follows (gimple *later, gimple *earlier)
{
  if (gimple_bb (later) != gimple_bb (earlier) || !is_gimple_assign (later))
    return false;
  for (auto at = gsi_for_stmt (earlier); !gsi_end_p (at); gsi_next (&at))
    {
      gimple *statement = gsi_stmt (at);
      if (statement == later)
        return true;
      if (ncx_hook_may_shut_windows (statement))
        return false;
    }
  return false;
}

ncx_hooked_access
widened (const range &hook)
{
  ncx_hooked_access access = hook.access;

  access.address = ncx_hook_value (
      access.statement,
      fold_build_pointer_plus_hwi (access.address, hook.low));
  access.size = build_int_cst (size_type_node, hook.high - hook.low);
  return access;
}

} // namespace

void
ncx_hooks_merge (ncx_hooks &hooks)
{
  std::vector<range> kept;
  size_t first = 0; /* Of the hooks that still hold.  */
  gimple *last = nullptr;

  for (const ncx_hooked_access &access : hooks.accesses)
    {
      range own = { access, {}, 0, tree_to_shwi (access.size) };
      if (access.is_tested || !last || !follows (access.statement, last))
        first = kept.size ();
      last = access.is_tested ? nullptr : access.statement;
      if (last)
        own.address = expand (access.address, max_depth);
      if (std::any_of (kept.begin () + first, kept.end (),
                       [&] (range &hook) { return absorb (hook, own); }))
        continue;
      kept.push_back (own);
      first += kept.size () - first > NCX_LASTING_TOUCHES + 1;
    }
  hooks.accesses.clear ();
  for (const range &hook : kept)
    hooks.accesses.push_back (widened (hook));
}
