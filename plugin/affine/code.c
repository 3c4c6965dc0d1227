/* The loops over one tile, from isl's AST.  The tile's bounds are parameters,
   so the code is as small as if there were no tiles.  */

#include "affine/steps.h"

#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/val.h>

enum
{
  JAMMED_ROWS = 4,
  MOST_JAMMED_OPS = 24 /* A longer statement is not limited by memory.  */
};

struct reader
{
  struct ncx_tiling *tiling;
  const struct ncx_band *stage;
  bool failed;
};

static struct ncx_value *
number (int64_t constant)
{
  return ncx_constant_new (ncx_type_long, constant);
}

static struct ncx_value *
operation (enum ncx_opcode code, struct ncx_value *first,
           struct ncx_value *second, struct ncx_value *third)
{
  struct ncx_op *op = ncx_op_new (code, first, second, third);
  if (!ncx_op_is_comparison (op))
    return ncx_op_give_result (op, ncx_type_long);
  return operation (NCX_OP_CONVERT, ncx_op_give_result (op, ncx_type_truth),
                    NULL, NULL);
}

static struct ncx_value *
floor_quotient (struct ncx_value *dividend, struct ncx_value *divisor)
{
  struct ncx_value *rest
      = operation (NCX_OP_REMAINDER, dividend, divisor, NULL);
  return operation (NCX_OP_SUBTRACT,
                    operation (NCX_OP_DIVIDE, dividend, divisor, NULL),
                    operation (NCX_OP_LESS, rest, number (0), NULL), NULL);
}

/* NCX_OP_PHI for what the model has no operation for.  */

static enum ncx_opcode
opcode_of (enum isl_ast_expr_op_type type)
{
  static const enum ncx_opcode codes[] = {
    [isl_ast_expr_op_and] = NCX_OP_AND,
    [isl_ast_expr_op_and_then] = NCX_OP_AND,
    [isl_ast_expr_op_or] = NCX_OP_OR,
    [isl_ast_expr_op_or_else] = NCX_OP_OR,
    [isl_ast_expr_op_max] = NCX_OP_MAX,
    [isl_ast_expr_op_min] = NCX_OP_MIN,
    [isl_ast_expr_op_minus] = NCX_OP_NEGATE,
    [isl_ast_expr_op_add] = NCX_OP_ADD,
    [isl_ast_expr_op_sub] = NCX_OP_SUBTRACT,
    [isl_ast_expr_op_mul] = NCX_OP_MULTIPLY,
    [isl_ast_expr_op_div] = NCX_OP_DIVIDE,
    [isl_ast_expr_op_fdiv_q] = NCX_OP_DIVIDE,
    [isl_ast_expr_op_pdiv_q] = NCX_OP_DIVIDE,
    [isl_ast_expr_op_pdiv_r] = NCX_OP_REMAINDER,
    [isl_ast_expr_op_zdiv_r] = NCX_OP_REMAINDER,
    [isl_ast_expr_op_cond] = NCX_OP_SELECT,
    [isl_ast_expr_op_select] = NCX_OP_SELECT,
    [isl_ast_expr_op_eq] = NCX_OP_EQUAL,
    [isl_ast_expr_op_le] = NCX_OP_LESS_EQUAL,
    [isl_ast_expr_op_lt] = NCX_OP_LESS,
    [isl_ast_expr_op_ge] = NCX_OP_GREATER_EQUAL,
    [isl_ast_expr_op_gt] = NCX_OP_GREATER,
  };
  return (size_t)type < sizeof codes / sizeof *codes ? codes[type]
                                                     : NCX_OP_PHI;
}

static struct ncx_value *
fail (struct reader *reader)
{
  reader->failed = true;
  return number (0);
}

/* Iterators are products too, of one factor.  */

static struct ncx_value *
read_name (struct reader *reader, __isl_take isl_id *id)
{
  const struct ncx_product *product = isl_id_get_user (id);
  isl_id_free (id);
  if (!product)
    return fail (reader);
  if (product->degree == 1 && product->factor[0]->kind == NCX_VALUE_INPUT
      && ncx_types_equal (product->factor[0]->type, ncx_type_long))
    return product->factor[0];
  return ncx_poly_evaluate (reader->tiling->plan->body,
                            ncx_poly_term (*product));
}

