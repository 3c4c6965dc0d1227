/* The plugin's arguments.  */

#ifndef NCX_OPTIONS_H
#define NCX_OPTIONS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the plugin needs to know of a target.  gcc/arguments.cc lists them.  */
struct ncx_target
{
  const char *runtime; /* The library, as the symbol that marks it says.  */
  bool is_parallel;    /* Otherwise kernels run on the calling thread.  */
  /* Every rank runs the program, and data stay spread between nests, so all
     sequential code has hooks.  */
  bool is_distributed;
  bool queues_nests; /* Nests wait within a function; see hooks/queue.cc.  */
  int nest_flags;    /* Of enum ncx_nest_flag, for every nest.  */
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
  struct ncx_target target;
  bool strict, quiet, scop, openmp, automatic;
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
