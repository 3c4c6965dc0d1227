/* The variables that stand for the spans of a slice.  The runtime never gets
   their addresses, so that GCC can keep them in registers.  */

#include "gcc/speculate/clone-emitter.h"

#include "gcc/reading/reader.h"
#include "gcc/emitting/translate.h"

/* Enough for any access that starts at an aligned place of a span.  */
static const int alignment = 16;

tree
ncx_clone_emitter::span_address (const ncx_span *span)
{
  return fold_build_pointer_plus_hwi (
      fold_convert (ptr_type_node, value (span->base)), span->low);
}

static tree
bytes_type (int64_t size)
{
  return build_array_type_nelts (char_type_node, size);
}

/* The start of the stage, with the type of SPAN's buffer.  */

tree
ncx_clone_emitter::staged (const ncx_span *span)
{
  if (!m_stage)
    m_stage = m_out.variable (
        build_array_type_nelts (uint64_type_node, NCX_MAX_SPAN / 8));
  return build2 (MEM_REF, TREE_TYPE (m_buffers.at (span).bytes),
                 ncx_take_address (m_stage),
                 build_zero_cst (build_pointer_type (char_type_node)));
}

void
ncx_clone_emitter::open_span (const ncx_span *span)
{
  buffer &own = m_buffers[span]
      = { m_out.variable (bytes_type (span->high - span->low)),
          keep (boolean_false_node), keep (boolean_false_node) };
  SET_DECL_ALIGN (own.bytes, alignment * BITS_PER_UNIT);
  suppress_warning (own.bytes);
}

void
ncx_clone_emitter::fill_span (const ncx_span *span)
{
  const buffer &own = m_buffers.at (span);
  tree stage = staged (span), filled = m_out.label ();
  jump_if (own.is_filled, filled);
  m_out.add (build_predict_expr (PRED_COLD_LABEL, NOT_TAKEN));
  m_out.add (imitate (NCX_IMITATE_FETCH,
                      { ncx_take_address (m_stage), span_address (span),
                        size_int (span->high - span->low) }));
  m_out.assign (own.bytes, stage);
  m_out.land (filled);
}

void
ncx_clone_emitter::close_span (const ncx_span *span)
{
  const buffer &own = m_buffers.at (span);
  tree unchanged = m_out.skip_unless (own.is_changed);
  m_out.assign (staged (span), own.bytes);
  m_out.add (imitate (NCX_IMITATE_MEMMOVE,
                      { span_address (span), ncx_take_address (m_stage),
                        size_int (span->high - span->low) }));
  m_out.land (unchanged);
}

/* OP's operands, with those that point into spans moved to their buffers,
   which are made ready.  A source comes first, in case it is also the target.
 */

std::vector<tree>
ncx_clone_emitter::operands_in_spans (const ncx_op *op)
{
  std::vector<tree> trees = operands (op);
  for (int i = op->effects.count - 1; i >= 0; i--)
    {
      const ncx_effect *effect = op->effects.at[i];
      int64_t offset;
      const ncx_span *span = ncx_effect_span (m_slice, effect, &offset);
      if (!span)
        continue;
      const buffer &own = m_buffers.at (span);
      if (!effect->is_write || effect->size < span->high - span->low)
        fill_span (span);
      m_out.assign (own.is_filled, boolean_true_node);
      if (effect->is_write)
        m_out.assign (own.is_changed, boolean_true_node);
      trees[effect->operand]
          = fold_build_pointer_plus_hwi (ncx_take_address (own.bytes), offset);
    }
  return trees;
}