static struct ncx_value *read_value (struct reader *reader,
                                     __isl_take isl_ast_expr *expr);

static struct ncx_value *
read_argument (struct reader *reader, __isl_keep isl_ast_expr *expr, int which)
{
  return read_value (reader, isl_ast_expr_op_get_arg (expr, which));
}

static struct ncx_value *
read_operation (struct reader *reader, __isl_keep isl_ast_expr *expr)
{
  enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type (expr);
  enum ncx_opcode code = opcode_of (type);
  if (code == NCX_OP_PHI)
    return fail (reader);
  struct ncx_value *value = read_argument (reader, expr, 0);
  if (code == NCX_OP_NEGATE)
    return operation (code, value, NULL, NULL);
  if (code == NCX_OP_SELECT)
    return operation (code, value, read_argument (reader, expr, 1),
                      read_argument (reader, expr, 2));
  if (type == isl_ast_expr_op_fdiv_q)
    return floor_quotient (value, read_argument (reader, expr, 1));
  for (int i = 1; i < isl_ast_expr_op_get_n_arg (expr); i++)
    value = operation (code, value, read_argument (reader, expr, i), NULL);
  return value;
}

static struct ncx_value *
read_value (struct reader *reader, isl_ast_expr *expr)
{
  struct ncx_value *value;
  isl_val *constant;
  switch (isl_ast_expr_get_type (expr))
    {
    case isl_ast_expr_int:
      constant = isl_ast_expr_int_get_val (expr);
      value = number (isl_val_get_num_si (constant));
      isl_val_free (constant);
      break;
    case isl_ast_expr_id:
      value = read_name (reader, isl_ast_expr_id_get_id (expr));
      break;
    case isl_ast_expr_op:
      value = read_operation (reader, expr);
      break;
    default:
      value = fail (reader);
    }
  isl_ast_expr_free (expr);
  return value;
}

static struct ncx_code *read_code (struct reader *reader,
                                   __isl_take isl_ast_node *node);

static void
read_call (struct reader *reader, struct ncx_code *code,
           __isl_take isl_ast_expr *call)
{
  isl_ast_expr *name = isl_ast_expr_op_get_arg (call, 0);
  isl_id *id = isl_ast_expr_id_get_id (name);
  code->kind = NCX_CODE_CALL;
  code->statement = isl_id_get_user (id);
  reader->failed |= !code->statement;
  for (int level = 0; code->statement && level < code->statement->depth;
       level++)
    code->counters[level] = read_argument (reader, call, level + 1);
  isl_id_free (id);
  isl_ast_expr_free (name);
  isl_ast_expr_free (call);
}

/* Tell the emitter of a LOOP that runs just one statement, innermost.  */

static void
annotate (const struct reader *reader, struct ncx_code *loop)
{
  const struct ncx_band *stage = reader->stage;
  NCX_FOR_EACH (member, stage->members)
    if (member->statement == loop->children.at[0]->statement
        && !member->is_carried
        && loop->iterator == reader->tiling->iterators.at[member->innermost])
      {
        loop->is_independent = true;
        for (int d = 0; d < stage->rank; d++)
          if (stage->roles[d] != NCX_TILE_VECTOR && stage->grains[d] > 1
              && member->order.all.at[member->innermost] == member->band[d])
            loop->usual_trips = stage->grains[d];
      }
}

/* By default, isl compares an iterator with one upper bound.  */

static void
read_loop (struct reader *reader, struct ncx_code *code,
           __isl_keep isl_ast_node *node)
{
  isl_ast_expr *test = isl_ast_node_for_get_cond (node);
  enum ncx_opcode relation = opcode_of (isl_ast_expr_op_get_type (test));
  code->kind = NCX_CODE_FOR;
  code->iterator = read_value (reader, isl_ast_node_for_get_iterator (node));
  code->first = read_value (reader, isl_ast_node_for_get_init (node));
  code->step = read_value (reader, isl_ast_node_for_get_inc (node));
  code->last = operation (NCX_OP_SUBTRACT, read_argument (reader, test, 1),
                          number (relation == NCX_OP_LESS), NULL);
  reader->failed |= (relation != NCX_OP_LESS && relation != NCX_OP_LESS_EQUAL)
                    || read_argument (reader, test, 0) != code->iterator;
  isl_ast_expr_free (test);
  NCX_PUSH (code->children,
            read_code (reader, isl_ast_node_for_get_body (node)));
  annotate (reader, code);
}

