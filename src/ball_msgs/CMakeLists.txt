cmake_minimum_required(VERSION 3.20)
project(ball_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(action_msgs REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES action_msgs builtin_interfaces geometry_msgs std_msgs)

# The wheel compiles each library's sources as one file. Two kinds can't be joined: the C++ introspection uses
# templates before it specialises them, and the type descriptions' names clash.
if(CMAKE_UNITY_BUILD)
  set_target_properties(${PROJECT_NAME}__rosidl_typesupport_introspection_cpp PROPERTIES UNITY_BUILD OFF)
  get_target_property(descriptions ${PROJECT_NAME}__rosidl_generator_c SOURCES)
  list(FILTER descriptions INCLUDE REGEX "__description[.]c$")
  set_source_files_properties(${descriptions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
