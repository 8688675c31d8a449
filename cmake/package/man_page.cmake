# Writes OUTPUT, the man page, from the help of PROGRAM, so that the two cannot disagree.
cmake_minimum_required(VERSION 4.4)

function(ask variable)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

ask(VERSION --version)
ask(overview --help)
string(REGEX REPLACE ".*Subcommands:" "" overview "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")

set(COMMANDS "")
foreach(name IN LISTS names)
  string(STRIP ${name} name)
  ask(help ${name} --help)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REGEX REPLACE "\n   +" "  " help "${help}")  # a description on a line of its own
  string(REGEX REPLACE "\n  -h,--help[^\n]*" "" help "${help}")
  string(REGEX REPLACE "\nUsage: ([^\n]*)" "\n.PP\n.B \\1" help "${help}")
  string(REGEX REPLACE "\n\n([A-Z][A-Za-z ]*):" "\n.PP\n.I \\1" help "${help}")
  string(REGEX REPLACE "\n  (([^ \n]+ )*[^ \n]+)  +" "\n.TP\n.B \\1\n\\\\&" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(APPEND COMMANDS ".SS ${name}\n${help}\n")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/plumebench.1.in ${OUTPUT} @ONLY)
