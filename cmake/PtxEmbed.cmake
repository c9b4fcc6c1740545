# cmake -DPTX=file.ptx -DNAME=symbol -DOUTPUT=file.c -P PtxEmbed.cmake
# Writes the PTX as a C array, unless it is of a kind that would fail on a user's machine.
cmake_minimum_required(VERSION 3.22)

file(READ "${PTX}" text)
if(NOT text MATCHES "\n\\.version [0-9]+\\.[0-9]+\n\\.target sm_[0-9]+[^\n]*\n\\.address_size 64\n")
  message(FATAL_ERROR "not 64-bit PTX: ${PTX}")
endif()
if(text MATCHES "\n\\.target [^\n]*debug|\\.section[ \t]+\\.debug")
  message(FATAL_ERROR "debug PTX, which is slow and which some drivers refuse: ${PTX}")
endif()
if(text MATCHES "\\.extern \\.func[^;]*")
  message(FATAL_ERROR "a call to a function that no driver supplies, in ${PTX}: ${CMAKE_MATCH_0}")
endif()

string(HEX "${text}" digits)
string(REPEAT "." 64 line)
string(REGEX REPLACE "${line}" "\\0\n" digits "${digits}")
string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${digits}")
file(WRITE "${OUTPUT}" "#include \"backend/cuda/ptx.h\"\n\nconst char ${NAME}[] = {\n${bytes}0};\n")
