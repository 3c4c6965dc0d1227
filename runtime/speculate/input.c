/* Letting a clone read ahead in a stream without consuming it: first from
   stdio's buffer, and then from the file by pread.  */

#include "speculate/input.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "speculate/shield.h"

struct ncx_input *
ncx_input_find (struct ncx_inputs *inputs, const FILE *file, int descriptor)
{
  struct ncx_input *input = inputs->all;
  for (; input < inputs->all + inputs->count; input++)
    if (input->file == file && (file || input->descriptor == descriptor))
      return input;
  if (inputs->count++ == NCX_MAX_INPUTS)
    ncx_shield_escape ();
  input->file = file;
  input->descriptor = file ? file->_fileno : descriptor;
  input->next = file ? file->_IO_read_ptr : input->buffer;
  input->end = file ? file->_IO_read_end : input->buffer;
  input->offset = -1;
  return input;
}

/* Reading a pipe, a device or a file of /proc, whose size is 0, could change
   what the program gets.  */

static void
find_offset (struct ncx_input *input)
{
  struct stat status;
  input->offset = input->size = 0;
  if (fstat (input->descriptor, &status) != 0 || !S_ISREG (status.st_mode))
    return;
  input->offset = lseek (input->descriptor, 0, SEEK_CUR);
  input->size = input->offset < 0 ? -1 : status.st_size;
}

static void
refill (struct ncx_input *input)
{
  size_t left = input->end - input->next;
  if (input->offset < 0)
    find_offset (input);
  if (input->offset >= input->size || left >= sizeof input->buffer)
    return;
  if (left)
    memmove (input->buffer, input->next, left);
  ssize_t got = pread (input->descriptor, input->buffer + left,
                       sizeof input->buffer - left, input->offset);
  input->offset = got > 0 ? input->offset + got : input->size;
  input->next = input->buffer;
  input->end = input->buffer + left + (got > 0 ? got : 0);
}

size_t
ncx_input_foresee (struct ncx_input *input, size_t wanted)
{
  if ((size_t)(input->end - input->next) < wanted)
    refill (input);
  size_t left = input->end - input->next;
  if (!left)
    ncx_shield_escape ();
  return left < wanted ? left : wanted;
}
