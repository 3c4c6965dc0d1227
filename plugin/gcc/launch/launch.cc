/* Insert the code that offers a loop to the runtime.

       if (trips > few && work >= ncx_launch_floor
           && ncx_nest_run (&state, &nest, kernel, args, results, work))
         i = n, s = results[0];
       for (; i < n; i++)
         s += a[i];

   The user's loop stays.  After a kernel has run, the loop is entered with the
   final values of its variables and has no trips left; when the runtime
   declines, it has all of them.  Tilings, inspector-executor loops and graph
   loops are offered alike, through other entry points.  The runtime's side
   begins in runtime/targets/threads/nest.c and
   runtime/targets/ranks/nest.c.  */

#include "gcc/launch/launch.h"

#include "ncx-abi-launch.h"
#include "ncx-abi-scratch.h"
#include "options.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/inserter.h"
#include "gcc/emitting/kernel.h"
#include "gcc/emitting/ordered-stages.h"
#include "gcc/graph/loop-kernels.h"
#include "gcc/reading/reader.h"
#include "gcc/reading/summaries.h"
#include "gcc/runtime-decls.h"
#include "gcc/graph/inspected-kernels.h"
#include "gcc/affine/tile-kernels.h"
#include "gcc/emitting/tracer.h"
#include "gcc/emitting/dry-run.h"
#include "gcc/emitting/translate.h"

namespace
{

std::vector<ncx_launch> launches;

class launcher : ncx_inserter
{
public:
  explicit launcher (const ncx_plan *plan);
  tree call_runtime (ncx_description *description);
  tree call_runtime (const ncx_inspected_plan *inspected);
  tree call_runtime (const ncx_tiling *tiling);
  tree call_runtime (const ncx_ordered_plan *ordered);
  /* OFFER calls the runtime, and returns whether that ran the loop, or how
     many of its trips.  */
  ncx_launch insert (const std::function<tree ()> &offer);
  /* Before that: make no offer if DONE, unless it is NULL_TREE, is true.  */
  void skip_if (tree done);
  /* After it: whether the loop was run, by this launch or before it.  */
  tree outcome ();
  ncx_graph_loop_launch insert (const ncx_graph_loop_plan *graph_loop,
                                tree state, tree is_offered);

private:
  gcond *require (tree_code code, tree left, tree right);
  tree address_of (const ncx_op *load);
  tree value (ncx_value *value);

  tree result_slot (const ncx_carried *carried, size_t member,
                    tree type) const;
  tree pass (const ncx_arguments &arguments);
  tree pass_list (const std::vector<tree> &items, tree type);
  void pass_results ();
  tree pass_to_nest (ncx_description *description,
                     const ncx_arguments &arguments);
  void trace_scratch ();
  void find_witnesses (const ncx_dry_run_plan *dry, tree slots);
  void fetch_scratch ();
  tree call_runtime (const ncx_graph_loop_plan *graph_loop, tree state);
  void require_trips ();
  void resume_with (const ncx_op *phi, tree expression);
  void resume_if (tree ran);

