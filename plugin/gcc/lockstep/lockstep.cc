/* Give each lockstep nest its meaning, in sequential loops that the region
   pass then treats like any others.

       for (i = 1; i < n; i++)         for (i = 1; i < n; i++)
         a[i] = a[i - 1];        =>      t[i - 1] = a[i - 1];
                                       for (i = 1; i < n; i++)
                                         a[i] = t[i - 1];

   Needs: unoptimised SSA, with callees inlined.
   Keeps: the region's markers.  The user's nest is removed.
   Tests: testsuite/ncx.dg/lockstep.  */

#include "gcc/lockstep/lockstep.h"

#include "options.h"
#include "gcc/lockstep/emitter.h"
#include "lockstep/remarks.h"
#include "gcc/directives/lockstep-source.h"
#include "gcc/notes.h"
#include "gcc/reading/reader.h"
#include "select/report.h"
#include "gcc/traversal.h"

/* By begin marker, the summands of the regions that have been dealt with.  */
static std::map<const gcall *, std::vector<tree>> lowered;

static void
refuse (const ncx_region &region, const ncx_refusal &refusal)
{
  auto_diagnostic_group group;
  location_t location = region.directive->location;
  if (!ncx_is_news (location, refusal.reason))
    return;
  error_at (location, "cannot compile this %<lockstep%> region: %s",
            refusal.reason);
  if (refusal.first_role)
    inform (refusal.first.native, "%s", refusal.first_role);
  inform (location, "%s", refusal.advice);
}

static void
refuse (const ncx_region &region, const char *reason, const char *advice)
{
  ncx_refusal refusal = {};
  refusal.reason = reason;
  refusal.advice = advice;
  refuse (region, refusal);
}

static void
warn_of_slips (const ncx_lockstep *lockstep)
{
  NCX_FOR_EACH (slip, lockstep->slips)
    {
      auto_diagnostic_group group;
      if (!ncx_options.quiet && ncx_is_news (slip->place.native, slip->text)
          && warning_at (slip->place.native, 0, "%s", slip->text))
        inform (slip->place.native, "%s", slip->advice);
    }
}

static void
report (const ncx_region &region, ncx_lockstep *lockstep)
{
  ncx_remarks remarks = ncx_lockstep_remarks (
      lockstep, ncx_place_read (region.directive->location));
  NCX_FOR_EACH (remark, remarks.all)
    if (ncx_note (remark->place.native, remark->text)
        && ncx_options.report_path)
      ncx_report_add_lockstep (current_function_name (), &remark->place,
                               remark->kind, remark->text);
}

static bool
is_lockstep (const ncx_directive *directive)
{
  return directive && directive->kind == NCX_DIRECTIVE_LOCKSTEP;
}

/* The last outermost loop of REGION; any others compute its first index.  */

static ncx_loop *
find_nest (ncx_reader &reader, const ncx_region &region)
{
  ncx_loop *nest = nullptr;
  for (class loop *native : loops_list (cfun, 0))
    {
      ncx_loop *loop = reader.loop_for (native);
      if (region.blocks.count (native->header)
          && !region.blocks.count (loop_outer (native)->header)
          && (!nest || loop->header->order > nest->header->order))
        nest = loop;
    }
  return nest;
}

/* Nothing has moved a block yet, so their chain is in the text's order.  */

static void
describe_source (ncx_reader &reader, const ncx_region &region,
                 ncx_lockstep_source *source)
{
  std::vector<int> ranks (last_basic_block_for_fn (cfun));
  int rank = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    ranks[block->index] = ++rank;
  for (basic_block each : ncx_ordered_blocks ())
    NCX_PUSH (source->layout, ranks[each->index]);

  ncx_lockstep_recall (region.directive, source);
  for (const ncx_clause_variable &variable : region.directive->variables)
    NCX_PUSH (source->clause, region.summand (reader, variable));
}

static void
note_if_output (ncx_lockstep *lockstep, const ncx_op *op,
                const std::set<basic_block> &nest)
{
  tree name = op->result ? static_cast<tree> (op->result->native) : NULL_TREE;
  imm_use_iterator at;
  use_operand_p use;
  if (!name)
    return;
  FOR_EACH_IMM_USE_FAST (use, at, name)
    if (!is_gimple_debug (USE_STMT (use))
        && !nest.count (gimple_bb (USE_STMT (use))))
      {
        ncx_lockstep_output *output = NCX_NEW (ncx_lockstep_output);
        output->native = name;
        output->value = op->result->shadow;
        return NCX_PUSH (lockstep->outputs, output);
      }
}

