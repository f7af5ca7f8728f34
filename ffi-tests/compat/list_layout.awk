# Turns the header into a C program that prints layout.h.
BEGIN {
  print "#include <boxbone.h>\n#include <stdio.h>\nint main(void) {"
  print "puts(\"/* The constants, 64-bit structs and functions of one version. Made by pin.sh. */\");"
}
/^#define BXB_/ && $2 !~ /^BXB_VERSION_/ { printf "puts(\"CONSTANT(%s, %s)\");\n", $2, $3 }
/^typedef [a-z0-9_]+ bxb_[a-z_]+;/ { printf "puts(\"INTEGER(%s, %s)\");\n", substr($3, 1, length($3) - 1), $2 }
/^typedef struct .* \{/ { type = $3; kind = "FIXED"; fields = 0; next }
type && /^\}/ { printf "printf(\"%s(%s, %%zu)\\n\", sizeof(%s));\n", kind, type, type; type = "" }
type && /^  [a-z].*;$/ {
  name = $0
  if (match(name, /\(\*[a-z_]+\)/)) name = substr(name, RSTART + 2, RLENGTH - 3)
  else { sub(/(\[.*)?;$/, "", name); sub(/.*[ *]/, "", name) }
  if (fields++ == 0 && name == "size") kind = "GROWABLE"
  printf "printf(\"FIELD(%s, %s, %%zu, %%zu)\\n\", offsetof(%s, %s), sizeof(((%s *)0)->%s));\n",
    type, name, type, name, type, name
}
/^[a-z].*bxb_[a-z0-9_]+\(/ && !/^typedef/ {
  declaration = $0
  while (declaration !~ /;$/ && (getline more) > 0) declaration = declaration more
  gsub(/ +/, " ", declaration); sub(/;$/, "", declaration)
  match(declaration, /bxb_[a-z0-9_]+\(/)
  printf "puts(\"FUNCTION(%s, %s)\");\n", substr(declaration, RSTART, RLENGTH - 1), declaration
}
END { print "return 0;\n}" }
