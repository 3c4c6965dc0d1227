/* The tokens of one pragma, after macro expansion.  */

#include "gcc/directives/tokens.h"

#include "gcc/c-front.h"

/* pragma_lex cannot survive a pragma within the pragma, so _Pragma is a plain
   name while we read.  */

ncx_tokens::ncx_tokens ()
{
  cpp_hashnode *nested = C_CPP_HASHNODE (get_identifier ("_Pragma"));
  nested->flags |= NODE_DISABLED;
  ncx_token token;
  do
    {
      token.type = pragma_lex (&token.value, &token.where);
      token.where = expansion_point_location (token.where);
      /* The end of a line has no column to point at.  */
      if (token.type == CPP_EOF && !tokens.empty ())
        token.where = get_finish (tokens.back ().where);
      tokens.push_back (token);
    }
  while (token.type != CPP_EOF);
  nested->flags &= ~NODE_DISABLED;
}

ncx_tokens::ncx_tokens (std::vector<ncx_token> some)
    : tokens (std::move (some))
{
  tokens.push_back ({ CPP_EOF, NULL_TREE, tokens.back ().where });
}

const ncx_token &
ncx_tokens::peek (unsigned ahead) const
{
  return tokens[std::min (position + ahead, tokens.size () - 1)];
}

const ncx_token &
ncx_tokens::next ()
{
  const ncx_token &token = peek ();
  position++;
  return token;
}

bool
ncx_tokens::at (cpp_ttype type) const
{
  return peek ().type == type;
}

bool
ncx_tokens::at_word (const char *word) const
{
  return at (CPP_NAME) && id_equal (peek ().value, word);
}

bool
ncx_tokens::accept (cpp_ttype type)
{
  if (!at (type))
    return false;
  next ();
  return true;
}

void
ncx_tokens::report_expected (const char *what) const
{
  const ncx_token &token = peek ();
  if (token.type == CPP_EOF)
    error_at (token.where, "expected %s at the end of the directive", what);
  else if (token.type == CPP_NAME)
    error_at (token.where, "expected %s before %qE", what, token.value);
  else if (token.type < CPP_LAST_PUNCTUATOR)
    error_at (token.where, "expected %s before %qs", what,
              cpp_type2name (token.type, 0));
  else
    error_at (token.where, "expected %s before a constant", what);
}

bool
ncx_tokens::expect (cpp_ttype type, const char *what)
{
  if (accept (type))
    return true;
  report_expected (what);
  return false;
}

const ncx_word *
ncx_tokens::expect_word (const ncx_word *table, const char *what)
{
  const ncx_token &token = peek ();
  if (!expect (CPP_NAME, (std::string ("a ") + what).c_str ()))
    return NULL;
  return ncx_word_find (table, IDENTIFIER_POINTER (token.value), what,
                        token.where);
}

bool
ncx_tokens::expect_closing (cpp_ttype type, location_t opened)
{
  auto_diagnostic_group group;
  if (expect (type, type == CPP_CLOSE_PAREN ? "')'" : "']'"))
    return true;
  inform (opened, "to match this");
  return false;
}
