/* Split copies of structures into copies of their scalars, which are all that
   equations and layouts deal in.

       old[i] = now[i];     =>     old[i].x = now[i].x, old[i].y = now[i].y;

   For a layout, the padding is copied too, and short calls of memcpy, memmove
   and memset are split likewise.  */

#include "gcc/graph/copies.h"

#include "gcc/reading/address-copies.h"
#include "gcc/regions.h"
#include "gcc/traversal.h"

/* In a step each becomes an equation, with a function of its own.  */
static const int max_members = 256;

/* A longer call of memcpy is left whole.  */
static const int max_call_bytes = 512;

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

/* Where MEMBER starts in WHOLE, which it was made from.  */

static HOST_WIDE_INT
offset_in (tree member, tree whole)
{
  HOST_WIDE_INT offset = 0;
  for (; !operand_equal_p (member, whole, OEP_ADDRESS_OF)
         || TREE_TYPE (member) != TREE_TYPE (whole);
       member = TREE_OPERAND (member, 0))
    offset += TREE_CODE (member) == COMPONENT_REF
                  ? int_byte_position (TREE_OPERAND (member, 1))
                  : tree_to_shwi (TREE_OPERAND (member, 1))
                        * int_size_in_bytes (TREE_TYPE (member));
  return offset;
}

/* The types of the scalars that make up some bytes, by offset.  */
typedef std::map<HOST_WIDE_INT, tree> pieces;

/* Aligned integers for what the KNOWN pieces leave of SIZE bytes.  */

static pieces
gaps_between (pieces known, HOST_WIDE_INT size)
{
  pieces gaps;
  HOST_WIDE_INT at = 0;
  known[size] = char_type_node;
  for (auto [offset, type] : known)
    {
      for (HOST_WIDE_INT bytes; at < offset; at += bytes)
        {
          bytes = MIN (least_bit_hwi (at | 8), 1 << floor_log2 (offset - at));
          gaps[at] = build_nonstandard_integer_type (bytes * BITS_PER_UNIT, 1);
        }
      at = offset + int_size_in_bytes (type);
    }
  return gaps;
}

/* Add the padding of TO, whose other MEMBERS are listed, with that of FROM. */

static void
list_padding (tree to, tree from, assignments &members)
{
  pieces known;
  for (const auto &member : members)
    known[offset_in (member.first, to)] = TREE_TYPE (member.first);
  for (auto gap : gaps_between (known, int_size_in_bytes (TREE_TYPE (to))))
    {
      auto bytes = [gap] (tree whole) {
        return whole ? build3 (BIT_FIELD_REF, gap.second, unshare_expr (whole),
                               TYPE_SIZE (gap.second),
                               bitsize_int (gap.first * BITS_PER_UNIT))
                     : NULL_TREE;
      };
      members.emplace_back (bytes (to), bytes (from));
    }
}

/* Put MEMBERS in the place of STMT.  If they MAY_OVERLAP, the stores come
   after all loads.  */

static void
replace (gimple *stmt, const assignments &members, bool may_overlap)
{
  gimple_seq code = nullptr, stores = nullptr;
  for (auto [place, source] : members)
    {
      tree type = TYPE_MAIN_VARIANT (TREE_TYPE (place));
      tree value = source ? source : build_zero_cst (type);
      if (!CONSTANT_CLASS_P (value))
        {
          value = make_ssa_name (type);
          gimple_seq_add_stmt (&code, gimple_build_assign (value, source));
        }
      gimple_seq_add_stmt (may_overlap ? &stores : &code,
                           gimple_build_assign (place, value));
    }
  gimple_seq_add_seq (&code, stores);
  gimple_seq_set_location (code, gimple_location (stmt));
  if (!code)
    return;
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  gsi_insert_seq_before (&at, code, GSI_SAME_STMT);
  unlink_stmt_vdef (stmt);
  gsi_remove (&at, true);
  release_defs (stmt);
  mark_virtual_operands_for_renaming (cfun);
}

static void
split_copy (gimple *copy, bool keeps_padding)
{
  tree to = gimple_assign_lhs (copy), from = gimple_assign_rhs1 (copy);
  assignments members;
  from = TREE_CODE (from) == CONSTRUCTOR ? NULL_TREE : from;
  if ((from && TREE_CODE (from) == STRING_CST)
      || !list_members (to, from, members))
    return;
  if (keeps_padding)
    list_padding (to, from, members);
  replace (copy, members, false);
}

/* The type that POINTER seems to point to, or NULL if that is just bytes.  */

static tree
element_type (tree pointer)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)))
    return NULL_TREE;
  tree type = strip_array_types (TREE_TYPE (TREE_TYPE (pointer)));
  return int_size_in_bytes (type) > 1 ? type : NULL_TREE;
}

