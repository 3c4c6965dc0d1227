/* Input as a clone foresees it: what stdio has buffered, and then what an
   ordinary file holds from its position on.  That position never moves.  */

#ifndef NCX_SPECULATE_INPUT_H
#define NCX_SPECULATE_INPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

enum
{
  NCX_MAX_INPUTS = 4,
  NCX_INPUT_BYTES = 1 << 14
};

struct ncx_input
{
  const FILE *file; /* NULL if the descriptor is read directly.  */
  int descriptor;
  const char *next, *end;
  off_t offset, size; /* OFFSET is of END, or -1 until it is needed.  */
  char buffer[NCX_INPUT_BYTES];
};

struct ncx_inputs
{
  int count;
  struct ncx_input all[NCX_MAX_INPUTS];
};

/* The input of FILE, or if that is NULL of DESCRIPTOR.  The clone ends if it
   has too many.  */
struct ncx_input *ncx_input_find (struct ncx_inputs *inputs, const FILE *file,
                                  int descriptor);

/* Try to have WANTED bytes from NEXT on, and return how many of them there
   are.  The clone ends if there are none.  */
size_t ncx_input_foresee (struct ncx_input *input, size_t wanted);

#endif
