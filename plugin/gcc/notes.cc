/* Turn decisions into GCC's warnings, notes and -fopt-info lines, each said
   once for a location, and write the report when the file ends.
   select/report.c has the wording.  */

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

/* Where to break LINE, which is too long: after its last clause that fits in
   ROOM, or else at the last space that does; 0 if there is none.  */

static size_t
break_of (const std::string &line, size_t room)
{
  size_t start = line.find ("'#pragma"), end = line.find ('\'', start + 1);
  size_t limit
      = start != line.npos && end >= room ? std::min (room, start) : room;
  for (const char *gap : { "; ", ": ", ", ", " " })
    {
      size_t at = limit ? line.rfind (gap, limit - 1) : line.npos;
      if (at != line.npos && (at < start || at > end))
        return at + strlen (gap) - 1;
    }
  return end + 2 < line.size () && start == 0 ? line.find (' ', end) : 0;
}

/* A directive is never broken, so that it can be copied.  */

void
ncx_inform (location_t location, const char *text)
{
  /* On the first line the place comes before the text.  */
  static const size_t first_room = 64, later_room = 76;
  std::string lines, rest = text;
  for (size_t room = first_room, at;
       rest.size () > room && (at = break_of (rest, room)); room = later_room)
    {
      lines += rest.substr (0, at) + "\n    ";
      rest.erase (0, at + 1);
    }
  inform (location, "%s%s", lines.c_str (), rest.c_str ());
}

static void
explain (location_t location, const ncx_refusal &refusal)
{
  if (refusal.first_role)
    inform (refusal.first.native, "%s", refusal.first_role);
  if (refusal.second_role)
    inform (refusal.second.native, "%s", refusal.second_role);
  if (refusal.advice)
    ncx_inform (location, refusal.advice);
}

static void
warn_if_unspread (const ncx_decision *decision)
{
  location_t location = decision->loop->place.native;
  ncx_refusal why = ncx_decision_why_unspread (decision);
  if (why.reason && !ncx_options.quiet && ncx_is_news (location, why.reason)
      && warning_at (location, 0, "loop is not spread over ranks: %s",
                     why.reason))
    explain (location, why);
}

static void
report (const ncx_decision *decision, const char *summary, bool is_explained)
{
  location_t location = decision->loop->place.native;
  if (dump_enabled_p ())
    dump_printf_loc (decision->description || decision->inspected
                             || decision->ordered || decision->guessed_slices
                             || decision->tiling || decision->is_graph_loop
                         ? MSG_OPTIMIZED_LOCATIONS
                         : MSG_MISSED_OPTIMIZATION,
                     dump_user_location_t::from_location_t (location), "%s\n",
                     summary);
  if (ncx_options.report_path)
    ncx_report_add (current_function_name (), decision);
  if (!ncx_options.report || is_explained)
    return;
  ncx_inform (location, summary);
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
  if (const ncx_decision *outer = complained ? decision->outer_obstacle : NULL)
    {
      ncx_inform (outer->loop->place.native,
                  ncx_arena_format ("this loop around it cannot be shared "
                                    "instead: %s",
                                    outer->plan->refusal.reason));
      explain (outer->loop->place.native, outer->plan->refusal);
    }
  if (ncx_options.target.is_distributed && !decision->loop->is_automatic
      && !decision->is_alternative)
    warn_if_unspread (decision);

  const char *summary = ncx_decision_summary (decision);
  if (ncx_is_news (location, summary))
    report (decision, summary, complained);
  if (decision->tiling)
    ncx_note (location, ncx_decision_schedule (decision));
  else if (decision->misses_tiles && ncx_options.report
           && ncx_is_news (location, decision->untiled))
    ncx_inform (location,
                ncx_arena_format ("nest is not tiled: %s", decision->untiled));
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
    ncx_inform (location, text);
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
