/* The entry points of the threads target.  libncx-mpi has its own.  */

#include "storage/storage.h"
#include "queue/queue.h"
#include "core/unhooked.h"

bool
ncx_nest_run (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
              const int64_t *args, struct ncx_result *results, int64_t work)
{
  return ncx_queue_offer (state, nest, kernel, args, results, work, false);
}

bool
ncx_nest_queue (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
                const int64_t *args, struct ncx_result *results, int64_t work)
{
  return ncx_queue_offer (state, nest, kernel, args, results, work, true);
}

/* Threads share all storage, so a field has only to make sense.  */

void
ncx_field_declare (void *base, size_t element_size, bool holds_addresses,
                   int rank, const struct ncx_dimension *dimensions,
                   const char *file, int line)
{
  struct ncx_field field;
  ncx_field_check (&field, base, element_size, holds_addresses, rank,
                   dimensions, file, line);
}

bool
ncx_memory_is_at_hand (void)
{
  return true;
}

void
ncx_memory_note_write (struct ncx_extent bytes)
{
  (void)bytes;
}