static void
read_block (struct reader *reader, struct ncx_code *code,
            __isl_take isl_ast_node_list *list)
{
  for (int i = 0; i < isl_ast_node_list_size (list); i++)
    NCX_PUSH (code->children,
              read_code (reader, isl_ast_node_list_get_at (list, i)));
  isl_ast_node_list_free (list);
}

static void
read_choice (struct reader *reader, struct ncx_code *code,
             __isl_keep isl_ast_node *node)
{
  code->kind = NCX_CODE_IF;
  code->condition = read_value (reader, isl_ast_node_if_get_cond (node));
  NCX_PUSH (code->children,
            read_code (reader, isl_ast_node_if_get_then_node (node)));
  if (isl_ast_node_if_has_else_node (node) == isl_bool_true)
    NCX_PUSH (code->children,
              read_code (reader, isl_ast_node_if_get_else_node (node)));
}

static struct ncx_code *
read_code (struct reader *reader, isl_ast_node *node)
{
  struct ncx_code *code = NCX_NEW (struct ncx_code);
  switch (isl_ast_node_get_type (node))
    {
    case isl_ast_node_block:
      read_block (reader, code, isl_ast_node_block_get_children (node));
      break;
    case isl_ast_node_if:
      read_choice (reader, code, node);
      break;
    case isl_ast_node_for:
      read_loop (reader, code, node);
      break;
    case isl_ast_node_user:
      read_call (reader, code, isl_ast_node_user_get_expr (node));
      break;
    default:
      reader->failed = true;
    }
  isl_ast_node_free (node);
  return code;
}

static __isl_give isl_id_list *
name_iterators (struct ncx_polyhedra *polyhedra, int count)
{
  struct ncx_tiling *tiling = polyhedra->tiling;
  isl_id_list *names = isl_id_list_alloc (polyhedra->context, count);
  for (int i = 0; i < count; i++)
    {
      if (i == tiling->iterators.count)
        NCX_PUSH (tiling->iterators,
                  ncx_value_new (NCX_VALUE_INPUT, ncx_type_long));
      names = isl_id_list_add (
          names,
          isl_id_alloc (polyhedra->context, ncx_arena_format ("c%d", i),
                        ncx_poly_invariant (tiling->iterators.at[i])->term));
    }
  return names;
}

/* From MEMBER's points in the tile to their order.  */

static __isl_give isl_map *
order_in_tile (struct ncx_polyhedra *polyhedra, const struct ncx_band *stage,
               const struct ncx_placed *member)
{
  const struct ncx_tiling *tiling = polyhedra->tiling;
  const struct ncx_statement *statement = member->statement;
  isl_set *points = ncx_domain_of (polyhedra, statement);
  for (int d = 0; d < stage->rank; d++)
    {
      const struct ncx_poly *limits[]
          = { ncx_poly_subtract (member->band[d],
                                 ncx_poly_invariant (tiling->tile_first[d])),
              ncx_poly_subtract (ncx_poly_invariant (tiling->tile_end[d]),
                                 ncx_poly_shift (member->band[d], 1)) };
      for (int end = 0; end < 2; end++)
        points = isl_set_intersect (
            points, ncx_points_where (polyhedra, statement, limits[end]));
    }
  return isl_map_intersect_domain (ncx_map_of (polyhedra, statement,
                                               member->order.all.at,
                                               member->order.all.count),
                                   points);
}

/* One loop for each row, with conditions inside, keeps the code small.  */

