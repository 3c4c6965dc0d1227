/* The bytes that a call may touch, with all that it calls in turn, as linear
   bounds in its arguments.  For a merge sort (int *a, int *spare, int n):

       reads and writes  [a, a + 4 n)  and  [spare, spare + 4 n)  */

#ifndef NCX_SPECULATE_RANGES_RANGES_H
#define NCX_SPECULATE_RANGES_RANGES_H

#include "model/callee.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_MAX_CALL_INPUTS = 12,
  NCX_MAX_CALL_BOUNDS = 6
};

/* What bounds are computed from.  The arguments come first.  */
struct ncx_call_input
{
  void *variable;  /* A global one, or NULL for an argument.  */
  bool is_content; /* It stands for the pointer in that, not its address.  */
  int64_t size;    /* Of the variable; 0 if unknown.  */
};

struct ncx_call_bound
{
  int64_t constant, factors[NCX_MAX_CALL_INPUTS];
};

/* The accesses through one input lie from the greatest of LOWS up to the least
   of HIGHS.  Without any, they lie anywhere in what that points into.  */
struct ncx_call_range
{
  int input;
  bool is_write;
  int low_count, high_count;
  struct ncx_call_bound lows[NCX_MAX_CALL_BOUNDS], highs[NCX_MAX_CALL_BOUNDS];
};

/* It holds no pointer into the arena.  */
struct ncx_call_ranges
{
  int input_count, range_count;
  struct ncx_call_input inputs[NCX_MAX_CALL_INPUTS];
  struct ncx_call_range ranges[2 * NCX_MAX_CALL_INPUTS];
  /* If one of these is negative, the call may touch anything.  */
  int premise_count;
  struct ncx_call_bound premises[NCX_MAX_CALL_BOUNDS];
};

/* Fill in the RANGES of CALLEE.  False if it may do more than compute,
   allocate for itself, and access memory through its inputs.  */
bool ncx_call_ranges_find (const struct ncx_callee_model *callee,
                           ncx_callee_finder *find_callee,
                           struct ncx_call_ranges *ranges);

#ifdef __cplusplus
}
#endif

#endif
