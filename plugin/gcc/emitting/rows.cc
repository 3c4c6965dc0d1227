/* Write a bundle level by level.  Each level is a loop over the vectors of its
   rows, followed by one call for each function that the level uses.

       a = exp (v * 2);          for (k = 0; k < count; k += WIDTH)
       b = exp (-v);       =>      A[k:] = V[k:] * 2, B[k:] = -V[k:];
       q = a / b;                ncx_strip_call (exp, the 2 rows from A);
                                 for (k = 0; k < count; k += WIDTH)
                                   Q[k:] = A[k:] / B[k:];

   The code has vector types, so it does not depend on GCC's vectoriser.  */

#include "gcc/emitting/rows.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"
#include "gcc/reading/reader.h"

ncx_strip_state::ncx_strip_state (ncx_outline &out, int lanes, int width)
    : out (out), lanes (lanes), width (width),
      m_variable (array (char_type_node, sizeof (ncx_libm_strip))),
      m_error (out.variable (build_pointer_type (integer_type_node)))
{
}

tree
ncx_strip_state::array (tree type, int count) const
{
  tree decl = out.variable (build_array_type_nelts (type, count));
  SET_DECL_ALIGN (decl, NCX_ROW_ALIGNMENT * BITS_PER_UNIT);
  DECL_USER_ALIGN (decl) = 1;
  return decl;
}

tree
ncx_strip_state::address () const
{
  return ncx_take_address (m_variable);
}

tree
ncx_strip_state::member (size_t offset) const
{
  return ncx_slot_tree (address (), offset, long_integer_type_node);
}

/* Unrolled, the stages of a large model would not fit in the instruction
   cache.  */

void
ncx_strip_state::repeat (tree index, tree end, int step, bool is_free,
                         const std::function<void ()> &body) const
{
  tree again = out.label ();
  tree test
      = build3 (ANNOTATE_EXPR, boolean_type_node,
                build2 (LT_EXPR, boolean_type_node, index, end),
                build_int_cst (integer_type_node, annot_expr_unroll_kind),
                integer_one_node);
  out.assign (index, integer_zero_node);
  out.land (again);
  tree done = out.skip_unless (is_free ? ncx_independent_test (test) : test);
  body ();
  out.assign (index, ncx_long_tree (PLUS_EXPR, index, ncx_long_tree (step)));
  out.jump (again);
  out.land (done);
}

void
ncx_strip_state::call (ncx_strip_entry entry,
                       std::vector<tree> arguments) const
{
  static const char *const names[NCX_STRIP_ENTRIES]
      = { "ncx_strip_begin", "ncx_strip_end", "ncx_strip_pad",
          "ncx_strip_call", "ncx_strip_note_failure" };
  for (tree &argument : arguments)
    argument = !argument ? null_pointer_node
               : POINTER_TYPE_P (TREE_TYPE (argument))
                   ? argument
                   : fold_convert (long_integer_type_node, argument);
  tree made = ncx_library_call (names[entry], void_type_node, arguments);
  if (entries)
    CALL_EXPR_FN (made) = ncx_slot_tree (entries, entry * sizeof (void *),
                                         TREE_TYPE (CALL_EXPR_FN (made)));
  out.add (made);
}

void
ncx_strip_state::begin (tree order) const
{
  call (NCX_STRIP_BEGIN,
        { address (), ncx_long_tree (lanes), ncx_long_tree (width), order });
  out.assign (m_error,
              ncx_slot_tree (address (), offsetof (ncx_libm_strip, error),
                             ptr_type_node));
}

void
ncx_strip_state::end () const
{
  call (NCX_STRIP_END, { address () });
}

void
ncx_strip_state::note_errno (const ncx_trip_op *node, tree list, tree first,
                             tree end) const
{
  if (!node->op->sets_errno && !node->op->is_foreign)
    return;
  tree error = build2 (MEM_REF, integer_type_node, m_error,
                       build_zero_cst (TREE_TYPE (m_error)));
  tree is_clear
      = out.skip_unless (ncx_test_tree (NE_EXPR, error, integer_zero_node));
  call (NCX_STRIP_NOTE_FAILURE,
        { address (), ncx_long_tree (node->rank), list, first, end });
  out.land (is_clear);
}

static const gcall *
statement_of (const ncx_trip_op *call)
{
  return static_cast<const gcall *> (call->op->native);
}

ncx_bundle_writer::ncx_bundle_writer (const ncx_strip_state &strip,
                                      const ncx_trip *trip,
                                      const ncx_bundle *bundle)
    : m_strip (strip), m_out (strip.out), m_trip (trip), m_bundle (bundle),
      m_index (m_out.variable (long_integer_type_node))
{
  place_inputs (sizeof (double));
  place_inputs (sizeof (float));
  place_calls ();
  place_others ();
  m_storage = strip.array (char_type_node,
                           m_row_count * strip.lanes * NCX_ROW_BYTES_PER_LANE);
}