  const ncx_plan *m_plan;
  basic_block m_join;
  ncx_safety m_safe_from = NCX_SAFE_ALWAYS;
  std::map<const ncx_value *, tree> m_values;
  std::map<const ncx_op *, tree> m_addresses;
  tree m_results;
  tree m_state = NULL_TREE;
  tree m_nest = NULL_TREE; /* Its tables, once pass_to_nest has made them.  */
  tree m_done = boolean_false_node;
};

launcher::launcher (const ncx_plan *plan)
    : ncx_inserter (split_edge (loop_preheader_edge (
                        static_cast<class loop *> (plan->body->root->native))),
                    plan->body->root->place.native),
      m_plan (plan)
{
  ncx_summary_note_launch ();
  m_join = split_edge (single_succ_edge (m_block));
  m_results = ncx_stack_words ("ncx_results",
                               plan->carried.count * sizeof (ncx_result));
}

/* Go on in a new block if LEFT CODE RIGHT, else leave the loop to itself.  */

gcond *
launcher::require (tree_code code, tree left, tree right)
{
  return ncx_inserter::require (code, left, right, m_join);
}

/* Where LOAD reads; a harmless place if the loop would not have, and there is
   nothing there.  */

tree
launcher::address_of (const ncx_op *load)
{
  tree &known = m_addresses[load];
  if (known)
    return known;
  known = value (load->operands.at[0]);
  if (load->safety >= m_safe_from)
    return known;

  const ncx_effect *effect = load->effects.at[0];
  return known = compute (ncx_probe_tree (effect, known, effect->is_write));
}

tree
launcher::value (ncx_value *value)
{
  tree type = ncx_type_tree (value->type);
  if (tree constant = ncx_constant_tree (value))
    return constant;
  if (value->object)
    return compute (
        ncx_take_address (static_cast<tree> (value->object->native)));
  if (value->native)
    return compute (fold_convert (type, static_cast<tree> (value->native)));

  tree &known = m_values[value];
  if (known)
    return known;
  const ncx_op *op = value->definition;
  std::vector<tree> operands;
  NCX_FOR_EACH (operand, op->operands)
    operands.push_back (op->code == NCX_OP_LOAD ? address_of (op)
                                                : this->value (operand));
  return known = compute (fold_convert (type, ncx_op_tree (op, operands)));
}

tree
launcher::result_slot (const ncx_carried *carried, size_t member,
                       tree type) const
{
  return ncx_slot_tree (ncx_take_address (m_results),
                        carried->number * sizeof (ncx_result) + member, type);
}

/* Wider values may have padding.  */

bool
is_plain (const ncx_value *argument)
{
  return (argument->type.kind == NCX_TYPE_INTEGER
          || argument->type.kind == NCX_TYPE_REAL)
         && argument->type.size <= 8;
}

void
describe_arguments (ncx_nest *nest, const ncx_arguments &arguments)
{
  nest->arg_count = arguments.size / 8;
  for (const auto &[argument, offset] : arguments.values)
    if (is_plain (argument) && offset / 8 < 64)
      nest->plain_args |= uint64_t (1) << offset / 8;
  nest->flags |= arguments.nest_flags;
}

/* Ranks compare whole words, so the rest of a float's is cleared.  */

tree
launcher::pass (const ncx_arguments &arguments)
{
  tree slots = ncx_stack_words ("ncx_args", arguments.size);
  for (const auto &[argument, offset] : arguments.values)
    {
      tree type = ncx_argument_type (argument);
      if (ncx_options.target.is_distributed && int_size_in_bytes (type) < 8)
        store (ncx_slot_tree (ncx_take_address (slots), offset,
                              long_integer_type_node),
               build_zero_cst (long_integer_type_node));
      store (ncx_slot_tree (ncx_take_address (slots), offset, type),
             value (argument));
    }
  return slots;
}

/* The address of an array of ITEMS, whose TYPE takes 8 bytes.  */

tree
launcher::pass_list (const std::vector<tree> &items, tree type)
{
  tree slots = ncx_stack_words ("ncx_list", 8 * items.size ());
  for (size_t i = 0; i < items.size (); i++)
    store (ncx_slot_tree (ncx_take_address (slots), 8 * i, type), items[i]);
  return ncx_take_address (slots);
}

/* Give the results their initial values.  */

void
launcher::pass_results ()
{
  tree type = long_integer_type_node;
  NCX_FOR_EACH (carried, m_plan->carried)
    {
      store (result_slot (carried, 0, ncx_result_type (carried)),
             value (carried->phi->operands.at[0]));
      store (result_slot (carried, offsetof (ncx_result, stamp), type),
             build_int_cst (
                 type, carried->restarted || carried->magnitude ? -1 : 0));
      store (result_slot (carried, offsetof (ncx_result, restarted), type),
             integer_zero_node);
    }
}

/* Enter ARGUMENTS in DESCRIPTION, which is then complete, and pass them and
   the results.  Return their address.  */

tree
launcher::pass_to_nest (ncx_description *description,
                        const ncx_arguments &arguments)
{
  describe_arguments (description->nest, arguments);
  m_nest = ncx_static_bytes ("ncx_nest", description->nest, description->size);
  tree slots = pass (arguments);
  if (description->dry_run)
    find_witnesses (description->dry_run, slots);
  pass_results ();
  return ncx_take_address (slots);
}

/* The addresses of ORDERED's functions.  The tests for early terms would slow
   the work that logs all of them, so they get a copy of it.  */

std::vector<tree>
build_stages (const ncx_ordered_plan *ordered, ncx_arguments &arguments)
{
  std::vector<tree> stages;
  ncx_ordered_plan logging = *ordered;
  logging.flags &= ~NCX_ORDERED_ADDS_EARLY;
  for (ncx_ordered_stage stage : { NCX_LEAD_IN, NCX_WORK, NCX_TAIL })
    stages.push_back (ordered->has_stage[stage] ? ncx_take_address (
                          ncx_ordered_stage_build (&logging, stage, arguments))
                                                : null_pointer_node);
  if (ordered->flags & NCX_ORDERED_ADDS_EARLY)
    stages.push_back (ncx_take_address (
        ncx_ordered_stage_build (ordered, NCX_WORK, arguments)));
  return stages;
}

tree
launcher::call_runtime (const ncx_ordered_plan *ordered)
{
  trace_scratch ();
  fetch_scratch ();
  m_state = ncx_state_variable_new ();
  ncx_description *description = ordered->description;
  ncx_dry_run_prepare (m_plan, description, NCX_WITNESS_ALL);
  ncx_arguments arguments (description);
  /* As arguments, the lead-in's first values are compared between ranks.  */
  for (int k = 0; k < ordered->lead_results; k++)
    arguments.offset_of (m_plan->carried.at[k]->start);
  std::vector<tree> stages = build_stages (ordered, arguments);
  tree slots = pass_to_nest (description, arguments);
  return compute (build_call_expr (
      ncx_runtime_decl (NCX_RT_ORDERED_RUN), 8, ncx_take_address (m_state),
      ncx_take_address (m_nest), pass_list (stages, ptr_type_node), slots,
      ncx_take_address (m_results), value (m_plan->work),
      build_int_cst (integer_type_node, ordered->flags),
      build_int_cst (integer_type_node, ordered->lead_results)));
}

tree
launcher::call_runtime (const ncx_inspected_plan *inspected)
{
  ncx_arguments arguments (NCX_NEW (ncx_description));
  tree inspector = ncx_inspector_build (inspected, arguments);
  inspected->description->key_count = arguments.size / 8;
  tree executor = ncx_executor_build (inspected, arguments);
  tree description = ncx_static_bytes ("ncx_nest", inspected->description,
                                       inspected->description_size);
  tree slots = pass (arguments);
  return compute (build_call_expr (
      ncx_runtime_decl (NCX_RT_INSPECTED_RUN), 6,
      ncx_take_address (ncx_state_variable_new ()),
      ncx_take_address (description), ncx_take_address (inspector),
      ncx_take_address (executor), ncx_take_address (slots),
      value (m_plan->body->root->trips->count)));
}

tree
launcher::call_runtime (const ncx_graph_loop_plan *graph_loop, tree state)
{
  ncx_arguments arguments (NCX_NEW (ncx_description));
  std::vector<tree> kernels
      = ncx_graph_loop_kernels_build (graph_loop, arguments);
  tree table = ncx_stack_words ("ncx_kernels", kernels.size () * 8);
  for (size_t k = 0; k < kernels.size (); k++)
    store (ncx_slot_tree (ncx_take_address (table), k * 8, ptr_type_node),
           ncx_take_address (kernels[k]));
  tree description = ncx_static_bytes ("ncx_nest", graph_loop->description,
                                       graph_loop->description_size);
  tree slots = pass (arguments), ahead = size_zero_node;
  if (graph_loop->step)
    ahead = size_binop (MINUS_EXPR,
                        fold_convert (sizetype, value (graph_loop->last_step)),
                        fold_convert (sizetype, value (graph_loop->step)));
  pass_results ();
  return compute (build_call_expr (
      ncx_runtime_decl (NCX_RT_GRAPH_LOOP_RUN), 7, ncx_take_address (state),
      ncx_take_address (description), ncx_take_address (table),
      ncx_take_address (slots), ncx_take_address (m_results),
      value (m_plan->body->root->trips->count),
      fold_convert (long_integer_type_node, ahead)));
}

/* Have the runtime find the spans of the arrays that are traced.  A nest that
   reorders must run whatever that costs.  */

void
launcher::trace_scratch ()
{
  const auto &arrays = m_plan->private_arrays;
  if (std::none_of (
          arrays.at, arrays.at + arrays.count,
          [] (const ncx_private_array *each) { return each->is_traced; }))
    return;
  ncx_arguments arguments (NCX_NEW (ncx_description));
  tree tracer = ncx_tracer_build (m_plan, arguments);
  tree spans = ncx_stack_words ("ncx_spans",
                                arrays.count * sizeof (ncx_scratch_span));
  gimple_seq call = nullptr;
  gimple_seq_add_stmt (
      &call,
      gimple_build_call (ncx_runtime_decl (NCX_RT_SCRATCH_TRACE), 7,
                         compute (ncx_take_address (ncx_static_words (
                             "ncx_state", sizeof (void *), false))),
                         compute (ncx_take_address (tracer)),
                         compute (ncx_take_address (pass (arguments))),
                         ncx_long_tree (arguments.size / 8),
                         compute (ncx_take_address (spans)),
                         ncx_long_tree (arrays.count),
                         m_plan->flags & NCX_NEST_REORDERS
                             ? ncx_long_tree (INT32_MAX)
                             : value (m_plan->body->root->trips->count)));
  add (call);

  NCX_FOR_EACH (array, arrays)
    {
      auto take = [&] (const ncx_value *into, size_t member) {
        m_values[into] = compute (
            ncx_slot_tree (ncx_take_address (spans),
                           array->number * sizeof (ncx_scratch_span) + member,
                           ncx_type_tree (into->type)));
      };
      if (!array->is_traced)
        continue;
      take (array->low, offsetof (ncx_scratch_span, low));
      take (array->size, offsetof (ncx_scratch_span, size));
    }
}

/* Have the DRY run add the witnesses to the nest's arguments in SLOTS.  */

void
launcher::find_witnesses (const ncx_dry_run_plan *dry, tree slots)
{
  ncx_arguments inputs (NCX_NEW (ncx_description));
  tree code = ncx_dry_run_build (dry, inputs);
  gimple_seq call = nullptr;
  gimple_seq_add_stmt (
      &call, gimple_build_call (ncx_runtime_decl (NCX_RT_DRY_RUN), 5,
                                compute (ncx_take_address (code)),
                                compute (ncx_take_address (pass (inputs))),
                                compute (ncx_take_address (m_nest)),
                                compute (ncx_take_address (slots)),
                                value (m_plan->work)));
  add (call);
}

/* On ranks, make current the arrays whose copies start with their contents. */

void
launcher::fetch_scratch ()
{
  NCX_FOR_EACH (array, m_plan->private_arrays)
    if (array->shift && ncx_options.target.is_distributed)
      {
        tree size
            = ncx_long_tree (MAX_EXPR, value (array->size), ncx_long_tree (0));
        gimple_seq call = nullptr;
        gimple_seq_add_stmt (
            &call,
            gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH), 4,
                               null_pointer_node, value (array->low),
                               compute (fold_convert (size_type_node, size)),
                               boolean_false_node));
        add (call);
      }
}

