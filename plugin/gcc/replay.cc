#include "replay.h"

#include "ncx-guess-abi.h"
#include "reader.h"
#include "runtime-decls.h"
#include "translate.h"

namespace
{

tree
word_array (size_t bytes)
{
  return build_array_type_nelts (long_integer_type_node, MAX (bytes / 8, 1));
}

tree
stack_words (const char *name, size_t bytes)
{
  tree decl = create_tmp_var (word_array (bytes), name);
  TREE_ADDRESSABLE (decl) = 1;
  return decl;
}

tree
state_variable ()
{
  tree decl = build_decl (
      UNKNOWN_LOCATION, VAR_DECL,
      clone_function_name_numbered (current_function_decl, "ncx_guesses"),
      word_array (sizeof (ncx_guess_state)));
  SET_DECL_ASSEMBLER_NAME (decl, DECL_NAME (decl));
  TREE_STATIC (decl) = TREE_ADDRESSABLE (decl) = TREE_USED (decl) = 1;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  set_decl_tls_model (decl, decl_default_tls_model (decl));
  varpool_node::add (decl);
  return decl;
}

tree
shape_literal (const ncx_guesses *guesses)
{
  ncx_guess_shape shape = {};
  shape.is_block = guesses->is_block;
  shape.slice_count = guesses->slices.count;
  NCX_FOR_EACH (slice, guesses->slices)
    shape.slices[slice_index]
        = { uint8_t (slice->inputs.count), uint8_t (slice->outputs.count),
            slice->is_floating, uint8_t (slice->needs) };
  std::string bytes (reinterpret_cast<const char *> (&shape), sizeof shape);
  return build_string_literal (bytes.size () + 1, bytes.c_str ());
}

tree
name_of (const ncx_value *value)
{
  return static_cast<tree> (value->native);
}

gimple *
statement_at (const ncx_block *block, int op)
{
  return static_cast<gimple *> (block->ops.at[op]->native);
}

class replayer
{
public:
  replayer (const ncx_guesses *guesses, const std::vector<basic_block> &blocks,
            location_t location);
  void insert (const ncx_ghost_function &ghost);

private:
  void add (gimple *stmt);
  tree compute (tree expression);
  void store (tree place, tree expression);
  void require (tree_code code, tree left, basic_block otherwise);
  tree state (size_t member) const;

  void add_step (const ncx_ghost_function &ghost);
  edge edge_before (const ncx_guessed_slice *slice) const;
  edge edge_after (const ncx_guessed_slice *slice) const;
  void hide_from_debugger (const ncx_guessed_slice *slice) const;
  void add_bypass (int number);

