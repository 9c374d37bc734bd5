# cmake -DFOLDER=<folder> [-DONLY=<pattern>,...] -DHEADER=<floor/name.h> -DOUTPUT=<file.cc> -P embed.cmake
#
# Defines the function that the header declares and is named after, for the files of that folder.
cmake_path(GET HEADER STEM function)
if(ONLY)
  string(REPLACE "," ";" patterns "${ONLY}")
  list(TRANSFORM patterns PREPEND "${FOLDER}/")
  file(GLOB names RELATIVE "${FOLDER}" ${patterns})
else()
  file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*")
endif()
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
#include "@HEADER@"

@arrays@
[[maybe_unused]] static std::string_view bytes(const unsigned char* start, std::size_t size) {
  return {reinterpret_cast<const char*>(start), size};
}

std::map<std::string_view, std::string_view> ibid::@function@() { return {
@rows@}; }
]=])
