#!/usr/bin/env bash
# Raw text to new words, word vectors and a report.
#   ./run_all.sh [--from STAGE] [--until STAGE] [CORPUS [DIR]]
# With no CORPUS it runs a demo. Options reach the stages as variables: WNE_DIM=100 ./run_all.sh posts.txt out
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
stages=" count acquire-words train-boundary score-ewf build-lattice embed evaluate report "
from=count until=report paths=()
fail() { echo "error: $1" >&2; exit 2; }
while (($#)); do
  case $1 in
    --from | --until) [[ $stages == *" ${2:-?} "* ]] || fail "$1 needs one of:$stages"; declare "${1#--}=$2"; shift ;;
    -h | --help) sed -n '2,4s/^# //p' "$0"; exit ;;
    --*) fail "$1 is not an option here; set the stages' options as variables, such as WNE_DIM=100" ;;
    *) paths+=("$1") ;;
  esac
  shift
done
((${#paths[@]} <= 2)) || fail "give one CORPUS (a file or a folder) and one DIR"
[[ " $from ${stages#* "$from" }" == *" $until "* ]] || fail "--until $until comes before --from $from"
if [[ -f $here/environment.sh ]]; then source "$here/environment.sh"; else PATH=$here:$PATH; fi

corpus=${paths[0]:-} dir=${paths[1]:-work}
if [[ -z $corpus ]]; then
  dir=demo corpus=demo/pd98.gold.txt
  wne demo-corpus --output "$corpus" -w "$dir"
  export WNE_STRIP_SPACES=1 WNE_GOLD=$corpus WNE_EVALUATE_DICTIONARY=demo/pd98.gold.words.txt
fi
show() { echo "\$ wne $*" >&2; wne "$@" -w "$dir"; }
stage() {
  [[ $1 == "$from" ]] && from=
  [[ -n $from ]] || [[ $1 == evaluate && -z $(compgen -e | grep -E '^WNE_(EVALUATE_|GOLD|CATEGORIES|SIMILARITY|ANALOGY|CLASSIF)') ]] || show "$@"
  [[ $1 != "$until" ]] || exit 0
}

stage count "$corpus"
stage acquire-words
stage train-boundary
stage score-ewf
stage build-lattice
stage embed
stage evaluate  # runs when a variable names an answer key, such as WNE_GOLD
[[ -n ${paths[0]:-} ]] || show similar 中国 经济 北京 足球 --top 5
stage report
