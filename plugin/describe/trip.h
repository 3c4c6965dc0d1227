/* One trip of a loop as a kernel runs it: the blocks that it can reach, the
   edges that it can take, and a node for each operation.

   Nodes may be dropped or moved.  The body itself stays as it is, since other
   kernels are written from it too.  */

#ifndef NCX_DESCRIBE_TRIP_H
#define NCX_DESCRIBE_TRIP_H

#include "analysis/slice.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes that an access touches.  Different regions share none.  Offsets
   can be compared if the bases are the same.  */
struct ncx_location
{
  const void *region; /* A private or local array; NULL for shared memory.  */
  const void *object; /* The variable or the sole pointer, if it is known.  */
  const struct ncx_value *base;
  int64_t offset, size; /* A SIZE of 0 is unknown.  */
  bool is_write;
  bool is_anywhere; /* Not even its region is known.  */
};

/* Where a node is computed; see bundles.h.  */
enum ncx_bundle_role
{
  NCX_BUNDLE_NONE,
  NCX_BUNDLE_EARLY,   /* Lane by lane, but it may come before a bundle.  */
  NCX_BUNDLE_UNIFORM, /* In a bundle, once for all lanes.  */
  NCX_BUNDLE_VECTOR   /* In a bundle, on vectors.  */
};

/* An operation or a phi; or, if OP is NULL, the place where BUNDLE runs.  */
struct ncx_trip_op
{
  const struct ncx_op *op;
  int rank; /* In the source's order; the same throughout an innermost loop
               that has no bundle.  */
  bool is_carried; /* A phi of the loop's header that is no induction.  */

  /* Set by forward.c.  */
  NCX_VECTOR (struct ncx_location *) locations;
  struct ncx_value *same_as; /* If not NULL, the node is dropped.  */
  bool varies; /* GCC cannot find it constant, however it unrolls.  */
  /* It loads or stores a real member of a wide structure that is the trip's
     own, so a bundle can transpose it with its neighbours.  */
  bool is_member;

  /* Set by bundles.c.  */
  enum ncx_bundle_role role;
  struct ncx_bundle *bundle;
  int level, uses, attempt, vector_uses;
  bool is_needed, is_vector_call;
  bool is_cloned; /* A call that the bundle just before it has made.  */
  bool has_early_user;
  bool is_overwritten; /* A load, by a store that may move to the bundle.  */

  /* Set by stages.c.  */
  struct ncx_stage *stage;
  bool is_passed; /* To another stage.  */
};

/* The edge to TO, after which the trip goes on at LANDING, or ends.  */
struct ncx_trip_edge
{
  const struct ncx_block *to;
  struct ncx_listed_block *landing;
};

struct ncx_listed_block
{
  const struct ncx_block *block;
  int position, arrivals;
  NCX_VECTOR (struct ncx_trip_op *) phis;
  NCX_VECTOR (struct ncx_trip_op *) nodes; /* Without the branch.  */
  const struct ncx_op *branch;             /* If there are several edges.  */
  NCX_VECTOR (struct ncx_trip_edge *) edges;
  bool is_passed_once; /* By every trip that does not fail an assertion.  */
};

struct ncx_trip
{
  const struct ncx_body *body;
  const struct ncx_loop *loop;
  const struct ncx_slice *slice; /* Or NULL, for all of the body.  */
  /* Every edge but a loop's back edge leads forward, and the blocks of an
     inner loop are together.  */
  NCX_VECTOR (struct ncx_listed_block *) blocks;
  struct ncx_trip_op **by_id; /* Less FIRST_ID.  */
  int first_id, id_count;

  /* Set by the trip's maker.  */
  bool lacks_addresses; /* Its kernel knows where each trip's elements are. */
  bool keeps_scratch;   /* What the last trip leaves there is wanted.  */
  bool parts_pointers;  /* Different sole pointers lead to different bytes. */
  bool may_be_undone;   /* So its kernel must see each access by itself.  */
};

/* A trip of BODY's LOOP, with only the operations of SLICE unless that is
   NULL.  If WAYS is not NULL it has, by order, the successor that a block is
   known to take; or the block itself, if the kernel decides that even though
   the branch is not in SLICE; or NULL.  */
struct ncx_trip *ncx_trip_make (const struct ncx_body *body,
                                const struct ncx_loop *loop,
                                const struct ncx_slice *slice,
                                const struct ncx_block *const *ways);

/* A trip of BODY's LOOP in which each block does only what its stand-in in
   EXCERPTS, by order, has: its phis, operations and successors.  */
struct ncx_trip *ncx_trip_of_excerpts (const struct ncx_body *body,
                                       const struct ncx_loop *loop,
                                       const struct ncx_block *excerpts);

/* An operation for an excerpt of BLOCK, whose meaning only its kernel knows.
   It stays where it is.  OPERAND and RESULT may be NULL.  */
struct ncx_op *ncx_opaque_op (struct ncx_block *block,
                              struct ncx_value *operand,
                              struct ncx_value *result);

static inline bool
ncx_op_is_opaque (const struct ncx_op *op)
{
  return op->code == NCX_OP_BULK && !op->native;
}

/* The node that gives VALUE, or NULL if the trip does not compute it.  */
struct ncx_trip_op *ncx_trip_node (const struct ncx_trip *trip,
                                   const struct ncx_value *value);

/* VALUE, or what stands for it if its node was dropped.  */
struct ncx_value *ncx_trip_resolve (const struct ncx_trip *trip,
                                    struct ncx_value *value);

/* The pointer that NODE, which is a member, has a constant offset from.  */
struct ncx_value *ncx_trip_structure (const struct ncx_trip *trip,
                                      const struct ncx_trip_op *node);

/* Is NODE a phi of the loop's own header?  */
bool ncx_trip_begins_with (const struct ncx_trip *trip,
                           const struct ncx_trip_op *node);

/* What PHI takes when the trip comes from the block FROM.  */
struct ncx_value *ncx_phi_operand (const struct ncx_op *phi,
                                   const struct ncx_block *from);

#ifdef __cplusplus
}
#endif

#endif
