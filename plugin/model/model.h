/* A function as plain data: a tree of loops, their blocks, and operations in
   SSA form.  Addresses are explicit arithmetic.  A `native' member is a handle
   that only plugin/gcc looks behind.  */

#ifndef NCX_MODEL_MODEL_H
#define NCX_MODEL_MODEL_H

#include "model/arena.h"
#include "model/summary.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_place
{
  const char *file;
  int line, column;
  uint64_t native;
};

enum ncx_type_kind
{
  NCX_TYPE_INTEGER,
  NCX_TYPE_POINTER,
  NCX_TYPE_REAL,
  NCX_TYPE_OTHER
};

struct ncx_type
{
  enum ncx_type_kind kind;
  int bits; /* Precision; 1 for a truth value.  */
  int size; /* In bytes.  */
  bool is_signed;
  bool wraps;   /* Overflow is defined.  */
  void *native; /* NULL for the types below.  */
};

extern const struct ncx_type ncx_type_long, ncx_type_truth;

/* A variable that lives in memory, a string or a function.  */
struct ncx_object
{
  const char *name;
  int variable; /* Identifies its declaration in the source.  */
  int64_t size; /* 0 if unknown.  */
  bool is_automatic, is_thread_local, is_temporary, is_read_only;
  bool is_pointed_at;    /* The source may hold its address.  */
  bool is_alias;         /* May share storage with another object.  */
  struct ncx_loop *home; /* The innermost loop around all mentions.  */
  struct ncx_value *address;
  void *native;
};

enum ncx_value_kind
{
  NCX_VALUE_CONSTANT, /* An integer or a pointer.  */
  NCX_VALUE_LITERAL,  /* Any other constant.  */
  NCX_VALUE_ADDRESS,
  NCX_VALUE_UNDEFINED,
  NCX_VALUE_INPUT,
  NCX_VALUE_RESULT
};

struct ncx_value
{
  int id;
  enum ncx_value_kind kind;
  struct ncx_type type;
  int64_t constant;
  struct ncx_object *object;
  struct ncx_op *definition;
  int variable; /* As in struct ncx_object; 0 for a temporary.  */
  const char *name;
  bool is_sole_pointer; /* A restrict parameter, or fresh from malloc.  */
  bool is_unmoved;      /* A pointer to the very start of its object.  */
  void *native;

  struct ncx_value *replacement; /* Pending until ncx_simplify.  */
  struct ncx_value *shadow;      /* Scratch for one transformation.  */
  int mark;                      /* Compare with ncx_mark_new.  */
  struct ncx_reading *reading;   /* See analysis/forms.h.  */
};

enum ncx_opcode
{
  NCX_OP_PHI, /* One operand per predecessor.  */

  /* Functions of their operands.  */
  NCX_OP_COPY,
  NCX_OP_CONVERT,
  NCX_OP_BITCAST,
  NCX_OP_ADD, /* A pointer comes first.  */
  NCX_OP_SUBTRACT,
  NCX_OP_MULTIPLY,
  NCX_OP_NEGATE,
  NCX_OP_DIVIDE, /* Integers, truncating.  */
  NCX_OP_REMAINDER,
  NCX_OP_SHIFT_LEFT,
  NCX_OP_SHIFT_RIGHT,
  NCX_OP_NOT,
  NCX_OP_AND,
  NCX_OP_OR,
  NCX_OP_XOR,
  NCX_OP_MIN,
  NCX_OP_MAX,
  NCX_OP_FMIN,
  NCX_OP_FMAX,
  NCX_OP_LESS,
  NCX_OP_LESS_EQUAL,
  NCX_OP_GREATER,
  NCX_OP_GREATER_EQUAL,
  NCX_OP_EQUAL,
  NCX_OP_NOT_EQUAL,
  NCX_OP_SELECT,
  NCX_OP_SUBSCRIPT, /* The first operand, which C keeps below the second.  */
  NCX_OP_PURE,      /* Any other, such as a call to libm.  */
  NCX_OP_POSITION,  /* In a kernel: the stamp of the present point.  */

  NCX_OP_LOAD,     /* Address.  */
  NCX_OP_STORE,    /* Address, value.  */
  NCX_OP_BULK,     /* Touches memory as its effects say, and no more.  */
  NCX_OP_ALLOCATE, /* Gives fresh storage.  */
  NCX_OP_RELEASE,
  NCX_OP_END_OF_LIFE, /* Of the object whose address is the operand.  */
  NCX_OP_CHECK,       /* In a kernel: fatal unless 0 <= first < second.  */
  NCX_OP_ABORT,       /* A failed assertion.  */
  NCX_OP_CALL,        /* Of code that cannot be seen.  */
  NCX_OP_UNSUPPORTED,
  NCX_OP_TERM, /* In a kernel: a term of a floating sum, and its place.  */

