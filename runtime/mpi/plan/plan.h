/* Where a nest runs and what it needs from whom, for one rank.

   Planning sends no message, and gives answers that fit together on all ranks
   whenever each does it.  Only the links of uses that go through tables take
   messages, and are left to inspector.h.  A plan says what is wanted; what is
   sent depends on who holds what when it is used.  */

#ifndef NCX_MPI_PLAN_PLAN_H
#define NCX_MPI_PLAN_PLAN_H

#include "mpi/plan/comb.h"
#include "mpi/plan/portion.h"
#include "mpi/plan/relays.h"

enum
{
  /* Fewer operations take less time than planning and one message.  */
  NCX_MIN_SPREAD_WORK = 1 << 17,
  NCX_WORK_PER_BYTE = 4 /* Operations that take as long as sending a byte.  */
};

/* Why every rank runs all of a nest.  */
enum ncx_unspread
{
  NCX_UNSPREAD_NONE,
  NCX_UNSPREAD_SMALL,
  NCX_UNSPREAD_ADDRESSES,
  NCX_UNSPREAD_OPAQUE,
  NCX_UNSPREAD_ORDERED,  /* Its tiles would mostly wait for each other.  */
  NCX_UNSPREAD_UNBOUNDED /* What it writes cannot be told well enough.  */
};

/* What the nest does with one array.  */
struct ncx_role
{
  struct ncx_array *array;
  struct ncx_writer writer;
  /* The array is the plan's own, for memory that cannot be tracked.  It is
     made whole as soon as the nest ends.  */
  bool transient;
  struct ncx_set common;  /* Read alike by all ranks.  */
  struct ncx_set written; /* By any rank.  */
  struct ncx_set twinned; /* Instead, may be; see replicas/twin.c.  */
  uint64_t old_homes;     /* The hash of its moves when the plan was begun.  */
  bool is_moving;         /* In a MOVING plan, which gives it NEW_HOMES.  */
  struct ncx_moves *new_homes;
  struct ncx_comb open; /* While planning: writes that have yet to join it.  */
};

/* One access of the nest, as far as it touches the array of one ROLE.  */
struct ncx_use
{
  struct ncx_reach reach;
  int role;
};

/* The offsets that one rank's points read and write, and whose home is another
   rank.  */
struct ncx_demand
{
  struct ncx_set read, written;
};

/* What passes between this rank and PEER for one array.  OURS is what this
   rank's points touch of the peer's bytes, and THEIRS the reverse.  */
struct ncx_link
{
  int round; /* Deferred, all are in one; otherwise each access has its own. */
  int peer, role;
  struct ncx_demand ours, theirs;
};

/* The points of RANK touch the offsets RUN, whose home is another rank.  */
struct ncx_request
{
  int home, rank;
  int round;
  int role : 31;
  bool write : 1;
  struct ncx_segment run;
};

struct ncx_plan
{
  int rank, size;
  enum ncx_unspread unspread;
  bool is_small;     /* Not worth spreading for its own sake.  */
  bool is_marginal;  /* That depends on whether its data are spread.  */
  bool prefers_rows; /* To columns, for the arrays that it enters.  */
  bool scanned;      /* It rests on the contents of the nest's tables.  */

  struct ncx_placement placement;
  struct ncx_portion portion;

  struct ncx_role *roles;
  struct ncx_reach *reaches; /* Of the accesses that matter.  */
  struct ncx_use *uses;      /* Those that may leave their rank.  */
  struct ncx_use *locals;    /* Those that plainly do not.  */
  struct ncx_link *links;    /* By round, peer and role.  */
  int *loose; /* Reads that have to be shared afresh each time.  */
  int role_count, reach_count, use_count, local_count, link_count, loose_count;

  /* The addresses of the exact but gapped reads of the stack.  Ranks compare
     those in every call, so they are listed once.  */
  struct ncx_set stack_inputs;

  /* The arrays whose homes move first, and the links for that; or NULL.  */
  struct ncx_plan *moving;

  /* The portion is one box, and this part of it needs nothing foreign.  */
  bool has_interior;
  struct ncx_box interior;
  struct ncx_relays relays; /* Of a wavefront.  */

  int64_t effort; /* Footprints and runs looked at.  */
};

/* How many uses PLAN has, with the local ones.  */

static inline int
ncx_plan_all_uses (const struct ncx_plan *plan)
{
  return plan->use_count + plan->local_count;
}

/* The Kth of those.  The local ones come last.  */

static inline const struct ncx_use *
ncx_plan_use (const struct ncx_plan *plan, int k)
{
  return k < plan->use_count ? &plan->uses[k]
                             : &plan->locals[k - plan->use_count];
}

/* Fill the zeroed PLAN for RANK of SIZE, but for the links of indirect uses.
   The nest must be safe.  Arrays that it writes enter the table, which is
   collective if they grow, and their homes may move, which is too.  */
typedef void ncx_planner (struct ncx_plan *plan, struct ncx_binding *binding,
                          int64_t work, int rank, int size);
ncx_planner ncx_plan_make;

/* Likewise, but stop at the roles and the uses, and move no homes.  */
ncx_planner ncx_plan_cast;

/* Are PLAN's arrays laid out as they were before it was made?  */
bool ncx_plan_fits (const struct ncx_plan *plan);

/* The index of ARRAY's role, which is added if PLAN lacks it.  */
int ncx_plan_role (struct ncx_plan *plan, struct ncx_array *array);

/* Free what PLAN owns, and zero it.  */
void ncx_plan_release (struct ncx_plan *plan);

/* The last step of planning: find the portion, the links and the interior.  */
void ncx_plan_link (struct ncx_plan *plan, struct ncx_binding *binding);

/* A request of PLAN's rank for USE, without its home and run.  */
struct ncx_request ncx_plan_request (const struct ncx_plan *plan,
                                     const struct ncx_nest *nest,
                                     const struct ncx_use *use);

/* Enter in PLAN's links COUNT REQUESTS, each by its rank or to it.  */
void ncx_plan_link_requests (struct ncx_plan *plan,
                             const struct ncx_request *requests,
                             int64_t count);

/* One of the nests that a plan's exchange serves.  */
struct ncx_stage
{
  struct ncx_binding *binding;
  const struct ncx_use *uses;
  int use_count;
  const struct ncx_portion *portion;
};

/* Set the portions of some stages to the points that SUBGRID runs.  A subgrid
   must get all the points that any part of it would.  */
typedef void ncx_stager (void *data, const struct ncx_subgrid *subgrid);

/* Find PLAN's links for the COUNT STAGES together, and leave them with this
   rank's portions.  Of PLAN's placement only the process grid is used.  */
void ncx_plan_link_stages (struct ncx_plan *plan,
                           const struct ncx_stage *stages, int count,
                           ncx_stager *stager, void *data);

#endif
