/* Ask GCC what it would make of the calls of libm without NCX.

   If its optimiser finds the arguments of a call constant, GCC computes that
   itself, and may round better than libm.  It turns pow (x, 2) into x * x, and
   orders the arguments of fmax by the numbers of their SSA names.  All that
   depends on its inlining and unrolling, which no estimate can match.

   So cc1 forks.  The child drops the directives and optimises the file, with
   its output going nowhere.  It hides from GCC which functions are libm's, and
   between passes does the folding in GCC's place, so that it can report each
   to the parent.  folded-math.cc then makes the real code agree.

   Tests: testsuite/ncx.dg/regressions/libm-*.c.  */

#include "gcc/reading/plain-build.h"

#include "options.h"
#include "gcc/regions.h"
#include "gcc/traversal.h"

namespace
{

struct libm_function
{
  tree decl; /* GCC may collect it after the region pass.  */
  built_in_function code;
  bool is_power, is_extremum;
};

/* The functions at stake that the file calls, by DECL_UID.  */
std::map<unsigned, libm_function> callees;
std::multimap<location_t, ncx_call_fate> fates;
std::set<location_t> separated; /* See ncx_call_site_separate.  */
FILE *to_parent;                /* Null in the parent.  */

const libm_function *
function_of (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  auto known = callee ? callees.find (DECL_UID (callee)) : callees.end ();
  return known == callees.end () ? nullptr : &known->second;
}

/* Does CALL call one of FAMILIES, in any precision?  */

bool
calls (const gcall *call, std::initializer_list<built_in_function> families)
{
  for (built_in_function family : families)
    if (tree member = mathfn_built_in (gimple_call_return_type (call), family))
      if (gimple_call_builtin_p (call, DECL_FUNCTION_CODE (member)))
        return true;
  return false;
}

bool
is_number (tree type)
{
  return (FLOAT_TYPE_P (type) || INTEGRAL_TYPE_P (type))
         && int_size_in_bytes (type) <= ncx_call_fate::MAX_SIZE;
}

bool
may_be_at_stake (const gcall *call)
{
  unsigned count = gimple_call_num_args (call);
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL) || count == 0
      || count > ncx_call_fate::MAX_ARGUMENTS
      || !FLOAT_TYPE_P (gimple_call_return_type (call)))
    return false;
  for (unsigned i = 0; i < count; i++)
    if (!is_number (TREE_TYPE (gimple_call_arg (call, i))))
      return false;
  return !calls (call,
                 { BUILT_IN_SQRT, BUILT_IN_FMOD, BUILT_IN_FLOOR, BUILT_IN_CEIL,
                   BUILT_IN_TRUNC, BUILT_IN_ROUND, BUILT_IN_RINT,
                   BUILT_IN_NEARBYINT, BUILT_IN_COPYSIGN, BUILT_IN_LDEXP,
                   BUILT_IN_SCALBN, BUILT_IN_FABS, BUILT_IN_POWI });
}

location_t
place_of (const gcall *call)
{
  return get_pure_location (gimple_location (call));
}

ncx_call_fate
fate_at (const gcall *call)
{
  ncx_call_fate fate = {};
  int depth = 0;
  fate.places[depth++] = place_of (call);
  for (tree block = gimple_block (call);
       block && TREE_CODE (block) == BLOCK && depth < ncx_call_fate::MAX_DEPTH;
       block = BLOCK_SUPERCONTEXT (block))
    if (inlined_function_outer_scope_p (block))
      fate.places[depth++] = get_pure_location (BLOCK_SOURCE_LOCATION (block));
  return fate;
}

/* How many of FATE's places are in use.  */

int
depth_of (const ncx_call_fate &fate)
{
  return std::find (std::begin (fate.places), std::end (fate.places),
                    UNKNOWN_LOCATION)
         - fate.places;
}

/* A clone for constant arguments counts as inlined at each of its calls.  */

void
send (ncx_call_fate fate)
{
  const cgraph_node *node = cgraph_node::get (cfun->decl);
  int depth = depth_of (fate);
  if (!node->former_clone_of || !node->callers
      || depth == ncx_call_fate::MAX_DEPTH)
    fwrite (&fate, sizeof fate, 1, to_parent);
  else
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
      {
        fate.places[depth] = call->call_stmt ? place_of (call->call_stmt) : 0;
        fwrite (&fate, sizeof fate, 1, to_parent);
      }
}

