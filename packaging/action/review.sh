#!/usr/bin/env bash
# Runs diff, lint and check. Annotations go to the log, and the report to the job's summary and to a file.
set -euo pipefail

most_in_comment=65536
most_in_summary=1000000
read -rd '' -a options <<<"$ARGUMENTS" || true
work=$(mktemp -d "$RUNNER_TEMP/lamina-XXXXXX")
verdict=0

if [[ -z $BASE ]]; then
  if [[ $GITHUB_EVENT_NAME != pull_request || $(git rev-parse HEAD) != "$GITHUB_SHA" ]]; then
    echo "::error title=lamina::This checkout is not a pull request's trial merge, so name a commit with 'base:'"
    exit 1
  fi
  # In a shallow clone, only the commit's own text names its parents.
  BASE=$(git cat-file commit HEAD | awk '$1 == "parent" && !seen++ { print $2 }')
fi
if ! git cat-file -e "$BASE^{commit}" 2>/dev/null; then
  git fetch --quiet --no-tags --depth=1 origin -- "$BASE"
  BASE=$(git rev-parse FETCH_HEAD)
fi

status=0
"$LAMINA" diff "$(git rev-parse --short "$BASE")" HEAD -o markdown "${options[@]}" >"$work/diff" 2>"$work/Errors" ||
  status=$?
((status <= 1)) || verdict=1
[[ ! -s $work/diff ]] || rm "$work/Errors" # the report says it all

# judge COMMAND TITLE sets `status`, and keeps what the command says unless all is well.
judge() {
  status=0
  "$LAMINA" "$1" "${options[@]}" >"$work/$2" 2>&1 || status=$?
  if [[ $1 == check && $(head -n 1 "$work/$2") == 'error: there is no schema to check against' ]]; then status=0; fi
  if ((status == 0)); then
    rm "$work/$2"
  else
    "$LAMINA" "$1" -o github "${options[@]}" 2>/dev/null || true
  fi
}

judge lint Findings
if ((status > 1)); then
  verdict=1 # and check would only repeat the error
else
  [[ $status == 0 || $FAIL_ON_FINDINGS == false ]] || verdict=1
  judge check Violations
  ((status == 0)) || verdict=1
fi

# report MOST_BYTES. Indented, nothing that users wrote can be taken for Markdown.
report() {
  local title sections=() spare_for_headings=500
  for title in Errors Violations Findings; do [[ ! -s $work/$title ]] || sections+=("$title"); done
  cat "$work/diff"
  for title in "${sections[@]}"; do
    printf '\n### %s\n\n' "$title"
    LC_ALL=C awk -v room=$((($1 - $(wc -c <"$work/diff") - spare_for_headings) / ${#sections[@]})) '
      (room -= length($0) + 5) >= 0 { print "    " $0; next }
      { left_out++ }
      END { if (left_out) print "\n" left_out " more lines are left out." }' "$work/$title"
  done
}

report $most_in_summary >>"$GITHUB_STEP_SUMMARY"
report $most_in_comment >"$work/report"
printf 'report=%s\nstatus=%s\n' "$work/report" $verdict >>"$GITHUB_OUTPUT"
