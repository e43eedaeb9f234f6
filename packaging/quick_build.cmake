# What makes the wheel's build of an interface package quick. CMake reads it at the end of `project()`.

# The generated code only copies fields, so more optimising would cost time and gain nothing.
set(CMAKE_C_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

# Each message has a source file in each library, and nearly all of its time goes to the same headers.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set_property(GLOBAL PROPERTY RULE_LAUNCH_CUSTOM
  "\"${Python3_EXECUTABLE}\" \"${CMAKE_CURRENT_LIST_DIR}/run_generator.py\" \"${CMAKE_BINARY_DIR}\"")

function(adjust_generated_targets)
  # The type descriptions' names clash when they are joined.
  get_target_property(descriptions ${PROJECT_NAME}__rosidl_generator_c SOURCES)
  list(FILTER descriptions INCLUDE REGEX "__description[.]c$")
  set_source_files_properties(${descriptions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  # The C++ introspection can't be joined either, since it uses templates before it specialises them.
  set(introspection ${PROJECT_NAME}__rosidl_typesupport_introspection_cpp)
  set_target_properties(${introspection} PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(${introspection} PRIVATE <algorithm> <array> <memory> <string> <vector>)

  # Our nodes are Python, and use the C libraries alone. Tools such as `ros2 bag` only look types up in the others.
  foreach(library typesupport_cpp typesupport_fastrtps_cpp typesupport_introspection_cpp)
    target_compile_options(${PROJECT_NAME}__rosidl_${library} PRIVATE -O0)
  endforeach()
endfunction()
cmake_language(DEFER CALL adjust_generated_targets)
