find_package(onnxruntime REQUIRED)
find_package(httplib REQUIRED)
ibid_floor(inference ON base USES PkgConfig::sodium onnxruntime::onnxruntime
           TEST_USES httplib::httplib $<$<PLATFORM_ID:Linux>:anl>)
