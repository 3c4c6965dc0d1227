/* Write the function that runs any one macrotask of a group, or claims the
   memory that it will touch.  Values pass between tasks through a frame.  */

#include "gcc/speculate/task-group-code.h"

#include "gcc/emitting/emitter.h"
#include "gcc/speculate/clone.h"
#include "gcc/emitting/inserter.h"
#include "gcc/emitting/dry-run.h"
#include "gcc/reading/offset-pointers.h"
#include "gcc/reading/reader.h"
#include "gcc/runtime-decls.h"
#include "gcc/emitting/translate.h"

namespace
{

class group_emitter : ncx_emitter
{
public:
  group_emitter (const ncx_guesses *guesses, const ncx_task_group_plan *group,
                 location_t location);
  ncx_task_group_function build ();

private:
  tree slot (const ncx_value *value);
  tree fetch (ncx_value *value);
  tree declare (ncx_value *value) override;
  void go (const ncx_block *from, const ncx_block *to) override;
  void add_block (const ncx_block *block);
  void add_task ();

  template <typename... types> tree call (ncx_runtime_symbol, types...);
  tree foresee (ncx_value *value);
  void add_claim (const ncx_claim *claim);
  tree pass (const ncx_arguments &arguments);
  void add_claims (const ncx_description *nest);
  void claim (tree address, tree size, bool is_write);
  std::vector<tree> inputs_of (const ncx_ranged_call *ranged);
  void add_range (const ncx_call_range &range,
                  const std::vector<tree> &inputs);
  void add_claims (const ncx_ranged_call *ranged);

