/* The part of the contract in ncx-abi.h by which the loops of one `graph'
   region share a layout.  Each is a graph loop, and is offered to the layout
   before it is launched as a nest or as an inspector-executor loop:

       outcome = NCX_GRAPH_LOOP_DECLINED;
       if (count > 0 && (state.is_watched || work >= ncx_launch_floor))
         outcome = ncx_graph_loop_run (&state, &loop, kernels, args, results,
                                       count, ahead);
       if (outcome == NCX_GRAPH_LOOP_RAN)
         <advance the loop's variables by count trips, and take results>;
       else if (outcome == NCX_GRAPH_LOOP_DECLINED)
         <the loop's other launch>

   Its kernels compute no addresses, bar those in lookup tables.  Each place
   that a trip touches is a column: an array with one element for every trip of
   a block.

   Nor do they carry scalars.  Each trip is a piece of its own, in the sense of
   ncx-abi.h, and leaves its part of each result in further columns, its
   outputs, which the runtime merges.

   After a graph loop has run, values may be away from their places.  In-order
   code then makes the tests of ncx-abi-queue.h, as if nests were waiting, but
   calls ncx_graph_loop_touch.  On ranks the main thread's calls are
   collective.  */

#ifndef NCX_ABI_LAYOUT_H
#define NCX_ABI_LAYOUT_H

#include "ncx-abi-graph.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_MAX_FORMULAS = 16
};

enum ncx_operand_use
{
  NCX_OPERAND_FIXED = 1,  /* Read once, before the loop.  */
  NCX_OPERAND_WIRING = 2, /* Read by the inspector itself.  */
  NCX_OPERAND_READ = 4,   /* By a kernel; or written by it only sometimes.  */
  NCX_OPERAND_WRITE = 8,
  /* Read and written by one `+=', and by nothing else.  */
  NCX_OPERAND_SUM = 16,
  /* Written under a branch that the inspector does not decide, so its address
     may be that of anything.  */
  NCX_OPERAND_UNSURE = 32,
  NCX_OPERAND_DEFINED = 64, /* Surely written, before it is read.  */
  /* A sum with other stores between its read and its write.  It is none in a
     trip that touches the place in another way too.  */
  NCX_OPERAND_INTERLEAVED = 128,
  /* Fixed, and stored after the loop: no other operand may touch it.  */
  NCX_OPERAND_PROMOTED = 256,
  /* Outputs have no place.  They are the members of a struct ncx_result; for a
     floating sum the value is a term, and may be unsure.  A value without a
     stamp is set by every trip.  */
  NCX_OPERAND_VALUE = 512,
  NCX_OPERAND_STAMP = 1024,
  NCX_OPERAND_RESTART = 2048,
  /* A lookup table, whose subscripts depend on the variables.  Kernels read it
     where it is.  It is noted as fixed, at its start, and its size is 0 if it
     is a block of the heap.  */
  NCX_OPERAND_TABLE = 4096,
  NCX_OPERAND_OUTPUT
  = NCX_OPERAND_VALUE | NCX_OPERAND_STAMP | NCX_OPERAND_RESTART
};

/* A place that a trip touches, however often; or an output.  */
struct ncx_operand
{
  int32_t uses; /* A set of enum ncx_operand_use.  */
  int32_t size; /* 1, 2, 4 or 8, unless it is fixed or a table.  */
  int32_t is_real, line;
  int32_t result; /* Of an output.  */
};

/* The TAKE of a floating sum's rule.  */
enum ncx_sum_order
{
  NCX_SUM_ANY_ORDER,
  NCX_SUM_IN_ORDER,
  NCX_SUM_IN_ORDER_AS_FLOAT
};

enum ncx_graph_loop_flag
{
  /* Kernels use their counters, set errno, or have outputs.  */
  NCX_GRAPH_LOOP_NEEDS_TRIPS = 1,
  NCX_GRAPH_LOOP_SETS_ERRNO = 2,
  NCX_GRAPH_LOOP_ADDRESSES = 4 /* As NCX_NEST_ADDRESSES.  */
};

/* Its operands follow it in memory, then a struct ncx_result_rule for each
   result, and then the name of its file.  */
struct ncx_graph_loop
{
  int32_t line, region_line;
  int32_t cost;      /* Operations in a trip, roughly.  */
  int32_t key_count; /* The inspector uses only so many arguments.  */
  int32_t operand_count, result_count;
  int32_t flags; /* A set of enum ncx_graph_loop_flag.  */
  /* A formula is the body with one way through the branches that only the
     wiring decides, or one count for its inner loop.  The inspector calls it
     by its code.  */
  int64_t formula_count, codes[NCX_MAX_FORMULAS];
};

/* One call of a formula's kernel: elements BATCH.FIRST up to BATCH.END of the
   columns, which are the trips BATCH.TRIPS[...].  An operand in an inner loop
   has a column for each round of it, under the numbers that the inspector
   gave. Columns may be the same, but never overlap otherwise.  */
struct ncx_columns
{
  struct ncx_batch batch;
  void *const *columns;
};

/* Shared by the graph loops of one time loop.  It starts as zeros.  */
struct ncx_time_loop_state
{
  void *region;
  int64_t is_watched; /* The runtime needs to see even the smallest loops.  */
};

enum ncx_graph_loop_outcome
{
  NCX_GRAPH_LOOP_DECLINED,
  NCX_GRAPH_LOOP_RAN,
  NCX_GRAPH_LOOP_AS_WRITTEN /* Declined, and better not launched at all.  */
};

/* Run COUNT trips of GRAPH_LOOP, or put all values in their places.  Return an
   enum ncx_graph_loop_outcome.  The time loop has about AHEAD or -AHEAD trips
   left; 0 if that is unknown.  KERNELS are the inspector and then the
   formulas'.  RESULTS are as for ncx_nest_run.  */
int ncx_graph_loop_run (struct ncx_time_loop_state *state,
                        const struct ncx_graph_loop *graph_loop,
                        ncx_inspected_kernel *const *kernels,
                        const int64_t *args, struct ncx_result *results,
                        int64_t count, int64_t ahead);

/* The program is about to read or WRITE SIZE bytes at ADDRESS; or anything at
   all, if SIZE is SIZE_MAX.  */
void ncx_graph_loop_touch (const void *address, size_t size, bool write);

/* In its place, before numbers or constant text are printed on
   STREAM; NULL is standard output.  */
void ncx_graph_loop_print (void *stream);

/* For inspectors.  When a plan is given up, these do not return.  */

/* This trip may use ADDRESS as COLUMN, which is of OPERAND.  An output's
   ADDRESS is NULL.  */
void ncx_graph_loop_note (struct ncx_batch *batch, int operand, int64_t column,
                          const void *address);
/* The inspector is about to read ADDRESS.  */
void ncx_graph_loop_note_wiring (struct ncx_batch *batch, int operand,
                                 const void *address);
void ncx_graph_loop_note_fixed (struct ncx_batch *batch, int operand,
                                const void *address);
/* This trip has ended as counted, and its formula has CODE.  */
void ncx_graph_loop_end_trip (struct ncx_batch *batch, int64_t code);

#ifdef __cplusplus
}
#endif

#endif
