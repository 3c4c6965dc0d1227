/* Compile each step of a `graph unordered' region.  The step is read into the
   model and cut into equations (graph/equations.c).  Their slices become
   functions, and a call of ncx_step_solve takes the step's place.  */

#include "gcc/graph/unordered.h"

#include "options.h"
#include "ncx-abi-graph.h"
#include "gcc/emitting/inserter.h"
#include "gcc/notes.h"
#include "gcc/reading/reader.h"
#include "gcc/regions.h"
#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"
#include "gcc/emitting/slice-writer.h"
#include "gcc/directives/step-marker.h"
#include "gcc/graph/copies.h"
#include "gcc/graph/step-shape.h"
#include "graph/equations.h"
#include "gcc/emitting/translate.h"

namespace
{

/* Each pass for a single equation is a copy of the step's loops.  */
const int max_single_passes = 16;

tree
integer (int value)
{
  return build_int_cst (integer_type_node, value);
}

tree
file_of (const ncx_place &place)
{
  return build_string_literal (strlen (place.file) + 1, place.file);
}

tree
size_of (const ncx_op *access)
{
  return build_int_cst (size_type_node, access->effects.at[0]->size);
}

/* A value in the slots that an instance keeps, which hold a long double.  */

tree
given_slot (tree slots, int number, const ncx_value *given)
{
  return ncx_slot_tree (slots, number * NCX_STEP_SLOT,
                        ncx_type_tree (given->type));
}

tree
as_pointer (tree address)
{
  return fold_convert (ptr_type_node, address);
}

/* Where STEP's lister or tracer is to make LOAD, which is from ADDRESS.  */

tree
ask_wiring (tree step, const ncx_op *load, tree address)
{
  return build_call_expr (ncx_runtime_decl (NCX_RT_STEP_WIRING), 5, step,
                          as_pointer (address), size_of (load),
                          file_of (load->place), integer (load->place.line));
}

/* A function for one instance of an equation, whose third parameter points to
   what the instance is given.  */

class instance_writer : protected ncx_slice_writer
{
public:
  tree
  build ()
  {
    NCX_FOR_EACH (given, m_equation->slice->given)
      if (ncx_slice_has (m_slice, given->definition))
        m_out.assign (value (given),
                      given_slot (m_out.parameter (2), given_index, given));
    add_trip ();
    return m_out.finish ();
  }

protected:
  instance_writer (const ncx_equation *equation, const ncx_slice *slice,
                   ncx_arguments &arguments, const char *second = "ncx_step")
      : ncx_slice_writer (slice, arguments,
                          { "ncx_args", second, "ncx_given" }),
        m_equation (equation)
  {
  }

  const ncx_equation *m_equation;
};

class evaluator : public instance_writer
{
public:
  evaluator (const ncx_equation *equation, ncx_arguments &arguments)
      : instance_writer (equation, equation->slice, arguments)
  {
  }

private:
  tree
  ask (ncx_runtime_symbol symbol)
  {
    return keep (
        build_call_expr (ncx_runtime_decl (symbol), 1, m_out.parameter (1)));
  }

  void
  add_read (const ncx_op *load)
  {
    tree place = keep (build_call_expr (
        ncx_runtime_decl (NCX_RT_STEP_READ), 3, m_out.parameter (1),
        fold_convert (ptr_type_node, value (load->operands.at[0])),
        size_of (load)));
    tree is_known = m_out.skip_unless (
        build2 (EQ_EXPR, boolean_type_node, place, null_pointer_node));
    m_out.jump (m_end);
    m_out.land (is_known);
    add_op (load, place);
  }

