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

struct ncx_move
{
  struct ncx_segment offsets;
  int home;
};

/* The runs whose homes are not what the cuts say, in order (moves.c).  A table
   never changes, and is freed by the last who holds it.  */
struct ncx_moves
{
  int64_t holds, count;
  uint64_t hash;
  struct ncx_move runs[];
};

/* Ranks fill the grid in row-major order.  */
struct ncx_grid
{
  int count;
  struct ncx_cut cuts[NCX_MAX_FIELD_RANK];
  struct ncx_moves *moves; /* NULL if none.  */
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

/* Have GRID hold MOVES, which may be NULL, in place of its own.  */
void ncx_grid_set_moves (struct ncx_grid *grid, struct ncx_moves *moves);
void ncx_moves_let_go (struct ncx_moves *moves);

/* Has any of OFFSETS been moved from the home that the cuts give it?  */
bool ncx_grid_has_moves (const struct ncx_grid *grid,
                         struct ncx_segment offsets);

static inline uint64_t
ncx_grid_moves_hash (const struct ncx_grid *grid)
{
  return grid->moves ? grid->moves->hash : 0;
}

/* Set COORDINATES to RANK's, one for each cut.  */
void ncx_grid_locate (const struct ncx_grid *grid, int rank, int *coordinates);

/* The home of OFFSET, which is also that of all offsets up to *END.  */
int ncx_grid_owner (const struct ncx_grid *grid, int64_t offset, int64_t *end);

/* The first run within RANGE whose home is at COORDINATES; perhaps empty.  */
struct ncx_segment ncx_grid_next (const struct ncx_grid *grid,
                                  const int *coordinates,
                                  struct ncx_segment range);

#endif
