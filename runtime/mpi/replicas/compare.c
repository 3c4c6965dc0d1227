/* Hashes of memory, and what to do about a word that differs.  */

#include "mpi/replicas/compare.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mpi/heap.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

enum
{
  WORD = sizeof (uint64_t),
  MAX_VALUES = 8,
  PIECE_BYTES = 1 << 18,
  BATCH_PIECES = 1024,
  /* No pointer is smaller, and Linux maps libraries and stacks above the
     second.  */
  LOW_ADDRESS_BITS = 22,
  HIGH_ADDRESS_BITS = 46,
  ADDRESS_BITS = 48
};

static const uint64_t golden = 0x9e3779b97f4a7c15U;

static uint64_t
mix (uint64_t word, uint64_t key)
{
  unsigned __int128 product = (unsigned __int128)word * key;

  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The word at AT, with zeros for its bytes outside WITHIN.  */

static uint64_t
load_within (int64_t at, struct ncx_segment within)
{
  struct ncx_segment bytes
      = ncx_segment_meet (within, (struct ncx_segment){ at, at + WORD });
  uint64_t word = 0;

  memcpy ((char *)&word + (bytes.low - at), (void *)bytes.low,
          bytes.high - bytes.low);
  return word;
}

/* A sum over the aligned words of RUN, each mixed with its distance from
   ORIGIN.  Zeros add nothing.  */

static uint64_t
hash_run (struct ncx_segment run, int64_t origin)
{
  int64_t at = run.low & -WORD;
  uint64_t key = ((at - (origin & -WORD)) + 1) * golden;
  uint64_t sum = mix (load_within (at, run), key);

  for (at += WORD; at + WORD <= run.high; at += WORD)
    {
      uint64_t word;
      memcpy (&word, (void *)at, WORD);
      sum += mix (word, key += WORD * golden);
    }
  return at < run.high ? sum + mix (load_within (at, run), key + WORD * golden)
                       : sum;
}

/* Pages that were never touched hold zeros, and reading them would cost a
   fault each.  Add the hashes of the others of ADDRESSES to SUMS: all to the
   first, or if BY_PAGE each to its own.  */

static void
hash_resident (struct ncx_segment addresses, uint64_t *sums, bool by_page)
{
  unsigned char resident[PIECE_BYTES / NCX_HASHED_PAGE];
  int64_t page = getpagesize (), first = addresses.low & -page;

  for (int64_t at = first; at < addresses.high; at += NCX_HASHED_PAGE)
    {
      int64_t offset = (at - first) % PIECE_BYTES;
      struct ncx_segment run = ncx_segment_meet (
          addresses, (struct ncx_segment){ at, at + NCX_HASHED_PAGE });
      if (offset == 0
          && mincore ((void *)at, ncx_least (PIECE_BYTES, addresses.high - at),
                      resident))
        memset (resident, 1, sizeof resident);
      if (resident[offset / page] & 1 && !ncx_segment_is_empty (run))
        sums[by_page ? (at - addresses.low) / NCX_HASHED_PAGE : 0]
            += hash_run (run, addresses.low);
    }
}

uint64_t
ncx_compare_hash (struct ncx_segment addresses)
{
  uint64_t sum = 0;

  if (addresses.high - addresses.low < PIECE_BYTES)
    return hash_run (addresses, addresses.low);
  hash_resident (addresses, &sum, false);
  return sum;
}

void
ncx_compare_hash_pages (struct ncx_segment addresses, uint64_t *hashes)
{
  hash_resident (addresses, hashes, true);
}

struct tally
{
  uint64_t differing, values[MAX_VALUES];
};

static void
fold_tallies (const void *context, void *into, const void *later)
{
  struct tally *first = into;
  const struct tally *second = later;

  first->differing |= second->differing;
  for (int k = 0; k < *(const int *)context; k++)
    first->differing |= (uint64_t)(first->values[k] != second->values[k]) << k;
}

unsigned
ncx_compare_values (const uint64_t *values, int count)
{
  struct tally tally = { 0 };
  struct ncx_blame blamed = ncx_message_blamed;

  ncx_message_blame_line (NULL); /* The profile counts the program's data.  */
  memcpy (tally.values, values, count * sizeof *values);
  ncx_world_step (count, NULL, 0);
  ncx_collective_reduce (&tally, (1 + count) * sizeof *values, fold_tallies,
                         &count);
  ncx_message_blamed = blamed;
  return (unsigned)tally.differing;
}

/* Could OWN and THEIRS both point to an object that lies elsewhere on each
   rank?  In the heap none does while that IS_HEAP_ALIKE.  */

static bool
look_like_pointers (uint64_t own, uint64_t theirs, bool is_heap_alike)
{
  if ((own | theirs) >> ADDRESS_BITS || !(theirs >> LOW_ADDRESS_BITS))
    return false;
  if (ncx_storage_is_supplied ((void *)own))
    return !is_heap_alike;
  return (own & theirs) >> HIGH_ADDRESS_BITS
         || ncx_storage_is_accessible (own, 1, false);
}

/* THEIRS is rank 0's copy of the aligned words that PIECE touches.  A piece
   may end within a pointer, so whole words are asked whether they are one.  */

static bool
settle_piece (struct ncx_segment piece, const char *theirs,
              struct ncx_rules rules, bool is_heap_alike)
{
  for (int64_t at = piece.low & -WORD; at < piece.high;
       at += WORD, theirs += WORD)
    {
      struct ncx_segment bytes
          = ncx_segment_meet (piece, (struct ncx_segment){ at, at + WORD });
      const char *their_bytes = theirs + (bytes.low - at);
      uint64_t own, other;

      memcpy (&own, (void *)at, WORD);
      memcpy (&other, theirs, WORD);
      if (memcmp ((void *)bytes.low, their_bytes, bytes.high - bytes.low) == 0
          || (rules.may_be_pointer
              && look_like_pointers (own, other, is_heap_alike)))
        continue;
      if (rules.is_used)
        return false;
      memcpy ((void *)bytes.low, their_bytes, bytes.high - bytes.low);
    }
  return true;
}

/* Pieces of inputs that travel in one broadcast.  */
struct batch
{
  struct ncx_compared pieces[BATCH_PIECES];
  int count;
  int64_t size;
  char words[PIECE_BYTES]; /* Rank 0's, a piece after another.  */
};

static int64_t
aligned_size (struct ncx_segment piece)
{
  return ((piece.high + WORD - 1) & -WORD) - (piece.low & -WORD);
}

/* Settle the pieces of BATCH, and empty it.  */

static bool
settle_batch (struct batch *batch, bool is_heap_alike)
{
  const char *theirs = batch->words;
  bool is_settled = true;

  ncx_collective_broadcast_bytes (batch->words, batch->size, 0);
  for (int i = 0; ncx_world.rank != 0 && is_settled && i < batch->count; i++)
    {
      const struct ncx_compared *piece = &batch->pieces[i];
      is_settled = settle_piece (piece->addresses, theirs, piece->rules,
                                 is_heap_alike);
      theirs += aligned_size (piece->addresses);
    }
  batch->count = batch->size = 0;
  return is_settled;
}

bool
ncx_compare_words (const struct ncx_compared *inputs, int64_t count)
{
  static struct batch batch;
  bool is_heap_alike = ncx_heap_compare ();
  bool is_settled = true;

  for (const struct ncx_compared *input = inputs; input < inputs + count;
       input++)
    for (int64_t at = input->addresses.low; at < input->addresses.high;)
      {
        int64_t first = at & -WORD, room = PIECE_BYTES - batch.size;
        struct ncx_segment piece
            = { at, ncx_least (first + room, input->addresses.high) };

        memcpy (batch.words + batch.size, (void *)first, aligned_size (piece));
        batch.size += aligned_size (piece);
        batch.pieces[batch.count++]
            = (struct ncx_compared){ piece, input->rules };
        if (batch.size == PIECE_BYTES || batch.count == BATCH_PIECES)
          is_settled &= settle_batch (&batch, is_heap_alike);
        at = piece.high;
      }
  return (!batch.count || settle_batch (&batch, is_heap_alike)) && is_settled;
}
