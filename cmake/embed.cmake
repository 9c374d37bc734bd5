# cmake -DFOLDER=<folder> -DOUTPUT=<file.cc> -P embed.cmake
#
# Writes the definition of web_files() (src/server/web_files.h) for the files of that folder.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*")
set(arrays "")
set(rows "")
foreach(name IN LISTS names)
  # The hash makes the source change with the file. The last byte lets a file be empty.
  file(MD5 "${FOLDER}/${name}" hash)
  string(MD5 array "${name}${hash}")
  string(APPEND arrays
         "static const unsigned char k${array}[] = {\n#embed \"${FOLDER}/${name}\" suffix(,)\n0};\n")
  string(APPEND rows "  {\"/${name}\", bytes(k${array}, sizeof k${array} - 1)},\n")
endforeach()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [=[
#include "server/web_files.h"

@arrays@
[[maybe_unused]] static std::string_view bytes(const unsigned char* start, std::size_t size) {
  return {reinterpret_cast<const char*>(start), size};
}

ibid::WebFiles ibid::web_files() { return {
@rows@}; }
]=])
