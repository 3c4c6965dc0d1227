# Definitions for the filters of dg-profile.

# The profile's entries for the directive's line.
def here: .lines[] | select(.line == $line);
