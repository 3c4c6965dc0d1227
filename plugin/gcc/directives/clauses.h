/* The clauses of the directives that mark a statement.  */

#ifndef NCX_GCC_DIRECTIVES_CLAUSES_H
#define NCX_GCC_DIRECTIVES_CLAUSES_H

#include "gcc/directives/directive.h"
#include "gcc/directives/tokens.h"

enum ncx_clause
{
  NCX_CLAUSE_REDUCTION = 1,
  NCX_CLAUSE_INDEPENDENT = 2,
  NCX_CLAUSE_UNORDERED = 4,
  NCX_CLAUSE_STATE = 8,
  NCX_CLAUSE_OUT = 16,
  NCX_CLAUSE_PRIVATE = 32,
  NCX_CLAUSE_DEPTH = 64 /* The (K) of lockstep, which has no name.  */
};

/* A directive between its line and the end of its function.  The garbage
   collector does not run in that time.  */
struct ncx_request
{
  std::string name; /* Such as "ncx parallel".  */
  std::unique_ptr<ncx_directive> directive;
  bool is_once = false;  /* Then the kind is NCX_DIRECTIVE_SERIAL.  */
  bool is_inert = false; /* It leaves no markers.  */
  /* If set, this is told what the directive and its statement have become.  */
  std::function<void (tree)> on_placement;
  std::vector<tree> operands; /* Addresses, each followed by a size.  */
};

/* Parse the rest of TOKENS into REQUEST, which may have the set of ALLOWED
   clauses.  Return false after an error.  */
bool ncx_clauses_parse (ncx_tokens &tokens, unsigned allowed,
                        ncx_request *request);

#endif
