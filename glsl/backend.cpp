#include "glsl/backend.hpp"

#include <cstdlib>

#include "glsl/passes.hpp"

namespace plumebench::glsl {
namespace {

Query make_timestamp() {
  GLuint name = 0;
  glCreateQueries(GL_TIMESTAMP, 1, &name);
  return Query(name);
}

GLuint64 nanoseconds(const Query& timestamp) {
  GLuint64 value = 0;
  glGetQueryObjectui64v(timestamp.name(), GL_QUERY_RESULT, &value);
  return value;
}

/// Only on request, since the driver does work for a group whether or not a profiler listens.
Launch in_debug_group(std::string_view name, Launch launch) {
  const char* wanted = std::getenv("PLUMEBENCH_GL_GROUPS");
  if (wanted == nullptr || std::string_view(wanted) != "1") return launch;
  return [name, launch = std::move(launch)] {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, static_cast<GLsizei>(name.size()), name.data());
    launch();
    glPopDebugGroup();
  };
}

class GlslBackend final : public Backend {
 public:
  GlslBackend(std::shared_ptr<Context> context, const Options& options)
      : context_(std::move(context)), memory_(*context_, options.storage), device_{*context_, memory_, options} {}

  void allocate(std::span<const Field> fields) override { memory_.allocate(fields); }
  void upload(const Field& field, std::span<const double> values) override { memory_.upload(field, values); }
  std::vector<double> download(const Field& field) override { return memory_.download(field); }

  [[nodiscard]] bool fuses(const Pass& pass) const override { return has_fused_kernel(device_, pass); }

  Launch prepare(const Pass& pass) override {
    Launch launch = std::visit([this](const auto& concrete) { return glsl::prepare(device_, concrete); }, pass);
    check_errors("preparing a pass");
    return in_debug_group(name_of(pass), std::move(launch));
  }

  // Its shaders compile side by side, and none of that may reach into a timed run.
  Launch prepare_program(const Program& program) override {
    Launch launch = Backend::prepare_program(program);
    context_->finish_compiling();
    return launch;
  }

  bool enqueue_behind_sums(const Launch& work) override {
    if (context_->info().software) return false;  // it would only take cores from the host
    memory_.fence_sums();
    work();
    glFlush();
    return true;
  }

  // Paired timestamps, since GL_TIME_ELAPSED gives about zero for compute work on llvmpipe.
  double time_ms(const Launch& work) override {
    glFinish();
    glQueryCounter(start_.name(), GL_TIMESTAMP);
    work();
    glQueryCounter(stop_.name(), GL_TIMESTAMP);
    glFinish();
    check_errors("running passes");
    return static_cast<double>(nanoseconds(stop_) - nanoseconds(start_)) / 1e6;
  }

 private:
  std::shared_ptr<Context> context_;
  Memory memory_;
  Device device_;
  Query start_ = make_timestamp();
  Query stop_ = make_timestamp();
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::shared_ptr<Context> context, const Options& options) {
  const bool textures = options.storage != Storage::buffer;
  if (textures && options.kernels == Kernels::tuned) throw Unsupported("tuned kernels keep fields in buffers");
  if (!textures && options.rounding == Rounding::native) {
    throw Unsupported("native rounding is that of imageStore, so it needs image or packed storage");
  }
  return std::make_unique<GlslBackend>(std::move(context), options);
}

}  // namespace plumebench::glsl
