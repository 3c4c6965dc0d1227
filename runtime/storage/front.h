/* What front.c, in an executable, and the runtime say to each other.  */

#ifndef NCX_STORAGE_FRONT_H
#define NCX_STORAGE_FRONT_H

#include <stddef.h>

/* Return the definition of NAME that comes next after the caller's.  */
typedef void *ncx_finder (const char *name);

/* The executable's free and realloc.  CALLER is where the latter returns.  */
void ncx_front_free (void *base, ncx_finder *find);
void *ncx_front_realloc (void *old, size_t size, ncx_finder *find,
                         const void *caller);

#endif
