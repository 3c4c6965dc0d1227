/* A new schedule for a nest whose bounds and subscripts are affine.

   The nest is cut into statements, which isl orders into stages.  Polynomials
   here are in counters that start at their origins (see describe.h), or in a
   stage's coordinates.  */

#ifndef NCX_AFFINE_TILING_H
#define NCX_AFFINE_TILING_H

#include "ncx-abi-affine.h"
#include "describe/describe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What one pointer leads to, or an array that stands for a scalar.  */
struct ncx_array
{
  struct ncx_value *anchor; /* Or the scalar.  */
  bool is_written;
  int scratch;            /* Its number, or NCX_NONE for the user's own.  */
  struct ncx_value *size; /* Of scratch, in bytes.  */
  int depth; /* Scratch is apart for each trip of so many loops. */
};

/* An access of a statement.  */
struct ncx_element
{
  struct ncx_array *array;
  struct ncx_op *op;       /* A load or a store; or NULL, and then: */
  struct ncx_value *value; /* read before the statement, or stored after.  */
  bool is_write;
  int size;
  const struct ncx_poly *address;
  NCX_VECTOR (const struct ncx_poly *) subscripts; /* If ever written.  */
};

/* An induction variable that a statement computes with.  */
struct ncx_count
{
  struct ncx_value *value;
  const struct ncx_poly *poly;
};

struct ncx_statement
{
  int number; /* In the order of the source.  */
  int depth;
  struct ncx_loop *loops[NCX_MAX_DEPTH]; /* From the root inwards.  */
  /* The first statement in each of those loops.  */
  int first_in[NCX_MAX_DEPTH];
  NCX_VECTOR (struct ncx_op *) own;       /* Its part of the source.  */
  NCX_VECTOR (struct ncx_block *) blocks; /* Only if it branches.  */
  NCX_VECTOR (struct ncx_value *) needed;

  /* What it does, in this order.  */
  NCX_VECTOR (struct ncx_count *) counts;
  NCX_VECTOR (struct ncx_op *) borrowed; /* Repeated from elsewhere.  */
  NCX_VECTOR (struct ncx_op *) ops;
  NCX_VECTOR (struct ncx_element *) elements;
};

/* Affine functions of a statement's counters; the first is outermost.  */
struct ncx_rows
{
  NCX_VECTOR (const struct ncx_poly *) all;
};

/* A statement in a stage.  */
struct ncx_placed
{
  struct ncx_statement *statement;
  const struct ncx_poly *band[NCX_MAX_BAND]; /* Its coordinates.  */
  struct ncx_rows order;                     /* Within a tile.  */
  int innermost;   /* The row of ORDER that its innermost loop follows.  */
  bool is_carried; /* It depends on itself along that loop.  */
  bool has_micro_kernel;
};

/* An element of a micro-kernel, in the stage's coordinates.  */
struct ncx_stream
{
  struct ncx_element *element;
  const struct ncx_poly *address;
  bool is_by_lane;
};

struct ncx_micro_kernel
{
  struct ncx_placed *member;
  struct ncx_stream target;
  NCX_VECTOR (struct ncx_element *) previous; /* Reads of the target.  */
  NCX_VECTOR (struct ncx_stream *) operands;
  NCX_VECTOR (const struct ncx_poly *) limits;
  bool takes_edges; /* See struct ncx_tile_micro_kernel.  */
};

enum ncx_code_kind
{
  NCX_CODE_BLOCK,
  NCX_CODE_IF,
  NCX_CODE_FOR,
  NCX_CODE_CALL
};

/* The loops of a kernel.  Their values are of type long, and are the tiling's
   variables, invariants, or results of operations that are in no block.  */
struct ncx_code
{
  enum ncx_code_kind kind;
  NCX_VECTOR (struct ncx_code *) children; /* Of an `if': then, and else.  */
  struct ncx_value *condition;
  struct ncx_value *iterator, *first, *last, *step;
  bool is_independent; /* An innermost loop that carries nothing.  */
  int usual_trips;     /* If positive, worth a version of its own.  */
  int jammed_rows;     /* Of a stage's whole code, if positive.  */
  const struct ncx_statement *statement;
  struct ncx_value *counters[NCX_MAX_DEPTH];
};

struct ncx_band
{
  NCX_VECTOR (struct ncx_placed *) members;
  int rank;
  bool is_parallel[NCX_MAX_BAND];
  enum ncx_tile_role roles[NCX_MAX_BAND];
  int grains[NCX_MAX_BAND];
  bool is_wavefront; /* Within a tile.  */

  NCX_VECTOR (struct ncx_micro_kernel *) micro_kernels;
  int rows, vectors, lanes; /* Of each micro-kernel; LANES is per vector.  */

  struct ncx_code *code;
};

/* The cost of an order: what one thread has to do, and what all share.  */
struct ncx_cycles
{
  double serial, shared;
};

struct ncx_schedule
{
  NCX_VECTOR (struct ncx_band *) stages;
  struct ncx_cycles cost;
};

/* What a tiling depends on beside its loop.  */
struct ncx_tiling_options
{
  int flags;       /* A set of enum ncx_nest_flag.  */
  int vector_size; /* The widest, in bytes.  */
  const struct ncx_plan *plain;
};

struct ncx_tiling
{
  struct ncx_tiling_options options;
  struct ncx_plan *plan;
  const char *refusal; /* Why the nest keeps its order, or NULL.  */
  bool is_hindered;    /* That is a limit of ours, or the user can lift it.  */

  NCX_VECTOR (struct ncx_statement *) statements;
  NCX_VECTOR (struct ncx_array *) arrays;
  NCX_VECTOR (struct ncx_array *) scratch;
  struct ncx_schedule schedule;
  bool root_is_parallel;

  struct ncx_index *coordinates[NCX_MAX_BAND];
  /* What a kernel holds: its tile, and the iterators of its loops.  */
  struct ncx_value *tile_first[NCX_MAX_BAND], *tile_end[NCX_MAX_BAND];
  NCX_VECTOR (struct ncx_value *) iterators;

  /* For the launch.  Each stage has a kernel, and then one for each
   * micro-kernel.  */
  struct ncx_description *description;
  struct ncx_bands *tables;
  size_t tables_size;
  NCX_VECTOR (struct ncx_value *) values;
};

/* Find a schedule for LOOP that beats its plain plan.  Look at the refusal
   first.  */
struct ncx_tiling *ncx_tiling_make (const struct ncx_function *function,
                                    struct ncx_loop *loop,
                                    struct ncx_tiling_options options);

/* Record REASON, and return false.  */
bool ncx_tiling_refuse (struct ncx_tiling *tiling, const char *reason);

/* Likewise, where tiles might have paid.  */
bool ncx_tiling_hinder (struct ncx_tiling *tiling, const char *reason);

/* Can threads share the stage that has the most to do?  */
bool ncx_tiling_is_parallel (const struct ncx_tiling *tiling);

/* What was done, a phrase at a time.  */
struct ncx_phrases
{
  NCX_VECTOR (const char *) all;
};
struct ncx_phrases ncx_tiling_phrases (const struct ncx_tiling *tiling);

/* The access that OP makes in STATEMENT, or NULL.  */
struct ncx_element *ncx_element_of (const struct ncx_statement *statement,
                                    const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
