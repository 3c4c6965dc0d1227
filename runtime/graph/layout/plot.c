/* NCX_PLOT: the reference distributions before and after, as SVG.  Points are
   counted into a raster, so the file is small however large the graph.  */

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/environment.h"
#include "graph/layout/survey.h"
#include "graph/layout/target.h"

/* In pixels.  */
enum
{
  DOT = 2,
  PANEL_WIDTH = NCX_PLOT_COLUMNS * DOT,
  PANEL_HEIGHT = NCX_PLOT_ROWS * DOT,
  LEFT = 84,
  TOP = 112,
  WIDTH = 2 * (LEFT + PANEL_WIDTH) + 24,
  HEIGHT = TOP + PANEL_HEIGHT + 84,
  LABEL_WIDTH = 30,
  TICKS = 4,
  SHADES = 6
};

static const char *const colours[2] = { "#0b4f9e", "#e0560b" };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t drawn_references;
static pid_t first_process;

/* Numbers are put together from integers, which no locale affects.  */

static void
put_thousandths (FILE *out, int64_t number)
{
  fprintf (out, "%" PRId64 ".%03" PRId64, number / 1000, number % 1000);
}

static void
put_amount (FILE *out, int64_t amount)
{
  static const char *const units[] = { "", "k", "M", "G", "T" };
  int unit = 0;
  int64_t tenths = 10 * amount;
  for (; tenths >= 10000 && unit < 4; unit++)
    tenths /= 1000;
  fprintf (out, "%" PRId64, tenths / 10);
  if (unit && tenths < 1000)
    fprintf (out, ".%" PRId64, tenths % 10);
  fputs (units[unit], out);
}

static void
put_text (FILE *out, const char *text)
{
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    if (*at < ' ' || *at > '~')
      fputc ('?', out);
    else if (strchr ("<>&", *at))
      fprintf (out, "&#%d;", *at);
    else
      fputc (*at, out);
}

static void
begin_label (FILE *out, int x, int y, const char *anchor)
{
  fprintf (out, "<text x='%d' y='%d' text-anchor='%s'>", x, y, anchor);
}

/* From 1 for up to twice the points of an even spread, and one more for each
   tripling; 0 for none.  */

static int
shade_of (const struct ncx_distribution_plot *plot, uint32_t count)
{
  int64_t limit = plot->references / (NCX_PLOT_COLUMNS * NCX_PLOT_ROWS / 2);
  int shade = limit ? 1 : SHADES - 1;
  for (; count > limit && shade < SHADES; limit *= 3)
    shade++;
  return count ? shade : 0;
}

static void
put_shade (FILE *out, const struct ncx_distribution_plot *plot, int kind,
           int shade)
{
  fprintf (out, "<path fill='%s' fill-opacity='", colours[kind]);
  put_thousandths (out, 100 + shade * 900 / SHADES);
  fputs ("' d='M0 0", out);
  for (int row = 0; row < NCX_PLOT_ROWS; row++)
    for (int first = 0, end; first < NCX_PLOT_COLUMNS; first = end + 1)
      {
        for (end = first;
             end < NCX_PLOT_COLUMNS
             && shade_of (plot, plot->counts[kind][row][end]) == shade;)
          end++;
        if (end > first)
          fprintf (out, "M%d %dh%dv%dH%dz", first * DOT, row * DOT,
                   (end - first) * DOT, DOT, first * DOT);
      }
  fputs ("'/>\n", out);
}

/* A phase too narrow for a label gets no line either.  */

static void
put_phases (FILE *out, const struct ncx_distribution_plot *plot, int count)
{
  int64_t before = 0;
  for (int i = 0; i < count; before += plot->phases[i++].references)
    {
      const struct ncx_phase_spread *phase = &plot->phases[i];
      int left = (int)(before * PANEL_WIDTH / plot->references);
      int right = (int)((before + phase->references) * PANEL_WIDTH
                        / plot->references);
      if (right - left < LABEL_WIDTH / 2)
        continue;
      fprintf (out, "<path stroke='#777' d='M%d -4V%dM%d -4V%d'/>\n", left,
               PANEL_HEIGHT, right, PANEL_HEIGHT);
      begin_label (out, (left + right) / 2, -22, "middle");
      fprintf (out, "P%d</text>\n", i);
      if (right - left < LABEL_WIDTH)
        continue;
      fprintf (out, "<text x='%d' y='-8' text-anchor='middle' font-size='10'>",
               (left + right) / 2);
      put_thousandths (out, phase->filled * 1000 / phase->squares);
      fputs ("</text>\n", out);
    }
}