tree
launcher::call_runtime (ncx_description *description)
{
  trace_scratch ();
  fetch_scratch ();
  ncx_dry_run_prepare (m_plan, description, NCX_WITNESS_TESTED);
  m_state = ncx_state_variable_new ();
  ncx_arguments arguments (description);
  tree kernel = ncx_kernel_build (m_plan, arguments);
  tree slots = pass_to_nest (description, arguments);
  return compute (build_call_expr (
      ncx_runtime_decl (NCX_RT_NEST_RUN), 6, ncx_take_address (m_state),
      ncx_take_address (m_nest), ncx_take_address (kernel), slots,
      ncx_take_address (m_results), value (m_plan->work)));
}

tree
launcher::call_runtime (const ncx_tiling *tiling)
{
  m_state = ncx_state_variable_new ();
  ncx_description *description = tiling->description;
  ncx_dry_run_prepare (m_plan, description, NCX_WITNESS_TESTED);
  ncx_arguments arguments (description);
  std::vector<tree> kernels, values;
  NCX_FOR_EACH (stage, tiling->schedule.stages)
    {
      kernels.push_back (
          ncx_take_address (ncx_tile_kernel_build (tiling, stage, arguments)));
      NCX_FOR_EACH (micro_kernel, stage->micro_kernels)
        kernels.push_back (ncx_take_address (
            ncx_micro_kernel_build (tiling, stage, micro_kernel, arguments)));
    }
  tree slots = pass_to_nest (description, arguments);
  NCX_FOR_EACH (each, tiling->values)
    values.push_back (value (each));

  return compute (build_call_expr (
      ncx_runtime_decl (NCX_RT_BANDS_RUN), 7, ncx_take_address (m_state),
      ncx_take_address (m_nest),
      ncx_take_address (
          ncx_static_bytes ("ncx_nest", tiling->tables, tiling->tables_size)),
      pass_list (kernels, ptr_type_node), slots,
      pass_list (values, long_integer_type_node), value (m_plan->work)));
}

