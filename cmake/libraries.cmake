# A library turns this on later, which would change every command at the second configuration.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)

# ibid_library(<name> <pkg-config module>...) defines PkgConfig::<name>.
function(ibid_library name)
  pkg_check_modules(${name} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${ARGN})
endfunction()

ibid_library(archive libarchive)
ibid_library(curl libcurl)
ibid_library(edit libedit)
ibid_library(hwy libhwy)
ibid_library(icu icu-uc icu-i18n)
ibid_library(sodium libsodium)
ibid_library(sqlite sqlite3)
ibid_library(xml libxml-2.0)
ibid_library(xxhash libxxhash)
ibid_library(yaml yaml-cpp)
ibid_library(zstd libzstd)
