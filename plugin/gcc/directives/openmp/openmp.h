/* --ncx-openmp takes an OpenMP program as the sequential program that it also
   is.  Its directives only say where to look for parallel loops; NCX checks
   those like any others.  */

#ifndef NCX_GCC_DIRECTIVES_OPENMP_OPENMP_H
#define NCX_GCC_DIRECTIVES_OPENMP_OPENMP_H

#include "gcc/compat.h"

/* What the search for data races needs of one directive.  */
struct ncx_openmp_construct
{
  bool starts_team;    /* It has `parallel'.  */
  bool shares_loop;    /* It has `for'.  */
  bool is_protected;   /* critical, atomic, ordered, task...  */
  bool is_undecidable; /* A clause may well remove any race.  */
  int loop_depth;      /* Loops whose counters are private.  */
  std::set<tree> privates;
};

/* directives.cc: handle #pragma omp.  */
void ncx_openmp_register_pragma ();

/* races.cc.  */

/* CONSTRUCT marks STATEMENT.  */
void ncx_openmp_note_construct (const ncx_openmp_construct &construct,
                                tree statement);
void ncx_openmp_note_threadprivate (tree variable);

/* Warn of the races in the constructs noted so far, and forget those.  */
void ncx_openmp_report_races ();

/* library.cc: give the calls of <omp.h> in FUNCTION their one-thread values.
 */
void ncx_openmp_fold_library (tree function);

#endif
