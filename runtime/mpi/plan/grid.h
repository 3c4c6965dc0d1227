/* Which rank is the home of each byte of an array.  Pure arithmetic on
   offsets, so that every rank finds the same answer.  */

#ifndef NCX_MPI_PLAN_GRID_H
#define NCX_MPI_PLAN_GRID_H

#include "storage/storage.h"
#include "core/set.h"

/* One distributed dimension.  An offset has the index

       (offset mod PERIOD) / STRIDE + SHIFT

   and EXTENT indices are dealt to the PARTS coordinates of one side of the
   process grid.  Offsets outside the array have a coordinate too.  */
struct ncx_cut
{
  int64_t stride;
  int64_t period; /* Zero in the outermost dimension.  */
  int64_t shift;
  int64_t extent;
  int64_t cycle; /* Zero for blocks.  */
  int parts;
};

/* Ranks fill the grid in row-major order.  */
struct ncx_grid
{
  int count;
  struct ncx_cut cuts[NCX_MAX_FIELD_RANK];
};

static inline int64_t
ncx_floor_divide (int64_t a, int64_t positive)
{
  return a / positive - (a % positive < 0);
}

static inline int64_t
ncx_floor_modulo (int64_t a, int64_t positive)
{
  int64_t rest = a % positive;

  return rest < 0 ? rest + positive : rest;
}

int64_t ncx_cut_index (const struct ncx_cut *cut, int64_t offset);
int ncx_cut_coordinate (const struct ncx_cut *cut, int64_t offset);

/* The first run of offsets from OFFSET on whose coordinates lie in PARTS.  It
   starts at NCX_FAR if there is none.  */
struct ncx_segment ncx_cut_next (const struct ncx_cut *cut,
                                 struct ncx_segment parts, int64_t offset);

/* Lay a nonempty FIELD out over SIZE ranks.  It has no cuts if no dimension is
   distributed, or if SIZE is 1.  */
void ncx_grid_of_field (struct ncx_grid *grid, const struct ncx_field *field,
                        int size);

bool ncx_cut_equal (const struct ncx_cut *a, const struct ncx_cut *b);
bool ncx_grid_equal (const struct ncx_grid *a, const struct ncx_grid *b);

/* Set COORDINATES to RANK's, one for each cut.  */
void ncx_grid_locate (const struct ncx_grid *grid, int rank, int *coordinates);

/* The home of OFFSET, which is also that of all offsets up to *END.  */
int ncx_grid_owner (const struct ncx_grid *grid, int64_t offset, int64_t *end);

/* The first run within RANGE whose home is at COORDINATES; perhaps empty.  */
struct ncx_segment ncx_grid_next (const struct ncx_grid *grid,
                                  const int *coordinates,
                                  struct ncx_segment range);

#endif
