find_package(CUDAToolkit REQUIRED)

# The newest that nvcc takes. It holds for every header that a .cu file includes.
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)

# The slowest to compile come first.
add_library(plumebench_cuda STATIC
  kernels/sharpen.cu kernels/network.cu kernels/gradients.cu kernels/network_pipeline.cu kernels/impose.cu
  kernels/smooth_pipeline.cu kernels/smooth_patches.cu kernels/jacobi_pipeline.cu kernels/jacobi_patches.cu
  kernels/forces.cu kernels/forces_pipeline.cu kernels/project.cu kernels/advect.cu kernels/advect_bricks.cu memory.cu
  kernels/relax.cu kernels/transfer.cu kernels/diffuse.cu kernels/emit.cu kernels/transform.cu graph.cu
  kernels/spectral.cu backend.cpp fft.cpp shared_library.cpp textures.cpp)
set_property(SOURCE shared_library.cpp PROPERTY COMPILE_DEFINITIONS PLUMEBENCH_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
target_link_libraries(plumebench_cuda PUBLIC plumebench_solvers PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})

target_compile_options(plumebench_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
