#!/usr/bin/env bash
# man-page.sh LAMINA prints the man page. It is made from `--help`, so that the two cannot disagree.
set -euo pipefail
lamina=$1

# Turns a help text into roff: paragraphs, headings, examples, and lists of terms with their meanings.
# shellcheck disable=SC2016
to_roff() {
  sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`\([^`]*\)`/\\fB\1\\fR/g' | awk '
    /^$/ { print ".PP"; next }
    /^[A-Z][a-z]*( \\-\\-as [a-z]*)?:$/ { print ".I " $0; examples = /^Example/; next }
    sub(/^Usage: /, "") { print "\\fB" $0 "\\fR"; next }
    sub(/^ +/, "") {
      if (examples || !match($0, /  +/)) print ".IP \"\" 4\n.nf\n\\&" $0 "\n.fi"
      else print ".TP\n\\fB" substr($0, 1, RSTART - 1) "\\fR\n\\&" substr($0, RSTART + RLENGTH)
      next
    }
    { print "\\&" $0 }'
}

cat <<ROFF
.TH LAMINA 1 "" "$("$lamina" --version)" "User Commands"
.nh
.ad l
.SH NAME
lamina \- layered YAML configuration for one host or a fleet
.SH SYNOPSIS
.B lamina
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
ROFF
"$lamina" --help | sed '/^Usage:/,+1d' | to_roff
echo .SH COMMANDS
for command in $("$lamina" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
  echo ".SS $command"
  "$lamina" "$command" --help | to_roff
done
cat <<'ROFF'
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.IR lamina.yaml ", " hiera.yaml
The project file, looked for at and above the working directory when no FILE is given.
.SH SEE ALSO
The manual, in
.IR share/doc/lamina/docs .
ROFF
