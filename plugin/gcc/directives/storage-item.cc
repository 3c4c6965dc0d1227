/* Items of clauses.  Sections follow the dimensions of the designator's type.
   If there are more of them, they regroup its innermost elements, as
   a[:n][:m] does for a double *, and r[:cells][:CAP][:3] for a
   double (*)[3].  */

#include "gcc/directives/storage-item.h"

#include "gcc/c-front.h"

void
ncx_item_show_declaration (const ncx_storage_item &item)
{
  tree decl = item.designator;
  while (TREE_CODE (decl) == ARRAY_REF || TREE_CODE (decl) == INDIRECT_REF)
    decl = TREE_OPERAND (decl, 0);
  if (TREE_CODE (decl) == COMPONENT_REF)
    decl = TREE_OPERAND (decl, 1);
  if (DECL_P (decl))
    inform (DECL_SOURCE_LOCATION (decl), "%qD is declared here as %qT", decl,
            TREE_TYPE (decl));
}

/* Report MESSAGE, which takes the designator, and return false.  */

static bool
refuse (const ncx_storage_item &item, const char *message)
{
  auto_diagnostic_group group;
  error_at (item.where, message, item.designator);
  ncx_item_show_declaration (item);
  return false;
}

/* The number of elements of TYPE, or NULL_TREE if it does not say.  */

static tree
length_of (tree type)
{
  if (TREE_CODE (type) != ARRAY_TYPE || !TYPE_DOMAIN (type)
      || !TYPE_MAX_VALUE (TYPE_DOMAIN (type)))
    return NULL_TREE;
  tree last = fold_convert (sizetype, TYPE_MAX_VALUE (TYPE_DOMAIN (type)));
  return size_binop (PLUS_EXPR, last, size_one_node);
}

static bool
is_constant (tree expr)
{
  return expr && TREE_CODE (expr) == INTEGER_CST;
}

static tree
parse_count (ncx_parser parser, const char *what)
{
  location_t where = parser.tokens.peek ().where;
  tree count = ncx_integer_parse (parser, what);
  if (!is_constant (count) || tree_int_cst_sgn (count) >= 0)
    return count;
  error_at (where, "%s cannot be negative, and this is %E", what, count);
  return error_mark_node;
}

/* [FIRST:EXTENT].  Return the extent, or NULL_TREE if it is left out and
   MAY_OMIT.  */

static tree
parse_section (ncx_parser parser, bool may_omit, tree *first)
{
  ncx_tokens &tokens = parser.tokens;
  location_t opened = tokens.next ().where;
  *first = tokens.at (CPP_COLON) ? integer_zero_node
                                 : parse_count (parser, "a lower bound");
  if (*first == error_mark_node || !tokens.expect (CPP_COLON, "':'"))
    return error_mark_node;

  tree extent = tokens.at (CPP_CLOSE_SQUARE) && may_omit
                    ? NULL_TREE
                    : parse_count (parser, "an extent");
  if (extent == error_mark_node
      || !tokens.expect_closing (CPP_CLOSE_SQUARE, opened))
    return error_mark_node;
  return extent;
}

static bool
parse_outer_section (ncx_parser parser, ncx_storage_item *item)
{
  tree type = TREE_TYPE (item->designator);
  if (TREE_CODE (type) != ARRAY_TYPE && !POINTER_TYPE_P (type))
    return refuse (*item, "%qE is neither an array nor a pointer");

  tree base = ncx_designator_value (parser, item->where, item->designator);
  if (error_operand_p (base))
    return false;
  item->base = c_fully_fold (base, false, NULL);
  item->element_type = TREE_TYPE (TREE_TYPE (base));
  tree length = length_of (type);
  tree extent = parse_section (parser, length, &item->first);
  item->extents.push_back (
      extent ? extent
             : size_binop (MINUS_EXPR, length,
                           fold_convert (sizetype, item->first)));
  return extent != error_mark_node;
}

/* Parse a section after the first, and add to LENGTHS that of the dimension of
   the type which it steps into, if any.  */

static bool
parse_inner_section (ncx_parser parser, ncx_storage_item *item,
                     std::vector<tree> *lengths)
{
  if (POINTER_TYPE_P (item->element_type))
    return refuse (*item, "the rows of %qE are reached through pointers, so "
                          "it is not contiguous storage");
  if (TREE_CODE (item->element_type) == ARRAY_TYPE)
    {
      lengths->push_back (length_of (item->element_type));
      item->element_type = TREE_TYPE (item->element_type);
    }

  tree first;
  tree extent
      = parse_section (parser, !lengths->empty () && lengths->back (), &first);
  if (extent == error_mark_node)
    return false;
  if (!integer_zerop (first))
    return refuse (*item, "an inner section of %qE must start at 0");
  item->extents.push_back (extent);
  return true;
}

/* Can the EXTENTS up to *LAST make up a dimension of LENGTH elements?  Set
 *LAST to the first that it takes, which is at least LEAST.  */

