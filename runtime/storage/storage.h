/* The registry of heap blocks, and the checking of fields.  Any thread may use
   it.

   The linker sends the user's calls of the functions in wrapped.txt here, and
   interpose.c sees those of shared libraries.  The runtime's own allocations
   are not recorded.  */

#ifndef NCX_STORAGE_STORAGE_H
#define NCX_STORAGE_STORAGE_H

#include "core/range.h"
#include "ncx-abi.h"

/* Smaller blocks are not recorded, so that they stay cheap.  */
enum
{
  NCX_SMALL_BLOCK = 1024
};

/* Find the recorded block that ADDRESS points into, or just past.  */
bool ncx_storage_find (uintptr_t address, struct ncx_extent *block);

/* Find the one that holds the byte at ADDRESS.  */
bool ncx_storage_find_holder (uintptr_t address, struct ncx_extent *block);

/* Likewise, or on ranks the static variable or the room of the small block
   that holds it.  Those may adjoin.  */
bool ncx_storage_find_object (uintptr_t address, struct ncx_extent *object);

/* Find the block that starts at POINTER, if the registry is trusted.  */
bool ncx_storage_find_named (uintptr_t pointer, struct ncx_extent *block);

/* Find BOUNDS around ADDRESS within which all can be read: the block that it
   names, or else the main stack or the static data that it lies in.  */
bool ncx_storage_find_bounds (uintptr_t address, struct ncx_extent *bounds);

/* Does every free in the process reach the registry?  If not, as when the
   program has its own, a record may have outlived its block, and no decision
   on safety may rest on it.  */
bool ncx_storage_is_current (void);

/* Do the allocator's other calls too?  */
bool ncx_storage_is_in_front (void);

/* Record or forget a block that does not come from malloc, such as a mapped
   file.  */
void ncx_storage_add (void *base, size_t size);
void ncx_storage_remove (void *base);

struct ncx_field
{
  struct ncx_extent extent;
  size_t element_size;
  bool holds_addresses;
  int rank;
  struct ncx_dimension dimensions[NCX_MAX_FIELD_RANK];
  const char *file;
  int line;
};

/* Describe in FIELD the arguments of ncx_field_declare.  Negative or
   overflowing extents, a cycle below 1, a null base and a field that overruns
   its recorded block end the program.  An empty field is allowed.  */
void ncx_field_check (struct ncx_field *field, void *base, size_t element_size,
                      bool holds_addresses, int rank,
                      const struct ncx_dimension *dimensions, const char *file,
                      int line);

/* How a target follows the heap, and so ends the fields that it keeps.  Any
   hook may be NULL.  They are called with no lock held, on the user's
   thread.  */
struct ncx_storage_hooks
{
  /* A block of any size is about to be freed or, if KEEP, reallocated, when
     its contents must be made current.  SIZE may include malloc's padding.  */
  void (*release) (void *base, size_t size, bool keep);

  /* Offer memory within SUPPLIED, or return NULL to leave it to malloc.
     ALIGNMENT is a power of two, and at most a page.  */
  void *(*supply) (size_t alignment, size_t size, bool zeroed);

  /* The bytes that such a block has, if it was asked for with SIZE.  For one
     that is small, SIZE may be 0.  */
  size_t (*capacity) (const void *base, size_t size);

  /* Find the room of the small block at ADDRESS, if all ranks would.  */
  bool (*find_small) (uintptr_t address, struct ncx_extent *room);

  /* Take back what SUPPLY gave, after RELEASE.  */
  void (*reclaim) (void *base, size_t size);

  struct ncx_extent supplied; /* Nothing of malloc's lies there.  */
};

extern struct ncx_storage_hooks ncx_storage_hooks;

static inline bool
ncx_storage_is_supplied (const void *address)
{
  return ncx_extent_overlaps (ncx_storage_hooks.supplied,
                              ncx_extent_at (address, 1));
}

/* Could SIZE bytes at ADDRESS be read, and written if WRITE?  It costs a
   system call per page, and changes neither the memory nor errno.  */
bool ncx_storage_is_accessible (uintptr_t address, size_t size, bool write);

#endif
