/* Write the code with which a stage reads and fills its logs
   (ncx-abi-ordered.h). Each log's cursor stays in a variable, and one test
   makes room for several entries:

       if (limit - next < 32)
         next = ncx_chunk_grow (chunk, log, next, 32);
       next[0] = &f[i], next[1] = pull, next[2] = &f[j], next[3] = -pull;
       next += 4;  */

#include "gcc/emitting/ordered-logs.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/translate.h"
#include "gcc/runtime-decls.h"

namespace
{

size_t
entry_size (const ncx_value *value)
{
  return ROUND_UP (value->type.size, 8);
}

size_t
term_size (const ncx_op *term)
{
  return term->operands.count > 1 ? sizeof (ncx_scatter_term)
                                  : sizeof (ncx_term_value);
}

/* How often a block of LOOP can run each time that LOOP is entered, if it is a
   short inner loop with few levels inside; otherwise 0.  */

size_t
most_runs (const ncx_loop *loop)
{
  static const int64_t most_trips = 8;
  const ncx_index *counter = loop->trips->counter;
  int64_t last, step;
  NCX_FOR_EACH (child, loop->children)
    NCX_FOR_EACH (grandchild, child->children)
      if (grandchild->children.count)
        return 0;
  return loop->parent && counter && ncx_poly_is_constant (counter->b, &last)
                 && ncx_poly_is_constant (counter->c, &step) && step > 0
                 && last >= 0 && last / step < most_trips
             ? last / step + 2
             : 0;
}

/* Is LOOP a long innermost one whose blocks run as often as is known on
   entry?  */

bool
is_straight (const ncx_body *body, const ncx_loop *loop)
{
  const ncx_trips *trips = loop->trips;
  int64_t step;
  int branches = 0;
  NCX_FOR_EACH (block, body->blocks)
    branches += block->loop == loop && block->successors.count > 1;
  return branches == 1 && !loop->children.count && !most_runs (loop)
         && trips->is_exact && trips->counter
         && ncx_poly_is_invariant (trips->counter->b)
         && ncx_poly_is_constant (trips->counter->c, &step) && step == 1;
}

/* A stage never reads a log that it writes, so an entry may pass for any type.
   With a rare one, GCC keeps the user's data in registers across it.  */

tree
log_slot (tree cursor, size_t offset, tree type)
{
  tree slot = ncx_slot_tree (cursor, offset, type);
  TREE_OPERAND (slot, 1) = build_int_cst (
      build_pointer_type (complex_long_double_type_node), offset);
  return slot;
}

const ncx_logged_term *
find_term (const ncx_ordered_plan *ordered, const ncx_op *op)
{
  NCX_FOR_EACH (term, ordered->terms)
    if (term->op == op)
      return term;
  gcc_unreachable ();
}

/* Minus TERM.  A subtraction leaves a NaN's sign.  */

tree
negated (tree term)
{
  tree type = TREE_TYPE (term);
  if (!SCALAR_FLOAT_TYPE_P (type))
    return fold_build1 (NEGATE_EXPR, long_unsigned_type_node,
                        fold_convert (long_unsigned_type_node, term));
  return build3 (COND_EXPR, type, ncx_test_tree (EQ_EXPR, term, term),
                 build1 (NEGATE_EXPR, type, term), term);
}

} // namespace

ncx_log_writer::ncx_log_writer (const ncx_ordered_plan *ordered,
                                ncx_ordered_stage stage,
                                ncx_arguments &arguments)
    : ncx_body_emitter (ordered->plan->body, arguments,
                        { "ncx_args", "ncx_chunk" }),
      m_ordered (ordered), m_stage (stage), m_void (m_out.label ()),
      m_trip (m_out.variable (long_integer_type_node)),
      m_first (fetch (m_out.parameter (1), offsetof (ncx_chunk, first),
                      long_integer_type_node)),
      m_end (fetch (m_out.parameter (1), offsetof (ncx_chunk, end),
                    long_integer_type_node)),
      m_logs (fetch (m_out.parameter (1), offsetof (ncx_chunk, logs),
                     ptr_type_node))
{
  for (int log = 0; log < NCX_FIRST_TERM_LOG + ordered->term_logs.count; log++)
    place_tests_for_room (log);
}

/* How far the chunk's copy of the scratch ARRAY is from it.  */

tree
ncx_log_writer::shift (const ncx_private_array *array)
{
  tree &known = m_shifts[array->number];
  if (!known)
    known = fetch (fetch (m_out.parameter (1), offsetof (ncx_chunk, shifts),
                          ptr_type_node),
                   8 * array->number, long_integer_type_node);
  return known;
}

