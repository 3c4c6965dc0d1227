/* Write the kernel of a rank-1 update (describe/update.c).  It is the usual
   one, with a way round the inner loop.

       for (i...)                        for (i..., trip++)
         {                                 {
           l = a[i][k] / p;                  l = a[i][k] / p;
           for (j...)              =>        if (piece->factors)
             a[i][j] -= l * s[j];              factors[trip] = l, reached...;
         }                                   else
                                               for (j...) ...;
                                           }  */

#include "gcc/emitting/update-kernel.h"

#include "describe/update.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/translate.h"

namespace
{

class update_kernel : public ncx_kernel_emitter
{
public:
  update_kernel (const ncx_plan *plan, const ncx_update_shape *shape,
                 ncx_arguments &arguments);

private:
  void go (const ncx_block *from, const ncx_block *to) override;
  void put (tree array, tree value);
  void add_way_round ();

  const ncx_update_shape *m_shape;
  tree m_factors, m_reached, m_trip;
};

update_kernel::update_kernel (const ncx_plan *plan,
                              const ncx_update_shape *shape,
                              ncx_arguments &arguments)
    : ncx_kernel_emitter (plan, arguments), m_shape (shape),
      m_factors (fetch (m_out.parameter (1), offsetof (ncx_piece, factors),
                        ptr_type_node)),
      m_reached (fetch (m_out.parameter (1), offsetof (ncx_piece, reached),
                        ptr_type_node)),
      m_trip (m_out.variable (long_integer_type_node))
{
}

/* Store VALUE in the present trip's element of ARRAY.  */

void
update_kernel::put (tree array, tree value)
{
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (value));
  tree offset = ncx_long_tree (MULT_EXPR, m_trip,
                               ncx_long_tree (int_size_in_bytes (type)));
  m_out.assign (
      ncx_slot_tree (fold_build_pointer_plus (array, offset), 0, type), value);
}

void
update_kernel::add_way_round ()
{
  tree usual = m_out.skip_unless (
      build2 (NE_EXPR, boolean_type_node, m_factors, null_pointer_node));
  NCX_FOR_EACH (op, m_shape->factor_ops)
    visit (op);
  put (m_factors, value (m_shape->factor));
  put (m_reached, boolean_true_node);
  go (m_shape->loop->header, m_shape->exit);
  m_out.land (usual);
}

void
update_kernel::go (const ncx_block *from, const ncx_block *to)
{
  if (to == m_body->root->header)
    m_out.assign (m_trip,
                  from == m_body->prologue
                      ? ncx_long_tree (0)
                      : ncx_long_tree (PLUS_EXPR, m_trip, ncx_long_tree (1)));
  if (to == m_shape->loop->header && from->loop != m_shape->loop)
    add_way_round ();
  ncx_kernel_emitter::go (from, to);
}

} // namespace

/* The runtime rounds each operation, as the kernel then does.  */

tree
ncx_update_kernel_build (const ncx_plan *plan, ncx_arguments &arguments)
{
  if (flag_fp_contract_mode != FP_CONTRACT_OFF
      || flag_unsafe_math_optimizations
      || targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT)
             == FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE)
    return NULL_TREE;
  const ncx_update_shape *shape = ncx_update_shape_find (plan);
  if (!shape)
    return NULL_TREE;
  ncx_update_shape_describe (shape, plan, arguments.nest);
  return update_kernel (plan, shape, arguments).build ();
}
