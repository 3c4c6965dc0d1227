/* Give a function that calls libm a clone which makes a strip of its calls.

   A loop in another file cannot inline the function, nor can one that has only
   a pointer to it.  So such a loop is made here, in a wrapper,

       for (k = 0; k < count; k++)
         rows[0][k] = f (rows[1][k], rows[2][k]);

   and f is inlined into that.  The wrapper is read into the model and thrown
   away, and one strip of its loop becomes the clone.  The caller's launch has
   shown that the calls are independent, so nothing is analysed.  The function
   itself stays as it is.

   Test: testsuite/ncx.dg/graph/vector-clones.c.  */

#include "gcc/inlining/vector-clones.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/lanes.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"
#include "gcc/inlining/callees.h"
#include "gcc/reading/folded-math.h"
#include "gcc/reading/reader.h"
#include "gcc/reading/summaries.h"
#include "gcc/reading/summary-notes.h"
#include "options.h"

extern "C" {
#include "analysis/simplify.h"
#include "analysis/unroll.h"
}

namespace
{

/* In statements.  A clone takes GCC as long as its function's and so many
   more; and a file's clones may take so many beyond half of the file.  */
const int64_t clone_overhead = 300, clone_budget = 12000;

/* Does NODE call exp, log or pow, also through this file's functions?  */

bool
reaches_libm (cgraph_node *node, std::map<cgraph_node *, bool> &known)
{
  auto [answer, is_new] = known.emplace (node, false);
  for (cgraph_edge *call = node->callees; is_new && call;
       call = call->next_callee)
    answer->second |= ncx_call_is_worth_strips (call->call_stmt)
                      || reaches_libm (call->callee, known);
  return answer->second;
}

std::vector<cgraph_node *>
find_candidates ()
{
  std::vector<cgraph_node *> nodes;
  std::map<cgraph_node *, bool> known;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if ((TREE_PUBLIC (node->decl) || node->address_taken)
        && ncx_visible_body (node->decl) && !DECL_EXTERNAL (node->decl)
        && !DECL_STATIC_CHAIN (node->decl)
        && !MAIN_NAME_P (DECL_NAME (node->decl))
        && ncx_type_suits_clone (TREE_TYPE (node->decl))
        && reaches_libm (node, known))
      nodes.push_back (node);
  return nodes;
}

/* Can calls of FUNCTION be made together, if their arguments allow it?  */

bool
keeps_no_state (tree function)
{
  const ncx_summary *summary = ncx_function_summary (function);
  if (!summary)
    return false;
  ncx_summary rest = *summary;
  rest.place_count = 0;
  return ncx_summary_is_confined (&rest)
         && !ncx_summary_reaches_further (summary, true);
}

/* A new function of (rows, count), with one empty block.  */

tree
declare_wrapper (tree function)
{
  tree types[] = { ptr_type_node, sizetype };
  tree decl
      = build_decl (DECL_SOURCE_LOCATION (function), FUNCTION_DECL,
                    clone_function_name_numbered (function, "vector"),
                    build_function_type_array (void_type_node, 2, types));
  SET_DECL_ASSEMBLER_NAME (decl, DECL_NAME (decl));
  TREE_STATIC (decl) = DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  DECL_FUNCTION_SPECIFIC_TARGET (decl)
      = DECL_FUNCTION_SPECIFIC_TARGET (function);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl)
      = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function);
  DECL_RESULT (decl)
      = build_decl (UNKNOWN_LOCATION, RESULT_DECL, NULL_TREE, void_type_node);
  DECL_CONTEXT (DECL_RESULT (decl)) = decl;
  for (int k = 1; k >= 0; k--)
    {
      tree parameter
          = build_decl (UNKNOWN_LOCATION, PARM_DECL, NULL_TREE, types[k]);
      DECL_CONTEXT (parameter) = decl;
      DECL_CHAIN (parameter) = DECL_ARGUMENTS (decl);
      DECL_ARGUMENTS (decl) = parameter;
    }
  init_lowered_empty_function (decl, true, profile_count::uninitialized ());
  cgraph_node::get_create (decl)->definition = true;
  return decl;
}

/* The call of FUNCTION on the elements of the rows at FIRST.  */

void
add_call (gimple_seq *code, tree function, tree first)
{
  auto element = [first] (int row, tree type) {
    return build2 (MEM_REF, type, first,
                   build_int_cst (ptr_type_node, row * NCX_CLONE_ROW_BYTES));
  };
  auto_vec<tree> arguments;
  for (tree each = DECL_ARGUMENTS (function); each; each = DECL_CHAIN (each))
    {
      tree type = TYPE_MAIN_VARIANT (TREE_TYPE (each));
      if (variably_modified_type_p (type, NULL_TREE))
        type = ptr_type_node;
      arguments.safe_push (make_ssa_name (type));
      gimple_seq_add_stmt (
          code, gimple_build_assign (arguments.last (),
                                     element (arguments.length (), type)));
    }
  gcall *call = gimple_build_call_vec (function, arguments);
  gimple_set_location (call, DECL_SOURCE_LOCATION (function));
  gimple_set_block (call, DECL_INITIAL (current_function_decl));
  gimple_seq_add_stmt (code, call);
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (TREE_TYPE (function)));
  if (VOID_TYPE_P (type))
    return;
  gimple_call_set_lhs (call, make_ssa_name (type));
  gimple_seq_add_stmt (
      code, gimple_build_assign (element (0, type), gimple_call_lhs (call)));
}