  void
  visit (const ncx_op *op) override
  {
    if (op == m_equation->store)
      {
        add_op (op, ask (NCX_RT_STEP_ASSIGN));
        m_out.jump (m_end);
      }
    else if (op == m_equation->sum)
      add_op (op, ask (NCX_RT_STEP_SUM));
    else if (!ncx_slice_has (m_slice, op))
      return;
    else if (ncx_op_is_shared (m_body, op))
      add_read (op);
    else
      add_op (op);
  }
};

/* The equation as a pass runs it, with the place that it assigns.  */

class plain_equation : public instance_writer
{
public:
  plain_equation (const ncx_equation *equation, ncx_arguments &arguments)
      : instance_writer (equation, equation->slice, arguments, "ncx_place")
  {
  }

private:
  void
  visit (const ncx_op *op) override
  {
    if (op == m_equation->store || op == m_equation->sum)
      add_op (op, m_out.parameter (1));
    else if (ncx_slice_has (m_slice, op))
      add_op (op);
    if (op == m_equation->store)
      m_out.jump (m_end);
  }
};

class tracer : public instance_writer
{
public:
  tracer (const ncx_equation *equation, ncx_arguments &keys)
      : instance_writer (equation, equation->trace, keys)
  {
  }

private:
  void
  visit (const ncx_op *op) override
  {
    bool is_needed = ncx_slice_has (m_slice, op);
    if (is_needed && ncx_op_is_shared (m_body, op))
      add_op (op, keep (ask_wiring (m_out.parameter (1), op,
                                    value (op->operands.at[0]))));
    else if (is_needed)
      add_op (op);
    else if (ncx_equation_reads (m_equation, op))
      m_out.add (build_call_expr (
          ncx_runtime_decl (NCX_RT_STEP_TRACE), 3, m_out.parameter (1),
          as_pointer (value (op->operands.at[0])), size_of (op)));
  }
};

/* A function that goes through the step's loops, and comes to every instance
   that may apply.  */

class listing_writer : protected ncx_slice_writer
{
public:
  tree
  build ()
  {
    add_trip ();
    return m_out.finish ();
  }

protected:
  listing_writer (const ncx_system *system, ncx_arguments &arguments,
                  const char *second)
      : ncx_slice_writer (system->listing, arguments, { "ncx_args", second }),
        m_system (system)
  {
    NCX_FOR_EACH (equation, system->equations)
      m_numbers[equation->store] = equation_index;
  }

  virtual void add_instance (int number, tree address) = 0;
  virtual void add_wiring (const ncx_op *load) = 0;

  void
  give (const ncx_equation *equation, tree slots)
  {
    NCX_FOR_EACH (given, equation->slice->given)
      m_out.assign (given_slot (slots, given_index, given), value (given));
  }

  const ncx_system *m_system;

private:
  void
  visit (const ncx_op *op) override
  {
    auto found = m_numbers.find (op);
    if (found != m_numbers.end ())
      add_instance (found->second, as_pointer (value (op->operands.at[0])));
    else if (!ncx_slice_has (m_slice, op))
      return;
    else if (ncx_op_is_shared (m_body, op))
      add_wiring (op);
    else
      add_op (op);
  }

  std::map<const ncx_op *, int> m_numbers;
};

class lister : public listing_writer
{
public:
  lister (const ncx_system *system, ncx_arguments &keys,
          ncx_arguments &arguments, ncx_arguments &trace_keys)
      : listing_writer (system, keys, "ncx_step")
  {
    NCX_FOR_EACH (equation, system->equations)
      {
        m_evaluators.push_back (
            ncx_take_address (evaluator (equation, arguments).build ()));
        m_tracers.push_back (system->has_passes ? ncx_take_address (
                                 tracer (equation, trace_keys).build ())
                                                : null_pointer_node);
      }
  }

private:
  void
  add_instance (int number, tree address) override
  {
    const ncx_equation *equation = m_system->equations.at[number];
    const ncx_op *store = equation->store;
    give (equation,
          keep (build_call_expr (
              ncx_runtime_decl (NCX_RT_STEP_ADD), 10, m_out.parameter (1),
              integer (number), m_evaluators[number], m_tracers[number],
              address, size_of (store),
              equation->sum ? boolean_true_node : boolean_false_node,
              integer (equation->slice->given.count), file_of (store->place),
              integer (store->place.line))));
  }

  void
  add_wiring (const ncx_op *load) override
  {
    add_op (load, keep (ask_wiring (m_out.parameter (1), load,
                                    value (load->operands.at[0]))));
  }

