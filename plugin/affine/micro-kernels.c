/* Register tiles.  A statement like c[i][j] += a[i][k] * b[k][j] has a
   coordinate along which its target stays (the steps), one along which the
   target is contiguous (the lanes), and a third (the rows).  Its other reads
   do not change with the rows, or not with the lanes.  Every element still
   takes its steps in the source's order, so no bit changes.  */

#include "affine/steps.h"

enum
{
  VECTORS = 2,
  /* Machines with 64-byte vectors have 32 registers, and others 16.  */
  WIDE_VECTOR = 64,
  MANY_ROWS = 8,
  FEW_ROWS = 5
};

struct shape
{
  int row, lane, step;
};

struct search
{
  struct ncx_polyhedra *polyhedra;
  struct ncx_band *stage;
  struct ncx_placed *member;
  struct shape shape;
  int extents[NCX_MAX_BAND];
};

static bool
has_lanes (const struct ncx_op *op, struct ncx_type type)
{
  bool is_real = type.kind == NCX_TYPE_REAL;
  NCX_FOR_EACH (operand, op->operands)
    if (operand_index >= op->effects.count
        && !ncx_types_equal (operand->type, type))
      return false;
  if (op->is_call || (op->result && !ncx_types_equal (op->result->type, type)))
    return false;
  return op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE
         || (op->code >= NCX_OP_ADD && op->code <= NCX_OP_NEGATE)
         || (!is_real && op->code >= NCX_OP_NOT && op->code <= NCX_OP_MAX);
}

/* The one element that STATEMENT writes, if all it does can be done to
   vectors of that type.  */

static struct ncx_element *
target_of (const struct ncx_statement *statement)
{
  struct ncx_element *target = NULL;
  NCX_FOR_EACH (element, statement->elements)
    {
      if (element->is_write && target)
        return NULL;
      target = element->is_write ? element : target;
    }
  if (!target || statement->blocks.count || statement->counts.count)
    return NULL;

  struct ncx_type type
      = (target->op ? target->op->operands.at[1] : target->value)->type;
  bool fits = (type.kind == NCX_TYPE_REAL || type.kind == NCX_TYPE_INTEGER)
              && (type.size == 4 || type.size == 8)
              && type.bits == 8 * type.size;
  NCX_FOR_EACH (op, statement->borrowed)
    fits &= has_lanes (op, type);
  NCX_FOR_EACH (op, statement->ops)
    fits &= has_lanes (op, type);
  return fits ? target : NULL;
}

static const struct ncx_poly *
in_coordinates (const struct search *search, const struct ncx_poly *poly)
{
  return ncx_poly_in_band (search->polyhedra->tiling, search->stage,
                           search->member, poly);
}

static const struct ncx_poly *
slope (const struct search *search, const struct ncx_poly *address, int d)
{
  return ncx_poly_slope (address, search->polyhedra->tiling->coordinates[d]);
}

static bool
changes (const struct search *search, const struct ncx_poly *address, int d)
{
  return slope (search, address, d)->count > 0;
}

static bool
find_shape (struct search *search, const struct ncx_stream *target)
{
  struct shape shape = { NCX_NONE, NCX_NONE, NCX_NONE };
  for (int d = 0; d < search->stage->rank; d++)
    {
      int64_t stride;
      if (!changes (search, target->address, d))
        shape.step = d;
      else if (ncx_poly_is_constant (slope (search, target->address, d),
                                     &stride)
               && stride == target->element->size)
        shape.lane = d;
      else
        shape.row = d;
    }
  search->shape = shape;
  return shape.row != NCX_NONE && shape.lane != NCX_NONE
         && shape.step != NCX_NONE;
}

/* A packed copy stays good unless the stage writes between two reads.  */

static bool
can_pack (const struct search *search, const struct ncx_element *read)
{
  const struct ncx_statement *reader = search->member->statement;
  bool written_before = false, written_after = false;
  NCX_FOR_EACH (member, search->stage->members)
    NCX_FOR_EACH (write, member->statement->elements)
      if (write->is_write && write->array == read->array)
        {
          written_before |= !ncx_map_is_empty (ncx_conflicts_of (
              search->polyhedra, member->statement, write, reader, read));
          written_after |= !ncx_map_is_empty (ncx_conflicts_of (
              search->polyhedra, reader, read, member->statement, write));
        }
  return !written_before || !written_after;
}

