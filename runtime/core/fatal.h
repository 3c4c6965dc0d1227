/* Ending the program with a message.  Any thread may call these.  */

#ifndef NCX_CORE_FATAL_H
#define NCX_CORE_FATAL_H

#include <stddef.h>

/* If set, called with the whole line in place of printing it and exiting, so
   that MPI can end all ranks.  It should not return.  */
extern void (*ncx_fatal_hook) (const char *message);

/* Print "FILE:LINE: ncx: error: ..." and exit with status 1.  FILE may be
   NULL.  */
_Noreturn void ncx_fatal (const char *file, int line, const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

/* Zeroed memory for the runtime's own use; running out is fatal.  */
void *ncx_allocate (size_t count, size_t size)
    __attribute__ ((malloc, returns_nonnull));

/* Likewise for reallocarray, which zeroes nothing.  */
void *ncx_reallocate (void *old, size_t count, size_t size)
    __attribute__ ((returns_nonnull));

#endif
