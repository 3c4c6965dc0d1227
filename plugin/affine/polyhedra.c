/* Translate a tiling's statements into isl's sets and maps, and find their
   dependences.

   A statement's domain has a dimension for each loop around it.  Two accesses
   conflict where their subscripts are equal and the second comes later in the
   source.  The dependences are all such pairs that include a write:

       for (i...) for (j...)              S[i, j] -> S[i + 1, j]
         a[i][j] = a[i - 1][j];  */

#include "affine/polyhedra.h"

#include <isl/id.h>
#include <isl/space.h>
#include <isl/val.h>

void
ncx_polyhedra_begin (struct ncx_polyhedra *polyhedra,
                     struct ncx_tiling *tiling)
{
  *polyhedra = (struct ncx_polyhedra){ .tiling = tiling };
  ncx_polyhedra_renew_budget (polyhedra, 1);
}

void
ncx_polyhedra_renew_budget (struct ncx_polyhedra *polyhedra, int weight)
{
  polyhedra->context = ncx_budget_begin_search (
      weight, !ncx_plan_is_surely_parallel (polyhedra->tiling->options.plain));
}

void
ncx_polyhedra_end (struct ncx_polyhedra *polyhedra)
{
  isl_union_map_free (polyhedra->dependences);
}

isl_space *
ncx_space_of (struct ncx_polyhedra *polyhedra,
              const struct ncx_statement *statement)
{
  isl_ctx *context = polyhedra->context;
  return isl_space_set_tuple_id (
      isl_space_set_alloc (context, 0, (unsigned)statement->depth),
      isl_dim_set,
      isl_id_alloc (context, ncx_arena_format ("S%d", statement->number),
                    (void *)statement));
}

/* Its identifier points to a product with TERM's factors, and nothing else. */

static __isl_give isl_id *
parameter (struct ncx_polyhedra *polyhedra, const struct ncx_product *term)
{
  int number = 0;
  while (
      number < polyhedra->parameters.count
      && !ncx_products_share_factors (polyhedra->parameters.at[number], term))
    number++;
  if (number == polyhedra->parameters.count)
    {
      struct ncx_product *product = NCX_NEW (struct ncx_product);
      *product = *term;
      product->constant = 1;
      NCX_PUSH (polyhedra->parameters, product);
    }
  return isl_id_alloc (polyhedra->context, ncx_arena_format ("p%d", number),
                       polyhedra->parameters.at[number]);
}

static __isl_give isl_aff *
aff_of (struct ncx_polyhedra *polyhedra, const struct ncx_statement *statement,
        const struct ncx_poly *poly)
{
  if (!poly)
    return NULL;
  isl_space *space = ncx_space_of (polyhedra, statement);
  for (int i = 0; i < poly->count; i++)
    if (poly->term[i].degree)
      space = isl_space_add_param_id (space,
                                      parameter (polyhedra, &poly->term[i]));

  isl_aff *aff = isl_aff_zero_on_domain_space (space);
  for (int i = 0, parameters = 0; i < poly->count; i++)
    {
      const struct ncx_product *term = &poly->term[i];
      isl_val *constant
          = isl_val_int_from_si (polyhedra->context, term->constant);
      int level = 0;
      while (term->index && ncx_counter_at (statement, level) != term->index)
        level++;
      if (term->index)
        aff = isl_aff_set_coefficient_val (aff, isl_dim_in, level, constant);
      else if (term->degree)
        aff = isl_aff_set_coefficient_val (aff, isl_dim_param, parameters++,
                                           constant);
      else
        aff = isl_aff_set_constant_val (aff, constant);
    }
  return aff;
}

/* POLY times FACTOR, if that is an integer.  */

static const struct ncx_poly *
times (const struct ncx_poly *poly, __isl_take isl_val *factor)
{
  poly = isl_val_is_int (factor) == isl_bool_true
             ? ncx_poly_scale (poly, isl_val_get_num_si (factor))
             : NULL;
  isl_val_free (factor);
  return poly;
}

