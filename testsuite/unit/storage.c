/* The registry follows the heap, the target's hooks see every release, and a
   probe tells what can be touched.  */

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "storage/blocks.h"
#include "support/check.h"

enum
{
  BIG = 1 << 20
};

static size_t
recorded_size (uintptr_t address)
{
  struct ncx_extent block;
  return ncx_storage_find (address, &block) ? block.high - block.low : 0;
}

static void
test_registry (void)
{
  void *block = __wrap_calloc (500, 10);
  uintptr_t start = (uintptr_t)block;
  CHECK (recorded_size (start) == 5000
         && recorded_size (start + 5000) == 5000);
  CHECK (!recorded_size (start - 1) && !recorded_size (start + 5001));

  block = __wrap_realloc (block, BIG);
  CHECK (recorded_size ((uintptr_t)block + 77) == BIG);
  CHECK (!__wrap_reallocarray (block, SIZE_MAX, 2) && errno == ENOMEM);
  CHECK (recorded_size ((uintptr_t)block) == BIG);
  block = __wrap_realloc (block, 10);
  CHECK (!recorded_size ((uintptr_t)block));
  __wrap_free (block);

  CHECK (__wrap_posix_memalign (&block, 4096, 8192) == 0);
  start = (uintptr_t)block;
  CHECK (start % 4096 == 0 && recorded_size (start) == 8192);
  __wrap_free (block);
  CHECK (!recorded_size (start));
}

static void
test_getline (void)
{
  static char text[5000];
  FILE *stream = fmemopen (memset (text, 'x', sizeof text), sizeof text, "r");
  size_t size = 2000;
  char *line = __wrap_malloc (size);
  uintptr_t start = (uintptr_t)line;
  CHECK (__wrap_getline (&line, &size, stream) == sizeof text);
  CHECK (!recorded_size (start));
  __wrap_free (line);
  fclose (stream);
}

static int mappings, kept, dropped;

static void
release (void *base, size_t size, bool keep)
{
  CHECK (base && size >= 10);
  ++*(keep ? &kept : &dropped);
}

/* A target with room for two large blocks.  */
static char slots[2][2 * BIG];

static void *
supply (size_t alignment, size_t size, bool zeroed)
{
  (void)alignment;
  (void)zeroed;
  return size < BIG ? NULL : slots[mappings++];
}

static size_t
capacity (const void *base, size_t size)
{
  (void)base;
  return size;
}

static void
reclaim (void *base, size_t size)
{
  mappings--;
  CHECK (size == (base == slots[0] ? BIG : 2 * BIG));
}

static void
test_hooks (void)
{
  ncx_storage_hooks = (struct ncx_storage_hooks){ .release = release,
                                                  .supply = supply,
                                                  .capacity = capacity,
                                                  .reclaim = reclaim,
                                                  .supplied = ncx_extent_at (
                                                      slots, sizeof slots) };
  char *text = memcpy (__wrap_malloc (10), "contents", sizeof "contents");
  text = __wrap_realloc (text, BIG);
  CHECK (mappings == 1 && kept == 1);
  text = __wrap_realloc (text, 2 * BIG);
  CHECK (mappings == 1 && recorded_size ((uintptr_t)text + 1) == 2 * BIG);
  text = __wrap_realloc (text, 10);
  CHECK (mappings == 0 && kept == 3 && strcmp (text, "contents") == 0);
  __wrap_free (text);
  __wrap_free (__wrap_aligned_alloc (64, BIG));
  CHECK (mappings == 0 && dropped == 2);
}

static void
test_probe (void)
{
  const size_t page = 1 << 16;
  char *writable = mmap (NULL, 3 * page, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *readable = writable + page, *neither = readable + page;
  memset (writable, 7, 2 * page);
  mprotect (readable, page, PROT_READ);
  mprotect (neither, page, PROT_NONE);

  errno = EDOM;
  CHECK (ncx_address_probe (readable - 9, 9, true) == readable - 9);
  CHECK (ncx_address_probe (readable - 9, 10, true) != readable - 9);
  CHECK (ncx_address_probe (neither - 3, 3, false) == neither - 3);
  CHECK (*(char *)ncx_address_probe (neither - 3, 4, false) == 0);
  CHECK (*(char *)ncx_address_probe (NULL, 8, false) == 0);
  CHECK (errno == EDOM && readable[-9] == 7);
}

int
main (void)
{
  test_registry ();
  test_getline ();
  test_hooks ();
  test_probe ();
  return 0;
}
