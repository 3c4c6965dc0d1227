/* The equation graph of one step of a time loop: what every trip of every call
   of a graph loop touches.  Each aligned scalar that is touched gets a number,
   and a trip is a shape and a list of those numbers.  Wiring is the memory
   that decides addresses, such as index tables.

   All of it lives in an arena, which is how these functions fail.  */

#ifndef NCX_GRAPH_LAYOUT_GRAPH_H
#define NCX_GRAPH_LAYOUT_GRAPH_H

#include <string.h>

#include "storage/storage.h"
#include "graph/layout/arena.h"
#include "ncx-abi-layout.h"

enum
{
  NCX_SCALES = 4, /* A scalar of scale S has 2^S bytes.  */
  NCX_SHEET_BITS = 15,
  NCX_SHEET_SCALARS = 1 << NCX_SHEET_BITS,
  NCX_SHEET_PAGE = 4096,
  NCX_MAX_WIDTH = 1024, /* Scalars that one trip touches.  */
  NCX_BATCH_TRIPS = 1024
};

/* Stands for a scalar whose value goes no further than its trip.  */
#define NCX_NO_SCALAR UINT32_MAX

/* NCX_SHEET_SCALARS consecutive scalars of one scale.  */
struct ncx_sheet
{
  uintptr_t base;
  int scale;
  uint64_t pages[2]; /* That were found readable, and writable.  */
  uint32_t first;    /* Its first scalar's number, unless it is of wiring: */
  uint64_t *wired;   /* then, a bit for each scalar that an inspector read,  */
  char *snapshot;    /* and their values, without gaps.  */
};

/* Addresses whose contents move as one.  Areas are disjoint.  */
struct ncx_graph_area
{
  struct ncx_extent extent;
  bool is_written; /* Otherwise it holds constants and wiring.  */
  bool is_unsure;  /* An operand in it is NCX_OPERAND_UNSURE.  */
};

/* One of the scalars that a trip touches, or one of its outputs.  */
struct ncx_reference
{
  uint16_t column, operand;
  /* An earlier reference that is the same written scalar; else itself.  */
  uint16_t same;
  uint16_t uses; /* As in struct ncx_operand, over all that are the same.  */
  uint8_t scale;
  bool is_constant;
};

/* What trips must have in common to run side by side.  */
struct ncx_shape
{
  int formula, width;
  bool has_repeats;
  int sum_count; /* References whose operand is a sum.  */
  struct ncx_reference *refs;
  /* Those that are no constant, repeat or output, and then one of zeros.  */
  struct ncx_reference *variables;
  int variable_count;
};

enum ncx_call_kind
{
  NCX_CALL_FREE,   /* No trip depends on another.  */
  NCX_CALL_SUMS,   /* They share only the scalars that they add to.  */
  NCX_CALL_LEVELS, /* Anything else.  */
};

/* Where one operand of a call reaches.  */
struct ncx_operand_span
{
  struct ncx_extent hull;
  int area; /* NCX_NONE if it is fixed or never touched.  */
};

/* The scalars of the references of NCX_BATCH_TRIPS trips, in order.  */
struct ncx_recorded_batch
{
  uint32_t *scalars, count;
  uint32_t *slab; /* The block that holds them, if they are its first.  */
};

/* The calls of a graph loop with the same count and keys.  */
struct ncx_graph_loop_call
{
  const struct ncx_graph_loop *graph_loop;
  ncx_inspected_kernel *const *kernels;
  const int64_t *keys;
  uint32_t total; /* The loop's trips.  */
  /* Those in the graph, which are numbered from 0.  If they are not all,
     NUMBERS has the loop's number of each, ascending.  */
  uint32_t count, *numbers;

  struct ncx_operand_span *spans; /* By operand.  */
  struct ncx_shape *shapes;
  int shape_count, column_count;
  struct ncx_recorded_batch *batches;
  int64_t reference_count;
  /* By trip; both NULL if there is one shape.  */
  uint16_t *shape_of;
  uint32_t *starts; /* Within its batch.  */