  std::vector<tree> m_evaluators, m_tracers;
};

/* Each plain equation has this one caller, into which GCC inlines it.  In a
   pass for ONLY one equation, GCC also drops the other loops and can
   vectorise.  */

class pass_writer : public listing_writer
{
public:
  pass_writer (const ncx_system *system, ncx_arguments &arguments,
               const ncx_equation *only = nullptr)
      : listing_writer (system, arguments, "ncx_equations"),
        m_chosen (
            only ? build_all_ones_cst (long_unsigned_type_node)
                 : fetch (m_out.parameter (1), 0, long_unsigned_type_node))
  {
    NCX_FOR_EACH (equation, system->equations)
      if (!only || equation == only)
        {
          tree function = plain_equation (equation, arguments).build ();
          DECL_UNINLINABLE (function) = false;
          DECL_DECLARED_INLINE_P (function) = true;
          m_functions[equation_index] = function;
        }
  }

private:
  void
  add_instance (int number, tree address) override
  {
    if (!m_functions.count (number))
      return;
    const ncx_equation *equation = m_system->equations.at[number];
    tree type = long_unsigned_type_node;
    tree bit = build2 (BIT_AND_EXPR, type, m_chosen,
                       build_int_cstu (type, HOST_WIDE_INT_1U << number));
    tree past = m_out.skip_unless (
        build2 (NE_EXPR, boolean_type_node, bit, build_zero_cst (type)));
    tree slots = m_out.variable (build_array_type_nelts (
        long_double_type_node, equation->slice->given.count + 1));
    give (equation, ncx_take_address (slots));
    m_out.add (build_call_expr (m_functions[number], 3, m_out.parameter (0),
                                address,
                                as_pointer (ncx_take_address (slots))));
    m_out.land (past);
  }

  void
  add_wiring (const ncx_op *load) override
  {
    add_op (load);
  }

  tree m_chosen;
  std::map<int, tree> m_functions; /* By equation.  */
};

/* It records in OUTCOME how the step is left: see step-shape.h.  */

class observer : ncx_slice_writer
{
public:
  observer (const ncx_system *system, ncx_arguments &arguments,
            ncx_value *outcome)
      : ncx_slice_writer (system->observer, arguments, { "ncx_args" }),
        m_outcome (value (outcome)),
        m_exit (m_out.variable (long_integer_type_node))
  {
  }

  tree
  build ()
  {
    add_trip ();
    return m_out.finish ();
  }

private:
  void
  visit (const ncx_op *op) override
  {
    if (!ncx_slice_has (m_slice, op))
      return;
    if (!ncx_step_is_exit (op))
      return add_op (op);
    m_out.assign (m_exit, value (op->operands.at[0]));
    for (int i = 1; i < op->operands.count; i++)
      m_out.assign (given_slot (m_outcome, i, op->operands.at[i]),
                    value (op->operands.at[i]));
  }

  void
  go (const ncx_block *from, const ncx_block *to) override
  {
    if (to == m_body->exit)
      m_out.assign (ncx_slot_tree (m_outcome, 0, long_integer_type_node),
                    m_exit);
    ncx_slice_writer::go (from, to);
  }

