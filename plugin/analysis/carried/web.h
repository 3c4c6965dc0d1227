/* The SSA values that one carried variable passes through in a trip.  */

#ifndef NCX_ANALYSIS_CARRIED_WEB_H
#define NCX_ANALYSIS_CARRIED_WEB_H

#include "analysis/plan.h"

/* The operand NUMBER of NODE is a new value for the variable.  */
struct ncx_update
{
  struct ncx_op *node;
  int number;
};

struct ncx_web
{
  struct ncx_op *phi;                 /* In the root's header.  */
  NCX_VECTOR (struct ncx_op *) nodes; /* The phi first.  */
  NCX_VECTOR (struct ncx_op *) users; /* Operations that read a node.  */
  NCX_VECTOR (struct ncx_update *) updates;
  bool is_tangled; /* It flows into another carried variable.  */
};

/* PHI, the phis that it flows into, and whatever else FOLLOWS (which may be
   NULL) accepts as passing the variable on.  */
struct ncx_web *ncx_web_find (const struct ncx_body *body, struct ncx_op *phi,
                              bool (*follows) (const struct ncx_op *));

bool ncx_web_has (const struct ncx_web *web, const struct ncx_value *value);

/* Does every node and user see the variable's latest value, never one that was
   put aside?  */
bool ncx_web_is_linear (const struct ncx_body *body,
                        const struct ncx_web *web);

/* Add a second variable that flows as WEB's phis and selections do, and return
   its header phi.  It starts as INITIAL, and takes VALUES[i] where the first
   takes its update number i.  Each node's result points to its shadow.  */
struct ncx_value *ncx_web_shadow (const struct ncx_web *web,
                                  struct ncx_value *initial,
                                  struct ncx_value *const *values);

/* WEB is an integer that only ever moves one way, as CODE (NCX_OP_MIN or
   NCX_OP_MAX) would move it.  Let each trip of an innermost loop start from
   the initial value, and apply CODE once at its end: GCC vectorises no
   extremum that is under a condition.  */
void ncx_web_defer_extremum (const struct ncx_web *web, enum ncx_opcode code);

/* A shadow that holds the position of WEB's latest update.  */
struct ncx_value *ncx_web_stamp (const struct ncx_web *web);

#endif