  enum ncx_call_kind kind; /* The least that it can be, until it is found. */
  uint32_t touched_count;  /* Of variables.  */
  int phase; /* Consecutive calls that do not conflict share one.  */
  /* By trip, from 0: above that of any earlier trip it conflicts with.  NULL
     if no order needs them.  */
  uint32_t *levels;
  uint32_t level_count;
  uint32_t *positions; /* By trip: that of its cluster, or NULL.  */
  uint64_t *own;       /* The trips that this rank runs; NULL for all.  */
  int64_t cut;         /* Values that all ranks send in one run.  */
};

/* Between two clusters, by position.  */
struct ncx_cluster_link
{
  uint32_t ends[2];
};

struct ncx_graph
{
  struct ncx_arena *arena;
  struct ncx_graph_loop_call *calls;
  int call_count, phase_count;

  struct ncx_sheet **sheets; /* By address.  */
  int sheet_count;
  struct ncx_sheet **numbered; /* By scalar number >> NCX_SHEET_BITS.  */
  /* Once the areas are known, this leaves out the sheets that hold only
     constants, which are numbered last.  */
  uint32_t scalar_count;
  struct ncx_graph_area *areas; /* By address.  */
  int area_count;
  uint64_t *written; /* A bit for each scalar.  */
  int64_t reference_count;

  /* A cluster is a few trips with the written scalars that they touch first.
     Neighbours have near positions, from 1; no address affects them.  */
  uint32_t cluster_count;
  uint32_t *positions; /* By scalar, or NULL; 0 if it is not written.  */
  struct ncx_cluster_link *links; /* Kept only for dividing.  */
  size_t link_count;

  /* It has only this rank's trips, and some of their neighbours.  */
  bool is_partial;
  bool keeps_scratch; /* It is not going to be laid out.  */
  int rank, rank_count;
  /* NULL unless it is divided among ranks.  */
  struct ncx_border *border;
  uint16_t *owners; /* By position; NULL too if ranks keep their spans.  */
  /* By scalar: one more than a rank that stores it and, for a sum, adds its
     terms; or 0 if nobody writes it.  */
  uint16_t *homes;
};

static inline const struct ncx_operand *
ncx_graph_loop_operands (const struct ncx_graph_loop *graph_loop)
{
  return (const struct ncx_operand *)(graph_loop + 1);
}

static inline const struct ncx_result_rule *
ncx_graph_loop_rules (const struct ncx_graph_loop *graph_loop)
{
  return (const struct ncx_result_rule *)(ncx_graph_loop_operands (graph_loop)
                                          + graph_loop->operand_count);
}

static inline const char *
ncx_graph_loop_file (const struct ncx_graph_loop *graph_loop)
{
  return (const char *)(ncx_graph_loop_rules (graph_loop)
                        + graph_loop->result_count);
}

static inline bool
ncx_call_writes_in (const struct ncx_graph_loop_call *call, int operand,
                    int area)
{
  return call->spans[operand].area == area
         && ncx_graph_loop_operands (call->graph_loop)[operand].uses
                & NCX_OPERAND_WRITE;
}

/* Does REF have a slot in the store, or share that of another?  */
static inline bool
ncx_reference_has_slot (const struct ncx_reference *ref)
{
  return !ref->is_constant && !(ref->uses & NCX_OPERAND_OUTPUT);
}

/* Does REF see a value that its trip did not store?  */
static inline bool
ncx_reference_is_exposed (const struct ncx_reference *ref)
{
  return (ref->uses & (NCX_OPERAND_READ | NCX_OPERAND_DEFINED))
         == NCX_OPERAND_READ;
}