/* Fill the current function, a wrapper, with its loop around FUNCTION.  */

void
add_loop (tree function)
{
  tree parameters = DECL_ARGUMENTS (current_function_decl), offset, next;
  basic_block block = single_succ (ENTRY_BLOCK_PTR_FOR_FN (cfun));
  gimple_stmt_iterator at = gsi_last_bb (block);
  gsi_insert_after (&at, gimple_build_return (NULL_TREE), GSI_NEW_STMT);
  loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  calculate_dominance_info (CDI_DOMINATORS);
  class loop *loop = create_empty_loop_on_edge (
      single_succ_edge (split_edge (single_pred_edge (block))), size_zero_node,
      size_int (NCX_ROW_BYTES_PER_LANE),
      get_or_create_ssa_default_def (cfun, DECL_CHAIN (parameters)),
      create_tmp_reg (sizetype), &offset, &next, current_loops->tree_root);

  gimple_seq code = nullptr;
  tree first = make_ssa_name (ptr_type_node);
  gimple_seq_add_stmt (
      &code, gimple_build_assign (
                 first, POINTER_PLUS_EXPR,
                 get_or_create_ssa_default_def (cfun, parameters), offset));
  add_call (&code, function, first);
  at = gsi_after_labels (split_edge (single_pred_edge (loop->latch)));
  gsi_insert_seq_before (&at, code, GSI_SAME_STMT);
  loop_optimizer_finalize ();
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  free_dominance_info (CDI_DOMINATORS);
}

/* The wrapper's pointer to the rows.  */

bool
is_rows (const ncx_value *value)
{
  return value->native
         && value->native
                == ssa_default_def (cfun,
                                    DECL_ARGUMENTS (current_function_decl));
}

/* The number of the argument that VALUE is, or NCX_NONE.  */

int
argument_number (ncx_value *value)
{
  const ncx_op *load = ncx_value_defined_by (value, NCX_OP_LOAD);
  if (!load || !is_rows (ncx_address_anchor (load->operands.at[0])))
    return NCX_NONE;
  int64_t offset;
  ncx_address_split (load->operands.at[0], &offset);
  return (offset + load->effects.at[0]->offset) / NCX_CLONE_ROW_BYTES - 1;
}

/* Show that the rows, and what the arguments point at, are none of the
   function's own variables; and that they are apart, as far as the runtime
   sees to that by SUMMARY.  */

void
describe_pointers (ncx_body *body, const ncx_summary *summary)
{
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (effect, op->effects)
      {
        ncx_value *anchor
            = ncx_address_anchor (op->operands.at[effect->operand]);
        int k = argument_number (anchor);
        if (k == NCX_NONE && !is_rows (anchor))
          continue;
        effect->reference = NCX_NEW (ncx_reference);
        anchor->is_sole_pointer
            = k == NCX_NONE
              || ncx_summary_extent (summary, k) < NCX_ANY_EXTENT;
      }
}

/* Read the file's variables once for all lanes.  The caller's launch has shown
   that no call writes them.  */

void
hoist_variables (ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    {
      int64_t offset;
      ncx_value *base = op->code == NCX_OP_LOAD && !op->is_volatile
                            ? ncx_address_split (op->operands.at[0], &offset)
                            : nullptr;
      tree variable = base ? ncx_global_declaration (base->object) : NULL_TREE;
      if (!variable || !VAR_P (variable) || DECL_WEAK (variable)
          || !IN_RANGE (offset + op->effects.at[0]->offset, 0,
                        MAX (base->object->size - op->effects.at[0]->size, 0)))
        continue;
      op->operands.at[0]
          = ncx_body_compute (body, NCX_OP_ADD, base->type, base,
                              ncx_constant_new (ncx_type_long, offset));
      ncx_op_replace (op, ncx_body_hoist (body, op));
    }
  ncx_body_remove_dead (body);
}

bool
can_be_written (const ncx_body *body)
{
  NCX_FOR_EACH (block, body->blocks)
    if (block->has_abnormal_edge)
      return false;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_UNSUPPORTED || op->code == NCX_OP_ALLOCATE)
      return false;
  return body->is_reducible;
}

class clone_emitter : public ncx_emitter
{
protected:
  explicit clone_emitter (const ncx_body *body)
      : ncx_emitter (DECL_SOURCE_LOCATION (current_function_decl),
                     { "ncx_calls" }),
        m_body (body)
  {
  }

  tree
  member (size_t offset, tree type)
  {
    return ncx_slot_tree (m_out.parameter (0), offset, type);
  }

  tree
  declare (ncx_value *value) override
  {
    tree variable = m_out.variable (ncx_type_tree (value->type));
    if (is_rows (value))
      m_out.assign_first (
          variable, member (offsetof (ncx_clone_calls, rows), ptr_type_node));
    return variable;
  }