static __isl_give isl_union_map *
atomic_loops (isl_ctx *context, int count)
{
  isl_space *space = isl_space_alloc (context, 0, (unsigned)count, 1);
  return isl_union_map_from_map (isl_map_universe (
      isl_space_set_tuple_name (space, isl_dim_out, "atomic")));
}

/* VALUE with REPLACEMENT for ITERATOR; VALUE itself if it has none.  */

static struct ncx_value *
substitute (struct ncx_value *value, const struct ncx_value *iterator,
            struct ncx_value *replacement)
{
  if (value == iterator)
    return replacement;
  if (!value->definition || value->definition->block)
    return value;
  struct ncx_op *copy = ncx_op_copy (value->definition);
  bool differs = false;
  NCX_FOR_EACH (operand, value->definition->operands)
    {
      copy->operands.at[operand_index]
          = substitute (operand, iterator, replacement);
      differs |= copy->operands.at[operand_index] != operand;
    }
  return differs ? copy->result : value;
}

static struct ncx_code *
copy_of (const struct ncx_code *code, struct ncx_code *child)
{
  struct ncx_code *copy = NCX_NEW (struct ncx_code);
  *copy = *code;
  copy->children = (struct ncx_code){ 0 }.children;
  if (child)
    NCX_PUSH (copy->children, child);
  return copy;
}

static bool
depends_on (struct ncx_value *value, const struct ncx_value *iterator)
{
  return substitute (value, iterator, NULL) != value;
}

/* Is ROWS a loop that carries a short statement down columns which are
   independent, and have the same bounds in all rows?  */

static bool
runs_down_columns (const struct ncx_band *stage, const struct ncx_code *rows)
{
  if (stage->rank != 2 || rows->kind != NCX_CODE_FOR
      || !ncx_value_is_constant (rows->step, 1)
      || !rows->children.at[0]->is_independent)
    return false;
  const struct ncx_code *columns = rows->children.at[0];
  const struct ncx_statement *statement = columns->children.at[0]->statement;
  const struct ncx_placed *member = stage->members.at[0];
  int d = stage->roles[1] == NCX_TILE_VECTOR;
  return stage->members.count == 1 && statement->depth == 2
         && stage->roles[d] == NCX_TILE_VECTOR && stage->is_parallel[d]
         && member->order.all.at[member->innermost] == member->band[d]
         && !stage->is_parallel[!d] && !statement->blocks.count
         && statement->ops.count <= MOST_JAMMED_OPS
         && !depends_on (columns->first, rows->iterator)
         && !depends_on (columns->last, rows->iterator);
}

/* COUNT copies of CALL, with FIRST, FIRST + 1 and so on for ITERATOR.  */

static struct ncx_code *
unrolled (const struct ncx_code *call, const struct ncx_value *iterator,
          struct ncx_value *first, int count)
{
  struct ncx_code *calls = NCX_NEW (struct ncx_code);
  calls->kind = NCX_CODE_BLOCK;
  for (int k = 0; k < count; k++)
    {
      struct ncx_code *copy = copy_of (call, NULL);
      for (int level = 0; level < call->statement->depth; level++)
        copy->counters[level]
            = substitute (call->counters[level], iterator,
                          operation (NCX_OP_ADD, first, number (k), NULL));
      NCX_PUSH (calls->children, copy);
    }
  return calls;
}

/* Unroll the loop ROWS, and jam the copies of the loop in it.  One row at a
   time is a single stream, which memory serves at half its speed:

       for (i...)                     for (; i + 1 <= last; i += 2)
         for (j...)             =>      for (j...)
           y[j] += a[i][j];               y[j] += a[i][j], y[j] += a[i + 1][j];
                                      <the rows that are left>  */

