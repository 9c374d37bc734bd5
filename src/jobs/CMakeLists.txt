ibid_floor(jobs ON base)
if(APPLE)
  target_link_libraries(jobs PRIVATE "-framework IOKit")
endif()
