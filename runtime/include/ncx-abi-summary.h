/* The part of the contract in ncx-abi.h that concerns calls into other files.

   A function that touches nothing but errno, what its arguments point into and
   its file's static variables gets an ELF note, which the linker gathers and
   the loader maps.  So a launch can check a callee by its address alone, in
   any module.

   So does one that also reads other variables, or calls functions of a third
   file.  Its note points to a list of those, which the launch follows.

   If the function calls libm, its note may also lead to a vector clone: see
   ncx-abi-libm.h.  */

#ifndef NCX_ABI_SUMMARY_H
#define NCX_ABI_SUMMARY_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#define NCX_NOTE_SECTION ".note.ncx"
#define NCX_NOTE_NAME "NCX"

enum
{
  NCX_NOTE_SUMMARY = 1, /* The note's type.  */
  NCX_SUMMARY_EXTENTS = 16,
  /* Beside the arguments in WRITES: it uses static variables that only its own
     file can reach, as a random generator does.  */
  NCX_SUMMARY_STATE = 1 << 16,
  /* In WRITES: data may decide which bytes it writes.  */
  NCX_SUMMARY_VARIES = 1 << 17,
  NCX_SUMMARY_ABORTS = 1 << 16, /* In READS: it has assertions.  */
  /* In READS: only the list of its needs tells all that it does.  A caller
     that allows this must heed the spans below.  */
  NCX_SUMMARY_NEEDS = 1 << 17,
  NCX_SUMMARY_SPANS = 3,
  NCX_SUMMARY_CLONE = NCX_SUMMARY_EXTENTS + 2 * NCX_SUMMARY_SPANS,
  NCX_ANY_EXTENT = 4096 /* This one, or more, says nothing.  */
};

/* A variable of SIZE bytes that a function reads.  Or, if SIZE is negative, a
 * function that it calls, which may write through the arguments in ~SIZE.  A
 * SIZE of 0 ends the list.  */
struct ncx_stored_need
{
  const void *address;
  int64_t size;
};

struct ncx_stored_summary
{
  int32_t function; /* Its distance from this member.  */
  int32_t needs;    /* Likewise, or 0.  With these it writes no variable.  */
  int32_t clone;    /* Likewise, or 0.  */
  int32_t version;  /* The NCX_ABI_VERSION of the clone.  */
  uint32_t reads, writes;                /* A bit for each argument.  */
  uint16_t extents[NCX_SUMMARY_EXTENTS]; /* The bytes from each.  */
};

/* How many bytes FUNCTION may touch from its ARGUMENT, or 0 for NCX_NONE.  It
   is -1 if that is unknown, or if FUNCTION may read through other arguments
   than READS, write through others than WRITES, or do anything else.  Any
   thread may call it.

   The variables that FUNCTION reads lie within NCX_SUMMARY_SPANS spans.  An
   ARGUMENT of NCX_SUMMARY_EXTENTS + 2 K asks for the address of span K, and
   the next for its size.  Those are 0 where others would be -1.

   NCX_SUMMARY_CLONE asks for the address of the summary if it has a clone, and
   else gives 0, whatever READS and WRITES are.  */
int64_t ncx_callee_extent (const void *function, int64_t argument,
                           int64_t reads, int64_t writes);

#ifdef __cplusplus
}
#endif

#endif
