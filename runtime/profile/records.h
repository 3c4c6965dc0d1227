/* What the profile and the trace share.  */

#ifndef NCX_PROFILE_RECORDS_H
#define NCX_PROFILE_RECORDS_H

#include <jansson.h>

#include "profile/profile.h"

/* LINE as "FILE:LINE", in valid UTF-8.  */
const char *ncx_line_name (const struct ncx_line *line);

/* Give LINE's entry a KEY with VALUE, which is taken.  */
void ncx_profile_describe (struct ncx_line *line, const char *key,
                           json_t *value);

/* Each takes an array of what its ..._export gave on every rank, and returns
   the contents of the file.  */
json_t *ncx_profile_export (void);
json_t *ncx_profile_combine (json_t *ranks);
json_t *ncx_trace_export (void);
json_t *ncx_trace_combine (json_t *ranks);

void ncx_trace_start (void);

/* Nanoseconds since the library was loaded.  */
int64_t ncx_profile_elapsed (void);

#endif