tree
ncx_log_writer::declare (ncx_value *value)
{
  NCX_FOR_EACH (array, m_ordered->plan->private_arrays)
    if (array->shift == value)
      return shift (array);
  return ncx_body_emitter::declare (value);
}

/* OP's operands, with its scratch moved to the chunk's copies.  */

std::vector<tree>
ncx_log_writer::shifted_operands (const ncx_op *op)
{
  std::vector<tree> trees = operands (op);
  NCX_FOR_EACH (effect, op->effects)
    if (effect->reference && !ncx_effect_is_shared (effect) && !effect->shift)
      trees[effect->operand]
          = fold_build_pointer_plus (value (op->operands.at[effect->operand]),
                                     shift (effect->reference->private_array));
  return trees;
}

void
ncx_log_writer::set_inductions (tree trip)
{
  NCX_FOR_EACH (induction, m_body->root->trips->inductions)
    if (ncx_node_of (m_ordered, induction->phi)->runs_in[m_stage])
      m_out.assign (value (induction->phi->result),
                    ncx_advance_tree (value (induction->phi->operands.at[0]),
                                      trip, value (induction->stride)));
}

void
ncx_log_writer::note_errno (tree trip)
{
  tree place = fetch (m_out.parameter (1), offsetof (ncx_chunk, errno_place),
                      ptr_type_node);
  tree slot = build2 (MEM_REF, integer_type_node, place,
                      build_int_cst (integer_ptr_type_node, 0));
  TREE_THIS_VOLATILE (slot) = TREE_SIDE_EFFECTS (slot) = true;
  tree is_clear = m_out.skip_unless (
      ncx_test_tree (NE_EXPR, keep (slot), integer_zero_node));
  m_out.add (build_call_expr (ncx_runtime_decl (NCX_RT_CHUNK_NOTE_ERRNO), 2,
                              m_out.parameter (1), trip));
  m_out.land (is_clear);
}

tree
ncx_log_writer::log_member (int log, size_t offset) const
{
  return ncx_slot_tree (m_logs, log * sizeof (ncx_log) + offset,
                        ptr_type_node);
}

bool
ncx_log_writer::writes (int log) const
{
  return log >= NCX_UNDO_LOG || m_stage == NCX_LEAD_IN
         || (m_stage == NCX_WORK
             && log == ncx_log_between (NCX_WORK, NCX_TAIL));
}

/* Where the next entry of LOG is written, or read.  */

tree
ncx_log_writer::cursor (int log)
{
  tree &known = m_cursors[log];
  if (known)
    return known;
  known = m_out.variable (ptr_type_node);
  m_out.assign_first (
      known, log_member (log, writes (log) ? offsetof (ncx_log, next)
                                           : offsetof (ncx_log, start)));
  return known;
}

void
ncx_log_writer::advance (int log, tree size)
{
  m_out.assign (cursor (log), fold_build_pointer_plus (cursor (log), size));
}

void
ncx_log_writer::give_up_if (tree condition)
{
  m_out.jump_if (condition, m_void);
}

/* Make room for SIZE more bytes in LOG, or give the chunk up.  */

void
ncx_log_writer::reserve (int log, tree size)
{
  tree room = build2 (
      MINUS_EXPR, sizetype,
      fold_convert (sizetype, log_member (log, offsetof (ncx_log, limit))),
      fold_convert (sizetype, cursor (log)));
  tree has_room = m_out.skip_unless (ncx_test_tree (LT_EXPR, room, size));
  tree moved = keep (build_call_expr (
      ncx_runtime_decl (NCX_RT_CHUNK_GROW), 4, m_out.parameter (1),
      build_int_cst (integer_type_node, log), cursor (log),
      fold_convert (size_type_node, size)));
  give_up_if (ncx_test_tree (EQ_EXPR, moved, null_pointer_node));
  m_out.assign (cursor (log), moved);
  m_out.land (has_room);
}

void
ncx_log_writer::read_log (int log, ncx_value *entry)
{
  m_out.assign (value (entry),
                log_slot (cursor (log), 0, ncx_type_tree (entry->type)));
  advance (log, size_int (entry_size (entry)));
}

void
ncx_log_writer::read_logs (const ncx_trip_block *block)
{
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->to == m_stage)
      read_log (ncx_log_between (transfer->from, m_stage), transfer->value);
}

/* What one run of BLOCK adds to LOG, unless that is the undo log.  */