static bool
add_operand (const struct search *search,
             struct ncx_micro_kernel *micro_kernel, struct ncx_element *read)
{
  const struct ncx_element *target = micro_kernel->target.element;
  if (read->array == target->array
      && ncx_polys_equal (read->address, target->address))
    {
      NCX_PUSH (micro_kernel->previous, read);
      return true;
    }
  struct ncx_stream *operand = NCX_NEW (struct ncx_stream);
  operand->element = read;
  operand->address = in_coordinates (search, read->address);
  if (!operand->address || micro_kernel->operands.count == NCX_MAX_OPERANDS)
    return false;
  operand->is_by_lane = changes (search, operand->address, search->shape.lane);
  NCX_PUSH (micro_kernel->operands, operand);
  return !(operand->is_by_lane
           && changes (search, operand->address, search->shape.row))
         && can_pack (search, read);
}

/* The points of MEMBER in a register tile, whose corner is in parameters, at
   the steps where MICRO_KERNEL fills that tile.  */

static __isl_give isl_set *
beside_micro_kernel (const struct search *search,
                     const struct ncx_micro_kernel *micro_kernel,
                     const struct ncx_placed *member)
{
  struct ncx_polyhedra *polyhedra = search->polyhedra;
  const struct ncx_tiling *tiling = polyhedra->tiling;
  struct ncx_rows limits = { 0 };
  NCX_FOR_EACH (limit, micro_kernel->limits)
    NCX_PUSH (limits.all, limit);
  for (int d = 0; d < search->stage->rank; d++)
    {
      const struct ncx_poly *ends[2] = { member->band[d], member->band[d] };
      if (d != search->shape.step)
        {
          ends[0] = ncx_poly_invariant (tiling->tile_first[d]);
          ends[1] = ncx_poly_shift (ends[0], search->extents[d] - 1);
        }
      NCX_FOR_EACH (limit, micro_kernel->limits)
        limits.all.at[limit_index] = ncx_poly_substitute (
            limits.all.at[limit_index], tiling->coordinates[d],
            ends[!ncx_poly_is_never_negative (slope (search, limit, d))]);
      NCX_PUSH (limits.all, ncx_poly_subtract (member->band[d], ends[0]));
      NCX_PUSH (limits.all, ncx_poly_subtract (ends[1], member->band[d]));
    }

  isl_set *points = ncx_domain_of (polyhedra, member->statement);
  NCX_FOR_EACH (limit, limits.all)
    points = isl_set_intersect (
        points, ncx_points_where (polyhedra, member->statement, limit));
  return points;
}

static __isl_give isl_map *
within_micro_kernel (const struct search *search,
                     const struct ncx_micro_kernel *micro_kernel,
                     __isl_take isl_map *pairs)
{
  isl_set *points
      = beside_micro_kernel (search, micro_kernel, micro_kernel->member);
  pairs = isl_map_intersect_domain (pairs, isl_set_copy (points));
  return isl_map_intersect_range (pairs, points);
}

/* Is each of PAIRS of the member's points in one row and one lane?  */

static bool
stay_in_place (const struct search *search, __isl_take isl_map *pairs)
{
  const struct ncx_statement *self = search->member->statement;
  const struct ncx_poly *const place[]
      = { search->member->band[search->shape.row],
          search->member->band[search->shape.lane] };
  return ncx_map_is_within (
      pairs,
      ncx_dependences_within (search->polyhedra, self, place, self, place, 2));
}

/* Is MICRO_KERNEL alone where it runs, with nothing between its points but
   each target's own steps?  */

static bool
is_undisturbed (const struct search *search,
                const struct ncx_micro_kernel *micro_kernel)
{
  struct ncx_polyhedra *polyhedra = search->polyhedra;
  const struct ncx_statement *self = micro_kernel->member->statement;
  const struct ncx_element *target = micro_kernel->target.element;
  NCX_FOR_EACH (member, search->stage->members)
    if (member != micro_kernel->member
        && !ncx_map_is_empty (isl_map_from_domain (
            beside_micro_kernel (search, micro_kernel, member))))
      return false;
  NCX_FOR_EACH (operand, micro_kernel->operands)
    if (operand->element->array == target->array
        && !ncx_map_is_empty (
            within_micro_kernel (search, micro_kernel,
                                 ncx_conflicts_of (polyhedra, self, target,
                                                   self, operand->element))))
      return false;

  return stay_in_place (
      search, within_micro_kernel (
                  search, micro_kernel,
                  ncx_conflicts_of (polyhedra, self, target, self, target)));
}