void
report (const gcall *call, decltype (ncx_call_fate::outcome) outcome)
{
  ncx_call_fate fate = fate_at (call);
  fate.outcome = outcome;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (CONSTANT_CLASS_P (gimple_call_arg (call, i)))
      native_encode_expr (gimple_call_arg (call, i), fate.arguments[i],
                          sizeof fate.arguments[i]);
  send (fate);
}

/* What GCC would put in the place of CALL, or NULL; which is reported.  */

tree
fold_and_report (const gcall *call)
{
  tree type = gimple_call_return_type (call), x = gimple_call_arg (call, 0);
  tree last = gimple_call_arg (call, gimple_call_num_args (call) - 1);
  combined_fn function = as_combined_fn (function_of (call)->code);
  tree result = NULL_TREE;
  if (CONSTANT_CLASS_P (x) && CONSTANT_CLASS_P (last))
    result = gimple_call_num_args (call) == 1
                 ? fold_const_call (function, type, x)
                 : fold_const_call (function, type, x, last);
  if (result)
    report (call, ncx_call_fate::COMPUTED);
  else if (ncx_math_is_power (call) && TREE_CODE (last) == REAL_CST)
    {
      if (real_equal (TREE_REAL_CST_PTR (last), &dconst2))
        result = build2 (MULT_EXPR, type, x, x);
      else if (real_minus_onep (last))
        result = build2 (RDIV_EXPR, type, build_one_cst (type), x);
      if (result)
        report (call, ncx_call_fate::MULTIPLIED);
    }
  return result;
}

std::vector<gcall *>
calls_at_stake (function *body)
{
  std::vector<gcall *> found;
  for (gcall *call : ncx_function_calls (body))
    if (ncx_math_is_at_stake (call))
      found.push_back (call);
  return found;
}

void
fold_calls ()
{
  for (gcall *call : calls_at_stake (cfun))
    if (tree result = fold_and_report (call))
      {
        gimple_stmt_iterator at = gsi_for_stmt (call);
        gimple *replacement
            = gimple_build_assign (gimple_call_lhs (call), result);
        ncx_call_drop_memory (call);
        if (cgraph_edge *edge = cgraph_node::get (cfun->decl)->get_edge (call))
          cgraph_edge::remove (edge);
        gsi_replace (&at, replacement, true);
      }
}

/* Before each pass of the child.  NCX's are left out, and the costly ones are
   for the functions that have calls left.  */

void
observe (void *gate, void *)
{
  if (startswith (current_pass->name, "ncx"))
    *static_cast<bool *> (gate) = false;
  if (!cfun || current_pass->type != GIMPLE_PASS || !gimple_in_ssa_p (cfun)
      || !*static_cast<bool *> (gate))
    return;
  if (strcmp (current_pass->name, "*all_optimizations") == 0
      && calls_at_stake (cfun).empty ())
    *static_cast<bool *> (gate) = false;
  fold_calls ();
}

