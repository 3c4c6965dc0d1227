/* Running a nest in pieces, each of which touches no more of the mapped files
   than NCX_MEMORY allows.  */

#ifndef NCX_MAP_PIECES_H
#define NCX_MAP_PIECES_H

#include "footprint/binding.h"
#include "profile/profile.h"

typedef void ncx_piece_runner (void *data, const struct ncx_box *boxes,
                               int64_t count);

/* Pass all points of the COUNT BOXES to RUN, a piece at a time, and in their
   order if the nest needs that.  Pieces are counted for LINE.  Any thread may
   call it; all but one at a time get a single piece.  */
void ncx_pieces_run (struct ncx_binding *binding, struct ncx_line *line,
                     const struct ncx_box *boxes, int64_t count,
                     ncx_piece_runner *run, void *data);

#endif
