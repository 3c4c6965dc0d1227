/* Symbolic execution of a function, to learn what holds at each access.

   A path has the facts of the branches taken so far, and a linear form for
   each value.  walk.c follows paths through blocks and calls, values.c
   computes forms, invariants.c stands for all trips of a loop by one, and
   sentinels.c knows where the scans of a partition must stop.  ranges.c draws
   the conclusions.  */

#ifndef NCX_SPECULATE_RANGES_WALK_H
#define NCX_SPECULATE_RANGES_WALK_H

#include "speculate/ranges/facts.h"
#include "speculate/ranges/ranges.h"

enum
{
  NCX_BASE_UNKNOWN = -1,
  NCX_BASE_OWN = -2, /* The call's own memory, or constants.  */
  NCX_MAX_SCANS = 4
};

/* What is known of a value.  If its type wraps, POLY is only congruent to it
   until ncx_symbolic_make_exact.  */
struct ncx_symbolic
{
  const struct ncx_poly *poly;
  int base; /* Of a pointer: the input that it derives from, or the above.  */
  bool may_be_low, may_be_high; /* POLY may lie outside of the type.  */
  unsigned stops;               /* A bit for each scan that it would stop.  */
  const struct ncx_source *source; /* If it was loaded, and is unchanged.  */
};

/* Where a value still is while memory has this VERSION.  */
struct ncx_source
{
  struct ncx_symbolic address;
  int version;
};

/* OFFSET bytes into a local variable.  */
struct ncx_cell
{
  const struct ncx_object *object;
  int64_t offset;
};

struct ncx_path
{
  const struct ncx_fact *facts;
  const struct ncx_known_value *values;
  /* For each scan, an address that stops it; or a null poly.  */
  struct ncx_symbolic sentinels[NCX_MAX_SCANS];
  /* And a cell whose value stops it, as in a swap; or a null object.  */
  struct ncx_cell cells[NCX_MAX_SCANS];
  int version;       /* Of memory: a new one after each store.  */
  bool lacks_memory; /* An allocation has failed.  */
};

struct ncx_paths
{
  NCX_VECTOR (struct ncx_path) all;
};

/* A path on the edge FROM a block TO another, or null if it returns.  */
struct ncx_arrival
{
  struct ncx_path path;
  const struct ncx_block *from, *to;
};

struct ncx_arrivals
{
  NCX_VECTOR (struct ncx_arrival *) all;
};

/* An access of SIZE bytes, if that is known; or if there are ARGUMENTS, a
   recursive call.  */
struct ncx_visit
{
  const struct ncx_fact *facts;
  struct ncx_symbolic address;
  const struct ncx_poly *size;
  bool is_write;
  struct ncx_symbolic *arguments;
};

/* A test such as `a[i] < pivot'.  */
struct ncx_scan
{
  const struct ncx_op *test, *element; /* The second is a load.  */
  const struct ncx_value *pivot;
};

struct ncx_walker
{
  ncx_callee_finder *find_callee;
  NCX_VECTOR (const struct ncx_callee_model *) stack;
  struct ncx_call_ranges *ranges; /* With the inputs met so far.  */
  struct ncx_index *inputs[NCX_MAX_CALL_INPUTS];
  struct ncx_index *most; /* Stands for UINT64_MAX.  */

  NCX_VECTOR (struct ncx_visit *) visits;
  NCX_VECTOR (const struct ncx_poly *) tests; /* That paths have forked on.  */
  struct ncx_scan scans[NCX_MAX_SCANS];
  int scan_count;

  int steps, questions;
  bool has_failed;
};

/* walk.c */

/* Does POLY >= 0 follow from FACTS?  The walk fails if it asks too much.  */
bool ncx_walker_proves (struct ncx_walker *walker,
                        const struct ncx_fact *facts,
                        const struct ncx_poly *poly);

/* Follow PATH from the start of BLOCK, whose phis it has, to wherever it
   leaves BLOCK's loop or comes to the header again, and add those to ENDS.  */
void ncx_walk_from (struct ncx_walker *walker, struct ncx_path path,
                    const struct ncx_block *block, struct ncx_arrivals *ends);

