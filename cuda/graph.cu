// A program as one graph. A loop is `decide; WHILE { body; decide; IF { mirrored body; decide } }; IF { swap back }`.
#include "cuda/kernels/launch.cuh"

#if CUDART_VERSION < 13000  // where the plain names lack the parameter for edge data
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#endif

namespace plumebench::cuda {
namespace {

using Graph = Handle<cudaGraph_t, cudaGraphDestroy>;
using Executable = Handle<cudaGraphExec_t, cudaGraphExecDestroy>;
using Condition = cudaGraphConditionalHandle;

enum class Moment { first, after_body, after_mirrored_body };

struct Decision {
  StopRule rule;
  Progress* progress;
  const float* residual_squares;
  const float* reference_squares;
  bool swaps;
  Moment moment;
  Condition repeats;
  Condition runs_mirrored_body;
  Condition swaps_back;
};

__global__ void decide(const __grid_constant__ Decision d) {
  await_earlier_kernels();
  const bool goes_on =
      keep_going(d.rule, *d.progress, d.moment == Moment::first, *d.residual_squares, *d.reference_squares);
  cudaGraphSetConditional(d.repeats, goes_on);
  if (!d.swaps) return;
  if (d.moment == Moment::after_body) cudaGraphSetConditional(d.runs_mirrored_body, goes_on);
  cudaGraphSetConditional(d.swaps_back, d.moment == Moment::after_body);
}

/// Appends nodes to a graph, each after the last.
class Chain {
 public:
  Chain(Device& device, Backend& backend, cudaGraph_t graph) : device_(device), backend_(backend), graph_(graph) {}

  /// Preparing may allocate, which capturing forbids, so launches wait here until `flush`.
  void add(const Pass& pass) { waiting_.push_back(backend_.prepare(pass)); }

  void add(const Loop& loop) {
    Decision decision{.rule = loop.rule,
                      .progress = device_.memory.progress(loop.residual_squares),
                      .residual_squares = device_.memory.data<float>(loop.residual_squares),
                      .reference_squares = device_.memory.data<float>(loop.reference_squares),
                      .swaps = !loop.mirrored_body.empty(),
                      .repeats = make_condition()};
    if (decision.swaps) decision.swaps_back = make_condition();
    add({}, decision, Moment::first);

    Chain body = branch(decision.repeats, cudaGraphCondTypeWhile);
    if (decision.swaps) decision.runs_mirrored_body = body.make_condition();
    body.add(loop.body, decision, Moment::after_body);
    if (!decision.swaps) return;
    body.branch(decision.runs_mirrored_body, cudaGraphCondTypeIf)
        .add(loop.mirrored_body, decision, Moment::after_mirrored_body);

    Chain swap_back = branch(decision.swaps_back, cudaGraphCondTypeIf);
    for (const Pass& pass : loop.swap_back) swap_back.add(pass);
    swap_back.flush();
  }

  void flush() {
    if (waiting_.empty()) return;
    const cudaStream_t stream = device_.stream.get();
    check(cudaStreamBeginCaptureToGraph(stream, graph_, last_.data(), nullptr, last_.size(),
                                        cudaStreamCaptureModeThreadLocal),
          "starting a graph");
    device_.overlaps_launches = device_attribute(cudaDevAttrComputeCapabilityMajor) >= 9;
    device_.follows_kernel = false;
    for (const Launch& launch : std::exchange(waiting_, {})) launch();
    device_.overlaps_launches = false;

    cudaStreamCaptureStatus status;
    const cudaGraphNode_t* nodes = nullptr;
    const cudaGraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    check(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &edges, &count), "building a graph");
    last_.assign(nodes, nodes + count);
    check(cudaStreamEndCapture(stream, &graph_), "building a graph");
  }

 private:
  void add(const Passes& passes, Decision decision, Moment moment) {
    for (const Pass& pass : passes) add(pass);
    decision.moment = moment;
    waiting_.push_back(launch_of(device_, decide, {.blocks = 1, .threads = 1}, decision));
    flush();
  }

  Condition make_condition() const {
    Condition condition = 0;
    check(cudaGraphConditionalHandleCreate(&condition, graph_), "making a graph's condition");
    return condition;
  }

  /// Appends a conditional node, and gives its body.
  Chain branch(Condition condition, cudaGraphConditionalNodeType type) {
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    parameters.conditional.handle = condition;
    parameters.conditional.type = type;
    parameters.conditional.size = 1;
    cudaGraphNode_t node = nullptr;
    check(cudaGraphAddNode(&node, graph_, last_.data(), nullptr, last_.size(), &parameters),
          "adding a loop to a graph");
    last_ = {node};
    return {device_, backend_, parameters.conditional.phGraph_out[0]};
  }

  Device& device_;
  Backend& backend_;
  cudaGraph_t graph_;
  std::vector<cudaGraphNode_t> last_;
  std::vector<Launch> waiting_;
};

}  // namespace

Launch prepare_graph(Device& device, Backend& backend, const Program& program) {
  const auto graph = create<Graph>("making a graph", cudaGraphCreate, 0);
  Chain chain(device, backend, graph.get());
  for (const auto& entry : program) std::visit([&](const auto& part) { chain.add(part); }, entry);
  chain.flush();
  const std::shared_ptr executable =
      create<Executable>("instantiating a graph", cudaGraphInstantiateWithFlags, graph.get(), 0);
  return [&device, executable] { check(cudaGraphLaunch(executable.get(), device.stream.get()), "launching a graph"); };
}

void require_runnable_kernels() {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, decide), "loading kernels (is CMAKE_CUDA_ARCHITECTURES this card's?)");
}

}  // namespace plumebench::cuda