  NCX_OP_BRANCH, /* To the first successor if the operand is true.  */
  NCX_OP_SWITCH
};

/* Identifies a member of a structure, and that structure's type.  */
struct ncx_field_name
{
  const void *record, *field;
};

/* What an operation does to the memory behind one of its operands.  */
struct ncx_effect
{
  int operand;
  int64_t offset, size; /* A SIZE of 0 is unknown.  */
  int size_operand;     /* If positive, this operand is the size.  */
  bool is_write;
  bool is_member;    /* Of a structure, which is then all there.  */
  bool is_bit_field; /* Shares its bytes.  */
  bool is_partial;   /* Of a callee, which may leave bytes untouched.  */
  int bit_position;
  int alias_set;
  /* The array member of a structure that it stays within, if any.  */
  struct ncx_value *member;
  int64_t member_size;
  NCX_VECTOR (int64_t) rows; /* The sizes that its array declares for them.  */
  NCX_VECTOR (struct ncx_field_name) fields; /* On the way to it.  */
  const char *text;                          /* As the source spells it.  */
  const char *last_name; /* Its array or member: `type' in `c->type'.  */
  void *native;
  struct ncx_reference *reference; /* See analysis/plan.h.  */
  struct ncx_value *shift; /* Added to the operand: see memory/redirect.c.  */
};

/* When an operation moved in front of its loop may touch memory.  */
enum ncx_safety
{
  NCX_SAFE_AFTER_PROBE,
  NCX_SAFE_IF_ENTERED,
  NCX_SAFE_ALWAYS
};

struct ncx_op
{
  enum ncx_opcode code;
  struct ncx_block *block; /* NULL once removed.  */
  struct ncx_value *result;
  NCX_VECTOR (struct ncx_value *) operands;
  NCX_VECTOR (struct ncx_effect *) effects;
  NCX_VECTOR (int) targets; /* Of a switch: the successor for each label.  */
  struct ncx_place place;
  /* The callee without "__builtin_", or GCC's name for a pure operation.  NULL
     for a call through a pointer, or of a pure function of the user's.  */
  const char *name;
  const char *text; /* For messages: the callee, or what is unsupported.  */
  bool is_call, sets_errno, is_volatile;
  bool stores_address;
  bool
      returns_operand; /* Its result points into its first operand's object. */
  bool is_confined; /* A call that touches only what its arguments point into.
                     */
  const struct ncx_summary *summary; /* Of a call.  */
  bool asks_callee; /* A pure operation that is ncx_callee_extent.  */
  /* Of a call whose callee may have a summary in its object: its address, or
     if that is an operand, NULL; and how many operands are arguments.  */
  bool is_foreign;
  bool has_state; /* That callee may use static variables of its own file.  */
  struct ncx_value *callee;
  int argument_count;
  bool is_quiet; /* A comparison that raises nothing for a NaN.  */
  /* Of an unseen call: a bit for each operand that points to const.  */
  uint64_t const_operands;
  void *native;

  /* Set by transformations.  */
  bool must_wrap; /* May overflow where the source would not.  */
  enum ncx_safety safety;
  int buffer; /* Of a term.  */
};

struct ncx_block
{
  int order; /* In reverse postorder.  */
  struct ncx_loop *loop;
  NCX_VECTOR (struct ncx_op *) phis;
  NCX_VECTOR (struct ncx_op *) ops; /* A branch or a switch comes last.  */
  NCX_VECTOR (struct ncx_block *) predecessors;
  NCX_VECTOR (struct ncx_block *) successors;
  struct ncx_block *dominator; /* In a nest only.  */
  bool has_abnormal_edge;
  struct ncx_block *copy;    /* Scratch for ncx_nest_copy.  */
  struct ncx_value *current; /* Scratch for one analysis.  */
};

/* A variable of a reduction or private clause.  */
struct ncx_summand
{
  int variable;              /* Or 0, and then: */
  struct ncx_value *address; /* where it is,  */
  struct ncx_value *size;    /* and its bytes.  */
  /* If not NULL, ADDRESS is a table of so many pointers to SIZE bytes.  */
  struct ncx_value *rows;
  bool is_section;
  bool is_compound; /* Of structures or complex numbers.  */
};

/* A natural loop.  Its header has two predecessors, the second the latch.  */
struct ncx_loop
{
  struct ncx_loop *parent;
  NCX_VECTOR (struct ncx_loop *) children;
  struct ncx_block *header;
  struct ncx_place place;
  void *native;