/* Record the outputs of LOCKSTEP, which is new, and return its blocks.  */

static std::set<basic_block>
find_outputs (ncx_lockstep *lockstep)
{
  const ncx_function *function = lockstep->body->function;
  std::vector<basic_block> blocks = ncx_ordered_blocks ();
  std::set<basic_block> nest;
  NCX_FOR_EACH (block, function->blocks)
    if (block->copy)
      nest.insert (blocks[block->order]);
  NCX_FOR_EACH_PHI (phi, function)
    if (phi->block->copy)
      note_if_output (lockstep, phi, nest);
  NCX_FOR_EACH_OP (op, function)
    if (op->block->copy)
      note_if_output (lockstep, op, nest);
  return nest;
}

static void
add_scopes (std::set<tree> &scopes, const gimple *stmt)
{
  tree scope = gimple_block (stmt);
  while (scope && TREE_CODE (scope) == BLOCK && scopes.insert (scope).second)
    scope = BLOCK_SUPERCONTEXT (scope);
}

/* What is declared within REGION, also by the callees in its NEST.  */

static std::set<tree>
declared_within (const ncx_region &region, const std::set<basic_block> &nest)
{
  std::set<tree> around, scopes, variables;
  add_scopes (around, region.begin);
  for (basic_block block : nest)
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
         gsi_next (&at))
      add_scopes (scopes, gsi_stmt (at));
  for (tree scope : scopes)
    for (tree decl = BLOCK_VARS (scope); decl && !around.count (scope);
         decl = DECL_CHAIN (decl))
      variables.insert (decl);
  return variables;
}

/* The model tells private objects by the ends of their lives, but under
   -fsanitize=address GCC marks none.  */

static void
claim_objects (ncx_lockstep *lockstep, const std::set<tree> &declared)
{
  ncx_body *body = lockstep->body;
  auto claim = [&] (const ncx_op *op) {
    NCX_FOR_EACH (operand, op->operands)
      if (ncx_object *object = operand->object)
        if (object->is_automatic && !ncx_body_owns (body, object)
            && declared.count (static_cast<tree> (object->native))
            && ncx_loop_contains (body->source, object->home))
          NCX_PUSH (body->locals, object);
  };
  NCX_FOR_EACH_PHI (phi, body)
    claim (phi);
  NCX_FOR_EACH_OP (op, body)
    claim (op);
}

static basic_block
past_empty_blocks (basic_block block)
{
  while (single_succ_p (block) && block != block->loop_father->header
         && gsi_end_p (gsi_start_nondebug_after_labels_bb (block)))
    block = single_succ (block);
  return block;
}

/* An exit from NEST if they all lead to one place, else NULL.  */

static edge
common_exit (class loop *loop, const std::set<basic_block> &nest)
{
  edge first = nullptr;
  for (edge exit : get_loop_exit_edges (loop))
    {
      if (nest.count (exit->dest))
        continue;
      if (first
          && past_empty_blocks (exit->dest) != past_empty_blocks (first->dest))
        return nullptr;
      first = first ? first : exit;
    }
  return first;
}

static void
replace_name (tree old_name, tree new_name)
{
  imm_use_iterator at;
  use_operand_p use;
  gimple *user;
  FOR_EACH_IMM_USE_STMT (user, at, old_name)
    {
      FOR_EACH_IMM_USE_ON_STMT (use, at)
        SET_USE (use, new_name);
      update_stmt (user);
    }
}

static void
forget_memory_states (basic_block block)
{
  if (gphi *phi = get_virtual_phi (block))
    mark_virtual_phi_result_for_renaming (phi);
  for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
       gsi_next (&at))
    if (tree state = gimple_vdef (gsi_stmt (at)))
      mark_virtual_operand_for_renaming (state);
}

/* Put the emulation loops between ENTRY and EXIT, which leaves NEST
   unreachable.  Returns their summands.  */

static std::vector<tree>
replace_nest (ncx_lockstep *lockstep, const std::set<basic_block> &nest,
              edge entry, edge exit)
{
  basic_block before = split_edge (entry), after = split_edge (exit);
  loop_optimizer_finalize ();
  free_dominance_info (CDI_DOMINATORS);
  loops_state_set (LOOPS_NEED_FIXUP);
  remove_edge (single_succ_edge (before));

  ncx_lockstep_emitter emitter (lockstep, before);
  emitter.emit (after);
  NCX_FOR_EACH (output, lockstep->outputs)
    replace_name (static_cast<tree> (output->native),
                  emitter.outputs[output_index]);
  for (basic_block block : nest)
    forget_memory_states (block);
  mark_virtual_operands_for_renaming (cfun);
  cleanup_tree_cfg (TODO_update_ssa);
  loop_optimizer_init (LOOPS_NORMAL);
  return emitter.summands;
}

