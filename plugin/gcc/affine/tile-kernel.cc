/* A stage's loops as a function that runs one tile.  Addresses are written
   anew from their polynomials, in a form that GCC can vectorise.  */

#include "gcc/affine/tile-kernels.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/translate.h"

namespace
{

class tile_emitter : ncx_body_emitter
{
public:
  tile_emitter (const ncx_tiling *tiling, ncx_arguments &arguments);
  tree build (const ncx_code *code);

private:
  tree declare (ncx_value *value) override;
  void go (const ncx_block *from, const ncx_block *to) override;

  tree expression (ncx_value *value);
  tree polynomial (const ncx_poly *poly);
  tree address (const ncx_element *element);
  tree temporary (const ncx_element *element);
  void add_own_op (const ncx_op *op);
  void add_block (const ncx_block *block);
  void add_call (const ncx_code *call);
  void add_trips (const ncx_code *loop, tree first, tree count);
  void add_loop (const ncx_code *loop);
  void add_choice (tree condition, const std::function<void ()> &then,
                   const std::function<void ()> &otherwise);
  void add_code (const ncx_code *code);

  const ncx_tiling *m_tiling;
  std::vector<tree> m_scratch;

  /* Of the statement that is being written, which may be more than once.  */
  const ncx_statement *m_statement = nullptr;
  std::map<const ncx_index *, tree> m_counters;
  std::map<const ncx_block *, tree> m_arrivals;
  tree m_done = NULL_TREE;
};

tile_emitter::tile_emitter (const ncx_tiling *tiling, ncx_arguments &arguments)
    : ncx_body_emitter (tiling->plan->body, arguments,
                        { "ncx_args", "ncx_tile" }),
      m_tiling (tiling)
{
  tree arrays = fetch (m_out.parameter (1), offsetof (ncx_tile, scratch),
                       ptr_type_node);
  for (int i = 0; i < tiling->scratch.count; i++)
    m_scratch.push_back (fetch (arrays, 8 * i, ptr_type_node));
}

tree
tile_emitter::declare (ncx_value *value)
{
  tree tile = m_out.parameter (1), type = long_integer_type_node;
  for (int d = 0; d < NCX_MAX_BAND; d++)
    {
      if (value == m_tiling->tile_first[d])
        return fetch (tile, offsetof (ncx_tile, first) + 8 * d, type);
      if (value == m_tiling->tile_end[d])
        return fetch (tile, offsetof (ncx_tile, end) + 8 * d, type);
    }
  NCX_FOR_EACH (iterator, m_tiling->iterators)
    if (value == iterator)
      return m_out.variable (type);
  return ncx_body_emitter::declare (value);
}

tree
tile_emitter::expression (ncx_value *value)
{
  const ncx_op *op = value->definition;
  if (!op || op->block)
    return this->value (value);
  std::vector<tree> trees;
  NCX_FOR_EACH (operand, op->operands)
    trees.push_back (expression (operand));
  return keep (ncx_op_tree (op, trees));
}

tree
tile_emitter::polynomial (const ncx_poly *poly)
{
  tree sum = ncx_long_tree (0);
  for (int i = 0; i < poly->count; i++)
    {
      const ncx_product &term = poly->term[i];
      tree product = ncx_long_tree (term.constant);
      for (int k = 0; k < term.degree; k++)
        product = ncx_long_tree (MULT_EXPR, value (term.factor[k]), product);
      if (term.index)
        product = ncx_long_tree (MULT_EXPR, m_counters[term.index], product);
      sum = ncx_long_tree (PLUS_EXPR, sum, product);
    }
  return sum;
}

tree
tile_emitter::address (const ncx_element *element)
{
  const ncx_array *array = element->array;
  if (array->scratch != NCX_NONE)
    return fold_build_pointer_plus (m_scratch[array->scratch],
                                    polynomial (element->address));
  const ncx_poly *offset = ncx_poly_subtract (
      element->address, ncx_poly_invariant (array->anchor));
  return fold_build_pointer_plus (
      fold_convert (ptr_type_node, value (array->anchor)),
      polynomial (offset));
}

tree
tile_emitter::temporary (const ncx_element *element)
{
  tree type = ncx_type_tree (element->value->type);
  return build2 (MEM_REF, type, address (element),
                 build_int_cst (build_pointer_type (type), 0));
}

void
tile_emitter::go (const ncx_block *from, const ncx_block *to)
{
  auto arrival = m_arrivals.find (to);
  if (arrival == m_arrivals.end ())
    return m_out.jump (m_done);
  int way = ncx_block_predecessor_index (to, from);
  NCX_FOR_EACH (phi, m_statement->ops)
    if (phi->code == NCX_OP_PHI && phi->block == to)
      m_out.assign (value (phi->result), value (phi->operands.at[way]));
  m_out.jump (arrival->second);
}

void
tile_emitter::add_own_op (const ncx_op *op)
{
  if (op->code == NCX_OP_PHI || op->code == NCX_OP_BRANCH)
    return;
  const ncx_element *element = ncx_element_of (m_statement, op);
  std::vector<tree> trees;
  NCX_FOR_EACH (operand, op->operands)
    trees.push_back (element && operand_index == 0 ? address (element)
                                                   : value (operand));
  m_out.move_to (op->place.native);
  add_op (op, trees);
}

void
tile_emitter::add_block (const ncx_block *block)
{
  m_out.land (m_arrivals[block]);
  NCX_FOR_EACH (op, m_statement->ops)
    if (op->block == block)
      add_own_op (op);
  if (const ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH))
    add_branch (branch, condition (branch));
  else
    go (block, block->successors.at[0]);
}

