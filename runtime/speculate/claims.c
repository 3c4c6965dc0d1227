/* Finding what a macrotask will touch, before it runs.  Generated code reports
   its accesses, as bytes or as described loops, and these claims are kept as a
   few extents.  Two tasks may run at the same time if neither writes what the
   other claims.  */

#include "speculate/claims.h"

#include <string.h>

#include "footprint/footprint.h"
#include "footprint/reach.h"
#include "footprint/safety.h"

static uintptr_t
gap_between (struct ncx_extent a, struct ncx_extent b)
{
  return a.high < b.low ? b.low - a.high : b.high < a.low ? a.low - b.high : 0;
}

/* Claim BYTES, joined to a claim that they touch, or to the nearest if there
   is no room for another.  */

static void
add (struct ncx_claims *claims, int kind, struct ncx_extent bytes)
{
  struct ncx_extent *all = claims->extents[kind], *nearest = NULL;
  if (bytes.low >= bytes.high)
    return;
  for (int i = 0; i < claims->counts[kind]; i++)
    if (!nearest
        || gap_between (all[i], bytes) < gap_between (*nearest, bytes))
      nearest = &all[i];
  if (nearest
      && (!gap_between (*nearest, bytes)
          || claims->counts[kind] == NCX_MAX_EXTENTS))
    *nearest = ncx_extent_join (*nearest, bytes);
  else
    all[claims->counts[kind]++] = bytes;
}

void
ncx_claim_bytes (struct ncx_claims *claims, const void *address, size_t size,
                 bool write)
{
  struct ncx_extent bytes = { (uintptr_t)address, (uintptr_t)address + size };
  if (size ? bytes.high < bytes.low
           : !ncx_storage_find_reach (bytes.low, &bytes))
    bytes = NCX_ALL_MEMORY;
  add (claims, write ? NCX_CLAIM_WRITE : NCX_CLAIM_READ, bytes);
}

/* Byte by byte, which no sanitizer sees: the task may never read them.  */

uint64_t
ncx_claim_basis (struct ncx_claims *claims, const void *address, size_t size)
{
  uintptr_t low = (uintptr_t)address;
  uint64_t bits = 0;
  if (!ncx_storage_is_accessible (low, size, false))
    return 0;
  add (claims, NCX_CLAIM_BASIS, (struct ncx_extent){ low, low + size });
  while (size-- > 0)
    bits = bits << 8 | ((const uint8_t *)address)[size];
  return bits;
}

/* The forms of the addresses hold only if the guards do.  Earlier tasks may
   have yet to fill the tables, whatever the test takes for granted.  */

static bool
guards_hold (struct ncx_binding *binding)
{
  struct ncx_site site = { .cache = NULL };
  atomic_flag_test_and_set (&site.cache_busy);
  struct ncx_verdict verdict = ncx_safety_test (&site, binding, 0);
  binding->has_current_tables = false;
  return !verdict.fallback && verdict.lasting;
}

/* The hull of an access.  Unless its form IS_EXACT, go by its pointer.  */

static struct ncx_extent
hull_of (struct ncx_binding *binding, int index, bool is_exact)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  struct ncx_footprint footprint;
  if (is_exact)
    ncx_footprint_find (binding, index, &binding->box, &footprint);
  else if (!(access->flags & NCX_ACCESS_ANCHORED) || access->object_size > 0
           || !ncx_storage_find_reach (
               ncx_binding_constant (binding, access->anchor),
               &footprint.hull))
    return ncx_access_object (binding, index, false);
  return footprint.hull;
}

void
ncx_claim_loop (struct ncx_claims *claims, const struct ncx_nest *nest,
                const int64_t *args)
{
  const struct ncx_access *all = NCX_TABLE (nest, struct ncx_access, accesses);
  struct ncx_binding binding;
  ncx_nest_check_version (nest);
  bool is_exact
      = ncx_binding_init (&binding, nest, args) && guards_hold (&binding);
  for (int i = 0; i < nest->accesses.count; i++)
    add (claims,
         all[i].flags & NCX_ACCESS_WRITE ? NCX_CLAIM_WRITE : NCX_CLAIM_READ,
         hull_of (&binding, i, is_exact));
  ncx_binding_release (&binding);
}

/* A task that may change what its claims rest on may touch anything.  */

void
ncx_claims_find (struct ncx_claims *claims, ncx_task_group_code *code,
                 struct ncx_frame *frame, int task)
{
  memset (claims->counts, 0, sizeof claims->counts);
  code (frame, task, claims);
  if (ncx_claims_overwrite (claims, claims, NCX_CLAIM_BASIS))
    add (claims, NCX_CLAIM_WRITE, NCX_ALL_MEMORY);
}

bool
ncx_claims_overwrite (const struct ncx_claims *writer,
                      const struct ncx_claims *other, int kind)
{
  for (int i = 0; i < writer->counts[NCX_CLAIM_WRITE]; i++)
    for (int j = 0; j < other->counts[kind]; j++)
      if (ncx_extent_overlaps (writer->extents[NCX_CLAIM_WRITE][i],
                               other->extents[kind][j]))
        return true;
  return false;
}

bool
ncx_claims_conflict (const struct ncx_claims *a, const struct ncx_claims *b)
{
  for (int kind = 0; kind < NCX_CLAIM_KINDS; kind++)
    if (ncx_claims_overwrite (a, b, kind) || ncx_claims_overwrite (b, a, kind))
      return true;
  return false;
}
