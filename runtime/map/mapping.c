/* The list of mappings, and NCX_MEMORY.  */

#include "map/mapping.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/environment.h"
#include "core/fatal.h"

/* Without NCX_MEMORY, mappings get this fraction of the machine's memory.  */
enum
{
  DEFAULT_FRACTION = 4
};

struct ncx_mapping *ncx_mappings;
size_t ncx_map_budget;
atomic_bool ncx_map_is_over_budget;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static size_t mapped_bytes;

void
ncx_mapping_lock (void)
{
  pthread_mutex_lock (&list_lock);
}

void
ncx_mapping_unlock (void)
{
  pthread_mutex_unlock (&list_lock);
}

__attribute__ ((constructor (101))) static void
read_budget (void)
{
  ncx_map_budget = ncx_environment_size ("NCX_MEMORY", 0);
  pthread_atfork (ncx_mapping_lock, ncx_mapping_unlock, ncx_mapping_unlock);
}

struct ncx_mapping *
ncx_mapping_at (uintptr_t address)
{
  struct ncx_mapping *mapping = ncx_mappings;

  while (mapping && address - (uintptr_t)mapping->base >= mapping->size)
    mapping = mapping->next;
  return mapping;
}

void
ncx_map_count (enum ncx_counter counter, int64_t amount)
{
  ncx_profile_count (ncx_profile_line ("(mapped files)", 0), counter, amount);
}

static void
enter (struct ncx_mapping *mapping, int node_ranks)
{
  ncx_mapping_lock ();
  if (!ncx_map_budget)
    ncx_map_budget = (size_t)sysconf (_SC_PHYS_PAGES) * getpagesize ()
                     / DEFAULT_FRACTION / node_ranks;
  mapping->next = ncx_mappings;
  ncx_mappings = mapping;
  mapped_bytes += mapping->size;
  ncx_map_is_over_budget = mapped_bytes > ncx_map_budget;
  ncx_mapping_unlock ();
}

/* One more byte is mapped so that no other storage starts where this ends.  */

struct ncx_mapping *
ncx_mapping_start (const struct ncx_file *file, size_t bytes,
                   const struct ncx_keeper *keeper, int node_ranks)
{
  char *base
      = mmap (NULL, bytes + 1, PROT_READ | PROT_WRITE,
              keeper ? MAP_PRIVATE | MAP_NORESERVE : MAP_SHARED, file->fd, 0);
  if (base == MAP_FAILED)
    return NULL;

  struct ncx_mapping *mapping = ncx_allocate (1, sizeof *mapping);
  size_t count = (bytes - 1) / NCX_GRANULE + 1;
  *mapping = (struct ncx_mapping){
    .base = base,
    .size = bytes,
    .fd = file->fd,
    .path = strcpy (ncx_allocate (strlen (file->path) + 1, 1), file->path),
    .keeper = keeper,
    .granules = ncx_allocate (count, sizeof *mapping->granules),
    .granule_count = count
  };
  ncx_map_catch_faults ();
  ncx_storage_add (base, bytes);
  enter (mapping, node_ranks);
  return mapping;
}

struct ncx_mapping *
ncx_mapping_take (const void *base)
{
  ncx_mapping_lock ();

  struct ncx_mapping **link = &ncx_mappings;
  while (*link && (*link)->base != base)
    link = &(*link)->next;

  struct ncx_mapping *mapping = *link;
  if (mapping)
    {
      *link = mapping->next;
      mapped_bytes -= mapping->size;
      ncx_map_is_over_budget = mapped_bytes > ncx_map_budget;
    }
  ncx_mapping_unlock ();
  return mapping;
}

void
ncx_mapping_discard (struct ncx_mapping *mapping)
{
  ncx_storage_remove (mapping->base);
  munmap (mapping->base, mapping->size + 1);
  free (mapping->granules);
  free (mapping->path);
  free (mapping);
}

int
ncx_mapping_finish (struct ncx_mapping *mapping)
{
  int fd = mapping->fd;

  for (size_t k = 0; k < mapping->granule_count; k++)
    if (mapping->granules[k].written)
      ncx_map_count (NCX_COUNT_FILE_WRITTEN, NCX_GRANULE);
  ncx_mapping_discard (mapping);

  int error = fdatasync (fd) == 0 ? 0 : errno;
  return close (fd) == 0 || error ? error : errno;
}
