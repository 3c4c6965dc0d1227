/* From isl's schedule tree to stages.  Each outermost band is a stage.  What
   the band leaves open is settled later, by the order of the source.  */

#include "affine/steps.h"

#include <isl/mat.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/val.h>

enum
{
  MAX_COEFFICIENT = 2,
  MAX_STEEP = 24,
  SMALL_TABLEAU = 1000 /* Pieces of dependences, times loops.  */
};

static isl_stat
take_piece (__isl_take isl_set *domain, __isl_take isl_aff *aff, void *found)
{
  isl_set_free (domain);
  *(isl_aff **)found = aff;
  return isl_stat_ok;
}

static const struct ncx_poly *
row_of (struct ncx_polyhedra *polyhedra, const struct ncx_statement *statement,
        __isl_keep isl_multi_union_pw_aff *band, int row)
{
  isl_union_pw_aff *all = isl_multi_union_pw_aff_get_at (band, row);
  isl_pw_aff *own = isl_union_pw_aff_extract_pw_aff (
      all, isl_space_add_dims (
               isl_space_from_domain (ncx_space_of (polyhedra, statement)),
               isl_dim_out, 1));
  isl_aff *aff = NULL;
  if (isl_pw_aff_n_piece (own) == 1)
    isl_pw_aff_foreach_piece (own, take_piece, (void *)&aff);
  const struct ncx_poly *poly = ncx_poly_of (statement, aff);
  isl_aff_free (aff);
  isl_pw_aff_free (own);
  isl_union_pw_aff_free (all);
  return poly;
}

static void
add_members (struct ncx_polyhedra *polyhedra, struct ncx_band *stage,
             __isl_keep isl_schedule_node *node)
{
  isl_union_set *domain = isl_schedule_node_get_domain (node);
  NCX_FOR_EACH (statement, polyhedra->tiling->statements)
    {
      isl_set *points = isl_union_set_extract_set (
          domain, ncx_space_of (polyhedra, statement));
      if (ncx_map_is_empty (isl_map_from_domain (points)))
        continue;
      struct ncx_placed *member = NCX_NEW (struct ncx_placed);
      member->statement = statement;
      NCX_PUSH (stage->members, member);
    }
  isl_union_set_free (domain);
}

/* Any first rows of a permutable band are one too.  */

static void
add_band (struct ncx_polyhedra *polyhedra, struct ncx_band *stage,
          __isl_keep isl_schedule_node *node)
{
  isl_multi_union_pw_aff *band
      = isl_schedule_node_band_get_partial_schedule (node);
  int rank = isl_schedule_node_band_get_permutable (node) == isl_bool_true
                 ? isl_schedule_node_band_n_member (node)
                 : 1;
  for (bool is_plain = true;
       is_plain && stage->rank < rank && stage->rank < NCX_MAX_BAND;
       stage->rank += is_plain)
    NCX_FOR_EACH (member, stage->members)
      {
        member->band[stage->rank]
            = row_of (polyhedra, member->statement, band, stage->rank);
        is_plain &= member->band[stage->rank] != NULL;
      }
  isl_multi_union_pw_aff_free (band);
}

static bool
is_parallel (struct ncx_polyhedra *polyhedra, const struct ncx_band *stage,
             int d)
{
  NCX_FOR_EACH (from, stage->members)
    NCX_FOR_EACH (to, stage->members)
      if (!ncx_map_is_within (
              ncx_dependences_within (polyhedra, from->statement, NULL,
                                      to->statement, NULL, 0),
              ncx_dependences_within (polyhedra, from->statement,
                                      &from->band[d], to->statement,
                                      &to->band[d], 1)))
        return false;
  return true;
}

/* The coordinate of MEMBER along which its first store is contiguous.  */

static int
contiguous_dimension (const struct ncx_band *stage,
                      const struct ncx_placed *member)
{
  NCX_FOR_EACH (element, member->statement->elements)
    for (int d = 0; d < stage->rank; d++)
      if (element->is_write && element->op && element->subscripts.count > 1
          && ncx_poly_is_invariant (
              ncx_poly_subtract (member->band[d], element->subscripts.at[1])))
        return d;
  return NCX_NONE;
}

static bool
is_permutable (struct ncx_polyhedra *polyhedra, const struct ncx_band *stage)
{
  NCX_FOR_EACH (from, stage->members)
    NCX_FOR_EACH (to, stage->members)
      for (int d = 0; d < stage->rank; d++)
        if (!ncx_rows_follow_dependences (polyhedra, from->statement,
                                          &from->band[d], to->statement,
                                          &to->band[d], 1))
          return false;
  return true;
}

/* isl knows nothing of memory, and may have one statement walk a row where
   another walks a column.  Turn them the same way if that is allowed.  */

static void
align_members (struct ncx_polyhedra *polyhedra, struct ncx_band *stage)
{
  struct ncx_band turned = { .rank = stage->rank };
  int wanted = NCX_NONE;
  bool differs = false;
  NCX_FOR_EACH (member, stage->members)
    {
      struct ncx_placed *copy = NCX_NEW (struct ncx_placed);
      int d = contiguous_dimension (stage, member);
      *copy = *member;
      NCX_PUSH (turned.members, copy);
      wanted = wanted == NCX_NONE ? d : wanted;
      if (d == NCX_NONE || d == wanted)
        continue;
      copy->band[wanted] = member->band[d];
      copy->band[d] = member->band[wanted];
      differs = true;
    }
  if (differs && is_permutable (polyhedra, &turned))
    *stage = turned;
}

