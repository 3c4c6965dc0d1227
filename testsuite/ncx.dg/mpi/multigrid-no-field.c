/* Without fields, each level keeps the homes that its first nest gave it, and
   the V-cycles send no more than they do on fields.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=4 threads=1" } */
/* { dg-profile { [.lines[] | select(.calls > 0)] | all(.spread == .calls) and (map(.bytes) | add) < 920000 } } */

#define NO_FIELD
#include "multigrid.c" /* NOLINT(bugprone-suspicious-include) */
