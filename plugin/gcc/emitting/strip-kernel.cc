/* The innermost loop of the box goes a strip at a time.  A small kernel first
   asks the runtime whether strips pay, and otherwise calls a plain one.  A
   large one has no plain version, which would double the time to compile it
   for no gain: beside its work, the start of a strip costs little.  */

#include "gcc/emitting/strip-kernel.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/lanes.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"
#include "ncx-abi-libm.h"

namespace
{

const int cache_line = 64, into_second_level = 2;
const int many_operations = 300;

tree
plus (tree a, tree b)
{
  return ncx_long_tree (PLUS_EXPR, a, b);
}

tree
times (tree a, tree b)
{
  return ncx_long_tree (MULT_EXPR, a, b);
}

class strip_kernel : ncx_in_strips<ncx_kernel_emitter>
{
public:
  strip_kernel (const ncx_plan *plan, ncx_arguments &arguments,
                const ncx_stages *stages, int width);
  tree build (tree plain, bool is_exact);

private:
  void add_block (const ncx_block *block) override;
  void enter_lane (tree lane) override;
  void leave_stage (int number) override;

  bool
  stays_whole (const ncx_loop *loop) const override
  {
    return !is_cut (loop);
  }

  tree
  shift_for (const ncx_effect *effect) override
  {
    return effect->shift ? NULL_TREE : shift_of (effect->reference);
  }

  tree trips_from (tree first) const;
  tree induction_at (const ncx_op *phi, tree trips);

  tree m_first; /* The counter of the strip's first lane.  */
};

strip_kernel::strip_kernel (const ncx_plan *plan, ncx_arguments &arguments,
                            const ncx_stages *stages, int width)
    : ncx_in_strips (stages, width, plan, arguments),
      m_first (m_out.variable (long_integer_type_node))
{
}

/* The trips of the innermost loop from the counter FIRST on.  */

tree
strip_kernel::trips_from (tree first) const
{
  const box_loop &box = m_box.back ();
  return ncx_long_tree (CEIL_DIV_EXPR,
                        ncx_long_tree (MINUS_EXPR, box.end, first), box.step);
}

/* PLAIN, unless it is null, is the kernel for when strips cannot run.  If
   they are there only for speed, as IS_EXACT says, they must also pay.  */

tree
strip_kernel::build (tree plain, bool is_exact)
{
  tree pays = ncx_library_call ("ncx_strips_pay", boolean_type_node,
                                { trips_from (m_box.back ().first) });
  if (plain)
    defer_to (plain, is_exact
                         ? ncx_test_tree (EQ_EXPR, pays, integer_zero_node)
                         : NULL_TREE);
  adopt_scratch ([this] (const ncx_private_array *array) {
    return m_shifts[array->number];
  });
  return ncx_kernel_emitter::build ();
}

/* The induction PHI, TRIPS after the start of the strip.  */

tree
strip_kernel::induction_at (const ncx_op *phi, tree trips)
{
  return ncx_advance_tree (incoming (phi), trips,
                           value (ncx_induction_of (phi)->stride));
}

void
strip_kernel::enter_lane (tree lane)
{
  const box_loop &box = m_box.back ();
  tree trips = keep (times (lane, box.step));
  m_out.assign (box.counter, plus (m_first, trips));
  NCX_FOR_EACH (phi, m_stages->inductions)
    m_out.assign (value (phi->result), induction_at (phi, trips));
}

/* After each stage, ask for a share of what the next strip touches.  The
   processor needs no help with bundles that go through structures in order. */

void
strip_kernel::leave_stage (int number)
{
  if (m_stages->transposes)
    return;
  NCX_FOR_EACH (stream, m_stages->streams)
    {
      int64_t size = m_stages->lanes * stream->stride;
      int64_t lines = CEIL (size, cache_line);
      int64_t first = lines * number / m_stages->all.count;
      int64_t end = lines * (number + 1) / m_stages->all.count;
      tree next
          = keep (plus (plus (value (stream->first),
                              ncx_long_tree (size + first * cache_line)),
                        times (m_first, ncx_long_tree (stream->stride))));
      tree offset = m_out.variable (long_integer_type_node);
      m_strip.repeat (
          offset, ncx_long_tree ((end - first) * cache_line), cache_line,
          false, [&] {
            m_out.add (build_call_expr (
                builtin_decl_explicit (BUILT_IN_PREFETCH), 3,
                fold_convert (ptr_type_node, plus (next, offset)),
                integer_zero_node,
                build_int_cst (integer_type_node, into_second_level)));
          });
    }
}

void
strip_kernel::add_block (const ncx_block *block)
{
  const ncx_loop *loop = m_stages->trip->loop;
  if (!ncx_loop_contains (loop, block->loop))
    return ncx_kernel_emitter::add_block (block);
  if (block != loop->header)
    return;
  m_out.land (label (block));
  NCX_FOR_EACH (phi, block->phis)
    m_out.assign (value (phi->result), incoming (phi));
  add_box_test (block);

  const box_loop &box = m_box.back ();
  m_out.assign (m_first, box.counter);
  tree count = add_strip (trips_from (m_first), NULL_TREE,
                          loop->trips->is_independent);
  tree trips = keep (times (count, box.step));
  m_out.assign (box.counter, plus (m_first, trips));
  NCX_FOR_EACH (phi, m_stages->inductions)
    m_out.assign (incoming (phi), induction_at (phi, trips));
  m_out.jump (label (block));
}

bool
is_small (const ncx_body *body)
{
  int operations = 0;
  NCX_FOR_EACH (block, body->blocks)
    operations += block->ops.count;
  return operations < many_operations;
}

} // namespace

tree
ncx_strip_kernel_build (const ncx_plan *plan, ncx_arguments &arguments)
{
  ncx_bundler bundler;
  if (!ncx_vector_bundler (&bundler))
    return NULL_TREE;
  const ncx_stages *stages = ncx_stages_of_nest (plan, &bundler);
  if (!ncx_stages_announce (stages))
    return NULL_TREE;
  /* Without a clone, a few costly calls are better dealt out singly.  */
  if (stages->calls_libm)
    arguments.nest_flags |= NCX_NEST_IN_STRIPS;
  tree plain = ncx_stages_may_fail (stages)
                       || (bundler.is_exact && is_small (plan->body))
                   ? ncx_kernel_emitter (plan, arguments).build ()
                   : NULL_TREE;
  tree kernel = strip_kernel (plan, arguments, stages, bundler.width)
                    .build (plain, bundler.is_exact);
  /* A bundle would stall on loading one vector from two stores.  */
  ncx_prefer_wide_vectors (kernel);
  return kernel;
}
