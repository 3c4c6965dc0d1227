/* Runs of bytes, as a clone's own stores have left them.  A source may also be
   one of the clone's own variables.  */

#ifndef NCX_SPECULATE_VIEW_H
#define NCX_SPECULATE_VIEW_H

#include "speculate/clone.h"

enum
{
  NCX_MAX_TEXT = 256 /* Of a number, a format or what one conversion reads.  */
};

uint64_t ncx_view_load (struct ncx_clone *clone, const void *address,
                        size_t size);

/* Like memmove and memset.  */
void ncx_view_move (struct ncx_clone *clone, char *to, const char *from,
                    size_t size);
void ncx_view_fill (struct ncx_clone *clone, char *to, uint8_t byte,
                    size_t size);

/* Copy to memory of the clone's or the runtime's own, and from there.  */
void ncx_view_get (struct ncx_clone *clone, char *to, const char *from,
                   size_t size);
void ncx_view_put (struct ncx_clone *clone, char *to, const void *from,
                   size_t size);

/* The start of the string at FROM, in TEXT.  */
char *ncx_view_text (struct ncx_clone *clone, char text[NCX_MAX_TEXT],
                     uint64_t from);

#endif
