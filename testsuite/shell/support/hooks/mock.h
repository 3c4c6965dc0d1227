/* A stand-in for the runtime that punishes an access without a hook.  */

#ifndef MOCK_H
#define MOCK_H

#include <stddef.h>

/* Replace the object by rubbish.  Bytes come back as they are announced; a
   store that was not announced is lost at the next call.  */
void mock_spread (void *object, size_t size);

/* Fail unless just so many BYTES have come back since.  */
void mock_expect (size_t bytes, int line);

/* Code without hooks.  */
int mock_foreign_sum (const int *values, int count);

#endif
