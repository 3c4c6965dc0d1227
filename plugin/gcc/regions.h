/* The parts of the current function that directives cover.  */

#ifndef NCX_GCC_REGIONS_H
#define NCX_GCC_REGIONS_H

#include "gcc/directives/directive.h"
#include "gcc/reading/reader.h"

struct ncx_region
{
  /* Both NULL for the whole function, under --ncx-auto.  */
  const ncx_directive *directive;
  gcall *begin;
  std::set<basic_block> blocks; /* Those that start inside it.  */
  std::vector<gcall *> calls;
  std::vector<gcall *> ends; /* Its end marker, on each way out.  */

  bool
  is (ncx_directive_kind kind) const
  {
    return directive && directive->kind == kind;
  }

  bool
  is_parallel () const
  {
    return !directive || directive->kind != NCX_DIRECTIVE_SERIAL;
  }

  /* Can it be entered other than at the top?  Needs dominators.  */
  bool is_jumped_into () const;
  /* VARIABLE of the directive's clause, in READER's model.  */
  ncx_summand *summand (ncx_reader &reader,
                        const ncx_clause_variable &variable) const;
};

std::vector<ncx_region> ncx_regions_find ();

/* Is STMT the call that keeps an operand of a marker from faulting?  */
bool ncx_is_probe (const gimple *stmt);

/* Remove STMT, and what was computed only for it.  */
void ncx_remove_with_operands (gimple *stmt);

/* Remove the markers.  */
void ncx_regions_close ();

#endif
