find_package(httplib REQUIRED)
ibid_floor(llm ON inference jobs TEST_USES httplib::httplib $<$<PLATFORM_ID:Linux>:anl>)
