/* Writing rows as CSV, or in Flint's ISD format.  */

struct heading
{
  const char *name, *unit;
};

struct output
{
  FILE *file;
  const char *name;
  bool is_isd;
  struct heading *headings; /* That of the time comes first.  */
  size_t count;
};

static void
check_output (const struct output *output, bool has_failed)
{
  if (has_failed)
    fail ("cannot write %s: %s", output->name, strerror (errno));
}

/* An apostrophe keeps a spreadsheet from taking the name for a formula.  */

static void
write_csv_name (const char *name, FILE *file)
{
  const char *quote = strpbrk (name, ",\"\r\n") ? "\"" : "";

  fprintf (file, "%s%s", quote, strspn (name, "=+-@\t\r") ? "'" : "");
  for (; *name; name++)
    {
      if (*name == '"')
        fputc ('"', file);
      fputc (*name, file);
    }
  fputs (quote, file);
}

static void
write_isd_string (const char *text, FILE *file)
{
  uint32_t length = (uint32_t)strlen (text);

  fwrite (&length, sizeof length, 1, file);
  fputs (text, file);
}

/* The time stamp is fixed, so that equal runs give equal files.  */

static void
write_isd_header (const struct output *output)
{
  const char magic[8]
      = { 'I', 'S', 'D', 'F', 1, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ };
  uint64_t name_bytes = 0, unit_bytes = 0;

  for (size_t i = 0; i < output->count; i++)
    {
      name_bytes += sizeof (uint32_t) + strlen (output->headings[i].name);
      unit_bytes += sizeof (uint32_t) + strlen (output->headings[i].unit);
    }
  if (name_bytes > UINT32_MAX || unit_bytes > UINT32_MAX)
    fail ("an ISD file cannot hold so many columns");

  const uint32_t sizes[] = { (uint32_t)output->count, 0, (uint32_t)name_bytes,
                             (uint32_t)unit_bytes };
  fwrite (magic, sizeof magic, 1, output->file);
  fputs ("1970-01-01T00:00:00Z", output->file);
  fwrite (sizes, sizeof sizes, 1, output->file);
  for (size_t i = 0; i < output->count; i++)
    write_isd_string (output->headings[i].name, output->file);
  for (size_t i = 0; i < output->count; i++)
    write_isd_string (output->headings[i].unit, output->file);
}

/* Open FILE, or standard output if it is NULL, and write the headings.  */

static void
open_output (struct output *output, const char *file)
{
  const char *suffix = file ? strrchr (file, '.') : NULL;

  output->name = file ? file : "standard output";
  output->is_isd = suffix && strcmp (suffix, ".isd") == 0;
  output->file = file ? fopen (file, "wb") : stdout;
  check_output (output, !output->file);
  if (output->is_isd)
    write_isd_header (output);
  else
    for (size_t i = 0; i < output->count; i++)
      {
        write_csv_name (output->headings[i].name, output->file);
        fputc (i + 1 < output->count ? ',' : '\n', output->file);
      }
}

static void
write_row (const struct output *output, double time, const double *values)
{
  if (output->is_isd)
    {
      fwrite (&time, sizeof time, 1, output->file);
      fwrite (values, sizeof *values, output->count - 1, output->file);
    }
  else
    {
      fprintf (output->file, "%.17g", time);
      for (size_t i = 0; i + 1 < output->count; i++)
        fprintf (output->file, ",%.17g", values[i]);
      fputc ('\n', output->file);
    }
  check_output (output, ferror (output->file));
}
