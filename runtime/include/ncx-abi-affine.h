/* The contract for affine nests that were given a new schedule.  It extends
   ncx-abi.h, whose description says what the nest touches and when it is safe.

   The nest is a sequence of stages.  A stage gives each of its points a few
   coordinates, in none of which any dependence goes backwards.  So boxes may
   be cut at will, and each waits only for those that are nowhere later.  The
   compiler writes a kernel for any box; the runtime chooses the boxes.

   An `int32_t' below that is called a value is a position in the VALUES that
   the launch passes.  */

#ifndef NCX_ABI_AFFINE_H
#define NCX_ABI_AFFINE_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_MAX_BAND = 4,  /* Coordinates of a stage.  */
  NCX_MAX_DEPTH = 6, /* Loops around a statement.  */
  NCX_MAX_MICRO_KERNELS = 3,
  NCX_MAX_OPERANDS = 6,
  NCX_MAX_LIMITS = 8,
  NCX_MAX_SCRATCH = 24
};

/* FIRST[d] <= coordinate d < END[d].  */
struct ncx_tile
{
  int64_t first[NCX_MAX_BAND], end[NCX_MAX_BAND];
  char *const *scratch; /* Arrays that stand for the nest's temporaries.  */
};

typedef void ncx_tile_kernel (const int64_t *args,
                              const struct ncx_tile *tile);

/* A micro-kernel updates a few rows of a few vectors, which it holds in
   registers, COUNT times over.  Each step takes the next group of elements
   from every operand's packed copy: one for each row, or one for each lane. */
struct ncx_micro_kernel_call
{
  char *first_row;
  int64_t row_stride, count;
  const char *operands[NCX_MAX_OPERANDS];
};

typedef void
ncx_micro_kernel_function (const int64_t *args,
                           const struct ncx_micro_kernel_call *call);

/* What a coordinate is for, which tells the size of a tile.  */
enum ncx_tile_role
{
  NCX_TILE_OUTER,
  NCX_TILE_VECTOR, /* Innermost, along memory.  */
  NCX_TILE_STRIP,  /* Innermost, across GRAIN chains or rows.  */
  NCX_TILE_ALONG,  /* What a strip moves along.  */
  /* In a stage with micro-kernels.  */
  NCX_TILE_SINGLE,
  NCX_TILE_ROWS,
  NCX_TILE_LANES,
  NCX_TILE_STEPS
};

struct ncx_tile_dimension
{
  int32_t first, last; /* Values; not all between them need occur.  */
  int32_t role;
  int32_t grain;       /* Tiles should be a multiple of this.  */
  int32_t is_parallel; /* No dependence changes it.  */
};

/* Affine in the coordinates, with values for coefficients.  An address counts
   from the array SCRATCH unless that is NCX_NONE.  */
struct ncx_tile_form
{
  int32_t constant, slope[NCX_MAX_BAND];
  int32_t scratch;
};

struct ncx_micro_kernel_operand
{
  struct ncx_tile_form address;
  int32_t is_by_lane; /* Otherwise it is the same in all lanes.  */
};

/* A micro-kernel may run the steps at which no limit is negative in any of its
   rows and lanes; the stage then has no other points there.  An operand keeps
   its contents from the first step that reads it to the last.  */
struct ncx_tile_micro_kernel
{
  int32_t kernel;
  int32_t takes_edges; /* That holds for any part of its rows and lanes.  */
  int32_t limit_count, operand_count;
  struct ncx_tile_form target, limits[NCX_MAX_LIMITS];
  struct ncx_micro_kernel_operand operands[NCX_MAX_OPERANDS];
};

struct ncx_tile_stage
{
  int32_t kernel; /* A position in the launch's KERNELS.  */
  int32_t rank, micro_kernel_count;
  int32_t element_size; /* Of all that the micro-kernels touch.  */
  int32_t work;         /* A value.  */
  struct ncx_tile_dimension dimensions[NCX_MAX_BAND];
  struct ncx_tile_micro_kernel micro_kernels[NCX_MAX_MICRO_KERNELS];
};

/* Affine in a statement's counters, with values for coefficients.  */
struct ncx_point_form
{
  int32_t constant, slope[NCX_MAX_DEPTH];
};

/* SIZE bytes that a statement may touch at each of its points: in the array
   SCRATCH, or else by the nest's ACCESS.  */
struct ncx_tile_element
{
  struct ncx_point_form address;
  int32_t scratch, access;
  int32_t size, is_write;
};

/* A statement in a STAGE.  Its points are those at which no limit is negative.
   The two LIMITS of a level bound its counter by the outer ones.  */
struct ncx_tile_statement
{
  int32_t stage, depth;
  int32_t operations, has_micro_kernel;
  int32_t first_element, end_element;
  struct ncx_point_form limits[NCX_MAX_DEPTH][2], coordinates[NCX_MAX_BAND];
};

enum ncx_bands_flag
{
  /* If the nest is declined, some of it is offered to ncx_nest_run.  */
  NCX_BANDS_HAS_ALTERNATIVE = 1
};

/* Its stages follow it in memory, and then its tables.  */
struct ncx_bands
{
  int32_t flags;
  int32_t stage_count, scratch_count;
  int32_t scratch_size[NCX_MAX_SCRATCH]; /* Values, in bytes.  */
  struct ncx_table statements, elements;
};

/* Run all of NEST and return true, or do nothing and return false, like
   ncx_nest_run.  NEST's box is its outermost loop, which need not be parallel;
   its pairs and guards are those that the stages rest on.  */
bool ncx_bands_run (void **state, const struct ncx_nest *nest,
                    const struct ncx_bands *bands,
                    void (*const *kernels) (void), const int64_t *args,
                    const int64_t *values, int64_t work);

#ifdef __cplusplus
}
#endif

#endif
