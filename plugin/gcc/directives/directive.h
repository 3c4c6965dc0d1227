/* What the front end leaves for the passes.  A directive that marks a
   statement becomes, in GENERIC,

       begin_marker (id, operands...);
       try { statement } finally { end_marker (id); }

   so that in GIMPLE its region is what lies between the markers, however it
   is left, and also after inlining.  The region pass removes the markers.  */

#ifndef NCX_GCC_DIRECTIVES_DIRECTIVE_H
#define NCX_GCC_DIRECTIVES_DIRECTIVE_H

#include "gcc/compat.h"

enum ncx_directive_kind
{
  NCX_DIRECTIVE_PARALLEL,
  NCX_DIRECTIVE_SERIAL,
  NCX_DIRECTIVE_LOCKSTEP,
  NCX_DIRECTIVE_GRAPH,
  NCX_DIRECTIVE_SPECULATE,
  NCX_DIRECTIVE_TASKS
};

/* One variable of a reduction, private or state clause.  */
struct ncx_clause_variable
{
  /* PLUS_EXPR (also for `-'), MULT_EXPR, BIT_AND_EXPR, BIT_IOR_EXPR,
     BIT_XOR_EXPR, TRUTH_ANDIF_EXPR, TRUTH_ORIF_EXPR, MIN_EXPR or MAX_EXPR;
     NOP_EXPR in a private clause, and ERROR_MARK in a state clause.  */
  tree_code code;
  /* The DECL_UID of a plain scalar variable, whose address is not taken for
     the clause's sake; otherwise -1.  */
  int uid;
  /* Otherwise, which argument of the begin marker is its address; the next
     one is its size in bytes.  -1 if there is none.  So that neither can
     fault, each load through a pointer in them reads from what
     ncx_address_probe returns for its address.  */
  int argument;
  bool is_section;
  bool is_compound; /* It is made of structures or complex numbers.  */
  /* The address is that of a table of pointers, the size that of one row, and
     a third argument the number of rows.  */
  bool has_rows;
};

/* Holds no trees, so the garbage collector need not know of it.  */
struct ncx_directive
{
  ncx_directive_kind kind;
  location_t location;
  bool independent;
  bool unordered;
  bool is_optional;   /* No warning if its loops stay sequential.  */
  int lockstep_depth; /* 0 for the whole perfect nest.  */
  auto_vec<ncx_clause_variable> variables;
};

/* Has this file a directive that left markers?  */
bool ncx_directives_seen ();

/* The directive whose region STMT begins, or ends; otherwise NULL.  */
const ncx_directive *ncx_directive_begun_by (const gimple *stmt);
const ncx_directive *ncx_directive_ended_by (const gimple *stmt);

#endif
