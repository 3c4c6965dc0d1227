/* A stage's loops as a function that runs one tile.  Addresses are written
   anew from their polynomials, in a form that GCC can vectorise.  An innermost
   loop whose statements call libm goes in strips.  */

#include "gcc/affine/tile-kernels.h"

#include "affine/strips.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/lanes.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"

namespace
{

class tile_emitter : ncx_body_emitter
{
public:
  tile_emitter (const ncx_tiling *tiling, ncx_arguments &arguments);
  tree build (const ncx_code *code);

private:
  class strip_writer;

  tree declare (ncx_value *value) override;
  void go (const ncx_block *from, const ncx_block *to) override;

  tree expression (ncx_value *value);
  tree address (const ncx_element *element);
  tree memory (const ncx_element *element);
  void add_own_op (const ncx_op *op);
  void add_block (const ncx_block *block);
  void set_counters (const ncx_code *call);
  void add_call (const ncx_code *call);
  void add_trips (const ncx_code *loop, const ncx_code *body, tree first,
                  tree count);
  bool add_strips (const ncx_code *loop, tree first, tree count);
  void add_loop (const ncx_code *loop);
  void add_choice (tree condition, const std::function<void ()> &then,
                   const std::function<void ()> &otherwise);
  void add_code (const ncx_code *code);

  const ncx_tiling *m_tiling;
  std::vector<tree> m_scratch;
  std::map<const ncx_array *, tree> m_alias_types;

  /* Of the statement that is being written, which may be more than once.  */
  const ncx_statement *m_statement = nullptr;
  std::map<const ncx_index *, tree> m_counters;
  std::map<const ncx_block *, tree> m_arrivals;
  tree m_done = NULL_TREE;
  strip_writer *m_strips = nullptr;
  bool m_has_strips = false;
};

/* The strips of one LOOP around the statement of CALL.  */
class tile_emitter::strip_writer : ncx_lane_writer
{
public:
  strip_writer (tile_emitter &tile, const ncx_code *loop, const ncx_code *call,
                const ncx_stages *stages, int width)
      : ncx_lane_writer (tile, stages, width), m_tile (tile), m_loop (loop),
        m_call (call)
  {
  }

  /* As add_trips.  */
  void write (tree first, tree count);
  using ncx_lane_writer::go_in_lane;

private:
  void enter_lane (tree lane) override;
  void write_op (const ncx_op *op) override;

  void
  write_branch (const ncx_block *block) override
  {
    m_tile.add_edges (block);
  }