/* Cut SIZE bytes as an array of TYPE has them, so that other accesses to them
   have the same sizes.  Any cut gives the same bytes.  */

static pieces
pieces_of (tree type, HOST_WIDE_INT size)
{
  tree element = build2 (MEM_REF, type, null_pointer_node, null_pointer_node);
  assignments members;
  pieces found;
  list_members (element, NULL_TREE, members);
  for (const auto &member : members)
    {
      tree scalar = TYPE_MAIN_VARIANT (TREE_TYPE (member.first));
      HOST_WIDE_INT bytes = int_size_in_bytes (scalar);
      if (bytes > 8 || !pow2p_hwi (bytes))
        continue;
      if (!SCALAR_FLOAT_TYPE_P (scalar) && !POINTER_TYPE_P (scalar))
        scalar = build_nonstandard_integer_type (bytes * BITS_PER_UNIT, 1);
      for (HOST_WIDE_INT at = offset_in (member.first, element);
           at + bytes <= size; at += int_size_in_bytes (type))
        found[at] = scalar;
    }
  found.merge (gaps_between (found, size));
  return found;
}

/* The TYPE at OFFSET from POINTER, whatever is stored there and however it is
   aligned.  */

static tree
bytes_at (tree pointer, HOST_WIDE_INT offset, tree type)
{
  tree any = build_pointer_type_for_mode (char_type_node, ptr_mode, true);
  return fold_build2 (MEM_REF, build_aligned_type (type, BITS_PER_UNIT),
                      unshare_expr (pointer), build_int_cst (any, offset));
}

/* The TYPE each of whose bytes is FILLER, or NULL if GCC cannot hold that.  */

static tree
filled_with (tree filler, tree type)
{
  std::vector<unsigned char> bytes (int_size_in_bytes (type),
                                    TREE_INT_CST_LOW (filler));
  return native_interpret_expr (type, bytes.data (), bytes.size ());
}

static void
split_call (gcall *call)
{
  bool fills = gimple_call_builtin_p (call, BUILT_IN_MEMSET);
  tree to = gimple_call_arg (call, 0), from = gimple_call_arg (call, 1);
  tree size = gimple_call_arg (call, 2);
  tree type = element_type (to) ? element_type (to) : element_type (from);
  if (!type || gimple_call_lhs (call) || !tree_fits_uhwi_p (size)
      || tree_to_uhwi (size) > max_call_bytes
      || (fills
              ? TREE_CODE (from) != INTEGER_CST
              : ncx_may_copy_address (call) && !ncx_type_holds_address (type)))
    return;
  assignments members;
  for (auto [offset, scalar] : pieces_of (type, tree_to_shwi (size)))
    {
      tree source = fills ? filled_with (from, scalar)
                          : bytes_at (from, offset, scalar);
      if (!source)
        return;
      members.emplace_back (bytes_at (to, offset, scalar), source);
    }
  replace (call, members, gimple_call_builtin_p (call, BUILT_IN_MEMMOVE));
}

static bool
is_structure_copy (const gimple *stmt)
{
  return gimple_assign_single_p (stmt) && !gimple_clobber_p (stmt)
         && !gimple_has_volatile_ops (stmt)
         && AGGREGATE_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt)));
}

void
ncx_step_split_copies (class loop *step)
{
  for (gimple *stmt : ncx_loop_statements (step))
    if (is_structure_copy (stmt))
      split_copy (stmt, false);
}

static bool
is_local (tree reference)
{
  tree base = get_base_address (reference);
  return base && DECL_P (base) && !is_global_var (base);
}

/* The reader sees through copies to and from local structures by itself.  */

static void
split_for_layout (gimple *stmt)
{
  if (is_structure_copy (stmt) && !is_local (gimple_assign_lhs (stmt))
      && !is_local (gimple_assign_rhs1 (stmt)))
    split_copy (stmt, true);
  else if (gimple_call_builtin_p (stmt, BUILT_IN_MEMCPY)
           || gimple_call_builtin_p (stmt, BUILT_IN_MEMMOVE)
           || gimple_call_builtin_p (stmt, BUILT_IN_MEMSET))
    split_call (as_a<gcall *> (stmt));
}

void
ncx_graph_split_copies ()
{
  for (const ncx_region &region : ncx_regions_find ())
    for (class loop *loop : loops_list (cfun, 0))
      if (region.is (NCX_DIRECTIVE_GRAPH) && region.blocks.count (loop->header)
          && region.blocks.count (loop_outer (loop)->header))
        for (gimple *stmt : ncx_loop_statements (loop))
          split_for_layout (stmt);
}
