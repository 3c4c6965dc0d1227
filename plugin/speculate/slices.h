/* Choosing what to compute ahead in a `speculate' loop or a `tasks' block.
   ncx-guess-abi.h explains slices and clones.  All of this is on the model of
   the function itself, which it leaves alone.  */

#ifndef NCX_SPECULATE_SLICES_H
#define NCX_SPECULATE_SLICES_H

#include "model/callee.h"
#include "ncx-guess-abi.h"
#include "speculate/library.h"
#include "speculate/ranges/ranges.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_LEAST_COST = 200, /* Operations, or about 100 ns.  */
  NCX_LOGGING_COST = 30 /* Operations that pay for one logged access.  */
};

struct ncx_values
{
  NCX_VECTOR (struct ncx_value *) all;
};

bool ncx_values_include (const struct ncx_values *values,
                         const struct ncx_value *value);
/* Unless it is there already.  */
void ncx_values_add (struct ncx_values *values, struct ncx_value *value);

/* Just before operation number OP of BLOCK, and after its phis.  */
struct ncx_point
{
  struct ncx_block *block;
  int op;
};

/* It starts and ends between statements.  */
struct ncx_guessed_slice
{
  struct ncx_point start, end;
  bool *blocks; /* By order: those that it has operations in.  */
  NCX_VECTOR (struct ncx_op *) ops; /* With the phis.  */
  NCX_VECTOR (struct ncx_value *) inputs;
  NCX_VECTOR (struct ncx_value *) outputs;
  NCX_VECTOR (struct ncx_copy *) copies;
  NCX_VECTOR (struct ncx_span *) spans;
  struct ncx_place place;
  int64_t cost;
  int64_t logging; /* How many accesses it logs.  */
  const struct ncx_op *most_logged;
  bool is_floating, touches_memory;
  bool is_mirrored, calls_clones; /* As in struct ncx_slice_shape.  */
  unsigned needs; /* A bit for each earlier slice whose results it uses.  */
  int fused;      /* How many others were merged into it.  */
  /* Why only the user's code runs it, or NULL.  */
  const char *why_left;
  bool is_in_group;
};

/* Where a clone may make a call that is a function of its operands.  */
enum ncx_call_freedom
{
  NCX_CALL_NOWHERE,
  NCX_CALL_OUTSIDE_SLICES, /* Harmless, but it may differ between threads.  */
  NCX_CALL_ANYWHERE
};

/* What a function of the same file does to memory beside its own.  */
enum ncx_call_reach
{
  NCX_REACH_NOTHING,
  NCX_REACH_READS_ARGUMENTS,  /* The objects that they point into.  */
  NCX_REACH_WRITES_ARGUMENTS, /* And reads them.  */
  NCX_REACH_READS_ALL = 4,    /* May be added to those.  */
  NCX_REACH_UNKNOWN = 8
};

/* What a function may do that only computes.  */
#define NCX_ONLY_COMPUTES                                                     \
  (NCX_MAY_READ_ANYWHERE | NCX_MAY_DEREFERENCE | NCX_MAY_SET_ERRNO)

struct ncx_guesses
{
  const struct ncx_function *function;
  struct ncx_loop *level;  /* The loop, or the one around the block.  */
  struct ncx_block *entry; /* Its header, or the block's first.  */
  bool is_block;
  /* By order: in the region; unfit for a slice; the header of a nest.  */
  bool *covers, *bars, *heads_nest;
  bool forbids_memory; /* Slices may neither load nor store.  */
  bool is_sanitized;   /* Every access is logged, so as to be checked.  */
  bool is_distributed; /* All ranks must start a nest together.  */
  bool has_cookies;    /* A stream may call the functions of this file.  */
  enum ncx_call_freedom (*freedom_of) (const struct ncx_op *call);
  enum ncx_call_reach (*reach_of) (const struct ncx_op *call);
  /* NULL unless they are known.  */
  const struct ncx_call_ranges *(*ranges_of) (const struct ncx_op *call);
  /* A guess may run the file's functions, or clones of them; see calls.h.  */
  bool may_call_callees, may_clone_callees;
  bool has_plain_copy; /* Of this function, without its directives.  */
  ncx_callee_finder *find_callee;
  ncx_text_finder *text_of;

  /* Filled in by ncx_guesses_choose.  */
  NCX_VECTOR (struct ncx_guessed_slice *) slices;
  const char *why_unfit; /* NULL, unless nothing may run ahead.  */
  bool is_light;         /* It cannot gain, and guesses only for tests.  */
  NCX_VECTOR (struct ncx_user_call *) calls;
  NCX_VECTOR (struct ncx_pin *) pins;
  bool *closes; /* By order, or NULL; see rare-writes.h.  */

  /* Filled in by stability.h and copies.h.  */
  NCX_VECTOR (struct ncx_writer *) writers;
  NCX_VECTOR (struct ncx_alias_check *) alias_checks;
  /* The addresses of objects.  CAPTURES leaves out of ESCAPES those that only
     the C library sees, and forgets.  */
  struct ncx_values escapes, captures, scratch;
  struct ncx_guessed_slice between; /* The rest of a loop, for its copies.  */
  bool has_unseen_effect, has_unread_statement;
  bool recycles, reads_lines; /* It allocates or frees; it calls getline.  */
  bool writes_file;           /* As in struct ncx_library_call.  */

  /* Filled in by flow.h.  */
  struct ncx_values recurrences;
  struct ncx_guess_plan plan;
  NCX_VECTOR (struct ncx_op *) open_branches; /* Those that slices decide.  */
};

#define NCX_FOR_EACH_COVERED(block, guesses)                                  \
  NCX_FOR_EACH (block, (guesses)->function->blocks)                           \
    if ((guesses)->covers[(block)->order])

/* The phis of BLOCK have the negative numbers.  */
static inline struct ncx_op *
ncx_block_op (const struct ncx_block *block, int number)
{
  return number < 0 ? block->phis.at[-number - 1] : block->ops.at[number];
}

void ncx_guesses_choose (struct ncx_guesses *guesses);

/* Would logging its accesses cost more than it gains?  */
static inline bool
ncx_slice_logs_too_much (const struct ncx_guessed_slice *slice)
{
  return slice->cost < NCX_LOGGING_COST * slice->logging;
}

bool ncx_slice_includes (const struct ncx_guessed_slice *slice,
                         const struct ncx_block *block, int op);

bool ncx_slice_defines (const struct ncx_guessed_slice *slice,
                        const struct ncx_value *value);

/* Find the inputs and outputs of SLICE, from its operations and borders.  */
void ncx_slice_connect (const struct ncx_guesses *guesses,
                        struct ncx_guessed_slice *slice);

/* Is there a way from FROM to GOAL within the region?  */
bool ncx_block_reaches (const struct ncx_guesses *guesses,
                        const struct ncx_block *from,
                        const struct ncx_block *goal);

/* Can the runtime make the load or store OP for a clone?  */
bool ncx_access_is_word (const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
