/* Without optimisation GCC calls libm, even where NCX has inlined a constant.  */
/* { dg-options "-O0" } */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" } */

#include "libm-contexts.c" /* NOLINT(bugprone-suspicious-include) */
