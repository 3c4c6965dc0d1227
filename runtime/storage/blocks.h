/* The registry as the allocation wrappers see it.  */

#ifndef NCX_STORAGE_BLOCKS_H
#define NCX_STORAGE_BLOCKS_H

#include <stdio.h>

#include "storage/storage.h"

struct ncx_block
{
  struct ncx_extent extent;
};

/* For a search tree of disjoint extents: those that overlap compare equal.  */
int ncx_extent_compare (const void *left, const void *right);

/* False if there is no memory to record it.  */
bool ncx_block_add (struct ncx_block block);

/* Find the block that starts at BASE.  */
bool ncx_block_find (const void *base, struct ncx_block *block);

/* Likewise, but quickly if there is none, and safely from within free.  */
bool ncx_block_is_recorded (const void *base);

/* Note a block that is too small for the registry, or forget it.  */
void ncx_small_block_add (void *base, size_t size);
void ncx_small_block_remove (void *base);

/* The bytes that may be used of the target's block at BASE.  */
size_t ncx_block_supplied_size (void *base);

/* As __wrap_free, for what the runtime got from __wrap_aligned_alloc.  */
void ncx_block_free_aligned (void *base);

/* Reaching other thread-local variables may call free.  */
#define NCX_EARLY_THREAD_LOCAL                                                \
  _Thread_local __attribute__ ((tls_model ("initial-exec")))

/* What the linker's --wrap puts in place of the C library's functions.  */
void *__wrap_malloc (size_t size);
void *__wrap_calloc (size_t count, size_t size);
void *__wrap_realloc (void *old, size_t size);
void *__wrap_reallocarray (void *old, size_t count, size_t size);
void __wrap_free (void *base);
void *__wrap_aligned_alloc (size_t alignment, size_t size);
void *__wrap_memalign (size_t alignment, size_t size);
int __wrap_posix_memalign (void **result, size_t alignment, size_t size);
ssize_t __wrap_getline (char **line, size_t *size, FILE *stream);
ssize_t __wrap_getdelim (char **line, size_t *size, int delimiter,
                         FILE *stream);
ssize_t __wrap___getdelim (char **line, size_t *size, int delimiter,
                           FILE *stream);

#endif