static bool
has_plain_shape (const ncx_region &region)
{
  for (gcall *call : region.calls)
    if (call != region.begin && is_lockstep (ncx_directive_begun_by (call)))
      {
        refuse (region, "it contains another",
                "let one directive cover all the loops");
        return false;
      }
  calculate_dominance_info (CDI_DOMINATORS);
  if (!region.is_jumped_into ())
    return true;
  refuse (region, "a jump leads into it", "enter it at the top");
  return false;
}

static bool
stores_in_open_ended_callee (const ncx_region &region,
                             const std::set<basic_block> &nest)
{
  for (basic_block block : nest)
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
         gsi_next (&at))
      {
        gimple *stmt = gsi_stmt (at);
        if (gimple_vdef (stmt) && !gimple_clobber_p (stmt)
            && ncx_lockstep_is_open_ended (stmt)
            && !ncx_lockstep_is_open_ended (region.begin)
            && !(gimple_store_p (stmt)
                 && auto_var_p (get_base_address (gimple_get_lhs (stmt)))))
          return true;
      }
  return false;
}

static void
lower (const ncx_region &region)
{
  static const char counting[] = "give each loop an index and a bound, and "
                                 "skip a processor with 'continue'";
  ncx_reader reader;
  ncx_loop *root = find_nest (reader, region);
  if (!root)
    return refuse (region, "its loop never goes round", counting);

  class loop *native = static_cast<class loop *> (root->native);
  ncx_lockstep *lockstep = ncx_lockstep_new (reader.function, root);
  std::set<basic_block> nest = find_outputs (lockstep);
  if (stores_in_open_ended_callee (region, nest))
    return refuse (region,
                   "it calls a function that writes shared memory and has a "
                   "loop with no condition",
                   "give that loop a condition");
  claim_objects (lockstep, declared_within (region, nest));
  describe_source (reader, region, &lockstep->source);
  lockstep->is_naive = ncx_options.disabled & NCX_FEATURE_SCALARISE;
  if (!ncx_lockstep_plan (lockstep))
    return refuse (region, lockstep->plan.refusal);
  edge exit = common_exit (native, nest);
  if (!exit)
    return refuse (region, "a processor may leave it", counting);

  warn_of_slips (lockstep);
  report (region, lockstep);
  lowered[region.begin]
      = replace_nest (lockstep, nest, loop_preheader_edge (native), exit);
}

/* Each region changes the function, so the others are looked for anew.  */

static bool
lower_next ()
{
  for (const ncx_region &region : ncx_regions_find ())
    if (is_lockstep (region.directive)
        && lowered.emplace (region.begin, std::vector<tree> ()).second)
      {
        if (has_plain_shape (region))
          lower (region);
        ncx_arena_release ();
        return true;
      }
  return false;
}

void
ncx_lockstep_lower ()
{
  lowered.clear ();
  while (lower_next ())
    continue;
}

static void
add_summand (ncx_reader &reader, ncx_loop *loop, tree place)
{
  ncx_summand *summand = NCX_NEW (ncx_summand);
  if (TREE_CODE (place) == SSA_NAME && SSA_NAME_IN_FREE_LIST (place))
    return;
  if (VAR_P (place))
    summand->variable = DECL_UID (place);
  else
    summand->address = reader.value_aside (place);
  NCX_PUSH (loop->summands, summand);
}

/* The user did not write these loops, so one that stays in order earns no
   warning.  A loop around the region would put its floating sums in order if
   it ran as a kernel, and their bits must not depend on that.  */

void
ncx_lockstep_mark (ncx_reader &reader, const ncx_region &region)
{
  if (!is_lockstep (region.directive))
    return;
  const std::vector<tree> &summands = lowered[region.begin];
  for (class loop *native : loops_list (cfun, 0))
    {
      ncx_loop *loop = reader.loop_for (native);
      if (region.blocks.count (native->header))
        {
          loop->is_automatic = true;
          loop->is_independent = false;
          for (tree place : summands)
            add_summand (reader, loop, place);
        }
      else if (!summands.empty ()
               && flow_bb_inside_loop_p (native, gimple_bb (region.begin)))
        loop->is_requested = false;
    }
}
