# cmake -DOUTPUT=kernels.cl -P cmake/OpenClSource.cmake
# Joins kernels/gpu/entry.cl and all that it includes into one text, which a driver compiles. Lines
# keep their numbers, so that a driver's log names the place in kernels/.
cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

# Puts after each function with an SR_ANY parameter, on its last line, a copy for each other memory.
function(repeat_for_each_memory variable)
  set(rest "${${variable}}")
  set(done "")
  while(rest MATCHES "\nSR_INLINE [^{]*SR_ANY [^{]*{")
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(FIND "${rest}" "\n}" length)
    math(EXPR length "${length} + 2")
    string(SUBSTRING "${rest}" 0 ${length} helper)
    string(SUBSTRING "${rest}" ${length} -1 rest)
    string(REPLACE "SR_INLINE" "SR_OVERLOADED SR_INLINE" helper "${helper}")
    string(APPEND done "${before}")
    foreach(memory "const" "SR_GLOBAL const" "SR_LOCAL const" "SR_CONSTANT")
      string(REPLACE "SR_ANY" "${memory}" copy "${helper}")
      string(APPEND done "${copy}")
      string(REPLACE "\n" " " helper "${helper}")
    endforeach()
  endwhile()
  set(${variable} "${done}${rest}" PARENT_SCOPE)
endfunction()

# Only an entry point may declare shared arrays, so the function of a tile or a strip becomes one. It
# ends with a barrier, as PoCL 3 takes any branch after the last to be the same for all threads.
function(make_entries variable)
  set(head "SR_INLINE void ([a-z_0-9]+)\\(SR_CONSTANT ([a-z_0-9]+) \\*a,([ \n]+)sr_tile (tile|strip)\\)")
  set(body "((\n[ #][^\n]*|\n)*)")
  string(REGEX REPLACE "\n${head}\n{${body}\n}" "\nSR_BEGIN_\\4(\\1_entry,\\3\\2)\n\\5\nSR_BARRIER(); }"
         text "${${variable}}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

function(add_file path)
  get_property(is_added GLOBAL PROPERTY "added ${path}")
  if(is_added)
    return()
  endif()
  set_property(GLOBAL PROPERTY "added ${path}" ON)
  file(READ "${root}/${path}" text)
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  foreach(include ${includes})
    string(REPLACE "#include \"" "" include "${include}")
    add_file(${include})
  endforeach()
  string(REGEX REPLACE "#include [^\n]+" "" text "${text}")
  repeat_for_each_memory(text)
  make_entries(text)
  file(APPEND "${OUTPUT}" "#line 1 \"${path}\"\n${text}")
endfunction()

file(WRITE "${OUTPUT}" "")
add_file(kernels/gpu/entry.cl)
