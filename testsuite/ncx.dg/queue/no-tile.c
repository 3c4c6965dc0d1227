/* Without tiling, only different nests share tiles.  */
/* { dg-same-as gcc } */
/* { dg-runs "--ncx-disable=tile threads=2" } */
/* { dg-profile { [.lines[] | select(.calls > 0) | .tiled] == [0, 1, 1] } } */

#include "support/two-loops.h"
