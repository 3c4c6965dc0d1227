/* Split copies of structures into copies of their scalars, which are all that
   equations and layouts deal in.

       old[i] = now[i];     =>     old[i].x = now[i].x, old[i].y = now[i].y; */

#include "gcc/graph/copies.h"

#include "gcc/regions.h"
#include "gcc/traversal.h"

/* In a step each becomes an equation, with a function of its own.  */
static const int max_members = 256;

typedef std::vector<std::pair<tree, tree>> assignments;

static bool list_members (tree to, tree from, assignments &found);

static bool
list_fields (tree to, tree from, assignments &found)
{
  for (tree field = TYPE_FIELDS (TREE_TYPE (to)); field;
       field = DECL_CHAIN (field))
    {
      auto member = [field] (tree whole) {
        return whole ? build3 (COMPONENT_REF, TREE_TYPE (field),
                               unshare_expr (whole), field, NULL_TREE)
                     : NULL_TREE;
      };
      if (TREE_CODE (field) == FIELD_DECL
          && (DECL_BIT_FIELD_TYPE (field)
              || !list_members (member (to), member (from), found)))
        return false;
    }
  return true;
}

static bool
list_elements (tree to, tree from, assignments &found)
{
  tree type = TREE_TYPE (TREE_TYPE (to));
  HOST_WIDE_INT whole = int_size_in_bytes (TREE_TYPE (to));
  HOST_WIDE_INT each = int_size_in_bytes (type);
  for (HOST_WIDE_INT i = 0; each > 0 && i < whole / each; i++)
    {
      auto element = [&] (tree array) {
        return array ? build4 (ARRAY_REF, type, unshare_expr (array),
                               size_int (i), NULL_TREE, NULL_TREE)
                     : NULL_TREE;
      };
      if (!list_members (element (to), element (from), found))
        return false;
    }
  return whole >= 0;
}

/* Add the scalars of TO, each with that of FROM, which is null for zeros.  */

static bool
list_members (tree to, tree from, assignments &found)
{
  tree type = TREE_TYPE (to);
  if (TREE_CODE (type) == RECORD_TYPE)
    return list_fields (to, from, found);
  if (TREE_CODE (type) == ARRAY_TYPE)
    return list_elements (to, from, found);
  found.emplace_back (to, from);
  return is_gimple_reg_type (type) && found.size () <= max_members;
}

static HOST_WIDE_INT
bytes_of (const assignments &members)
{
  HOST_WIDE_INT bytes = 0;
  for (const auto &member : members)
    bytes += int_size_in_bytes (TREE_TYPE (member.first));
  return bytes;
}

/* Split COPY; if it KEEPS_PADDING, only where it has none.  */

static void
split_copy (gimple *copy, bool keeps_padding)
{
  tree from = gimple_assign_rhs1 (copy);
  assignments members;
  if (TREE_CODE (from) == STRING_CST
      || !list_members (gimple_assign_lhs (copy),
                        TREE_CODE (from) == CONSTRUCTOR ? NULL_TREE : from,
                        members)
      || (keeps_padding
          && bytes_of (members)
                 != int_size_in_bytes (TREE_TYPE (gimple_assign_lhs (copy)))))
    return;
  gimple_seq code = nullptr;
  for (auto [place, source] : members)
    {
      tree type = TYPE_MAIN_VARIANT (TREE_TYPE (place));
      tree value = source ? make_ssa_name (type) : build_zero_cst (type);
      if (source)
        gimple_seq_add_stmt (&code, gimple_build_assign (value, source));
      gimple_seq_add_stmt (&code, gimple_build_assign (place, value));
    }
  gimple_seq_set_location (code, gimple_location (copy));
  if (!code)
    return;
  gimple_stmt_iterator at = gsi_for_stmt (copy);
  gsi_insert_seq_before (&at, code, GSI_SAME_STMT);
  unlink_stmt_vdef (copy);
  gsi_remove (&at, true);
  release_defs (copy);
  mark_virtual_operands_for_renaming (cfun);
}

static std::vector<gimple *>
copies_in (class loop *loop)
{
  std::vector<gimple *> copies;
  for (basic_block block : ncx_loop_blocks (loop))
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
         gsi_next (&at))
      if (gimple *stmt = gsi_stmt (at);
          gimple_assign_single_p (stmt) && !gimple_clobber_p (stmt)
          && !gimple_has_volatile_ops (stmt)
          && AGGREGATE_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt))))
        copies.push_back (stmt);
  return copies;
}

void
ncx_step_split_copies (class loop *step)
{
  for (gimple *copy : copies_in (step))
    split_copy (copy, false);
}

static bool
is_local (tree reference)
{
  tree base = get_base_address (reference);
  return base && DECL_P (base) && !is_global_var (base);
}

/* The reader sees through copies to and from local structures by itself.  */

void
ncx_graph_split_copies ()
{
  for (const ncx_region &region : ncx_regions_find ())
    for (class loop *loop : loops_list (cfun, 0))
      if (region.is (NCX_DIRECTIVE_GRAPH) && region.blocks.count (loop->header)
          && region.blocks.count (loop_outer (loop)->header))
        for (gimple *copy : copies_in (loop))
          if (!is_local (gimple_assign_lhs (copy))
              && !is_local (gimple_assign_rhs1 (copy)))
            split_copy (copy, true);
}
