/* The equations of one step of `graph unordered', by the place they assign. */

#ifndef NCX_GRAPH_STEP_H
#define NCX_GRAPH_STEP_H

#include "graph/mapped.h"
#include "ncx-abi-graph.h"

struct ncx_source
{
  const char *file;
  int line;
};

/* One execution of an assignment.  */
struct ncx_instance
{
  ncx_step_evaluator *evaluate;
  struct ncx_source source;
  int64_t given; /* Its first slot.  */
  int64_t next;  /* For the same place, or NCX_NONE.  */
  bool is_term;
};

enum ncx_progress
{
  NCX_PLACE_WAITING,
  NCX_PLACE_OPEN,
  NCX_PLACE_SOLVED
};

struct ncx_slot
{
  _Alignas(NCX_STEP_SLOT) unsigned char bytes[NCX_STEP_SLOT];
};

struct ncx_step_place
{
  struct ncx_slot value;
  void *address;
  /* Instances: the `=' equations, then the terms in loop order.  */
  int64_t current, last;
  int64_t assigner; /* The latest that gave a value, or NCX_NONE.  */
  int size;
  enum ncx_progress progress;
};

/* A read on which the list of equations depends.  */
struct ncx_wire
{
  const void *address;
  size_t size;
  struct ncx_source source;
};

#define NCX_LIST(type)                                                        \
  struct                                                                      \
  {                                                                           \
    __typeof__ (type) *at;                                                    \
    int64_t count, capacity;                                                  \
  }

struct ncx_step
{
  const int64_t *args;
  const struct ncx_state_variable *state;
  int state_count;

  NCX_LIST (struct ncx_instance) instances;
  NCX_LIST (struct ncx_step_place) places;
  NCX_LIST (struct ncx_slot) slots;
  NCX_LIST (struct ncx_wire) wires;
  int64_t *buckets; /* Open addressing: one more than a place's number.  */
  int bucket_bits;
  struct ncx_mapped mapped;

  struct ncx_step_place **open; /* Each waits for the next.  */
  int64_t open_count;
  int depth; /* Of evaluators on the C stack.  */
};

bool ncx_step_is_state (const struct ncx_step *step, const void *address);

/* The place at ADDRESS if it has equations, else NULL.  SOURCE is blamed if
   the bytes are only partly those of a place.  */
struct ncx_step_place *ncx_step_find (const struct ncx_step *step,
                                      const void *address, size_t size,
                                      struct ncx_source source);

#endif
