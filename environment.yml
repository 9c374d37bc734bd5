# Everything that building, testing and running ibid needs. `./dev` installs it into build/env.
name: ibid
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx 15.3.*
  - sysroot_linux-64 2.28
  - cmake 4.4.*
  - ninja 1.13.*
  - mold 2.*
  - pkg-config
  - clang-tools 22.*
  - clang-22
  # Libraries
  - cli11 2.7.*
  - cmark-gfm 0.29.*
  - icu 78.*
  - libarchive 3.* lgpl*
  - libcurl 8.23.*
  - libedit 3.1.*
  - libhwy 1.4.*
  - libsodium 1.0.*
  - libsqlite 3.54.*
  - libxml2 2.15.*
  - libxml2-devel 2.15.*
  - nlohmann_json 3.12.*
  - onnxruntime-cpp 1.24.2 *cpu*
  - tsl_robin_map 1.4.*
  - xxhash 0.8.*
  - yaml-cpp 0.8.*
  - zlib 1.3.*
  - zstd 1.5.*
  # Programs that read PDF files and scans, run as child processes
  - poppler 26.*
  - tesseract 5.5.*
  # Its secret-tool reaches the system's keyring
  - libsecret 0.21.*
  # The built-in runtime's engine
  - ollama 0.24.* cpu*
  # Tests and benchmarks; the program itself needs no Python
  - cpp-httplib 0.43.*
  - gtest 1.18.*
  - nodejs 24.*
  - python 3.13.*
  - pytest
  - pytest-xdist
  - sel(linux): dbus
  - sel(linux): strace
  - mypy
  - ruff
  - tokenizers 0.22.*