  /* What the directives around it say.  */
  bool is_requested, is_serial, is_independent, is_automatic;
  bool is_in_graph;      /* Its trips may be sorted at run time.  */
  bool keeps_body_whole; /* It is never split into ordered stages.  */
  bool is_for_ranks;
  bool has_logical_clause; /* reduction(&&) or reduction(||).  */
  NCX_VECTOR (struct ncx_summand *) summands;
  NCX_VECTOR (struct ncx_summand *) reductions; /* With any operator.  */
  NCX_VECTOR (struct ncx_summand *) privates;
  bool supposes_clauses; /* See ncx_plan_suppose.  */

  struct ncx_trips *trips; /* In a nest; see analysis/plan.h.  */
};

struct ncx_function
{
  NCX_VECTOR (struct ncx_block *) blocks; /* In reverse postorder.  */
  struct ncx_loop *body;                  /* Not a loop: it has no header.  */
  bool returns_pointer; /* What it returns is in no operation.  */
  /* GCC would make `if (x > y) k = i' a conditional move, whose comparison
     raises nothing for a NaN.  */
  bool moves_quietly;
  bool (*alias_sets_conflict) (int, int);
};

/* A number that no value's mark has had.  */
int ncx_mark_new (void);

struct ncx_value *ncx_value_new (enum ncx_value_kind kind,
                                 struct ncx_type type);
/* CONSTANT, wrapped to fit TYPE.  */
struct ncx_value *ncx_constant_new (struct ncx_type type, int64_t constant);
bool ncx_value_is_constant (const struct ncx_value *value, int64_t constant);
bool ncx_values_equal (const struct ncx_value *a, const struct ncx_value *b);
/* The operation that defines VALUE, if it has the given CODE.  */
struct ncx_op *ncx_value_defined_by (const struct ncx_value *value,
                                     enum ncx_opcode code);
/* VALUE without the copies and conversions that leave it unchanged.  */
struct ncx_value *ncx_value_strip (struct ncx_value *value);
/* VALUE as another value plus *OFFSET.  */
struct ncx_value *ncx_address_split (struct ncx_value *value, int64_t *offset);

bool ncx_types_equal (struct ncx_type a, struct ncx_type b);
/* Is it an integer or a pointer of at most 64 bits?  */
bool ncx_type_is_discrete (struct ncx_type type);
bool ncx_type_is_long_double (struct ncx_type type);
/* Can WIDE hold every value of NARROW?  */
bool ncx_type_includes (struct ncx_type wide, struct ncx_type narrow);

/* An operation in no block yet.  Operands may be NULL from some point on.  */
struct ncx_op *ncx_op_new (enum ncx_opcode code, struct ncx_value *first,
                           struct ncx_value *second, struct ncx_value *third);
/* A copy of OP in no block, with the same operands and a fresh result.  */
struct ncx_op *ncx_op_copy (const struct ncx_op *op);
struct ncx_value *ncx_op_give_result (struct ncx_op *op, struct ncx_type type);
void ncx_op_append (struct ncx_block *block, struct ncx_op *op);
void ncx_op_insert_before (struct ncx_op *next, struct ncx_op *op);
/* The result of a new operation just before NEXT.  */
struct ncx_value *ncx_value_insert (struct ncx_op *next, enum ncx_opcode code,
                                    struct ncx_type type,
                                    struct ncx_value *first,
                                    struct ncx_value *second);
int ncx_op_position (const struct ncx_op *op);
/* Is OP a function of its operands alone?  */
bool ncx_op_is_pure (const struct ncx_op *op);
bool ncx_op_is_comparison (const struct ncx_op *op);
bool ncx_op_writes (const struct ncx_op *op);
/* Would anything but its result be missed if OP did not run?  */
bool ncx_op_has_side_effect (const struct ncx_op *op);
/* Are A and B the same function or load, operands aside?  */
bool ncx_ops_alike (const struct ncx_op *a, const struct ncx_op *b);

/* BLOCK's final operation, if it has the given CODE.  */
struct ncx_op *ncx_block_ending (const struct ncx_block *block,
                                 enum ncx_opcode code);
int ncx_block_predecessor_index (const struct ncx_block *block,
                                 const struct ncx_block *predecessor);

/* Is INNER the loop OUTER, or inside it?  INNER may be NULL.  */
bool ncx_loop_contains (const struct ncx_loop *outer,
                        const struct ncx_loop *inner);
struct ncx_loop *ncx_loop_common (struct ncx_loop *a, struct ncx_loop *b);
struct ncx_block *ncx_loop_latch (const struct ncx_loop *loop);

#ifdef __cplusplus
}
#endif

#endif