const pass_data last_pass_data
    = { GIMPLE_PASS, "*ncx_plain", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

/* In the child, report the calls that are left, and make no code.  */

struct last_pass : gimple_opt_pass
{
  last_pass () : gimple_opt_pass (last_pass_data, g) {}

  bool
  gate (function *) override
  {
    return to_parent;
  }

  unsigned
  execute (function *body) override
  {
    for (gcall *call : calls_at_stake (body))
      report (call, ncx_math_is_extremum (call)
                            && tree_swap_operands_p (gimple_call_arg (call, 0),
                                                     gimple_call_arg (call, 1))
                        ? ncx_call_fate::COMMUTED
                        : ncx_call_fate::CALLED);
    TREE_ASM_WRITTEN (body->decl) = 1;
    return TODO_discard_function;
  }
};

void
end_child (void *, void *)
{
  _exit (fclose (to_parent) != 0);
}

/* Leave the child no file to write to, but the pipe at descriptor KEPT.  */

void
silence (int kept)
{
  const int most_descriptors = 256;
  const rlimit nothing = { 0, 0 };
  int nowhere = open ("/dev/null", O_RDWR);
  for (int other = 0; other < most_descriptors; other++)
    if (other != kept && fcntl (other, F_GETFD) >= 0)
      dup2 (nowhere, other);
  signal (SIGXFSZ, SIG_IGN);
  setrlimit (RLIMIT_FSIZE, &nothing);
  global_dc->dc_inhibit_warnings = true;
  dump_context::get ().set_json_writer (nullptr);
}

/* GCC knows of a built-in function that it writes only errno.  */

void
keep_effects (gcall *call)
{
  tree spec = build_tree_list (NULL_TREE, build_string (2, ".C"));
  tree type = gimple_call_fntype (call);
  if (gimple_vdef (call))
    gimple_call_set_fntype (
        call, build_type_attribute_variant (
                  type, tree_cons (get_identifier ("fn spec"), spec,
                                   TYPE_ATTRIBUTES (type))));
}

void
become_child (int pipe_end)
{
  silence (pipe_end);
  to_parent = fdopen (pipe_end, "w");
  flag_checking = flag_generate_lto = 0;
  flag_lto = nullptr;
  debug_hooks = &do_nothing_debug_hooks;
  new ncx_math_disguise;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      push_cfun (node->get_fun ());
      for (gcall *call : calls_at_stake (cfun))
        keep_effects (call);
      ncx_regions_close ();
      cgraph_edge::rebuild_edges ();
      pop_cfun ();
    }
  register_callback ("ncx", PLUGIN_OVERRIDE_GATE, observe, nullptr);
  register_callback ("ncx", PLUGIN_FINISH_UNIT, end_child, nullptr);
}

/* Read the fates from the CHILD.  False unless it got through the file.  */

bool
hear_child (pid_t child, int pipe_end)
{
  FILE *from_child = fdopen (pipe_end, "r");
  for (ncx_call_fate fate; fread (&fate, sizeof fate, 1, from_child) == 1;)
    fates.emplace (fate.places[0], fate);
  fclose (from_child);
  int status = 0;
  waitpid (child, &status, 0);
  return status == 0;
}

/* With -ffinite-math-only, GCC expands fmin and fmax as it likes.  */

void
note_callee (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  bool is_extremum = calls (call, { BUILT_IN_FMIN, BUILT_IN_FMAX });
  if (!(is_extremum && flag_finite_math_only))
    callees[DECL_UID (callee)]
        = { callee, DECL_FUNCTION_CODE (callee),
            calls (call, { BUILT_IN_POW }), is_extremum };
}

/* Calls are told apart by their locations, so give CALL, in FUNCTION, a new
   one for the same place.  */

void
relocate (gcall *call, tree function)
{
  expanded_location place = expand_location (
      gimple_has_location (call) ? gimple_location (call)
                                 : DECL_SOURCE_LOCATION (function));
  tree block = gimple_block (call);
  linemap_add (line_table, LC_ENTER, false, place.file, place.line);
  linemap_line_start (line_table, place.line, place.column + 1);
  gimple_set_location (call,
                       linemap_position_for_column (line_table, place.column));
  gimple_set_block (call, block);
  linemap_add (line_table, LC_LEAVE, false, nullptr, 0);
}

/* Do that for the calls of libm, and for those that may be inlined.  GCC gives
   all calls in a list of arguments one location.  */

void
make_places_unique ()
{
  std::set<location_t> taken = { UNKNOWN_LOCATION };
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (gcall *call : ncx_function_calls (node->get_fun ()))
      {
        tree callee = gimple_call_fndecl (call);
        if (callee && (function_of (call) || DECL_STRUCT_FUNCTION (callee))
            && !taken.insert (place_of (call)).second)
          relocate (call, node->decl);
      }
}

/* Is one of the chains of inlined calls of A and B the start of the other?  */

bool
have_same_context (const ncx_call_fate &a, const ncx_call_fate &b)
{
  for (int k = 0; k < ncx_call_fate::MAX_DEPTH; k++)
    if (a.places[k] && b.places[k] && a.places[k] != b.places[k])
      return false;
  return true;
}

} // namespace

bool
ncx_math_bits_matter ()
{
  return !ncx_options.vector_math && !flag_unsafe_math_optimizations;
}

