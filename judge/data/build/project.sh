#!/bin/sh
# Builds a project in the sandbox: project.sh FOLDER PROGRAM TOOL ARGUMENT. The lists beside this script hold
# names that end in a zero byte. It ends with 1 if the build fails, and with 125 if it cannot be started.
lists=${0%/*} program=$2 tool=$3 argument=$4
top=$(pwd -P)

# Whatever is no source is older, so that what was made on the student's machine is made again.
xargs -0r mkdir -p -- <"$lists/folders" &&
  find . -exec touch -d @1000000000 {} + &&
  xargs -0r touch -d @1000000100 -- <"$lists/sources" &&
  xargs -0r -n2 ln -sT -- <"$lists/links" &&
  cd "./$1" || exit 125

# The first target may be `help` or `clean`.
case $tool in
  make)
    make --no-print-directory -f "$argument" &&
      { [ -f "./$program" ] || make --no-print-directory -f "$argument" -- "$program"; }
    ;;
  cmake)
    cmake -S . -B build ${LDLIBS:+"-DCMAKE_C_STANDARD_LIBRARIES=$LDLIBS" "-DCMAKE_CXX_STANDARD_LIBRARIES=$LDLIBS"} \
      --no-warn-unused-cli && cmake --build build &&
      { [ -n "$(find . -name "${program##*/}" -xtype f)" ] || cmake --build build --target "${program##*/}" || :; }
    ;;
  *) sh -c "$argument" ;;
esac || exit 1

# Only regular files leave the sandbox, and a program or a library may be a link.
# shellcheck disable=SC2016
find "$top" -type l -xtype f -exec sh -c 'for link; do
  target=$(readlink -f "$link")
  case $target in "$0"/*) cp --remove-destination "$target" "$link" ;; esac
done' "$top" {} +
exit 0
