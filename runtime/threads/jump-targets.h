/* Whether a signal handler has anywhere to jump to.  It may call longjmp
   through any library, but its target is always a frame of the calling thread
   that has called setjmp.  Any thread may ask.  */

#ifndef NCX_THREADS_JUMP_TARGETS_H
#define NCX_THREADS_JUMP_TARGETS_H

#include <stdbool.h>

/* Does the executable call any kind of setjmp?  It is cheap to ask.  */
bool ncx_executable_sets_jumps (void);

/* May a shared library that does so have a frame on this thread's stack?  It
   is cheap to ask if no such library is loaded.  */
bool ncx_caller_sets_jumps (void);

/* Is ADDRESS in a compiler's or the C library's support code, which leaves no
   loop of the program's by a jump?  */
bool ncx_is_support_code (const void *address);

#endif
