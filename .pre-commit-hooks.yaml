# Any file may be a layer, a template or facts, and a deletion counts too, so each hook always runs.
- &lint
  id: lamina-lint
  name: lamina lint
  description: Refuses dead and doubtful configuration.
  entry: lamina lint
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- &check
  <<: *lint
  id: lamina-check
  name: lamina check
  description: Refuses a host that violates its schema.
  entry: lamina check
- &diff
  <<: *lint
  id: lamina-diff
  name: lamina diff
  description: Shows what the staged files change, and refuses a commit that breaks a host.
  entry: >-
    sh -c 'git rev-parse --quiet --verify HEAD >/dev/null || exit 0;
    lamina diff HEAD "$(git write-tree)" "$@" || [ $? -eq 1 ]' lamina-diff
  verbose: true

# These run the lamina on your PATH, and so need no compiler.
- {<<: *lint, id: lamina-lint-system, language: system}
- {<<: *check, id: lamina-check-system, language: system}
- {<<: *diff, id: lamina-diff-system, language: system}