size_t
ncx_log_writer::bytes_logged (const ncx_trip_block *block, int log) const
{
  size_t size = 0;
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->from == m_stage
        && ncx_log_between (m_stage, transfer->to) == log)
      size += entry_size (transfer->value);
  NCX_FOR_EACH (node, block->ops)
    if (node->op->code == NCX_OP_TERM && node->runs_in[m_stage]
        && NCX_FIRST_TERM_LOG + node->op->buffer == log)
      size += term_size (node->op);
  return size;
}

/* Short loops have no test for room, so that GCC can unroll them, and straight
   ones have it in front, so that it can vectorise them.  Any other
   has one for each log, as far down as it still comes before all of the loop's
   entries.  It makes room for all that may be logged before the next test.  */

void
ncx_log_writer::place_tests_for_room (int log)
{
  size_t size = 0;
  std::map<const ncx_loop *, const ncx_block *> places;
  std::map<const ncx_loop *, size_t> straight;
  NCX_FOR_EACH (block, m_ordered->blocks)
    {
      size_t bytes = bytes_logged (block, log);
      if (!bytes)
        continue;
      const ncx_loop *loop = block->block->loop;
      if (is_straight (m_body, loop)
          && (loop == m_body->root
              || m_ordered->blocks.at[loop->header->dominator->order]
                     ->is_reached[m_stage]))
        {
          straight[loop] += bytes;
          continue;
        }
      for (; most_runs (loop); loop = loop->parent)
        bytes *= most_runs (loop);
      size += bytes;
      const ncx_block *&place
          = places.emplace (loop, block->block).first->second;
      while (place != loop->header
             && !(place->loop == loop
                  && ncx_block_dominates (place, block->block)
                  && m_ordered->blocks.at[place->order]->is_reached[m_stage]))
        place = place->dominator;
    }
  for (const auto &[loop, place] : places)
    m_room_needed[place].push_back ({ log, size, nullptr, 0 });
  for (const auto &[loop, bytes] : straight)
    m_room_needed[loop == m_body->root ? nullptr : loop->header->dominator]
        .push_back ({ log, size, loop, bytes });
}

void
ncx_log_writer::write_log (int log, ncx_value *entry)
{
  /* Ranks pack the words that are 0 or 1 (ordered/ranks-logs.c).  */
  if (m_ordered->flags & NCX_ORDERED_REPEATS_TAIL && entry->type.size < 8)
    m_out.assign (log_slot (cursor (log), 0, long_integer_type_node),
                  ncx_long_tree (0));
  m_out.assign (log_slot (cursor (log), 0, ncx_type_tree (entry->type)),
                value (entry));
  advance (log, size_int (entry_size (entry)));
}

void
ncx_log_writer::write_logs (const ncx_trip_block *block)
{
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->from == m_stage)
      write_log (ncx_log_between (m_stage, transfer->to), transfer->value);
}

/* Put the bytes that EFFECT of OP is about to overwrite in the undo log.  */

void
ncx_log_writer::log_store (const ncx_op *op, const ncx_effect *effect)
{
  tree address = keep (fold_build_pointer_plus_hwi (
      fold_convert (ptr_type_node, value (op->operands.at[effect->operand])),
      effect->offset));
  tree size = effect->size_operand ? keep (fold_convert (
                  sizetype, value (op->operands.at[effect->size_operand])))
                                   : size_int (effect->size);
  /* A callee may test for a null pointer.  */
  if (effect->is_partial)
    size = keep (build3 (COND_EXPR, sizetype,
                         ncx_test_tree (EQ_EXPR, address, null_pointer_node),
                         size_zero_node, size));
  tree padded = size_binop (
      BIT_AND_EXPR, size_binop (PLUS_EXPR, size, size_int (7)), size_int (-8));
  tree whole
      = keep (size_binop (PLUS_EXPR, padded, size_int (sizeof (ncx_undo))));
  reserve (NCX_UNDO_LOG, whole);
  tree next = cursor (NCX_UNDO_LOG);
  m_out.add (build_call_expr (builtin_decl_explicit (BUILT_IN_MEMCPY), 3, next,
                              address, fold_convert (size_type_node, size)));
  advance (NCX_UNDO_LOG, unshare_expr (padded));
  m_out.assign (
      ncx_slot_tree (next, offsetof (ncx_undo, address), ptr_type_node),
      address);
  m_out.assign (ncx_slot_tree (next, offsetof (ncx_undo, size), sizetype),
                size);
  advance (NCX_UNDO_LOG, size_int (sizeof (ncx_undo)));
}

tree
ncx_log_writer::early_member (size_t offset, tree type)
{
  return fetch (m_out.parameter (1), offsetof (ncx_chunk, early) + offset,
                type);
}

/* Add TERM to its element, rounding as the runtime does (ordered/terms.c). The
   work never reads a target, so that may pass for a log.  */

