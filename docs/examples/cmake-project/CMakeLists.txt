# An ordinary CUDA project. It does not mention primlab, and builds for a GPU with NVIDIA's nvcc.
cmake_minimum_required(VERSION 4.4)
project(transpose LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(transpose transpose.cu)
set_target_properties(transpose PROPERTIES CUDA_ARCHITECTURES native CUDA_SEPARABLE_COMPILATION ON)

add_executable(transpose_test transpose_test.cc)
set_target_properties(transpose_test PROPERTIES CUDA_ARCHITECTURES native)
target_link_libraries(transpose_test PRIVATE transpose CUDA::cudart_static)

enable_testing()
add_test(NAME transpose COMMAND transpose_test)
