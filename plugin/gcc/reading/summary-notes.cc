/* Write a note for each confined function that other files can call.  That
   waits for the end of the file, when it is known which functions are left.
   Under -flto they get their code only in the link, and have no notes.  */

#include "gcc/reading/summary-notes.h"

#include "gcc/reading/fixed-writes.h"
#include "gcc/reading/summary-local.h"

/* As in struct ncx_stored_need, by assembler name.  */
typedef std::map<std::string, int64_t> need_list;

struct note
{
  ncx_stored_summary stored;
  need_list needs;
};

/* By assembler name.  */
static std::map<std::string, note> chosen;
static std::map<std::string, std::string> clones;

static const char *
symbol_of (tree decl)
{
  return IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl));
}

void
ncx_summary_note_clone (tree function, tree clone)
{
  clones[symbol_of (function)] = symbol_of (clone);
}

/* Would SUMMARY be confined, but for variables that no other file reaches?  */

static bool
is_confined_but_for_statics (const ncx_summary *summary)
{
  for (int i = 0; i < summary->place_count; i++)
    if (summary->places[i].variable && summary->places[i].is_pointed_at)
      return false;
  ncx_summary rest = *summary;
  rest.place_count = 0;
  return ncx_summary_is_confined (&rest);
}

/* Is CALLEE a function of the user's, in another file?  */

static bool
is_far (tree callee)
{
  return callee && DECL_EXTERNAL (callee) && !DECL_WEAK (callee)
         && !DECL_ARTIFICIAL (callee) && !DECL_IN_SYSTEM_HEADER (callee)
         && !fndecl_built_in_p (callee) && !ncx_visible_body (callee)
         && prototype_p (TREE_TYPE (callee)) && !stdarg_p (TREE_TYPE (callee));
}

/* What CALLEE may do if it has a note that suits its prototype.  */

static ncx_summary
summarise_far (tree callee)
{
  ncx_summary summary = {};
  summary.traits = NCX_MAY_SET_ERRNO;
  int k = 0;
  for (tree each = TYPE_ARG_TYPES (TREE_TYPE (callee)); each;
       each = TREE_CHAIN (each), k++)
    if (tree type = TREE_VALUE (each);
        POINTER_TYPE_P (type) && k < NCX_SUMMARY_EXTENTS)
      {
        summary.reads |= 1 << k;
        summary.writes |= !TYPE_READONLY (TREE_TYPE (type)) << k;
        summary.extents[k] = NCX_ANY_EXTENT;
      }
  return summary;
}

/* The summary of a function if its callees in other files have notes.  */
struct hope
{
  explicit hope (function *body) : builder (body) {}
  ncx_summary_builder builder;
  need_list callees;
  bool is_open = true;
};

/* Null for a function that is recursive, or no longer as it was written.  */

static const hope *
hope_of (tree function, std::map<tree, hope> &known)
{
  if (ncx_function_summary (function)->traits & NCX_MAY_LAUNCH)
    return nullptr;
  auto [at, is_new]
      = known.try_emplace (function, DECL_STRUCT_FUNCTION (function));
  hope &self = at->second;
  if (!is_new)
    return self.is_open ? nullptr : &self;
  for (const ncx_call_site &site : self.builder.sites)
    {
      tree callee = gimple_call_fndecl (site.call);
      ncx_summary summary = *ncx_call_summary (site.call);
      if (summary.traits & NCX_MAY_DO_ANYTHING && is_far (callee))
        {
          summary = summarise_far (callee);
          self.callees[symbol_of (callee)]
              = ~(summary.writes | NCX_SUMMARY_VARIES);
        }
      else if (summary.traits & NCX_MAY_DO_ANYTHING
               && ncx_function_summary (callee))
        {
          const hope *inner = hope_of (callee, known);
          if (!inner)
            return nullptr;
          summary = inner->builder.summary;
          self.callees.insert (inner->callees.begin (), inner->callees.end ());
        }
      self.builder.add (site, summary);
    }
  self.is_open = false;
  return &self;
}

/* Add the variables of SUMMARY to NEEDS.  False unless it would be confined
 * but for reading them.  VARIABLES are by DECL_UID.  */

static bool
list_variables (const ncx_summary &summary,
                const std::map<int, tree> &variables, need_list &needs)
{
  for (int i = 0; i < summary.place_count; i++)
    {
      const ncx_summary_place &place = summary.places[i];
      auto found = variables.find (place.variable);
      if (!place.variable)
        continue;
      if (place.is_write || found == variables.end ())
        return false;
      needs[symbol_of (found->second)]
          = tree_to_shwi (DECL_SIZE_UNIT (found->second));
    }
  ncx_summary rest = summary;
  rest.place_count = 0;
  return ncx_summary_is_confined (&rest);
}

static bool
has_open_end (tree variable)
{
  tree type = TREE_TYPE (variable);
  if (!DECL_EXTERNAL (variable) || TREE_CODE (type) != RECORD_TYPE
      || !TYPE_FIELDS (type))
    return false;
  return !COMPLETE_TYPE_P (TREE_TYPE (tree_last (TYPE_FIELDS (type))));
}

/* Those whose size is sure.  */

