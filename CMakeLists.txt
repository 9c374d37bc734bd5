cmake_minimum_required(VERSION 3.30)
project(ibid VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_BUILD_RPATH "${CMAKE_PREFIX_PATH}/lib")
if(LINUX)
  set(CMAKE_LINKER_TYPE MOLD)
endif()
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:Clang>:-Wno-missing-designated-field-initializers>)

enable_testing()
include(cmake/libraries.cmake)
include(cmake/floor.cmake)

# Lowest floor first. Each folder's CMakeLists.txt names the floors that it may include.
foreach(floor IN ITEMS base document store jobs vault inference index llm retrieval grounding edits
                       insight connectors tools chat app mcp server cli)
  add_subdirectory(src/${floor})
endforeach()
