/* Read a memory reference as explicit arithmetic on addresses, and an effect
   that keeps its size, its alias set and its spelling:

       p->a[i] = x;     =>     store (p + offsetof (a) + 8 * i, x)  */

#include "gcc/reading/reader.h"

/* Structures of more scalars than this are copied in bulk.  */
static const size_t max_parts = 32;

/* By DECL_UID, what only generated code takes the address of.  */
static std::set<unsigned> addressed_by_us;

tree
ncx_take_address (tree decl)
{
  if (DECL_P (decl) && !TREE_ADDRESSABLE (decl))
    addressed_by_us.insert (DECL_UID (decl));
  mark_addressable (decl);
  return build1 (ADDR_EXPR, ptr_type_node, decl);
}

static void
describe_variable (ncx_object *object, tree decl)
{
  varpool_node *node = VAR_P (decl) && is_global_var (decl)
                           ? varpool_node::get (decl)
                           : nullptr;
  if (DECL_NAME (decl))
    object->name = IDENTIFIER_POINTER (DECL_NAME (decl));
  object->variable = DECL_UID (DECL_ORIGIN (decl));
  object->is_automatic = !is_global_var (decl);
  object->is_thread_local = node && DECL_THREAD_LOCAL_P (decl);
  object->is_temporary = VAR_P (decl) && DECL_ARTIFICIAL (decl);
  object->is_read_only = !object->is_automatic && TREE_READONLY (decl);
  object->is_pointed_at
      = may_be_aliased (decl) && !addressed_by_us.count (DECL_UID (decl));
  object->is_alias
      = node && (node->alias || node->has_aliases_p () || DECL_WEAK (decl));
  if (DECL_SIZE_UNIT (decl) && tree_fits_shwi_p (DECL_SIZE_UNIT (decl))
      && !(DECL_EXTERNAL (decl) && RECORD_OR_UNION_TYPE_P (TREE_TYPE (decl))))
    object->size = tree_to_shwi (DECL_SIZE_UNIT (decl));
}

ncx_object *
ncx_reader::object (tree decl)
{
  ncx_object *&known = m_objects[decl];
  if (known)
    return known;

  known = NCX_NEW (ncx_object);
  known->native = decl;
  known->is_read_only = true;
  if (VAR_P (decl) || TREE_CODE (decl) == PARM_DECL
      || TREE_CODE (decl) == RESULT_DECL)
    describe_variable (known, decl);
  known->address
      = ncx_value_new (NCX_VALUE_ADDRESS, ncx_type_read (ptr_type_node));
  known->address->object = known;
  return known;
}

void
ncx_reader::mention (tree decl)
{
  ncx_object *mentioned = object (decl);
  mentioned->home = mentioned->home
                        ? ncx_loop_common (mentioned->home, m_block->loop)
                        : m_block->loop;
}

void
ncx_reader::mention_all (gimple *stmt)
{
  auto visit = [] (gimple *, tree base, tree, void *self) {
    base = get_base_address (base);
    if (base && DECL_P (base))
      static_cast<ncx_reader *> (self)->mention (base);
    return false;
  };
  walk_stmt_load_store_addr_ops (stmt, this, visit, visit, visit);
}

/* ADDRESS plus COUNT times UNIT bytes.  */

ncx_value *
ncx_reader::offset_by (ncx_value *address, tree count, int64_t unit)
{
  ncx_value *bytes;
  if (TREE_CODE (count) == INTEGER_CST)
    bytes = ncx_constant_new (ncx_type_long, TREE_INT_CST_LOW (count) * unit);
  else
    bytes = compute (NCX_OP_MULTIPLY, sizetype, value (count),
                     ncx_constant_new (ncx_type_long, unit));
  return ncx_value_is_constant (bytes, 0)
             ? address
             : compute (NCX_OP_ADD, ptr_type_node, address, bytes);
}

/* The length of the array that ELEMENT indexes, if C holds it to that.  */

static int64_t
fixed_length (tree element)
{
  tree last = array_ref_up_bound (element);
  if (!last || !tree_fits_shwi_p (last) || array_ref_flexible_size_p (element))
    return 0;
  return tree_to_shwi (last) + 1;
}

