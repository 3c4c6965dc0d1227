/* Adding a chunk's logged terms to their sums and scatters.

   The terms of a sum, or of one element, are added in the order of the loop
   and rounded as they are there.  Different elements need no order among
   themselves, so a stable sort by owner lets several threads add at once:

       logged:   f[0] += a   f[8] += b   f[0] += c   f[8] += d
       owner 0:  f[0] += a   f[0] += c
       owner 1:  f[8] += b   f[8] += d

   A float's terms are doubles.  Adding two floats in double and rounding the
   result gives what adding them in float does.  */

#include "ordered/terms.h"

#include <string.h>

#include "core/fatal.h"
#include "ordered/real-sums.h"

enum
{
  CACHE_LINE = 64
};

static const struct ncx_log *
term_log (const struct ncx_chunk_record *record, int buffer)
{
  return &record->chunk.logs[NCX_FIRST_TERM_LOG + buffer];
}

static uint64_t
integer_sum (uint64_t sum, const uint64_t *term, const uint64_t *end)
{
  for (; term != end; term++)
    sum += *term;
  return sum;
}

static void
add_to_sum (struct ncx_result *sum, const struct ncx_result_rule *rule,
            const struct ncx_log *log)
{
  const void *first = log->start, *end = log->next;
  if (rule->merge == NCX_MERGE_ADD)
    sum->value.integer = (int64_t)integer_sum (sum->value.integer, first, end);
  else
    sum->value.real
        = ncx_real_sum (sum->value.real, rule->take == sizeof (float), first,
                        (log->next - log->start) / (int64_t)sizeof (double));
}

void
ncx_sums_add (const struct ncx_chunk_record *record)
{
  const struct ncx_nest *nest = record->call->binding.nest;
  const struct ncx_result_rule *rules
      = NCX_TABLE (nest, struct ncx_result_rule, results);
  for (int k = 0; k < nest->results.count; k++)
    if (rules[k].terms != NCX_NONE)
      add_to_sum (&record->call->results[k], &rules[k],
                  term_log (record, rules[k].terms));
}

static const struct ncx_group *
group_at (const struct ncx_nest *nest, int group)
{
  return &NCX_TABLE (nest, struct ncx_group, groups)[group];
}

bool
ncx_group_is_scatter (const struct ncx_nest *nest, int group)
{
  return group != NCX_NONE
         && group_at (nest, group)->merge != NCX_MERGE_SCRATCH;
}

bool
ncx_nest_has_scatters (const struct ncx_nest *nest)
{
  for (int g = 0; g < nest->groups.count; g++)
    if (ncx_group_is_scatter (nest, g))
      return true;
  return false;
}

struct ncx_scatter_terms
ncx_scatter_terms_of (const struct ncx_chunk_record *record, int group)
{
  const struct ncx_nest *nest = record->call->binding.nest;
  if (!ncx_group_is_scatter (nest, group))
    return (struct ncx_scatter_terms){ NULL, NULL };
  const struct ncx_log *log = term_log (record, group_at (nest, group)->terms);
  return (struct ncx_scatter_terms){ (void *)log->start, (void *)log->next };
}

int64_t
ncx_scatters_count (const struct ncx_chunk_record *record)
{
  int64_t count = 0;
  for (int g = 0; g < record->call->binding.nest->groups.count; g++)
    {
      struct ncx_scatter_terms terms = ncx_scatter_terms_of (record, g);
      count += terms.end - terms.first;
    }
  return count;
}

/* The members of a packed structure may lie anywhere.  */

#define ADD_TERMS(type, member)                                               \
  for (const struct ncx_scatter_term *term = terms.first; term != terms.end;  \
       term++)                                                                \
    {                                                                         \
      __typeof__ (type) element;                                              \
      memcpy (&element, term->place, sizeof element);                         \
      element = (type)(element + term->value.member);                         \
      memcpy (term->place, &element, sizeof element);                         \
    }                                                                         \
  return

void
ncx_scatter_add (const struct ncx_nest *nest, int group,
                 struct ncx_scatter_terms terms)
{
  int size = group_at (nest, group)->element_size;
  switch (group_at (nest, group)->merge == NCX_MERGE_SUM ? -size : size)
    {
    case -8:
      ADD_TERMS (double, real);
    case -4:
      ADD_TERMS (float, real);
    case 8:
      ADD_TERMS (uint64_t, integer);
    case 4:
      ADD_TERMS (uint32_t, integer);
    case 2:
      ADD_TERMS (uint16_t, integer);
    default:
      ADD_TERMS (uint8_t, integer);
    }
}

/* Fibonacci hashing deals out the lines evenly, whatever their stride.  */

static int
owner_of (const struct ncx_scatter_term *term, int owners)
{
  uint64_t hash
      = (uintptr_t)term->place / CACHE_LINE * UINT64_C (0x9e3779b97f4a7c15);
  return (int)((hash >> 32) * owners >> 32);
}

/* Sort TERMS into the room from SORTED on, and fill in the OWNERS' SHARES.  */

static void
sort_terms (struct ncx_scatter_terms terms, struct ncx_scatter_term *sorted,
            struct ncx_scatter_terms *shares, int owners)
{
  int64_t counts[owners];
  memset (counts, 0, sizeof counts);
  for (const struct ncx_scatter_term *term = terms.first; term != terms.end;
       term++)
    counts[owner_of (term, owners)]++;
  for (int owner = 0; owner < owners; sorted += counts[owner++])
    shares[owner] = (struct ncx_scatter_terms){ sorted, sorted };
  for (const struct ncx_scatter_term *term = terms.first; term != terms.end;
       term++)
    *shares[owner_of (term, owners)].end++ = *term;
}

/* The record's SORTED has the share of each group and owner, and then the
   terms.  One owner needs no sort.  */

void
ncx_scatters_sort (struct ncx_chunk_record *record, int owners)
{
  if (owners == 1)
    return;
  size_t groups = record->call->binding.nest->groups.count;
  struct ncx_scatter_terms *shares
      = ncx_log_reserve (&record->sorted, groups * owners * sizeof *shares
                                              + ncx_chunk_logged (record));
  struct ncx_scatter_term *sorted = (void *)(shares + groups * owners);
  for (size_t g = 0; g < groups; g++)
    {
      struct ncx_scatter_terms terms = ncx_scatter_terms_of (record, (int)g);
      sort_terms (terms, sorted, &shares[g * owners], owners);
      sorted += terms.end - terms.first;
    }
}

int64_t
ncx_scatters_add (const struct ncx_chunk_record *record, int owner, int owners)
{
  const struct ncx_nest *nest = record->call->binding.nest;
  const struct ncx_scatter_terms *shares = (const void *)record->sorted.start;
  int64_t count = 0;
  for (int g = 0; g < nest->groups.count; g++)
    {
      struct ncx_scatter_terms terms = owners == 1
                                           ? ncx_scatter_terms_of (record, g)
                                           : shares[g * owners + owner];
      ncx_scatter_add (nest, g, terms);
      count += terms.end - terms.first;
    }
  return count;
}
