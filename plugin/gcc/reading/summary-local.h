/* What one function does in its own statements, and the calls that it makes.
   summaries.cc adds what those do.  */

#ifndef NCX_GCC_READING_SUMMARY_LOCAL_H
#define NCX_GCC_READING_SUMMARY_LOCAL_H

#include "gcc/reading/summaries.h"

/* Where a pointer may point, beside constants and the function's own
   storage.  */
struct ncx_origin
{
  uint64_t arguments;
  bool is_anywhere;
  int offset; /* From the argument, up to NCX_ANY_EXTENT.  */
};

struct ncx_call_site
{
  const gcall *call; /* Good until the function is rewritten.  */
  std::vector<ncx_origin> arguments;
  int64_t frequency; /* A guess at how often it runs in one call.  */
};

class ncx_summary_builder
{
public:
  explicit ncx_summary_builder (function *body);

  /* Add what CALLEE does at SITE, but for its cost.  True if that is news.  */
  bool add (const ncx_call_site &site, const ncx_summary &callee);

  ncx_summary summary = {};
  ncx_expansion expansion = {};
  std::vector<ncx_call_site> sites;

private:
  void find_origins ();
  ncx_origin origin_of (tree pointer) const;
  ncx_origin origin_of_base (tree base) const;
  ncx_origin origin_of_result (const gimple *stmt) const;
  void add_place (ncx_summary_place place);
  void access (ncx_origin origin, int size, bool is_write);
  void read_reference (gimple *stmt, tree base, tree reference);
  void read_statement (gimple *stmt, int64_t frequency);

  function *m_body;
  std::vector<ncx_origin> m_origins; /* By SSA version.  */
  std::vector<ncx_summary_place> m_places;
};

#endif
