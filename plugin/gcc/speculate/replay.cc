/* Insert into the user's code the calls that ask whether a slice or a
   macrotask has been run already, and the jumps that then skip it and take its
   outputs.  */

#include "gcc/speculate/replay.h"

#include "gcc/generic.h"
#include "gcc/emitting/inserter.h"
#include "gcc/reading/reader.h"
#include "gcc/runtime-decls.h"
#include "gcc/emitting/translate.h"
#include "speculate/stability.h"

namespace
{

/* Loops that guess only if a value is zero.  */
std::vector<std::pair<class loop *, tree>> light_loops;

tree
name_of (const ncx_value *value)
{
  return static_cast<tree> (value->native);
}

/* A clone is given the tables of the user's thread, wherever it looks for
   them.  */

tree
source_of (const ncx_value *value)
{
  if (const ncx_op *op = value->definition; op && ncx_op_finds_locale (op))
    return build_call_expr (
        gimple_call_fndecl (static_cast<gimple *> (op->native)), 0);
  return value->object
             ? ncx_take_address (static_cast<tree> (value->object->native))
             : name_of (value);
}

gimple *
statement_at (const ncx_block *block, int number)
{
  const ncx_op *op = block->ops.at[number];
  return op->result && op->result->native
             ? SSA_NAME_DEF_STMT (name_of (op->result))
             : static_cast<gimple *> (op->native);
}

edge
edge_past (const ncx_block *block, int number)
{
  gimple *last = statement_at (block, number);
  return split_block (gimple_bb (last), last);
}

class bypasser : protected ncx_inserter
{
protected:
  bypasser (std::vector<basic_block> &blocks, location_t location,
            size_t state_size)
      : ncx_inserter (nullptr, location, true),
        m_state (ncx_static_words ("ncx_guesses", state_size, true)),
        m_blocks (blocks)
  {
  }

  edge edge_into (const ncx_block *block);
  edge edge_before (const ncx_guessed_slice *slice);
  edge edge_after (const ncx_guessed_slice *slice);
  /* Jump to AFTER, with the outputs of SLICE that TAKE gives.  */
  void skip (const ncx_guessed_slice *slice, basic_block after,
             const std::function<tree (const ncx_value *, int)> &take);

