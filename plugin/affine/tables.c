/* A tiling as the struct ncx_bands that the runtime reads.  */

#include "affine/steps.h"

#include "analysis/trips.h"

enum
{
  /* A loop with fewer trips gains nothing from tiles.  */
  MIN_TRIPS = 24,
  /* Two of these count as one if a vector loop has moved inside both, as in a
     convolution.  */
  MIN_TAPS = 5
};

static struct ncx_value *
compute (struct ncx_tiling *tiling, enum ncx_opcode code, struct ncx_value *a,
         struct ncx_value *b)
{
  return a ? ncx_body_compute (tiling->plan->body, code, ncx_type_long, a, b)
           : b;
}

static struct ncx_value *
number (int64_t constant)
{
  return ncx_constant_new (ncx_type_long, constant);
}

static int32_t
position (struct ncx_tiling *tiling, struct ncx_value *value)
{
  NCX_FOR_EACH (old, tiling->values)
    if (ncx_values_equal (old, value))
      return old_index;
  NCX_PUSH (tiling->values, value);
  return tiling->values.count - 1;
}

static struct ncx_value *
evaluate (struct ncx_tiling *tiling, const struct ncx_poly *poly)
{
  return ncx_poly_evaluate (tiling->plan->body, poly);
}

int32_t
ncx_tiling_pass (struct ncx_tiling *tiling, const struct ncx_poly *poly)
{
  return position (tiling, evaluate (tiling, poly));
}

static int
least_trips (const struct ncx_placed *member, int level)
{
  int taps = member->statement->depth - 2;
  struct ncx_move move;
  ncx_move_innermost (member->statement, &member->order, &move);
  if (level == 0)
    return 2;
  bool is_tap
      = taps > 0 && level >= taps && !move.by[taps] && !move.by[taps + 1];
  return is_tap && !member->has_micro_kernel && !member->is_carried
                 && ncx_placed_is_contiguous (member)
             ? MIN_TAPS
             : MIN_TRIPS;
}

/* The operations of MEMBER; or 0 if one of its loops is short.  */

static struct ncx_value *
work_of (struct ncx_tiling *tiling, const struct ncx_placed *member)
{
  const struct ncx_statement *statement = member->statement;
  struct ncx_body *body = tiling->plan->body;
  struct ncx_value *work = number (statement->ops.count + 1);
  for (int level = 0; level < statement->depth; level++)
    {
      struct ncx_value *trips = evaluate (
          tiling, ncx_statement_span (
                      tiling, statement,
                      ncx_poly_index (ncx_counter_at (statement, level))));
      trips = ncx_body_select (
          body,
          ncx_body_compute (body, NCX_OP_LESS, ncx_type_truth, trips,
                            number (least_trips (member, level))),
          number (0), compute (tiling, NCX_OP_MIN, trips, number (1 << 24)));
      work = compute (tiling, NCX_OP_MULTIPLY, trips,
                      compute (tiling, NCX_OP_MIN, work, number (INT32_MAX)));
    }
  return work;
}

static struct ncx_value *
stage_work (struct ncx_tiling *tiling, const struct ncx_band *stage, int depth)
{
  struct ncx_value *work = number (0);
  NCX_FOR_EACH (member, stage->members)
    if (member->statement->depth >= depth)
      work = compute (tiling, NCX_OP_ADD, work, work_of (tiling, member));
  return work;
}

static int32_t
extreme (struct ncx_tiling *tiling, const struct ncx_band *stage, int d,
         bool upper)
{
  struct ncx_value *value = NULL;
  NCX_FOR_EACH (member, stage->members)
    value = compute (
        tiling, upper ? NCX_OP_MAX : NCX_OP_MIN, value,
        evaluate (tiling, ncx_statement_bound (tiling, member->statement,
                                               member->band[d], upper)));
  return position (tiling, value);
}

static struct ncx_tile_form
form_of (struct ncx_tiling *tiling, const struct ncx_poly *poly, int scratch)
{
  struct ncx_tile_form form = { .scratch = scratch };
  for (int d = 0; d < NCX_MAX_BAND; d++)
    {
      struct ncx_index *coordinate = tiling->coordinates[d];
      form.slope[d]
          = ncx_tiling_pass (tiling, ncx_poly_slope (poly, coordinate));
      poly = ncx_poly_substitute (poly, coordinate, ncx_poly_constant (0));
    }
  form.constant = ncx_tiling_pass (tiling, poly);
  return form;
}

