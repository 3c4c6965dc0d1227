/* The contract between generated code and the runtime.  Users never include
   it.  Objects of another NCX_ABI_VERSION must be compiled again.

   The compiler turns a loop nest into a kernel and a description of what the
   kernel touches.  The runtime decides whether that is safe, and where it
   runs.  The user's loop stays behind the call and carries on from wherever
   the kernel stopped, so declining a nest is always correct:

       count = <trips of the loop>;
       if (count > 0 && work >= ncx_launch_floor
           && ncx_nest_run (&state, &nest, kernel, args, results, work))
         <advance the loop's variables by count trips, and take results>;
       <the user's loop>  */

#ifndef NCX_ABI_H
#define NCX_ABI_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_ABI_VERSION = 4,
  NCX_NONE = -1,        /* An index that names nothing.  */
  NCX_MAX_BOX_RANK = 3, /* Loops of one nest that can be split.  */
  NCX_MAX_AXES = 64,
  NCX_MAX_FACTORS = 4,
  NCX_MAX_FIELD_RANK = 8,
  NCX_TERM_CAPACITY = 512
};

/* Forms: integers that are affine in the axes once the arguments are known. */

/* CONSTANT times the arguments named by FACTOR times the value of AXIS.
   Unused entries are NCX_NONE.  */
struct ncx_term
{
  int64_t constant;
  int16_t factor[NCX_MAX_FACTORS];
  int32_t axis;
};

/* The sum of COUNT consecutive terms; zero if there are none.  The part
   without axes is computed modulo 2^64.  */
struct ncx_form
{
  int32_t first, count;
};

/* An axis is an integer that varies within the nest.  Its forms A, B and C
   mention earlier axes only.  */
enum ncx_axis_kind
{
  /* A loop's counter: A <= x and x * C <= B.  C has no axes; the nest is
     unsafe if it is not positive.  */
  NCX_AXIS_LOOP,
  NCX_AXIS_RANGE,  /* Anything from A to B.  */
  NCX_AXIS_MOD,    /* A % B as in C.  B has no axes, and may be zero.  */
  NCX_AXIS_DIV,    /* A / B, likewise.  */
  NCX_AXIS_MIN,    /* The lesser of A and B.  */
  NCX_AXIS_MAX,    /* The greater.  */
  NCX_AXIS_CHOICE, /* Either A or B.  */
  NCX_AXIS_SELECT, /* A if C, which has no axes, is not zero; else B.  */
  NCX_AXIS_FIT,    /* A where B <= A <= C, else anything from B to C.  */
  /* What the read ACCESS finds.  The pairs ensure that the nest leaves that
     memory alone.  A conditional read's address need not be mapped.  */
  NCX_AXIS_LOAD_SIGNED,
  NCX_AXIS_LOAD_UNSIGNED,
  NCX_AXIS_LOAD_POINTER,
  NCX_AXIS_UNKNOWN
};

struct ncx_axis
{
  int32_t kind;
  int32_t loop; /* The innermost loop axis around it, or NCX_NONE.  */
  int32_t access;
  struct ncx_form a, b, c;
};

enum ncx_access_flag
{
  NCX_ACCESS_WRITE = 1,
  /* Some points of its loops skip it, so its form may reach outside the
     object.  Otherwise it happens at every point.  */
  NCX_ACCESS_CONDITIONAL = 2,
  /* The address derives from the pointer ANCHOR, which may lie any distance
     from the object unless OBJECT_SIZE is given.  */
  NCX_ACCESS_ANCHORED = 4,
  /* Made by the caller before or after the kernel: it is in pairs, but needs
     no communication.  */
  NCX_ACCESS_HOISTED = 8,
  /* The one access of its group, to each row of a table of pointers.  The
     kernel takes the rows to lie end to end, from the table's address.  */
  NCX_ACCESS_ROWS = 1 << 12,
  /* A read of bytes that are only stored again, or that include padding.  The
     program need not have set them.  */
  NCX_ACCESS_COPIED = 16,
  /* A write that is sure to set every bit, at every point of its loops.  */
  NCX_ACCESS_OVERWRITES = 32,
  /* In an NCX_NEST_UPDATES nest: the read and the write of its target, the
     read of its source, and any other in or after the inner loop.  */
  NCX_ACCESS_TARGET = 1 << 8,
  NCX_ACCESS_SOURCE = 1 << 9,
  NCX_ACCESS_LATE = 1 << 10
};

