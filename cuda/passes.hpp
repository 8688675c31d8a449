// Turns each kind of pass into a launch.
#pragma once

#include "cuda/fft.hpp"
#include "cuda/memory.hpp"
#include "cuda/textures.hpp"

namespace plumebench::cuda {

/// What preparing and launching a pass needs.
struct Device {
  Kernels kernels;
  Stream stream = create<Stream>("making a stream", cudaStreamCreate);
  Memory memory{stream.get()};
  /// By the field's name and the buffer that they read, if any. So a flow's two sets of fields share their copies.
  std::map<std::pair<std::string_view, void*>, Texture> textures;
  /// By the extent, and by whether they work on the fields themselves.
  std::map<std::pair<Int3, bool>, Fft> ffts;
  /// In a graph, a kernel that follows another may take its place on the card while that one still runs.
  bool overlaps_launches = false;
  bool follows_kernel = false;
  /// A flag on the card, or null. Kernels that are launched meanwhile do nothing if they find it false.
  const bool* condition = nullptr;

  [[nodiscard]] bool tuned() const { return kernels == Kernels::tuned; }

  const Texture& texture_of(const Field& field, const Grid& grid) {
    void* buffer = Texture::reads_in_place(field, grid) ? memory.data<void>(field) : nullptr;
    return textures.try_emplace({field.name, buffer}, field, grid, buffer).first->second;
  }
};

Launch prepare(Device& device, const Emit& pass);
Launch prepare(Device& device, const Advect& pass);
Launch prepare(Device& device, const Buoyancy& pass);
Launch prepare(Device& device, const Vorticity& pass);
Launch prepare(Device& device, const Confine& pass);
Launch prepare(Device& device, const Forces& pass);
Launch prepare(Device& device, const Curvature& pass);
Launch prepare(Device& device, const AddChange& pass);
Launch prepare(Device& device, const Divergence& pass);
Launch prepare(Device& device, const Gradient& pass);
Launch prepare(Device& device, const Jacobi& pass);
Launch prepare(Device& device, const HalfSweep& pass);
Launch prepare(Device& device, const Restrict& pass);
Launch prepare(Device& device, const Prolong& pass);
Launch prepare(Device& device, const Measure& pass);
Launch prepare(Device& device, const Smooth& pass);
Launch prepare(Device& device, const Transform& pass);
Launch prepare(Device& device, const Spectral& pass);
Launch prepare(Device& device, const Copy& pass);
Launch prepare(Device& device, const Sharpen& pass);
Launch prepare(Device& device, const Impose& pass);
Launch prepare(Device& device, const Reflect& pass);
Launch prepare(Device& device, const NetworkSweep& pass);
Launch prepare(Device& device, const NetworkRestrict& pass);
Launch prepare(Device& device, const NetworkProlong& pass);
Launch prepare(Device& device, const NetworkSmooth& pass);
Launch prepare(Device& device, const Dot& pass);
Launch prepare(Device& device, const DenseSolve& pass);
Launch prepare(Device& device, const Redirect& pass);
Launch prepare(Device& device, const Descend& pass);

/// The fused kernels of 2D and of 3D.
Launch prepare_patches(Device& device, const Jacobi& pass);
Launch prepare_patches(Device& device, const Smooth& pass);
Launch prepare_pipeline(Device& device, const Jacobi& pass);
Launch prepare_pipeline(Device& device, const Smooth& pass);

bool has_pipeline(const Jacobi& pass);
bool has_pipeline(const Smooth& pass);
bool has_pipeline(const NetworkSmooth& pass);

/// The whole program as one graph, whose loops are decided on the card.
Launch prepare_graph(Device& device, Backend& backend, const Program& program);

/// Throws DeviceError if the build has no code that the card runs.
void require_runnable_kernels();

}  // namespace plumebench::cuda
