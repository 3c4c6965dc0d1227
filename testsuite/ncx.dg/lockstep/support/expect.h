/* Stop the test, naming the line, unless CONDITION holds.  */

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) \
  ((condition) ? (void)0 : (fprintf (stderr, "line %d\n", __LINE__), exit (1)))