const struct ncx_poly *
ncx_poly_of (const struct ncx_statement *statement, isl_aff *aff)
{
  if (isl_aff_dim (aff, isl_dim_div) != 0)
    return NULL;
  const struct ncx_poly *poly
      = times (ncx_poly_constant (1), isl_aff_get_constant_val (aff));
  for (int level = 0; level < statement->depth; level++)
    poly = ncx_poly_add (
        poly, times (ncx_poly_index (ncx_counter_at (statement, level)),
                     isl_aff_get_coefficient_val (aff, isl_dim_in, level)));

  isl_space *space = isl_aff_get_domain_space (aff);
  for (int i = 0; poly && i < isl_aff_dim (aff, isl_dim_param); i++)
    {
      isl_id *id = isl_space_get_dim_id (space, isl_dim_param, (unsigned)i);
      const struct ncx_product *product = isl_id_get_user (id);
      poly = ncx_poly_add (
          poly, times (product ? ncx_poly_term (*product) : NULL,
                       isl_aff_get_coefficient_val (aff, isl_dim_param, i)));
      isl_id_free (id);
    }
  isl_space_free (space);
  return poly;
}

isl_set *
ncx_points_where (struct ncx_polyhedra *polyhedra,
                  const struct ncx_statement *statement,
                  const struct ncx_poly *poly)
{
  return isl_pw_aff_nonneg_set (
      isl_pw_aff_from_aff (aff_of (polyhedra, statement, poly)));
}

isl_set *
ncx_domain_of (struct ncx_polyhedra *polyhedra,
               const struct ncx_statement *statement)
{
  isl_set *domain = isl_set_universe (ncx_space_of (polyhedra, statement));
  for (int level = 0; level < statement->depth; level++)
    {
      const struct ncx_poly *limits[2];
      ncx_counter_limits (polyhedra->tiling, statement, level, limits);
      for (int end = 0; end < 2; end++)
        domain = isl_set_intersect (
            domain, ncx_points_where (polyhedra, statement, limits[end]));
    }
  return domain;
}

isl_map *
ncx_map_of (struct ncx_polyhedra *polyhedra,
            const struct ncx_statement *statement,
            const struct ncx_poly *const *rows, int count)
{
  isl_map *map = isl_map_from_domain (
      isl_set_universe (ncx_space_of (polyhedra, statement)));
  for (int row = 0; row < count; row++)
    map = isl_map_flat_range_product (
        map, isl_map_from_aff (aff_of (polyhedra, statement, rows[row])));
  return map;
}

static __isl_give isl_map *
where_equal (struct ncx_polyhedra *polyhedra, const struct ncx_statement *from,
             const struct ncx_poly *const *from_rows,
             const struct ncx_statement *to,
             const struct ncx_poly *const *to_rows, int count)
{
  return isl_map_apply_range (
      ncx_map_of (polyhedra, from, from_rows, count),
      isl_map_reverse (ncx_map_of (polyhedra, to, to_rows, count)));
}

/* From the points of FROM to those of TO that the source runs later.  */

static __isl_give isl_map *
where_later (struct ncx_polyhedra *polyhedra, const struct ncx_statement *from,
             const struct ncx_statement *to)
{
  isl_map *same = isl_map_universe (isl_space_map_from_domain_and_range (
      ncx_space_of (polyhedra, from), ncx_space_of (polyhedra, to)));
  isl_map *later = isl_map_empty (isl_map_get_space (same));
  for (int level = 0; level < from->depth && level < to->depth
                      && from->loops[level] == to->loops[level];
       level++)
    {
      later = isl_map_union (later,
                             isl_map_order_lt (isl_map_copy (same), isl_dim_in,
                                               level, isl_dim_out, level));
      same = isl_map_equate (same, isl_dim_in, level, isl_dim_out, level);
    }
  if (from->number < to->number)
    return isl_map_union (later, same);
  isl_map_free (same);
  return later;
}

static __isl_give isl_map *
in_order (struct ncx_polyhedra *polyhedra, const struct ncx_statement *from,
          const struct ncx_statement *to, __isl_take isl_map *pairs)
{
  pairs = isl_map_intersect_domain (pairs, ncx_domain_of (polyhedra, from));
  pairs = isl_map_intersect_range (pairs, ncx_domain_of (polyhedra, to));
  return isl_map_intersect (pairs, where_later (polyhedra, from, to));
}

static __isl_give isl_map *
same_place (struct ncx_polyhedra *polyhedra, const struct ncx_statement *from,
            const struct ncx_element *first, const struct ncx_statement *to,
            const struct ncx_element *second)
{
  return where_equal (polyhedra, from, first->subscripts.at, to,
                      second->subscripts.at, first->subscripts.count);
}

isl_map *
ncx_conflicts_of (struct ncx_polyhedra *polyhedra,
                  const struct ncx_statement *from,
                  const struct ncx_element *first,
                  const struct ncx_statement *to,
                  const struct ncx_element *second)
{
  return in_order (polyhedra, from, to,
                   same_place (polyhedra, from, first, to, second));
}

