/* The part of the contract in ncx-abi.h that serves `speculate' and `tasks'.

   A slice is a costly piece of code with one way in and one way out.  The
   clone is a copy of the loop that changes nothing: threads run it ahead, and
   record what slices compute.  The user's loop always runs, and skips a slice
   only if a record was made from the very same inputs and memory:

       state.is_open = 0, state.was_entered = 1;
       for (...)
         {
           if (--state.countdown < 0)
             ncx_guess_advance (&state, plan, clone, <variables>, file, line);
           if (state.is_open && ncx_guess_take (&state, 0, <inputs>))
             <take the outputs>;
           else
             <slice 0>;
         }  */

#ifndef NCX_GUESS_ABI_H
#define NCX_GUESS_ABI_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_MAX_SLICES = 8,
  NCX_MAX_WATCHED = 8,
  NCX_MAX_BRANCHES = 16,
  NCX_MAX_SLICE_VALUES = 32 /* Inputs, and likewise outputs.  */
};

struct ncx_slice_shape
{
  uint8_t input_count, output_count;
  uint8_t is_floating; /* Depends on, and changes, the floating-point state. */
  uint8_t needs;       /* A bit for each slice that its inputs come from.  */
  uint8_t is_mirrored; /* See struct ncx_mirror_entry.  */
  /* It calls clones of functions, whose own variables are mirrored too.  */
  uint8_t calls_clones;
};

/* The slices of a region, and what tells the runtime which guesses are worth
   making.  Sets of slices have a bit for each.  */
struct ncx_guess_plan
{
  uint8_t is_block; /* Not a loop: threads share out slices, not trips.  */
  uint8_t slice_count;
  struct ncx_slice_shape slices[NCX_MAX_SLICES];
  uint8_t touching; /* The slices that access memory.  */

  /* In a loop.  */
  uint8_t carried; /* The slices that later trips of their own wait for.  */
  uint8_t delay;   /* d0 if trips do wait, in 255ths of a trip.  */
  /* Of the fixed distances between slices: the greatest common divisor, and
     the least.  Below 2 if they do not help.  */
  uint8_t chains, reach;

  uint8_t left; /* The slices that the user's code never skips.  */

  /* In a block.  */
  uint8_t certain; /* The slices that no unseen effect can come before.  */
  uint8_t branch_needs[NCX_MAX_BRANCHES]; /* The slices that decide each.  */
};

/* One for each region and thread, zero at first.  */
struct ncx_guess_state
{
  int64_t countdown, is_open, was_entered;
  struct ncx_window_of_guesses *window;
  /* An address at which the user's loop has stored through each watched
     pointer, or 0; see ncx_clone_find_block.  */
  uintptr_t stores[NCX_MAX_WATCHED];
};

/* NCX_MIN_WORK.  A loop that cannot gain guesses only if this is 0.  */
extern int64_t ncx_guess_floor;

struct ncx_clone;
typedef void ncx_clone_code (const void *args, struct ncx_clone *clone);

/* An iteration begins.  Not collective, and any thread may call it.  */
void ncx_guess_advance (struct ncx_guess_state *state,
                        const struct ncx_guess_plan *plan,
                        ncx_clone_code *code, const void *args,
                        const char *file, int line);

/* If SLICE was run on the inputs in VALUES, make its stores, put its outputs
   in VALUES and return true.  */
bool ncx_guess_take (struct ncx_guess_state *state, int slice,
                     uint64_t *values);

/* The rest is called by clones, and need not return.  */

void ncx_clone_step (struct ncx_clone *clone);

/* Should the clone run SLICE on the inputs in VALUES, and then pass its
   outputs to ncx_clone_end?  If not, VALUES receives a guess at them.  */
bool ncx_clone_begin (struct ncx_clone *clone, int slice, uint64_t *values);
void ncx_clone_end (struct ncx_clone *clone, int slice,
                    const uint64_t *values);

/* Which way to go at BRANCH of a block, whose test gave TRUTH.  Branches are
   numbered in the order of the code.  */
bool ncx_clone_branch (struct ncx_clone *clone, int branch, bool truth);

/* Memory as the clone's own stores have left it.  SIZE is 1, 2, 4 or 8.  */
uint64_t ncx_clone_load (struct ncx_clone *clone, const void *address,
                         size_t size);
void ncx_clone_store (struct ncx_clone *clone, void *address, size_t size,
                      uint64_t bits);