void
tile_emitter::add_call (const ncx_code *call)
{
  const ncx_statement *statement = m_statement = call->statement;
  for (int level = 0; level < statement->depth; level++)
    m_counters[statement->loops[level]->trips->counter]
        = expression (call->counters[level]);
  NCX_FOR_EACH (count, statement->counts)
    m_out.assign (value (count->value), polynomial (count->poly));
  NCX_FOR_EACH (element, statement->elements)
    if (!element->op && !element->is_write)
      m_out.assign (value (element->value), temporary (element));
  NCX_FOR_EACH (op, statement->borrowed)
    add_own_op (op);

  m_arrivals.clear ();
  m_done = m_out.label ();
  NCX_FOR_EACH (block, statement->blocks)
    m_arrivals[block] = m_out.label ();
  NCX_FOR_EACH (block, statement->blocks)
    add_block (block);
  if (!statement->blocks.count)
    NCX_FOR_EACH (op, statement->ops)
      add_own_op (op);
  m_out.land (m_done);

  NCX_FOR_EACH (element, statement->elements)
    if (!element->op && element->is_write)
      m_out.assign (temporary (element), value (element->value));
}

/* Run LOOP's body for the COUNT values from FIRST, less those it steps over.
 */

void
tile_emitter::add_trips (const ncx_code *loop, tree first, tree count)
{
  tree trip = keep (ncx_long_tree (0)), again = m_out.label ();
  m_out.land (again);
  tree test = ncx_test_tree (LT_EXPR, trip, count);
  tree done = m_out.skip_unless (
      loop->is_independent ? ncx_independent_test (test) : test);
  m_out.assign (value (loop->iterator),
                ncx_long_tree (PLUS_EXPR, first, trip));
  add_code (loop->children.at[0]);
  m_out.assign (trip, ncx_long_tree (PLUS_EXPR, trip, value (loop->step)));
  m_out.jump (again);
  m_out.land (done);
}

void
tile_emitter::add_loop (const ncx_code *loop)
{
  tree first = expression (loop->first);
  tree count = keep (ncx_long_tree (
      PLUS_EXPR, ncx_long_tree (MINUS_EXPR, expression (loop->last), first),
      integer_one_node));
  if (!loop->usual_trips)
    return add_trips (loop, first, count);
  tree usual = ncx_long_tree (loop->usual_trips);
  add_choice (
      ncx_test_tree (EQ_EXPR, count, usual),
      [&] { add_trips (loop, first, usual); },
      [&] { add_trips (loop, first, count); });
}

void
tile_emitter::add_choice (tree condition, const std::function<void ()> &then,
                          const std::function<void ()> &otherwise)
{
  tree is_false = m_out.skip_unless (condition), done = m_out.label ();
  then ();
  m_out.jump (done);
  m_out.land (is_false);
  otherwise ();
  m_out.land (done);
}

void
tile_emitter::add_code (const ncx_code *code)
{
  switch (code->kind)
    {
    case NCX_CODE_BLOCK:
      NCX_FOR_EACH (child, code->children)
        add_code (child);
      return;
    case NCX_CODE_IF:
      return add_choice (
          ncx_test_tree (NE_EXPR, expression (code->condition),
                         integer_zero_node),
          [&] { add_code (code->children.at[0]); },
          [&] {
            if (code->children.count > 1)
              add_code (code->children.at[1]);
          });
    case NCX_CODE_FOR:
      return add_loop (code);
    case NCX_CODE_CALL:
      return add_call (code);
    }
}

tree
tile_emitter::build (const ncx_code *code)
{
  add_code (code);
  return m_out.finish ();
}

} // namespace

tree
ncx_tile_kernel_build (const ncx_tiling *tiling, const ncx_band *stage,
                       ncx_arguments &arguments)
{
  return tile_emitter (tiling, arguments).build (stage->code);
}
