#!/usr/bin/env bash
# Keeps one comment on the pull request for each use of the action, and then ends with the review's status.
set -euo pipefail

if [[ -n $NUMBER && $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]]; then
  echo "::notice title=lamina::A pull request from a fork may not comment; the report is in the job's summary"
elif [[ -n $NUMBER ]]; then
  marker="<!-- lamina $(cksum <<<"$SUBJECT" | cut -d ' ' -f 1) -->"
  echo "$marker" | cat - "$REPORT" >"$REPORT.md"
  url=$(gh pr view "$NUMBER" --repo "$GITHUB_REPOSITORY" --json comments \
    --jq "first(.comments[] | select(.viewerDidAuthor and (.body | startswith(\"$marker\"))) | .url)")
  if [[ -n $url ]]; then
    gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/${url##*-}" --field "body=@$REPORT.md"
  else
    gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file "$REPORT.md"
  fi
fi
((STATUS == 0)) || echo "::error title=lamina::A host is broken, or has violations or findings; see the job's summary"
exit "$STATUS"
