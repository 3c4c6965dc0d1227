/* The slow path of a mirrored slice's accesses (ncx-guess-abi.h).

   A page starts with all bytes unknown.  The first load of a byte fetches and
   logs it, and a store only marks it as written.  When the slice ends, the
   written bytes are logged as runs.  So the log of

       for (k = 0; k < 1000; k++)  out[k] = x = x * 3 + state[k % 2]++;

   has two loads, and one run of stores for each array.  A byte that is written
   before it is read is no input of the slice, which makes scratch and the
   board of a backtracking search private without any analysis.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "speculate/log.h"

enum
{
  LEAST_RUN = 9 /* Bytes that are not logged as single words.  */
};

void
ncx_mirror_init (struct ncx_mirror *mirror)
{
  mirror->pages = ncx_allocate (NCX_MIRROR_PAGES, sizeof *mirror->pages);
  mirror->bytes = ncx_allocate (2, NCX_TO_STATE);
}

void
ncx_mirror_release (struct ncx_mirror *mirror)
{
  free (mirror->pages);
  free (mirror->bytes);
}

/* A word with STATE in each of its first SIZE bytes.  */

static uint64_t
repeated (uint8_t state, size_t size)
{
  return UINT64_MAX / 255 * state >> (64 - 8 * size);
}

static struct ncx_mirror_entry *
entry_for (struct ncx_mirror *mirror, uintptr_t address)
{
  return &mirror->table
              .entries[address / NCX_MIRROR_PAGE % NCX_MIRROR_ENTRIES];
}

static struct ncx_mirror_page *
add_page (struct ncx_mirror *mirror, uintptr_t start)
{
  struct ncx_mirror_entry *entry = entry_for (mirror, start);
  struct ncx_mirror_page *page = &mirror->pages[mirror->count];
  page->bytes = mirror->bytes + (size_t)NCX_MIRROR_PAGE * mirror->count++;
  page->states = page->bytes + NCX_TO_STATE;
  memset (page->states, NCX_BYTE_UNKNOWN, NCX_MIRROR_PAGE);
  page->address = start;
  page->is_written = page->has_frames = false;
  page->next = entry->pages;
  return entry->pages = page;
}

/* The page of ADDRESS, which the table then leads to.  NULL if there is no
   room for it.  */

static struct ncx_mirror_page *
find_page (struct ncx_mirror *mirror, uintptr_t address, bool is_store)
{
  uintptr_t start = address - address % NCX_MIRROR_PAGE;
  struct ncx_mirror_entry *entry = entry_for (mirror, start);
  struct ncx_mirror_page *page = entry->pages;
  while (page && page->address != start)
    page = page->next;
  if (!page && mirror->count == NCX_MIRROR_PAGES)
    return NULL;
  page = page ? page : add_page (mirror, start);
  page->is_written |= is_store;
  entry->readable = start;
  entry->writable = page->is_written ? start : 0;
  entry->shift = (uintptr_t)page->bytes - start;
  return page;
}

/* Stores to pinned bytes do not come here, so their pages are taken to be
   written.  A wrong guess may pin any address: one in the kernel's half,
   whose bytes might wrap round, is replaced by 0.  */

static struct ncx_mirror_pin
pin (struct ncx_clone *clone, uintptr_t start, size_t size)
{
  start = start > UINTPTR_MAX / 2 ? 0 : start;
  for (uintptr_t at = start; at < start + size;
       at += NCX_MIRROR_PAGE - at % NCX_MIRROR_PAGE)
    find_page (&clone->mirror, at, true)->has_frames
        |= ncx_shelter_holds (&clone->shelter, ncx_word_pointer (at));
  return (struct ncx_mirror_pin){ start,
                                  entry_for (&clone->mirror, start)->shift };
}

/* Pages are added from the lowest up, so that neighbours stay neighbours.  */

void
ncx_mirror_pin_all (struct ncx_clone *clone, int count,
                    const uint64_t *variables)
{
  struct ncx_mirror *mirror = &clone->mirror;
  for (unsigned left = (1u << count) - 1; left;)
    {
      size_t lowest = __builtin_ctz (left);
      for (size_t i = lowest; i < (size_t)count; i++)
        if (left >> i & 1 && variables[2 * i] < variables[2 * lowest])
          lowest = i;
      left &= ~(1u << lowest);
      mirror->table.pins[lowest]
          = pin (clone, variables[2 * lowest], variables[2 * lowest + 1]);
    }
}

