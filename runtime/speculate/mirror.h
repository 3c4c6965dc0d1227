/* The pages that a mirrored slice has touched; see ncx-guess-abi.h.  */

#ifndef NCX_SPECULATE_MIRROR_H
#define NCX_SPECULATE_MIRROR_H

#include "ncx-guess-abi.h"

struct ncx_mirror_page
{
  char *bytes, *states;
  uintptr_t address;
  struct ncx_mirror_page *next; /* Of the same entry.  */
  bool is_written;
  bool has_frames; /* Of the clone's own callees.  */
};

struct ncx_mirror
{
  struct ncx_mirror_table table;
  struct ncx_mirror_page *pages;
  char *bytes; /* Of all pages in order, and then their states.  */
  int count;
  bool is_open;      /* The clone is in a mirrored slice.  */
  bool holds_frames; /* That has the variables of its callees here too.  */
};

/* Give MIRROR its memory.  Only what is used of that takes up any.  */
void ncx_mirror_init (struct ncx_mirror *mirror);
void ncx_mirror_release (struct ncx_mirror *mirror);

/* Pin COUNT VARIABLES, each an address and a size, in an empty mirror.  */
void ncx_mirror_pin_all (struct ncx_clone *clone, int count,
                         const uint64_t *variables);

uint64_t ncx_mirror_load (struct ncx_clone *clone, const void *address,
                          size_t size);
void ncx_mirror_store (struct ncx_clone *clone, void *address, size_t size,
                       uint64_t bits);

/* The slice has ended: log its stores, and forget the pages.  */
void ncx_mirror_close (struct ncx_clone *clone);

/* Forget them after the slice was stopped, wherever it was.  */
void ncx_mirror_abandon (struct ncx_mirror *mirror);

#endif
