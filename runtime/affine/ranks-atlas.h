/* The arrays and the scratch of a tiled nest, laid end to end, so that one set
   of PLACES can name bytes of them all in the same way on every rank.  */

#ifndef NCX_AFFINE_RANKS_ATLAS_H
#define NCX_AFFINE_RANKS_ATLAS_H

#include "affine/call.h"
#include "mpi/world/message.h"
#include "mpi/plan/plan.h"

struct ncx_atlas
{
  const struct ncx_bands_call *call; /* The present one.  */
  const struct ncx_plan *plan;
  int64_t *starts;        /* Of each role, and then of each scratch array.  */
  struct ncx_set written; /* No other place may be taken to change.  */
};

void ncx_atlas_init (struct ncx_atlas *atlas,
                     const struct ncx_bands_call *call,
                     const struct ncx_plan *plan);
void ncx_atlas_release (struct ncx_atlas *atlas);

/* Append to PLACES, as ncx_set_append does, those in SPAN that ELEMENT can
   reach, unless all ranks have them throughout.  */
void ncx_atlas_append (const struct ncx_atlas *atlas,
                       const struct ncx_tile_element *element,
                       const struct ncx_span *span, struct ncx_set *places);

/* Set STALE to the places within the nest's reach that only their homes are
   known to hold.  */
void ncx_atlas_find_stale (const struct ncx_atlas *atlas,
                           struct ncx_set *stale);

/* Add each of PLACES to HOMES[R], where R is its home.  Scratch has none.  */
void ncx_atlas_sort_by_home (const struct ncx_atlas *atlas,
                             const struct ncx_set *places,
                             struct ncx_set *homes);

/* Make MESSAGE of this rank's bytes at PLACES, which it SENDS to PEER or else
   receives from there.  Inputs of which the receiver has kept a copy are left
   out, and it keeps the others.  */
void ncx_atlas_list (const struct ncx_atlas *atlas,
                     const struct ncx_set *places, int peer, bool sends,
                     struct ncx_message *message);

/* The places of the array with that ROLE.  */

static inline struct ncx_segment
ncx_atlas_places (const struct ncx_atlas *atlas, int role)
{
  return (struct ncx_segment){ atlas->starts[role], atlas->starts[role + 1] };
}

/* Set OFFSETS to those of PLACES in that array.  */
void ncx_atlas_offsets (const struct ncx_atlas *atlas,
                        const struct ncx_set *places, int role,
                        struct ncx_set *offsets);

/* About how much memory those of PLACES that are in fields keep resident.  */
int64_t ncx_atlas_field_weight (const struct ncx_atlas *atlas,
                                const struct ncx_set *places);

/* This rank has touched PLACES, so foreign pages there are to go in time.  */
void ncx_atlas_litter (const struct ncx_atlas *atlas,
                       const struct ncx_set *places);

#endif