static struct ncx_code *
jam_rows (struct ncx_code *rows)
{
  const struct ncx_code *columns = rows->children.at[0];
  struct ncx_code *calls = unrolled (columns->children.at[0], rows->iterator,
                                     rows->iterator, JAMMED_ROWS);
  struct ncx_code *both = copy_of (calls, NULL);
  struct ncx_code *jammed = copy_of (rows, copy_of (columns, calls));
  struct ncx_value *end = operation (NCX_OP_ADD, rows->last, number (1), NULL);
  jammed->step = number (JAMMED_ROWS);
  jammed->last = operation (NCX_OP_SUBTRACT, end, jammed->step, NULL);
  struct ncx_value *left = operation (
      NCX_OP_REMAINDER, operation (NCX_OP_SUBTRACT, end, rows->first, NULL),
      jammed->step, NULL);
  rows->first = operation (NCX_OP_SUBTRACT, end, left, NULL);
  both->jammed_rows = JAMMED_ROWS;
  NCX_PUSH (both->children, jammed);
  NCX_PUSH (both->children, rows);
  return both;
}

/* Does ELEMENT of CALL move with ITERATOR?  */

static bool
moves_with (const struct ncx_code *call, const struct ncx_element *element,
            const struct ncx_value *iterator)
{
  for (int level = 0; level < call->statement->depth; level++)
    for (int k = 0; k < element->address->count; k++)
      if (element->address->term[k].index
              == call->statement->loops[level]->trips->counter
          && depends_on (call->counters[level], iterator))
        return true;
  return false;
}

/* Does the loop ALONG add to one sum for each trip of a short loop in it?  */

static bool
interleaves_sums (const struct ncx_code *along)
{
  if (along->kind != NCX_CODE_FOR || !along->children.at[0]->usual_trips)
    return false;
  const struct ncx_code *strip = along->children.at[0],
                        *call = strip->children.at[0];
  if (!ncx_value_is_constant (strip->step, 1) || call->statement->blocks.count
      || depends_on (strip->first, along->iterator)
      || depends_on (strip->last, along->iterator))
    return false;
  NCX_FOR_EACH (op, call->statement->ops)
    if (op->is_call)
      return false;
  NCX_FOR_EACH (element, call->statement->elements)
    if (element->is_write && moves_with (call, element, along->iterator))
      return false;
  return true;
}

/* CODE, with such short loops unrolled where they have their usual trips.  GCC
   would do that too late to keep the sums in registers:

       for (j...)                       if (last - first == 1)
         for (i = first...last)   =>      for (j...)
           s[i] += a[i][j];                 s[first] += ..., s[first + 1] +=
   ...; else <as before>  */

static struct ncx_code *
unroll_sums (struct ncx_code *code)
{
  if (!interleaves_sums (code))
    {
      NCX_FOR_EACH (child, code->children)
        code->children.at[child_index] = unroll_sums (child);
      return code;
    }
  struct ncx_code *strip = code->children.at[0],
                  *choice = NCX_NEW (struct ncx_code);
  choice->kind = NCX_CODE_IF;
  choice->condition = operation (
      NCX_OP_EQUAL,
      operation (NCX_OP_SUBTRACT, strip->last, strip->first, NULL),
      number (strip->usual_trips - 1), NULL);
  NCX_PUSH (choice->children,
            copy_of (code, unrolled (strip->children.at[0], strip->iterator,
                                     strip->first, strip->usual_trips)));
  NCX_PUSH (choice->children, code);
  strip->usual_trips = 0;
  return choice;
}

struct ncx_code *
ncx_band_generate (struct ncx_polyhedra *polyhedra,
                   const struct ncx_band *stage)
{
  isl_ctx *context = polyhedra->context;
  int count = stage->members.at[0]->order.all.count;
  isl_union_map *order = isl_union_map_empty_ctx (context);
  NCX_FOR_EACH (member, stage->members)
    order = isl_union_map_add_map (order,
                                   order_in_tile (polyhedra, stage, member));

  isl_ast_build *build = isl_ast_build_alloc (context);
  build
      = isl_ast_build_set_iterators (build, name_iterators (polyhedra, count));
  build = isl_ast_build_set_options (build, atomic_loops (context, count));
  struct reader reader = { .tiling = polyhedra->tiling, .stage = stage };
  struct ncx_code *code = read_code (
      &reader, isl_ast_build_node_from_schedule_map (build, order));
  isl_ast_build_free (build);
  if (reader.failed || ncx_budget_is_spent ())
    return NULL;
  return runs_down_columns (stage, code) ? jam_rows (code)
                                         : unroll_sums (code);
}
