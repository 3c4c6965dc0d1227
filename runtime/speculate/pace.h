/* Whether guessing pays, by a balance of the time that it wins and loses.  */

#ifndef NCX_SPECULATE_PACE_H
#define NCX_SPECULATE_PACE_H

#include <stdbool.h>
#include <stdint.h>

/* All times are nanoseconds.  */
struct ncx_pace
{
  int64_t trip_time; /* Of the plain loop; 0 until it has been measured.  */
  int64_t balance;
  int losses;                       /* In a row.  */
  int64_t plain_start, plain_trips; /* Of the stretch without guesses.  */
  int64_t resume_time;
  int samples, windows_to_sample;
};

/* Enter a window that ended at NOW and gained GAIN, perhaps negative.  */
void ncx_pace_settle (struct ncx_pace *pace, int64_t gain, int64_t now);

/* How many iterations to run plainly from NOW on; 0 to guess.  WAS_ENTERED
   tells that the loop was left and begun anew since the last call.  */
int64_t ncx_pace_rest (struct ncx_pace *pace, bool was_entered, int64_t now);

/* Likewise, how many executions of a block.  */
int64_t ncx_pace_rest_block (const struct ncx_pace *pace, int64_t now);

/* Do not guess for a while from NOW.  */
void ncx_pace_postpone (struct ncx_pace *pace, int64_t now);

#endif
