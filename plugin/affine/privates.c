/* A scratch array that every trip of some outer loops fills before it reads
   ties those trips together for no reason.  It gets a copy for each trip.  */

#include "affine/steps.h"

/* The plain plan has shown that each trip of the root fills what it reads, and
   that the last trip leaves behind all that the others would.  */

static bool
is_private (const struct ncx_tiling *tiling, const struct ncx_element *element)
{
  const struct ncx_plan *plain = tiling->options.plain;
  if (plain->refusal.reason || !element->op || element->subscripts.count != 2)
    return false;
  NCX_FOR_EACH (reference, plain->references)
    if (reference->anchor == element->array->anchor
        && (!reference->private_array
            || reference->private_array->merge != NCX_MERGE_SCRATCH))
      return false;
  NCX_FOR_EACH (reference, plain->references)
    if (reference->anchor == element->array->anchor)
      return true;
  return false;
}

/* Is all that READ finds written earlier in the same trip of DEPTH loops?  */

static bool
is_covered (struct ncx_polyhedra *polyhedra, const struct ncx_statement *to,
            const struct ncx_element *read, int depth)
{
  isl_set *exposed = ncx_domain_of (polyhedra, to);
  NCX_FOR_EACH (from, polyhedra->tiling->statements)
    NCX_FOR_EACH (write, from->elements)
      if (write->array == read->array && write->is_write
          && !from->blocks.count)
        {
          isl_map *fills = ncx_conflicts_of (polyhedra, from, write, to, read);
          for (int level = 0; level < depth; level++)
            fills = isl_map_equate (fills, isl_dim_in, level, isl_dim_out,
                                    level);
          exposed = isl_set_subtract (exposed, isl_map_range (fills));
        }
  return ncx_map_is_empty (isl_map_from_domain (exposed));
}

static bool
can_expand (struct ncx_polyhedra *polyhedra, const struct ncx_array *array,
            const struct ncx_statement *sample, int depth)
{
  const struct ncx_tiling *tiling = polyhedra->tiling;
  if (!ncx_tiling_can_afford (tiling, depth + 1))
    return false;
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      if (element->array == array
          && (statement->depth < depth
              || statement->loops[depth - 1] != sample->loops[depth - 1]))
        return false;
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      if (element->array == array && !element->is_write
          && !is_covered (polyhedra, statement, element, depth))
        return false;
  return true;
}

/* The least or the greatest subscript of ARRAY.  */

static const struct ncx_poly *
extreme (struct ncx_tiling *tiling, const struct ncx_array *array, bool upper)
{
  struct ncx_body *body = tiling->plan->body;
  struct ncx_value *all = NULL;
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      if (element->array == array)
        {
          struct ncx_value *one = ncx_poly_evaluate (
              body, ncx_statement_bound (tiling, statement,
                                         element->subscripts.at[1], upper));
          all = all ? ncx_body_compute (body, upper ? NCX_OP_MAX : NCX_OP_MIN,
                                        ncx_type_long, all, one)
                    : one;
        }
  return ncx_poly_invariant (all);
}

static void
expand (struct ncx_tiling *tiling, struct ncx_array *array, int size)
{
  const struct ncx_poly *least = extreme (tiling, array, false);
  const struct ncx_poly *span = ncx_poly_shift (
      ncx_poly_subtract (extreme (tiling, array, true), least), 1);
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      if (element->array == array)
        element->address = ncx_poly_scale (
            ncx_poly_subtract (element->subscripts.at[1], least), size);
  array->scratch = tiling->scratch.count;
  NCX_PUSH (tiling->scratch, array);
  tiling->plan->spares_last_trip = true;
  ncx_array_lay_out (tiling, array, ncx_poly_scale (span, size));
}

void
ncx_tiling_expand_privates (struct ncx_polyhedra *polyhedra)
{
  struct ncx_tiling *tiling = polyhedra->tiling;
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      {
        struct ncx_array *array = element->array;
        if (array->scratch != NCX_NONE || !is_private (tiling, element)
            || tiling->scratch.count == NCX_MAX_SCRATCH)
          continue;
        while (array->depth < statement->depth
               && can_expand (polyhedra, array, statement, array->depth + 1))
          array->depth++;
        if (array->depth)
          expand (tiling, array, element->size);
      }
}
