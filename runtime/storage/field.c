/* Checking the extents of a field.  */

#include <inttypes.h>

#include "core/fatal.h"
#include "storage/storage.h"

static void
check_dimension (const struct ncx_field *field, int d)
{
  const struct ncx_dimension *dimension = &field->dimensions[d];
  if (dimension->extent < 0)
    ncx_fatal (field->file, field->line,
               "dimension %d of the field has the negative extent %" PRId64,
               d + 1, dimension->extent);
  if (dimension->distribution == NCX_CYCLIC && dimension->cycle < 1)
    ncx_fatal (field->file, field->line,
               "dimension %d of the field is cyclic(%" PRId64
               "); the block length must be at least 1",
               d + 1, dimension->cycle);
}

static int64_t
size_in_bytes (const struct ncx_field *field)
{
  for (int d = 0; d < field->rank; d++)
    if (field->dimensions[d].extent == 0)
      return 0;

  int64_t size = field->element_size;
  for (int d = 0; d < field->rank; d++)
    if (__builtin_mul_overflow (size, field->dimensions[d].extent, &size))
      ncx_fatal (field->file, field->line,
                 "the extents of the field multiply to more bytes than any "
                 "memory holds");
  return size;
}

static void
check_storage (const struct ncx_field *field)
{
  struct ncx_extent extent = field->extent, block;
  if (extent.low == 0)
    ncx_fatal (field->file, field->line,
               "the field is a null pointer; declare it after its allocation "
               "has succeeded");
  if (ncx_storage_is_current () && ncx_storage_find (extent.low, &block)
      && extent.high > block.high)
    ncx_fatal (field->file, field->line,
               "the extents of the field cover %" PRIuPTR
               " bytes, but only %" PRIuPTR " were allocated",
               extent.high - extent.low, block.high - extent.low);
}

void
ncx_field_check (struct ncx_field *field, void *base, size_t element_size,
                 bool holds_addresses, int rank,
                 const struct ncx_dimension *dimensions, const char *file,
                 int line)
{
  if (rank < 1 || rank > NCX_MAX_FIELD_RANK)
    ncx_fatal (file, line, "a field has 1 to %d dimensions, not %d",
               NCX_MAX_FIELD_RANK, rank);
  *field = (struct ncx_field){ .element_size = element_size,
                               .holds_addresses = holds_addresses,
                               .rank = rank,
                               .file = file,
                               .line = line };
  for (int d = 0; d < rank; d++)
    {
      field->dimensions[d] = dimensions[d];
      check_dimension (field, d);
    }

  int64_t size = size_in_bytes (field);
  field->extent = ncx_extent_at (base, size);
  if (size > 0)
    check_storage (field);
}