bool
ncx_math_is_at_stake (const gcall *call)
{
  tree result = gimple_call_lhs (call);
  return function_of (call) && result && TREE_CODE (result) == SSA_NAME
         && !stmt_ends_bb_p (const_cast<gcall *> (call));
}

bool
ncx_math_is_power (const gcall *call)
{
  return function_of (call)->is_power;
}

bool
ncx_math_is_extremum (const gcall *call)
{
  return function_of (call)->is_extremum;
}

void
ncx_call_drop_memory (gcall *call)
{
  unlink_stmt_vdef (call);
  if (gimple_vdef (call))
    release_ssa_name (gimple_vdef (call));
}

/* They stay built in, which some passes ask, but get the code of a function
   whose type no call has.  */

ncx_math_disguise::ncx_math_disguise ()
{
  for (const auto &[number, callee] : callees)
    set_decl_built_in_function (callee.decl, BUILT_IN_NORMAL, BUILT_IN_FMAL);
}

ncx_math_disguise::~ncx_math_disguise ()
{
  for (const auto &[number, callee] : callees)
    set_decl_built_in_function (callee.decl, BUILT_IN_NORMAL, callee.code);
}

void
ncx_plain_build_register (const char *plugin_name)
{
  register_pass_info where
      = { new last_pass, "optimized", 1, PASS_POS_INSERT_AFTER };
  register_callback (plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

bool
ncx_plain_build_fork ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (gcall *call : ncx_function_calls (node->get_fun ()))
      if (ncx_math_bits_matter () && may_be_at_stake (call))
        note_callee (call);
  if (callees.empty () || !optimize)
    return false;
  make_places_unique ();

  int ends[2];
  pid_t child = pipe (ends) == 0 ? fork () : -1;
  if (child < 0)
    fatal_error (UNKNOWN_LOCATION, "cannot start a second process: %m");
  close (ends[child ? 1 : 0]);
  if (child == 0)
    become_child (ends[1]);
  else if (!hear_child (child, ends[0]))
    warning_at (UNKNOWN_LOCATION, 0,
                "GCC failed on this file without its directives, so calls of "
                "libm on constants may get other last bits than from gcc");
  return child == 0;
}

/* Where was the function that has the call at OWN inlined, in a copy with that
   FATE?  */

static location_t
site_of (const ncx_call_fate &fate, const ncx_call_fate &own)
{
  int depth = depth_of (own);
  return depth < ncx_call_fate::MAX_DEPTH ? fate.places[depth] : 0;
}

/* Has the current function been inlined at SITE, wherever that is now?  */

static bool
has_own_copy (location_t site)
{
  for (cgraph_edge *call = cgraph_node::get (cfun->decl)->callers; call;
       call = call->next_caller)
    if (call->call_stmt && place_of (call->call_stmt) == site)
      return false;
  return site && separated.count (site);
}

/* GCC's splitting of a function adds calls that the source has not, so if no
   copy has the context of CALL, all count.  */

std::vector<ncx_call_fate>
ncx_call_fates (const gcall *call)
{
  std::vector<ncx_call_fate> all, alike;
  ncx_call_fate own = fate_at (call);
  auto [first, end] = fates.equal_range (own.places[0]);
  for (auto each = first; each != end; ++each)
    {
      all.push_back (each->second);
      if (have_same_context (own, each->second)
          && !has_own_copy (site_of (each->second, own)))
        alike.push_back (each->second);
    }
  return alike.empty () ? all : alike;
}

bool
ncx_call_is_folded_apart (const gcall *call, const gcall *site)
{
  std::vector<ncx_call_fate> copies = ncx_call_fates (call);
  ncx_call_fate own = fate_at (call);
  for (const ncx_call_fate &folded : copies)
    for (const ncx_call_fate &called : copies)
      if (folded.outcome >= ncx_call_fate::COMPUTED
          && called.outcome == ncx_call_fate::CALLED
          && gimple_has_location (site)
          && site_of (folded, own) == place_of (site)
          && memcmp (folded.places, called.places, sizeof own.places) != 0)
        return true;
  return false;
}

void
ncx_call_site_separate (const gcall *site)
{
  separated.insert (place_of (site));
}