struct ncx_access
{
  struct ncx_form address, size; /* In bytes.  */
  struct ncx_form anchor;        /* No axes.  */
  int64_t object_size; /* If positive, the object is this much from ANCHOR.  */
  int32_t loop;  /* The innermost loop axis around it; NCX_NONE if hoisted.  */
  int32_t group; /* The group that redirects it, or NCX_NONE.  */
  int32_t flags;
  int32_t line;
  /* If positive, argument WITNESS - 1 is what a dry run has found for ANCHOR;
     see ncx-abi-witness.h.  */
  int64_t witness;
  /* If positive, a point makes it after the accesses with a lower positive
     order.  */
  int64_t order;
};

/* LOW <= VALUE <= HIGH at every point of LOOP (once, for NCX_NONE).  */
struct ncx_guard
{
  struct ncx_form value, low, high;
  int32_t loop;
  int32_t line;
};

/* Two accesses, perhaps the same one, that the compiler could not tell apart.

   If LEVELS is zero they must share no byte at all.  Otherwise, for each loop
   axis L whose bit is set, they must share no byte at any two points that
   differ in L and agree in the loop axes around L.  The levels in PROVED are
   known to hold provided that the GUARD_COUNT guards from FIRST_GUARD do.  */
struct ncx_pair
{
  uint64_t levels, proved;
  int32_t first, second;
  int32_t first_guard, guard_count;
};

/* How the partial values of a result or of a group are put together.  */
enum ncx_merge
{
  /* Integers, modulo 2^64.  */
  NCX_MERGE_ADD,
  NCX_MERGE_MULTIPLY,
  NCX_MERGE_AND,
  NCX_MERGE_OR,
  NCX_MERGE_XOR,
  NCX_MERGE_MIN_SIGNED,
  NCX_MERGE_MAX_SIGNED,
  NCX_MERGE_MIN_UNSIGNED,
  NCX_MERGE_MAX_UNSIGNED,
  /* A floating sum, whose terms come through a struct ncx_terms.  */
  NCX_MERGE_SUM,
  /* The value with the highest stamp.  */
  NCX_MERGE_LAST,
  /* Of two stamped values, the later replaces the earlier if it compares with
     it as TAKE says, or if the earlier is a NaN.  */
  NCX_MERGE_BEST_SIGNED,
  NCX_MERGE_BEST_UNSIGNED,
  NCX_MERGE_BEST_REAL,
  /* Goes wherever the result LEADER goes: the index of a maximum.  */
  NCX_MERGE_FOLLOW,
  /* Groups only: nothing is merged, and nothing is copied in.  */
  NCX_MERGE_SCRATCH
};

enum ncx_outcome
{
  NCX_LESS = 1,
  NCX_EQUAL = 2,
  NCX_GREATER = 4,
  /* Only in an NCX_NEST_ORDERED nest, where a value that has RESTARTED always
     replaces what came before.  */
  NCX_UNORDERED = 8,
  /* No outcome: the result is a long double, as are the terms of a sum.  */
  NCX_LONG_DOUBLE = 16
};

/* A scalar that the nest computes.  */
struct ncx_result_rule
{
  int32_t merge;
  int32_t take;   /* A set of enum ncx_outcome.  */
  int32_t leader; /* For NCX_MERGE_FOLLOW.  */
  int32_t terms;  /* For NCX_MERGE_SUM: which of the piece's buffers.  */
};