static void
put_axes (FILE *out, const struct ncx_distribution_plot *plot)
{
  fprintf (out, "<rect width='%d' height='%d' fill='none' stroke='#333'/>\n",
           PANEL_WIDTH, PANEL_HEIGHT);
  for (int tick = 0; tick <= TICKS; tick++)
    {
      int x = PANEL_WIDTH * tick / TICKS, y = PANEL_HEIGHT * tick / TICKS;
      fprintf (out, "<path stroke='#333' d='M%d %dv4M0 %dh-4'/>\n", x,
               PANEL_HEIGHT, y);
      begin_label (out, x, PANEL_HEIGHT + 18, "middle");
      put_amount (out, plot->references * tick / TICKS);
      fputs ("</text>\n", out);
      begin_label (out, -7, y + 4, "end");
      put_amount (out, plot->bytes * tick / TICKS);
      fputs ("</text>\n", out);
    }
  begin_label (out, PANEL_WIDTH / 2, PANEL_HEIGHT + 38, "middle");
  fputs ("references of one step, in order</text>\n", out);
  fprintf (out,
           "<text transform='rotate(-90)' x='%d' y='-52' text-anchor='middle'>"
           "place in memory, bytes</text>\n",
           -PANEL_HEIGHT / 2);
}

static void
put_panel (FILE *out, const struct ncx_graph_plan *plan, bool is_after)
{
  const struct ncx_distribution_plot *plot
      = is_after ? &plan->survey->laid_out : &plan->survey->source;
  const char *layout = ncx_settings.layout ? ncx_settings.layout : "auto";
  fprintf (out, "<g transform='translate(%d %d)'>\n",
           LEFT + is_after * (PANEL_WIDTH + LEFT), TOP);
  fprintf (out, "<text y='-46' font-size='14' font-weight='bold'>%s%s",
           is_after ? "After: layout " : "Before: as in the source",
           is_after ? layout : "");
  if (is_after && plan->focus != NCX_NONE)
    fprintf (out, ", focus P%d", plan->focus);
  fputs ("</text>\n", out);
  for (int kind = 0; kind < 2; kind++)
    for (int shade = 1; shade <= SHADES; shade++)
      put_shade (out, plot, kind, shade);
  put_phases (out, plot, plan->graph.phase_count);
  put_axes (out, plot);
  fputs ("</g>\n", out);
}

static void
put_graph (FILE *out, const struct ncx_graph_plan *plan)
{
  const struct ncx_graph_loop *graph_loop = plan->graph.calls->graph_loop;
  fprintf (out, "<text x='%d' y='32' font-size='17'>", LEFT);
  put_text (out, basename (ncx_graph_loop_file (graph_loop)));
  fprintf (out, ":%d: references to %" PRId64 " variables</text>\n",
           graph_loop->region_line, plan->variable_count);
  put_panel (out, plan, false);
  put_panel (out, plan, true);
  begin_label (out, LEFT, HEIGHT - 18, "start");
  fprintf (out,
           "<tspan fill='%s' font-weight='bold'>Reads</tspan> and <tspan "
           "fill='%s' font-weight='bold'>writes</tspan>; darker is denser. "
           "Under each phase is its reference concentration (squares of "
           "%" PRId64 "); less is better.</text>\n",
           colours[0], colours[1], plan->survey->side);
}

/* PLAN may be NULL.  */

static void
write_file (const struct ncx_graph_plan *plan)
{
  FILE *out = fopen (ncx_settings.plot, "we");
  if (out)
    {
      fprintf (out,
               "<svg xmlns='http://www.w3.org/2000/svg' width='%d' "
               "height='%d' font-family='sans-serif' font-size='12' "
               "shape-rendering='crispEdges'>\n"
               "<rect width='100%%' height='100%%' fill='white'/>\n",
               WIDTH, plan ? HEIGHT : 50);
      if (plan)
        put_graph (out, plan);
      else
        fputs ("<text x='20' y='30'>No graph was laid out.</text>\n", out);
      fputs ("</svg>\n", out);
    }
  if (!out || (ferror (out) | fclose (out)))
    fprintf (stderr, "ncx: cannot write NCX_PLOT '%s': %s\n",
             ncx_settings.plot, strerror (errno));
}

void
ncx_survey_plot (const struct ncx_graph_plan *plan)
{
  pthread_mutex_lock (&lock);
  if (plan->survey->source.references > drawn_references
      && ncx_graph_rank () == 0)
    {
      drawn_references = plan->survey->source.references;
      write_file (plan);
    }
  pthread_mutex_unlock (&lock);
}

static __attribute__ ((constructor)) void
note_process (void)
{
  first_process = getpid ();
}

/* An old picture must not pass for this run's.  */

static __attribute__ ((destructor)) void
explain_absence (void)
{
  if (!ncx_settings.plot || drawn_references || getpid () != first_process
      || ncx_graph_rank () != 0)
    return;
  fputs ("ncx: NCX_PLOT is empty: no graph was laid out\n", stderr);
  write_file (NULL);
}
