/* A pragma's handler runs before the statement is parsed, and is not told
   when that ends.  So it opens a holder, which takes the rest of the block as
   a variable's cleanup would, and the end of the function splits that up:

       holder { label: statement; rest... }
           =>  label: { begin (); try { statement } finally { end (); } }
               rest...

   Two things keep statements apart until then.  keep_next_level stops a block
   from dissolving into its parent, and DEBUG_BEGIN_STMTs, switched on even
   without -g, show where a statement that leaves no tree was.  */

#include "gcc/directives/placement.h"

#include "options.h"
#include "gcc/c-front.h"
#include "gcc/directives/lockstep-source.h"
#include "gcc/directives/markers.h"
#include "gcc/directives/once.h"
#include "gcc/directives/openmp/openmp.h"
#include "gcc/runtime-decls.h"
#include "gcc/directives/statement-shape.h"

typedef std::vector<tree> statement_vec;

/* What a directive marks.  */
enum extent
{
  NEXT_STATEMENT,
  RANGE,
  REST_OF_BLOCK
};

struct holder
{
  extent marks;
  ncx_request request;
};

/* These are of the function being parsed and those nested in it.  */
static std::map<tree, holder> holders;
static statement_vec range_ends;
static std::set<tree> regions;
static std::set<tree> marked_rests; /* Statement lists.  */
static std::vector<tree> functions;

/* Were the DEBUG_BEGIN_STMTs switched on for our sake?  */
static bool borrowed_debug_markers;

bool
ncx_placement_check (const std::string &name, location_t where,
                     bool may_be_outside)
{
  /* A precompiled header cannot keep the plugin's tables.  */
  if (pch_file)
    error_at (where, "a precompiled header cannot hold an NCX directive");
  else if (may_be_outside
           || (current_function_decl && building_stmt_list_p ()))
    return true;
  else
    error_at (where,
              "%<#pragma %s%> must be among the statements of a function",
              name.c_str ());
  return false;
}

bool
ncx_request_start (ncx_request *request, const std::string &name,
                   location_t where)
{
  request->name = name;
  request->directive = std::make_unique<ncx_directive> ();
  request->directive->kind = NCX_DIRECTIVE_PARALLEL;
  request->directive->location = where;
  return ncx_placement_check (name, where, false);
}

/* Lowering drops them again, if it finds the option off.  */

static void
borrow_debug_markers ()
{
  borrowed_debug_markers |= !debug_nonbind_markers_p;
  debug_nonbind_markers_p = true;
  for (tree function = current_function_decl; function;
       function = decl_function_context (function))
    DECL_STRUCT_FUNCTION (function)->debug_nonbind_markers = true;
}

static void
open_holder (ncx_request request, extent marks)
{
  location_t where = request.directive->location;
  tree node = build2_loc (where, TRY_FINALLY_EXPR, void_type_node, NULL_TREE,
                          build_empty_stmt (where));
  TREE_SIDE_EFFECTS (node) = true;
  add_stmt (node);
  bool in_expression = STATEMENT_LIST_STMT_EXPR (cur_stmt_list);
  TREE_OPERAND (node, 0) = push_stmt_list ();
  STATEMENT_LIST_STMT_EXPR (cur_stmt_list) = in_expression;

  holders[node] = { marks, std::move (request) };
  if (!std::count (functions.begin (), functions.end (),
                   current_function_decl))
    functions.push_back (current_function_decl);
}

void
ncx_placement_mark_next (ncx_request request)
{
  open_holder (std::move (request), NEXT_STATEMENT);
  keep_next_level ();
  borrow_debug_markers ();
}

void
ncx_placement_begin_range (ncx_request request)
{
  open_holder (std::move (request), RANGE);
}

void
ncx_placement_mark_rest (ncx_request request)
{
  if (marked_rests.count (cur_stmt_list))
    return;
  open_holder (std::move (request), REST_OF_BLOCK);
  marked_rests.insert (cur_stmt_list);
}

void
ncx_placement_end_range (location_t where)
{
  range_ends.push_back (add_stmt (build_empty_stmt (where)));
}

/* Report that REQUEST must be followed by WHAT, and that the thing at CAUSE,
   if that is known, is in the way.  Return false.  */

static bool
misplaced (const ncx_request &request, const char *what, location_t cause,
           const char *why)
{
  auto_diagnostic_group group;
  error_at (request.directive->location,
            "%<#pragma %s%s%> must be followed by %s", request.name.c_str (),
            request.directive->independent ? " independent" : "", what);
  if (cause != UNKNOWN_LOCATION)
    inform (cause, "%s", why);
  return false;
}

static bool
check_nest (const ncx_request &request, tree core)
{
  if (TREE_CODE (core) != FOR_STMT)
    return misplaced (request, "a 'for' loop", EXPR_LOCATION (core),
                      "this statement is not one");
  tree innermost;
  int wanted = request.directive->lockstep_depth;
  if (ncx_statement_nest_depth (core, &innermost) >= wanted)
    return ncx_lockstep_note (request.directive.get (), core);
  std::string what = std::to_string (wanted) + " perfectly nested loops";
  return misplaced (request, what.c_str (), EXPR_LOCATION (innermost),
                    "the body of this loop is not just another 'for' loop");
}

