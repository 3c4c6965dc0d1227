/* From -fplugin-arg-ncx-KEY[=VALUE] to ncx_options.  Messages spell an option
   as the driver does.  */

#include "gcc/arguments.h"

#include "model/verify.h"
#include "ncx-abi.h"
#include "options.h"
#include "gcc/spelling.h"

enum option_kind
{
  OPTION_TARGET,
  OPTION_STRICT,
  OPTION_QUIET,
  OPTION_SCOP,
  OPTION_OPENMP,
  OPTION_AUTO,
  OPTION_REPORT,
  OPTION_DOT,
  OPTION_DUMP,
  OPTION_VECTOR_MATH,
  OPTION_DISABLE
};

static const ncx_word options[] = {
  { "--ncx-target", OPTION_TARGET },
  { "--ncx-strict", OPTION_STRICT },
  { "--ncx-quiet", OPTION_QUIET },
  { "--ncx-scop", OPTION_SCOP },
  { "--ncx-openmp", OPTION_OPENMP },
  { "--ncx-auto", OPTION_AUTO },
  { "--ncx-report", OPTION_REPORT },
  { "--ncx-vector-math", OPTION_VECTOR_MATH },
  { "--ncx-dot", OPTION_DOT },
  { "--ncx-dump", OPTION_DUMP },
  { "--ncx-disable", OPTION_DISABLE },
  {},
};

/* The first is the default.  */
static const ncx_target targets[] = {
  /* Runtime, parallel, distributed, queues, flags.  */
  { "threads", true, false, true, 0 },
  { "mpi", true, true, false, NCX_NEST_STRIDED },
  { "threads", false, false, false, NCX_NEST_SERIAL },
};

static const ncx_word target_names[]
    = { { "openmp", 0 }, { "mpi", 1 }, { "serial", 2 }, {} };

struct ncx_options ncx_options;

static const ncx_word features[] = {
  { "scalarise", NCX_FEATURE_SCALARISE }, { "defer", NCX_FEATURE_DEFER },
  { "overlap", NCX_FEATURE_OVERLAP },     { "fuse", NCX_FEATURE_FUSE },
  { "tile", NCX_FEATURE_TILE },           {},
};

static bool
has_value (const char *name, const char *value)
{
  if (value && *value)
    return true;
  error_at (UNKNOWN_LOCATION, "%qs needs a value after %<=%>", name);
  return false;
}

static void
read_flag (bool *flag, const char *name, const char *value)
{
  if (value)
    error_at (UNKNOWN_LOCATION, "%qs takes no value", name);
  *flag = true;
}

static void
read_target (const char *name, const char *value)
{
  if (!has_value (name, value))
    return;
  if (const ncx_word *target
      = ncx_word_find (target_names, value, "NCX target", UNKNOWN_LOCATION))
    ncx_options.target = targets[target->value];
}

static void
read_report (const char *name, const char *value)
{
  if (!value)
    ncx_options.report = true;
  else if (has_value (name, value))
    ncx_options.report_path = value;
}

static void
read_dump (const char *value)
{
  static const ncx_word kinds[] = { { "steps", 0 }, {} };
  ncx_options.dump = true;
  if (value && ncx_word_find (kinds, value, "NCX dump", UNKNOWN_LOCATION))
    ncx_step_checks.dump = stderr;
}

static void
read_disable (const char *name, const char *value)
{
  if (!has_value (name, value))
    return;
  std::string list = value;
  for (char *rest = &list[0]; rest;)
    if (const ncx_word *feature = ncx_word_find (
            features, strsep (&rest, ","), "NCX feature", UNKNOWN_LOCATION))
      ncx_options.disabled |= feature->value;
}

static void
read_option (const ncx_word *known, const char *value)
{
  const char *name = known->spelling;
  switch (static_cast<option_kind> (known->value))
    {
    case OPTION_TARGET:
      return read_target (name, value);
    case OPTION_STRICT:
      return read_flag (&ncx_options.strict, name, value);
    case OPTION_QUIET:
      return read_flag (&ncx_options.quiet, name, value);
    case OPTION_SCOP:
      return read_flag (&ncx_options.scop, name, value);
    case OPTION_OPENMP:
      return read_flag (&ncx_options.openmp, name, value);
    case OPTION_AUTO:
      return read_flag (&ncx_options.automatic, name, value);
    case OPTION_REPORT:
      return read_report (name, value);
    case OPTION_VECTOR_MATH:
      return read_flag (&ncx_options.vector_math, name, value);
    case OPTION_DOT:
      if (has_value (name, value))
        ncx_options.dot_path = value;
      return;
    case OPTION_DUMP:
      return read_dump (value);
    case OPTION_DISABLE:
      return read_disable (name, value);
    }
}

void
ncx_arguments_read (const plugin_name_args *plugin)
{
  ncx_options.target = targets[0];
  ncx_step_checks.verifies = flag_checking;
  for (int i = 0; i < plugin->argc; i++)
    {
      std::string name = std::string ("--ncx-") + plugin->argv[i].key;
      if (const ncx_word *known
          = ncx_word_find (options, name.c_str (), "option", UNKNOWN_LOCATION))
        read_option (known, plugin->argv[i].value);
    }
}