  tree m_state;
  std::vector<basic_block> &m_blocks;
};

edge
bypasser::edge_into (const ncx_block *block)
{
  edge start = split_block_after_labels (m_blocks[block->order]);
  m_blocks[block->order] = start->dest;
  return start;
}

edge
bypasser::edge_before (const ncx_guessed_slice *slice)
{
  const ncx_block *block = slice->start.block;
  if (slice->start.op == block->ops.count)
    return loop_preheader_edge (
        static_cast<class loop *> (block->successors.at[0]->loop->native));
  if (slice->start.op == 0)
    return edge_into (block);
  const ncx_op *first = block->ops.at[slice->start.op];
  if (first->code != NCX_OP_CALL
      && !(first->code == NCX_OP_PURE && first->is_call))
    return edge_past (block, slice->start.op - 1);
  gimple *call = statement_at (block, slice->start.op);
  gimple_stmt_iterator at = gsi_for_stmt (call);
  gsi_prev (&at);
  return gsi_end_p (at) ? split_block_after_labels (gimple_bb (call))
                        : split_block (gimple_bb (call), gsi_stmt (at));
}

edge
bypasser::edge_after (const ncx_guessed_slice *slice)
{
  if (slice->end.op == 0)
    return edge_into (slice->end.block);
  return edge_past (slice->end.block, slice->end.op - 1);
}

/* What the slice computes for itself is no longer there after it.  */

void
hide_from_debugger (const ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    {
      if (!op->result || !op->result->native
          || std::count (slice->outputs.at,
                         slice->outputs.at + slice->outputs.count, op->result))
        continue;
      tree name = name_of (op->result);
      gimple *use;
      imm_use_iterator each;
      FOR_EACH_IMM_USE_STMT (use, each, name)
        if (gimple_debug_bind_p (use)
            && gimple_bb (use) != gimple_bb (SSA_NAME_DEF_STMT (name)))
          {
            gimple_debug_bind_reset_value (use);
            update_stmt (use);
          }
    }
}

/* The model reads each use of `x = 0.0' as the constant, so X is not among the
   outputs of SLICE.  Make the code agree, before a path skips the copy.  */

void
propagate_constants (const ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    {
      if (op->code != NCX_OP_COPY || !op->result->native
          || op->operands.at[0]->kind != NCX_VALUE_LITERAL)
        continue;
      tree constant = static_cast<tree> (op->operands.at[0]->native);
      imm_use_iterator users;
      use_operand_p use;
      gimple *user;
      if (TREE_CODE (constant) == REAL_CST)
        FOR_EACH_IMM_USE_STMT (user, users, name_of (op->result))
          {
            FOR_EACH_IMM_USE_ON_STMT (use, users)
              SET_USE (use, constant);
            update_stmt (user);
          }
    }
}

void
bypasser::skip (const ncx_guessed_slice *slice, basic_block after,
                const std::function<tree (const ncx_value *, int)> &take)
{
  if (optimize)
    propagate_constants (slice);
  redirect_edge_succ (single_succ_edge (m_block), after);
  NCX_FOR_EACH (output, slice->outputs)
    {
      tree name = name_of (output);
      tree taken = compute (
          fold_convert (TREE_TYPE (name), take (output, output_index)));
      gimple *copy = gimple_build_assign (NULL_TREE, taken);
      gimple_set_bb (copy, m_block);
      gimple_assign_set_lhs (copy, create_new_def_for (name, copy, nullptr));
      add (copy);
    }
  hide_from_debugger (slice);
}

class replayer : bypasser
{
public:
  replayer (const ncx_guesses *guesses, std::vector<basic_block> &blocks,
            location_t location)
      : bypasser (blocks, location, sizeof (ncx_guess_state)),
        m_guesses (guesses),
        m_words (ncx_stack_words ("ncx_values", 8 * NCX_MAX_SLICE_VALUES))
  {
  }
  void insert (const ncx_clone_function &clone);

private:
  tree state (size_t member) const;
  void require_guessing (basic_block otherwise);
  void watch (gimple *statement, const ncx_effect *effect, int number);
  void watch_stores ();
  void add_closings ();
  void add_entry ();
  void add_step (const ncx_clone_function &clone);
  void add_bypass (int number);