static struct ncx_tile_form
address_of (struct ncx_tiling *tiling, const struct ncx_stream *operand)
{
  return form_of (tiling, operand->address, operand->element->array->scratch);
}

static void
describe_micro_kernel (struct ncx_tiling *tiling,
                       const struct ncx_micro_kernel *micro_kernel,
                       struct ncx_tile_micro_kernel *table)
{
  table->takes_edges = micro_kernel->takes_edges;
  table->limit_count = micro_kernel->limits.count;
  table->operand_count = micro_kernel->operands.count;
  table->target = address_of (tiling, &micro_kernel->target);
  NCX_FOR_EACH (limit, micro_kernel->limits)
    table->limits[limit_index] = form_of (tiling, limit, NCX_NONE);
  NCX_FOR_EACH (operand, micro_kernel->operands)
    table->operands[operand_index]
        = (struct ncx_micro_kernel_operand){ address_of (tiling, operand),
                                             operand->is_by_lane };
}

static void
describe_stage (struct ncx_tiling *tiling, const struct ncx_band *stage,
                struct ncx_tile_stage *table)
{
  table->rank = stage->rank;
  table->micro_kernel_count = stage->micro_kernels.count;
  table->work = position (tiling, stage_work (tiling, stage, 0));
  for (int d = 0; d < stage->rank; d++)
    table->dimensions[d] = (struct ncx_tile_dimension){
      extreme (tiling, stage, d, false), extreme (tiling, stage, d, true),
      (int32_t)stage->roles[d], stage->grains[d], stage->is_parallel[d]
    };
  NCX_FOR_EACH (micro_kernel, stage->micro_kernels)
    {
      table->element_size = micro_kernel->target.element->size;
      table->micro_kernels[micro_kernel_index].kernel
          = table->kernel + 1 + micro_kernel_index;
      describe_micro_kernel (tiling, micro_kernel,
                             &table->micro_kernels[micro_kernel_index]);
    }
}

/* The user's loop goes on after the root's last trip in the tiles.  */

static void
prepare_launch (struct ncx_tiling *tiling)
{
  struct ncx_plan *plan = tiling->plan;
  struct ncx_loop *root = plan->body->root;
  NCX_PUSH (plan->box, root);
  root->trips->count
      = compute (tiling, NCX_OP_ADD, ncx_trips_evaluate (plan->body, root),
                 number (plan->spares_last_trip ? -1 : 0));
  NCX_FOR_EACH (induction, root->trips->inductions)
    induction->stride = evaluate (tiling, induction->step);

  int deepest = 0;
  NCX_FOR_EACH (statement, tiling->statements)
    deepest = statement->depth > deepest ? statement->depth : deepest;
  NCX_FOR_EACH (stage, tiling->schedule.stages)
    plan->work = compute (tiling, NCX_OP_ADD, plan->work,
                          stage_work (tiling, stage, deepest));
}

bool
ncx_tiling_describe (struct ncx_tiling *tiling)
{
  int count = tiling->schedule.stages.count, kernels = 0;
  tiling->tables_size = sizeof (struct ncx_bands)
                        + (size_t)count * sizeof (struct ncx_tile_stage);
  struct ncx_bands *tables = ncx_arena_allocate (tiling->tables_size);
  struct ncx_tile_stage *stages = (struct ncx_tile_stage *)(tables + 1);
  tables->stage_count = count;
  tables->scratch_count = tiling->scratch.count;
  NCX_FOR_EACH (array, tiling->scratch)
    tables->scratch_size[array_index] = position (tiling, array->size);
  NCX_FOR_EACH (stage, tiling->schedule.stages)
    {
      stages[stage_index].kernel = kernels;
      describe_stage (tiling, stage, &stages[stage_index]);
      kernels += 1 + stage->micro_kernels.count;
    }
  tiling->tables = tables;
  ncx_tiling_describe_points (tiling);

  prepare_launch (tiling);
  tiling->description = ncx_plan_describe (tiling->plan);
  return tiling->description
         || ncx_tiling_refuse (tiling, tiling->plan->refusal.reason);
}
