# Definitions for the filters of dg-profile.

# The profile's entries for the directive's line.
def here: .lines[] | select(.line == $line);

# The entry of the sorts, which must all have used one method.
def sorts: [.lines[] | select(.file | startswith("(ncx_sort"))]
  | if length == 1 then .[0] else error("not one sort entry") end;

def mapped: .lines[] | select(.file == "(mapped files)");

# Graphs are then divided among ranks in contiguous parts.
def no_metis: $ENV.METIS_LIBS == "";
