/* How well a plan's references keep together, for the profile and NCX_PLOT.

   A reference distribution has a point for each reference: across, its place
   in the step; down, its variable's place in memory.  The concentration of a
   phase is the fraction of the squares of a grid that hold any of its points,
   so less is better.  Constants are not variables.  */

#ifndef NCX_GRAPH_LAYOUT_SURVEY_H
#define NCX_GRAPH_LAYOUT_SURVEY_H

#include "graph/layout/plan.h"

enum
{
  NCX_PLOT_COLUMNS = 240,
  NCX_PLOT_ROWS = 200
};

struct ncx_phase_spread
{
  int64_t references;
  int64_t squares, filled;
};

struct ncx_distribution_plot
{
  int64_t references, bytes; /* Its width and its height.  */
  struct ncx_phase_spread *phases;
  /* Reads, and writes.  */
  uint32_t counts[2][NCX_PLOT_ROWS][NCX_PLOT_COLUMNS];
};

struct ncx_survey
{
  int64_t side; /* Of a square, in references and in words.  */
  struct ncx_distribution_plot source, laid_out;
};

/* Start PLAN's survey once its graph is known, and end it once it is made.  */
void ncx_survey_source (struct ncx_graph_plan *plan);
void ncx_survey_layout (struct ncx_graph_plan *plan);

/* Put the survey of a PLAN that took NANOSECONDS in the profile.  */
void ncx_survey_report (const struct ncx_graph_plan *plan,
                        struct ncx_line *line, int64_t nanoseconds);

/* plot.c: write NCX_PLOT, unless a larger graph is there already.  */
void ncx_survey_plot (const struct ncx_graph_plan *plan);

static inline double
ncx_phase_concentration (const struct ncx_phase_spread *phase)
{
  return phase->squares ? (double)phase->filled / (double)phase->squares : 0;
}

#endif