ncx_reader::path
ncx_reader::follow_element (tree reference, bool is_access)
{
  tree array = TREE_OPERAND (reference, 0),
       index = TREE_OPERAND (reference, 1);
  tree size = TREE_OPERAND (reference, 3), type = TREE_TYPE (reference);
  path way = follow (array, is_access);
  int64_t length = is_access ? fixed_length (reference) : 0;
  if (length > 0 && !way.member && TREE_CODE (array) == COMPONENT_REF)
    {
      way.member = way.address;
      way.member_size = MAX (int_size_in_bytes (TREE_TYPE (array)), 0);
    }
  way.is_indexed = true;

  int64_t unit = size ? TYPE_ALIGN_UNIT (type) : int_size_in_bytes (type);
  if (!size && TREE_CODE (index) == INTEGER_CST)
    {
      way.address
          = offset_by (way.address, fold_convert (sizetype, index), unit);
      return way;
    }
  ncx_value *count = value (index);
  if (length > 0)
    count = compute (NCX_OP_SUBSCRIPT, TREE_TYPE (index), count,
                     ncx_constant_new (ncx_type_long, length));
  count = compute (NCX_OP_CONVERT, ssizetype, count);
  if (size)
    count = compute (NCX_OP_MULTIPLY, ssizetype, count, value (size));
  way.address = compute (NCX_OP_ADD, ptr_type_node, way.address,
                         compute (NCX_OP_MULTIPLY, ssizetype, count,
                                  ncx_constant_new (ncx_type_long, unit)));
  return way;
}

/* A bit-field has no address, so it gives that of its structure.  */

ncx_reader::path
ncx_reader::follow_member (tree reference, bool is_access)
{
  tree field = TREE_OPERAND (reference, 1),
       offset = TREE_OPERAND (reference, 2);
  path way = follow (TREE_OPERAND (reference, 0), is_access);
  if (DECL_BIT_FIELD_TYPE (field))
    return way;
  if (!offset)
    way.address = offset_by (way.address, byte_position (field), 1);
  else
    way.address
        = offset_by (offset_by (way.address, offset,
                                DECL_OFFSET_ALIGN (field) / BITS_PER_UNIT),
                     size_int (tree_to_uhwi (DECL_FIELD_BIT_OFFSET (field))
                               / BITS_PER_UNIT),
                     1);
  return way;
}

ncx_reader::path
ncx_reader::follow (tree reference, bool is_access)
{
  path way = {};
  int64_t bytes = 0;
  switch (TREE_CODE (reference))
    {
    case ARRAY_REF:
      return follow_element (reference, is_access);
    case COMPONENT_REF:
      return follow_member (reference, is_access);
    case MEM_REF:
      way.address = value (TREE_OPERAND (reference, 0));
      bytes = TREE_INT_CST_LOW (TREE_OPERAND (reference, 1));
      break;
    case BIT_FIELD_REF:
    case IMAGPART_EXPR:
    case REALPART_EXPR:
    case VIEW_CONVERT_EXPR:
      way = follow (TREE_OPERAND (reference, 0), is_access);
      if (TREE_CODE (reference) == IMAGPART_EXPR)
        bytes = int_size_in_bytes (TREE_TYPE (reference));
      if (TREE_CODE (reference) == BIT_FIELD_REF)
        bytes = tree_to_uhwi (TREE_OPERAND (reference, 2)) / BITS_PER_UNIT;
      break;
    default:
      way.address = object (reference)->address;
    }
  way.address = offset_by (way.address, size_int (bytes), 1);
  return way;
}

static bool
is_bit_field (tree reference)
{
  return TREE_CODE (reference) == COMPONENT_REF
         && DECL_BIT_FIELD_TYPE (TREE_OPERAND (reference, 1));
}

bool
ncx_reference_is_supported (tree reference)
{
  tree type = TREE_TYPE (reference), base = get_base_address (reference);
  if (!base || TREE_CODE (reference) == WITH_SIZE_EXPR
      || int_size_in_bytes (type) < 0
      || reverse_storage_order_for_component_p (reference)
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base)))
      || (VAR_P (base) && DECL_HARD_REGISTER (base)))
    return false;
  if (is_bit_field (reference))
    return int_size_in_bytes (TREE_TYPE (TREE_OPERAND (reference, 0))) > 0;
  return TREE_CODE (reference) != BIT_FIELD_REF
         || (tree_to_uhwi (TREE_OPERAND (reference, 2)) % BITS_PER_UNIT == 0
             && tree_int_cst_equal (TREE_OPERAND (reference, 1),
                                    TYPE_SIZE (type)));
}

