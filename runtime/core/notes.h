/* The ELF notes that the compiler leaves in objects: see ncx-abi-summary.h. */

#ifndef NCX_CORE_NOTES_H
#define NCX_CORE_NOTES_H

#include <stdbool.h>
#include <stddef.h>

typedef bool ncx_note_test (const void *contents, size_t size,
                            const void *data);

/* The contents of a loaded note of TYPE that passes TEST, unless that is NULL;
   or NULL if there is none.  */
const void *ncx_note_find (unsigned type, ncx_note_test *test,
                           const void *data);

#endif