/* Accesses that go to a worker's own copy of the bytes they span.  A copy
   starts as the identity of MERGE, and is merged into the array at the end.
   NCX_MERGE_SUM has no copy: its terms come with their places.  */
struct ncx_group
{
  int32_t merge;
  int32_t element_size;
  int32_t terms; /* As in struct ncx_result_rule.  */
};

enum ncx_nest_flag
{
  /* Has a floating sum: if safe, the kernel must run, however small.  */
  NCX_NEST_REORDERS = 1,
  /* Pieces must be contiguous, and be merged from first to last.  */
  NCX_NEST_ORDERED = 2,
  NCX_NEST_SETS_ERRNO = 4,
  /* Iterations may differ widely in cost, so WORK is only a guess.  */
  NCX_NEST_UNEVEN = 8,
  /* Stores or yields addresses, which mean nothing on another rank.  */
  NCX_NEST_ADDRESSES = 16,
  /* Calls code that may touch anything, on the user's word.  */
  NCX_NEST_OPAQUE = 32,
  /* Marked `independent': footprints of distinct iterations may overlap.  */
  NCX_NEST_TRUSTED = 64,
  NCX_NEST_SERIAL = 128,     /* --ncx-target=serial: use one thread.  */
  NCX_NEST_NO_DEFER = 256,   /* --ncx-disable=defer.  */
  NCX_NEST_NO_OVERLAP = 512, /* --ncx-disable=overlap.  */
  NCX_NEST_NO_FUSE = 1024,   /* --ncx-disable=fuse.  */
  NCX_NEST_NO_TILE = 2048,   /* --ncx-disable=tile.  */
  /* The kernel can take every Nth trip of its outermost loop.  */
  NCX_NEST_STRIDED = 4096,
  /* Its box is far longer than the loop, whose end is found on the way.  */
  NCX_NEST_UNCOUNTED = 32768,
  /* The piece's shifts go on after the groups, with one for each access.  The
     kernel adds to each anchored access that of any with the same anchor.  */
  NCX_NEST_MOVABLE = 65536,
  /* One loop that runs in vectors, so NCX_LIGHT_FACTOR times the least work
     still is too little to share among threads.  */
  NCX_NEST_LIGHT = 1 << 20,
  /* In place of NCX_NEST_ADDRESSES: stores only pointers that it makes from
     its arguments.  */
  NCX_NEST_PASSES_POINTERS = 1 << 23,
  /* The kernel takes a strip of points at a time, as in ncx-abi-libm.h, so a
     piece of a few points costs as much as a whole strip.  */
  NCX_NEST_IN_STRIPS = 1 << 24,
  /* The box has rows and columns, and a point must follow the earlier points
     of its row, and those of earlier rows up to SKEW columns ahead.  So a pair
     may meet at level 0 in that direction.  An access outside the loop over
     the columns counts as made in the first, unless its pairs have no levels.
   */
  NCX_NEST_WAVEFRONT = 1 << 13,
  /* A rank-1 update.  Its one inner loop does only `target[j] -= factor *
     source[j]' in float or double, or `+=' with the second flag.  */
  NCX_NEST_UPDATES = 1 << 26,
  NCX_NEST_ADDS_PRODUCTS = 1 << 27,
  /* It has several assertions, or calls a function of another file, which may
     have.  Either comes with NCX_NEST_SETS_ERRNO.  */
  NCX_NEST_ASSERTS = 1 << 28,
  NCX_NEST_CALLS_OTHER_FILES = 1 << 25
};

enum
{
  NCX_LIGHT_FACTOR = 4
};

/* COUNT entries, OFFSET bytes from the start of the struct ncx_nest.  */
struct ncx_table
{
  int32_t offset, count;
};