/* Does a write of STATEMENT, or an earlier read, stand for ELEMENT?  */

static bool
is_repeat (const struct ncx_statement *statement,
           const struct ncx_element *element)
{
  bool is_earlier = true;
  NCX_FOR_EACH (other, statement->elements)
    {
      is_earlier &= other != element;
      if (other->array == element->array
          && ncx_polys_equal (other->address, element->address)
          && (other->is_write == element->is_write ? is_earlier
                                                   : other->is_write))
        return true;
    }
  return false;
}

static void
add_dependences (struct ncx_polyhedra *polyhedra,
                 const struct ncx_statement *from,
                 const struct ncx_statement *to)
{
  isl_map *pairs = NULL;
  NCX_FOR_EACH (first, from->elements)
    NCX_FOR_EACH (second, to->elements)
      if (first->array == second->array
          && (first->is_write || second->is_write) && !is_repeat (from, first)
          && !is_repeat (to, second))
        {
          isl_map *more = same_place (polyhedra, from, first, to, second);
          pairs = pairs ? isl_map_union (pairs, more) : more;
        }
  if (pairs)
    polyhedra->dependences = isl_union_map_add_map (
        polyhedra->dependences,
        isl_map_coalesce (in_order (polyhedra, from, to, pairs)));
}

void
ncx_polyhedra_find_dependences (struct ncx_polyhedra *polyhedra)
{
  polyhedra->dependences = isl_union_map_empty_ctx (polyhedra->context);
  NCX_FOR_EACH (from, polyhedra->tiling->statements)
    NCX_FOR_EACH (to, polyhedra->tiling->statements)
      add_dependences (polyhedra, from, to);
}

isl_map *
ncx_dependences_within (struct ncx_polyhedra *polyhedra,
                        const struct ncx_statement *from,
                        const struct ncx_poly *const *from_rows,
                        const struct ncx_statement *to,
                        const struct ncx_poly *const *to_rows, int count)
{
  isl_map *all = isl_union_map_extract_map (
      polyhedra->dependences,
      isl_space_map_from_domain_and_range (ncx_space_of (polyhedra, from),
                                           ncx_space_of (polyhedra, to)));
  if (count == 0 || isl_map_plain_is_empty (all) != isl_bool_false)
    return all;
  return isl_map_intersect (
      all, where_equal (polyhedra, from, from_rows, to, to_rows, count));
}

bool
ncx_rows_follow_dependences (struct ncx_polyhedra *polyhedra,
                             const struct ncx_statement *from,
                             const struct ncx_poly *const *from_rows,
                             const struct ncx_statement *to,
                             const struct ncx_poly *const *to_rows, int count)
{
  isl_map *backwards
      = isl_map_lex_gt_map (ncx_map_of (polyhedra, from, from_rows, count),
                            ncx_map_of (polyhedra, to, to_rows, count));
  return ncx_map_is_empty (isl_map_intersect (
      backwards, ncx_dependences_within (polyhedra, from, NULL, to, NULL, 0)));
}

bool
ncx_source_is_parallel (struct ncx_polyhedra *polyhedra,
                        const struct ncx_statement *statement, int level)
{
  const struct ncx_loop *loop = statement->loops[level];
  NCX_FOR_EACH (from, polyhedra->tiling->statements)
    NCX_FOR_EACH (to, polyhedra->tiling->statements)
      {
        if (from->depth <= level || from->loops[level] != loop
            || to->depth <= level || to->loops[level] != loop)
          continue;
        isl_map *carried
            = ncx_dependences_within (polyhedra, from, NULL, to, NULL, 0);
        for (int outer = 0; outer < level; outer++)
          carried = isl_map_equate (carried, isl_dim_in, outer, isl_dim_out,
                                    outer);
        if (!ncx_map_is_empty (isl_map_order_lt (carried, isl_dim_in, level,
                                                 isl_dim_out, level)))
          return false;
      }
  return true;
}

bool
ncx_map_is_empty (isl_map *map)
{
  isl_bool empty = isl_map_is_empty (map);
  isl_map_free (map);
  return empty == isl_bool_true;
}

bool
ncx_map_is_within (isl_map *part, isl_map *whole)
{
  isl_bool within = isl_map_is_subset (part, whole);
  isl_map_free (part);
  isl_map_free (whole);
  return within == isl_bool_true;
}
