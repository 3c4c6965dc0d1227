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

/* Can VALUE be passed to the runtime as a uint64_t?  */
bool ncx_value_is_word (const struct ncx_value *value);

/* How a ghost can stand in for OP, a call or a bulk operation.  */
enum ncx_imitation ncx_op_imitation (const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