static tree
find_openmp (tree *node, int *, void *)
{
  switch (TREE_CODE (*node))
    {
    case OMP_PARALLEL:
    case OMP_FOR:
    case OMP_LOOP:
    case OMP_TASK:
    case OMP_TASKLOOP:
    case OMP_TEAMS:
    case OMP_TARGET:
    case OACC_PARALLEL:
    case OACC_KERNELS:
      return *node;
    default:
      return NULL_TREE;
    }
}

/* GCC takes such a construct apart before the region pass can see it.  */

static void
warn_of_openmp (const ncx_request &request, tree statement)
{
  auto_diagnostic_group group;
  tree construct
      = walk_tree_without_duplicates (&statement, find_openmp, NULL);
  if (construct && request.directive->kind != NCX_DIRECTIVE_SERIAL
      && !ncx_options.quiet
      && warning_at (request.directive->location, 0,
                     "%<#pragma %s%> has no effect on the loops of an OpenMP "
                     "or OpenACC construct",
                     request.name.c_str ()))
    inform (EXPR_LOC_OR_LOC (construct, request.directive->location),
            "remove this directive, or build without %qs",
            flag_openmp ? "-fopenmp" : "-fopenacc");
}

static bool
check_shape (const ncx_request &request, tree statement)
{
  const ncx_directive &directive = *request.directive;
  tree core = ncx_statement_core (statement);
  if (directive.kind == NCX_DIRECTIVE_LOCKSTEP)
    return check_nest (request, core);
  if (directive.kind == NCX_DIRECTIVE_TASKS && TREE_CODE (core) != BIND_EXPR)
    return misplaced (request, "a block in braces", EXPR_LOCATION (core),
                      "this statement is not one");
  if ((directive.independent || directive.kind == NCX_DIRECTIVE_GRAPH
       || directive.kind == NCX_DIRECTIVE_SPECULATE)
      && !ncx_statement_is_loop (core))
    return misplaced (request, "a loop", EXPR_LOCATION (core),
                      "this statement is not one");
  return true;
}

static bool
is_at (const statement_vec &list, size_t index, tree_code code)
{
  return index < list.size () && TREE_CODE (list[index]) == code;
}

/* Labels and fields stay outside, so that a jump to the statement's own label
   enters the region properly.  */

static bool
precedes_region (tree statement)
{
  return TREE_CODE (statement) == LABEL_EXPR
         || TREE_CODE (statement) == CASE_LABEL_EXPR
         || (TREE_CODE (statement) == CALL_EXPR
             && ncx_is_runtime_decl (get_callee_fndecl (statement)));
}

static int
spelling_line (tree statement)
{
  return LOCATION_LINE (linemap_resolve_location (
      line_table, EXPR_LOCATION (statement), LRK_SPELLING_LOCATION, NULL));
}

/* Does the DEBUG_BEGIN_STMT at START stand for an empty statement?  Blocks and
   regions have none of their own.  A statement expression has, on its line. */

static bool
is_empty_statement (const statement_vec &list, size_t start)
{
  if (start + 1 == list.size ())
    return true;
  tree next = list[start + 1];
  if (TREE_CODE (next) == DEBUG_BEGIN_STMT || precedes_region (next)
      || regions.count (next))
    return true;
  return TREE_CODE (next) == BIND_EXPR && ncx_statement_core (next) == next
         && spelling_line (next) != spelling_line (list[start]);
}

/* The declaration that begins at FIRST, or NULL_TREE.  The sizes of its
   arrays come before it.  */

static tree
declaration_at (const statement_vec &list, size_t first)
{
  for (; first < list.size () && !is_at (list, first, DEBUG_BEGIN_STMT);
       first++)
    if (is_at (list, first, DECL_EXPR))
      return list[first];
  return NULL_TREE;
}

/* One past the trees of the statement that begins at FIRST.  A goto comes
   after a prediction, and a C89 loop after its first clause.  */

static size_t
statement_end (const statement_vec &list, size_t first)
{
  bool is_pair
      = first + 1 < list.size ()
        && (is_at (list, first, PREDICT_EXPR)
            || ncx_statement_initialises (list[first], list[first + 1]));
  return first + 1 + is_pair;
}

/* Set [*FIRST, *END) to the trees that REQUEST marks.  Return false if there
   is nothing to lower.  */