/* The read-only description of a nest.  Its tables follow it in memory.  */
struct ncx_nest
{
  int32_t version;
  int32_t flags;
  int32_t line;
  /* The first BOX_RANK axes are perfectly nested loops that start at 0 and
     whose B has no axes.  The kernel runs any box of them.  */
  int32_t box_rank;
  /* Forms use only the first KEY_COUNT of the ARG_COUNT arguments.  */
  int32_t key_count, arg_count;
  /* The first NEST_GUARD_COUNT guards must hold for the forms to be true.  */
  int32_t nest_guard_count;
  int32_t term_buffer_count;
  /* If positive, the kernel never calls ncx_terms_flush, and adds at most
     this many terms to a buffer per point: boxes must be small enough.  */
  int32_t terms_per_point;
  int16_t skew, row_state_size; /* Of an NCX_NEST_WAVEFRONT.  */
  /* Bit K is set if argument K is a number, which all ranks should share.  */
  uint64_t plain_args;
  struct ncx_table file; /* Of char, with its final NUL.  */
  struct ncx_table terms, axes;
  struct ncx_table accesses; /* Every shared access.  */
  struct ncx_table guards, pairs, results, groups;
};

/* A result, or one piece's partial value of it.  Integers are extended to 64
   bits and floats to double; NCX_MERGE_LAST and NCX_MERGE_FOLLOW move all of
   BYTES.  */
struct ncx_result
{
  union
  {
    int64_t integer;
    double real;
    unsigned char bytes[32];
  } value;
  /* One more than the row-major position, in the whole nest's box, of the
     point that set the value; 0 if none did.  An initial value has -1 if the
     partial values have yet to be compared with it.  */
  int64_t stamp;
  int64_t restarted; /* The piece met a NaN; see NCX_UNORDERED.  */
};

/* Terms of a floating sum that the runtime has yet to add.  A long double
   takes two entries, the first of which has its place.  The kernel appends.
   The runtime may keep its accumulator behind this struct.  */
struct ncx_terms
{
  int64_t count;
  double term[NCX_TERM_CAPACITY];
  void *place[NCX_TERM_CAPACITY]; /* For a group: the element to add to.  */
};

/* A nonempty box: FIRST[d] <= counter d < END[d].  */
struct ncx_box
{
  int64_t first[NCX_MAX_BOX_RANK], end[NCX_MAX_BOX_RANK];
};

/* One call of a kernel.  */
struct ncx_piece
{
  struct ncx_box box;
  struct ncx_result *results; /* Out: for this box, bar floating sums.  */
  const int64_t *shifts;      /* Per group: own copy minus array, in bytes.  */
  struct ncx_terms *const *terms;
  int64_t step; /* Of the first counter; 1 unless NCX_NEST_STRIDED.  */
  /* Unless these are NULL, an update skips its inner loop, which must have
     trips.  If the Kth trip of the piece comes to it, it stores the factor in
     FACTORS[K] and sets REACHED[K].  */
  void *factors;
  bool *reached;
  /* ROW_STATE_SIZE bytes for each row of the nest, in which the kernel keeps
     the scalars that pass from one piece of a row to the next.  */
  char *row_states;
};

typedef void ncx_kernel (const int64_t *args, const struct ncx_piece *piece);

/* Nests with less work than this are not worth a call, unless they reorder. */
extern int64_t ncx_launch_floor;

/* Run all of NEST and return true, or do nothing and return false.  *STATE
   starts as NULL and is the runtime's, per nest.  RESULTS holds the initial
   values, and receives the final ones.  WORK estimates the
   operations in the nest.  Any thread may call it, also from a kernel; under
   MPI it is collective on the main thread.  */
bool ncx_nest_run (void **state, const struct ncx_nest *nest,
                   ncx_kernel *kernel, const int64_t *args,
                   struct ncx_result *results, int64_t work);

/* Add the terms and set COUNT to zero.  Called by kernels.  */
void ncx_terms_flush (struct ncx_terms *terms);

/* End the program, whose access at LINE lies outside the rows that its
   reduction names.  Called by kernels.  */
void ncx_rows_overrun (const char *file, int line);

/* ADDRESS if SIZE bytes there can be read, and written if WRITE; otherwise
   zeroed scratch of the calling thread.  It lets generated code fetch ahead a
   scalar of at most 32 bytes that the loop might never reach.  */