  tree m_outcome, m_exit;
};

void
append (gimple_seq *code, tree expression)
{
  push_gimplify_context (true);
  gimplify_and_add (expression, code);
  pop_gimplify_context (nullptr);
}

/* Add CODE to put VALUES, each with its offset, in SIZE new bytes of stack. */

tree
pass_in_slots (gimple_seq *code,
               const std::vector<std::pair<tree, size_t>> &values, size_t size)
{
  tree slots = create_tmp_var (
      build_array_type_nelts (long_integer_type_node, size / 8 + 1),
      "ncx_args");
  /* Keys are compared with their padding.  */
  append (code, build2 (MODIFY_EXPR, void_type_node, slots,
                        build_constructor (TREE_TYPE (slots), nullptr)));
  for (const auto &[value, offset] : values)
    append (code, build2 (MODIFY_EXPR, void_type_node,
                          ncx_slot_tree (ncx_take_address (slots), offset,
                                         TREE_TYPE (value)),
                          value));
  return ncx_take_address (slots);
}

tree
pass_arguments (gimple_seq *code, const ncx_arguments &arguments)
{
  std::vector<std::pair<tree, size_t>> values;
  for (const auto &[value, offset] : arguments.values)
    values.emplace_back (
        fold_convert (ncx_argument_type (value),
                      value->object ? ncx_take_address (
                          static_cast<tree> (value->object->native))
                                    : static_cast<tree> (value->native)),
        offset);
  return pass_in_slots (code, values, arguments.size);
}

/* The operands of the begin marker are the addresses and sizes.  */

tree
pass_state (gimple_seq *code, const gcall *begin)
{
  std::vector<std::pair<tree, size_t>> values;
  for (unsigned i = 1; i < gimple_call_num_args (begin); i++)
    values.emplace_back (
        fold_convert (i % 2 ? ptr_type_node : size_type_node,
                      unshare_expr (gimple_call_arg (begin, i))),
        8 * (i - 1));
  return pass_in_slots (code, values, 8 * values.size ());
}

tree
pass_single_passes (gimple_seq *code, const ncx_system *system,
                    ncx_arguments &arguments)
{
  if (!system->has_passes || system->equations.count > max_single_passes)
    return null_pointer_node;
  std::vector<std::pair<tree, size_t>> passes;
  NCX_FOR_EACH (equation, system->equations)
    passes.emplace_back (
        ncx_take_address (pass_writer (system, arguments, equation).build ()),
        8 * equation_index);
  return pass_in_slots (code, passes, 8 * passes.size ());
}

/* Does nothing in LOOP write memory, outside STEP?  */

bool
is_quiet_around (const class loop *loop, const class loop *step)
{
  for (basic_block block : ncx_loop_blocks (loop))
    for (auto at = gsi_start_bb (block);
         !gsi_end_p (at) && !flow_bb_inside_loop_p (step, block);
         gsi_next (&at))
      if (gimple_vdef (gsi_stmt (at)) && !gimple_clobber_p (gsi_stmt (at)))
        return false;
  return true;
}

/* The value of ncx_step_call's follows_closely, for STEP.  */

tree
follows_closely (class loop *step)
{
  class loop *time_loop = loop_outer (step);
  calculate_dominance_info (CDI_DOMINATORS);
  if (!loop_outer (time_loop) || !is_quiet_around (time_loop, step)
      || !dominated_by_p (CDI_DOMINATORS, time_loop->latch, step->header))
    return size_zero_node;
  gphi *phi = create_phi_node (make_ssa_name (sizetype), time_loop->header);
  add_phi_arg (phi, size_zero_node, loop_preheader_edge (time_loop),
               UNKNOWN_LOCATION);
  add_phi_arg (phi, size_one_node, loop_latch_edge (time_loop),
               UNKNOWN_LOCATION);
  return gimple_phi_result (phi);
}

tree
pass_call (gimple_seq *code, const ncx_region &region,
           const ncx_system *system, class loop *step, tree outcome)
{
  ncx_arguments keys (NCX_NEW (ncx_description)), arguments (keys),
      trace_keys (keys);
  ncx_value *address
      = ncx_value_new (NCX_VALUE_INPUT, { NCX_TYPE_POINTER, 64, 8, false, true,
                                          ptr_type_node });
  address->native = ncx_take_address (outcome);
  tree list = lister (system, keys, arguments, trace_keys).build ();
  tree run_pass
      = system->has_passes
            ? ncx_take_address (pass_writer (system, arguments).build ())
            : null_pointer_node;
  tree single_passes = pass_single_passes (code, system, arguments);
  tree observe
      = system->observer
            ? ncx_take_address (observer (system, arguments, address).build ())
            : null_pointer_node;
  ncx_place place = ncx_place_read (region.directive->location);
#define AT(graph_loop) offsetof (ncx_step_call, graph_loop)
  return pass_in_slots (
      code,
      { { ncx_take_address (list), AT (list) },
        { observe, AT (observe) },
        { pass_arguments (code, keys), AT (keys) },
        { size_int (keys.size / 8), AT (key_count) },
        { pass_arguments (code, arguments), AT (args) },
        { run_pass, AT (run_pass) },
        { single_passes, AT (single_passes) },
        { follows_closely (step), AT (follows_closely) },
        { pass_arguments (code, trace_keys), AT (trace_keys) },
        { size_int (trace_keys.size / 8), AT (trace_key_count) },
        { pass_state (code, region.begin), AT (state) },
        { size_int (region.directive->variables.length ()), AT (state_count) },
        { file_of (place), AT (file) },
        { size_int (place.line), AT (line) } },
      sizeof (ncx_step_call));
#undef AT
}

void
insert_launch (const ncx_region &region, const ncx_system *system,
               class loop *step, const ncx_step_exits &exits)
{
  ncx_place place = ncx_place_read (region.directive->location);
  gimple_seq code = nullptr;
  if (ncx_options.target.is_distributed)
    append (&code, build_call_expr (ncx_runtime_decl (NCX_RT_TOUCH_ALL), 2,
                                    file_of (place), integer (place.line)));
  append (&code, build2 (MODIFY_EXPR, void_type_node,
                         ncx_slot_tree (ncx_take_address (exits.outcome), 0,
                                        long_integer_type_node),
                         build_zero_cst (long_integer_type_node)));
  tree call = pass_call (&code, region, system, step, exits.outcome);
  append (&code, build_call_expr (ncx_runtime_decl (NCX_RT_STEP_SOLVE), 2,
                                  ncx_take_address (ncx_state_variable_new ()),
                                  call));
  gimple_seq_set_location (code, region.directive->location);
  gsi_insert_seq_on_edge_immediate (loop_preheader_edge (step), code);
  exits.dispatch ();
}

void
never_enter (class loop *step)
{
  gcond *test = as_a<gcond *> (last_nondebug_stmt (step->header));
  edge taken, other;
  extract_true_false_edges_from_block (step->header, &taken, &other);
  if (loop_exit_edge_p (step, taken))
    gimple_cond_make_true (test);
  else
    gimple_cond_make_false (test);
  update_stmt (test);
}

void
remove_marker (gcall *marker)
{
  gimple_stmt_iterator at = gsi_for_stmt (marker);
  replace_call_with_value (&at, boolean_false_node);
}

/* What the step itself declares has equations like any other variable.  */

void
share_declared (ncx_body *body)
{
  ncx_object **first = body->locals.at;
  body->locals.count
      = std::remove_if (first, first + body->locals.count,
                        [] (const ncx_object *object) {
                          return ncx_step_declares (
                              static_cast<tree> (object->native));
                        })
        - first;
}

void
reject (const ncx_region &region, const char *why, location_t cause)
{
  auto_diagnostic_group group;
  error_at (region.directive->location,
            "the step cannot be compiled as equations: %s", why);
  if (cause != UNKNOWN_LOCATION)
    inform (cause, "that is here");
}

void
compile_step (const ncx_region &region, gcall *marker)
{
  class loop *step = gimple_bb (marker)->loop_father;
  if (step->header != gimple_bb (marker))
    return reject (region, "a jump leads into it, or always out of it",
                   UNKNOWN_LOCATION);
  ncx_step_split_copies (step);
  ncx_step_exits exits (step);
  if (exits.unfit)
    return reject (region,
                   "it is left in several ways at once, or by a nonlocal jump",
                   gimple_location (exits.unfit));
  ncx_reader reader;
  ncx_body *body = ncx_body_copy (reader.function, reader.loop_for (step));
  share_declared (body);
  const ncx_system *system = ncx_system_make (body, ncx_step_is_exit);
  if (system->obstacle)
    return reject (region, system->obstacle, system->obstacle_place.native);
  insert_launch (region, system, step, exits);
  never_enter (step);
  ncx_note (region.directive->location,
            ncx_arena_format ("the step's %d equations are sorted at run time",
                              system->equations.count));
}

/* Compile one step, and say whether there was any.  */

bool
compile_next ()
{
  for (const ncx_region &region : ncx_regions_find ())
    for (gcall *call : region.calls)
      if (region.directive && ncx_step_is_marked_by (call, region.begin))
        {
          loop_optimizer_init (LOOPS_NORMAL);
          ncx_step_remove_keepers (region.calls);
          compile_step (region, call);
          remove_marker (call);
          ncx_arena_release ();
          loop_optimizer_finalize ();
          return true;
        }
  return false;
}

} // namespace

void
ncx_steps_compile ()
{
  while (compile_next ())
    {
      free_dominance_info (CDI_DOMINATORS);
      mark_virtual_operands_for_renaming (cfun);
      cleanup_tree_cfg (TODO_update_ssa);
      update_ssa (TODO_update_ssa);
      free_dominance_info (CDI_DOMINATORS);
      cgraph_edge::rebuild_edges ();
    }
}