static bool
find_statement (const ncx_request &request, const statement_vec &list,
                size_t *first, size_t *end)
{
  *first = std::find_if_not (list.begin (), list.end (), precedes_region)
           - list.begin ();
  if (*first == list.size ())
    return misplaced (request, "a statement", UNKNOWN_LOCATION, NULL);
  size_t code = *first + is_at (list, *first, DEBUG_BEGIN_STMT);
  if (tree declaration = declaration_at (list, code))
    return misplaced (request, "a statement", EXPR_LOCATION (declaration),
                      "this is a declaration");
  /* An empty statement is a slip, unless a macro for logging left it.  */
  if (code > *first && is_empty_statement (list, *first))
    return request.directive->kind != NCX_DIRECTIVE_SERIAL
           && misplaced (request, "a statement", EXPR_LOCATION (list[*first]),
                         "there is nothing to run here");
  *end = statement_end (list, code);
  return list[*end - 1] != error_mark_node
         && check_shape (request, list[*end - 1]);
}

static bool
find_range (const ncx_request &request, const statement_vec &list, size_t *end)
{
  for (*end = 0; *end < list.size (); ++*end)
    {
      auto found
          = std::find (range_ends.begin (), range_ends.end (), list[*end]);
      if (found != range_ends.end ())
        {
          range_ends.erase (found);
          return true;
        }
    }
  return misplaced (request, "'#pragma endscop' in the same block",
                    UNKNOWN_LOCATION, NULL);
}

static tree
make_list (const statement_vec &list, size_t first, size_t end)
{
  tree result = alloc_stmt_list ();
  for (size_t index = first; index < end; index++)
    append_to_statement_list_force (list[index], &result);
  return result;
}

static tree
make_scope (location_t where, tree body)
{
  tree scope = build3_loc (where, BIND_EXPR, void_type_node, NULL_TREE, body,
                           NULL_TREE);
  TREE_SIDE_EFFECTS (scope) = true;
  return scope;
}

/* Replace the trees in [FIRST, END) by one that does what HELD asks.  A range
   gets no scope, whose end would free the arrays declared in it.  */

static void
lower (holder *held, statement_vec *list, size_t first, size_t end)
{
  ncx_request *request = &held->request;
  location_t where = request->directive->location;
  tree body = make_list (*list, first, end);
  if (flag_openmp || flag_openacc)
    warn_of_openmp (*request, body);
  tree region = request->is_inert  ? body
                : request->is_once ? ncx_once_lower (*request, body)
                                   : ncx_markers_wrap (request, body);
  if (held->marks == NEXT_STATEMENT)
    region = make_scope (where, region);
  if (request->on_placement)
    request->on_placement (region);
  regions.insert (region);
  list->insert (list->erase (list->begin () + first, list->begin () + end),
                region);
}

/* The statements that NODE, a holder, stands for.  A later directive of the
   same block is its last statement, and is done first.  */

static statement_vec
expand (tree node)
{
  holder held = std::move (holders.extract (node).mapped ());
  statement_vec list;
  for (tree statement : tsi_range (TREE_OPERAND (node, 0)))
    if (holders.count (statement))
      for (tree inner : expand (statement))
        list.push_back (inner);
    else
      list.push_back (statement);

  size_t first = 0, end = list.size ();
  if (held.marks == REST_OF_BLOCK
      || (held.marks == RANGE
              ? find_range (held.request, list, &end)
              : find_statement (held.request, list, &first, &end)))
    lower (&held, &list, first, end);
  return list;
}

static tree
expand_if_holder (tree *node, int *, void *)
{
  if (TREE_CODE (*node) == TRY_FINALLY_EXPR && holders.count (*node))
    {
      statement_vec list = expand (*node);
      *node = make_list (list, 0, list.size ());
    }
  return NULL_TREE;
}

static void
lower_function (tree function)
{
  tree outer = current_function_decl;
  current_function_decl = function;
  ncx_once_survey (function);
  walk_tree (&DECL_SAVED_TREE (function), expand_if_holder, NULL, NULL);
  current_function_decl = outer;
}

static void
lower_functions ()
{
  for (tree function : functions)
    lower_function (function);
  for (tree end : range_ends)
    error_at (EXPR_LOCATION (end), "%<#pragma endscop%> has no "
                                   "%<#pragma scop%> in the same block");
}

/* Also reached for a function too broken to be lowered.  */

static void
forget_function (void *function, void *)
{
  if (decl_function_context (static_cast<tree> (function)))
    return;
  holders.clear ();
  range_ends.clear ();
  regions.clear ();
  marked_rests.clear ();
  functions.clear ();
}

static void
finish_body (void *function, void *)
{
  lower_functions ();
  if (ncx_options.openmp)
    {
      /* Races first: locks are still there to be seen.  */
      ncx_openmp_report_races ();
      ncx_openmp_fold_library (static_cast<tree> (function));
    }
  ncx_lockstep_note_function (static_cast<tree> (function));
  if (borrowed_debug_markers)
    debug_nonbind_markers_p = false;
  borrowed_debug_markers = false;
}

void
ncx_placement_register (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_PRE_GENERICIZE, finish_body, NULL);
  register_callback (plugin_name, PLUGIN_FINISH_PARSE_FUNCTION,
                     forget_function, NULL);
}
