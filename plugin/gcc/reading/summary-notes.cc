/* Write a note for each confined function that other files can call.  That
   waits for the end of the file, when it is known which functions are left.
   Under -flto they get their code only in the link, and have no notes.  */

#include "gcc/reading/summary-notes.h"

#include "gcc/reading/summaries.h"

/* By assembler name.  */
static std::map<std::string, ncx_stored_summary> chosen;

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

void
ncx_summary_notes_choose ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      const ncx_summary *summary
          = TREE_PUBLIC (node->decl) || node->address_taken
                ? ncx_function_summary (node->decl)
                : nullptr;
      if (!summary || !is_confined_but_for_statics (summary)
          || summary->traits & NCX_MAY_KEEP_POINTERS
          || (summary->reads | summary->writes) >> NCX_SUMMARY_EXTENTS
          || MAIN_NAME_P (DECL_NAME (node->decl))
          || lookup_attribute ("target_clones", DECL_ATTRIBUTES (node->decl)))
        continue;
      ncx_stored_summary &stored
          = chosen[IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (node->decl))];
      stored.reads
          = summary->reads
            | (summary->traits & NCX_MAY_ABORT ? NCX_SUMMARY_ABORTS : 0);
      stored.writes
          = summary->writes
            | (ncx_summary_is_confined (summary) ? 0 : NCX_SUMMARY_STATE);
      memcpy (stored.extents, summary->extents, sizeof stored.extents);
    }
}

/* A local alias keeps the distance a constant in a shared library too.  */

static void
write_note (const char *name, const ncx_stored_summary &stored, int number)
{
  fprintf (asm_out_file, "\t.set\t.Lncx_summarised%d,", number);
  assemble_name_raw (asm_out_file, name);
  fprintf (asm_out_file,
           "\n\t.pushsection\t" NCX_NOTE_SECTION ",\"a\",%%note\n"
           "\t.balign\t4\n"
           "\t.long\t%zu, %zu, %d\n"
           "\t.string\t\"" NCX_NOTE_NAME "\"\n"
           "\t.long\t.Lncx_summarised%d - .\n"
           "\t.long\t%u, %u\n",
           sizeof NCX_NOTE_NAME, sizeof stored, NCX_NOTE_SUMMARY, number,
           stored.reads, stored.writes);
  for (int extent : stored.extents)
    fprintf (asm_out_file, "\t.short\t%d\n", extent);
  fputs ("\t.popsection\n", asm_out_file);
}

static void
write_notes (void *, void *)
{
  int number = 0;
  for (const auto &[name, stored] : chosen)
    {
      cgraph_node *node
          = cgraph_node::get_for_asmname (get_identifier (name.c_str ()));
      if (asm_out_file && !seen_error () && node && !node->alias
          && !DECL_EXTERNAL (node->decl) && TREE_ASM_WRITTEN (node->decl))
        write_note (name.c_str (), stored, number++);
    }
}

void
ncx_summary_notes_register (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_FINISH_UNIT, write_notes, nullptr);
}