void
launcher::skip_if (tree done)
{
  if (!done)
    return;
  require (EQ_EXPR, done, boolean_false_node);
  m_done = done;
}

tree
launcher::outcome ()
{
  gphi *ran = create_phi_node (make_ssa_name (boolean_type_node), m_join);
  for (edge e : m_join->preds)
    add_phi_arg (ran, e->src == m_block ? boolean_true_node : m_done, e,
                 UNKNOWN_LOCATION);
  return gimple_phi_result (ran);
}

/* Have the user's loop go on with EXPRESSION for PHI if the kernel ran.  */

void
launcher::resume_with (const ncx_op *phi, tree expression)
{
  if (const ncx_promoted_scalar *scalar = ncx_promoted_scalar_of (m_plan, phi))
    return store (ncx_effect_tree (scalar->load->effects.at[0],
                                   address_of (scalar->load)),
                  expression);

  gphi *original = static_cast<gphi *> (phi->native);
  if (!original)
    return;
  tree name = gimple_phi_result (original);
  tree final = compute (fold_convert (TREE_TYPE (name), expression));
  edge entry = single_succ_edge (m_join);
  gphi *joined = create_phi_node (copy_ssa_name (name), m_join);
  for (edge e : m_join->preds)
    add_phi_arg (joined,
                 e->src == m_block
                     ? final
                     : unshare_expr (PHI_ARG_DEF_FROM_EDGE (original, entry)),
                 e, UNKNOWN_LOCATION);
  SET_PHI_ARG_DEF (original, entry->dest_idx, gimple_phi_result (joined));
}