  const ncx_guesses *m_guesses;
  tree m_words, m_floor = NULL_TREE;
  /* By the number of a watched pointer, a word with its last store's address.
     GCC can keep that in a register.  */
  std::map<int, tree> m_stores;
};

tree
replayer::state (size_t member) const
{
  return ncx_word_tree (m_state, member / 8);
}

void
replayer::require_guessing (basic_block otherwise)
{
  if (m_floor)
    require (EQ_EXPR, m_floor, build_zero_cst (TREE_TYPE (m_floor)),
             otherwise);
}

/* Before STATEMENT, note the address of its write EFFECT.  */

void
replayer::watch (gimple *statement, const ncx_effect *effect, int number)
{
  tree &words = m_stores[number];
  if (!words)
    words = ncx_stack_words ("ncx_store", 8);
  tree place
      = gimple_store_p (statement) ? gimple_get_lhs (statement) : nullptr;
  while (place && handled_component_p (place)
         && TREE_CODE (place) != ARRAY_REF)
    place = TREE_OPERAND (place, 0);
  tree address = place ? build_fold_addr_expr (unshare_expr (place))
                       : gimple_call_arg (statement, effect->operand);
  tree word = ncx_word_tree (words, 0);
  gimple_stmt_iterator at = gsi_for_stmt (statement);
  tree bits = force_gimple_operand_gsi (
      &at, fold_convert (TREE_TYPE (word), unshare_expr (address)), true,
      NULL_TREE, true, GSI_SAME_STMT);
  gsi_insert_before (&at, gimple_build_assign (word, bits), GSI_SAME_STMT);
}

void
replayer::watch_stores ()
{
  NCX_FOR_EACH_COVERED (block, m_guesses)
    NCX_FOR_EACH (op, block->ops)
      NCX_FOR_EACH (effect, op->effects)
        NCX_FOR_EACH (check, m_guesses->alias_checks)
          if (effect->is_write && !effect->is_partial
              && check->watched != NCX_NONE
              && ncx_alias_check_concerns (m_guesses, check, op, effect))
            {
              watch (static_cast<gimple *> (op->native), effect,
                     check->watched);
              break;
            }
}

/* No slice has any of a block that closes the window.  */

void
replayer::add_closings ()
{
  NCX_FOR_EACH_COVERED (block, m_guesses)
    if (m_guesses->closes && m_guesses->closes[block->order])
      {
        m_block = split_edge (edge_into (block));
        store (state (offsetof (ncx_guess_state, is_open)), integer_zero_node);
      }
}

void
replayer::add_entry ()
{
  auto *loop = static_cast<class loop *> (m_guesses->level->native);
  m_block = split_edge (m_guesses->is_block ? edge_into (m_guesses->entry)
                                            : loop_preheader_edge (loop));
  for (const auto &[number, words] : m_stores)
    store (ncx_word_tree (words, 0), integer_zero_node);
  if (m_guesses->is_light)
    {
      m_floor = compute (ncx_runtime_decl (NCX_RT_GUESS_FLOOR));
      light_loops.emplace_back (loop, m_floor);
      require_guessing (split_edge (single_succ_edge (m_block)));
    }
  store (state (offsetof (ncx_guess_state, is_open)), integer_zero_node);
  store (state (offsetof (ncx_guess_state, was_entered)), integer_one_node);
}

void
replayer::add_step (const ncx_clone_function &clone)
{
  edge start = edge_into (m_guesses->entry);
  basic_block rest = start->dest;
  m_block = split_edge (start);
  require_guessing (rest);
  tree left = compute (build2 (MINUS_EXPR, long_integer_type_node,
                               state (offsetof (ncx_guess_state, countdown)),
                               build_one_cst (long_integer_type_node)));
  store (state (offsetof (ncx_guess_state, countdown)), left);
  require (LT_EXPR, left, build_zero_cst (TREE_TYPE (left)), rest);

  tree slots = ncx_stack_words ("ncx_args", clone.size);
  for (const auto &[value, offset] : clone.arguments)
    store (ncx_slot_tree (ncx_take_address (slots), offset,
                          ncx_type_tree (value->type)),
           source_of (value));
  tree plan = ncx_static_bytes ("ncx_plan", &m_guesses->plan,
                                sizeof m_guesses->plan);
  add (gimple_build_call (
      ncx_runtime_decl (NCX_RT_GUESS_ADVANCE), 6,
      compute (ncx_take_address (m_state)), ncx_take_address (plan),
      ncx_take_address (clone.decl), ncx_take_address (slots),
      compute (ncx_generic_file (m_location)), ncx_generic_line (m_location)));
}

void
replayer::add_bypass (int number)
{
  const ncx_guessed_slice *slice = m_guesses->slices.at[number];
  basic_block after = edge_after (slice)->dest;
  m_block = split_edge (edge_before (slice));
  basic_block plain = split_edge (single_succ_edge (m_block));
  require_guessing (plain);
  require_nonzero (state (offsetof (ncx_guess_state, is_open)), plain);

  for (const auto &[number, words] : m_stores)
    store (state (offsetof (ncx_guess_state, stores) + 8 * number),
           ncx_word_tree (words, 0));
  NCX_FOR_EACH (input, slice->inputs)
    store (ncx_word_tree (m_words, input_index),
           ncx_to_bits (name_of (input)));
  require_nonzero (build_call_expr (ncx_runtime_decl (NCX_RT_GUESS_TAKE), 3,
                                    ncx_take_address (m_state),
                                    build_int_cst (integer_type_node, number),
                                    ncx_take_address (m_words)),
                   plain);
  skip (slice, after, [this] (const ncx_value *output, int place) {
    return ncx_from_bits (TREE_TYPE (name_of (output)),
                          ncx_word_tree (m_words, place));
  });
}

void
replayer::insert (const ncx_clone_function &clone)
{
  watch_stores ();
  add_entry ();
  add_step (clone);
  add_closings ();
  NCX_FOR_EACH (slice, m_guesses->slices)
    if (!slice->why_left)
      add_bypass (slice_index);
}

class dispatcher : bypasser
{
public:
  dispatcher (const ncx_task_group_function &code,
              std::vector<basic_block> &blocks, location_t location)
      : bypasser (blocks, location, sizeof (ncx_task_group_state)),
        m_code (code), m_frame (ncx_stack_words ("ncx_frame", code.frame_size))
  {
  }
  tree insert (const ncx_task_group_plan *group);

private:
  tree slot (const ncx_value *value) const;
  tree describe (const ncx_task_group_plan *group) const;
  void add_bypass (const ncx_unit *unit, int number, tree description);

