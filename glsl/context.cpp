#include "glsl/context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <limits>
#include <sstream>
#include <thread>

#include "glsl/backend.hpp"
#include "glsl/device_choice.hpp"
#include "solvers/memory.hpp"

namespace plumebench::glsl {
namespace {

// From GL_NVX_gpu_memory_info, in KiB, and GL_EXT_memory_object. glcorearb.h has neither.
constexpr GLenum kTotalMemory = 0x9047;
constexpr GLenum kAvailableMemory = 0x9049;
constexpr GLenum kDeviceUuid = 0x9597;

template <class Function>
Function load(const char* name) {
  const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
  if (function == nullptr) throw DeviceError(std::string("no EGL driver is installed that has ") + name);
  return function;
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

std::string hex(unsigned code) { return (std::ostringstream() << "0x" << std::hex << code).str(); }

std::vector<EGLDeviceEXT> egl_devices() {
  const auto query = load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  EGLint count = 0;
  query(0, nullptr, &count);
  std::vector<EGLDeviceEXT> devices(count);
  if (count > 0) query(count, devices.data(), &count);
  return devices;
}

}  // namespace

Context::Context(void* egl_device) : display_(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, egl_device, nullptr)) {
  constexpr std::array<EGLint, 5> kAttributes = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  if (eglInitialize(display_, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
  }
  if (context_ == nullptr || eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE) {
    throw DeviceError("EGL gave no OpenGL 4.5 context (error " + hex(eglGetError()) + ")");
  }
  query_driver();
  if (has("GL_ARB_parallel_shader_compile")) {
    load<PFNGLMAXSHADERCOMPILERTHREADSARBPROC>("glMaxShaderCompilerThreadsARB")(std::thread::hardware_concurrency());
  }
}

// The display stays initialised: EGL shares it within the process, and does not count its users.
Context::~Context() {
  if (context_ == nullptr) return;
  if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

void Context::query_driver() {
  for (GLuint i = 0; i < gl_integer(GL_NUM_EXTENSIONS); ++i) {
    extensions_.insert(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)));
  }
  info_.name = gl_string(GL_RENDERER);
  info_.api_version = "OpenGL " + gl_string(GL_VERSION);
  for (const char* renderer : {"llvmpipe", "softpipe", "SwiftShader"}) {
    info_.software = info_.software || info_.name.contains(renderer);
  }
  if (has("GL_NVX_gpu_memory_info") && !info_.software) info_.memory_bytes = gl_integer(kTotalMemory) * 1024;
  if (has("GL_EXT_memory_object") && !info_.software) {
    load<void (*)(GLenum, GLuint, GLubyte*)>("glGetUnsignedBytei_vEXT")(kDeviceUuid, 0, info_.uuid.emplace().data());
  }

  constexpr GLint64 kNeeded = GL_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT_KHR | GL_SUBGROUP_FEATURE_ARITHMETIC_BIT_KHR;
  has_warps_ = has("GL_KHR_shader_subgroup") && gl_integer(GL_SUBGROUP_SIZE_KHR) == 32 &&
               (gl_integer(GL_SUBGROUP_SUPPORTED_FEATURES_KHR) & kNeeded) == kNeeded;
  constexpr int kTypicalProcessors = 32;
  processors_ =
      info_.software ? static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U)) : kTypicalProcessors;
  if (has("GL_NV_shader_thread_group")) processors_ = static_cast<int>(gl_integer(GL_SM_COUNT_NV));
  check_errors("asking about the driver");
}

std::size_t Context::available_memory() const {
  if (info_.software) return available_host_memory();
  return info_.memory_bytes > 0 ? gl_integer(kAvailableMemory) * 1024 : std::numeric_limits<std::size_t>::max();
}

Shader& Context::shader(const std::string& preamble, const std::string& file) {
  return shaders_.try_emplace(file + preamble, preamble, file).first->second;
}

void Context::finish_compiling() {
  for (auto& [source, shader] : shaders_) shader.finish_compiling();
}

void check_errors(const char* doing) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  throw DeviceError((error == GL_OUT_OF_MEMORY ? "OpenGL ran out of memory" : "OpenGL error " + hex(error)) +
                    " while " + doing);
}

// A device tells its UUID and whether it is software most reliably through a context, so each is opened in turn.
std::shared_ptr<Context> open_context(const std::optional<Uuid>& preferred) {
  std::vector<EGLDeviceEXT> usable;
  std::vector<DeviceInfo> infos;
  std::string failure = "EGL lists no device: install a GPU driver, or Mesa for software rendering";
  for (EGLDeviceEXT device : egl_devices()) {
    try {
      auto context = std::make_shared<Context>(device);
      const DeviceInfo& info = context->info();
      if (preferred ? info.uuid == preferred : !info.software) return context;
      usable.push_back(device);
      infos.push_back(info);
    } catch (const DeviceError& error) {
      failure = error.what();
    }
  }
  if (usable.empty()) throw DeviceError(failure);
  return std::make_shared<Context>(usable[devices_by_preference(infos, preferred).front()]);
}

std::shared_ptr<Context> adopt_context() { return std::make_shared<Context>(); }

DeviceInfo device_info(const Context& context) { return context.info(); }

}  // namespace plumebench::glsl