void
launcher::require_trips ()
{
  tree count = value (m_plan->body->root->trips->count);
  require (GT_EXPR, count,
           build_int_cst (TREE_TYPE (count), m_plan->few_trips));
  m_safe_from = NCX_SAFE_IF_ENTERED;
}

void
launcher::resume_if (tree ran)
{
  const ncx_trips *trips = m_plan->body->root->trips;
  tree count = TREE_CODE (TREE_TYPE (ran)) == BOOLEAN_TYPE
                   ? value (trips->count)
                   : ran;
  require (NE_EXPR, ran, build_zero_cst (TREE_TYPE (ran)));

  /* Every load comes before the first store to a promoted scalar.  */
  std::vector<std::pair<const ncx_op *, tree>> finals;
  NCX_FOR_EACH (induction, trips->inductions)
    if (induction->phi->block)
      finals.emplace_back (
          induction->phi,
          ncx_advance_tree (value (induction->phi->operands.at[0]), count,
                            value (induction->stride)));
  NCX_FOR_EACH (carried, m_plan->carried)
    finals.emplace_back (carried->phi,
                         result_slot (carried, 0, ncx_result_type (carried)));
  for (const auto &[phi, final] : finals)
    resume_with (phi, final);
}

ncx_launch
launcher::insert (const std::function<tree ()> &offer)
{
  require_trips ();
  ncx_launch launch = { static_cast<class loop *> (m_plan->body->root->native),
                        nullptr, nullptr, NULL_TREE,
                        compute (fold_convert (long_integer_type_node,
                                               value (m_plan->work))) };
  tree factor
      = ncx_long_tree (m_plan->flags & NCX_NEST_LIGHT ? NCX_LIGHT_FACTOR : 1);
  if (!(m_plan->flags & NCX_NEST_REORDERS))
    launch.floor_test = require (
        GE_EXPR, compute (ncx_long_tree (TRUNC_DIV_EXPR, launch.work, factor)),
        compute (ncx_runtime_decl (NCX_RT_LAUNCH_FLOOR)));

  tree ran = offer ();
  launch.call = as_a<gcall *> (SSA_NAME_DEF_STMT (ran));
  launch.state = m_state;
  launches.push_back (launch);
  resume_if (ran);
  return launch;
}