static inline const struct ncx_shape *
ncx_trip_shape (const struct ncx_graph_loop_call *call, uint32_t trip)
{
  return &call->shapes[call->shape_of ? call->shape_of[trip] : 0];
}

static inline uint32_t
ncx_call_batch_count (const struct ncx_graph_loop_call *call)
{
  return (call->count + NCX_BATCH_TRIPS - 1) / NCX_BATCH_TRIPS;
}

/* Where the trips of the batch NUMBER end.  */
static inline uint32_t
ncx_call_batch_end (const struct ncx_graph_loop_call *call, int64_t number)
{
  int64_t end = (number + 1) * NCX_BATCH_TRIPS;
  return end < call->count ? (uint32_t)end : call->count;
}

static inline uint32_t *
ncx_trip_scalars (const struct ncx_graph_loop_call *call, uint32_t trip)
{
  return call->batches[trip / NCX_BATCH_TRIPS].scalars
         + (call->starts ? call->starts[trip]
                         : trip % NCX_BATCH_TRIPS * call->shapes->width);
}

/* How far on in the scalars to prefetch; if it can be, to the same
   reference.  */
static inline int
ncx_call_prefetch_distance (const struct ncx_graph_loop_call *call)
{
  int width = call->shapes->width;
  return width <= NCX_PREFETCH_DISTANCE / 16 ? 16 * width
                                             : NCX_PREFETCH_DISTANCE;
}

/* The first of the variables from REF on that has one of a trip's SCALARS. */
static inline const struct ncx_reference *
ncx_next_variable (const struct ncx_reference *ref, const uint32_t *scalars)
{
  while (scalars[ref->same] == NCX_NO_SCALAR && ref->uses)
    ref++;
  return ref;
}

