/* Without fusion, only the steps of one nest share tiles.  */
/* { dg-same-as gcc } */
/* { dg-runs "--ncx-disable=fuse threads=2" } */
/* { dg-profile { [.lines[] | select(.calls > 0) | .tiled] == [6, 0, 0] } } */

#include "support/two-loops.h"
