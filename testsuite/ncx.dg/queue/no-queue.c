/* Without either, nothing waits.  */
/* { dg-same-as gcc } */
/* { dg-runs "--ncx-disable=fuse,tile threads=2" } */
/* { dg-profile { [.lines[].queued] == [0, 0, 0] } } */

#include "support/two-loops.h"