/* The array or the scalar behind EXPRESSION as the user spells it, with "[]"
   for subscripts on the way; empty if it has no name.  */

static std::string
spelling (tree expression)
{
  if (TREE_CODE (expression) == SSA_NAME)
    {
      gimple *definition = SSA_NAME_DEF_STMT (expression);
      tree variable = SSA_NAME_VAR (expression);
      if (variable && !DECL_ARTIFICIAL (variable))
        return spelling (variable);
      if (!is_gimple_assign (definition))
        return "";
      bool steps = gimple_assign_rhs_code (definition) == POINTER_PLUS_EXPR;
      return spelling (gimple_assign_rhs1 (definition)) + (steps ? "[]" : "");
    }
  if (DECL_P (expression))
    return DECL_NAME (expression) ? IDENTIFIER_POINTER (DECL_NAME (expression))
                                  : "";
  if (!EXPR_P (expression))
    return "";

  tree whole = TREE_OPERAND (expression, 0);
  std::string text = spelling (whole);
  if (TREE_CODE (expression) != COMPONENT_REF || text.empty ())
    return text + (TREE_CODE (expression) == ARRAY_REF ? "[]" : "");
  bool is_pointer = TREE_CODE (whole) == MEM_REF && text.back () != ']';
  return text + (is_pointer ? "->" : ".")
         + spelling (TREE_OPERAND (expression, 1));
}

static const char *
name_of (tree expression)
{
  std::string text = spelling (expression);
  while (text.size () >= 2 && text.back () == ']')
    text.resize (text.size () - 2);
  return text.empty () ? nullptr : ncx_arena_format ("%s", text.c_str ());
}

ncx_effect *
ncx_reader::add_effect (ncx_op *op, int operand, bool is_write)
{
  ncx_effect *effect = NCX_NEW (ncx_effect);
  const ncx_value *pointer = op->operands.at[operand];
  effect->operand = operand;
  effect->is_write = is_write;
  if (pointer->native)
    effect->text = effect->last_name
        = name_of (static_cast<tree> (pointer->native));
  NCX_PUSH (op->effects, effect);
  return effect;
}

/* A store to a bit-field may rewrite the run of bit-fields around it.  */

static void
describe_bit_field (ncx_effect *effect, tree field)
{
  tree run = DECL_BIT_FIELD_REPRESENTATIVE (field);
  effect->is_bit_field = true;
  effect->bit_position = (int)int_bit_position (field);
  effect->offset = run ? int_byte_position (run) : 0;
  effect->size = run ? tree_to_shwi (DECL_SIZE_UNIT (run))
                     : int_size_in_bytes (DECL_CONTEXT (field));
}

/* The arrays on the way to REFERENCE that are elements of other arrays.  */

static void
find_rows (ncx_effect *effect, tree reference)
{
  while (handled_component_p (reference))
    {
      reference = TREE_OPERAND (reference, 0);
      tree type = TREE_TYPE (reference);
      if (TREE_CODE (type) == ARRAY_TYPE && int_size_in_bytes (type) > 0
          && (TREE_CODE (reference) == ARRAY_REF
              || TREE_CODE (reference) == MEM_REF))
        NCX_PUSH (effect->rows, int_size_in_bytes (type));
    }
}

static void
find_fields (ncx_effect *effect, tree reference)
{
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (TREE_CODE (reference) == COMPONENT_REF)
      {
        tree field = TREE_OPERAND (reference, 1);
        if (TREE_CODE (DECL_CONTEXT (field)) == RECORD_TYPE
            && !DECL_BIT_FIELD_TYPE (field))
          NCX_PUSH (effect->fields,
                    ncx_field_name{ DECL_CONTEXT (field), field });
      }
}

/* Give OP the address of REFERENCE as its next operand, and the effect.  */