  tile_emitter &m_tile;
  const ncx_code *m_loop, *m_call;
  tree m_first; /* The iterator of the strip's first lane.  */
};

void
tile_emitter::strip_writer::enter_lane (tree lane)
{
  m_tile.m_out.assign (
      m_tile.value (m_loop->iterator),
      ncx_long_tree (
          PLUS_EXPR, m_first,
          ncx_long_tree (MULT_EXPR, lane, m_tile.value (m_loop->step))));
  m_tile.set_counters (m_call);
}

void
tile_emitter::strip_writer::write_op (const ncx_op *op)
{
  const ncx_statement *statement = m_call->statement;
  ncx_outline &out = m_tile.m_out;
  const ncx_element *element = ncx_strip_element_of (statement, op);
  if (!ncx_op_is_opaque (op))
    m_tile.add_own_op (element ? element->op : op);
  else if (element && element->is_write)
    out.assign (m_tile.memory (element), m_tile.value (element->value));
  else if (element)
    out.assign (m_tile.value (element->value), m_tile.memory (element));
  else
    NCX_FOR_EACH (count, statement->counts)
      if (count->value == op->result)
        out.assign (m_tile.value (count->value),
                    m_tile.polynomial (count->poly, m_tile.m_counters));
}

void
tile_emitter::strip_writer::write (tree first, tree count)
{
  ncx_outline &out = m_tile.m_out;
  tree step = m_tile.value (m_loop->step), again = out.label ();
  tree left = m_tile.keep (ncx_long_tree (CEIL_DIV_EXPR, count, step));
  m_first = m_tile.keep (first);
  m_tile.forget_labels ();
  m_tile.m_strips = this;
  out.land (again);
  tree done
      = out.skip_unless (ncx_test_tree (GT_EXPR, left, integer_zero_node));
  tree taken = add_strip (left, NULL_TREE, m_loop->is_independent);
  out.assign (m_first, ncx_long_tree (PLUS_EXPR, m_first,
                                      ncx_long_tree (MULT_EXPR, taken, step)));
  out.assign (left, ncx_long_tree (MINUS_EXPR, left, taken));
  out.jump (again);
  out.land (done);
  m_tile.m_strips = nullptr;
}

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
tile_emitter::address (const ncx_element *element)
{
  const ncx_array *array = element->array;
  if (array->scratch != NCX_NONE)
    return fold_build_pointer_plus (m_scratch[array->scratch],
                                    polynomial (element->address, m_counters));
  const ncx_poly *offset = ncx_poly_subtract (
      element->address, ncx_poly_invariant (array->anchor));
  return fold_build_pointer_plus (
      fold_convert (ptr_type_node, value (array->anchor)),
      polynomial (offset, m_counters));
}

/* The launch has made sure that arrays overlap only if neither is written.  So
   each gets an alias set of its own, and GCC can keep a sum in a register.
   Dependence cliques would not survive unrolling.  */

tree
tile_emitter::memory (const ncx_element *element)
{
  tree &alias = m_alias_types[element->array];
  if (!alias)
    {
      tree own = build_distinct_type_copy (long_integer_type_node);
      TYPE_ALIAS_SET (own) = new_alias_set ();
      alias = build_pointer_type (own);
    }
  tree offset = build_int_cst (alias, 0);
  if (!element->op)
    return build2 (MEM_REF, ncx_type_tree (element->value->type),
                   address (element), offset);
  tree memory
      = ncx_effect_tree (element->op->effects.at[0], address (element));
  TREE_OPERAND (memory, 1) = offset;
  return memory;
}

void
tile_emitter::go (const ncx_block *from, const ncx_block *to)
{
  if (m_strips && m_strips->go_in_lane (from, to))
    return;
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
  m_out.move_to (op->place.native);
  if (!element)
    add_op (op, operands (op));
  else if (element->is_write)
    m_out.assign (memory (element), value (op->operands.at[1]));
  else
    m_out.assign (value (op->result), memory (element));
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
tile_emitter::set_counters (const ncx_code *call)
{
  const ncx_statement *statement = m_statement = call->statement;
  for (int level = 0; level < statement->depth; level++)
    m_counters[statement->loops[level]->trips->counter]
        = expression (call->counters[level]);
}

void
tile_emitter::add_call (const ncx_code *call)
{
  const ncx_statement *statement = call->statement;
  set_counters (call);
  NCX_FOR_EACH (count, statement->counts)
    m_out.assign (value (count->value), polynomial (count->poly, m_counters));
  NCX_FOR_EACH (element, statement->elements)
    if (!element->op && !element->is_write)
      m_out.assign (value (element->value), memory (element));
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
      m_out.assign (memory (element), value (element->value));
}

/* Run BODY for LOOP's COUNT values from FIRST, less those it steps over.
 */

void
tile_emitter::add_trips (const ncx_code *loop, const ncx_code *body,
                         tree first, tree count)
{
  tree trip = keep (ncx_long_tree (0)), again = m_out.label ();
  m_out.land (again);
  tree test = ncx_test_tree (LT_EXPR, trip, count);
  tree done = m_out.skip_unless (
      loop->is_independent ? ncx_independent_test (test) : test);
  m_out.assign (value (loop->iterator),
                ncx_long_tree (PLUS_EXPR, first, trip));
  add_code (body);
  m_out.assign (trip, ncx_long_tree (PLUS_EXPR, trip, value (loop->step)));
  m_out.jump (again);
  m_out.land (done);
}

/* The statements that are all of LOOP's body, if each may have a loop of its
   own.  */

std::vector<const ncx_code *>
separable_calls (const ncx_code *loop)
{
  const ncx_code *body = loop->children.at[0];
  if (body->kind == NCX_CODE_CALL)
    return { body };
  std::vector<const ncx_code *> calls;
  if (body->kind != NCX_CODE_BLOCK || !loop->is_independent)
    return {};
  NCX_FOR_EACH (child, body->children)
    {
      if (child->kind != NCX_CODE_CALL)
        return {};
      calls.push_back (child);
    }
  return calls;
}

/* As add_trips for all of LOOP, if a statement of it gets strips.  Otherwise
   return false.  */

bool
tile_emitter::add_strips (const ncx_code *loop, tree first, tree count)
{
  ncx_bundler bundler;
  if (!ncx_vector_bundler (&bundler))
    return false;
  std::vector<const ncx_code *> calls = separable_calls (loop);
  std::map<const ncx_code *, const ncx_stages *> cut;
  for (const ncx_code *call : calls)
    if (const ncx_stages *stages = ncx_stages_of_statement (
            m_body, call->statement, loop->is_independent, &bundler);
        ncx_stages_announce (stages))
      cut[call] = stages;
  if (cut.empty ())
    return false;
  for (const ncx_code *call : calls)
    if (cut.count (call))
      strip_writer (*this, loop, call, cut[call], bundler.width)
          .write (first, count);
    else
      add_trips (loop, call, first, count);
  return m_has_strips = true;
}

void
tile_emitter::add_loop (const ncx_code *loop)
{
  tree first = expression (loop->first);
  tree count = keep (ncx_long_tree (
      PLUS_EXPR, ncx_long_tree (MINUS_EXPR, expression (loop->last), first),
      integer_one_node));
  const ncx_code *body = loop->children.at[0];
  if (add_strips (loop, first, count))
    return;
  if (!loop->usual_trips)
    return add_trips (loop, body, first, count);
  tree usual = ncx_long_tree (loop->usual_trips);
  add_choice (
      ncx_test_tree (EQ_EXPR, count, usual),
      [&] { add_trips (loop, body, first, usual); },
      [&] { add_trips (loop, body, first, count); });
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
  tree kernel = m_out.finish ();
  if (m_has_strips)
    ncx_prefer_wide_vectors (kernel);
  return kernel;
}

} // namespace

tree
ncx_tile_kernel_build (const ncx_tiling *tiling, const ncx_band *stage,
                       ncx_arguments &arguments)
{
  return tile_emitter (tiling, arguments).build (stage->code);
}
