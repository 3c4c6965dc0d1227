/* The clone of a region, as ncx-guess-abi.h describes it.  */

#ifndef NCX_GCC_SPECULATE_CLONE_H
#define NCX_GCC_SPECULATE_CLONE_H

#include "gcc/compat.h"

#include "speculate/slices.h"

struct ncx_clone_function
{
  tree decl;
  /* What the user's code must store for it, and at which offsets.  */
  std::vector<std::pair<const ncx_value *, size_t>> arguments;
  size_t size;
};

ncx_clone_function ncx_clone_build (const ncx_guesses *guesses,
                                    location_t location);

/* A scalar of at most 8 bytes as a uint64_t, and back as a TYPE.  */
tree ncx_to_bits (tree value);
tree ncx_from_bits (tree type, tree bits);

/* Element NUMBER of the array WORDS.  */
tree ncx_word_tree (tree words, int number);

#endif
