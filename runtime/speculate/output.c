/* Printing changes the user's memory if a standard stream has been replaced,
   has a buffer of the user's, or leads to a file that is mapped.  */

#include "speculate/output.h"

#include <stdio.h>

#include "storage/twins.h"

enum
{
  BORROWED_BUFFER = 1 /* The C library's _IO_USER_BUF.  */
};

static const FILE *first_stdout, *first_stderr;
static const char *own_buffer;

__attribute__ ((constructor (102))) static void
note_streams (void)
{
  first_stdout = stdout;
  first_stderr = stderr;
}

void
ncx_output_note_own_buffer (const char *buffer)
{
  own_buffer = buffer;
}

/* An unbuffered stream borrows a byte of its own.  */

static bool
is_apart (const FILE *stream)
{
  bool has_users_buffer = stream->_flags & BORROWED_BUFFER
                          && stream->_IO_buf_base
                          && stream->_IO_buf_base != stream->_shortbuf
                          && stream->_IO_buf_base != own_buffer;
  return !has_users_buffer && !ncx_file_is_mapped (stream->_fileno);
}

bool
ncx_output_is_apart (void)
{
  return stdout == first_stdout && stderr == first_stderr && is_apart (stdout)
         && is_apart (stderr);
}
