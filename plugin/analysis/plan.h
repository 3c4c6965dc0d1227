/* What analysis finds out about one loop: how to run it in parallel, or why
   not.  Making a plan changes nothing in the function.  */

#ifndef NCX_ANALYSIS_PLAN_H
#define NCX_ANALYSIS_PLAN_H

#include "model/poly.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A header phi that grows by STEP on every trip.  */
struct ncx_induction
{
  struct ncx_op *phi;
  const struct ncx_poly *step;
  const struct ncx_poly *start; /* Once its value has been asked for.  */
  bool may_wrap;
  struct ncx_value *stride; /* STEP as a value, in a box loop.  */
};

/* A loop goes on while counter * STEP < GAP.  */
struct ncx_limit
{
  const struct ncx_poly *gap, *step;
  struct ncx_block *exit;
};

struct ncx_trips
{
  NCX_VECTOR (struct ncx_induction *) inductions;
  NCX_VECTOR (struct ncx_limit *) limits;
  struct ncx_index *counter; /* From 0; NULL if the trips have no bound.  */
  bool is_exact;             /* The first limit alone ends the loop.  */
  bool is_independent;       /* Its iterations share no memory.  */
  struct ncx_value *count;   /* Of a box loop.  */
};

/* A scalar in memory that the kernel keeps in a register.  */
struct ncx_promoted_scalar
{
  struct ncx_op *load; /* In the prologue.  */
  struct ncx_op *phi;
};

/* Memory that every worker has its own copy of.  */
struct ncx_private_array
{
  int number;
  enum ncx_merge merge;
  int element_size;
  int buffer;
  const char *name;
  /* If it is redirected as a whole: SIZE bytes from LOW, and in a kernel, how
     far the copy is from there.  A trace gives the first two if IS_TRACED.  */
  struct ncx_value *low, *size, *shift;
  bool is_traced;
  bool has_rows;                  /* See memory/row-sums.c.  */
  struct ncx_object *dead_object; /* That it is, if nothing else reads it.  */
};

/* An access to shared memory.  */
struct ncx_reference
{
  struct ncx_op *op;
  struct ncx_block *block; /* Where OP is, or was until it was replaced.  */
  struct ncx_effect *effect;
  const struct ncx_poly *address, *size;
  struct ncx_loop *loop;    /* NULL if hoisted.  */
  struct ncx_value *anchor; /* The pointer that the address derives from.  */
  /* An invariant address in the same array, or NULL; and if HOME_SIZE is
     positive, the array is that many bytes from there.  */
  const struct ncx_poly *home;
  int64_t home_size;
  bool is_write, is_conditional;
  bool is_index;    /* An index stands for what it reads.  */
  bool is_repeated; /* By each piece of a wavefront's row.  */
  struct ncx_private_array *private_array;
  NCX_VECTOR (struct ncx_reference *) members; /* See hulls.h.  */
};

/* LOW <= VALUE <= HIGH throughout LOOP.  */
struct ncx_bound
{
  const struct ncx_poly *value, *low, *high;
  struct ncx_loop *loop;
  struct ncx_op *op; /* What it is about.  */
};

/* Two references that must be compared when the nest starts.  */
struct ncx_test
{
  struct ncx_reference *first, *second;
  NCX_VECTOR (struct ncx_loop *) levels; /* None: they must be disjoint.  */
  NCX_VECTOR (struct ncx_loop *) proved; /* Given the bounds.  */
  NCX_VECTOR (struct ncx_bound *) bounds;
};

/* A header phi of the root that is not an induction.  */
struct ncx_carried
{
  int number;
  struct ncx_op *phi;
  enum ncx_merge merge;
  int take; /* A set of enum ncx_outcome.  */
  struct ncx_carried *leader;
  int buffer;
  struct ncx_value *start;             /* What each piece begins with.  */
  struct ncx_value *stamp, *restarted; /* Header phis, or NULL.  */
  /* If not NULL, a header phi with the bits of the part, or -1 for none; and
     whether a part can replace the initial value at all.  */
  struct ncx_value *magnitude, *can_change;
};

/* What a nest needs to run as a wavefront; see wavefront.c.  */
struct ncx_wavefront
{
  struct ncx_loop *columns; /* The loop inside the root.  */
  int skew;                 /* As in struct ncx_nest.  */
  /* Header phis of COLUMNS that the pieces of a row hand on.  */
  NCX_VECTOR (struct ncx_op *) row_states;
  /* Operations of the root that only the first piece of a row runs.  */
  NCX_VECTOR (struct ncx_op *) openers;
};

