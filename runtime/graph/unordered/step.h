/* The equations of one step of `graph unordered', by the place they assign. */

#ifndef NCX_GRAPH_UNORDERED_STEP_H
#define NCX_GRAPH_UNORDERED_STEP_H

#include "core/governor.h"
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
  int equation;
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
  int64_t first, current, last;
  int64_t assigner; /* The latest that gave a value, or NCX_NONE.  */
  /* Its first entry among the sources, and how many it has.  */
  int64_t sources, source_count;
  uint32_t level; /* Above that of every place that it has read.  */
  uint8_t size;
  uint8_t progress; /* An enum ncx_progress.  */
  bool is_state;
};

/* What a read at ADDRESS found when it was last made: a place, or NULL.  */
struct ncx_step_source
{
  const void *address;
  const struct ncx_step_place *place;
};

#define NCX_LIST(type)                                                        \
  struct                                                                      \
  {                                                                           \
    __typeof__ (type) *at;                                                    \
    int64_t count, capacity;                                                  \
  }

/* ITEMS, with room for NEEDED of SIZE bytes.  */
void *ncx_list_grow (void *items, int64_t needed, int64_t *capacity,
                     size_t size);

/* The first of MORE new items at the end of LIST.  */
#define NCX_EXTEND(list, more)                                                \
  ((list).count += (more),                                                    \
   (list).at = ncx_list_grow ((list).at, (list).count, &(list).capacity,      \
                              sizeof *(list).at),                             \
   (list).at + (list).count - (more))

/* A read of the lister's, until it is known that no equation assigns it.  */
struct ncx_wire
{
  const void *address;
  struct ncx_source source;
  uint8_t size;
};

/* Up to a page of bytes that were read.  */
struct ncx_wiring_span
{
  const void *address;
  uint32_t size;
  bool is_mapped;
};

/* All that the lister, or the tracers, depend on.  */
struct ncx_wiring
{
  NCX_LIST (struct ncx_wiring_span) spans;
  NCX_LIST (char) bytes; /* The keys, and then each mapped span.  */
  bool has_unmapped;
};

struct ncx_passes
{
  uint64_t equations[NCX_MAX_PASS_EQUATIONS]; /* Of each, as bits.  */
  int count, before_output;
  /* The passes, as bits, whose equations can also run one after another; and
     all equations in such an order, pass by pass.  */
  uint64_t separable;
  uint8_t order[NCX_MAX_PASS_EQUATIONS];
  int64_t times[2]; /* Of the first steps: as whole passes, and separated.  */
  int64_t steps;    /* For which they have held; 0 if there are none.  */
  struct ncx_wiring wiring;
  struct ncx_governor tracing;
};

/* What lasts from step to step.  */
struct ncx_equations
{
  NCX_LIST (struct ncx_state_variable) state;
  NCX_LIST (struct ncx_instance) instances;
  NCX_LIST (struct ncx_step_place) places;
  NCX_LIST (struct ncx_slot) slots;
  NCX_LIST (struct ncx_wire) wires;
  struct ncx_wiring wiring;
  bool assigns_wiring; /* Which is `state'.  */
  ncx_step_tracer *tracers[NCX_MAX_PASS_EQUATIONS];
  struct ncx_passes passes;
  int64_t *buckets; /* Open addressing: one more than a place's number.  */
  int bucket_bits;
  struct ncx_mapped mapped;

  struct ncx_step_place **open; /* Each waits for the next.  */
  bool has_levels;
  /* The places by level, and where each level ends; NULL until needed.  */
  struct ncx_step_place **order;
  int64_t *ends;
  uint32_t level_count;
  struct ncx_step_source *sources;

  /* The steps that have run in passes or by level on one thread, and the
     fastest's nanoseconds, which threads must beat.  */
  int64_t steps_alone, alone;
  struct ncx_governor sharing;
};

/* One thread's work on a step.  */
struct ncx_step
{
  struct ncx_equations *all;
  const int64_t *args;
  struct ncx_step_place *place; /* Whose equation is running.  */
  struct ncx_trace *trace;      /* NULL unless that is a tracer.  */

  /* While places are solved on demand.  */
  int64_t open_count;
  int depth; /* Of evaluators on the C stack.  */

  /* While they are taken by level.  */
  bool is_by_level;
  bool is_put_off; /* The place needs one that may not be solved yet.  */
  struct ncx_step_source *source, *last_source;
};

/* List the equations of CALL in ALL, which starts as zeros.  */
void ncx_equations_list (struct ncx_equations *all,
                         const struct ncx_step_call *call);
/* Would that give what ALL has?  */
bool ncx_equations_hold (struct ncx_equations *all,
                         const struct ncx_step_call *call);
/* Could anything but the step's equations have changed the wiring since the
   step before CALL?  */
static inline bool
ncx_step_may_be_rewired (const struct ncx_step_call *call)
{
  return !call->follows_closely || call->observe;
}
/* Leaves zeros.  */
void ncx_equations_release (struct ncx_equations *all);

/* A place that has any of SIZE bytes at ADDRESS, or NULL.  */
struct ncx_step_place *ncx_equations_overlap (const struct ncx_equations *all,
                                              const void *address,
                                              size_t size);
/* The place at ADDRESS if it has equations, else NULL.  SOURCE is blamed if
   the bytes are only partly those of a place.  */
struct ncx_step_place *ncx_equations_find (const struct ncx_equations *all,
                                           const void *address, size_t size,
                                           struct ncx_source source);
bool ncx_equations_is_state (const struct ncx_equations *all,
                             const void *address);

/* Solve every place that is waiting, each when its value is first wanted, and
   raise their levels to match.  */
void ncx_equations_solve (struct ncx_equations *all, const int64_t *args);

/* Solve PLACE from those of lower levels, or leave it waiting and return
   false.  */
bool ncx_step_try (struct ncx_step *step, struct ncx_step_place *place);

/* wiring.c.  */

/* Add a read to WIRING, and return where to make it instead.  */
const void *ncx_wiring_note (struct ncx_wiring *wiring,
                             struct ncx_mapped *mapped, const void *address,
                             size_t size);
/* After the last of those, copy what was read, and the reader's KEYS.  */
void ncx_wiring_seal (struct ncx_wiring *wiring, const int64_t *keys,
                      int64_t key_count);
/* Was WIRING sealed, and is all of it as it was then?  */
bool ncx_wiring_holds (const struct ncx_wiring *wiring,
                       struct ncx_mapped *mapped, const int64_t *keys,
                       int64_t key_count);
/* Likewise for its keys alone.  */
bool ncx_wiring_has_keys (const struct ncx_wiring *wiring, const int64_t *keys,
                          int64_t key_count);
/* Leaves zeros.  */
void ncx_wiring_release (struct ncx_wiring *wiring);

/* passes.c.  */

/* Can this step, whose equations hold, run in passes?  Ask once a step.  */
bool ncx_passes_prepare (struct ncx_equations *all,
                         const struct ncx_step_call *call);
void ncx_passes_run (struct ncx_passes *passes,
                     const struct ncx_step_call *call, int first, int end);
/* As ncx_step_wiring, for a tracer.  */
const void *ncx_trace_wiring (struct ncx_trace *trace, const void *address,
                              size_t size);

static inline void
ncx_step_place_reset (struct ncx_step_place *place)
{
  place->current = place->first;
  place->assigner = NCX_NONE;
  place->progress = NCX_PLACE_WAITING;
}

#endif