static uint64_t
load_bytewise (struct ncx_clone *clone, const char *address, size_t size)
{
  uint64_t bits = 0;
  for (size_t i = 0; i < size; i++)
    bits |= ncx_mirror_load (clone, address + i, 1) << 8 * i;
  return bits;
}

/* A callee's variable that was never written has no value to log.  */

uint64_t
ncx_mirror_load (struct ncx_clone *clone, const void *address, size_t size)
{
  size_t at = (uintptr_t)address % NCX_MIRROR_PAGE;
  if (at + size > NCX_MIRROR_PAGE)
    return load_bytewise (clone, address, size);
  struct ncx_mirror_page *page
      = find_page (&clone->mirror, (uintptr_t)address, false);
  uint64_t all = repeated (NCX_BYTE_UNKNOWN, size);
  uint64_t unknown
      = page ? ncx_bits_read (page->states + at, size) & all : all;
  if (!unknown)
    return ncx_bits_read (page->bytes + at, size);
  if (unknown != all)
    return load_bytewise (clone, address, size);

  uint64_t bits = ncx_shelter_holds (&clone->shelter, address)
                      ? 0
                      : ncx_shadow_load (clone, address, size);
  if (page)
    {
      ncx_bits_write (page->bytes + at, size, bits);
      ncx_bits_write (page->states + at, size, 0);
    }
  return bits;
}

void
ncx_mirror_store (struct ncx_clone *clone, void *address, size_t size,
                  uint64_t bits)
{
  size_t at = (uintptr_t)address % NCX_MIRROR_PAGE;
  if (at + size > NCX_MIRROR_PAGE)
    {
      for (size_t i = 0; i < size; i++)
        ncx_mirror_store (clone, (char *)address + i, 1, bits >> 8 * i);
      return;
    }
  struct ncx_mirror_page *page
      = find_page (&clone->mirror, (uintptr_t)address, true);
  if (!page)
    ncx_clone_overflow (clone);
  page->has_frames |= ncx_shelter_holds (&clone->shelter, address);
  ncx_bits_write (page->bytes + at, size, bits);
  ncx_bits_write (page->states + at, size, repeated (NCX_BYTE_WRITTEN, size));
}

/* The first byte of PAGE from AT on that IS_WRITTEN, or else that is not.  */

static size_t
find_byte (const struct ncx_mirror_page *page, size_t at, bool is_written)
{
  uint64_t all = repeated (NCX_BYTE_WRITTEN, 8);
  for (; at < NCX_MIRROR_PAGE; at += 8 - at % 8)
    {
      uint64_t states = ncx_bits_read (page->states + at - at % 8, 8);
      uint64_t found = ((is_written ? states : ~states) & all) >> 8 * (at % 8);
      if (found)
        return at + __builtin_ctzll (found) / 8;
    }
  return NCX_MIRROR_PAGE;
}

/* The frames of callees lie below the start of the attempt, and are gone.  */

static void
log_stores (struct ncx_clone *clone, const struct ncx_mirror_page *page)
{
  size_t end = page->has_frames
                   ? (uintptr_t)clone->shelter.way_out - page->address
                   : 0;
  for (size_t at; (at = find_byte (page, end, true)) < NCX_MIRROR_PAGE;)
    {
      const char *address = ncx_word_pointer (page->address + at);
      end = find_byte (page, at, false);
      size_t size = end - at;
      if (size < LEAST_RUN && !(size & (size - 1)))
        ncx_log_word (clone, address, size, true,
                      ncx_bits_read (page->bytes + at, size));
      else
        ncx_log_run (clone, address, page->bytes + at, size, true);
    }
}

void
ncx_mirror_close (struct ncx_clone *clone)
{
  struct ncx_mirror *mirror = &clone->mirror;
  for (int i = 0; i < mirror->count; i++)
    {
      const struct ncx_mirror_page *page = &mirror->pages[i];
      if (page->is_written)
        log_stores (clone, page);
      *entry_for (mirror, page->address) = (struct ncx_mirror_entry){ 0 };
    }
  mirror->count = 0;
  mirror->is_open = mirror->holds_frames = false;
}

void
ncx_mirror_abandon (struct ncx_mirror *mirror)
{
  memset (&mirror->table, 0, sizeof mirror->table);
  mirror->count = 0;
  mirror->is_open = mirror->holds_frames = false;
}
