/* The other client of the hooks in ncx-abi-queue.h: one that keeps values away
   from where in-order code expects them.  A thread has a holder or waiting
   nests, never both.  */

#ifndef NCX_QUEUE_HOLDER_H
#define NCX_QUEUE_HOLDER_H

#include "core/storage.h"

struct ncx_holder
{
  /* The program is about to read or WRITE BYTES.  */
  void (*touch) (struct ncx_holder *holder, struct ncx_extent bytes,
                 bool write);
  /* It may touch anything from now on, and this is no longer the holder.  */
  void (*release) (struct ncx_holder *holder);
};

/* All of these are about the calling thread.  */

bool ncx_holder_is (const struct ncx_holder *holder);

/* Go from no holder to HOLDER, or back for NULL.  No nest may be waiting.  */
void ncx_holder_set (struct ncx_holder *holder);

/* Call the holder, if there is one.  They leave errno alone.  */
void ncx_holder_touch (struct ncx_extent bytes, bool write);
void ncx_holder_release (void);

#endif