void
ncx_bundle_writer::place_inputs (int size)
{
  NCX_FOR_EACH (input, m_bundle->inputs)
    if (input->type.size == size)
      m_rows[input] = m_row_count++;
}

/* A call's row holds its first argument, and then its result.  */

void
ncx_bundle_writer::place_calls ()
{
  std::map<std::pair<int, int>, group> groups;
  NCX_FOR_EACH (node, m_bundle->nodes)
    if (node->is_vector_call)
      groups[{ node->level, ncx_vector_function (node->op) }].push_back (node);
  for (const auto &[key, calls] : groups)
    {
      for (const ncx_trip_op *node : calls)
        m_rows[node->op->result] = m_row_count++;
      for (const ncx_trip_op *node : calls)
        if (node->op->operands.count > 1)
          m_second_rows[node] = m_row_count++;
      m_groups.push_back (calls);
    }
}

/* Give a row to each result that is used at another level or outside.  */

void
ncx_bundle_writer::place_others ()
{
  std::map<const ncx_value *, int> uses_at_level;
  NCX_FOR_EACH (node, m_bundle->nodes)
    NCX_FOR_EACH (operand, node->op->operands)
      {
        const ncx_value *value = ncx_trip_resolve (m_trip, operand);
        const ncx_trip_op *source = ncx_trip_node (m_trip, value);
        uses_at_level[value] += source && source->level == node->level;
      }
  NCX_FOR_EACH (node, m_bundle->nodes)
    if (node->role == NCX_BUNDLE_VECTOR && !node->is_vector_call
        && node->op->result && node->uses > uses_at_level[node->op->result])
      m_rows[node->op->result] = m_row_count++;
}

tree
ncx_bundle_writer::row_address (int row) const
{
  return fold_build_pointer_plus_hwi (
      fold_convert (ptr_type_node, ncx_take_address (m_storage)),
      row * m_strip.lanes * NCX_ROW_BYTES_PER_LANE);
}

/* The scalar or the vector of TYPE at element INDEX of ROW.  */

tree
ncx_bundle_writer::at (int row, tree index, tree type) const
{
  tree scalar = VECTOR_TYPE_P (type) ? TREE_TYPE (type) : type;
  tree bytes = ncx_long_tree (MULT_EXPR, index, TYPE_SIZE_UNIT (scalar));
  return build2 (MEM_REF, type,
                 fold_build_pointer_plus (row_address (0), bytes),
                 build_int_cst (build_pointer_type (scalar),
                                row * m_strip.lanes * NCX_ROW_BYTES_PER_LANE));
}

static tree
scalar_type (const ncx_value *value)
{
  return value->type.size == sizeof (float) ? float_type_node
                                            : double_type_node;
}

tree
ncx_bundle_writer::element (const ncx_value *value, tree index) const
{
  return at (m_rows.at (value), index,
             value->type.kind == NCX_TYPE_POINTER ? ptr_type_node
                                                  : scalar_type (value));
}

tree
ncx_bundle_writer::vector_type (const ncx_value *value) const
{
  return build_vector_type (scalar_type (value), m_strip.width);
}

/* VALUE for the lanes at hand, in the loop of a level.  */

tree
ncx_bundle_writer::vector (ncx_value *value)
{
  value = ncx_trip_resolve (m_trip, value);
  if (value->type.kind != NCX_TYPE_REAL)
    return m_scalar (value);
  tree type = vector_type (value), &known = m_vectors[value];
  if (known)
    return known;
  const ncx_bundle_writer *owner
      = m_owners.count (value) ? m_owners[value] : this;
  m_out.assign (
      known = m_out.variable (type),
      owner->m_rows.count (value)
          ? owner->at (owner->m_rows.at (value), m_index, type)
          : build_vector_from_val (
              type, fold_convert (TREE_TYPE (type), m_scalar (value))));
  return known;
}

void
ncx_bundle_writer::pad_inputs (tree count)
{
  tree is_whole = m_out.skip_unless (ncx_test_tree (
      NE_EXPR,
      ncx_long_tree (BIT_AND_EXPR, count, ncx_long_tree (m_strip.width - 1)),
      integer_zero_node));
  int first = 0;
  for (int size : { sizeof (double), sizeof (float) })
    {
      int rows = 0;
      NCX_FOR_EACH (input, m_bundle->inputs)
        rows += input->type.size == size;
      if (rows)
        m_strip.call (NCX_STRIP_PAD,
                      { m_strip.address (), row_address (first),
                        ncx_long_tree (rows), count, ncx_long_tree (size),
                        ncx_long_tree (m_strip.width) });
      first += rows;
    }
  m_out.land (is_whole);
}

/* Of two zeros, fmin and fmax return the second.  GCC takes them to commute,
   and puts a constant last.  */

static bool
is_commuted (const ncx_trip *trip, const ncx_op *op)
{
  return (op->code == NCX_OP_FMIN || op->code == NCX_OP_FMAX)
         && ncx_trip_resolve (trip, op->operands.at[0])->kind
                == NCX_VALUE_LITERAL;
}