  void
  go (const ncx_block *, const ncx_block *) override
  {
    gcc_unreachable ();
  }

  void
  visit (const ncx_op *op)
  {
    add_op (op, operands (op));
  }

  void
  add_ending (const ncx_block *block)
  {
    add_edges (block);
  }

  const ncx_body *m_body;
};

class clone_writer : ncx_in_strips<clone_emitter>
{
public:
  clone_writer (const ncx_stages *stages, int width)
      : ncx_in_strips (stages, width, stages->trip->body)
  {
  }

  tree build ();

private:
  void
  enter_lane (tree lane) override
  {
    NCX_FOR_EACH (offset, m_stages->inductions)
      m_out.assign (value (offset->result),
                    ncx_long_tree (MULT_EXPR, lane,
                                   ncx_long_tree (NCX_ROW_BYTES_PER_LANE)));
  }
};

tree
clone_writer::build ()
{
  tree number = long_integer_type_node;
  m_strip.entries
      = keep (member (offsetof (ncx_clone_calls, entries), ptr_type_node));
  NCX_FOR_EACH (op, m_body->prologue->ops)
    visit (op);
  tree count = add_strip (
      member (offsetof (ncx_clone_calls, count), number),
      member (offsetof (ncx_clone_calls, order), ptr_type_node), true);
  m_out.assign (member (offsetof (ncx_clone_calls, count), number), count);
  m_out.assign (member (offsetof (ncx_clone_calls, failed), number),
                m_strip.member (offsetof (ncx_libm_strip, failure.lane)));
  return m_out.finish ();
}

/* The clone for the current function, a wrapper whose callee has SUMMARY; or
   null if strips would not pay.  */

tree
write_clone (const ncx_summary *summary, ncx_bundler bundler)
{
  ncx_reader reader;
  if (reader.function->body->children.count != 1)
    return NULL_TREE;
  ncx_plan plan = {};
  ncx_body *body = plan.body
      = ncx_body_copy (reader.function, reader.function->body->children.at[0]);
  if (!can_be_written (body))
    return NULL_TREE;
  ncx_body_unroll_for_libm (body);
  ncx_body_simplify (body);
  hoist_variables (body);
  describe_pointers (body, summary);
  if (body->root->header->phis.count != 1)
    return NULL_TREE;

  ncx_trip *trip = ncx_trip_make (body, body->root, nullptr, nullptr);
  trip->parts_pointers = true;
  bundler.may_have_clone = [] (const ncx_op *) { return false; };
  const ncx_stages *stages = ncx_stages_of_trip (&plan, trip, &bundler);
  return stages && !stages->obstacle
             ? clone_writer (stages, bundler.width).build ()
             : NULL_TREE;
}

void
build_clone (tree function)
{
  ncx_bundler bundler;
  push_cfun (DECL_STRUCT_FUNCTION (function));
  if (ncx_vector_bundler (&bundler))
    {
      tree wrapper = declare_wrapper (function);
      add_loop (function);
      ncx_inline_all_callees ();
      ncx_folded_math_match ({ cgraph_node::get (wrapper) });
      loop_optimizer_init (LOOPS_NORMAL);
      if (tree clone = write_clone (ncx_function_summary (function), bundler))
        {
          ncx_prefer_wide_vectors (clone);
          cgraph_node::get (clone)->force_output = true;
          ncx_summary_note_clone (function, clone);
        }
      ncx_arena_release ();
      loop_optimizer_finalize ();
      free_dominance_info (CDI_DOMINATORS);
      set_cfun (DECL_STRUCT_FUNCTION (function));
      current_function_decl = function;
      cgraph_node::get (wrapper)->remove ();
    }
  pop_cfun ();
}

/* A clone has libm's bits, as its function does.  It is found by a note, which
   -flto does without, and it would escape instrumentation.  */

bool
options_allow_clones ()
{
  return !ncx_options.vector_math && ncx_options.target.is_parallel
         && !flag_generate_lto && !flag_sanitize && !profile_arc_flag
         && !flag_instrument_function_entry_exit;
}

} // namespace

std::vector<cgraph_node *>
ncx_vector_clone_candidates ()
{
  return options_allow_clones () ? find_candidates ()
                                 : std::vector<cgraph_node *> ();
}

/* The largest come first, as a model is worth more than its helpers.  */

void
ncx_vector_clones_build (std::vector<cgraph_node *> nodes)
{
  if (nodes.empty ())
    return;
  auto size_of = [] (const cgraph_node *node) {
    return ncx_expansion_of (node->decl).size + clone_overhead;
  };
  std::stable_sort (nodes.begin (), nodes.end (), [&] (auto *a, auto *b) {
    return size_of (a) > size_of (b);
  });
  int64_t left = clone_budget + ncx_file_size () / 2;
  for (cgraph_node *node : nodes)
    if (size_of (node) <= left && keeps_no_state (node->decl)
        && !ncx_expansion_of (node->decl).is_recursive)
      {
        left -= size_of (node);
        build_clone (node->decl);
      }
}
