/* Choosing what to compute ahead in a `speculate' loop or a `tasks' block.
   ncx-guess-abi.h explains slices and ghosts.  All of this is on the model of
   the function itself, which it leaves alone.  */

#ifndef NCX_SPECULATE_SLICES_H
#define NCX_SPECULATE_SLICES_H

#include "model/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Just before operation number OP of BLOCK, and after its phis.  */
struct ncx_point
{
  struct ncx_block *block;
  int op;
};

/* It starts before a call or at the end of a loop's preheader, and ends after
   a call or at the start of a block.  */
struct ncx_guessed_slice
{
  struct ncx_point start, end;
  bool *blocks; /* By order: those that it has a part of.  */
  NCX_VECTOR (struct ncx_op *) ops; /* With the phis.  */
  NCX_VECTOR (struct ncx_value *) inputs;
  NCX_VECTOR (struct ncx_value *) outputs;
  struct ncx_place place;
  int64_t cost;
  bool is_floating, stores, logs_loads;
  unsigned needs; /* A bit for each earlier slice whose results it uses.  */
};

/* Where a ghost may make a call that is a function of its operands.  */
enum ncx_call_freedom
{
  NCX_CALL_NOWHERE,
  NCX_CALL_OUTSIDE_SLICES, /* Harmless, but it may differ between threads.  */
  NCX_CALL_ANYWHERE
};

struct ncx_guesses
{
  const struct ncx_function *function;
  struct ncx_loop *level;  /* The loop, or the one around the block.  */
  struct ncx_block *entry; /* Its header, or the block's first.  */
  bool is_block;
  bool *covers, *bars;  /* By order: in the region; unfit for a slice.  */
  bool forbids_memory;  /* Slices may neither load nor store.  */
  bool forbids_merging; /* A slice is one loop or one call.  */
  enum ncx_call_freedom (*freedom_of) (const struct ncx_op *call);

  /* Filled in by ncx_guesses_choose.  */
  NCX_VECTOR (struct ncx_guessed_slice *) slices;
  NCX_VECTOR (struct ncx_op *) writers;
  bool has_unseen_effect;
};

void ncx_guesses_choose (struct ncx_guesses *guesses);

/* Is it sure that nothing in the region changes what LOAD reads?  */
bool ncx_load_is_stable (const struct ncx_guesses *guesses,
                         const struct ncx_op *load);

/* Can the runtime make the load or store OP for a ghost?  */
bool ncx_access_is_word (const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
