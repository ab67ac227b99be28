cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(idemcat GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(idemcat)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE idemcat::idemcat)
