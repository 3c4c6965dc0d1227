/* The arrays that are spread over ranks, and who holds what of each.

   Every byte of such an array has a home rank (plan/grid.h), which always
   holds its current value.  So does every other rank, unless the byte is
   STALE.  An array is whole if none of it is.  Of stale bytes, a rank holds
   those that it has GOT from their home, such as a halo.

   All ranks know the same stale set, and each two know what has passed between
   them, without exchanging a message about either.  Memory that is in no array
   is current everywhere.  */

#ifndef NCX_MPI_ARRAY_H
#define NCX_MPI_ARRAY_H

#include "mpi/plan/grid.h"

enum
{
  /* What a run of bytes is taken to keep in memory beside itself.  Not the
     real page size, which may differ from node to node.  */
  NCX_RUN_WEIGHT = 4096,
  /* The weight of foreign data that is kept in case it is wanted again.  */
  NCX_SPARE_WEIGHT = 2 << 20,
  NCX_STREAMS = 4
};

struct ncx_peer
{
  int rank;
  struct ncx_set sent, got; /* Copies that are still current.  */
};

/* A series of misses of in-order code.  */
struct ncx_stream
{
  struct ncx_segment last; /* What was fetched last.  */
  int64_t step, count;     /* Of elements, if they are far apart.  */
};

struct ncx_history
{
  int64_t fetches;
  int64_t misses, last_miss; /* Of those that continued no series.  */
  struct ncx_stream streams[NCX_STREAMS];
  struct ncx_set probes; /* The few bytes here and there that it used.  */
};

struct ncx_array
{
  uintptr_t base;
  int64_t size;
  int64_t serial; /* Orders arrays alike on all ranks, as addresses do not.  */
  bool is_field;
  bool in_block;     /* In a recorded heap block.  */
  bool is_scattered; /* Over many blocks, for the rows of plan/rows.c.  */
  bool was_gathered; /* So every rank has its pages.  */
  struct ncx_grid grid;

  bool is_written; /* Perhaps, since the last spread nest that wrote it.  */
  struct ncx_set stale;
  /* All that the writer with this serial writes is stale, but for what has
     been REFRESHED since.  Zero if there is no such role.  */
  int64_t writer;
  struct ncx_set refreshed;
  int64_t refreshes;      /* How often stale bytes have become current.  */
  struct ncx_peer *peers; /* By rank.  */
  int peer_count;
  struct ncx_history history; /* Since a nest last wrote the array.  */
  struct ncx_set expected;    /* The probes of the last history with any.  */

  /* Fields only: what was made current everywhere in this generation and in
     the last; see share.h.  */
  struct ncx_set young, old;
  int64_t young_weight;
  bool pinned;            /* Code without hooks may be using all of it.  */
  struct ncx_set litter;  /* Foreign bytes that may keep pages in memory.  */
  uint64_t earlier_homes; /* The hash of its moves before the last change.  */

  struct ncx_array *next; /* By serial.  */
};

/* The table's first array by serial, or NULL.  */
extern struct ncx_array *ncx_arrays;

static inline struct ncx_segment
ncx_array_addresses (const struct ncx_array *array)
{
  return (struct ncx_segment){ (int64_t)array->base,
                               (int64_t)array->base + array->size };
}

/* The offsets in ARRAY of those of the ADDRESSES that it has.  */
static inline struct ncx_segment
ncx_array_offsets (const struct ncx_array *array, struct ncx_segment addresses)
{
  struct ncx_segment run
      = ncx_segment_meet (addresses, ncx_array_addresses (array));

  return (struct ncx_segment){ run.low - (int64_t)array->base,
                               run.high - (int64_t)array->base };
}

static inline struct ncx_segment
ncx_addresses (uintptr_t low, uintptr_t high)
{
  return (struct ncx_segment){ low < NCX_FAR ? (int64_t)low : NCX_FAR,
                               high < NCX_FAR ? (int64_t)high : NCX_FAR };
}

/* An array at ADDRESSES that is current everywhere, and not in the table.  */
struct ncx_array *ncx_array_new (struct ncx_segment addresses,
                                 const struct ncx_grid *grid);
void ncx_array_free (struct ncx_array *array);

/* Enter ARRAY, which overlaps no other, in the table; or remove and free it.
   Either voids the plans that rest on its addresses.  */
void ncx_array_enter (struct ncx_array *array);
void ncx_array_remove (struct ncx_array *array);

/* The lowest array that meets ADDRESSES, or NULL.  */
struct ncx_array *ncx_array_find (struct ncx_segment addresses);

/* The one after ARRAY that meets them.  */
struct ncx_array *ncx_array_find_next (const struct ncx_array *array,
                                       struct ncx_segment addresses);

/* The widest segment around ADDRESSES, which meet no array, that meets
   none.  */
struct ncx_segment ncx_array_gap (struct ncx_segment addresses);

/* The record for RANK.  Making a new one moves the others.  */
struct ncx_peer *ncx_array_peer (struct ncx_array *array, int rank);

/* A nest has changed the bytes WRITTEN, and they are at their homes.  */
void ncx_array_invalidate (struct ncx_array *array,
                           const struct ncx_set *written);

/* A nest that writes the same bytes of an array in each call.  */
struct ncx_writer
{
  int64_t serial;    /* No other of this rank has had it.  */
  int64_t refreshes; /* One more than the array's at its last call, or 0.  */
};

/* Likewise for those of WRITER.  The members of a million structs are a
   million runs, which are not gone through again while they stay stale.  */
void ncx_array_invalidate_for (struct ncx_array *array,
                               struct ncx_writer *writer,
                               const struct ncx_set *written);

/* OFFSETS have become current on every rank.  */
void ncx_array_refresh (struct ncx_array *array,
                        const struct ncx_set *offsets);

/* About how much memory the bytes of SET keep resident.  */
int64_t ncx_set_weight (const struct ncx_set *set);

/* The kinds of memory, which are alike on all ranks.  */
bool ncx_address_is_on_stack (uintptr_t address);
bool ncx_address_is_static (uintptr_t address);
bool ncx_address_is_constant (uintptr_t address); /* As a string literal.  */

#endif
