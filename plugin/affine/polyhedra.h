/* A tiling's statements and dependences as isl objects.  A product of
   invariants is a parameter.  Null objects mean that the budget is spent.  */

#ifndef NCX_AFFINE_POLYHEDRA_H
#define NCX_AFFINE_POLYHEDRA_H

#include "affine/space.h"
#include "analysis/budget.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>

struct ncx_polyhedra
{
  struct ncx_tiling *tiling;
  isl_ctx *context;
  NCX_VECTOR (struct ncx_product *) parameters;
  /* From each point to all later ones that touch a place that it does, where
     one of the two writes.  */
  isl_union_map *dependences;
};

void ncx_polyhedra_begin (struct ncx_polyhedra *polyhedra,
                          struct ncx_tiling *tiling);
void ncx_polyhedra_end (struct ncx_polyhedra *polyhedra);

/* Allow another search its operations; see ncx_budget_begin_search.  */
void ncx_polyhedra_renew_budget (struct ncx_polyhedra *polyhedra, int weight);

/* Its tuple's identifier points to STATEMENT.  */
__isl_give isl_space *ncx_space_of (struct ncx_polyhedra *polyhedra,
                                    const struct ncx_statement *statement);
__isl_give isl_set *ncx_domain_of (struct ncx_polyhedra *polyhedra,
                                   const struct ncx_statement *statement);

/* Where the linear POLY is not negative.  */
__isl_give isl_set *ncx_points_where (struct ncx_polyhedra *polyhedra,
                                      const struct ncx_statement *statement,
                                      const struct ncx_poly *poly);

/* From STATEMENT to the values of COUNT linear ROWS.  */
__isl_give isl_map *ncx_map_of (struct ncx_polyhedra *polyhedra,
                                const struct ncx_statement *statement,
                                const struct ncx_poly *const *rows, int count);

/* AFF as a polynomial, or NULL if it divides.  */
const struct ncx_poly *ncx_poly_of (const struct ncx_statement *statement,
                                    __isl_keep isl_aff *aff);

/* From the points of FROM to later ones of TO, where FIRST and SECOND are the
   same place.  */
__isl_give isl_map *ncx_conflicts_of (struct ncx_polyhedra *polyhedra,
                                      const struct ncx_statement *from,
                                      const struct ncx_element *first,
                                      const struct ncx_statement *to,
                                      const struct ncx_element *second);

void ncx_polyhedra_find_dependences (struct ncx_polyhedra *polyhedra);

/* The dependences from FROM to TO that leave COUNT rows of each equal.  */
__isl_give isl_map *ncx_dependences_within (
    struct ncx_polyhedra *polyhedra, const struct ncx_statement *from,
    const struct ncx_poly *const *from_rows, const struct ncx_statement *to,
    const struct ncx_poly *const *to_rows, int count);

/* Does none of them go backwards in the order of those rows?  */
bool ncx_rows_follow_dependences (struct ncx_polyhedra *polyhedra,
                                  const struct ncx_statement *from,
                                  const struct ncx_poly *const *from_rows,
                                  const struct ncx_statement *to,
                                  const struct ncx_poly *const *to_rows,
                                  int count);

/* Does the source's loop at LEVEL around STATEMENT carry no dependence?  */
bool ncx_source_is_parallel (struct ncx_polyhedra *polyhedra,
                             const struct ncx_statement *statement, int level);

/* Are they known to be so?  */
bool ncx_map_is_empty (__isl_take isl_map *map);
bool ncx_map_is_within (__isl_take isl_map *part, __isl_take isl_map *whole);

#endif
