find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(plumebench_solvers STATIC
  direct_solve.cpp aggregation.cpp backend.cpp conjugate_gradients.cpp field.cpp host_network.cpp
  host_values.cpp level.cpp linear_solver.cpp memory.cpp multigrid.cpp network_multigrid.cpp obstacles.cpp
  pressure_problem.cpp program.cpp relax.cpp scenario.cpp simulation.cpp solids.cpp sources.cpp spectral.cpp step.cpp
  step_programs.cpp tiling.cpp walls.cpp)
target_include_directories(plumebench_solvers PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(plumebench_solvers PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
target_compile_definitions(plumebench_solvers PRIVATE EIGEN_MPL2_ONLY EIGEN_DONT_PARALLELIZE)
