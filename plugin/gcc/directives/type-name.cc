/* Type names in clauses.  The C parser's own schedule needs the parser, which
   plugins cannot reach.  */

#include "gcc/directives/type-name.h"

#include "gcc/c-front.h"

static bool
is_one_of (const ncx_token &token, std::initializer_list<const char *> words)
{
  return token.type == CPP_NAME
         && std::any_of (words.begin (), words.end (), [&] (const char *word) {
              return id_equal (token.value, word);
            });
}

static bool
is_basic (const ncx_token &token)
{
  return is_one_of (token, { "void", "_Bool", "char", "short", "int", "long",
                             "float", "double", "signed", "unsigned" });
}

static bool
is_tag_keyword (const ncx_token &token)
{
  return is_one_of (token, { "struct", "union", "enum" });
}

static bool
is_qualifier (const ncx_token &token)
{
  return is_one_of (token, { "const", "restrict", "__restrict__" });
}

static tree
typedef_named_by (const ncx_token &token)
{
  tree decl = token.type == CPP_NAME ? lookup_name (token.value) : NULL_TREE;
  return decl && TREE_CODE (decl) == TYPE_DECL ? TREE_TYPE (decl) : NULL_TREE;
}

bool
ncx_type_name_starts (const ncx_token &token)
{
  return is_basic (token) || is_tag_keyword (token) || is_qualifier (token)
         || typedef_named_by (token);
}

static void
skip_qualifiers (ncx_tokens &tokens)
{
  while (is_qualifier (tokens.peek ()))
    tokens.next ();
}

static tree
integer_type_for (const std::multiset<std::string> &words)
{
  tree type = words.count ("char")        ? signed_char_type_node
              : words.count ("short")     ? short_integer_type_node
              : words.count ("long") == 1 ? long_integer_type_node
              : words.count ("long")      ? long_long_integer_type_node
                                          : integer_type_node;
  return words.count ("unsigned") ? unsigned_type_for (type) : type;
}

static tree
parse_basic (ncx_tokens &tokens)
{
  std::multiset<std::string> words;
  while (is_basic (tokens.peek ()) || is_qualifier (tokens.peek ()))
    words.insert (IDENTIFIER_POINTER (tokens.next ().value));

  if (words.count ("void"))
    return void_type_node;
  if (words.count ("_Bool"))
    return boolean_type_node;
  if (words.count ("float"))
    return float_type_node;
  if (words.count ("double"))
    return words.count ("long") ? long_double_type_node : double_type_node;
  if (words.count ("char") && !words.count ("signed")
      && !words.count ("unsigned"))
    return char_type_node;
  return integer_type_for (words);
}

static tree
parse_tag (ncx_tokens &tokens)
{
  tree_code code = tokens.at_word ("struct")  ? RECORD_TYPE
                   : tokens.at_word ("union") ? UNION_TYPE
                                              : ENUMERAL_TYPE;
  tokens.next ();
  const ncx_token &tag = tokens.peek ();
  if (!tokens.expect (CPP_NAME, "a tag"))
    return error_mark_node;
  return xref_tag (code, tag.value);
}

static tree
parse_specifiers (ncx_tokens &tokens)
{
  skip_qualifiers (tokens);
  if (is_basic (tokens.peek ()))
    return parse_basic (tokens);
  if (is_tag_keyword (tokens.peek ()))
    return parse_tag (tokens);
  if (typedef_named_by (tokens.peek ()))
    return typedef_named_by (tokens.next ());
  tokens.report_expected ("a type");
  return error_mark_node;
}

tree
ncx_type_name_parse (ncx_tokens &tokens)
{
  tree type = parse_specifiers (tokens);
  for (skip_qualifiers (tokens); tokens.accept (CPP_MULT);
       skip_qualifiers (tokens))
    type = build_pointer_type (type);
  return type;
}
