/* The statements of a tiling as tables, from which ranks tell where the work
   lies and what a tile touches.  */

#include "affine/steps.h"

#include <string.h>

struct tables
{
  struct ncx_tiling *tiling;
  NCX_VECTOR (struct ncx_tile_statement) members;
  NCX_VECTOR (struct ncx_tile_element) elements;
};

static struct ncx_point_form
form_of (struct ncx_tiling *tiling, const struct ncx_statement *statement,
         const struct ncx_poly *poly)
{
  struct ncx_point_form form = { 0 };
  for (int level = 0; level < statement->depth; level++)
    {
      struct ncx_index *counter = ncx_counter_at (statement, level);
      form.slope[level]
          = ncx_tiling_pass (tiling, ncx_poly_slope (poly, counter));
      poly = ncx_poly_substitute (poly, counter, ncx_poly_constant (0));
    }
  form.constant = ncx_tiling_pass (tiling, poly);
  return form;
}

static void
add_element (struct tables *tables, const struct ncx_statement *statement,
             const struct ncx_element *element)
{
  struct ncx_tiling *tiling = tables->tiling;
  struct ncx_tile_element row
      = { .address = form_of (tiling, statement, element->address),
          .scratch = element->array->scratch,
          .access = NCX_NONE,
          .size = element->size,
          .is_write = element->is_write };
  if (row.scratch == NCX_NONE)
    row.access = ncx_plan_access_number (
        tiling->plan, element->op->effects.at[0]->reference);
  NCX_PUSH (tables->elements, row);
}

static void
add_member (struct tables *tables, int stage, int rank,
            const struct ncx_placed *member)
{
  struct ncx_tiling *tiling = tables->tiling;
  const struct ncx_statement *statement = member->statement;
  struct ncx_tile_statement row
      = { .stage = stage,
          .depth = statement->depth,
          .operations = statement->ops.count + 1,
          .has_micro_kernel = member->has_micro_kernel,
          .first_element = tables->elements.count };
  for (int level = 0; level < statement->depth; level++)
    {
      const struct ncx_poly *limits[2];
      ncx_counter_limits (tiling, statement, level, limits);
      for (int k = 0; k < 2; k++)
        row.limits[level][k] = form_of (tiling, statement, limits[k]);
    }
  for (int d = 0; d < rank; d++)
    row.coordinates[d] = form_of (tiling, statement, member->band[d]);
  NCX_FOR_EACH (element, statement->elements)
    add_element (tables, statement, element);
  row.end_element = tables->elements.count;
  NCX_PUSH (tables->members, row);
}

static struct ncx_table
append (struct ncx_tiling *tiling, const void *rows, int count, size_t size)
{
  struct ncx_table table = { (int32_t)tiling->tables_size, count };
  char *all = ncx_arena_allocate (tiling->tables_size + count * size);
  memcpy (all, tiling->tables, tiling->tables_size);
  if (count > 0)
    memcpy (all + tiling->tables_size, rows, count * size);
  tiling->tables = (void *)all;
  tiling->tables_size += count * size;
  return table;
}

void
ncx_tiling_describe_points (struct ncx_tiling *tiling)
{
  struct tables tables = { .tiling = tiling };
  NCX_FOR_EACH (stage, tiling->schedule.stages)
    NCX_FOR_EACH (member, stage->members)
      add_member (&tables, stage_index, stage->rank, member);

  struct ncx_table members
      = append (tiling, tables.members.at, tables.members.count,
                sizeof *tables.members.at);
  struct ncx_table elements
      = append (tiling, tables.elements.at, tables.elements.count,
                sizeof *tables.elements.at);
  tiling->tables->statements = members;
  tiling->tables->elements = elements;
}