/* A slice that accesses memory in its loops or callees works on a mirror of
   each page that it touches, so that a byte is logged only once.  Each byte
   has a state.  A struct ncx_clone starts with a
   table of these entries, in which generated code looks before it calls the
   two functions above:

       entry = entries[address / NCX_MIRROR_PAGE % NCX_MIRROR_ENTRIES];
       byte = address + entry.shift;
       if (<the access is aligned, and in the page entry.readable>
           && !(byte[NCX_TO_STATE] & NCX_BYTE_UNKNOWN))
         value = *byte;  */
struct ncx_mirror_entry
{
  uintptr_t readable, writable, shift;
  struct ncx_mirror_page *pages; /* All that belong to the entry.  */
};

enum
{
  NCX_MIRROR_PAGE = 512,
  NCX_MIRROR_ENTRIES = 512,
  NCX_MIRROR_PAGES = 1 << 14,
  /* From a byte to its state, which is in another set of the cache.  */
  NCX_TO_STATE = NCX_MIRROR_PAGES * NCX_MIRROR_PAGE + 2048,
  NCX_BYTE_UNKNOWN = 1,
  NCX_BYTE_WRITTEN = 2,
  NCX_MAX_PINS = 15
};

/* Some bytes may be pinned: mirrored in one piece when the slice starts, so
   that an access to them needs no entry.  */
struct ncx_mirror_pin
{
  uintptr_t start, shift;
};

struct ncx_mirror_table
{
  struct ncx_mirror_entry entries[NCX_MIRROR_ENTRIES];
  struct ncx_mirror_pin pins[NCX_MAX_PINS];
};

/* The trip is about to change what slices read without a log.  The user's code
   clears is_open there.  */
void ncx_clone_close (struct ncx_clone *clone);

/* A clone may read without a log what it finds apart from all that the region
   writes, until it has once doubted that.  Doubting ends it.  */
bool ncx_clone_may_assume_apart (struct ncx_clone *clone);
void ncx_clone_doubt (struct ncx_clone *clone);

/* Put in BOUNDS the start and the size of the storage that subscripts of
   POINTER are taken to stay in.  If it may be an offset pointer, it has a
   number among the WATCHED, and no guess is kept once the user's loop has
   stored elsewhere through it.  Otherwise that is NCX_NONE.  */
void ncx_clone_find_block (struct ncx_clone *clone, const void *pointer,
                           int watched, uint64_t *bounds);

/* The functions of the C library that a clone can imitate.  They may read its
   own variables.  */
enum ncx_imitation
{
  NCX_IMITATE_NOTHING, /* It ends the clone.  */
  NCX_IMITATE_MEMMOVE,
  NCX_IMITATE_MEMSET,
  NCX_IMITATE_STRLEN,
  NCX_IMITATE_GETC,
  NCX_IMITATE_GETCHAR,
  NCX_IMITATE_FGETS,
  NCX_IMITATE_FREAD,
  NCX_IMITATE_GETLINE,
  NCX_IMITATE_GETDELIM,
  NCX_IMITATE_READ,
  NCX_IMITATE_SCANF,
  NCX_IMITATE_FSCANF,
  NCX_IMITATE_SSCANF,
  NCX_IMITATE_STRTOL,
  NCX_IMITATE_STRTOUL,
  NCX_IMITATE_STRTOD,
  NCX_IMITATE_ATOL,
  NCX_IMITATE_ATOF,
  NCX_IMITATE_STRCHR,
  NCX_IMITATE_STRCSPN,
  NCX_IMITATE_STRCMP,
  NCX_IMITATE_STRNCMP,
  NCX_IMITATE_MEMCMP,
  NCX_IMITATE_FETCH, /* memmove, into a variable of the clone's own.  */
  NCX_IMITATE_PIN,   /* A count of variables, and the address and size of each.
                      */
  NCX_IMITATE_STRCPY,
  NCX_IMITATE_SPRINTF,
  NCX_IMITATE_SNPRINTF,
  NCX_IMITATE_STRTOK,
  NCX_IMITATE_STRTOK_R,
  NCX_IMITATE_TOLOWER,
  NCX_IMITATE_TOUPPER,
  NCX_IMITATE_RANDOM,
  NCX_IMITATE_RAND_R,
  NCX_IMITATE_DRAND48,
  NCX_IMITATE_LRAND48
};

uint64_t ncx_clone_imitate (struct ncx_clone *clone, int function,
                            const uint64_t *arguments);

#ifdef __cplusplus
}
#endif

#endif
