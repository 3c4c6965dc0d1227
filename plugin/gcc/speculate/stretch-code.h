/* The function that runs the macrotasks of a stretch and makes their claims,
   as ncx-abi-tasks.h describes it.  */

#ifndef NCX_GCC_SPECULATE_STRETCH_CODE_H
#define NCX_GCC_SPECULATE_STRETCH_CODE_H

#include "gcc/compat.h"

#include "speculate/stretch.h"

struct ncx_stretch_function
{
  tree decl;
  std::map<const ncx_value *, size_t> offsets; /* In the frame.  */
  size_t frame_size;
  /* What it reads from there: values from before the stretch, and those of its
     tasks.  */
  std::vector<const ncx_value *> inputs;
  std::set<const ncx_value *> passed;
};

ncx_stretch_function ncx_stretch_build (const ncx_guesses *guesses,
                                        const ncx_stretch_plan *stretch,
                                        location_t location);

#endif