/* The address of MEMBER's structure in each of the lanes at hand.  */

std::vector<tree>
ncx_bundle_writer::structures (const ncx_trip_op *member)
{
  std::vector<tree> addresses;
  tree shift = m_shift (member->op->effects.at[0]);
  for (int lane = 0; lane < m_strip.width; lane++)
    {
      tree address
          = element (ncx_trip_structure (m_trip, member),
                     ncx_long_tree (PLUS_EXPR, m_index, ncx_long_tree (lane)));
      addresses.push_back (m_out.variable (ptr_type_node));
      m_out.assign (addresses.back (),
                    shift ? fold_build_pointer_plus (address, shift)
                          : address);
    }
  return addresses;
}

/* Compute NODE, or put the arguments of its call in their rows.  */

void
ncx_bundle_writer::add_node (const ncx_trip_op *node)
{
  const ncx_op *op = node->op;
  std::vector<tree> operands = ncx_operand_trees (
      op, [this] (ncx_value *each) { return vector (each); });
  if (is_commuted (m_trip, op))
    std::swap (operands[0], operands[1]);
  tree type = vector_type (op->result);
  if (node->is_vector_call)
    m_out.assign (at (m_rows[op->result], m_index, type), operands[0]);
  else
    m_out.assign (m_vectors[op->result] = m_out.variable (type),
                  ncx_vector_arithmetic (op, type, operands));
  if (m_second_rows.count (node))
    m_out.assign (at (m_second_rows[node], m_index, type), operands[1]);
}

void
ncx_bundle_writer::add_arithmetic (int level)
{
  std::vector<const ncx_trip_op *> nodes;
  NCX_FOR_EACH (node, m_bundle->nodes)
    if (node->role == NCX_BUNDLE_VECTOR && node->level == level)
      nodes.push_back (node);
  ncx_transposer members (m_out, m_strip.width, nodes, [this] (auto *member) {
    return structures (member);
  });
  m_vectors.clear ();
  for (const ncx_trip_op *node : nodes)
    {
      const ncx_value *result = node->op->result;
      m_out.move_to (node->op->place.native);
      if (!node->is_member)
        add_node (node);
      else if (result)
        m_vectors[result] = members.load (node);
      else
        members.store (node, vector (node->op->operands.at[1]));
      if (m_rows.count (result) && !node->is_vector_call)
        m_out.assign (at (m_rows[result], m_index, vector_type (result)),
                      m_vectors[result]);
    }
}

/* libmvec's vectors of floats are twice as long as the arithmetic's.  */

void
ncx_bundle_writer::add_libmvec_call (const ncx_trip_op *node, tree count)
{
  tree type = ncx_vector_math_type (statement_of (node));
  int width = TYPE_VECTOR_SUBPARTS (type).to_constant ();
  std::vector<int> rows = { m_rows[node->op->result] };
  if (m_second_rows.count (node))
    rows.push_back (m_second_rows[node]);
  for (int row : rows)
    if (width > m_strip.width)
      m_strip.call (NCX_STRIP_PAD,
                    { m_strip.address (), row_address (row), ncx_long_tree (1),
                      count, ncx_long_tree (sizeof (float)),
                      ncx_long_tree (width) });
  m_out.move_to (node->op->place.native);
  m_strip.repeat (m_index, count, width, false, [&] {
    std::vector<tree> vectors;
    for (int row : rows)
      vectors.push_back (at (row, m_index, type));
    m_out.assign (at (rows[0], m_index, type),
                  ncx_vector_math_call (statement_of (node), vectors));
  });
}

void
ncx_bundle_writer::add_calls (const group &calls, tree count, tree list)
{
  int function = ncx_vector_function (calls[0]->op);
  std::vector<int32_t> ranks;
  for (const ncx_trip_op *node : calls)
    if (function < 0)
      add_libmvec_call (node, count);
    else
      ranks.push_back (node->rank);
  if (function < 0)
    return;
  m_out.move_to (calls[0]->op->place.native);
  m_strip.call (NCX_STRIP_CALL,
                { m_strip.address (), ncx_long_tree (function),
                  row_address (m_rows[calls[0]->op->result]),
                  ncx_long_tree (calls.size ()), count, list,
                  build_string_literal (
                      ranks.size () * sizeof (int32_t),
                      reinterpret_cast<const char *> (ranks.data ())) });
}

void
ncx_bundle_writer::write (
    tree count, tree list, const std::function<tree (ncx_value *)> &scalar,
    const std::function<tree (const ncx_effect *)> &shift)
{
  m_scalar = scalar;
  m_shift = shift;
  pad_inputs (count);
  for (int level = 0; level < m_bundle->levels; level++)
    {
      m_strip.repeat (m_index, count, m_strip.width, false,
                      [&] { add_arithmetic (level); });
      for (const group &calls : m_groups)
        if (calls[0]->level == level)
          add_calls (calls, count, list);
    }
}
