/* The speed of a loop without guesses, which its windows are sized and judged
   by.  */

#ifndef NCX_SPECULATE_PLAIN_H
#define NCX_SPECULATE_PLAIN_H

#include <stdbool.h>
#include <stdint.h>

/* Zero at first.  Times are nanoseconds.  */
struct ncx_plain_loop
{
  int64_t trip_time; /* 0 until it has been measured.  */
  int64_t trips;     /* That were left to it at the last turn.  */
  int64_t hasty;     /* Those of this sample that were over too soon.  */
  int samples, windows_to_sample;
};

/* The trips that were left to PLAIN took ELAPSED.  */
void ncx_plain_learn (struct ncx_plain_loop *plain, int64_t elapsed);

/* How many trips are to be timed before the next window; mostly none.  */
int64_t ncx_plain_sample_length (struct ncx_plain_loop *plain);

#endif
