/* The compiler takes output to stdout and stderr to change none of the user's
   memory.  This tests whether that is so.  */

#ifndef NCX_SPECULATE_OUTPUT_H
#define NCX_SPECULATE_OUTPUT_H

#include <stdbool.h>

/* Does printing leave the user's memory as it is?  While the process has
   shared mappings, it costs two system calls.  */
bool ncx_output_is_apart (void);

/* The runtime has given BUFFER to stdout, so it is none of the user's.  */
void ncx_output_note_own_buffer (const char *buffer);

#endif