/* Visit each variable SCALAR of TRIP once, with its REF.  */
#define NCX_FOR_EACH_VARIABLE(ref, scalar, call, trip)                        \
  for (const uint32_t *scalar##_all = ncx_trip_scalars (call, trip),          \
                      *(scalar);                                              \
       scalar##_all; scalar##_all = NULL)                                     \
    for (const struct ncx_reference *(ref)                                    \
         = ncx_trip_shape (call, trip)->variables;                            \
         ((ref) = ncx_next_variable (ref, scalar##_all))->uses                \
         && ((scalar) = scalar##_all + (ref)->same, true);                    \
         (ref)++)

static inline const struct ncx_sheet *
ncx_scalar_sheet (const struct ncx_graph *graph, uint32_t scalar)
{
  return graph->numbered[scalar >> NCX_SHEET_BITS];
}

static inline bool
ncx_sheet_has_variables (const struct ncx_graph *graph,
                         const struct ncx_sheet *sheet)
{
  return !sheet->wired && sheet->first < graph->scalar_count;
}

static inline uintptr_t
ncx_scalar_address (const struct ncx_graph *graph, uint32_t scalar)
{
  const struct ncx_sheet *sheet = ncx_scalar_sheet (graph, scalar);
  return sheet->base
         + ((uintptr_t)(scalar % NCX_SHEET_SCALARS) << sheet->scale);
}

static inline bool
ncx_bits_have (const uint64_t *bits, size_t number)
{
  return bits[number / 64] >> number % 64 & 1;
}

static inline void
ncx_bits_add (uint64_t *bits, size_t number)
{
  bits[number / 64] |= UINT64_C (1) << number % 64;
}

static inline uint32_t
ncx_trip_number (const struct ncx_graph_loop_call *call, uint32_t trip)
{
  return call->numbers ? call->numbers[trip] : trip;
}

static inline bool
ncx_trip_is_own (const struct ncx_graph_loop_call *call, uint32_t trip)
{
  return !call->own || ncx_bits_have (call->own, trip);
}

static inline void
ncx_scalar_copy (void *to, const void *from, int scale)
{
  if (scale == 3)
    memcpy (to, from, 8);
  else if (scale == 2)
    memcpy (to, from, 4);
  else
    memcpy (to, from, 1U << scale);
}

/* The steps that make a graph, in order.  It starts with its arena and its
   calls, and they with their members up to NUMBERS.  */

/* record.c: run the inspectors.  */
void ncx_graph_record (struct ncx_graph *graph);

/* Give back what is kept for each trip of CALL.  */
void ncx_call_forget_trips (struct ncx_arena *arena,
                            struct ncx_graph_loop_call *call);

/* areas.c: sort the sheets, find the areas, and copy the wiring.  */
void ncx_graph_find_areas (struct ncx_graph *graph);

/* levels.c: find kinds, phases and levels.  It fails if the step writes its
   own wiring, or is mostly a chain.  */
void ncx_graph_find_levels (struct ncx_graph *graph);

/* clusters.c: fill in the positions; in the order of the source unless
   BY_NEIGHBOURS.  */
void ncx_graph_find_clusters (struct ncx_graph *graph, bool by_neighbours,
                              bool keeps_links);

/* Search the clusters along GRAPH's links, and replace the COUNT NUMBERS of
   clusters, and the links' if it KEEPS_LINKS, by their positions.  */
void ncx_graph_line_up_clusters (struct ncx_graph *graph, bool keeps_links,
                                 uint32_t *numbers, size_t count);

/* Do consecutive trips, in a sample, often touch variables that lie far
   apart?  */
bool ncx_graph_is_poorly_numbered (const struct ncx_graph *graph);

/* The neighbours of vertex V are from STARTS[V] up to STARTS[V + 1].  */
struct ncx_adjacency
{
  uint32_t *starts, *neighbours;
};

struct ncx_adjacency ncx_links_sort (struct ncx_arena *arena,
                                     const struct ncx_cluster_link *links,
                                     size_t link_count, uint32_t vertex_count);

/* areas.c.  */

/* Scalars of one sheet.  */
struct ncx_scalar_range
{
  const struct ncx_sheet *sheet;
  uint32_t first, end;
};

/* The sheets from *FIRST up to the result include all that BYTES overlap.  */
int ncx_graph_find_sheets (const struct ncx_graph *graph,
                           struct ncx_extent bytes, int *first);

/* The first area that ends after ADDRESS, or their number.  */
int ncx_graph_find_area (const struct ncx_graph *graph, uintptr_t address);

/* The scalars of SHEET that BYTES overlap; perhaps none.  */
struct ncx_scalar_range ncx_sheet_range (const struct ncx_sheet *sheet,
                                         struct ncx_extent bytes);

/* Does BYTES overlap a scalar that is in the set SCALARS?  */
bool ncx_graph_overlaps (const struct ncx_graph *graph,
                         struct ncx_extent bytes, const uint64_t *scalars);

/* Add to SCALARS those that BYTES, which may be empty, overlap.  */
void ncx_graph_mark (const struct ncx_graph *graph, struct ncx_extent bytes,
                     uint64_t *scalars);

/* Is the graph's memory within BYTES still there, with the same wiring?  */
bool ncx_graph_holds (const struct ncx_graph *graph, struct ncx_extent bytes);

/* What is known of a variable while trips are given numbers that respect
   their conflicts.  */
struct ncx_marks
{
  uint32_t written, touched; /* The highest number that has, or 0.  */
};

/* NUMBER, or the highest that an access with USES conflicts with.  */
static inline uint32_t
ncx_marks_raise (const struct ncx_marks *marks, int uses, uint32_t number)
{
  uint32_t mark = uses & NCX_OPERAND_WRITE ? marks->touched : marks->written;
  return mark > number ? mark : number;
}

static inline void
ncx_marks_add (struct ncx_marks *marks, int uses, uint32_t number)
{
  marks->touched = marks->touched > number ? marks->touched : number;
  if (uses & NCX_OPERAND_WRITE)
    marks->written = number;
}

#endif
