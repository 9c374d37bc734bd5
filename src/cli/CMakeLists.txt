find_package(CLI11 REQUIRED)
ibid_floor(cli ON server USES PkgConfig::edit)

add_executable(ibid main.cc)
target_link_libraries(ibid PRIVATE cli CLI11::CLI11)
set_target_properties(ibid PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${IBID_PROGRAM_DIR}")

add_test(NAME end_to_end COMMAND "${CMAKE_PREFIX_PATH}/bin/python" -m pytest -q -n auto --dist loadfile
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME browser COMMAND npm test --silent WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/web")
set_tests_properties(end_to_end browser PROPERTIES ENVIRONMENT "IBID_PROGRAM=$<TARGET_FILE:ibid>")