void *ncx_address_probe (void *address, size_t size, bool write);

enum ncx_distribution
{
  NCX_WHOLE,
  NCX_BLOCK,
  NCX_CYCLIC
};

struct ncx_dimension
{
  int64_t extent;
  int64_t distribution;
  int64_t cycle; /* The K of cyclic(K).  */
};

/* #pragma ncx field, for one array.  Bad extents end the program with a
   message.  A field whose elements hold addresses is never spread out.  */
void ncx_field_declare (void *base, size_t element_size, bool holds_addresses,
                        int rank, const struct ncx_dimension *dimensions,
                        const char *file, int line);

/* The rest is for the mpi target.  All of it is collective on the main
   thread, and does nothing on other threads or inside a kernel.  */

/* Each access of in-order code has a window, zero at first, in which it may
   go ahead without asking.  The runtime shuts windows when that ends:

       if ((uintptr_t) p - window.start >= window.length)
         ncx_touch (&window, p, sizeof *p, false);
       x = *p;  */
struct ncx_window
{
  uintptr_t start, length;
};

/* While this is false, sequential code may run without any hooks.  It becomes
   true only within a call of the runtime.  */
extern bool ncx_hooks_are_on;

/* Code with hooks takes one off this for each window test.  When it is
   negative, the code should soon call ncx_hooks_review, which returns whether
   hooks are still needed.  Neither is collective.  */
extern __thread int64_t ncx_hook_credit
    __attribute__ ((tls_model ("initial-exec")));
bool ncx_hooks_review (void);

/* Make SIZE bytes at ADDRESS current on every rank, which is about to read
   them or, if WRITE, to store the same value there.  WINDOW may be NULL, and
   need not have been tested.  The windows of the few accesses of one statement
   can be open together.  */
void ncx_touch (struct ncx_window *window, const void *address, size_t size,
                bool write);

/* Before a call that may read or write all of the object at ADDRESS.  */
void ncx_touch_object (const void *address, const char *file, int line);

/* Before a call that may read or write anything.  */
void ncx_touch_all (const char *file, int line);

/* Before vprintf and its like.  */
void ncx_touch_format (const char *format, va_list arguments, const char *file,
                       int line);

/* Before memcpy, memmove or memset.  They return the size that the call
   itself must then be given: zero if they have done its work.  */
size_t ncx_stream_copy (void *to, const void *from, size_t size,
                        const char *file, int line);
size_t ncx_stream_fill (void *to, int byte, size_t size, const char *file,
                        int line);

/* Before a call of the C library in which ranks may communicate.  */
void ncx_call_note (const char *file, int line);

/* FUNCTION announces its own accesses.  Not collective.  */
void ncx_callee_register (const void *function);

/* A static variable has SIZE bytes at BASE.  Not collective.  */
void ncx_variable_register (const void *base, size_t size);

/* Before a call of code that announces nothing: all is made whole.  For a call
   through a pointer, nothing is done if CALLEE was registered, except that it
   is stored in *KNOWN.  For other calls both are NULL.  */
void ncx_foreign_call (const void **known, const void *callee,
                       const char *file, int line);

/* Whom code with hooks has called last: a pointer's value, or for a direct
   call 1 if the callee has hooks and otherwise NULL.  */
extern __thread const void *ncx_callee;

/* It rises whenever data may come to be spread.  */
extern int64_t ncx_spreads;

/* Before a function returns in which ncx_spreads rose.  CALLEE is what
   ncx_callee was on entry; unless that has hooks, all is made whole.  */
void ncx_return (const void *callee, const char *file, int line);

/* #pragma ncx once:

       if (ncx_once_begin (file, line))
         statement;
       ncx_once_end ();
       ncx_once_share (&var, sizeof var);  */
bool ncx_once_begin (const char *file, int line);
void ncx_once_end (void);
void ncx_once_share (void *address, size_t size);

#ifdef __cplusplus
}
#endif

#endif