void
ncx_reader::access (ncx_op *op, tree reference, bool is_write)
{
  path way = follow (reference, true);
  NCX_PUSH (op->operands, way.address);
  ncx_effect *effect = add_effect (op, op->operands.count - 1, is_write);
  effect->size = int_size_in_bytes (TREE_TYPE (reference));
  effect->is_member
      = TREE_CODE (reference) == COMPONENT_REF && !way.is_indexed;
  effect->alias_set = get_alias_set (reference);
  effect->member = way.member;
  effect->member_size = way.member_size;
  find_rows (effect, reference);
  find_fields (effect, reference);
  effect->text = name_of (reference);
  tree last = reference;
  while (TREE_CODE (last) == ARRAY_REF)
    last = TREE_OPERAND (last, 0);
  tree member = TREE_CODE (last) == COMPONENT_REF
                    ? DECL_NAME (TREE_OPERAND (last, 1))
                    : NULL_TREE;
  effect->last_name = member ? IDENTIFIER_POINTER (member) : effect->text;
  effect->native = reference;
  if (is_bit_field (reference))
    describe_bit_field (effect, TREE_OPERAND (reference, 1));
  op->stores_address
      |= is_write && ncx_type_holds_address (TREE_TYPE (reference));
  op->place = m_place;
}

ncx_op *
ncx_reader::load (tree reference)
{
  ncx_op *op = ncx_op_new (NCX_OP_LOAD, nullptr, nullptr, nullptr);
  access (op, reference, false);
  ncx_op_append (m_block, op);
  return op;
}

void
ncx_reader::store (tree reference, ncx_value *stored)
{
  ncx_op *op = ncx_op_new (NCX_OP_STORE, nullptr, nullptr, nullptr);
  access (op, reference, true);
  ncx_type type = ncx_type_read (TREE_TYPE (reference));
  if (!ncx_types_equal (stored->type, type))
    stored = compute (NCX_OP_CONVERT, TREE_TYPE (reference), stored);
  NCX_PUSH (op->operands, stored);
  ncx_op_append (m_block, op);
}

/* Append the scalars of REFERENCE to PARTS.  False if it has no such split. */

static bool
split (tree reference, std::vector<tree> &parts)
{
  tree type = TREE_TYPE (reference);
  if (is_gimple_reg_type (type))
    parts.push_back (reference);
  else if (TREE_CODE (type) == RECORD_TYPE)
    for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
      {
        if (DECL_BIT_FIELD_TYPE (field)
            || !split (build3 (COMPONENT_REF, TREE_TYPE (field), reference,
                               field, NULL_TREE),
                       parts))
          return false;
      }
  else if (TREE_CODE (type) == ARRAY_TYPE && int_size_in_bytes (type) > 0)
    for (int64_t i = 0;
         i * int_size_in_bytes (TREE_TYPE (type)) < int_size_in_bytes (type);
         i++)
      {
        if (!split (build4 (ARRAY_REF, TREE_TYPE (type), reference,
                            size_int (i), NULL_TREE, NULL_TREE),
                    parts))
          return false;
      }
  else
    return false;
  return parts.size () <= max_parts;
}

static bool
is_local_structure (tree reference)
{
  tree base = get_base_address (reference);
  return DECL_P (base) && !is_global_var (base)
         && TREE_CODE (TREE_TYPE (reference)) == RECORD_TYPE;
}

/* A small local structure is copied member by member, so that values can be
   followed through it.  */

void
ncx_reader::copy_aggregate (gassign *stmt)
{
  tree target = gimple_assign_lhs (stmt), source = gimple_assign_rhs1 (stmt);
  bool clears = TREE_CODE (source) == CONSTRUCTOR;
  std::vector<tree> to, from;
  if ((is_local_structure (target) || (!clears && is_local_structure (source)))
      && split (target, to) && (clears || split (source, from)))
    {
      for (size_t i = 0; i < to.size (); i++)
        {
          tree type = TREE_TYPE (to[i]);
          store (to[i], clears ? value (build_zero_cst (type))
                               : ncx_op_give_result (load (from[i]),
                                                     ncx_type_read (type)));
        }
      return;
    }

  ncx_op *op = ncx_op_new (NCX_OP_BULK, nullptr, nullptr, nullptr);
  access (op, target, true);
  if (!clears)
    access (op, source, false);
  op->native = stmt;
  ncx_op_append (m_block, op);
}