static bool
make_up (const std::vector<tree> &extents, size_t least, size_t *last,
         tree length)
{
  widest_int product = 1;
  for (; is_constant (length) && is_constant (extents[*last]); --*last)
    {
      product *= wi::to_widest (extents[*last]);
      if (*last == least || wi::ges_p (product, wi::to_widest (length)))
        return product == wi::to_widest (length);
    }
  return true;
}

/* Match the inner extents of ITEM with the LENGTHS of its type's inner
   dimensions, from the last.  Extents to spare may split one of those, or the
   outermost.  An extent that is left out takes a whole length.  */

static bool
match_lengths (ncx_storage_item *item, const std::vector<tree> &lengths)
{
  std::vector<tree> &extents = item->extents;
  size_t last = extents.size () - 1;
  bool is_aligned = true;
  for (size_t left = lengths.size (); left > 0 && is_aligned; left--, last--)
    {
      tree length = lengths[left - 1];
      if (!extents[last])
        extents[last] = length;
      else if (!make_up (extents, left, &last, length))
        return refuse (*item, "an inner extent of %qE must be the length that "
                              "its type gives");
      else
        is_aligned = last == left
                     || (is_constant (length) && is_constant (extents[last]));
    }
  return std::count (extents.begin (), extents.end (), NULL_TREE) == 0
         || refuse (*item, "an extent that regroups %qE cannot be left out");
}

/* Do constant sections reach past the end of an array variable?  A member
   may be a flexible array in the old style, so it is not checked.  */

static bool
overruns (const ncx_storage_item &item)
{
  tree type = TREE_TYPE (item.designator);
  tree element_size = TYPE_SIZE_UNIT (item.element_type);
  if (!DECL_P (item.designator) || TREE_CODE (type) != ARRAY_TYPE
      || !is_constant (TYPE_SIZE_UNIT (type)) || !is_constant (item.first)
      || !is_constant (element_size)
      || !std::all_of (item.extents.begin (), item.extents.end (),
                       is_constant))
    return false;

  widest_int room = wi::to_widest (TYPE_SIZE_UNIT (type))
                    - wi::to_widest (item.first)
                          * wi::to_widest (TYPE_SIZE_UNIT (TREE_TYPE (type)));
  widest_int size = wi::to_widest (element_size);
  for (tree extent : item.extents)
    size = wi::smin (size, room + 1) * wi::to_widest (extent);
  return wi::gts_p (size, room);
}

static bool
parse_sections (ncx_parser parser, ncx_storage_item *item, bool may_have_rows)
{
  if (!parse_outer_section (parser, item))
    return false;
  item->has_rows = may_have_rows && POINTER_TYPE_P (item->element_type)
                   && parser.tokens.at (CPP_OPEN_SQUARE);
  if (item->has_rows && !integer_zerop (item->first))
    return refuse (*item, "a section of the rows of %qE must start at 0");
  if (item->has_rows)
    item->element_type = TREE_TYPE (item->element_type);
  std::vector<tree> lengths;
  while (parser.tokens.at (CPP_OPEN_SQUARE))
    if (!parse_inner_section (parser, item, &lengths))
      return false;
  return match_lengths (item, lengths);
}

bool
ncx_item_parse (ncx_parser parser, ncx_storage_item *item, bool may_have_rows)
{
  *item = {};
  item->where = parser.tokens.peek ().where;
  item->designator = ncx_designator_parse (parser);
  if (item->designator == error_mark_node)
    return false;
  item->element_type = TREE_TYPE (item->designator);

  bool has_sections = parser.tokens.at (CPP_OPEN_SQUARE);
  if (has_sections && !parse_sections (parser, item, may_have_rows))
    return false;
  if (!has_sections && !lvalue_p (item->designator))
    return refuse (*item, "%qE is not a variable or a part of one");
  if (!COMPLETE_TYPE_P (item->element_type)
      || FUNC_OR_METHOD_TYPE_P (item->element_type))
    return refuse (*item, "the size of what %qE holds is not known");
  if (has_sections && !item->has_rows && overruns (*item))
    return refuse (*item, "the section is larger than the array %qE");
  return true;
}

tree
ncx_item_address (const ncx_storage_item &item)
{
  tree address;
  if (item.extents.empty ())
    {
      mark_exp_read (item.designator);
      address = build_unary_op (item.where, ADDR_EXPR, item.designator, false);
    }
  else if (integer_zerop (item.first))
    address = item.base;
  else
    address
        = build_binary_op (item.where, PLUS_EXPR, item.base, item.first, true);
  if (error_operand_p (address))
    return error_mark_node;
  return fold_convert (ptr_type_node, c_fully_fold (address, false, NULL));
}

tree
ncx_item_size (const ncx_storage_item &item)
{
  tree size = fold_convert (size_type_node,
                            unshare_expr (TYPE_SIZE_UNIT (item.element_type)));
  for (size_t k = item.has_rows; k < item.extents.size (); k++)
    size = fold_build2 (MULT_EXPR, size_type_node, size,
                        fold_convert (size_type_node, item.extents[k]));
  return size;
}
