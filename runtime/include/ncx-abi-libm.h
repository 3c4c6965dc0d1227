/* The part of the contract in ncx-abi.h for kernels that run a strip of
   iterations together, and call libm for all of them at once.  Any thread may
   call these functions, and none communicates.

   Iteration K of a strip is its lane K.  A row is an array with one value for
   each lane that has reached some place in the loop's body.  Where that is not
   every lane, a list gives the lane of each value; otherwise the list is null.

   Calls are made out of order, so each has a rank, its place in the source's
   order.  At the end of the strip, errno is what the last call to fail in
   that order left there.  */

#ifndef NCX_ABI_LIBM_H
#define NCX_ABI_LIBM_H

#include "ncx-abi-summary.h"

#ifdef __cplusplus
extern "C" {
#endif

enum ncx_libm_function
{
  NCX_LIBM_EXP,
  NCX_LIBM_LOG,
  NCX_LIBM_SQRT,
  NCX_LIBM_FLOOR,
  NCX_LIBM_CEIL,
  NCX_LIBM_TRUNC,
  NCX_LIBM_ROUND,
  NCX_LIBM_POW, /* This and the next two have a second argument.  */
  NCX_LIBM_FMIN,
  NCX_LIBM_FMAX,
  NCX_LIBM_FLOAT, /* Added to one of the above, for its form in float.  */
  NCX_LIBM_FUNCTIONS = 2 * NCX_LIBM_FLOAT
};

enum
{
  /* The lanes of a full strip are a power of two within these limits.  */
  NCX_MIN_LANES = 16,
  NCX_MAX_LANES = 64,
  /* A row takes this many bytes for each lane of a full strip, even if it
     holds floats, and is aligned for any vector.  */
  NCX_ROW_BYTES_PER_LANE = 8,
  NCX_ROW_ALIGNMENT = 64
};

struct ncx_libm_strip
{
  int *error; /* The thread's errno.  */
  /* The kernel adds one whenever lanes go round an inner loop.  */
  int64_t round;
  int64_t lanes, width;
  const uint32_t *trips;
  void (*unit) (void); /* The runtime's, once the strip may use vectors.  */
  /* The last call to fail so far, and what it put in errno.  */
  struct
  {
    int64_t lane, round, rank;
    int value;
  } failure;
};

/* Is a loop of TRIPS iterations faster in strips, on this processor, with this
   libm and in the present rounding mode?  The results are the same.  */
bool ncx_strips_pay (int64_t trips);

/* Begin a strip of at most LANES iterations, in a kernel whose vectors hold
   WIDTH values.  TRIPS has the iteration of each lane, or is null if they
   ascend.  Until the strip ends, errno is 0 between calls.  */
void ncx_strip_begin (struct ncx_libm_strip *strip, int64_t lanes,
                      int64_t width, const uint32_t *trips);
void ncx_strip_end (struct ncx_libm_strip *strip);

/* Fill ROW_COUNT adjacent ROWS, of COUNT values of SIZE bytes, to a multiple
   of WIDTH with copies of the last value.  Computing with those raises no flag
   that the program would not.  */
void ncx_strip_pad (const struct ncx_libm_strip *strip, void *rows,
                    int64_t row_count, int64_t count, int64_t size,
                    int64_t width);

/* Replace each of the COUNT values of ROW_COUNT adjacent ROWS by what libm's
   FUNCTION gives for it, and pad the rows.  As many rows of second arguments
   follow, if it has them.  RANKS has an unaligned int32_t for each row.  */
void ncx_strip_call (struct ncx_libm_strip *strip, int64_t function,
                     void *rows, int64_t row_count, int64_t count,
                     const int32_t *list, const void *ranks);

/* The kernel has made the call of RANK itself, for the values from FIRST up to
   END of LIST, and it has set errno.  */
void ncx_strip_note_failure (struct ncx_libm_strip *strip, int64_t rank,
                             const int32_t *list, int64_t first, int64_t end);

/* A vector clone makes a strip of calls of one function.  Argument K of each
   is in row K + 1, and the result goes to row 0.  These rows have 8 bytes for
   each of NCX_MAX_LANES calls, whatever their types.

   A clone takes for granted that what one call writes through a pointer, it
   does not reach through another, as far as the summary has both extents.  */

enum
{
  NCX_CLONE_ROW_BYTES = NCX_MAX_LANES * NCX_ROW_BYTES_PER_LANE
};

/* The functions above, in their order.  A clone is given them, because its
   object may be linked without the runtime.  */
enum ncx_strip_entry
{
  NCX_STRIP_BEGIN,
  NCX_STRIP_END,
  NCX_STRIP_PAD,
  NCX_STRIP_CALL,
  NCX_STRIP_NOTE_FAILURE,
  NCX_STRIP_ENTRIES
};

struct ncx_clone_calls
{
  void (*const *entries) (void);
  char *rows;            /* From the first call's element.  */
  const uint32_t *order; /* As the TRIPS of ncx_strip_begin.  */
  int64_t count;         /* In: the calls left.  Out: those that it made.  */
  int64_t failed;        /* Out: the one that has set errno, if any has.  */
};

typedef void ncx_vector_clone (struct ncx_clone_calls *calls);

/* Have the clone of SUMMARY make the call of RANK for the COUNT values of
   LIST, with ROWS.  False, with nothing done, if SUMMARY is null or the clone
   does not suit these calls.  */
bool ncx_strip_call_clone (struct ncx_libm_strip *strip,
                           const struct ncx_stored_summary *summary,
                           void *rows, int64_t count, const int32_t *list,
                           int64_t rank);

#ifdef __cplusplus
}
#endif

#endif
