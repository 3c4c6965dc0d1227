/* A waiting rank-1 update, as in each step of an elimination:

       for (i = k + 1; i < n; i++)           each trip has one row
         {
           l = a[i][k] /= pivot;             its head, which yields a factor
           for (j = k + 1; j < n; j++)
             a[i][j] -= l * a[k][j];         the target, and the source
         }

   The compiler marks such a nest (ncx-abi.h), and its kernel can run the heads
   alone.  The runtime keeps the factors and a copy of the source, and does the
   inner loop's arithmetic itself.  So it can run some columns of all rows
   ahead of the rest, and many updates together in register tiles.  */

#ifndef NCX_QUEUE_UPDATE_H
#define NCX_QUEUE_UPDATE_H

#include "queue/entry.h"
#include "queue/update-units.h"

/* Rows are numbered alike in all updates of one array, and are taken in blocks
   of NCX_BLOCK_ROWS.  A block's sets of rows are bits.  */
struct ncx_block_state
{
  uint32_t reached; /* The head has run and led to the inner loop.  */
  uint32_t wild;    /* Its factor is infinite or a NaN.  */
};

/* At trip X it is CONSTANT + SLOPE * X.  */
struct ncx_column_limit
{
  int64_t constant, slope;
};

struct ncx_update
{
  const struct ncx_update_unit *unit;
  bool adds;
  struct ncx_trail target;
  /* Trip X has row X + ROW_SHIFT.  Columns count elements here, and the one at
     row R and column C is at BASE + R * the target's slope + C * its size.  */
  int64_t row_shift;
  uintptr_t base;
  struct ncx_column_limit low, high; /* Of the inner loop.  */
  struct ncx_set columns;            /* Those that are still to run.  */
  int64_t column_count;              /* At first.  */

  int64_t first_column, first_block; /* With which these arrays begin.  */
  char *source, *factors;
  struct ncx_block_state *blocks;
  bool has_factors; /* All heads have run.  */
  int64_t shifts[]; /* Zeros, for the kernel.  */
};

/* If ENTRY may be an update, set *SOURCE to what must be final before
   ncx_update_prepare.  */
bool ncx_update_find_source (const struct ncx_backlog_entry *entry,
                             struct ncx_rectangle *source);

/* Make it one if it qualifies, with a copy of its source.  */
void ncx_update_prepare (struct ncx_backlog_entry *entry,
                         struct ncx_view view);

void ncx_update_free (struct ncx_update *update);

/* What the target touches of COLUMNS in TRIPS.  */
struct ncx_rectangle ncx_update_rectangle (const struct ncx_update *update,
                                           struct ncx_segment trips,
                                           struct ncx_segment columns);

/* The columns, counted in elements, that meet those of RECTANGLE.  */
struct ncx_segment ncx_update_columns (const struct ncx_update *update,
                                       const struct ncx_rectangle *rectangle);

/* The operations in SLICE, which need not be of an update.  */
ncx_wide ncx_slice_work (const struct ncx_slice *slice);

/* Run the heads of those trips of ENTRY that are left in BLOCK.  */
void ncx_update_run_heads (const struct ncx_backlog_entry *entry,
                           int64_t block);

/* Update those of COLUMNS that lie in WITHIN in ROW, whose head has run and
   reached the inner loop.  */
void ncx_update_run_row (const struct ncx_update *update, int64_t row,
                         const struct ncx_set *columns,
                         struct ncx_segment within);

/* Run SLICE row by row, on the calling thread.  */
void ncx_update_run_rows (const struct ncx_slice *slice);

static inline struct ncx_block_state *
ncx_update_block (const struct ncx_update *update, int64_t block)
{
  return &update->blocks[block - update->first_block];
}

static inline char *
ncx_update_factor (const struct ncx_update *update, int64_t row)
{
  return update->factors
         + (row - update->first_block * NCX_BLOCK_ROWS) * update->unit->size;
}

static inline char *
ncx_update_source (const struct ncx_update *update, int64_t column)
{
  return update->source + (column - update->first_column) * update->unit->size;
}

static inline char *
ncx_update_element (const struct ncx_update *update, int64_t row,
                    int64_t column)
{
  return (char *)(update->base + row * update->target.slope
                  + column * update->unit->size);
}

/* The columns that the inner loop has in ROW.  */
static inline struct ncx_segment
ncx_update_span (const struct ncx_update *update, int64_t row)
{
  int64_t trip = row - update->row_shift;
  return (struct ncx_segment){ update->low.constant + update->low.slope * trip,
                               update->high.constant
                                   + update->high.slope * trip };
}

#endif
