# Bash completion for Plumbline's commands. Options, views and events come from the command itself.
# shellcheck shell=bash

_plumbline_offer() {
  mapfile -t COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

_plumbline_options() {
  "$1" --help | grep -oE '^ +-[-a-zA-Z]+(,| \[)?( --[-a-z]+)?' | grep -oE -- '-[-a-zA-Z]+'
}

# Where the program to be measured stands, if that is at or before the cursor.
_plumbline_program_index() {
  local at
  for ((at = 1; at <= COMP_CWORD; at++)); do
    case ${COMP_WORDS[at]} in
      -e | --event | -o | --output | -f | --process-fraction | -p | --pid) ((at++)) ;;
      --unwinder | --start-after | --duration | = | :*) ((at++)) ;;
      @*) [[ ${COMP_WORDS[at]} != @ ]] || ((at++)) ;;
      --) ((at < COMP_CWORD)) && echo $((at + 1)) && return ;;
      -*) ;;
      *) echo "$at" && return ;;
    esac
  done
}

# Where nothing is offered, bash falls back on file names.
_plumbline() {
  local command=$1 current=$2 previous=$3 name=${1##*/} program
  COMPREPLY=()
  if [[ $name == prof-run ]]; then
    program=$(_plumbline_program_index)
    if [[ $program == "$COMP_CWORD" && $current != */* ]]; then _plumbline_offer -c; fi
    [[ -z $program ]] || return 0
  fi
  case $name:$previous in
    prof-run:-e | prof-run:--event) _plumbline_offer -W "$("$command" -L | awk '/^  [A-Za-z]/ { print $1 }')" ;;
    prof-run:--unwinder) _plumbline_offer -W "own libunwind check" ;;
    prof-report:--format) _plumbline_offer -W "text json csv" ;;
    prof-report:--scaling) _plumbline_offer -W "strong weak" ;;
    prof-report:--by) _plumbline_offer -W "function file module" ;;
    prof-report:--to) _plumbline_offer -W "html folded pprof speedscope perfetto otf2 paraver" ;;
    *)
      if [[ $current == -* ]]; then
        _plumbline_offer -W "$(_plumbline_options "$command")"
      elif [[ $name == prof-report && $COMP_CWORD == 1 ]]; then
        compopt -o plusdirs 2>/dev/null
        _plumbline_offer -W "diff scaling export $("$command" --help | awk '/^Views:/, /^$/ { if (/^  [a-z]/) print $1 }')"
      fi
      ;;
  esac
}

complete -o default -F _plumbline prof-run prof-struct prof-analyze prof-report
