find_package(httplib REQUIRED)
ibid_floor(llm ON inference jobs TEST_USES httplib::httplib $<$<PLATFORM_ID:Linux>:anl>)
list(GET CMAKE_PREFIX_PATH 0 environment)
set_source_files_properties(engine.cc PROPERTIES COMPILE_DEFINITIONS
                                                 IBID_ENGINE_DIR="${environment}/bin")
