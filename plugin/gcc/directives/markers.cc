/* The markers, and the table of directives that they refer to.  */

#include "gcc/directives/markers.h"

#include "gcc/directives/step-marker.h"

enum marker
{
  BEGIN,
  END,
  MARKER_COUNT
};

static tree markers[MARKER_COUNT];

static const ggc_root_tab roots[]
    = { { markers, MARKER_COUNT, sizeof (tree), gt_ggc_mx_tree_node,
          gt_pch_nx_tree_node },
        LAST_GGC_ROOT_TAB };

/* Indexed by a marker's first argument.  */
static std::vector<std::unique_ptr<ncx_directive>> directives;

void
ncx_markers_register (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_REGISTER_GGC_ROOTS, NULL,
                     const_cast<ggc_root_tab *> (roots));
}

/* A marker is a leaf that cannot throw, so it never ends a basic block.  */

static tree
declare_marker (const char *name)
{
  tree decl = build_fn_decl (
      name, build_varargs_function_type_list (void_type_node,
                                              integer_type_node, NULL_TREE));
  set_call_expr_flags (decl, ECF_NOTHROW | ECF_LEAF);
  return decl;
}

static tree
call_marker (marker which, location_t where, std::vector<tree> operands)
{
  if (!markers[which])
    markers[which] = declare_marker (which == BEGIN ? "ncx_marker_begin"
                                                    : "ncx_marker_end");
  operands.insert (operands.begin (),
                   build_int_cst (integer_type_node, directives.size ()));
  return build_call_expr_loc_array (where, markers[which], operands.size (),
                                    operands.data ());
}

tree
ncx_markers_wrap (ncx_request *request, tree statement)
{
  location_t where = request->directive->location;
  if (request->directive->unordered)
    ncx_step_mark (statement, directives.size (), where);
  tree region = NULL_TREE;
  append_to_statement_list_force (
      call_marker (BEGIN, where, request->operands), &region);
  append_to_statement_list_force (build2_loc (where, TRY_FINALLY_EXPR,
                                              void_type_node, statement,
                                              call_marker (END, where, {})),
                                  &region);
  directives.push_back (std::move (request->directive));
  return region;
}

bool
ncx_directives_seen ()
{
  return !directives.empty ();
}

static const ncx_directive *
directive_of (const gimple *stmt, marker which)
{
  if (!markers[which] || !is_gimple_call (stmt)
      || gimple_call_fndecl (stmt) != markers[which])
    return NULL;
  return directives[tree_to_uhwi (gimple_call_arg (stmt, 0))].get ();
}

const ncx_directive *
ncx_directive_begun_by (const gimple *stmt)
{
  return directive_of (stmt, BEGIN);
}

const ncx_directive *
ncx_directive_ended_by (const gimple *stmt)
{
  return directive_of (stmt, END);
}
