/* The part of one trip of a body's root that some operations depend on.  */

#ifndef NCX_ANALYSIS_SLICE_H
#define NCX_ANALYSIS_SLICE_H

#include "model/body.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_slice
{
  const struct ncx_body *body;
  /* The slice is one trip of this loop and of each loop around it, whose
     header phis it is given.  */
  const struct ncx_loop *pinned;
  /* Loads of shared memory and arithmetic that cannot trap do not need the
     branches around them.  */
  bool speculates;
  bool ignores_failures; /* Assertions that are not in it hold.  */

  bool *has_value; /* By id, less FIRST_ID.  */
  int first_id;
  NCX_VECTOR (const struct ncx_op *) ops; /* Those without a result.  */
  NCX_VECTOR (struct ncx_value *) given;  /* The pinned phis that it uses.  */
  /* By order: must the block run exactly when the source would run it?  */
  bool *is_live;
  /* By order: the first live block from there on, or the body's exit.  */
  const struct ncx_block **next_live;
};

/* The size of a table by id for the results of BODY's operations.  The least
   id goes to *FIRST.  */
int ncx_body_count_ids (const struct ncx_body *body, int *first);

struct ncx_slice *ncx_slice_new (const struct ncx_body *body,
                                 const struct ncx_loop *pinned,
                                 bool speculates);
void ncx_slice_add_value (struct ncx_slice *slice, struct ncx_value *value);
void ncx_slice_add_op (struct ncx_slice *slice, const struct ncx_op *op);
void ncx_slice_add_block (struct ncx_slice *slice,
                          const struct ncx_block *block);
/* Add the branches that decide whether live blocks run.  Call it last.  */
void ncx_slice_close (struct ncx_slice *slice);

bool ncx_slice_has (const struct ncx_slice *slice, const struct ncx_op *op);
bool ncx_slice_pins (const struct ncx_slice *slice,
                     const struct ncx_loop *loop);
/* Does the edge from FROM to TO end the pinned trips?  */
bool ncx_slice_ends_at (const struct ncx_slice *slice,
                        const struct ncx_block *from,
                        const struct ncx_block *to);

/* Does OP touch memory that does not belong to one trip of BODY?  */
bool ncx_op_is_shared (const struct ncx_body *body, const struct ncx_op *op);

/* May anything be stored between the distinct operations A and B?  */
bool ncx_is_written_between (const struct ncx_body *body,
                             const struct ncx_op *a, const struct ncx_op *b);

/* Are A and B equal, provided that the shared memory they load is not stored
   to?  */
bool ncx_values_match (const struct ncx_body *body, const struct ncx_value *a,
                       const struct ncx_value *b);

/* An operation that lets the address of one of BODY's locals get away, so that
   no slice could tell what is stored there; or NULL.  */
const struct ncx_op *ncx_body_find_escape (const struct ncx_body *body);

#ifdef __cplusplus
}
#endif

#endif
