/* Stands in for the runtime, as a rank that never runs a `once' statement.  */

#include <stdbool.h>

bool ncx_once_begin (const char *file, int line);
void ncx_once_end (void);

bool
ncx_once_begin (const char *file, int line)
{
  (void) file;
  (void) line;
  return false;
}

void
ncx_once_end (void)
{
}
