ibid_floor(server ON mcp USES PkgConfig::sodium $<$<PLATFORM_ID:Linux>:anl>)
# Under the sanitizers, GCC finds false faults in the std::regex that httplib uses.
set_source_files_properties(http_server.cc PROPERTIES COMPILE_OPTIONS
                            $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

option(IBID_BUILD_WEB "Build web/ with npm, instead of embedding web/dist as it is" OFF)
set(web "${PROJECT_SOURCE_DIR}/web")
set(web_built "")
if(IBID_BUILD_WEB)
  list(GET CMAKE_PREFIX_PATH 0 environment)
  set(npm "${CMAKE_COMMAND}" -E env --modify "PATH=path_list_prepend:${environment}/bin" npm)
  set(packages "${web}/node_modules/.package-lock.json")
  add_custom_command(OUTPUT "${packages}" COMMAND ${npm} ci --no-audit --no-fund --loglevel=error
                     DEPENDS "${web}/package-lock.json" WORKING_DIRECTORY "${web}" VERBATIM)
  file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web}/src/*" "${web}/public/*")
  file(GLOB web_settings CONFIGURE_DEPENDS "${web}/*.html" "${web}/*.json" "${web}/vite.config.*")
  set(web_built "${web}/dist/index.html")
  add_custom_command(OUTPUT "${web_built}" COMMAND ${npm} run --silent build -- --logLevel warn
                     DEPENDS "${packages}" ${web_sources} ${web_settings}
                     WORKING_DIRECTORY "${web}" VERBATIM)
endif()

# Runs on every build, since only npm knows the files' names, and writes only when they changed.
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/web_files.cc")
add_custom_target(list_web_files
                  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${web}/dist" "-DOUTPUT=${embedded}"
                          -DHEADER=server/web_files.h -P
                          "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
                  DEPENDS ${web_built} BYPRODUCTS "${embedded}"
                  COMMENT "Re-checking the app's files" VERBATIM)
target_sources(server PRIVATE "${embedded}")
set_source_files_properties("${embedded}" PROPERTIES COMPILE_OPTIONS
                            $<$<CXX_COMPILER_ID:Clang>:-Wno-c23-extensions>)