  const ncx_guesses *m_guesses;
  const ncx_task_group_plan *m_group;
  ncx_task_group_function m_result = {};
  const ncx_unit *m_unit = nullptr;
  std::map<const ncx_value *, tree> m_foreseen; /* For that unit.  */
  tree m_past = NULL_TREE, m_end;
};

group_emitter::group_emitter (const ncx_guesses *guesses,
                              const ncx_task_group_plan *group,
                              location_t location)
    : ncx_emitter (location, { "ncx_frame", "ncx_task", "ncx_claims" }),
      m_guesses (guesses), m_group (group), m_end (m_out.label ())
{
  m_result.frame_size = sizeof (ncx_frame);
}

tree
group_emitter::slot (const ncx_value *value)
{
  auto [at, is_new] = m_result.offsets.emplace (value, m_result.frame_size);
  if (is_new)
    m_result.frame_size += ROUND_UP (value->type.size, 8);
  return ncx_slot_tree (m_out.parameter (0), at->second,
                        ncx_type_tree (value->type));
}

/* Does VALUE come to the present unit through the frame?  */

bool
is_passed (const ncx_unit *unit, const ncx_value *value)
{
  if (const ncx_object *object = value->object)
    return !ncx_global_declaration (object) && !ncx_unit_owns (unit, object);
  return value->kind >= NCX_VALUE_INPUT && !ncx_unit_defines (unit, value);
}

tree
group_emitter::fetch (ncx_value *value)
{
  bool is_input = m_result.passed.insert (value).second;
  NCX_FOR_EACH (unit, m_group->units)
    is_input &= !ncx_unit_defines (unit, value);
  if (is_input)
    m_result.inputs.push_back (value);
  return slot (value);
}

tree
group_emitter::declare (ncx_value *value)
{
  if (ncx_unit_owns (m_unit, value->object))
    return ncx_take_address (own_copy (value->object));
  tree variable = m_out.variable (ncx_type_tree (value->type));
  m_out.assign_first (variable, build_zero_cst (TREE_TYPE (variable)));
  return variable;
}

void
group_emitter::go (const ncx_block *from, const ncx_block *to)
{
  pass_to_phis (from, to);
  m_out.jump (to == m_unit->code.end.block ? m_past : label (to));
}

void
group_emitter::add_block (const ncx_block *block)
{
  m_out.land (label (block));
  if (block != m_unit->code.start.block)
    take_phis (block);
  NCX_FOR_EACH (op, block->ops)
    if (op->code != NCX_OP_END_OF_LIFE && op->code < NCX_OP_BRANCH)
      {
        m_out.move_to (op->place.native);
        add_op (op, operands (op));
      }
  add_ending (block, m_end);
}

void
group_emitter::add_task ()
{
  const ncx_guessed_slice *code = &m_unit->code;
  std::set<const ncx_value *> fetched;
  m_past = m_out.label ();
  NCX_FOR_EACH (op, code->ops)
    NCX_FOR_EACH (operand, op->operands)
      if (is_passed (m_unit, operand) && fetched.insert (operand).second)
        m_out.assign (value (operand), fetch (operand));
  NCX_FOR_EACH (block, m_guesses->function->blocks)
    if (code->blocks[block_index] && block != code->end.block)
      add_block (block);
  m_out.land (m_past);
  take_phis (code->end.block);
  NCX_FOR_EACH (output, code->outputs)
    m_out.assign (slot (output), value (output));
}

template <typename... types>
tree
group_emitter::call (ncx_runtime_symbol symbol, types... arguments)
{
  return build_call_expr (ncx_runtime_decl (symbol), 1 + sizeof...(types),
                          m_out.parameter (2), arguments...);
}

/* VALUE before the unit has run.  */

tree
group_emitter::foresee (ncx_value *value)
{
  if (is_passed (m_unit, value))
    return fetch (value);
  if (!ncx_unit_defines (m_unit, value))
    return this->value (value);
  if (m_foreseen.count (value))
    return m_foreseen[value];

  const ncx_op *op = value->definition;
  tree type = ncx_type_tree (value->type);
  std::vector<tree> trees = ncx_operand_trees (
      op, [this] (ncx_value *each) { return keep (foresee (each)); });
  if (op->code != NCX_OP_LOAD)
    return m_foreseen[value]
           = keep (fold_convert (type, ncx_op_tree (op, trees)));
  tree bits = call (NCX_RT_CLAIM_BASIS, fold_convert (ptr_type_node, trees[0]),
                    build_int_cst (size_type_node, op->effects.at[0]->size));
  return m_foreseen[value] = keep (ncx_from_bits (type, bits));
}

void
group_emitter::claim (tree address, tree size, bool is_write)
{
  m_out.add (call (NCX_RT_CLAIM_BYTES, fold_convert (ptr_type_node, address),
                   fold_convert (size_type_node, size),
                   constant_boolean_node (is_write, boolean_type_node)));
}

void
group_emitter::add_claim (const ncx_claim *wanted)
{
  tree address = wanted->address
                     ? fold_convert (ptr_type_node, foresee (wanted->address))
                     : null_pointer_node;
  claim (fold_build_pointer_plus_hwi (address, wanted->offset),
         foresee (wanted->size), wanted->is_write);
}

/* No bound overflows in this.  */

tree
wide_type ()
{
  return build_nonstandard_integer_type (128, false);
}

tree
widen (tree value)
{
  return fold_convert (wide_type (), POINTER_TYPE_P (TREE_TYPE (value))
                                         ? fold_convert (sizetype, value)
                                         : value);
}

/* The values of the inputs of RANGED, in the wide type.  */

std::vector<tree>
group_emitter::inputs_of (const ncx_ranged_call *ranged)
{
  std::vector<tree> inputs;
  NCX_FOR_EACH (operand, ranged->op->operands)
    inputs.push_back (ncx_type_is_discrete (operand->type)
                          ? keep (widen (foresee (operand)))
                          : NULL_TREE);
  for (int i = inputs.size (); i < ranged->ranges->input_count; i++)
    {
      const ncx_call_input &input = ranged->ranges->inputs[i];
      tree value = fold_convert (
          ptr_type_node,
          ncx_take_address (static_cast<tree> (input.variable)));
      if (input.is_content)
        value = call (NCX_RT_CLAIM_BASIS, value,
                      build_int_cst (size_type_node, sizeof (void *)));
      inputs.push_back (keep (widen (value)));
    }
  return inputs;
}

/* The greatest or least, as CODE says, of FIRST and the COUNT BOUNDS.  */

tree
tightest (tree_code code, int64_t first, const ncx_call_bound *bounds,
          int count, const std::vector<tree> &inputs)
{
  tree type = wide_type (), result = build_int_cst (type, first);
  for (const ncx_call_bound *bound = bounds; bound < bounds + count; bound++)
    {
      tree sum = build_int_cst (type, bound->constant);
      for (size_t i = 0; i < inputs.size (); i++)
        if (bound->factors[i])
          sum = build2 (PLUS_EXPR, type, sum,
                        build2 (MULT_EXPR, type, inputs[i],
                                build_int_cst (type, bound->factors[i])));
      result = build2 (code, type, result, sum);
    }
  return result;
}

void
group_emitter::add_range (const ncx_call_range &range,
                          const std::vector<tree> &inputs)
{
  tree low
      = keep (tightest (MAX_EXPR, 0, range.lows, range.low_count, inputs));
  tree high = keep (
      tightest (MIN_EXPR, INT64_MAX, range.highs, range.high_count, inputs));
  tree if_empty
      = m_out.skip_unless (build2 (LT_EXPR, boolean_type_node, low, high));
  claim (fold_convert (sizetype, low),
         build2 (MINUS_EXPR, wide_type (), high, low), range.is_write);
  m_out.land (if_empty);
}

/* An argument without bounds has an ordinary claim.  */

void
group_emitter::add_claims (const ncx_ranged_call *ranged)
{
  std::vector<tree> inputs = inputs_of (ranged);
  tree least = tightest (MIN_EXPR, 0, ranged->ranges->premises,
                         ranged->ranges->premise_count, inputs);
  tree if_held = m_out.skip_unless (build2 (LT_EXPR, boolean_type_node, least,
                                            build_zero_cst (wide_type ())));
  claim (null_pointer_node, size_zero_node, true);
  m_out.land (if_held);
  for (int i = 0; i < ranged->ranges->range_count; i++)
    {
      const ncx_call_range &range = ranged->ranges->ranges[i];
      const ncx_call_input &input = ranged->ranges->inputs[range.input];
      if (range.low_count)
        add_range (range, inputs);
      else if (input.is_content
               && !ncx_pointer_is_unmoved (static_cast<tree> (input.variable)))
        claim (null_pointer_node, size_zero_node, range.is_write);
      else if (input.variable)
        claim (fold_convert (sizetype, inputs[range.input]),
               size_int (input.is_content ? 0 : input.size), range.is_write);
    }
}

/* The address of a block with the ARGUMENTS of a dry run.  */

tree
group_emitter::pass (const ncx_arguments &arguments)
{
  tree slots = ncx_take_address (m_out.variable (build_array_type_nelts (
      long_integer_type_node, arguments.size / 8 + 1)));
  for (const auto &[argument, offset] : arguments.values)
    m_out.assign (ncx_slot_tree (slots, offset, ncx_argument_type (argument)),
                  foresee (argument));
  return slots;
}

void
group_emitter::add_claims (const ncx_description *nest)
{
  ncx_arguments inputs (NCX_NEW (ncx_description));
  tree dry_run
      = nest->dry_run
            ? ncx_take_address (ncx_dry_run_build (nest->dry_run, inputs))
            : null_pointer_node;
  tree keys = m_out.variable (
      build_array_type_nelts (long_integer_type_node, nest->keys.count + 1));
  NCX_FOR_EACH (key, nest->keys)
    m_out.assign (ncx_word_tree (keys, key_index), foresee (key));
  m_out.add (call (
      NCX_RT_CLAIM_LOOP,
      ncx_take_address (ncx_static_bytes ("ncx_nest", nest->nest, nest->size)),
      ncx_take_address (keys), dry_run, pass (inputs)));
}

tree
equals (tree pointer, long number)
{
  return build2 (EQ_EXPR, boolean_type_node, pointer,
                 build_int_cst (ptr_type_node, number));
}

ncx_task_group_function
group_emitter::build ()
{
  NCX_FOR_EACH (unit, m_group->units)
    {
      m_unit = unit;
      m_foreseen.clear ();
      tree next = m_out.skip_unless (equals (m_out.parameter (1), unit_index));
      tree claiming = m_out.skip_unless (equals (m_out.parameter (2), 0));
      if (!(unit->shape.flags & NCX_MACROTASK_LEFT))
        add_task ();
      m_out.jump (m_end);
      m_out.land (claiming);
      NCX_FOR_EACH (each, unit->claims)
        add_claim (each);
      NCX_FOR_EACH (ranged, unit->ranged_calls)
        add_claims (ranged);
      NCX_FOR_EACH (nest, unit->nests)
        add_claims (nest);
      m_out.jump (m_end);
      m_out.land (next);
    }
  m_out.land (m_end);
  m_result.decl = m_out.finish ();
  return m_result;
}

} // namespace

ncx_task_group_function
ncx_task_group_build (const ncx_guesses *guesses,
                      const ncx_task_group_plan *group, location_t location)
{
  return group_emitter (guesses, group, location).build ();
}
