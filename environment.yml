name: mrscope
channels:
  - conda-forge
dependencies:
  # Build
  - cxx-compiler >=2,<3
  - cmake >=3.28,<5
  - ninja >=1.11,<2
  # Engine and command
  - cli11 >=2.5,<3
  - fmt >=11,<13
  - icu >=75,<80
  - libcrc32c >=1.1,<2
  - libdeflate >=1.20,<2
  - libhwy >=1.2,<2
  - nlohmann_json >=3.11,<4
  - pugixml >=1.14,<2
  - simdjson >=4,<5
  - simdutf >=7,<9
  - tomlplusplus >=3.3,<4
  - xxhash >=0.8,<0.9
  - zlib >=1.3,<2
  - zstd >=1.5,<2
  # Job files
  - python >=3.12,<4
  # Window
  - imgui 1.92.8.*
  - glfw >=3.4,<4
  - glad >=0.1.36,<0.2
  - libgl-devel >=1.7,<2
  # ImGui's CMake package asks for these, though nothing here draws with Vulkan.
  - libvulkan-headers >=1.3,<2
  - libpng >=1.6,<2
  - fontconfig >=2.15,<3
  - font-ttf-noto-cjk >=2.004,<3
  - font-ttf-ubuntu >=0.83,<1
  - font-ttf-source-code-pro >=2.038,<3
  - ffmpeg >=7,<10
  # Tests
  - catch2 >=3.7,<4
  - reproc-cpp >=14.2,<15
