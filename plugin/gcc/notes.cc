#include "gcc/notes.h"

#include "options.h"
#include "select/report.h"

bool
ncx_is_news (location_t location, const char *text)
{
  static std::set<std::pair<location_t, std::string>> said;
  return said.emplace (location, text).second;
}

bool
ncx_complain (location_t location, const char *what, const char *reason)
{
  if (!ncx_is_news (location, reason))
    return false;
  if (!ncx_options.strict)
    return !ncx_options.quiet
           && warning_at (location, 0, "%s stays sequential: %s", what,
                          reason);
  error_at (location, "%s stays sequential: %s", what, reason);
  return true;
}

static void
explain (location_t location, const ncx_refusal &refusal)
{
  if (refusal.first_role)
    inform (refusal.first.native, "%s", refusal.first_role);
  if (refusal.second_role)
    inform (refusal.second.native, "%s", refusal.second_role);
  inform (location, "%s", refusal.advice);
}

static void
report (const ncx_decision *decision, const char *summary, bool is_explained)
{
  location_t location = decision->loop->place.native;
  if (dump_enabled_p ())
    dump_printf_loc (decision->description || decision->inspected
                             || decision->guessed_slices || decision->tiling
                         ? MSG_OPTIMIZED_LOCATIONS
                         : MSG_MISSED_OPTIMIZATION,
                     dump_user_location_t::from_location_t (location), "%s\n",
                     summary);
  if (ncx_options.report_path)
    ncx_report_add (current_function_name (), decision);
  if (!ncx_options.report || is_explained)
    return;
  inform (location, "%s", summary);
  if (decision->stays_sequential)
    explain (location, decision->plan->refusal);
}

void
ncx_decision_announce (const ncx_decision *decision)
{
  auto_diagnostic_group group;
  location_t location = decision->loop->place.native;
  bool complained
      = decision->stays_sequential && !decision->loop->is_automatic
        && ncx_complain (location, "loop", decision->plan->refusal.reason);
  if (complained)
    explain (location, decision->plan->refusal);

  const char *summary = ncx_decision_summary (decision);
  if (ncx_is_news (location, summary))
    report (decision, summary, complained);
  if (decision->tiling)
    ncx_note (location, ncx_decision_schedule (decision));
  else if (decision->misses_tiles && ncx_options.report
           && ncx_is_news (location, decision->untiled))
    inform (location, "nest is not tiled: %s", decision->untiled);
  if (ncx_options.dump)
    ncx_decision_dump (stderr, decision);
}

bool
ncx_note (location_t location, const char *text)
{
  if (!ncx_is_news (location, text))
    return false;
  if (dump_enabled_p ())
    dump_printf_loc (MSG_OPTIMIZED_LOCATIONS,
                     dump_user_location_t::from_location_t (location), "%s\n",
                     text);
  if (ncx_options.report)
    inform (location, "%s", text);
  return true;
}

void
ncx_notes_finish ()
{
  if (!ncx_options.report_path)
    return;
  if (const char *path
      = ncx_report_write (ncx_options.report_path, main_input_filename))
    error_at (UNKNOWN_LOCATION, "cannot write the report %qs: %m", path);
  ncx_arena_release ();
}
