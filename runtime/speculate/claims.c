/* Finding what a macrotask will touch, before it runs.  Generated code reports
   its accesses, as bytes or as described loops, and these claims are kept as a
   few extents.  Two tasks may run at the same time if neither writes what the
   other claims.  */

#include "speculate/claims.h"

#include <string.h>

#include "speculate/dry-run.h"
#include "footprint/footprint.h"
#include "footprint/reach.h"
#include "footprint/safety.h"
#include "storage/pointers.h"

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
  if (size ? bytes.high < bytes.low : !address)
    bytes = NCX_ALL_MEMORY;
  else if (!size)
    bytes = ncx_storage_reach_of (bytes.low);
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

/* The hull of an access, by its form if that IS_EXACT, and within its object.
   Tables are not read here, so a block that only they could confirm does not
   count.  */

static struct ncx_extent
hull_of (struct ncx_binding *binding, int index, bool is_exact)
{
  const struct ncx_access *access = ncx_binding_access (binding, index);
  struct ncx_footprint footprint = { .hull = NCX_ALL_MEMORY };
  if (is_exact && !ncx_access_home (binding, index)->is_by_pointer)
    ncx_footprint_find (binding, index, &binding->box, &footprint);
  if (!(access->flags & NCX_ACCESS_ANCHORED) || access->object_size > 0)
    return is_exact ? footprint.hull
                    : ncx_access_object (binding, index, false);

  uintptr_t pointer = ncx_binding_constant (binding, access->anchor);
  uintptr_t witness = ncx_access_witness (binding, index);
  if (witness <= NCX_NEVER_ACCESSED)
    return witness ? (struct ncx_extent){ 0, 0 } : footprint.hull;
  struct ncx_extent reach = ncx_storage_reach_of (pointer);
  return ncx_reach_is_borne_out (reach, witness) && !is_exact ? reach
                                                              : footprint.hull;
}

/* Is an earlier task yet to write what CLAIMS rest on?  */

static bool
are_premature (const struct ncx_claims *claims)
{
  for (uint64_t rest = claims->rivals; rest; rest &= rest - 1)
    if (ncx_claims_overwrite (&claims->all[__builtin_ctzll (rest)], claims,
                              NCX_CLAIM_BASIS))
      return true;
  return false;
}

/* A dry run keeps the task's own stores aside, so its BYTES stay a basis only
   if they are the reason to try again later.  An earlier task may be about to
   fault, and so keep the program from getting here.  */

static bool
may_read (void *data, struct ncx_extent bytes)
{
  struct ncx_claims *claims = data, probe = *claims;
  probe.counts[NCX_CLAIM_BASIS] = 0;
  add (&probe, NCX_CLAIM_BASIS, bytes);
  if (!are_premature (&probe))
    return ncx_storage_is_accessible (bytes.low, bytes.high - bytes.low,
                                      false);
  add (claims, NCX_CLAIM_BASIS, bytes);
  return false;
}

void
ncx_claim_loop (struct ncx_claims *claims, const struct ncx_nest *nest,
                int64_t *args, ncx_dry_run_code *dry_run,
                const int64_t *inputs)
{
  const struct ncx_access *all = NCX_TABLE (nest, struct ncx_access, accesses);
  struct ncx_binding binding;
  ncx_nest_check_version (nest);
  if (dry_run && !are_premature (claims))
    ncx_dry_run_early (dry_run, inputs, nest, args, may_read, claims);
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
                 struct ncx_frame *frame, int task, uint64_t rivals)
{
  claims->all = claims - task;
  claims->rivals = rivals;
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
