/* The plugin's arguments.  */

#ifndef NCX_OPTIONS_H
#define NCX_OPTIONS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum ncx_target
{
  NCX_TARGET_OPENMP,
  NCX_TARGET_MPI,
  NCX_TARGET_SERIAL
};

enum ncx_feature
{
  NCX_FEATURE_SCALARISE = 1,
  NCX_FEATURE_DEFER = 2,
  NCX_FEATURE_OVERLAP = 4,
  NCX_FEATURE_FUSE = 8,
  NCX_FEATURE_TILE = 16
};

struct ncx_options
{
  enum ncx_target target;
  bool strict, quiet, scop, automatic;
  bool vector_math;
  bool report;             /* Notes on standard error.  */
  const char *report_path; /* JSON, or NULL.  */
  const char *dot_path;    /* Graphs of tasks, or NULL.  */
  bool dump;               /* The model and the plans, as text.  */
  unsigned disabled;       /* A set of enum ncx_feature.  */
};

extern struct ncx_options ncx_options;

#ifdef __cplusplus
}
#endif

#endif
