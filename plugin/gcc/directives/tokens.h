/* The tokens of one pragma, after macro expansion.  */

#ifndef NCX_GCC_DIRECTIVES_TOKENS_H
#define NCX_GCC_DIRECTIVES_TOKENS_H

#include "gcc/spelling.h"

struct ncx_token
{
  cpp_ttype type; /* Keywords are CPP_NAME; the last token is CPP_EOF.  */
  tree value;
  location_t where; /* In the directive, also if it came from a macro.  */
};

class ncx_tokens
{
public:
  /* Take the rest of the current pragma from the C parser.  */
  ncx_tokens ();
  /* Take SOME, which must not be empty.  */
  explicit ncx_tokens (std::vector<ncx_token> some);

  const ncx_token &peek (unsigned ahead = 0) const;
  const ncx_token &next ();
  bool at (cpp_ttype type) const;
  bool at_word (const char *word) const;
  bool accept (cpp_ttype type);

  /* These report an error when they return false or NULL.  */
  bool expect (cpp_ttype type, const char *what);
  const ncx_word *expect_word (const ncx_word *table, const char *what);
  /* TYPE is the bracket that matches the one at OPENED.  */
  bool expect_closing (cpp_ttype type, location_t opened);

  void report_expected (const char *what) const;

private:
  std::vector<ncx_token> tokens;
  size_t position = 0;
};

#endif
