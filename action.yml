name: lamina
description: Shows on a pull request what it changes for each host, with lint's findings and schema violations.
branding:
  icon: layers
  color: blue
inputs:
  directory:
    description: The folder to run lamina in.
    default: .
  arguments:
    description: Options for diff, lint and check alike, separated by spaces, such as `--as ansible -i production`.
    default: ""
  base:
    description: The commit to compare with. For a pull request's trial merge, it is the base branch.
    default: ""
  fail-on-findings:
    description: Whether lint's findings fail the job. A broken host or a violation always does.
    default: "true"
  command:
    description: A lamina that is already installed. Otherwise the action installs its own version.
    default: ""
  token:
    description: "It needs `pull-requests: write` to comment."
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install lamina
      id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/install.sh"'
      env:
        COMMAND: ${{ inputs.command }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        GH_TOKEN: ${{ inputs.token }}
    - name: Review
      id: review
      shell: bash
      working-directory: ${{ inputs.directory }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/review.sh"'
      env:
        LAMINA: ${{ steps.install.outputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        BASE: ${{ inputs.base }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
    # The token stays out of the step above, which reads the pull request's files.
    - name: Comment
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/comment.sh"'
      env:
        REPORT: ${{ steps.review.outputs.report }}
        STATUS: ${{ steps.review.outputs.status }}
        SUBJECT: ${{ inputs.directory }} ${{ inputs.arguments }}
        NUMBER: ${{ github.event.pull_request.number }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        GH_TOKEN: ${{ inputs.token }}
