# Copies glew.h without the vendors' extensions, which take longer to compile than a whole lab file.
BEGIN { print "#ifdef SWELL_GL_H_CAME_FIRST\n#error gl.h included before glew.h\n#endif" }
/^#ifndef GL_[A-Z0-9]+_/ && $2 !~ /^GL_(VERSION|ARB|KHR)_/ && !skipping { skipping = $2 }
skipping { if ($1 == "#endif" && $3 == skipping) skipping = ""; next }

/^typedef .*PFN[A-Z0-9_]*PROC/ { match($0, /PFN[A-Z0-9_]*PROC/); known[substr($0, RSTART, RLENGTH)] = 1 }
/^GLEW_FUN_EXPORT / && !($2 in known) { next }
{ print }