ncx_graph_loop_launch
launcher::insert (const ncx_graph_loop_plan *graph_loop, tree state,
                  tree is_offered)
{
  tree count = value (m_plan->body->root->trips->count);
  tree is_few
      = ncx_test_tree (LE_EXPR, count, ncx_long_tree (m_plan->few_trips));
  tree offers_inner = compute (
      fold_build2 (BIT_AND_EXPR, boolean_type_node, is_offered, is_few));
  require (NE_EXPR, is_offered, boolean_false_node);
  require_trips ();
  /* Ranks must all make the call, and their floors may differ.  */
  tree floor = ncx_options.target.is_distributed
                   ? ncx_long_tree (0)
                   : compute (ncx_runtime_decl (NCX_RT_LAUNCH_FLOOR));
  tree is_large = ncx_test_tree (GE_EXPR, value (m_plan->work), floor);
  tree is_watched
      = ncx_test_tree (NE_EXPR,
                       compute (ncx_state_word (
                           state, offsetof (ncx_time_loop_state, is_watched))),
                       ncx_long_tree (0));
  gcond *floor_test = require (
      NE_EXPR,
      compute (build2 (BIT_IOR_EXPR, boolean_type_node, is_large, is_watched)),
      boolean_false_node);
  tree answer = call_runtime (graph_loop, state);
  gcall *call = as_a<gcall *> (SSA_NAME_DEF_STMT (answer));
  launches.push_back ({ static_cast<class loop *> (m_plan->body->root->native),
                        floor_test, call, NULL_TREE, NULL_TREE });

  /* The user's loop would add in another order than its nest.  */
  auto is = [&] (ncx_graph_loop_outcome outcome) {
    return compute (build2 (EQ_EXPR, boolean_type_node, answer,
                            build_int_cst (TREE_TYPE (answer), outcome)));
  };
  basic_block declining = m_block;
  tree is_left = m_plan->flags & NCX_NEST_REORDERS
                     ? boolean_false_node
                     : is (NCX_GRAPH_LOOP_AS_WRITTEN);
  resume_if (is (NCX_GRAPH_LOOP_RAN));
  tree done = outcome ();
  SET_PHI_ARG_DEF (SSA_NAME_DEF_STMT (done),
                   find_edge (declining, m_join)->dest_idx, is_left);
  return { call, done, offers_inner };
}

} // namespace

std::vector<ncx_launch>
ncx_launches_take ()
{
  std::vector<ncx_launch> taken;
  taken.swap (launches);
  return taken;
}

tree
ncx_state_word (tree state, size_t offset)
{
  return build4 (ARRAY_REF, long_integer_type_node, state,
                 size_int (offset / sizeof (int64_t)), NULL_TREE, NULL_TREE);
}

ncx_launch
ncx_launch_insert (const ncx_plan *plan, ncx_description *description,
                   tree done, tree *outcome)
{
  launcher launch (plan);
  launch.skip_if (done);
  ncx_launch inserted
      = launch.insert ([&] { return launch.call_runtime (description); });
  if (outcome)
    *outcome = launch.outcome ();
  return inserted;
}

void
ncx_launch_insert_ordered (const ncx_ordered_plan *ordered, tree done)
{
  launcher launch (ordered->plan);
  launch.skip_if (done);
  launch.insert ([&] { return launch.call_runtime (ordered); });
}

/* Launch VARIANT of a loop unless DONE, and return the outcome.  */

template <typename Variant>
static tree
insert_unless (const Variant *variant, tree done)
{
  launcher launch (variant->plan);
  launch.skip_if (done);
  launch.insert ([&] { return launch.call_runtime (variant); });
  return launch.outcome ();
}

tree
ncx_launch_insert_inspected (const ncx_inspected_plan *inspected, tree done)
{
  return insert_unless (inspected, done);
}

tree
ncx_launch_insert_tiling (const ncx_tiling *tiling, tree done)
{
  return insert_unless (tiling, done);
}

ncx_graph_loop_launch
ncx_launch_insert_graph_loop (const ncx_graph_loop_plan *graph_loop,
                              tree state, tree is_offered)
{
  return launcher (graph_loop->inspected->plan)
      .insert (graph_loop, state, is_offered);
}
