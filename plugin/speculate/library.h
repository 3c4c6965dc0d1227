/* What speculation knows of the C library.  */

#ifndef NCX_SPECULATE_LIBRARY_H
#define NCX_SPECULATE_LIBRARY_H

#include "model/model.h"
#include "ncx-guess-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Does OP bring in something from outside the program?  */
bool ncx_op_is_input (const struct ncx_op *op);

/* Does OP call a function whose only lasting state is a stream's?  */
bool ncx_op_is_stream_call (const struct ncx_op *op);

/* Does OP print on a standard stream, and touch none of the user's memory?  */
bool ncx_op_only_prints (const struct ncx_op *op);

/* Is OP a call that keeps none of its pointers, but for its result?  */
bool ncx_op_forgets_pointers (const struct ncx_op *op);

/* Does OP find one of the thread's tables for <ctype.h>?  */
bool ncx_op_finds_locale (const struct ncx_op *op);

/* Does it do that, or is it tolower or toupper?  */
bool ncx_op_uses_ctype (const struct ncx_op *op);

/* Is VALUE the result of finding a table, or the table?  */
bool ncx_value_is_in_locale (const struct ncx_value *value);

/* The characters of OBJECT if it is a string literal, else NULL.  */
typedef const char *ncx_text_finder (const struct ncx_object *object);

/* What a call does to the user's memory.  Sets have a bit for each operand. */
struct ncx_library_call
{
  bool is_known;
  bool reads_line;  /* Into a buffer that it may allocate.  */
  bool writes_file; /* Not a standard one, so it may lie in memory.  */
  uint64_t written, streams;
};

struct ncx_library_call ncx_library_call (const struct ncx_op *call,
                                          ncx_text_finder *text_of);

/* Can VALUE be passed to the runtime as a uint64_t?  */
bool ncx_value_is_word (const struct ncx_value *value);

/* How a clone can stand in for OP, a call or a bulk operation.  */
enum ncx_imitation ncx_op_imitation (const struct ncx_op *op);

/* Does it then do exactly what OP does, so that OP can be in a slice?  */
bool ncx_op_is_imitated_exactly (const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