/* Follow PATH through CALLEE, to each return.  */
struct ncx_arrivals ncx_walk_call (struct ncx_walker *walker,
                                   struct ncx_path path,
                                   const struct ncx_callee_model *callee,
                                   const struct ncx_symbolic *arguments);

/* values.c */

/* A new symbol, with the limits of TYPE if that is unsigned.  */
struct ncx_symbolic ncx_symbolic_unknown (struct ncx_walker *walker,
                                          struct ncx_type type);

/* The form of input NUMBER.  */
struct ncx_symbolic ncx_symbolic_of_input (const struct ncx_walker *walker,
                                           int number);

/* The form of the global OBJECT's address, or if IS_CONTENT of its pointer. */
struct ncx_symbolic ncx_symbolic_of_variable (struct ncx_walker *walker,
                                              const struct ncx_object *object,
                                              bool is_content);

struct ncx_symbolic ncx_symbolic_of (struct ncx_walker *walker,
                                     const struct ncx_path *path,
                                     const struct ncx_value *value);

/* The same, with a poly that equals VALUE.  */
struct ncx_symbolic ncx_symbolic_make_exact (struct ncx_walker *walker,
                                             const struct ncx_path *path,
                                             const struct ncx_value *value);

void ncx_path_define (struct ncx_path *path, const struct ncx_value *value,
                      struct ncx_symbolic form);

/* FACTS, and that POLY is within the limits of TYPE if that is unsigned.  */
const struct ncx_fact *ncx_facts_add_limits (const struct ncx_walker *walker,
                                             const struct ncx_fact *facts,
                                             const struct ncx_poly *poly,
                                             struct ncx_type type);

/* Would A and B go on alike?  */
bool ncx_paths_agree (const struct ncx_path *a, const struct ncx_path *b);

/* Add to OUT how PATH goes on past OP, which is pure.  */
void ncx_path_compute (struct ncx_walker *walker, struct ncx_path path,
                       const struct ncx_op *op, struct ncx_paths *out);

/* Add to OUT how PATH goes on if POLY >= 0; or if it is at least DISTANCE from
   zero.  */
void ncx_path_assume (struct ncx_walker *walker, struct ncx_path path,
                      const struct ncx_poly *poly, struct ncx_paths *out);
void ncx_path_assume_apart (struct ncx_walker *walker, struct ncx_path path,
                            const struct ncx_poly *poly, int64_t distance,
                            struct ncx_paths *out);

/* Likewise, if the truth value TEST IS_TRUE or not.  */
void ncx_path_take_test (struct ncx_walker *walker, struct ncx_path path,
                         const struct ncx_value *test, bool is_true,
                         struct ncx_paths *out);

/* invariants.c */

/* Follow ENTRY through all trips of the loop that it comes to, and add the
   ways out of that to EXITS.  */
void ncx_walk_loop (struct ncx_walker *walker, const struct ncx_arrival *entry,
                    struct ncx_arrivals *exits);

/* sentinels.c */

void ncx_scans_find (struct ncx_walker *walker,
                     const struct ncx_function *function);

/* PATH makes LOAD, of a value whose form is to be FORM.  */
void ncx_scans_load (struct ncx_walker *walker, struct ncx_path *path,
                     const struct ncx_op *load, struct ncx_symbolic *form);

/* PATH has just defined VALUE, which may be null.  */
void ncx_scans_define (struct ncx_walker *walker, struct ncx_path *path,
                       const struct ncx_value *value);

/* Add to OUT how PATH goes on past STORE, which may also copy a structure.  */
void ncx_scans_store (struct ncx_walker *walker, struct ncx_path path,
                      const struct ncx_op *store, struct ncx_paths *out);

/* PATH also stands for others, which may have made other stores.  */
void ncx_path_blur (struct ncx_path *path);

/* PATH may have written anywhere.  */
void ncx_scans_forget (const struct ncx_walker *walker, struct ncx_path *path);

/* If TEST is a scan's, do as ncx_path_take_test and return true.  */
bool ncx_scans_take_test (struct ncx_walker *walker, struct ncx_path path,
                          const struct ncx_op *test, bool is_true,
                          struct ncx_paths *out);

#endif