  const ncx_guesses *m_guesses;
  const std::vector<basic_block> &m_blocks;
  location_t m_location;
  basic_block m_block = nullptr;
  tree m_state, m_words;
};

replayer::replayer (const ncx_guesses *guesses,
                    const std::vector<basic_block> &blocks,
                    location_t location)
    : m_guesses (guesses), m_blocks (blocks), m_location (location),
      m_state (state_variable ()),
      m_words (stack_words ("ncx_values", 8 * NCX_MAX_SLICE_VALUES))
{
}

/* The user's own uses get the warnings about uninitialised variables.  */

void
replayer::add (gimple *stmt)
{
  gimple_stmt_iterator end = gsi_last_bb (m_block);
  gimple_set_location (stmt, m_location);
  suppress_warning (stmt);
  gsi_insert_after (&end, stmt, GSI_NEW_STMT);
}

tree
replayer::compute (tree expression)
{
  gimple_seq statements = nullptr;
  tree result
      = force_gimple_operand (expression, &statements, true, NULL_TREE);
  while (gimple *stmt = gimple_seq_first_stmt (statements))
    {
      gimple_stmt_iterator first = gsi_start (statements);
      gsi_remove (&first, false);
      add (stmt);
    }
  return result;
}

void
replayer::store (tree place, tree expression)
{
  add (gimple_build_assign (
      place, compute (fold_convert (TREE_TYPE (place), expression))));
}

/* Go on in a new block if LEFT CODE 0, else to OTHERWISE.  */

void
replayer::require (tree_code code, tree left, basic_block otherwise)
{
  basic_block test = m_block, next = split_edge (single_succ_edge (test));
  edge onward = single_succ_edge (test);
  onward->flags = EDGE_TRUE_VALUE;
  onward->probability = profile_probability::even ();
  make_edge (test, otherwise, EDGE_FALSE_VALUE)->probability
      = profile_probability::even ();
  add (gimple_build_cond (code, left, build_zero_cst (TREE_TYPE (left)),
                          NULL_TREE, NULL_TREE));
  m_block = next;
}

tree
replayer::state (size_t member) const
{
  return ncx_word_tree (m_state, member / 8);
}

void
replayer::add_step (const ncx_ghost_function &ghost)
{
  basic_block entry = m_blocks[m_guesses->entry->order];
  m_block = split_edge (m_guesses->is_block
                            ? single_pred_edge (entry)
                            : loop_preheader_edge (entry->loop_father));
  store (state (offsetof (ncx_guess_state, is_open)), integer_zero_node);
  store (state (offsetof (ncx_guess_state, was_entered)), integer_one_node);

  edge start = split_block_after_labels (entry);
  basic_block rest = start->dest;
  m_block = split_edge (start);
  tree left = compute (build2 (MINUS_EXPR, long_integer_type_node,
                               state (offsetof (ncx_guess_state, countdown)),
                               build_one_cst (long_integer_type_node)));
  store (state (offsetof (ncx_guess_state, countdown)), left);
  require (LT_EXPR, left, rest);

  tree slots = stack_words ("ncx_args", ghost.size);
  for (const auto &[value, offset] : ghost.arguments)
    store (ncx_slot_tree (ncx_take_address (slots), offset,
                          ncx_type_tree (value->type)),
           value->object
               ? ncx_take_address (static_cast<tree> (value->object->native))
               : name_of (value));
  ncx_place place = ncx_place_read (m_location);
  add (gimple_build_call (
      ncx_runtime_decl (NCX_RT_GUESS_STEP), 6,
      compute (ncx_take_address (m_state)), shape_literal (m_guesses),
      ncx_take_address (ghost.decl), ncx_take_address (slots),
      build_string_literal (strlen (place.file) + 1, place.file),
      build_int_cst (integer_type_node, place.line)));
}

edge
replayer::edge_before (const ncx_guessed_slice *slice) const
{
  const ncx_block *block = slice->start.block;
  if (slice->start.op == block->ops.count)
    return loop_preheader_edge (
        static_cast<class loop *> (block->successors.at[0]->loop->native));
  gimple *call = statement_at (block, slice->start.op);
  gimple_stmt_iterator at = gsi_for_stmt (call);
  gsi_prev (&at);
  return gsi_end_p (at) ? split_block_after_labels (gimple_bb (call))
                        : split_block (gimple_bb (call), gsi_stmt (at));
}

edge
replayer::edge_after (const ncx_guessed_slice *slice) const
{
  if (slice->end.op == 0)
    return split_block_after_labels (m_blocks[slice->end.block->order]);
  gimple *call = statement_at (slice->end.block, slice->end.op - 1);
  return split_block (gimple_bb (call), call);
}

/* What the slice computes for itself is no longer there after it.  */

void
replayer::hide_from_debugger (const ncx_guessed_slice *slice) const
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

void
replayer::add_bypass (int number)
{
  const ncx_guessed_slice *slice = m_guesses->slices.at[number];
  basic_block after = edge_after (slice)->dest;
  m_block = split_edge (edge_before (slice));
  basic_block plain = split_edge (single_succ_edge (m_block));
  require (NE_EXPR, compute (state (offsetof (ncx_guess_state, is_open))),
           plain);

  NCX_FOR_EACH (input, slice->inputs)
    store (ncx_word_tree (m_words, input_index),
           ncx_to_bits (name_of (input)));
  require (NE_EXPR,
           compute (build_call_expr (ncx_runtime_decl (NCX_RT_GUESS_TAKE), 3,
                                     ncx_take_address (m_state),
                                     build_int_cst (integer_type_node, number),
                                     ncx_take_address (m_words))),
           plain);
  redirect_edge_succ (single_succ_edge (m_block), after);
  NCX_FOR_EACH (output, slice->outputs)
    {
      tree name = name_of (output);
      tree taken = compute (ncx_from_bits (
          TREE_TYPE (name), ncx_word_tree (m_words, output_index)));
      gimple *copy = gimple_build_assign (NULL_TREE, taken);
      gimple_set_bb (copy, m_block);
      gimple_assign_set_lhs (copy, create_new_def_for (name, copy, nullptr));
      add (copy);
    }
  hide_from_debugger (slice);
}

void
replayer::insert (const ncx_ghost_function &ghost)
{
  add_step (ghost);
  for (int i = 0; i < m_guesses->slices.count; i++)
    add_bypass (i);
}

} // namespace

void
ncx_replay_insert (const ncx_guesses *guesses, const ncx_ghost_function &ghost,
                   const std::vector<basic_block> &blocks, location_t location)
{
  replayer (guesses, blocks, location).insert (ghost);
}
