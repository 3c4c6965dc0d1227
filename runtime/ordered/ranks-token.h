/* The token that goes from rank to rank in the order of a loop's trips.  It
   carries the running values of the sums and of a tail that is not repeated,
   and those of the scatters' targets if they are small.  */

#ifndef NCX_ORDERED_RANKS_TOKEN_H
#define NCX_ORDERED_RANKS_TOKEN_H

#include "ordered/call.h"
#include "ordered/ranks-targets.h"

struct ncx_token;

/* A token that rank HOLDER has.  TARGETS is NULL, or current everywhere.  */
struct ncx_token *ncx_token_new (struct ncx_ordered_call *call,
                                 const struct ncx_targets *targets,
                                 int holder);

/* Give it to rank TO.  Every rank calls this, and none waits.  The receiver
   must open it before it receives any other message.  */
void ncx_token_pass (struct ncx_token *token, int to);

/* Bracket the holder's adding of terms.  Opening waits for the token, and
 * brings the values here up to date.  */
void ncx_token_open (struct ncx_token *token);
void ncx_token_close (struct ncx_token *token);

/* Give all ranks the holder's values, and free it.  Collective.  */
void ncx_token_end (struct ncx_token *token);

#endif
