# cmake -DPTX=file.ptx -DNAME=symbol -DOUTPUT=file.c -P PtxEmbed.cmake
# Writes C that embeds the PTX, unless it is of a kind that would fail on a user's machine.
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

file(WRITE "${OUTPUT}" "__asm__(\".section .rodata\\n.globl ${NAME}\\n${NAME}:\\n\"
        \".incbin \\\"${PTX}\\\"\\n.byte 0\\n.text\");\n")
