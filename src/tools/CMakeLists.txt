ibid_floor(tools ON insight connectors)

# Runs on every build, and writes only when a page changed, which then costs one small file and a link.
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/manual_files.cc")
add_custom_target(list_manual_files
                  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${embedded}"
                          "-DONLY=README.md,docs/*.md" -DHEADER=tools/help/manual_files.h -P
                          "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
                  BYPRODUCTS "${embedded}" COMMENT "Re-checking the docs" VERBATIM)
# A library of its own, since every file of a target waits for the target's generated ones.
add_library(manual STATIC "${embedded}")
target_include_directories(manual PRIVATE "${PROJECT_SOURCE_DIR}/build/floors/tools")
target_compile_options(manual PRIVATE -O0 $<$<CXX_COMPILER_ID:Clang>:-Wno-c23-extensions>)
target_link_libraries(tools PRIVATE manual)