/* Likewise at all of its points, whether it fills a register tile or not.  */

static bool
is_never_disturbed (const struct search *search,
                    const struct ncx_micro_kernel *micro_kernel)
{
  const struct ncx_statement *self = micro_kernel->member->statement;
  const struct ncx_element *target = micro_kernel->target.element;
  NCX_FOR_EACH (operand, micro_kernel->operands)
    if (operand->element->array == target->array)
      return false;
  return search->stage->members.count == 1
         && stay_in_place (search, ncx_conflicts_of (search->polyhedra, self,
                                                     target, self, target));
}

static void
measure (struct search *search, int size)
{
  struct ncx_band *stage = search->stage;
  int vector_size = search->polyhedra->tiling->options.vector_size;
  stage->rows = vector_size >= WIDE_VECTOR ? MANY_ROWS : FEW_ROWS;
  stage->vectors = VECTORS;
  stage->lanes = vector_size / size;
  for (int d = 0; d < stage->rank; d++)
    search->extents[d] = d == search->shape.row    ? stage->rows
                         : d == search->shape.lane ? VECTORS * stage->lanes
                                                   : 1;
}

static bool
agrees_with_stage (const struct search *search,
                   const struct ncx_micro_kernel *micro_kernel)
{
  const struct ncx_band *stage = search->stage;
  return !stage->micro_kernels.count
         || (stage->roles[search->shape.row] == NCX_TILE_ROWS
             && stage->roles[search->shape.lane] == NCX_TILE_LANES
             && stage->roles[search->shape.step] == NCX_TILE_STEPS
             && stage->micro_kernels.at[0]->target.element->size
                    == micro_kernel->target.element->size);
}

static struct ncx_micro_kernel *
find_micro_kernel (struct search *search)
{
  const struct ncx_statement *statement = search->member->statement;
  int rank = search->stage->rank;
  struct ncx_micro_kernel *micro_kernel = NCX_NEW (struct ncx_micro_kernel);
  micro_kernel->member = search->member;
  micro_kernel->target.element = target_of (statement);
  if (!micro_kernel->target.element || statement->depth != rank)
    return NULL;
  micro_kernel->target.address
      = in_coordinates (search, micro_kernel->target.element->address);
  if (!micro_kernel->target.address
      || !find_shape (search, &micro_kernel->target)
      || !agrees_with_stage (search, micro_kernel))
    return NULL;

  NCX_FOR_EACH (element, statement->elements)
    if (!element->is_write && !add_operand (search, micro_kernel, element))
      return NULL;
  for (int level = 0; level < rank; level++)
    {
      const struct ncx_poly *limits[2];
      ncx_counter_limits (search->polyhedra->tiling, statement, level, limits);
      NCX_PUSH (micro_kernel->limits, in_coordinates (search, limits[0]));
      NCX_PUSH (micro_kernel->limits, in_coordinates (search, limits[1]));
    }
  measure (search, micro_kernel->target.element->size);
  if (!micro_kernel->previous.count)
    return NULL;
  micro_kernel->takes_edges = is_never_disturbed (search, micro_kernel);
  return micro_kernel->takes_edges || is_undisturbed (search, micro_kernel)
             ? micro_kernel
             : NULL;
}

void
ncx_band_find_micro_kernels (struct ncx_polyhedra *polyhedra,
                             struct ncx_band *stage)
{
  NCX_FOR_EACH (member, stage->members)
    {
      struct search search
          = { .polyhedra = polyhedra, .stage = stage, .member = member };
      struct ncx_micro_kernel *micro_kernel
          = stage->micro_kernels.count < NCX_MAX_MICRO_KERNELS
                ? find_micro_kernel (&search)
                : NULL;
      if (!micro_kernel)
        continue;
      NCX_PUSH (stage->micro_kernels, micro_kernel);
      member->has_micro_kernel = true;
      for (int d = 0; d < stage->rank; d++)
        {
          stage->grains[d] = search.extents[d];
          stage->roles[d] = d == search.shape.row    ? NCX_TILE_ROWS
                            : d == search.shape.lane ? NCX_TILE_LANES
                            : d == search.shape.step ? NCX_TILE_STEPS
                                                     : NCX_TILE_SINGLE;
        }
    }
}
