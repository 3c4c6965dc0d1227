/* Without either, nothing waits.  */
/* { dg-same-as gcc } */
/* { dg-runs "--ncx-disable=fuse,tile threads=2" } */
/* { dg-profile { [.lines[] | select(.calls > 0) | .queued] == [0, 0, 0] } } */

#include "support/two-loops.h"