static std::map<int, tree>
sized_variables ()
{
  std::map<int, tree> variables;
  varpool_node *node;
  FOR_EACH_VARIABLE (node)
    if (tree size = DECL_SIZE_UNIT (node->decl);
        size && tree_fits_shwi_p (size) && !integer_zerop (size)
        && !node->alias && !DECL_HARD_REGISTER (node->decl)
        && !has_open_end (node->decl))
      variables[DECL_UID (node->decl)] = node->decl;
  return variables;
}

void
ncx_summary_notes_choose ()
{
  std::map<tree, hope> hopes;
  std::map<int, tree> variables = sized_variables ();
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      const ncx_summary *summary
          = TREE_PUBLIC (node->decl) || node->address_taken
                ? ncx_function_summary (node->decl)
                : nullptr;
      if (!summary || MAIN_NAME_P (DECL_NAME (node->decl)))
        continue;
      bool is_plain = is_confined_but_for_statics (summary);
      need_list needs;
      if (const hope *hoped = summary->traits & NCX_MAY_DO_ANYTHING
                                  ? hope_of (node->decl, hopes)
                                  : nullptr)
        {
          summary = &hoped->builder.summary;
          needs = hoped->callees;
        }
      bool is_listed = list_variables (*summary, variables, needs);
      if (!(is_plain || is_listed) || summary->traits & NCX_MAY_KEEP_POINTERS
          || (summary->reads | summary->writes) >> NCX_SUMMARY_EXTENTS
          || lookup_attribute ("target_clones", DECL_ATTRIBUTES (node->decl)))
        continue;
      note &written = chosen[symbol_of (node->decl)];
      if (is_listed)
        written.needs = needs;
      ncx_stored_summary &stored = written.stored;
      stored.reads
          = summary->reads | (is_plain ? 0 : NCX_SUMMARY_NEEDS)
            | (summary->traits & NCX_MAY_ABORT ? NCX_SUMMARY_ABORTS : 0);
      stored.writes
          = summary->writes
            | (ncx_summary_is_confined (summary) ? 0 : NCX_SUMMARY_STATE)
            | (ncx_has_fixed_writes (node->get_fun ()) ? 0
                                                       : NCX_SUMMARY_VARIES);
      memcpy (stored.extents, summary->extents, sizeof stored.extents);
    }
}

/* Addresses need the loader, so they cannot be in a note.  What the optimiser
 * has removed is not needed after all.  */

static void
write_needs (const need_list &needs, int number)
{
  fprintf (
      asm_out_file,
      "\t.pushsection\t.data.rel.ro,\"aw\"\n\t.balign\t8\n.Lncx_needs%d:\n",
      number);
  for (const auto &[name, size] : needs)
    if (symtab_node *node
        = symtab_node::get_for_asmname (get_identifier (name.c_str ()));
        node
        && (DECL_EXTERNAL (node->decl)
                ? TREE_SYMBOL_REFERENCED (DECL_ASSEMBLER_NAME (node->decl))
                : TREE_ASM_WRITTEN (node->decl)))
      {
        fputs ("\t.quad\t", asm_out_file);
        assemble_name_raw (asm_out_file, name.c_str ());
        fprintf (asm_out_file, ", %" PRId64 "\n", size);
      }
  fputs ("\t.quad\t0, 0\n\t.popsection\n", asm_out_file);
}

/* A local alias keeps the distance a constant in a shared library too.  */

static void
write_note (const char *name, const note &written, int number)
{
  const ncx_stored_summary &stored = written.stored;
  std::string needs = "0";
  if (!written.needs.empty ())
    {
      write_needs (written.needs, number);
      needs = ".Lncx_needs" + std::to_string (number) + " - .";
    }
  std::string clone = clones.count (name) ? clones[name] + " - ." : "0";
  fprintf (asm_out_file, "\t.set\t.Lncx_summarised%d,", number);
  assemble_name_raw (asm_out_file, name);
  fprintf (asm_out_file,
           "\n\t.pushsection\t" NCX_NOTE_SECTION ",\"a\",%%note\n"
           "\t.balign\t4\n"
           "\t.long\t%zu, %zu, %d\n"
           "\t.string\t\"" NCX_NOTE_NAME "\"\n"
           "\t.long\t.Lncx_summarised%d - .\n"
           "\t.long\t%s\n"
           "\t.long\t%s\n"
           "\t.long\t%d, %u, %u\n",
           sizeof NCX_NOTE_NAME, sizeof stored, NCX_NOTE_SUMMARY, number,
           needs.c_str (), clone.c_str (), NCX_ABI_VERSION, stored.reads,
           stored.writes);
  for (int extent : stored.extents)
    fprintf (asm_out_file, "\t.short\t%d\n", extent);
  fputs ("\t.popsection\n", asm_out_file);
}

static void
write_notes (void *, void *)
{
  int number = 0;
  for (const auto &[name, written] : chosen)
    {
      cgraph_node *node
          = cgraph_node::get_for_asmname (get_identifier (name.c_str ()));
      if (asm_out_file && !seen_error () && node && !node->alias
          && !DECL_EXTERNAL (node->decl) && TREE_ASM_WRITTEN (node->decl))
        write_note (name.c_str (), written, number++);
    }
}

void
ncx_summary_notes_register (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_FINISH_UNIT, write_notes, nullptr);
}