  const ncx_task_group_function &m_code;
  tree m_frame;
};

tree
dispatcher::slot (const ncx_value *value) const
{
  return ncx_slot_tree (ncx_take_address (m_frame), m_code.offsets.at (value),
                        ncx_type_tree (value->type));
}

tree
dispatcher::describe (const ncx_task_group_plan *group) const
{
  ncx_task_group head
      = { group->units.count, ncx_place_read (m_location).line };
  std::string bytes (reinterpret_cast<const char *> (&head), sizeof head);
  NCX_FOR_EACH (unit, group->units)
    {
      ncx_macrotask shape = unit->shape;
      shape.line = unit->code.place.line;
      bytes.append (reinterpret_cast<const char *> (&shape), sizeof shape);
    }
  return ncx_static_bytes ("ncx_task_group", bytes.data (), bytes.size ());
}

void
dispatcher::add_bypass (const ncx_unit *unit, int number, tree description)
{
  basic_block before = split_edge (edge_into (unit->code.start.block));
  m_block = split_edge (edge_into (unit->code.end.block));
  basic_block after = single_succ (m_block);
  NCX_FOR_EACH (output, unit->code.outputs)
    if (m_code.passed.count (output))
      store (slot (output), name_of (output));
  if (unit->shape.flags & NCX_MACROTASK_LEFT)
    return;

  m_block = before;
  basic_block plain = split_edge (single_succ_edge (m_block));
  require (NE_EXPR, compute (ncx_word_tree (m_frame, 0)),
           build_int_cst (long_integer_type_node, NCX_TASK_GROUP_RESTS),
           plain);
  require_nonzero (build_call_expr (ncx_runtime_decl (NCX_RT_TASK_GROUP_TAKE),
                                    6, ncx_take_address (m_state),
                                    ncx_take_address (description),
                                    ncx_take_address (m_code.decl),
                                    ncx_take_address (m_frame),
                                    build_int_cst (integer_type_node, number),
                                    ncx_generic_file (m_location)),
                   plain);
  skip (&unit->code, after,
        [this] (const ncx_value *output, int) { return slot (output); });
}

tree
dispatcher::insert (const ncx_task_group_plan *group)
{
  m_block = split_edge (edge_into (group->units.at[0]->code.start.block));
  for (size_t word = 0; word < offsetof (ncx_frame, errors) / 8; word++)
    store (ncx_word_tree (m_frame, word), integer_zero_node);
  for (const ncx_value *input : m_code.inputs)
    store (slot (input), source_of (input));
  tree description = describe (group);
  NCX_FOR_EACH (unit, group->units)
    add_bypass (unit, unit_index, description);
  return m_state;
}

} // namespace

void
ncx_replay_insert (const ncx_guesses *guesses, const ncx_clone_function &clone,
                   std::vector<basic_block> &blocks, location_t location)
{
  replayer (guesses, blocks, location).insert (clone);
}

tree
ncx_replay_insert (const ncx_task_group_plan *group,
                   const ncx_task_group_function &code,
                   std::vector<basic_block> &blocks, location_t location)
{
  return dispatcher (code, blocks, location).insert (group);
}

/* Both copies have the tests, and GCC then folds those of each.  */

void
ncx_replay_unswitch ()
{
  profile_probability rarely = profile_probability::very_unlikely ();
  for (const auto &[loop, floor] : light_loops)
    {
      free_dominance_info (CDI_DOMINATORS);
      calculate_dominance_info (CDI_DOMINATORS);
      if (!optimize || !can_duplicate_loop_p (loop))
        continue;
      mark_virtual_operands_for_renaming (cfun);
      update_ssa (TODO_update_ssa);
      initialize_original_copy_tables ();
      loop_version (loop,
                    build2 (EQ_EXPR, boolean_type_node, floor,
                            build_zero_cst (TREE_TYPE (floor))),
                    nullptr, rarely, rarely.invert (), rarely,
                    rarely.invert (), true);
      free_original_copy_tables ();
    }
  light_loops.clear ();
}
