# shellcheck shell=bash
# Completion for bash. Commands and options are read from `lamina --help`, so they cannot fall behind.

_lamina() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 help choices
  # bash splits `--dialect=sa` at the sign.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  COMPREPLY=()

  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  else
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
    case $previous in
    -o | --output) choices=$(sed -n '/^  -o, /{s/.* //;y/|/ /;p}' <<<"$help") ;;
    --dialect) choices='yaml borgmatic salt puppet' ;;
    --lists) choices='replace append' ;;
    --puppet) choices='7 8' ;;
    --merge) choices='first unique hash deep' ;;
    --ignore) choices=$(sed -n '/^Rules:/,/^$/s/^  //p' <<<"$help") ;;
    *)
      # With no reply, bash offers files.
      [[ $word == -* ]] || return 0
      choices="--help $(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")"
      ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _lamina lamina