enum
{
  NCX_ROW_STATE_SIZE = 16 /* The room for each.  */
};

/* A clause that a plan lacks.  */
struct ncx_supposition
{
  const char *summand;   /* For reduction(+); NULL for `independent'.  */
  const char *condition; /* What `independent' would vouch for.  */
};

/* A directive that is made for a kind of obstacle.  */
enum ncx_other_directive
{
  NCX_TRY_NOTHING,
  NCX_TRY_GRAPH,
  NCX_TRY_SPECULATE
};

struct ncx_refusal
{
  const char *reason; /* NULL if the loop can run in parallel.  */
  const char *advice; /* It names no clause: select/advice.c tries those.  */
  enum ncx_other_directive other_directive;
  struct ncx_place first, second;
  const char *first_role, *second_role; /* NULL if there is no such place.  */
  bool blames_hoisting;
};

struct ncx_plan
{
  struct ncx_body *body;
  struct ncx_refusal refusal;
  NCX_VECTOR (struct ncx_supposition *) suppositions;

  NCX_VECTOR (struct ncx_promoted_scalar *) scalars;
  NCX_VECTOR (struct ncx_index *) indices;
  NCX_VECTOR (struct ncx_bound *) bounds;
  NCX_VECTOR (struct ncx_value *) checks; /* Invariants that must be false.  */
  NCX_VECTOR (struct ncx_reference *) references;
  NCX_VECTOR (struct ncx_test *) tests;
  NCX_VECTOR (struct ncx_carried *) carried;
  NCX_VECTOR (struct ncx_private_array *) private_arrays;
  NCX_VECTOR (struct ncx_loop *) box; /* The root, and loops just inside.  */
  struct ncx_wavefront *wavefront;    /* NULL if its points are independent. */

  int flags; /* A set of enum ncx_nest_flag.  */
  int buffer_count, terms_per_point;
  bool merges_long_doubles; /* Whoever runs it can.  */
  struct ncx_value *work;
  int few_trips; /* With no more than these, it is not launched.  */
  /* The user's loop runs the last trip, to leave its scratch arrays behind. */
  bool spares_last_trip;
  bool spares_full_tile; /* The trip before too, as the last may write less. */
  /* A test compares an array with itself, and may well fail.  */
  bool is_doubtful;
  const struct ncx_reference *doubted; /* A write of the first such test.  */
  const struct ncx_op *checked_call; /* The first whose callee is looked up. */
  int generation; /* Of the readings that are still good.  */
};

static inline bool
ncx_plan_is_surely_parallel (const struct ncx_plan *plan)
{
  return !plan->refusal.reason && !plan->is_doubtful;
}

/* Plan LOOP as the root of a nest.  Look at the plan's refusal first.  */
struct ncx_plan *ncx_plan_make (const struct ncx_function *function,
                                struct ncx_loop *loop);

/* Likewise, as a wavefront over LOOP and the one loop that is just inside.  */
struct ncx_plan *ncx_plan_make_wavefront (const struct ncx_function *function,
                                          struct ncx_loop *loop);

/* Record a refusal, and return false.  OP and ROLE may be NULL.  */
bool ncx_plan_refuse (struct ncx_plan *plan, const char *reason,
                      const char *advice, const struct ncx_op *op,
                      const char *role);

/* Note that a clause would remove an obstacle; the arguments are as in struct
   ncx_supposition.  Returns whether to go on as if it were given, which is so
   only in a plan that is made for advice.  */
bool ncx_plan_suppose (struct ncx_plan *plan, const char *summand,
                       const char *condition);

/* The induction that PHI is, or NULL.  */
struct ncx_induction *ncx_induction_of (const struct ncx_op *phi);

/* The promoted scalar that PHI is, or NULL.  */
struct ncx_promoted_scalar *
ncx_promoted_scalar_of (const struct ncx_plan *plan, const struct ncx_op *phi);

/* Does OP store an address, or make a number of one?  */
bool ncx_op_exposes_address (const struct ncx_body *body,
                             const struct ncx_op *op);

/* What the user calls VALUE, quoted.  */
const char *ncx_value_describe (const struct ncx_value *value);

#ifdef __cplusplus
}
#endif

#endif