static void
add_stages (struct ncx_polyhedra *polyhedra, struct ncx_schedule *schedule,
            __isl_take isl_schedule_node *node)
{
  enum isl_schedule_node_type type = isl_schedule_node_get_type (node);
  if (type == isl_schedule_node_band || type == isl_schedule_node_leaf)
    {
      struct ncx_band *stage = NCX_NEW (struct ncx_band);
      add_members (polyhedra, stage, node);
      if (type == isl_schedule_node_band)
        add_band (polyhedra, stage, node);
      align_members (polyhedra, stage);
      for (int d = 0; d < stage->rank; d++)
        stage->is_parallel[d] = is_parallel (polyhedra, stage, d);
      if (stage->members.count)
        NCX_PUSH (schedule->stages, stage);
    }
  else
    for (int i = 0; i < isl_schedule_node_n_children (node); i++)
      add_stages (polyhedra, schedule, isl_schedule_node_get_child (node, i));
  isl_schedule_node_free (node);
}

static isl_stat
count_if_steep (__isl_take isl_basic_map *piece, void *count)
{
  isl_mat *equalities = isl_basic_map_equalities_matrix (
      piece, isl_dim_cst, isl_dim_param, isl_dim_in, isl_dim_out, isl_dim_div);
  bool is_steep = false;
  for (int row = 0; row < isl_mat_rows (equalities); row++)
    for (int column = 1; column < isl_mat_cols (equalities); column++)
      {
        isl_val *size
            = isl_val_abs (isl_mat_get_element_val (equalities, row, column));
        is_steep |= isl_val_gt_si (size, MAX_COEFFICIENT) == isl_bool_true;
        isl_val_free (size);
      }
  *(int *)count += is_steep;
  isl_mat_free (equalities);
  isl_basic_map_free (piece);
  return isl_stat_ok;
}

static isl_stat
count_steep (__isl_take isl_map *map, void *count)
{
  isl_stat status = isl_map_foreach_basic_map (map, count_if_steep, count);
  isl_map_free (map);
  return status;
}

/* The budget counts pivots, whatever their size.  Dependences with large
   factors, as when subscripts may run from one short row into the next, make
   the numbers so long that a search takes many seconds within it.  */

bool
ncx_schedule_is_affordable (struct ncx_polyhedra *polyhedra)
{
  int count = 0;
  isl_union_map_foreach_map (polyhedra->dependences, count_steep, &count);
  return count <= MAX_STEEP;
}

static isl_stat
count_pieces (__isl_take isl_map *map, void *count)
{
  *(int *)count += isl_map_n_basic_map (map);
  isl_map_free (map);
  return isl_stat_ok;
}

/* A pivot takes as long as its tableau is large.  That has rows for each piece
   of a dependence, and columns for each loop around each statement.  */

static int
pivot_weight (const struct ncx_polyhedra *polyhedra)
{
  int pieces = 0, loops = 0;
  isl_union_map_foreach_map (polyhedra->dependences, count_pieces, &pieces);
  NCX_FOR_EACH (statement, polyhedra->tiling->statements)
    loops += statement->depth;
  return 1 + pieces * loops / SMALL_TABLEAU;
}

static __isl_give isl_schedule *
compute (struct ncx_polyhedra *polyhedra, bool fuses)
{
  isl_ctx *context = polyhedra->context;
  ncx_polyhedra_renew_budget (polyhedra, pivot_weight (polyhedra));
  ncx_budget_forbid_long_numbers ();
  isl_options_set_schedule_serialize_sccs (context, !fuses);
  isl_options_set_schedule_whole_component (context, true);
  isl_options_set_schedule_maximize_band_depth (context, true);
  isl_options_set_schedule_outer_coincidence (context, false);
  isl_options_set_schedule_max_coefficient (context, MAX_COEFFICIENT);

  isl_union_set *domain = isl_union_set_empty_ctx (context);
  NCX_FOR_EACH (statement, polyhedra->tiling->statements)
    domain
        = isl_union_set_add_set (domain, ncx_domain_of (polyhedra, statement));
  isl_schedule_constraints *constraints
      = isl_schedule_constraints_on_domain (domain);
  constraints = isl_schedule_constraints_set_validity (
      constraints, isl_union_map_copy (polyhedra->dependences));
  constraints = isl_schedule_constraints_set_proximity (
      constraints, isl_union_map_copy (polyhedra->dependences));
  return isl_schedule_constraints_compute_schedule (constraints);
}

struct ncx_schedule
ncx_schedule_find (struct ncx_polyhedra *polyhedra, bool fuses)
{
  struct ncx_schedule schedule = { 0 };
  isl_schedule *tree = compute (polyhedra, fuses);
  if (!tree)
    return schedule;
  ncx_polyhedra_renew_budget (polyhedra, 1);
  add_stages (polyhedra, &schedule, isl_schedule_get_root (tree));
  isl_schedule_free (tree);
  NCX_FOR_EACH (stage, schedule.stages)
    {
      double cost = ncx_band_order (polyhedra, stage);
      ncx_cycles_add (&schedule.cost, cost, ncx_band_is_shared (stage));
    }
  return schedule;
}
