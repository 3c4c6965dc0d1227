/* At -O3 GCC also unrolls and specialises.  */
/* { dg-options "-O3" } */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" } */

#include "libm-contexts.c" /* NOLINT(bugprone-suspicious-include) */