void
ncx_log_writer::add_term (const ncx_logged_term *term)
{
  bool is_real = term->element.kind == NCX_TYPE_REAL;
  tree type = ncx_type_tree (term->element);
  tree wide = is_real ? double_type_node : long_unsigned_type_node;
  tree element = log_slot (value (term->op->operands.at[1]), 0,
                           build_aligned_type (type, BITS_PER_UNIT));
  tree sum
      = fold_build2 (term->is_subtracted ? MINUS_EXPR : PLUS_EXPR, wide,
                     fold_convert (wide, unshare_expr (element)),
                     fold_convert (wide, value (term->op->operands.at[0])));
  m_out.assign (element, fold_convert (type, sum));
}

/* Add TERM at once if the chunk may (struct ncx_early_terms), and then jump to
   the label that is returned.  */

tree
ncx_log_writer::add_if_early (const ncx_logged_term *term)
{
  if (!m_run)
    {
      m_early_tables
          = early_member (offsetof (ncx_early_terms, tables), ptr_type_node);
      m_early_shift
          = early_member (offsetof (ncx_early_terms, shift), sizetype);
      m_run = early_member (offsetof (ncx_early_terms, run), sizetype);
    }
  tree table
      = fetch (m_early_tables,
               sizeof (uintptr_t)
                   * ncx_plan_access_number (m_ordered->plan, term->write),
               ptr_type_node);
  tree granule
      = build2 (RSHIFT_EXPR, sizetype,
                fold_convert (sizetype, value (term->op->operands.at[1])),
                m_early_shift);
  tree entry = keep (fold_build_pointer_plus (
      table, size_binop (MULT_EXPR, granule, size_int (sizeof (uint16_t)))));
  tree first = keep (fold_convert (
      sizetype,
      build2 (MEM_REF, uint16_type_node, entry,
              build_int_cst (build_pointer_type (uint16_type_node), 0))));
  tree done = m_out.label ();
  tree is_late = m_out.skip_unless (ncx_test_tree (EQ_EXPR, first, m_run));
  add_term (term);
  m_out.jump (done);
  m_out.land (is_late);
  tree is_known = m_out.skip_unless (ncx_test_tree (GT_EXPR, first, m_run));
  m_out.assign (log_slot (m_out.parameter (1),
                          offsetof (ncx_chunk, early.has_news),
                          long_integer_type_node),
                ncx_long_tree (1));
  m_out.land (is_known);
  return done;
}

void
ncx_log_writer::log_term (const ncx_op *op)
{
  int log = NCX_FIRST_TERM_LOG + op->buffer;
  ncx_value *term = op->operands.at[0];
  const ncx_logged_term *logged = find_term (m_ordered, op);
  tree done = logged->write && m_ordered->flags & NCX_ORDERED_ADDS_EARLY
                  ? add_if_early (logged)
                  : NULL_TREE;
  if (op->operands.count > 1)
    m_out.assign (log_slot (cursor (log), offsetof (ncx_scatter_term, place),
                            ptr_type_node),
                  value (op->operands.at[1]));
  m_out.assign (
      log_slot (cursor (log), term_size (op) - sizeof (ncx_term_value),
                term->type.kind == NCX_TYPE_REAL ? double_type_node
                                                 : long_integer_type_node),
      logged->is_subtracted ? negated (value (term)) : value (term));
  advance (log, size_int (term_size (op)));
  if (done)
    m_out.land (done);
}

/* A bound on how often a block of the straight LOOP runs, once entered.  */

tree
ncx_log_writer::runs_of (const ncx_loop *loop)
{
  tree last = loop == m_body->root ? ncx_long_tree (MINUS_EXPR, m_end, m_first)
                                   : polynomial (loop->trips->counter->b, {});
  return ncx_long_tree (PLUS_EXPR,
                        ncx_long_tree (MAX_EXPR, last, ncx_long_tree (0)),
                        ncx_long_tree (2));
}

void
ncx_log_writer::make_room (const ncx_block *block)
{
  for (const room &needed : m_room_needed[block])
    {
      tree size = ncx_long_tree (needed.size);
      if (needed.loop)
        size
            = ncx_long_tree (PLUS_EXPR, size,
                             ncx_long_tree (MULT_EXPR, runs_of (needed.loop),
                                            ncx_long_tree (needed.trip_size)));
      reserve (needed.log, keep (fold_convert (sizetype, size)));
    }
}

void
ncx_log_writer::store_cursors ()
{
  for (const auto &[log, next] : m_cursors)
    if (writes (log))
      m_out.assign (log_member (log, offsetof (ncx_log, next)), next);
}
