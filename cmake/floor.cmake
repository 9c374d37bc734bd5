# ibid_prefix(<name> <header>...) precompiles the headers, for targets with the same options.
function(ibid_prefix name)
  file(CONFIGURE OUTPUT "${name}.cc" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/${name}.cc")
  target_link_libraries(${name} PRIVATE Threads::Threads nlohmann_json::nlohmann_json)
  target_precompile_headers(${name} PRIVATE cmake/prefix.h ${ARGN})
endfunction()

ibid_prefix(prefix)
ibid_prefix(test_prefix <gmock/gmock.h>)
# Tests spend their time in the code under test; unoptimised, they compile twice as fast.
target_compile_options(test_prefix PRIVATE -O0)

# ibid_floor(<name> [ON <floor>...] [USES <library>...] [TEST_USES <library>...])
#
# Builds the current folder as one library, and its *_test.cc and *_testing.cc files as one test
# program. The folder is on the include path only of the floors that stand ON it, so an include
# that points up or sideways does not compile.
function(ibid_floor name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ON;USES;TEST_USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  set(tests ${sources})
  list(FILTER sources EXCLUDE REGEX "_test(ing)?\\.cc$")
  list(FILTER tests INCLUDE REGEX "_test(ing)?\\.cc$")

  set(include_root "${PROJECT_SOURCE_DIR}/build/floors/${name}")
  if(NOT EXISTS "${include_root}/${name}")
    file(MAKE_DIRECTORY "${include_root}")
    file(CREATE_LINK "../../../src/${name}" "${include_root}/${name}" SYMBOLIC)
  endif()

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${include_root}")
  target_link_libraries(${name} PUBLIC ${arg_ON} ${arg_USES})
  target_precompile_headers(${name} REUSE_FROM prefix)

  if(tests)
    add_executable(${name}_test ${tests})
    target_compile_options(${name}_test PRIVATE -O0)
    target_precompile_headers(${name}_test REUSE_FROM test_prefix)
    target_compile_definitions(${name}_test PRIVATE IBID_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name}_test PRIVATE ${name} ${arg_TEST_USES} GTest::gmock_main)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  endif()
endfunction()
