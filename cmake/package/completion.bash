# shellcheck shell=bash
# Completion for plumebench. Commands, options and their named values all come from the program's own help.

_plumebench() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} current=${COMP_WORDS[COMP_CWORD]}
  local previous=${COMP_WORDS[COMP_CWORD - 1]} words='' listed=''
  program=${program/#\~/$HOME}
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help | sed -En '/^Subcommands/,$s/^  ([a-z]+) .*/\1/p')"
  elif [[ $current == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | grep -Eo '^  -[^ ]+' | tr , ' ')
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    # Named values are in braces, or are the list that the description begins with.
    words=$("$program" "$command" --help 2>/dev/null | sed -Ez 's/\n {3,}/  /g' |
      sed -En -e "/^  $previous /!d" -e 's/.*\{(.*)\}.*/\1/p;t' -e 's/.*  (([a-z0-9-]+, )+[a-z0-9-]+).*/\1/p' | tr , ' ')
    [[ $current == *,* ]] && listed=${current%,*},
  elif [[ $previous != -* && $command =~ ^(run|simulate|view|advise|scenarios)$ ]]; then
    words=$("$program" scenarios | sed -En 's/^([a-z0-9]+) +[0-9]+x.*/\1/p')
  fi
  # With no match, the shell completes file names.
  mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${current#"$listed"}")
}

complete -o default -F _plumebench plumebench
