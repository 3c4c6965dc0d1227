/* A tail that seldom prints has mostly conditions in its log, a word for each.
   So a log travels in groups of 32 words, each led by a word with two bits for
   each of them: 0 or 1 if that is its value, and else LITERAL.

       0 0 1 3.5 0 ...      =>      (0 0 1 LITERAL 0 ...) 3.5

   Tests: testsuite/ncx.dg/ordered/ranks.c.  */

#include "ordered/ranks-logs.h"

#include "mpi/world/collective.h"
#include "mpi/world/world.h"

enum
{
  GROUP = 32,
  LITERAL = 2
};

struct sizes
{
  int64_t plain, packed; /* In words.  */
};

static struct ncx_log *
tail_log (struct ncx_chunk_record *record)
{
  return &record->chunk.logs[NCX_WORK + NCX_TAIL - 1];
}

/* Pack the logs of COUNT RECORDS, one after another, into BUFFER.  */

static struct sizes
pack (struct ncx_chunk_record *records, int count, struct ncx_log *buffer)
{
  struct sizes sizes = { 0, 0 };
  size_t bytes = 0;
  for (int k = 0; k < count; k++)
    bytes += (uintptr_t)tail_log (&records[k])->next
             - (uintptr_t)tail_log (&records[k])->start;
  uint64_t *packed = ncx_log_reserve (buffer, bytes + bytes / GROUP + 16),
           *codes = packed;
  for (int k = 0; k < count; k++)
    for (const uint64_t *word = (const void *)tail_log (&records[k])->start,
                        *end = (const void *)tail_log (&records[k])->next;
         word != end; word++, sizes.plain++)
      {
        if (sizes.plain % GROUP == 0)
          *(codes = &packed[sizes.packed++]) = 0;
        *codes |= (*word < LITERAL ? *word : LITERAL)
                  << sizes.plain % GROUP * 2;
        packed[sizes.packed] = *word;
        sizes.packed += *word >= LITERAL;
      }
  return sizes;
}

/* A word after the end of PACKED must be readable.  */

static void
unpack (const uint64_t *packed, uint64_t *words, int64_t count)
{
  uint64_t codes = 0;
  for (int64_t k = 0; k < count; k++, codes >>= 2)
    {
      if (k % GROUP == 0)
        codes = *packed++;
      words[k] = codes & LITERAL ? *packed : codes & 1;
      packed += (codes & LITERAL) != 0;
    }
}

void
ncx_logs_broadcast (struct ncx_chunk_record *records, int count, int root)
{
  struct ncx_log *buffer = &records->saved;
  struct sizes sizes = { 0, 0 };
  if (root == ncx_world.rank)
    sizes = pack (records, count, buffer);
  ncx_collective_broadcast_bytes (&sizes, sizeof sizes, root);
  if (!sizes.plain)
    return;
  size_t bytes = sizes.packed * sizeof (uint64_t);
  uint64_t *packed = ncx_log_reserve (buffer, bytes + sizeof *packed);
  ncx_collective_broadcast_bytes (packed, bytes, root);
  if (root != ncx_world.rank)
    unpack (packed,
            ncx_log_reserve (tail_log (records), sizes.plain * sizeof *packed),
            sizes.plain);
}
