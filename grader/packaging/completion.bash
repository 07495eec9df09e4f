# shellcheck shell=bash
# Completion for pmpp, in bash and, after `bashcompinit`, in zsh. It asks the grader for commands, options and exercises.

_pmpp_exercises() { "$1" list --json | sed -n 's/^      "name": "\([a-z0-9_]*\)".*/\1/p'; }

# Prints the words that may come next. Where there are none, the shell offers files.
_pmpp_words() {
  local pmpp=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} help option
  if ((COMP_CWORD == 1)); then
    "$pmpp" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p'
    echo --help --version
    return
  fi
  help=$("$pmpp" "$command" --help)
  option=$(grep -E -- "^ +(-[a-z], *)?$previous [A-Z]" <<<"$help")
  if [[ $word == -* ]]; then
    grep -oE -- '^ +(-[a-zA-Z], *)?-[-a-zA-Z]+' <<<"$help" | grep -oE -- '-[-a-zA-Z]+$'
  elif [[ $previous == --exercise ]]; then
    _pmpp_exercises "$pmpp"
  elif [[ $previous == -* && -n $option ]]; then
    grep -oE '\{[-a-z,]+\}' <<<"$option" | tr '{,}' '   '
  else
    grep -E '^  [a-z]' <<<"$help" | grep -oE '\{[-a-z,]+\}' | tr '{,}' '   '
    if [[ $help == *EXERCISE* ]]; then _pmpp_exercises "$pmpp"; fi
  fi
}

_pmpp() {
  local pmpp=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} words
  words=$(_pmpp_words "$pmpp" "$word" "${COMP_WORDS[COMP_CWORD - 1]}" 2>/dev/null)
  # shellcheck disable=SC2207  # zsh has no mapfile, and no word holds a space
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}

complete -o default -F _pmpp pmpp
